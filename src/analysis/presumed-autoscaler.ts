import type { Outcome } from './analysis';
import { Shortage, shortageOf } from './shortage';
import { autoscalerOf } from '../input/cluster/autoscaler-of';
import { PoolDescription } from '../input/cluster/description';
import { withPools } from '../input/model';
import { isDaemon, Workload } from '../input/workload';
import { groupBy } from '../kube/collections';
import { arrive, UNLUCKY } from '../simulation/arrival';
import { Simulation } from '../simulation/simulation';

/**
 * A cloud's node group that names no autoscaler most likely has Cluster Autoscaler. These are the workloads that land
 * only by growth which that one would refuse.
 */
export function blockedUnderClusterAutoscaler(
  { model, groups }: Simulation,
  outcomes: readonly Outcome[],
): { workload: Workload; shortage: Shortage }[] {
  const isInDoubt = (pool: PoolDescription) => pool.groupTemplate !== undefined && !autoscalerOf(pool);
  const doubted = new Set(model.cluster.pools.filter(isInDoubt).map(({ name }) => name));
  if (doubted.size === 0) return [];
  const standing = groupBy(model.nodes, ({ group }) => group);
  if (!groups.some(({ name, peak }) => doubted.has(name) && peak.length > (standing.get(name)?.length ?? 0))) return [];

  const presumed = arrive(
    withPools(model, (pool) => (isInDoubt(pool) ? { ...pool, autoscaler: 'cluster-autoscaler' } : pool)),
    UNLUCKY,
  );
  return outcomes.flatMap(({ workload, shortage: reported }) => {
    const set = presumed.sets.get(workload.id);
    if (!set || reported || isDaemon(workload)) return [];
    const shortage = presumed.whatIf(() => {
      // A Job's other pods can wait their turn.
      if (workload.transient) presumed.fill(set, 1);
      return (workload.transient ? set.running.length === 0 : set.isShort) && shortageOf(set, presumed, 'undecided');
    });
    const isRefused = shortage && shortage.diagnosis.pools.some((each) => each.isRefused && doubted.has(each.pool));
    return isRefused ? [{ workload, shortage }] : [];
  });
}
