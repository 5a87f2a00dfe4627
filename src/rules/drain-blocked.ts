import { Observation, Rule } from './rule';
import { Analysis } from '../analysis/analysis';
import { Severity } from '../api/finding';
import { PodFate } from '../api/scenario-report';
import { isDaemon } from '../input/workload';
import { Budgets } from '../simulation/budgets';

const ADVICE =
  'Node upgrades and scale-down wait for it. Each pod needs at most one budget, which lets at least one pod go.';

export const drainBlocked: Rule = {
  id: 'drain-blocked',
  check(analysis) {
    const now = blockedInScenario(analysis);
    return [
      ...now,
      ...blockedForGood(analysis).filter(({ workload }) => !now.some((other) => other.workload === workload)),
    ];
  },
};

function blockedInScenario({ scenario, model }: Analysis): Observation[] {
  const blocked = scenario?.report.timeline.filter(({ fate }) => fate === PodFate.BLOCKED) ?? [];
  if (blocked.length === 0) return [];
  return model.workloads.flatMap((workload) => {
    const own = blocked.filter((event) => event.workload === workload.id);
    if (own.length === 0) return [];
    const message = `The drain of ${own[0].fromNode} never finishes: ${own.length} of its pods cannot be evicted. ${own[0].note}`;
    return [{ workload, message, severity: Severity.ERROR, underScenario: true }];
  });
}

/** A budget that refuses with every replica running refuses always. One budget over several workloads is one cause. */
function blockedForGood({ model, outcomes, simulation }: Analysis): Observation[] {
  if (model.budgets.length === 0) return [];
  const budgets = new Budgets(simulation);
  const reported = new Set<string>();
  return outcomes.flatMap(({ workload, set, shortage }) => {
    if (!set || shortage || workload.transient || isDaemon(workload)) return [];
    const held = set.running.slice(0, set.hasLikePods ? 1 : undefined).find((pod) => budgets.refusal(pod));
    const refusal = held && budgets.refusal(held);
    if (!refusal || reported.has(`${workload.namespace} ${refusal}`)) return [];
    reported.add(`${workload.namespace} ${refusal}`);
    const cause = budgets
      .on(held)
      .map(({ namespace, name }) => `${namespace}/${name}`)
      .sort()
      .join(' ');
    return [
      {
        workload,
        cause,
        message: `No drain can evict its pods, even with all of them running. ${refusal}`,
        hints: [ADVICE],
      },
    ];
  });
}
