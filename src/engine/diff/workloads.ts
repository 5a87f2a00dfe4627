import { Chance } from './chance';
import { isSame, paired } from './compare';
import { placementFieldsChanged } from './placement-fields';
import { Checked } from '../../advice/problem';
import { Outcome } from '../../analysis/analysis';
import { goalKey } from '../../analysis/annotations';
import { WorkloadChange, WorkloadDifference } from '../../api/diff';
import { WorkloadReport } from '../../api/report';
import { isDaemon } from '../../input/workload';
import { reportWorkloads } from '../workload-report';

interface State extends Outcome {
  readonly report: WorkloadReport;
}

export function diffWorkloads(before: Checked, after: Checked, chance: Chance): WorkloadChange[] {
  return paired(statesOf(before), statesOf(after), ({ workload }) => workload.id).flatMap(([id, earlier, later]) => {
    const sides = { before: earlier?.report, after: later?.report };
    if (!earlier || !later) return [{ id, differences: [], placementFields: [], restartsPods: false, ...sides }];
    // What is left of an object that the API server refuses says nothing of what its author wrote.
    const isReadable = !earlier.report.rejected && !later.report.rejected;
    const placementFields = isReadable ? placementFieldsChanged(earlier.workload.written, later.workload.written) : [];
    const differs: Record<WorkloadDifference, boolean> = {
      replicas: isReadable && earlier.workload.replicas !== later.workload.replicas,
      placement: placementFields.length > 0,
      'eligible-pools': !isSame(earlier.report.eligiblePools, later.report.eligiblePools),
      // No update is tried during a shortage. A missing result must not show as a change to a mere neighbour.
      rollout:
        Boolean(earlier.report.rollout && later.report.rollout) && earlier.report.rollout !== later.report.rollout,
      goals: goalsDiffer(earlier, later, chance),
    };
    const differences = Object.values(WorkloadDifference).filter((each) => differs[each]);
    const restartsPods =
      differs.placement && hasPods(earlier) && hasPods(later) && later.workload.part.update !== undefined;
    return differences.length > 0 ? [{ id, differences, placementFields, restartsPods, ...sides }] : [];
  });
}

function statesOf({ analysis, options }: Checked): State[] {
  return reportWorkloads(analysis, options).map((report, at) => ({ ...analysis.outcomes[at], report }));
}

function hasPods({ workload }: State): boolean {
  return isDaemon(workload) || (workload.replicas > 0 && !workload.transient);
}

/** Goals are tried only once all the pods land, and pods that do not are a finding already. */
function goalsDiffer(earlier: State, later: State, chance: Chance): boolean {
  if ([earlier, later].some(({ report }) => report.rejected || report.placed < report.replicas)) return false;
  return paired(earlier.goals ?? [], later.goals ?? [], ({ goal }) => goalKey(goal)).some(
    ([key, old, fresh]) =>
      !isSame([old?.goal, old?.report?.status], [fresh?.goal, fresh?.report?.status]) &&
      !chance.decides(later.workload, key),
  );
}
