import { explain } from './explain';
import { Analysis, Outcome } from '../analysis/analysis';
import { Aftermath } from '../analysis/scenario';
import { CheckOptions } from '../api/options';
import { RolloutOutcome, WorkloadReport } from '../api/report';
import { isBoundPod } from '../input/workload';
import { Diagnosis } from '../simulation/diagnosis';
import { Simulation } from '../simulation/simulation';

/** @param excused The ids of the workloads whose shortage rests on an estimate. */
export function reportWorkloads(
  analysis: Analysis,
  options: CheckOptions,
  excused?: ReadonlySet<string>,
): WorkloadReport[] {
  const unplaced = options.explain ? new Simulation(analysis.model) : undefined;
  return analysis.outcomes.map((outcome) => {
    const { workload, set, scale, goals } = outcome;
    const aftermath = analysis.scenario?.workloads.get(workload);
    const { wanted, nodes } = aftermath ?? outcome;
    return {
      id: workload.id,
      replicas: wanted,
      placed: nodes.length,
      allowance: nodes.length < wanted ? allowanceFor(outcome, aftermath, excused) : undefined,
      rejected: workload.status === 'rejected',
      nodes: [...nodes],
      eligiblePools: set ? [...(outcome.eligiblePools ?? analysis.eligibility.poolsOf(set))] : [],
      ...(unplaced && explain(workload.id, unplaced)),
      schedulerMessage: diagnosisOf(outcome, aftermath)?.schedulerMessage,
      rollout: rolloutOf(outcome),
      autoscale: scale && { maxReplicas: scale.maxReplicas, placed: scale.placed },
      goals: goals?.flatMap(({ report }) => report ?? []),
      origin: workload.index === undefined ? undefined : options.origins?.[workload.index],
    };
  });
}

/** Why its first Pending pod does not land, if it has one. */
export function diagnosisOf(outcome: Outcome, aftermath: Aftermath | undefined): Diagnosis | undefined {
  const { wanted, nodes } = aftermath ?? outcome;
  const isShort = nodes.length < wanted || outcome.workload.transient;
  return aftermath?.stranding?.diagnosis ?? (isShort ? outcome.shortage?.diagnosis : undefined);
}

/** Why the pods that it lacks are no error, if they are not. */
function allowanceFor(
  { workload, shortage }: Outcome,
  aftermath: Aftermath | undefined,
  excused: ReadonlySet<string> | undefined,
): string | undefined {
  if (excused?.has(workload.id)) return 'placed only if the system pods take less than is estimated';
  if (workload.status === 'unmodelled') return 'placed in a way that is not modelled';
  if (shortage?.certainty === 'queued') return 'waiting in a queue';
  if (shortage?.certainty === 'order') return 'placed only if the others arrive in another order';
  if (shortage?.certainty === 'snapshot' || aftermath?.stranding?.mayBeCured) {
    return "placed only if a pool of unknown maximum grows or other teams' pods leave";
  }
  if (shortage || aftermath?.stranding || workload.status !== 'admitted') return undefined;
  if (isBoundPod(workload)) return 'preempted, or on a node that is not in the input';
  return aftermath && 'down through the event';
}

function rolloutOf({ update, workload }: Outcome): RolloutOutcome | undefined {
  // With no pods there is nothing to wait for.
  if (!update) {
    return workload.part.update?.style === 'rolling' && workload.replicas === 0 && workload.status === 'admitted'
      ? RolloutOutcome.COMPLETES
      : undefined;
  }
  return update.stall && update.stall.certainty !== 'order' ? RolloutOutcome.STALLS : RolloutOutcome.COMPLETES;
}
