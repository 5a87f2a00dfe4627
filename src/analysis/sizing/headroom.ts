import { memo, sortedBy } from '../../kube/collections';
import { HEADROOM_BUDGET, MOST_REPLICAS_TRIED_UNBOUNDED } from '../../limits';
import { Ask } from '../../proof/ask';
import { ceilingOf } from '../../proof/ceiling';
import { ClusterState } from '../../scheduler/cluster-state';
import { exclusionsOf, isPerNode } from '../../scheduler/exclusions';
import { repellersOf } from '../../scheduler/filters/inter-pod-affinity';
import { ClassTest } from '../../scheduler/node-classes';
import { sizeKeyOf } from '../../scheduler/resource-vector';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';

export interface Headroom {
  /** Infinity if nothing bounds it. */
  readonly replicas: number;
  /** It is a ceiling that was not tried. */
  readonly isUntried?: boolean;
}

/** How many more pods of each workload land beside the others as they are placed, with none preempted. */
export function headroomsIn(simulation: Simulation): Map<PodSet, Headroom> {
  const { cluster } = simulation;
  const counted = new Map<ClassTest, Map<string, number>>();
  let podsLeft = HEADROOM_BUDGET;

  const ceilingFor = (set: PodSet): number => {
    const { template } = set;
    const { nodeTest, antiAffinity } = cluster.rulesOf(template);
    const count = () => ceilingOf(new Ask(set, set.wanted, 1), simulation, () => false);
    const otherBounds = [template.charges, template.hostPorts, antiAffinity, repellersOf(template)];
    const goesByRoomAlone =
      isIndependent(set, cluster) && !template.devices && otherBounds.every(({ length }) => length === 0);
    const bySize = memo(counted, nodeTest, () => new Map<string, number>());
    return goesByRoomAlone ? memo(bySize, sizeKeyOf(template.demands), count) : count();
  };
  const headroomOf = (set: PodSet): Headroom => {
    if (set.isShort) return { replicas: 0 };
    const ceiling = ceilingFor(set);
    if (ceiling === Infinity && isIndependent(set, cluster)) return { replicas: ceiling };
    const tried = ceiling === Infinity ? MOST_REPLICAS_TRIED_UNBOUNDED : ceiling;
    if (tried > podsLeft) return { replicas: ceiling, isUntried: ceiling > 0 && !isCountable(set, simulation) };
    const before = set.running.length;
    const landed = simulation.whatIf(() => {
      simulation.fill(set, before + tried);
      return set.running.length - before;
    });
    podsLeft -= landed;
    return { replicas: landed < tried ? landed : ceiling };
  };

  const sets = [...simulation.sets.values()].filter(
    ({ workload }) => workload.part.role === 'replicated' && !workload.foreign,
  );
  return simulation.mode.during({ sparesOwn: true }, () =>
    cluster.journal.tentatively(() => {
      // With no pod known to be lower than another, no room is counted that a pod would have to take by force.
      cluster.journal.set(cluster, 'lowestPriority', Infinity);
      return new Map(
        sortedBy(sets, (set) => [Number(isIndependent(set, cluster))]).map((set) => [set, headroomOf(set)]),
      );
    }),
  );
}

/** Whether each node takes its pods whatever the other nodes do. */
function isIndependent(set: PodSet, cluster: ClusterState): boolean {
  const { template } = set;
  return (
    set.hasLikePods &&
    set.podAt(0).claims.length + cluster.awaitedBy(template).length === 0 &&
    exclusionsOf(template, cluster).every(({ topology }) => isPerNode(topology))
  );
}

/** Whether the ceiling is reached, since no pool has a choice of machines either. */
function isCountable(set: PodSet, { cluster, scaleUp }: Simulation): boolean {
  return (
    isIndependent(set, cluster) &&
    scaleUp.offersFor(set.template).every(({ group }) => group.recipe!.machines.length === 1)
  );
}
