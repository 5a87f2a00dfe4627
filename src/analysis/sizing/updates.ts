import { fewestNodes, Size, SizingWork } from './fewest';
import { layoutOf, Packer, Plan } from './packer';
import { Sector } from './sectors';
import { ShapeChoice } from './shape-choice';
import { Shape } from './shapes';
import { Daemon } from '../../autoscalers/launcher';
import { Gang } from '../../input/gangs';
import { isDaemon } from '../../input/workload';
import { groupBy, sortedBy, sum } from '../../kube/collections';
import { MOST_NEW_NODES } from '../../limits';
import { PodInfo } from '../../scheduler/pod-info';
import { inArrivalOrder } from '../../simulation/arrival';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { membersOf, podGroupOf, shareOfQuorum } from '../gangs';
import { NEWEST, roll, rolls } from '../rollout/controllers';
import { podsBesideAll } from '../rollout/strategy';
import { gangOf, isInGang } from '../transient';

/** A size that goes beyond rest. */
export interface Reserve {
  readonly nodes: readonly Shape[];
  /** Lower bounds that were found on the way. Those at rest may hold too. */
  readonly bounds?: Size['bounds'];
  /** The workloads that no number of nodes was found to help. */
  readonly leftOut: readonly PodSet[];
}

/** The nodes on which any one update finishes, and any one Job starts. */
export function sizeForUpdates(sector: Sector, atRest: Size, packer: Packer, work: SizingWork): Reserve {
  const { simulation, shapes } = packer;
  const { cluster, scaleUp } = simulation;
  const isWhole = (set: PodSet) => set.workload.transient || (atRest.counts.get(set) ?? 0) >= set.wanted;
  const sets = [...sector.sets.filter(isWhole), ...simulation.daemons.keys()].filter(
    ({ workload }) => !workload.foreign && (workload.transient || rolls(workload)),
  );
  const choice = new ShapeChoice(shapes, cluster.resources, atRest.counts);
  const added = withNodesAdded(atRest.plan, sets, packer, choice);
  const blocked = [...added.helped, ...added.leftOut];
  if (blocked.length === 0) return added;

  // The pods at rest may be packed around the new ones, in place of giving those a node of their own.
  const largestFirst = sortedBy(blocked, ({ template }) => [-template.cpu, -template.memory]);
  const rivals = groupBy(
    largestFirst.filter(({ workload }) => !isDaemon(workload)),
    ({ template }) => shapes.suiting(template),
  );
  const counts = new Map(atRest.counts);
  const largest = Array.from(rivals.values(), ([set]) => set).filter((set) => podsAtOnce(set, simulation) > 0);
  for (const set of largest) counts.set(set, (counts.get(set) ?? 0) + podsAtOnce(set, simulation));
  const surging = largestFirst.filter(({ workload }) => isDaemon(workload)).slice(0, 1);
  if (largest.length + surging.length === 0) return added;
  const roomy = cluster.journal.tentatively(() => {
    for (const set of surging) scaleUp.addDaemon(secondPodOf(set, packer));
    return fewestNodes(sector, counts, packer, work, layoutOf(atRest.plan));
  });
  const steps = roomy.plan.steps.filter(({ pod }) => pod.ordinal < (atRest.counts.get(simulation.setOf(pod)) ?? 0));
  if (steps.length < atRest.plan.steps.length) return added;
  const repacked = withNodesAdded({ nodes: roomy.plan.nodes, steps }, sets, packer, choice);
  const [best] = sortedBy([added, repacked], ({ leftOut, nodes }) => [leftOut.length, nodes.length]);
  // Room for several updates at once, or for pods that only pass for new ones, is more than has to be there.
  const isLeast =
    largest.length + surging.length === 1 && !largest[0]?.tellsRevisionsApart && sector.pools.length === 1;
  return { ...best, bounds: isLeast && best.leftOut.length === 0 ? roomy.bounds : undefined };
}

/** The pods that have to land beside all that run. */
function podsAtOnce(set: PodSet, simulation: Simulation): number {
  if (!set.workload.transient) return podsBesideAll(set.workload);
  if (isInGang(set)) return set.wanted;
  const group = podGroupOf(set, simulation);
  return group ? Math.max(1, shareOfQuorum(set, group, simulation)) : 1;
}

/** Keeps room on each node for a DaemonSet that surges. */
function secondPodOf(set: PodSet, { simulation }: Packer): Daemon {
  const startOn: Daemon['startOn'] = (node) => simulation.scheduler.schedule(set.newPod(0, 'next', node));
  return { ...simulation.daemons.get(set)!, startOn };
}

/** Adds a node wherever a new pod finds none. Those that one update needs serve the next too. */
function withNodesAdded(
  plan: Plan,
  sets: readonly PodSet[],
  packer: Packer,
  choice: ShapeChoice,
): Reserve & { helped: PodSet[] } {
  const { simulation } = packer;
  const nodes = [...plan.nodes];
  const [helped, leftOut]: PodSet[][] = [[], []];
  /** Undefined if it needs no node, and null if none helps. */
  const nextShapeFor = (set: PodSet) =>
    packer.trying(() => {
      const pod = stuckPodOf(set, packer);
      const node = pod && !pod.target ? packer.launchFor(pod, choice) : undefined;
      return pod && (node ? packer.shapeOf(node) : null);
    });
  const shapesFor = (set: PodSet): Shape[] | undefined => {
    const shapes: Shape[] = [];
    for (let shape; (shape = nextShapeFor(set)) !== undefined;) {
      if (shape === null || shapes.length === MOST_NEW_NODES) return undefined;
      packer.launchAll([shape]);
      shapes.push(shape);
    }
    return shapes;
  };
  packer.trying(() => {
    packer.carryOut(plan);
    for (const set of sortedBy(sets, ({ template }) => [
      packer.shapes.suiting(template).length,
      -template.cpu,
      -template.memory,
    ])) {
      const shapes = simulation.cluster.journal.attempt(() => shapesFor(set));
      if (shapes?.length !== 0) (shapes ? helped : leftOut).push(set);
      nodes.push(...(shapes ?? []));
    }
  });
  return { nodes, helped, leftOut };
}

/** Starts a Job or steps an update, and leaves the cluster as it is when a pod finds no node. */
function stuckPodOf(set: PodSet, { simulation }: Packer): PodInfo | undefined {
  if (!set.workload.transient) return roll(set, simulation, NEWEST)?.pod;
  if (isInGang(set)) {
    const gang = gangOf(set, simulation);
    simulation.settle(gang);
    return gang.find(({ isShort }) => isShort)?.pending;
  }
  if (!simulation.scheduler.schedule(set.podAt(0))) return set.podAt(0);
  const group = podGroupOf(set, simulation);
  return group && missingFromQuorum(group, simulation);
}

/** Schedules a pod group's Jobs. If too few pods land for it to start, gives one of the smallest that did not. */
function missingFromQuorum(group: Gang, simulation: Simulation): PodInfo | undefined {
  const members = membersOf(group, simulation);
  const jobs = inArrivalOrder(
    members.filter(({ workload }) => workload.transient),
    simulation,
    true,
  );
  simulation.settle(jobs);
  if (sum(members, ({ runningCount }) => runningCount) >= group.minCount) return undefined;
  return jobs.filter(({ isShort }) => isShort).at(-1)?.pending;
}
