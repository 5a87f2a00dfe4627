import { PoolDescription, PoolSource } from '../../input/cluster/description';
import { sortedBy } from '../../kube/collections';
import { isBytes, toQuantity } from '../../kube/quantity';
import { LIMIT_MARGIN, MOST_ALTERNATIVES, MOST_NEW_NODES } from '../../limits';
import { MachineType, NodeGroup } from '../../scheduler/node-group';
import { CPU, hasRoom, MEMORY } from '../../scheduler/resource-vector';
import { Edit } from '../changes';
import { Usage } from '../growth-forecast';
import { Problem, WorkloadProblem } from '../problem';
import { both, editing, laddered, Proposal } from '../proposal';
import { mayOffer } from '../reserved';
import { picksMachinesUnderLimits } from '../room';
import { changesOf, PoolSize } from '../step';

/** A pool that a workload may use, and whose size is a setting. */
interface Growable {
  readonly pool: PoolDescription;
  readonly group: NodeGroup;
  /** The smallest of its machines that holds one pod. */
  readonly smallest: MachineType;
}

/**
 * Raises the maximum, or the limits, of a pool whose next node would take the pod; or of several, as when each zone has
 * its own.
 */
export function growPool(problem: WorkloadProblem): Proposal[] {
  const { workload, pending, analysis } = problem;
  const capped = (pending?.diagnosis.pools ?? []).filter(({ isCapped }) => isCapped).map(({ pool }) => pool);
  if (capped.length === 0) return [];
  const growable = growablePools(problem);
  const isSimulated = pending!.atRest && !workload.transient;

  const alone = growable
    .filter(({ pool }) => capped.includes(pool.name))
    .slice(0, MOST_ALTERNATIVES)
    .flatMap((each) => (isSimulated ? byForecast(problem, [each]) : [bySearch(problem, each)]));
  const steps = isSimulated && growable.length > 1 ? byForecast(problem, growable) : [];
  if (steps.length < 2) return alone;
  const isSpread = analysis.simulation.cluster.rulesOf(pending!.set.template).hardSpread.length > 0;
  return isSpread ? [steps.reduce(both), ...alone] : [...alone, steps.reduce(both)];
}

/** A change for each of these pools that would pass its maximum or its limits if none of them had any. */
function byForecast(problem: WorkloadProblem, growable: readonly Growable[]): Proposal[] {
  const { growth } = problem.evidence;
  const names = growable.map(({ pool }) => pool.name);
  const { launches, served: serves } = growth.of(names);
  return growable.flatMap((each, at) => {
    const machine = bySize(launches[at]).pop() ?? each.smallest;
    const extra = launches[at].length - each.group.spareNodes(machine, false);
    if (launches[at].length >= MOST_NEW_NODES || (extra <= 0 && growable.length > 1)) return [];
    if (picksMachinesUnderLimits(each.group)) {
      const allowance = growth.allowancesOf(names)[at];
      const withMargins = (size: number) => ({
        ...allowingUsage(problem, each, allowance, LIMIT_MARGIN ** (size - 1)),
        serves,
      });
      const estimate = [1, 2, 3].find((size) => changesOf(withMargins(size)).length > 0);
      return estimate ? [laddered({ estimate, most: estimate + 2, isCoarse: true, at: withMargins })] : [];
    }
    const estimate = Math.max(1, extra);
    return [
      laddered({
        estimate,
        most: 2 * estimate + 1,
        at: (size) => ({ ...allowing(problem, each, machine, size), serves }),
      }),
    ];
  });
}

/** For pods that wait only during an update, an outage or a Job's run, which the forecast does not go through. */
function bySearch(problem: WorkloadProblem, growable: Growable): Proposal {
  const { atRest, count } = problem.pending!;
  const most = Math.max(2, atRest ? 0 : Math.max(count, growable.group.nodes.size)) + 1;
  return laddered({ estimate: 1, most, at: (extra) => allowing(problem, growable, growable.smallest, extra) });
}

/** Whether a pool that is at its maximum, and that a setting would let grow, could take the pod. */
export function canGrow(problem: WorkloadProblem): boolean {
  const { pools } = problem.pending!.diagnosis;
  return growablePools(problem).some(({ pool }) => pools.some((each) => each.isCapped && each.pool === pool.name));
}

function growablePools({
  workload,
  pending,
  analysis: {
    model,
    simulation: { cluster, groups, scaleUp },
  },
}: WorkloadProblem): Growable[] {
  const { template } = pending!.set;
  const { nodeTest } = cluster.rulesOf(template);
  return groups.flatMap((group) => {
    const pool = model.cluster.pools.find(({ name }) => name === group.name);
    if (!pool?.source?.maxNodesPath || pool.nodeNames) return [];
    const offers = scaleUp.catalog
      .of(group, template)
      .filter(({ sample }) => nodeTest.passes(sample) && mayOffer(workload.spec, sample));
    const [smallest] = bySize(
      offers.flatMap(({ machines }) => machines).filter(({ allocatable }) => hasRoom(allocatable, template.demands)),
    );
    return smallest ? [{ pool, group, smallest }] : [];
  });
}

function bySize(machines: readonly MachineType[]): MachineType[] {
  return sortedBy(machines, ({ capacity }) => [capacity[CPU], capacity[MEMORY]]);
}

/** Lets the pool have `extra` more such machines than it may have now. */
function allowing(problem: Problem, { pool, group }: Growable, machine: MachineType, extra: number): Proposal {
  const { maxNodes = 0, limits } = group.recipe!;
  const added = group.spareNodes(machine, false) + extra;
  const nodes = group.nodes.size + added;
  const raised = limits
    .map(({ name, resource, amount }) => ({
      name,
      amount,
      needed: amount - group.headroom(resource) + added * (machine.capacity[resource] ?? 0),
    }))
    .filter(({ amount, needed }) => needed > amount);
  return sizingPool(problem, pool, {
    maxNodes: nodes > maxNodes ? nodes : undefined,
    limits: new Map(raised.map(({ name, needed }) => [name, needed])),
  });
}

/** Lets the pool use this much, times a factor, in whole CPUs, gibibytes and devices. */
function allowingUsage(
  problem: Problem,
  { pool, group }: Growable,
  { nodes, amounts }: Usage,
  factor: number,
): Proposal {
  const { maxNodes = 0, limits } = group.recipe!;
  const raised = limits.flatMap(({ name, amount }): [string, number][] => {
    const unit = name === 'cpu' ? 1000 : isBytes(name) ? 2 ** 30 : 1;
    const needed = amounts.get(name)! * factor;
    return needed > amount ? [[name, Math.ceil(needed / unit) * unit]] : [];
  });
  const count = Math.ceil(nodes * factor);
  return sizingPool(problem, pool, { maxNodes: count > maxNodes ? count : undefined, limits: new Map(raised) });
}

export function sizingPool(problem: Problem, { name, source }: PoolDescription, size: PoolSize): Proposal {
  const { index, maxNodesPath, limitsPath } = source!;
  const { minNodes, maxNodes, limits = [] } = size;
  const edits: Edit[] = [
    ...(minNodes === undefined ? [] : [{ path: [...maxNodesPath!.slice(0, -1), 'minNodes'], value: minNodes }]),
    ...(maxNodes === undefined ? [] : [{ path: maxNodesPath!, value: maxNodes }]),
    ...[...limits].map(([resource, amount]) => ({
      path: [...limitsPath!, resource],
      value: toQuantity(resource, amount),
    })),
  ];
  return editing(problem, edits, { type: 'size-pool', pool: name, ...size }, index);
}

export function isInClusterFile(source: PoolSource | undefined): boolean {
  return source?.maxNodesPath?.[1] === 'pools';
}
