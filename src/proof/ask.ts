import { Revision } from '../input/workload';
import { sortedBy } from '../kube/collections';
import { MAX_PODS_APART } from '../limits';
import { PodInfo, PodTemplate, rankOf } from '../scheduler/pod-info';
import { PodSet } from '../simulation/pod-set';

/** Some pods of one workload and revision, which are to be placed in the order of their ordinals. */
export class Ask {
  public readonly template: PodTemplate;
  private readonly pods: PodInfo[] = [];

  constructor(
    public readonly set: PodSet,
    private readonly first: number,
    public readonly count: number,
    private readonly revision: Revision = 'current',
  ) {
    this.template = this.pod(0).template;
  }

  /** The asks whose pods may come in any order: one for each pod, where they differ and do not wait for each other. */
  public inAnyOrder(): Ask[] {
    const { set, first, count, revision } = this;
    if (!set.hasNamedPods || set.startsInOrder || count > MAX_PODS_APART) return [this];
    return Array.from({ length: count }, (_, at) => new Ask(set, first + at, 1, revision));
  }

  public pod(at: number): PodInfo {
    const ordinal = this.first + at;
    const isOwn = this.revision === 'current' && ordinal < this.set.wanted;
    return (this.pods[at] ??= isOwn ? this.set.podAt(ordinal) : this.set.newPod(ordinal, this.revision));
  }
}

/** The template that may preempt the most. A bound counts as free whatever room it could take. */
export function strongestOf(asks: readonly Ask[]): PodTemplate {
  return sortedBy(asks, ({ template }) => [-rankOf(template)])[0].template;
}
