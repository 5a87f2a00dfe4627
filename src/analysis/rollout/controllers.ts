import { ordinalPace, Pace, perNodePace, podsBesideAll, rollingPace } from './strategy';
import { Workload } from '../../input/workload';
import { tally } from '../../kube/collections';
import { MAX_RANKED_PODS } from '../../limits';
import { NodeInfo } from '../../scheduler/node-info';
import { PodInfo } from '../../scheduler/pod-info';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { Stage, UpdateLimits } from '../../workloads/adapter';

/** A new pod that finds no node while the controller waits for it. The simulation is left at that moment. */
export interface Stuck {
  readonly pod: PodInfo;
  /** The new pods that landed before it. */
  readonly updated: number;
  readonly old: readonly PodInfo[];
  readonly pace: Pace;
}

/** Picks among old pods that the controller ranks alike. */
export type VictimChoice = (tied: readonly PodInfo[]) => PodInfo;

export const NEWEST: VictimChoice = (tied) => tied[tied.length - 1];
export const OLDEST: VictimChoice = (tied) => tied[0];

/** Whether it has an update that can be stepped. */
export function rolls({ part: { update }, transient }: Workload): boolean {
  return !transient && update !== undefined && update.style !== 'unknown';
}

/** Steps a workload's next update as its controller does, until it ends or can go no further. */
export function roll(set: PodSet, simulation: Simulation, pickVictim: VictimChoice): Stuck | undefined {
  const { update } = set.workload.part;
  if (update?.style === 'one-by-one') {
    return rollByOrdinal(set, update.partition, ordinalPace(update.maxUnavailable ?? 1, set.wanted), simulation);
  }
  if (update?.style === 'per-node') return rollPerNode(set, update, simulation);
  const pace = rollingPace(set.workload)!;
  const peak = set.wanted + Math.min(set.wanted, pace.surge);
  return simulation.mode.during({ backlog: new Map([[set, peak]]) }, () =>
    update?.style === 'staged'
      ? rollInStages(set, update.stagesFor(set.workload.replicas), pace, simulation, pickVictim)
      : rollAtPace(set, pace, simulation, pickVictim),
  );
}

/** The parts of its object that take the first stage of an update with it, and whose ids come before its own. */
export function stagedBefore({ workload }: PodSet, { sets }: Simulation): PodSet[] {
  if (workload.part.update?.style !== 'staged' || !workload.part.name) return [];
  return [...sets.values()].filter(
    ({ workload: other }) =>
      other.index === workload.index && other.id < workload.id && other.part.update?.style === 'staged',
  );
}

function rollInStages(
  set: PodSet,
  stages: readonly Stage[],
  pace: Pace,
  simulation: Simulation,
  pickVictim: VictimChoice,
): Stuck | undefined {
  // One of these that finds no place is reported for its own part.
  for (const earlier of stagedBefore(set, simulation)) {
    const { replicas } = earlier.workload;
    for (let made = 0; made < podsBesideAll(earlier.workload); made++) {
      if (!simulation.scheduler.schedule(earlier.newPod(replicas + made, 'next'))) return undefined;
    }
  }
  const old = set.running;
  const fresh: PodInfo[] = [];
  for (const stage of stages) {
    while (fresh.length < stage.fresh) {
      const pod = set.newPod(set.workload.replicas + fresh.length, 'next');
      if (!simulation.scheduler.schedule(pod)) return { pod, updated: fresh.length, old, pace };
      fresh.push(pod);
    }
    if (stage === stages.at(-1)) break;
    if (old.length > stage.old) removeOld(set, old, fresh, old.length - stage.old, simulation, pickVictim);
  }
  return undefined;
}

/** Invariants: old + new pods <= replicas + surge, and running pods >= replicas - unavailable. */
function rollAtPace(set: PodSet, pace: Pace, simulation: Simulation, pickVictim: VictimChoice): Stuck | undefined {
  const { scheduler } = simulation;
  const { replicas } = set.workload;
  const old = set.running;
  const fresh: PodInfo[] = [];
  let pod = set.newPod(replicas, 'next');
  for (;;) {
    while (fresh.length < Math.min(replicas, replicas + pace.surge - old.length) && scheduler.schedule(pod)) {
      fresh.push(pod);
      if (fresh.length === replicas) return undefined;
      pod = set.newPod(replicas + fresh.length, 'next');
    }
    const removable = Math.min(old.length, old.length + fresh.length - (replicas - pace.unavailable));
    if (removable <= 0) return { pod, updated: fresh.length, old, pace };
    if (takesOldPlaces(set, simulation)) return undefined;
    removeOld(set, old, fresh, removable, simulation, pickVictim);
  }
}

function removeOld(
  set: PodSet,
  old: PodInfo[],
  fresh: readonly PodInfo[],
  count: number,
  simulation: Simulation,
  pickVictim: VictimChoice,
): void {
  const isRanked = simulation.isSmall && set.workload.replicas <= MAX_RANKED_PODS;
  const victims = isRanked ? takeMostCrowded(old, fresh, count, pickVictim) : old.splice(-count);
  for (const victim of victims) simulation.cluster.unbind(victim);
}

/**
 * Whether a new pod is sure to fit where an old one was. Room, ports and anti-affinity treat the two alike,
 * so once one old pod may go, the rest of the update follows, and never needs more room than it has now.
 * That does not hold on a node that was tainted or cordoned after the old pod came.
 */
function takesOldPlaces(set: PodSet, { cluster }: Simulation): boolean {
  const { nodeTest } = cluster.rulesOf(set.template);
  return (
    cluster.awaitedBy(set.template).length === 0 &&
    set.hasLikePods &&
    set.podAt(0).claims.length === 0 &&
    !set.tellsRevisionsApart &&
    set.pods.every(({ node }) => !node || nodeTest.passes(node))
  );
}

/** The ReplicaSet controller first deletes the pods that share their node with the most of the Deployment's. */
function takeMostCrowded(
  old: PodInfo[],
  fresh: readonly PodInfo[],
  count: number,
  pickVictim: VictimChoice,
): PodInfo[] {
  const crowding = new Map<NodeInfo | undefined, number>();
  for (const { node } of [...old, ...fresh]) tally(crowding, node, 1);
  return Array.from({ length: count }, () => {
    const most = Math.max(...old.map(({ node }) => crowding.get(node)!));
    return old.splice(old.indexOf(pickVictim(old.filter(({ node }) => crowding.get(node) === most))), 1)[0];
  });
}

/**
 * From the highest ordinal down to the partition, pods are deleted and made again, with their claims. Pods that start
 * in order go in batches, each made again from its lowest ordinal up. Otherwise one more goes whenever one has landed.
 */
function rollByOrdinal(set: PodSet, partition: number, pace: Pace, simulation: Simulation): Stuck | undefined {
  if (takesOldPlaces(set, simulation)) return undefined;
  const { cluster, scheduler } = simulation;
  const old = set.running;
  let waiting: PodInfo[] = [];
  for (let updated = 0; old.length > partition || waiting.length > 0;) {
    if (waiting.length === 0 || !set.startsInOrder) {
      const replaced = old.splice(Math.max(partition, old.length - pace.unavailable + waiting.length));
      replaced.forEach((pod) => cluster.unbind(pod));
      waiting.push(...replaced.map(({ ordinal }) => set.newPod(ordinal, 'next')));
    }
    const landed = new Set((set.startsInOrder ? [waiting[0]] : waiting).filter((pod) => scheduler.schedule(pod)));
    if (landed.size === 0) return { pod: waiting[0], updated, old, pace };
    updated += landed.size;
    waiting = waiting.filter((pod) => !landed.has(pod));
  }
  return undefined;
}

/** Without surge, a new pod takes the very place that the old one left. With it, the two share the node for a while. */
function rollPerNode(set: PodSet, limits: UpdateLimits, { cluster, scheduler }: Simulation): Stuck | undefined {
  const old = set.running;
  const pace = perNodePace(limits, old.length);
  for (let updated = 0; pace.surge > 0 && updated < old.length; updated++) {
    const replaced = old[updated];
    const pod = set.newPod(replaced.ordinal, 'next', replaced.node);
    if (!scheduler.schedule(pod)) return { pod, updated, old: [replaced], pace };
    if (replaced.node) cluster.unbind(replaced);
  }
  return undefined;
}
