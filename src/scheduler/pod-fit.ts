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
  private readonly nodeTest: ClassTest;
  private readonly tests: NodeTest[] = [];
  private readonly names: string[] = [];
  /** A template that is compiled later may bring anti-affinity against this one. */
  private readonly templatesKnown: number;
  private readonly minor: number;
  private isPerPod?: boolean;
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

  /** Whether it still holds for the next pod of the same template, once this one has landed. */
  public suits({ template }: PodInfo, cluster: ClusterState): boolean {
    if (template !== this.pod.template || this.templatesKnown !== cluster.compiler.templateCount) return false;
    return !(this.isPerPod ??= this.filters.some(({ reads }) => reads.isPerPod(this.pod, cluster)));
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
