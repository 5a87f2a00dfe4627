import { ClosedPools, isByDesign, NodeVerdict, Probe } from './probe';
import { Outcome, Scene } from '../../analysis/analysis';
import { GoalStatus } from '../../api/report';
import { isDaemon } from '../../input/workload';
import { groupBy, sortedBy } from '../../kube/collections';
import { MAX_GRID_CELLS } from '../../limits';
import { NodeGroup } from '../../scheduler/node-group';
import { Diagnosis } from '../../simulation/diagnosis';
import { PodSet } from '../../simulation/pod-set';
import { diagnosisOf } from '../workload-report';

/** Stands among the filters for a quota that keeps a pod from being made. */
const QUOTA = 'ResourceQuota';

/** How one pool stands toward one workload, with every other workload in place. */
export interface Cell {
  /** The node of each of its pods that runs in the pool. */
  readonly nodes: readonly string[];
  /** Whether the verdicts are on a pod that is missing. Otherwise they are on one that would move here. */
  readonly isShort: boolean;
  /** Nearest to taking the pod first. None if it has pods here and lacks none, or if no filter is to blame. */
  readonly verdicts: readonly NodeVerdict[];
}

/**
 * By workload id, a cell for each pool. A workload whose pods are not admitted has none. Where the others' cannot all be
 * shown, those in trouble come first.
 */
export function cellsOf(scene: Scene): Map<string, Cell[]> {
  const { simulation, outcomes, aftermaths } = scene;
  const isTroubled = (outcome: Outcome) => {
    const { workload, shortage, update, scale, goals = [] } = outcome;
    return Boolean(
      (shortage ?? aftermaths?.get(workload)?.stranding ?? update?.stall) ||
      (scale && scale.placed < scale.maxReplicas) ||
      goals.some(({ report }) => report?.status !== GoalStatus.MET),
    );
  };
  const closedPools: ClosedPools = new Map();
  const shown = sortedBy(
    outcomes.filter(({ set, workload }) => set && workload.status === 'admitted'),
    (outcome) => [Number(!isTroubled(outcome))],
  ).slice(0, Math.ceil(MAX_GRID_CELLS / simulation.groups.length));
  return new Map(
    shown.map((outcome) => [
      outcome.workload.id,
      simulation.cluster.journal.tentatively(() => rowOf(outcome, outcome.set!, scene, closedPools)),
    ]),
  );
}

function rowOf(outcome: Outcome, set: PodSet, { simulation, aftermaths }: Scene, closedPools: ClosedPools): Cell[] {
  const { cluster, groups, daemons } = simulation;
  const aftermath = aftermaths?.get(outcome.workload);
  const { wanted, nodes } = aftermath ?? outcome;
  const diagnosis = diagnosisOf(outcome, aftermath);
  const isShort = !isDaemon(outcome.workload) && (nodes.length < wanted || diagnosis !== undefined);
  // A node that was added for a Job went with it, and has left only its name.
  const byPool = groupBy(nodes, (name) => cluster.nodesByName.get(name)?.group.name ?? name.replace(/-\d+$/, ''));
  const unserved = groupBy(
    set.pods.flatMap(({ running, target }) =>
      !running && target && cluster.nodesByName.get(target.name) === target && daemons.get(set)?.wants(target)
        ? target
        : [],
    ),
    ({ group }) => group,
  );

  const moved = isShort || isDaemon(outcome.workload) ? undefined : set.running.at(-1);
  if (moved) cluster.unbind(moved);
  const pod = (isShort && set.pending) || set.newPod(moved?.ordinal ?? 0, 'current');
  const probe = new Probe(pod, simulation, closedPools);
  return groups.map((group): Cell => {
    const own = byPool.get(group.name) ?? [];
    const targets = unserved.get(group);
    if (!targets && !isShort) return { nodes: own, isShort, verdicts: own.length > 0 ? [] : probe.onPool(group) };
    const verdicts = targets ? probe.onNodes(targets) : probe.onPool(group);
    const obstacle = verdicts[0]?.obstacle;
    const reachesScheduler = targets ?? (diagnosis && !diagnosis.quota);
    const isCause = obstacle !== undefined && (reachesScheduler || isByDesign(obstacle));
    return { nodes: own, isShort: true, verdicts: isCause ? verdicts : asDiagnosed(diagnosis, group) };
  });
}

/**
 * For a missing pod that the filters do not account for in this scene: a quota refuses it, it waits for the
 * other pods of its Job, or nothing replaces it.
 */
function asDiagnosed(diagnosis: Diagnosis | undefined, group: NodeGroup): NodeVerdict[] {
  const verdict = diagnosis?.pools.find(({ pool }) => pool === group.name);
  const [filter, reason] = diagnosis?.quota ? [QUOTA, diagnosis.quota] : [verdict?.filters.at(-1), verdict?.reason];
  const nodes = Array.from(group.nodes, ({ name }) => name);
  return filter ? [{ nodes, obstacle: filter, filters: [{ filter, passed: false, reason }] }] : [];
}
