import { Observation, Rule } from './rule';
import { onceItHappens } from './shared/scenario';
import { Analysis, Outcome } from '../analysis/analysis';
import { Crowding } from '../analysis/autoscale';
import { counted, listed } from '../kube/wording';
import { causeOf, notesOf } from '../simulation/diagnosis';

export const autoscalePending: Rule = {
  id: 'autoscale-pending',
  check: (analysis) => [
    ...analysis.outcomes.flatMap((outcome) => alone(outcome, analysis) ?? []),
    ...analysis.crowdings.map(together),
  ],
};

function alone({ workload, scale, beforeEvent }: Outcome, analysis: Analysis): Observation | undefined {
  if (!scale?.diagnosis) return undefined;
  const isNew = beforeEvent !== undefined && beforeEvent.scale?.placed !== scale.placed;
  const reach = `It can scale to ${scale.placed} of its autoscaler's ${scale.maxReplicas} replicas.`;
  return {
    workload,
    message: `${isNew ? onceItHappens(analysis, reach) : reach} ${causeOf(scale.diagnosis)}`,
    pools: notesOf(scale.diagnosis),
    hints: [
      `Make room for ${scale.maxReplicas - scale.placed} more, or lower the autoscaler's maximum to ${scale.placed}.`,
    ],
  };
}

/** The pool is the cause, so it is reported once, on the workload that grows by the most. */
function together({ workloads, maxReplicas, placed, diagnosis, nodesNeeded }: Crowding): Observation {
  const pool = diagnosis.pools[0]?.pool;
  return {
    workload: workloads[0],
    cause: `pool ${pool}`,
    message: [
      `The autoscalers of ${listed(workloads.map(({ id }) => id).sort())} each fit alone.`,
      `With every autoscaler at its maximum, ${placed} of their ${maxReplicas} replicas land.`,
      nodesNeeded ? `Pool ${pool} would need about ${counted(nodesNeeded, 'node')}.` : causeOf(diagnosis),
    ].join(' '),
    pools: notesOf(diagnosis),
    hints: ['Make room for them all or lower their maximums. If they never peak together, acknowledge this.'],
  };
}
