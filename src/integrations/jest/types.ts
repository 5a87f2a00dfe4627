import { IConstruct } from 'constructs';
import { PlacementReport } from '../../api/report';
import { Cluster } from '../../constructs/cluster';
import { INodePool } from '../../constructs/pools/pool';

/** What goes in `expect(…)`. A `Cluster` is checked as its app is at that moment. */
export type Checked = Cluster | PlacementReport;

/** A workload's construct, its construct path, its id (`Kind/namespace/name`), `kind/name` or its name. */
export type WorkloadRef = IConstruct | string;

/** One pool or several, as constructs or by name. */
export type PoolsRef = INodePool | string | readonly (INodePool | string)[];

/** A survival goal for one assertion. It needs a `Cluster`, and leaves the app as it is. */
export interface SurvivalGoal {
  /**
   * The replicas that must be left.
   * @default 1
   */
  readonly replicas?: number;

  /**
   * Count replicas that are back after rescheduling too, and not only those that keep running.
   * @default false
   */
  readonly afterRescheduling?: boolean;
}

/** A name that matches no workload, pool or rule throws, also under `.not`, so that a typo cannot pass. */
export interface PlacementMatchers<R> {
  /** All of the workload's replicas land. With no workload given, those of every workload do. */
  toLand(workload?: WorkloadRef): R;

  /** All of its replicas land, and no pool but these could take one. */
  toLandOnlyOn(workload: WorkloadRef, pools: PoolsRef): R;

  /** None of these pools could take one of its pods, however much room it had. */
  toNeverLandOn(workload: WorkloadRef, pools: PoolsRef): R;

  /** Its next update finishes. */
  toRollOut(workload: WorkloadRef): R;

  /**
   * It meets a goal on the loss of any zone, and not by luck: this goal, else those that it declares, else one replica
   * running.
   */
  toSurviveZoneLoss(workload: WorkloadRef, goal?: SurvivalGoal): R;

  /** The same, on the loss of any node; or with `spot: true`, of all spot nodes at once. */
  toSurviveNodeLoss(workload: WorkloadRef, goal?: SurvivalGoal & { readonly spot?: boolean }): R;

  /** There is a finding of this rule that is not acknowledged; about this workload or its shortage, if one is given. */
  toHaveFinding(rule: string, workload?: WorkloadRef): R;
}
