import { BaselineReport } from './baseline';
import { Candidate } from './explanation';
import { Finding } from './finding';
import { Origin } from './origin';
import { ScenarioReport } from './scenario-report';

/** Whether a workload's next update finishes. */
export enum RolloutOutcome {
  /** Every pod is replaced. */
  COMPLETES = 'completes',
  /** A new pod never starts. */
  STALLS = 'stalls',
}

/** What may fail. */
export enum Outage {
  /** Any one zone. */
  ZONE = 'zone',
  /** Any one node. */
  NODE = 'node',
  /** All spot capacity at once. */
  SPOT = 'spot',
}

/** How a survival goal fares. */
export enum GoalStatus {
  /** It holds wherever the scheduler puts the pods. */
  MET = 'met',
  /** It holds in the likely placement, but the constraints allow one in which it does not. */
  BY_LUCK = 'by-luck',
  /** It does not hold in the likely placement. */
  MISSED = 'missed',
}

/** A survival goal, against the worst loss. */
export interface GoalReport {
  /** What is lost. */
  readonly outage: Outage;

  /** The replicas that the goal asks for. */
  readonly required: number;

  /** Whether replicas that are rescheduled count toward it. */
  readonly afterRescheduling: boolean;

  /** How it fares. */
  readonly status: GoalStatus;

  /** The zone or node whose loss is the worst, or `spot`. */
  readonly worstLoss: string;

  /** The replicas that keep running through that loss. */
  readonly running: number;

  /** The replicas that run once rescheduling is done. */
  readonly recovered: number;
}

/** How far a workload can scale. */
export interface AutoscaleReport {
  /** Its autoscaler's maximum. */
  readonly maxReplicas: number;

  /** The replicas that land on the way there, with the other workloads at rest. */
  readonly placed: number;
}

/** The verdict on one workload. */
export interface WorkloadReport {
  /** `Kind/namespace/name`, with `/part` added where one object has several groups of pods. */
  readonly id: string;

  /** The pods that it wants. */
  readonly replicas: number;

  /** The pods that land on live nodes. A cordoned node is live. */
  readonly placed: number;

  /**
   * Why its other pods are left unplaced with no error, such as `waiting in a queue`. The wording may change.
   * @default - all land, or no allowance covers them
   * @experimental
   */
  readonly allowance?: string;
  /** Whether the API server would refuse the object itself, under kubectl's strict field validation. */
  readonly rejected: boolean;

  /** The node that each placed pod will probably be on. This is a prediction, and may change between releases. */
  readonly nodes: string[];

  /** The pools, sorted, whose labels, taints and machines allow its pods, however full they are. */
  readonly eligiblePools: string[];

  /**
   * The nodes that pass every filter for its first pod, given bound Pods and DaemonSets; after preemption, if it takes
   * that.
   * @default - `explain` is off
   */
  readonly feasibleNodes?: string[];

  /**
   * Every pool's verdict on its first pod, filter by filter.
   * @default - `explain` is off
   */
  readonly candidates?: Candidate[];

  /**
   * What the scheduler says of its first Pending pod: `0/N nodes are available: …`.
   * @default - no pod is Pending
   */
  readonly schedulerMessage?: string;

  /**
   * Whether its next update finishes.
   * @default - it is not fully placed, or its kind does not roll
   */
  readonly rollout?: RolloutOutcome;

  /**
   * How far it can scale.
   * @default - it has no autoscaler, or is not fully placed
   */
  readonly autoscale?: AutoscaleReport;

  /**
   * How its survival goals fare.
   * @default - it has none, or is not fully placed
   */
  readonly goals?: GoalReport[];

  /**
   * Where its object came from.
   * @default - unknown
   */
  readonly origin?: Origin;
}

/** How full one pool is in one zone. Amounts are millicores for `cpu`, and bytes or counts for the rest. */
export interface ZoneUsage {
  /** The number of nodes. */
  readonly nodes: number;

  /** What those nodes offer, by resource. */
  readonly allocatable: Record<string, number>;

  /** What their pods request, by resource. */
  readonly requested: Record<string, number>;

  /**
   * The zone's name.
   * @default - the nodes have no zone label
   */
  readonly zone?: string;
}

/** One pool, or like Nodes that are in no pool. */
export interface PoolReport {
  /** Its name. Like Nodes that are in no pool go by the name of the first. */
  readonly name: string;

  /** The labels that all of its nodes carry. */
  readonly labels: Record<string, string>;

  /** Its taints, as `key=value:Effect`. */
  readonly taints: string[];

  /**
   * The taints on which its nodes differ from `taints`, each with the number of nodes that have it.
   * @default - every node has just `taints`
   */
  readonly unevenTaints?: Record<string, number>;

  /**
   * How many of its nodes are cordoned.
   * @default - none
   */
  readonly cordonedNodes?: number;

  /** The nodes that it needs at rest. */
  readonly nodes: number;

  /** The most nodes that it needs: with every autoscaler at its maximum, or during any one rollout or Job. */
  readonly peakNodes: number;

  /** How full it is at rest. */
  readonly zones: ZoneUsage[];

  /**
   * The most nodes that it may have.
   * @default - unbounded, bounded by resource limits, or unknown
   */
  readonly maxNodes?: number;

  /**
   * An estimate of what its nodes at rest cost an hour, in US dollars.
   * @default - one of them has no price
   */
  readonly hourlyCost?: number;

  /**
   * The same for its nodes at peak.
   * @default - one of them has no price
   */
  readonly peakHourlyCost?: number;

  /**
   * Where its prices come from, such as `on-demand list price for Linux in us-east-1 on 2026-07-20`.
   * @default - it has no cost
   */
  readonly priceSource?: string;
}

/** Pods that take room without being in the input: the platform's own, or a cluster's `systemPods`. */
export interface SystemPodReport {
  /** `namespace/name`. */
  readonly id: string;

  /** How many there are at rest. */
  readonly pods: number;

  /** What each requests: millicores for `cpu`, and bytes or counts for the rest. */
  readonly requests: Record<string, number>;

  /** Whether it is an estimate, so that a shortage that only it causes is a warning. */
  readonly estimated: boolean;
}

/** The result of a check, as plain data. */
export interface PlacementReport {
  /** Whether no finding is an error. */
  readonly ok: boolean;

  /** The Kubernetes version that was modelled, such as `1.34`. */
  readonly kubernetesVersion: string;

  /** The problems, errors first. */
  readonly findings: Finding[];

  /** The problems that were acknowledged. They do not count toward `ok`. */
  readonly acknowledged: Finding[];

  /**
   * The problems that the baseline holds, and its entries that match none.
   * @default - no baseline was given
   */
  readonly baseline?: BaselineReport;

  /** Every workload, sorted by id. */
  readonly workloads: WorkloadReport[];

  /** Every pool, sorted by name. */
  readonly pools: PoolReport[];

  /**
   * The system pods, sorted by id. They count in the pools' usage, and are not among `workloads`.
   * @default - none is counted
   */
  readonly systemPods?: SystemPodReport[];

  /**
   * What the scenario does.
   * @default - no scenario was given
   */
  readonly scenario?: ScenarioReport;
  /**
   * What was left out because the input is large, one sentence for each. A warning may be missing as a result.
   * @default - nothing was left out
   */
  readonly skippedChecks?: string[];
}
