import { PodTemplate } from './pod-info';
import { DomainCounter, SpreadScope, Topology } from './topology';
import { memo } from '../kube/collections';
import { LabelIndex } from '../kube/label-index';
import { NamespaceLabels, PodQuery, queryMatches } from '../kube/pod-query';
import { formatRequirement } from '../kube/selectors';

/** The pods that match all of some queries, and the counts that depend on them. */
export class PodSelection {
  public readonly members: PodTemplate[] = [];
  /** Where its members' pods are. */
  public readonly counters: DomainCounter[] = [];
  /** Where the pods are whose required anti-affinity selects this group. */
  public readonly repellers: DomainCounter[] = [];
  /** The summed weights with which pods, by where they are, draw this group in or push it away. */
  public readonly attractors: DomainCounter[] = [];

  constructor(public readonly queries: readonly PodQuery[]) {}

  public counter(topology: Topology, scope?: SpreadScope): DomainCounter {
    const existing = this.counters.find((counter) => counter.topology === topology && counter.scope === scope);
    if (existing) return existing;
    const counter = new DomainCounter(topology, scope);
    for (const member of this.members) {
      for (const pod of member.pods) if (pod.node) counter.add(pod.node, 1, pod.terminating);
    }
    this.counters.push(counter);
    return counter;
  }

  public repeller(topology: Topology): DomainCounter {
    return counterIn(this.repellers, topology);
  }

  public attractor(topology: Topology): DomainCounter {
    return counterIn(this.attractors, topology);
  }

  public describe(): string {
    return (
      this.queries
        .map(({ requirements }) => requirements?.map(formatRequirement).join(',') ?? '<none>')
        .join(' and ') || '<all>'
    );
  }
}

function counterIn(counters: DomainCounter[], topology: Topology): DomainCounter {
  return (
    counters.find((counter) => counter.topology === topology) ??
    counters[counters.push(new DomainCounter(topology)) - 1]
  );
}

/** Matches templates and groups with each other once, whichever comes first. */
export class PodSelections {
  private readonly byQuery = new Map<string, PodSelection>();
  private readonly templates = new LabelIndex<PodTemplate>();
  /** Each group is filed under the values of one of its `In` requirements, if it has any. */
  private readonly anchored = new LabelIndex<PodSelection>();
  private readonly unanchored: PodSelection[] = [];

  constructor(private readonly namespaces: NamespaceLabels) {}

  public group(queries: readonly PodQuery[]): PodSelection {
    return memo(this.byQuery, JSON.stringify(queries), () => {
      const group = new PodSelection(queries);
      if (queries.some(({ requirements }) => !requirements)) return group;
      const requirements = queries.flatMap((query) => query.requirements!);
      const anchor = this.templates.narrowest(requirements);
      if (anchor) new Set(anchor.values).forEach((value) => this.anchored.file(group, anchor.key, value));
      else this.unanchored.push(group);
      for (const template of this.templates.candidates(requirements)) this.match(group, template);
      return group;
    });
  }

  public groupOfOne(template: PodTemplate): PodSelection {
    const group = new PodSelection([]);
    this.match(group, template);
    return group;
  }

  public register(template: PodTemplate): void {
    const { labels } = template;
    this.templates.add(template, labels);
    for (const group of this.unanchored) this.match(group, template);
    for (const key in labels) {
      for (const group of this.anchored.under(key, labels[key])) this.match(group, template);
    }
  }

  private match(group: PodSelection, template: PodTemplate): void {
    if (!group.queries.every((query) => queryMatches(query, template, this.namespaces))) return;
    group.members.push(template);
    template.groups.push(group);
  }
}
