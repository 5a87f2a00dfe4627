import { isSame } from './compare';
import { placementFieldsChanged } from './placement-fields';
import { Analysis } from '../../analysis/analysis';
import { GoalOutcome, goalWithKey } from '../../analysis/survival';
import { GoalStatus } from '../../api/report';
import { Model } from '../../input/model';
import { Workload } from '../../input/workload';

/**
 * A goal that no constraint secures is met by luck or missed according to where the pods are predicted to land, and any
 * neighbour can tip that. Running pods do not move for a neighbour, so such a flip is not the change's doing.
 */
export class Chance {
  private isSameCluster?: boolean;

  constructor(
    private readonly before: Analysis,
    private readonly after: Analysis,
  ) {}

  /** Whether a goal is left to luck on both sides, with the workload, the goal and the cluster all as they were. */
  public decides(workload: Workload | undefined, key: string | undefined): boolean {
    const [earlier, later] = [this.before, this.after].map((analysis) => analysis.outcomeOf(workload));
    const [old, fresh] = [earlier, later].map((outcome) => goalWithKey(outcome?.goals, key));
    return (
      isLeftToLuck(old) &&
      isLeftToLuck(fresh) &&
      old.report!.status !== fresh.report!.status &&
      isSame(
        [old.goal, earlier!.wanted, earlier!.workload.labels],
        [fresh.goal, later!.wanted, later!.workload.labels],
      ) &&
      placementFieldsChanged(earlier!.workload.spec, later!.workload.spec).length === 0 &&
      (this.isSameCluster ??= isSame(nodesAndPools(this.before.model), nodesAndPools(this.after.model)))
    );
  }
}

/** Pods that find no room after the loss are not down to luck: a neighbour can take that room. */
function isLeftToLuck(outcome: GoalOutcome | undefined): outcome is GoalOutcome {
  if (!outcome?.report || outcome.report.status === GoalStatus.MET) return false;
  return !(outcome.goal.afterRescheduling && outcome.recovery?.diagnosis);
}

function nodesAndPools({ nodes, cluster }: Model): unknown {
  return [
    nodes.map((node) => ({ ...node, index: undefined })),
    cluster.pools.map((pool) => ({ ...pool, source: undefined })),
  ];
}
