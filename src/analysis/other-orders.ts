import { Shortage, shortageOf, shortSets } from './shortage';
import { Workload } from '../input/workload';
import { memo, sortedBy, sum } from '../kube/collections';
import { RETRY_BUDGET, RETRY_SETUP_COST } from '../limits';
import { repellersOf } from '../scheduler/filters/inter-pod-affinity';
import { ClassTest } from '../scheduler/node-classes';
import { Demand, timesFitting } from '../scheduler/resource-vector';
import { against, ALTERNATIVES, arrive, hasChoiceOfMachines, MIXED, UNLUCKY } from '../simulation/arrival';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/**
 * The workloads that landed this time, but do not under some other order of arrival or other ties.
 * @param skipped Is told of the orders that the budget does not cover.
 */
export function shortInOtherOrders(simulation: Simulation, skipped: Set<string>): Map<Workload, Shortage> {
  const { model, cluster, movable } = simulation;
  if (sum(movable, ({ wanted }) => wanted) < 2 || hasChoiceOfMachines(model)) return new Map();
  const pods = sum(simulation.sets.values(), (set) => set.pods.length);
  const retries = Math.floor(RETRY_BUDGET / ((pods + RETRY_SETUP_COST) * (cluster.nodes.length + RETRY_SETUP_COST)));
  const isExposed = exposureIn(simulation);
  if (retries === 0) {
    if (movable.some(isExposed)) skipped.add('No other order of arrival was tried.');
    return new Map();
  }
  const exposed = movable.filter(isExposed);
  if (exposed.length === 0) return new Map();

  const latecomers =
    movable.length > 1 ? sortedBy(exposed, ({ template }) => [-template.cpu]).map(({ workload }) => workload) : [];
  const attempts = [
    ...[...(movable.length > 1 ? MIXED : []), ...ALTERNATIVES].map((arrival) => () => arrive(model, arrival)),
    ...latecomers.flatMap((last) =>
      (['first', 'last'] as const).map((ties) => () => arrive(model, against(last, ties), new Set([last]))),
    ),
    // Pods that differ, and do not wait for each other, race among themselves too.
    ...exposed
      .filter((set) => set.hasNamedPods && !set.startsInOrder)
      .flatMap(({ workload, pods: own }) =>
        own.map(
          ({ ordinal }) =>
            () =>
              arrive(model, { ...UNLUCKY, latePod: { workload, ordinal } }),
        ),
      ),
  ];
  for (const attempt of attempts.slice(0, retries)) {
    const other = attempt();
    const short = shortSets(other);
    if (short.length > 0) return new Map(short.map((set) => [set.workload, shortageOf(set, other, 'order')]));
  }
  if (retries < attempts.length) {
    skipped.add(`Only ${retries} of ${attempts.length} other orders of arrival were tried.`);
  }
  return new Map();
}

/**
 * A workload that can use any node, has no rules about other pods, and has ample room to spare is not worth a retry.
 */
function exposureIn({ cluster }: Simulation): (set: PodSet) => boolean {
  const { nodes } = cluster;
  const reachesAll = new Map<ClassTest, boolean>();
  const places = new Map<readonly Demand[], number>();
  return (set) => {
    const { template, wanted } = set;
    const { demands, hostPorts, devices } = template;
    const { nodeTest, affinity, antiAffinity, hardSpread } = cluster.rulesOf(template);
    const rules = [affinity, antiAffinity, hardSpread, repellersOf(template), hostPorts, set.podAt(0).claims];
    return (
      devices !== undefined ||
      rules.some(({ length }) => length > 0) ||
      !memo(reachesAll, nodeTest, () => nodes.every((node) => nodeTest.passes(node))) ||
      memo(places, demands, () => sum(nodes, ({ free }) => timesFitting(free, demands))) < wanted + nodes.length
    );
  };
}
