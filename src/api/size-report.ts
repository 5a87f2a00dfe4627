/**
 * One node of a sized pool at rest. Amounts are millicores for `cpu`, and bytes or counts for the rest.
 * @experimental
 */
export interface SizedNode {
  /** Its name, which is made up unless a pod or a volume asks for it. */
  readonly name: string;

  /** Its labels. */
  readonly labels: Record<string, string>;

  /** What it offers to the pods in the input, by resource. The platform's pods on each node are taken off. */
  readonly allocatable: Record<string, number>;

  /** What its pods request, by resource. */
  readonly requested: Record<string, number>;

  /** How many pods it holds, by the id of their workload. DaemonSets are among them. */
  readonly pods: Record<string, number>;

  /** Its machine's name, or its size where it has none. */
  readonly machine: string;

  /**
   * Its zone.
   * @default - it has no zone label
   */
  readonly zone?: string;
}

/**
 * The fewest nodes that were found for one pool, whatever its bounds. Each lower bound holds while the other pools have
 * their own figure, and is left out where it equals what was found.
 * @experimental
 */
export interface PoolSize {
  /** Its name, as in a `PoolReport`. */
  readonly name: string;

  /** The nodes that a check gives it at rest, within its present bounds. */
  readonly nodesToday: number;

  /** The nodes that hold every long-running workload. */
  readonly nodesAtRest: number;

  /** The nodes on which any one update finishes too, or any one Job starts. */
  readonly nodesThroughUpdate: number;

  /** The nodes that hold every workload with every autoscaler at its maximum. */
  readonly nodesAtMaximum: number;

  /** How many of its nodes at rest are of each machine. */
  readonly machines: Record<string, number>;

  /** Its nodes at rest. */
  readonly nodes: SizedNode[];

  /**
   * The nodes of which those outside any one zone hold every pod that can leave it.
   * @default - the cluster has fewer than two zones
   */
  readonly nodesThroughZoneLoss?: number;

  /**
   * The least that `nodesAtRest` could be.
   * @default - it is proved to be the fewest
   */
  readonly lowerBoundAtRest?: number;

  /**
   * The least that `nodesThroughUpdate` could be.
   * @default - it is proved to be the fewest
   */
  readonly lowerBoundThroughUpdate?: number;

  /**
   * The least that `nodesAtMaximum` could be.
   * @default - it is proved to be the fewest
   */
  readonly lowerBoundAtMaximum?: number;

  /**
   * The least that `nodesThroughZoneLoss` could be.
   * @default - it is proved to be the fewest, or there is none
   */
  readonly lowerBoundThroughZoneLoss?: number;

  /**
   * The resource that is fullest on its nodes at rest, such as `cpu`, `memory`, `pods` or `nvidia.com/gpu`.
   * @default - it needs no node
   */
  readonly bindingResource?: string;

  /**
   * The id of a workload whose pods keep apart, and so take all of its nodes at rest, however empty those are.
   * @default - room decides
   */
  readonly bindingWorkload?: string;

  /**
   * The most nodes that it may have today.
   * @default - unbounded, bounded by resource limits, or unknown
   */
  readonly maxNodes?: number;

  /**
   * An estimate of what its nodes at rest cost an hour, in US dollars.
   * @default - one of them has no price
   */
  readonly hourlyCost?: number;

  /**
   * Where its prices come from.
   * @default - it has no cost
   */
  readonly priceSource?: string;
}

/**
 * One workload in a sizing.
 * @experimental
 */
export interface WorkloadSize {
  /** `Kind/namespace/name`. */
  readonly id: string;

  /** The pods that it wants. */
  readonly replicas: number;

  /** What each requests: millicores for `cpu`, and bytes or counts for the rest. */
  readonly requests: Record<string, number>;

  /**
   * How many more of its pods fit within today's bounds, beside the others as a check places them.
   * @default - no bound stops it, or it has no count to raise
   */
  readonly moreReplicas?: number;

  /**
   * Whether no bound stops it from growing.
   * @default false
   */
  readonly unbounded?: boolean;

  /**
   * Whether `moreReplicas` was only counted, because it is too large to try. Fewer may fit.
   * @default false
   */
  readonly atMost?: boolean;
}

/**
 * One step of a witness: a pod that passes every filter of the scheduler on its node, given the steps before it.
 * @experimental
 */
export interface WitnessStep {
  /** The id of its workload. */
  readonly workload: string;

  /** Its place among that workload's pods, from 0. */
  readonly ordinal: number;

  /** The name of a `SizedNode`. */
  readonly node: string;
}

/**
 * The result of `PlacementCheck.size`, as plain data.
 * @experimental
 */
export interface SizeReport {
  /** Whether the sizes at rest hold everything. If not, `problems` says what they leave out. */
  readonly ok: boolean;

  /** The Kubernetes version that was modelled, such as `1.34`. */
  readonly kubernetesVersion: string;

  /** Every pool, sorted by name. */
  readonly pools: PoolSize[];

  /** Every workload, sorted by id. */
  readonly workloads: WorkloadSize[];

  /** An order in which the pods land on the nodes at rest, once those are all there with their DaemonSets' pods. */
  readonly witness: WitnessStep[];

  /** What the sizes at rest leave out, one sentence for each. The wording may change. */
  readonly problems: string[];

  /** What the other sizes leave out, and what is assumed, one sentence for each. The wording may change. */
  readonly notes: string[];
}
