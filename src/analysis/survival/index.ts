import { mayConcentrate } from './concentration';
import { Losses, Recovery } from './losses';
import { domainOf } from './reach';
import { NodeCondition } from '../../api/options';
import { GoalReport, GoalStatus, Outage } from '../../api/report';
import { isBoundPod, isDaemon } from '../../input/workload';
import { groupBy, sortedBy } from '../../kube/collections';
import { scaled } from '../../kube/percent';
import { secondsUntilEviction } from '../../kube/taints';
import { Prover } from '../../proof/prover';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { Goal, goalKey } from '../annotations';
import { CONDITION_EFFECTS } from '../scenario/events';

export interface GoalOutcome {
  readonly goal: Goal;
  /** Undefined if none of its nodes has a zone, so that there is no zone to lose. */
  readonly report?: GoalReport;
  readonly recovery?: Recovery;
}

/** @param key A `goalKey`, which a finding about the goal has as its aspect. */
export function goalWithKey(
  goals: readonly GoalOutcome[] | undefined,
  key: string | undefined,
): GoalOutcome | undefined {
  return goals?.find(({ goal }) => goalKey(goal) === key);
}

/**
 * Holds each goal against the worst loss in the likely placement, and then asks whether another placement could miss
 * it.
 */
export function checkGoals(
  goals: ReadonlyMap<PodSet, readonly Goal[]>,
  simulation: Simulation,
  prover: Prover,
): Map<PodSet, GoalOutcome[]> {
  const losses = new Losses(simulation, goals);
  return new Map(Array.from(goals, ([set, own]) => [set, own.map((goal) => checkGoal(goal, set, losses, prover))]));
}

function checkGoal(goal: Goal, set: PodSet, losses: Losses, prover: Prover): GoalOutcome {
  const { outage, afterRescheduling } = goal;
  const { workload, wanted } = set;
  const required = scaled(goal.replicas, wanted, Math.ceil);
  const domains = groupBy(set.running, ({ node }) => domainOf(node!, outage));
  domains.delete(undefined);
  if (outage === Outage.SPOT && domains.size === 0) domains.set(Outage.SPOT, []);
  if (domains.size === 0) return { goal };

  const placed = Math.min(wanted, set.running.length);
  const heaviestFirst = sortedBy(domains, ([, pods]) => [-pods.length]);
  const tried = heaviestFirst.slice(0, afterRescheduling ? undefined : 1).map(([name, pods]) => ({
    worstLoss: name!,
    running: placed - pods.length,
    recovery: pods.length > 0 ? losses.recovery(set, outage, pods[0].node!) : { recovered: placed, atWorst: placed },
  }));
  const [{ worstLoss, running, recovery }] = sortedBy(tried, (loss) => [
    loss.recovery.recovered,
    loss.recovery.atWorst,
  ]);

  const isPinned = isDaemon(workload) || isBoundPod(workload);
  const mayLoseTooMany = () => !isPinned && mayConcentrate(workload, outage, wanted - required, prover.simulation);
  const countsOnReplacements = afterRescheduling && isReplacedElsewhere(set, outage);
  const isLuck = () =>
    countsOnReplacements
      ? tried.some((loss) => loss.recovery.atWorst < required) && mayLoseTooMany()
      : mayLoseTooMany();
  const status =
    (afterRescheduling ? recovery.recovered : running) < required
      ? GoalStatus.MISSED
      : isLuck()
        ? GoalStatus.BY_LUCK
        : GoalStatus.MET;
  return {
    goal,
    recovery,
    report: { outage, required, afterRescheduling, status, worstLoss, running, recovered: recovery.recovered },
  };
}

/**
 * Whether a pod on a dead node gets a successor that is free to go anywhere, so that it matters little where the pod
 * was.
 */
function isReplacedElsewhere(set: PodSet, outage: Outage): boolean {
  const { part, spec } = set.workload;
  const isEvicted =
    secondsUntilEviction(CONDITION_EFFECTS[NodeCondition.UNREACHABLE].taints, spec.tolerations) < Infinity;
  return (
    (outage === Outage.SPOT ? !part.claimTemplates?.length : isEvicted && !part.hasStableIdentity) &&
    part.role === 'replicated' &&
    !spec.volumes?.some(({ persistentVolumeClaim }) => persistentVolumeClaim)
  );
}
