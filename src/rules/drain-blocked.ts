import { Observation, Rule } from './rule';
import { Analysis } from '../analysis/analysis';
import { Severity } from '../api/finding';
import { PodFate } from '../api/scenario-report';
import { isDaemon } from '../input/workload';
import { counted, listed } from '../kube/wording';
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
    const nodes = listed(own.map(({ fromNode }) => fromNode!));
    const { replacement } = scenario!.report;
    const headline = replacement?.blockedBy.includes(workload.id)
      ? `The replacement of pool ${replacement.pool} stops at ${replacement.blockedNode}, with ${replacement.replaced} of ${counted(replacement.nodes, 'node')} done`
      : `The drain of ${nodes} never finishes`;
    const message = `${headline}: ${own.length} of its pods cannot be evicted. ${own[0].note}`;
    const hints = scenario!.finishesWithSurge ? ['With a surge of 1, the replacement finishes.'] : undefined;
    return [{ workload, message, hints, severity: Severity.ERROR, underScenario: true }];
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
