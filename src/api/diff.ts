import { Finding, Severity } from './finding';
import { CheckOptions } from './options';
import { Origin } from './origin';
import { PoolReport, WorkloadReport } from './report';

/** Options for `PlacementCheck.diff`. They hold for both sides, but `origins` are those of the objects after it. */
export interface DiffOptions extends CheckOptions {
  /**
   * Where each object before the change came from, in the order of the objects.
   * @default - findings that are gone name only the workload
   */
  readonly beforeOrigins?: Origin[];
}

/** A finding that is there on both sides, at another severity. */
export interface SeverityChange {
  /** Its severity before the change. */
  readonly before: Severity;

  /** The finding after the change. */
  readonly finding: Finding;
}

/** A way in which a workload can differ. */
export enum WorkloadDifference {
  /** The number of replicas that it asks for. */
  REPLICAS = 'replicas',
  /** The fields of its pods that decide where they land, their resources among them. */
  PLACEMENT = 'placement',
  /** The pools that it may land on. */
  ELIGIBLE_POOLS = 'eligible-pools',
  /** Whether its next update finishes. */
  ROLLOUT = 'rollout',
  /** Its survival goals, or how they fare. */
  GOALS = 'goals',
}

/** A workload that is added, removed or changed. */
export interface WorkloadChange {
  /** Its id. */
  readonly id: string;

  /** How it differs. Empty if it is added or removed. */
  readonly differences: WorkloadDifference[];

  /** The fields of its pods that differ and bear on placement, such as `tolerations` and `resources`. */
  readonly placementFields: string[];

  /** Whether its controller replaces its running pods because of those fields. */
  readonly restartsPods: boolean;

  /**
   * The verdict on it before the change.
   * @default - it is added
   */
  readonly before?: WorkloadReport;

  /**
   * The verdict on it after the change.
   * @default - it is removed
   */
  readonly after?: WorkloadReport;
}

/** One pool on both sides of a change. */
export interface PoolChange {
  /** Its name. */
  readonly name: string;

  /** Whether it is added or removed, or differs in nodes, cost, maximum, labels or taints. */
  readonly changed: boolean;

  /**
   * Its nodes and cost before the change.
   * @default - it is added
   */
  readonly before?: PoolReport;

  /**
   * Its nodes and cost after the change.
   * @default - it is removed
   */
  readonly after?: PoolReport;
}

/** What a change does, as plain data. */
export interface PlacementDiff {
  /** Whether it adds no error. Errors that were there before do not count. */
  readonly ok: boolean;

  /** Whether nothing differs. Every list is then empty. */
  readonly empty: boolean;

  /** The findings that it adds, errors first. A shortage that spreads to another workload is one of them. */
  readonly newFindings: Finding[];

  /** The findings that it removes. One that it only acknowledges has its `acknowledgement`. */
  readonly goneFindings: Finding[];

  /** The findings that it gives another severity. */
  readonly changedFindings: SeverityChange[];

  /** The workloads that differ, sorted by id. */
  readonly workloads: WorkloadChange[];

  /** Every pool of either side, sorted by name, unless nothing differs. */
  readonly pools: PoolChange[];
}
