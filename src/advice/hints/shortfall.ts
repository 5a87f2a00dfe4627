import { goalWithKey } from '../../analysis/survival';
import { GoalStatus, Outage } from '../../api/report';
import { isDaemon } from '../../input/workload';
import { sortedBy, sum } from '../../kube/collections';
import { describeAmount, formatAmount } from '../../kube/quantity';
import { counted } from '../../kube/wording';
import { MAX_SIMULATED_NODES } from '../../limits';
import { deviceObstacleOf } from '../../scheduler/filters/dynamic-resources';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { taintToleration } from '../../scheduler/filters/taint-toleration';
import { Demand, PODS } from '../../scheduler/resource-vector';
import { isStoppedBy, WorkloadProblem } from '../problem';
import { Host, mostAllocatable, takesANodeEach } from '../room';

const ALL_TAINTED =
  'Every pool has a taint that this workload does not tolerate. Add one that is open to all, or if it belongs on one of these, say so: with RunOn, on it or its chart, or with a selector and tolerations.';

/** What is short, and by how much. Empty where there is nothing to count, as for a refused field. */
export function shortfallOf(problem: WorkloadProblem): string[] {
  const {
    workload,
    finding,
    outcome,
    pending,
    analysis: { simulation },
  } = problem;
  // The room that is counted here is that at rest, which says nothing of what a scenario has shut off.
  if (outcome?.lockout) return [];
  if (!pending) {
    const missed = goalWithKey(outcome?.goals, finding.aspect)?.report;
    if (finding.rule !== 'outage-not-survived' || missed?.status !== GoalStatus.MISSED) return [];
    const short = missed.required - (missed.afterRescheduling ? missed.recovered : missed.running);
    const lost = missed.outage === Outage.SPOT ? 'spot capacity' : `${missed.outage} ${missed.worstLoss}`;
    return [`It is ${counted(short, 'replica')} short outside ${lost}.`];
  }
  const { set, count, diagnosis } = pending;
  // Room is not what is lacking, and the pool's note says what is.
  if (diagnosis.pools.some(({ isRefused }) => isRefused)) return [];
  if (set.template.devices && deviceObstacleOf(set.podAt(0), simulation.cluster)) return [];
  const { quotas } = simulation.cluster;
  if (diagnosis.quota) {
    return workload.charges
      .map(({ limit, amount }) => ({ limit, short: count * amount - quotas.left(limit) }))
      .filter(({ short }) => short > 0)
      .map(
        ({ limit, short }) =>
          `${limit.kind} ${limit.quota} is ${formatAmount(limit.resource, short)} ${limit.resource} short.`,
      );
  }
  const hosts = problem.evidence.hostsOf(set);
  if (hosts.length === 0) {
    const isTaintedOut =
      diagnosis.pools.length > 0 && diagnosis.pools.every(({ filters }) => filters.includes(taintToleration.name));
    return [
      `It needs a place for ${counted(count, 'pod')}, and its selectors and tolerations leave it no node.`,
      ...(isTaintedOut ? [ALL_TAINTED] : []),
    ];
  }
  const { demands } = set.template;
  const tooLarge = demands.flatMap((demand) => tooLargeFor(demand, hosts));
  if (tooLarge.length > 0) return tooLarge;
  const lacksNodes =
    takesANodeEach(set) &&
    !isDaemon(workload) &&
    sum(hosts, (host) => host.count) < set.wanted + (pending.atRest ? 0 : count);
  if (lacksNodes) return [`Each of its pods needs a node of its own, and it is ${counted(count, 'node')} short.`];
  const lacking = isStoppedBy(problem, nodeResourcesFit) ? scarcest(demands, hosts) : undefined;
  const amount =
    lacking && lacking.resource !== PODS ? `, or ${describeAmount(lacking.name, count * lacking.amount)}` : '';
  return [`The nodes that it may use are short of a place for ${counted(count, 'pod')}${amount}.`];
}

/** The resource that the nodes have for the fewest pods. */
function scarcest(demands: readonly Demand[], hosts: readonly Host[]): Demand {
  const podsOn = (host: Host, demand: Demand) =>
    Math.min(host.count, MAX_SIMULATED_NODES) * Math.floor(host.room(demand) / demand.amount);
  return sortedBy(demands, (demand) => [sum(hosts, (host) => podsOn(host, demand))])[0];
}

function tooLargeFor({ name, resource, amount }: Demand, hosts: readonly Host[]): string[] {
  const largest = mostAllocatable(hosts, resource);
  if (amount <= largest) return [];
  const has = largest === 0 ? 'has none' : `has ${formatAmount(name, largest)}`;
  return [
    `One pod needs ${describeAmount(name, amount)}, and the largest node that it may use ${has}: ${formatAmount(name, amount - largest)} short.`,
  ];
}
