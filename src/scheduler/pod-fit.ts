import { ClusterState } from './cluster-state';
import { KUBELET_FILTERS, STATIC_FILTERS } from './filters';
import { Filter, NodeTest, Rejection } from './filters/filter';
import { OUTSIDE_SELECTED_DOMAIN } from './filters/inter-pod-affinity';
import { ClassTest } from './node-classes';
import { NodeInfo } from './node-info';
import { PodInfo } from './pod-info';
import { memo } from '../kube/collections';

export interface FilterVerdict {
  readonly filter: string;
  /** Undefined if the node passes. */
  readonly rejection?: Rejection;
}

/** Every filter, prepared for one pod. It is valid until the cluster changes. */
export class PodFit {
  /** The same as a new one, but it prepares again only the filters that differ from one replica to the next. */
  public static of(pod: PodInfo, cluster: ClusterState): PodFit {
    const { template } = pod;
    if (template.fit?.templatesKnown !== cluster.compiler.templateCount) {
      return (template.fit = new PodFit(pod, cluster));
    }
    const filters = template.fit.filtersForNextPod(cluster);
    return filters.length > 0 ? new PodFit(pod, cluster, filters) : template.fit;
  }

  private readonly nodeTest: ClassTest;
  private readonly tests: NodeTest[] = [];
  private readonly names: string[] = [];
  /** A template that is compiled later may bring anti-affinity against this one. */
  private readonly templatesKnown: number;
  private readonly minor: number;
  private forNextPod?: readonly Filter[];
  private failuresByClass?: Map<number, Required<FilterVerdict>>;

  constructor(
    private readonly pod: PodInfo,
    cluster: ClusterState,
    private readonly filters: readonly Filter[] = pod.template.spec.nodeName
      ? KUBELET_FILTERS
      : cluster.profile.filters,
  ) {
    this.nodeTest = cluster.rulesOf(pod.template).nodeTest;
    this.minor = cluster.minor;
    this.templatesKnown = cluster.compiler.templateCount;
    for (let at = 0; at < filters.length; at++) {
      const test = filters[at].prepare(pod, cluster);
      if (!test) continue;
      this.tests.push(test);
      this.names.push(filters[at].name);
    }
  }

  /** Those that may have something to say about the next replica. Empty if this fit holds for it as it is. */
  private filtersForNextPod(cluster: ClusterState): readonly Filter[] {
    if (this.forNextPod) return this.forNextPod;
    const perPod = this.filters.filter(({ reads }) => reads.isPerPod(this.pod, cluster));
    const isNeeded = (filter: Filter) => perPod.includes(filter) || this.names.includes(filter.name);
    return (this.forNextPod = perPod.length > 0 ? this.filters.filter(isNeeded) : perPod);
  }

  /** False only if the node fails, and goes on failing however many pods are added. */
  public mayYetPass(node: NodeInfo): boolean {
    return this.nodeTest.passes(node) && this.tests.every((test) => test.mayYetPass?.(node) ?? true);
  }

  public passes(node: NodeInfo): boolean {
    if (!this.nodeTest.passes(node)) return false;
    for (let at = 0; at < this.tests.length; at++) {
      if (!this.tests[at].passes(node)) return false;
    }
    return true;
  }

  /** The first filter that the node fails, which is the only one that the scheduler reports. */
  public firstFailure(node: NodeInfo): Required<FilterVerdict> | undefined {
    if (this.nodeTest.passes(node)) return this.firstFailedTest(node);
    const { spec } = this.pod.template;
    const written = spec.writtenAffinity ? { ...spec, affinity: spec.writtenAffinity } : spec;
    const ofClass = memo((this.failuresByClass ??= new Map()), node.classId, () => {
      const failed = STATIC_FILTERS.find((filter) => !filter.passes(written, node));
      return failed && { filter: failed.name, rejection: failed.reject(written, node, this.minor) };
    });
    return ofClass ?? this.firstFailedTest(node) ?? OUTSIDE_SELECTED_DOMAIN;
  }

  private firstFailedTest(node: NodeInfo): Required<FilterVerdict> | undefined {
    const at = this.tests.findIndex((test) => !test.passes(node));
    return at < 0 ? undefined : { filter: this.names[at], rejection: this.tests[at].reject(node) };
  }

  public verdicts(node: NodeInfo): FilterVerdict[] {
    const { spec } = this.pod.template;
    return [
      ...STATIC_FILTERS.map((filter) => ({
        filter: filter.name,
        rejection: filter.passes(spec, node) ? undefined : filter.reject(spec, node, this.minor),
      })),
      ...this.tests.map((test, at) => ({
        filter: this.names[at],
        rejection: test.passes(node) ? undefined : test.reject(node),
      })),
    ];
  }
}
