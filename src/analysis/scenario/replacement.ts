import { Disruption } from './disruption';
import { effectOf } from './events';
import { ReplacementReport } from '../../api/scenario-report';
import { isTemporary } from '../../input/cluster/dump/temporary-taints';
import { isDaemon } from '../../input/workload';
import { sortedBy } from '../../kube/collections';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';

export interface Replacement {
  readonly pool: NodeGroup;
  /** The new nodes that may be there before the old ones that they replace have gone. */
  readonly surge: number;
}

/**
 * Plays a node upgrade. Each node in turn is cordoned, drained and deleted, and a like one takes its place: before the
 * drain if there is a surge, else after it. It stops at the first drain that does not finish.
 */
export function replacePool(
  { pool, surge }: Replacement,
  disruption: Disruption,
  simulation: Simulation,
): ReplacementReport {
  const { journal } = simulation.cluster;
  const old = sortedBy(pool.nodes, ({ name }) => [name.length, name]);
  const fewest = new Map(
    [...simulation.sets.values()]
      .filter(({ workload, running }) => !isDaemon(workload) && running.length > 0)
      .map((set) => [set, set.running.length]),
  );
  disruption.onEviction = (set: PodSet) =>
    fewest.has(set) && fewest.set(set, Math.min(fewest.get(set)!, set.running.length));

  const { recipe } = pool;
  /** Surge nodes come on top of the pool's maximum. */
  const allowSurge = (nodes: number) =>
    recipe?.maxNodes !== undefined && journal.set(pool, 'recipe', { ...recipe, maxNodes: recipe.maxNodes + nodes });
  const overheads = new Map(old.map((node) => [node, unmanagedDaemonsOn(node, simulation)]));
  let [added, replaced] = [0, 0];
  const reschedule = () => {
    allowSurge(added - replaced);
    disruption.reschedule(0);
  };
  const addUpTo = (count: number) => {
    for (; added < Math.min(count, old.length); added++) {
      addSuccessor(old[added], overheads.get(old[added])!, simulation);
    }
    reschedule();
  };

  addUpTo(surge);
  for (const node of old) {
    disruption.strike([{ nodes: [node], effect: effectOf({ cordon: true }) }]);
    if (!disruption.drain([node])) break;
    disruption.remove(node);
    replaced++;
    // The next node takes minutes, and a pod that the old one's empty domain held back does not wait for it.
    reschedule();
    addUpTo(replaced + surge);
  }
  disruption.onEviction = undefined;
  disruption.forgetDetours();

  const blocked = old.at(replaced);
  const blockers = blocked?.pods.filter((pod) => disruption.affected.get(pod)?.refusal) ?? [];
  return {
    pool: pool.name,
    surge,
    nodes: old.length,
    replaced,
    completes: blocked === undefined,
    blockedNode: blocked?.name,
    blockedBy: [...new Set(blockers.map(({ template }) => template.owner))].sort(),
    workloads: sortedBy(fewest, ([{ workload }]) => [workload.id]).map(([{ workload, wanted }, count]) => ({
      workload: workload.id,
      replicas: wanted,
      fewestReplicas: count,
    })),
  };
}

/** A node that was declared by name comes back under it, if the old one has gone. */
function addSuccessor(old: NodeInfo, daemons: readonly PodSet[], { cluster, model, scaleUp }: Simulation): void {
  const isDeclared = model.cluster.pools.some(({ nodeNames }) => nodeNames?.includes(old.name));
  let name = isDeclared ? old.name : `${old.name}-new`;
  while (cluster.nodesByName.has(name)) name += '-new';
  const traits = { taints: old.taints.filter((taint) => !isTemporary(taint)), unschedulable: false };
  const node = scaleUp.start(cluster.copyNode(old, name, traits));
  for (const set of daemons) cluster.bind(set.newPod(0, 'current', node), node);
}

/** DaemonSets and static Pods that are known only from a snapshot's pods, and so would give a new node none. */
function unmanagedDaemonsOn({ pods }: NodeInfo, simulation: Simulation): PodSet[] {
  return pods
    .map((pod) => simulation.setOf(pod))
    .filter((set) => isDaemon(set.workload) && !simulation.daemons.has(set));
}
