import { afterEvent } from './after-event';
import { Annotations, Goal } from './annotations';
import { Crowding, ScaleOutcome, scaleTogether, scaleToMaximum } from './autoscale';
import { Eligibility } from './eligibility';
import { placeWithGangs } from './gangs';
import { Placement } from './placement';
import { checkRollout, rolls, Stall } from './rollout';
import { needsSurge } from './rollout/strategy';
import { resolveScenario, ScenarioOutcome } from './scenario';
import { Lockout } from './scenario/lockout';
import { Shortage } from './shortage';
import { Strays } from './strays';
import { checkGoals, GoalOutcome } from './survival';
import { visit } from './transient';
import { Scenario } from '../api/options';
import { withDaemonTolerations } from '../input/admission/tolerations';
import { Model } from '../input/model';
import { isDaemon, Workload } from '../input/workload';
import { memo, sortedBy } from '../kube/collections';
import { Needs, Prover, Work } from '../proof/prover';
import { passesStaticFilters } from '../scheduler/filters';
import { rankOf } from '../scheduler/pod-info';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/** What the simulations show of one workload. */
export interface Outcome {
  readonly workload: Workload;
  /** Undefined if no pod of it reaches the scheduler. */
  readonly set?: PodSet;
  readonly wanted: number;
  /** The node of each pod that lands. */
  readonly nodes: readonly string[];
  readonly shortage?: Shortage;
  /** Undefined if its update was not tried. */
  readonly update?: { readonly stall?: Stall };
  readonly scale?: ScaleOutcome;
  readonly goals?: readonly GoalOutcome[];
  /** Set under a scenario, where `update`, `scale` and `goals` are as the event leaves them: the same at rest. */
  readonly beforeEvent?: Outcome;
  /** Set under a scenario: the pools that it may still land on. */
  readonly eligiblePools?: readonly string[];
  readonly lockout?: Lockout;
}

/** The facts that the rules and the report are made from. */
export interface Analysis {
  readonly model: Model;
  readonly annotations: Annotations;
  /** The cluster at rest. */
  readonly simulation: Simulation;
  readonly eligibility: Eligibility;
  readonly strays: Strays;
  /** One for each workload that is being checked, sorted by id. */
  readonly outcomes: readonly Outcome[];
  readonly crowdings: readonly Crowding[];
  readonly scenario?: ScenarioOutcome;
  /** What was left out because the input is large. */
  readonly skippedChecks: ReadonlySet<string>;
  readonly work: Work;
  /** It goes by the id, so the workload may be one from another check. */
  outcomeOf(workload: Workload | undefined): Outcome | undefined;
}

export type Progress = (stage: string) => void;

/** The cluster in the state that the report describes: at rest, or as the scenario leaves it. */
export interface Scene {
  readonly simulation: Simulation;
  readonly outcomes: readonly Outcome[];
  readonly aftermaths?: ScenarioOutcome['workloads'];
}

/** Called once in a check. A scenario is taken back when it returns. */
export type Look = (scene: Scene) => void;

export interface Pacing {
  readonly onProgress?: Progress;
  readonly look?: Look;
  /**
   * The share of the full budget that the search for proofs gets. With less, more is left undecided, and nothing is
   * decided otherwise.
   */
  readonly effort?: number;
}

export function analyse(
  model: Model,
  scenario: Scenario | undefined,
  { onProgress = () => {}, look, effort }: Pacing,
): Analysis {
  const annotations = new Annotations(model.inventory.entries);
  onProgress('placing pods');
  const skippedChecks = new Set<string>();
  const { placement, prover } = placeWithGangs(model, effort, skippedChecks);
  const { simulation } = placement;
  simulation.notePeak();
  const event = scenario && resolveScenario(scenario, simulation);

  onProgress('trying Jobs, rollouts and autoscalers');
  const obstacles = obstaclesIn(simulation);
  const atRest = sortedBy(
    model.order.workloads
      .filter(({ foreign }) => !foreign)
      .map((workload) => outcomeOf(workload, placement, prover, obstacles)),
    ({ workload }) => [workload.id],
  );
  const crowdings = scaleTogether(atRest, simulation);

  const goals = goalsOf(atRest, annotations);
  if (goals.size > 0) onProgress('trying outages');
  const survival = checkGoals(goals, simulation, prover);
  for (const outcome of atRest) outcome.goals = outcome.set && survival.get(outcome.set);
  const after = event && afterEvent(event, atRest, annotations, simulation, prover, look);
  if (!after) look?.({ simulation, outcomes: atRest });
  const outcomes = after?.outcomes ?? atRest;
  if (!simulation.isSmall) noteSkippedCourses(outcomes, simulation, skippedChecks);

  const eligibility = new Eligibility(simulation);
  let byId: Map<string, Outcome> | undefined;
  return {
    model,
    annotations,
    simulation,
    eligibility,
    strays: new Strays(eligibility, simulation.cluster),
    outcomes,
    crowdings: after?.crowdings ?? crowdings,
    scenario: after?.scenario,
    skippedChecks,
    work: prover.work,
    outcomeOf: (workload) =>
      workload && (byId ??= new Map(outcomes.map((each) => [each.workload.id, each]))).get(workload.id),
  };
}

/** What `checkRollout` and `checkGoals` try only in a small cluster. */
function noteSkippedCourses(outcomes: readonly Outcome[], { cluster }: Simulation, skipped: Set<string>): void {
  if (outcomes.some(({ set, update }) => update && !update.stall && cluster.awaitedBy(set!.template).length > 0)) {
    skipped.add('Each update under spread or affinity was stepped along one course only.');
  }
  if (outcomes.some(({ goals }) => goals?.some(({ goal }) => goal.afterRescheduling))) {
    skipped.add('After a loss that left room for all, only one order of rescheduling was tried.');
  }
}

/**
 * What has landed is known to fit, so if one more pod cannot, that pod is the cause. Pods that it may preempt are not
 * in its way.
 */
function obstaclesIn({ movable }: Simulation): (set: PodSet) => Needs {
  const placed = movable.map((set) => ({ set, count: set.running.length }));
  const byRank = new Map<number, Needs>();
  return ({ template }) => {
    const rank = rankOf(template);
    return memo(
      byRank,
      rank,
      () =>
        new Map(
          placed.filter(({ set }) => set.template.priority >= rank).map(({ set, count }) => [set.workload, count]),
        ),
    );
  };
}

type Draft = { -readonly [Field in keyof Outcome]: Outcome[Field] };

function outcomeOf(
  workload: Workload,
  { simulation, shortages, isInShortage }: Placement,
  prover: Prover,
  obstaclesTo: (set: PodSet) => Needs,
): Draft {
  const set = simulation.sets.get(workload.id);
  if (!set) return { workload, wanted: podsAskedBy(workload, simulation), nodes: [] };
  const others = obstaclesTo(set);
  const { nodes, shortage } =
    workload.transient && !simulation.model.held.has(workload.id)
      ? visit(set, simulation, { prover, others })
      : { nodes: set.running.map(({ node }) => node!.name), shortage: shortages.get(workload) };

  const isWhole = nodes.length >= set.wanted && !(workload.transient && shortage);
  // In a shortage nothing has room to surge or to scale. That is the same fault, unless it would be so with no rival too.
  const isCrowded = isInShortage(workload);
  const stallsAlone = () =>
    needsSurge(workload) && prover.countAlone({ workload, count: set.wanted, surge: true, others });
  const isStepped = isWhole && rolls(workload) && (!isCrowded || stallsAlone());
  return {
    workload,
    set,
    wanted: set.wanted,
    nodes,
    shortage,
    update: isStepped ? { stall: checkRollout(set, simulation, prover, others) } : undefined,
    scale: isWhole && !isCrowded && workload.maxReplicas !== undefined ? scaleToMaximum(set, simulation) : undefined,
    goals: undefined,
  };
}

/** For a workload of which no pod is scheduled. A daemon whose pods are refused still wants one on each of its nodes. */
function podsAskedBy(workload: Workload, { cluster }: Simulation): number {
  if (workload.status !== 'refused' || !isDaemon(workload)) return workload.replicas;
  const spec = withDaemonTolerations(workload.written);
  return cluster.nodes.filter((node) => passesStaticFilters(spec, node)).length;
}

/** Only what runs for good, and is all there to begin with, can be said to survive. */
function goalsOf(outcomes: readonly Outcome[], annotations: Annotations): Map<PodSet, readonly Goal[]> {
  return new Map(
    outcomes.flatMap(({ workload, set, nodes, wanted }) => {
      const goals = annotations.of(workload.index)?.goals;
      return set && goals?.length && !workload.transient && nodes.length >= wanted ? [[set, goals] as const] : [];
    }),
  );
}
