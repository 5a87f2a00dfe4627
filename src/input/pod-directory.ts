import { Workload } from './workload';
import { LabelIndex } from '../kube/label-index';
import { NamespaceLabels, PodIdentity, PodQuery, queryMatches } from '../kube/pod-query';
import { allPodTerms, keysOf } from '../kube/pod-terms';
import { LabelSelector } from '../kube/types';
import { MAX_NAMED_PODS } from '../limits';

/** Finds the workloads that have pods which a query selects, wherever those pods land. */
export class PodDirectory {
  /** The label keys that some term or budget looks at. */
  private readonly askedKeys: Set<string>;
  private index?: LabelIndex<{ pod: PodIdentity; workload: Workload }>;

  constructor(
    private readonly workloads: readonly Workload[],
    budgets: readonly (LabelSelector | undefined)[],
    private readonly namespaces: NamespaceLabels,
  ) {
    this.askedKeys = new Set(budgets.flatMap((labelSelector) => keysOf({ labelSelector })));
    for (const { written, spec } of workloads) {
      const terms = spec.profile?.defaultSpread ? [written, spec].flatMap(allPodTerms) : allPodTerms(written);
      terms.forEach((term) => keysOf(term).forEach((key) => this.askedKeys.add(key)));
    }
  }

  /** Whether any term or budget can tell a workload's pods from each other. */
  public tellsPodsApart({ part }: Workload): boolean {
    return part.podLabels !== undefined && Object.keys(part.podLabels(0)).some((key) => this.askedKeys.has(key));
  }

  /** Whether a workload's own terms treat a new revision's pods otherwise than the old one's. */
  public tellsRevisionsApart({ part: { revisionLabel: key }, spec }: Workload): boolean {
    return key !== undefined && this.askedKeys.has(key) && allPodTerms(spec).flatMap(keysOf).includes(key);
  }

  public selectedBy(query: PodQuery): Workload[] {
    const candidates = query.requirements ? (this.index ??= this.buildIndex()).candidates(query.requirements) : [];
    return [
      ...new Set(
        candidates.filter(({ pod }) => queryMatches(query, pod, this.namespaces)).map(({ workload }) => workload),
      ),
    ];
  }

  private buildIndex(): NonNullable<PodDirectory['index']> {
    const index: PodDirectory['index'] = new LabelIndex();
    for (const workload of this.workloads) {
      for (const pod of this.podsOf(workload)) index.add({ pod, workload }, pod.labels);
    }
    return index;
  }

  private podsOf(workload: Workload): readonly PodIdentity[] {
    if (workload.running.length > 0) return workload.running;
    if (!this.tellsPodsApart(workload)) return [workload];
    const length = Math.min(Math.max(1, workload.replicas), MAX_NAMED_PODS);
    return Array.from({ length }, (_, ordinal) => ({
      namespace: workload.namespace,
      labels: { ...workload.labels, ...workload.part.podLabels!(ordinal) },
    }));
  }
}
