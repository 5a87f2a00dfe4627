import type { Look, Outcome } from './analysis';
import { Annotations } from './annotations';
import { Crowding, scaleTogether, scaleToMaximum } from './autoscale';
import { Eligibility } from './eligibility';
import { rolls, simulateRollout } from './rollout';
import { playScenario, ScenarioOutcome } from './scenario';
import { lockoutsAmong, Obstacle, obstacleTo } from './scenario/lockout';
import { ResolvedScenario } from './scenario/resolve';
import { checkGoals } from './survival';
import { isDaemon } from '../input/workload';
import { Prover } from '../proof/prover';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

export interface AfterEvent {
  readonly scenario: ScenarioOutcome;
  readonly outcomes: readonly Outcome[];
  readonly crowdings: readonly Crowding[];
}

/** Plays the scenario out, and asks again of each workload what was asked at rest. */
export function afterEvent(
  event: ResolvedScenario,
  atRest: readonly Outcome[],
  annotations: Annotations,
  simulation: Simulation,
  prover: Prover,
  look?: Look,
): AfterEvent {
  const peaks = simulation.groups.map(({ peak }) => peak);
  const onlyRestricts = event.events.every(({ effect }) => !effect.lifts);
  const obstacles = new Map<PodSet, Obstacle>();
  let outcomes = atRest;
  let crowdings: Crowding[] = [];
  const scenario = playScenario(event, simulation, (aftermaths) => {
    const eligibility = new Eligibility(simulation);
    const goals = atRest.flatMap(({ workload, set, goals: checked }) => {
      const own = annotations.of(workload.index)?.goals ?? [];
      const canBeChecked = set?.running.length && (checked || !set.isShort) && !workload.transient;
      return canBeChecked && own.length > 0 ? [[set, own] as const] : [];
    });
    const survival = checkGoals(new Map(goals), simulation, prover);
    outcomes = atRest.map((before): Outcome => {
      const { workload, set } = before;
      if (!set) return before;
      const { nodes, wanted, stranding } = aftermaths.get(workload)!;
      const isWhole = nodes.length >= wanted;
      // The event may have made the room that was missing.
      const shortage = isWhole && before.nodes.length < before.wanted ? undefined : before.shortage;
      const obstacle = stranding ? undefined : obstacleTo(set, simulation);
      if (obstacle) obstacles.set(set, obstacle);
      const mayScale = isWhole && !obstacle && workload.maxReplicas !== undefined;
      return {
        ...before,
        beforeEvent: before,
        shortage,
        eligiblePools: eligibility.poolsOf(set),
        update: updateAfter(before, isWhole, onlyRestricts, simulation),
        scale: mayScale ? scaleToMaximum(set, simulation) : undefined,
        goals: survival.get(set),
      };
    });
    crowdings = scaleTogether(outcomes, simulation);
    look?.({ simulation, outcomes, aftermaths });
  });
  const lockouts = lockoutsAmong(obstacles, event.events, simulation);
  // Pools are reported as they were before the event.
  simulation.groups.forEach((group, at) => (group.peak = peaks[at]));
  return {
    scenario,
    crowdings,
    outcomes: outcomes.map((each) => ({ ...each, lockout: each.set && lockouts.get(each.set) })),
  };
}

function updateAfter(
  { workload, set, update }: Outcome,
  isWhole: boolean,
  onlyRestricts: boolean,
  simulation: Simulation,
): Outcome['update'] {
  // A DaemonSet updates just the nodes that it still wants, each as it would have before.
  if (isDaemon(workload)) return update;
  const isProved = update?.stall?.certainty === 'proved' && onlyRestricts;
  if (!isWhole || !rolls(workload)) return isProved ? update : undefined;
  const stall = simulateRollout(set!, simulation);
  return stall && isProved ? update : { stall };
}
