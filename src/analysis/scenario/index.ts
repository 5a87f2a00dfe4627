import { Disruption } from './disruption';
import { evicts } from './events';
import { replacePool } from './replacement';
import { ResolvedScenario } from './resolve';
import { timelineOf } from './timeline';
import { PodFate, ScenarioReport } from '../../api/scenario-report';
import { isBarePod, isDaemon, isOtherTeams, Workload } from '../../input/workload';
import { FULLY_SCORED_NODES } from '../../limits';
import { diagnose, Diagnosis } from '../../simulation/diagnosis';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { hasLeeway } from '../shortage';
import { visit } from '../transient';

export { resolveScenario } from './resolve';

/** One workload after the event. */
export interface Aftermath {
  readonly wanted: number;
  readonly nodes: readonly string[];
  /** Set if the event leaves it with fewer pods than it had. */
  readonly stranding?: Stranding;
}

export interface Stranding {
  /** Why its first Pending pod does not land, if it has one. */
  readonly diagnosis?: Diagnosis;
  /** Why pods that are down are not replaced, if there are such. */
  readonly loss?: string;
  /** A pool of unknown maximum could take its pods, or only other teams' pods are in their way. */
  readonly mayBeCured: boolean;
}

export interface ScenarioOutcome {
  readonly report: ScenarioReport;
  readonly workloads: ReadonlyMap<Workload, Aftermath>;
  /** Whether a replacement that is blocked with no surge finishes with one. */
  readonly finishesWithSurge: boolean;
}

/**
 * Plays the scenario out, and leaves the simulation as it was.
 * @param look Called while the cluster is as the event leaves it.
 */
export function playScenario(
  scenario: ResolvedScenario,
  simulation: Simulation,
  look: (workloads: ScenarioOutcome['workloads']) => void,
): ScenarioOutcome {
  const { events, drained, replacement: plan, description } = scenario;
  const drains = drained.length > 0 || plan !== undefined;
  const interruptsRuns = drains || events.some(evicts);
  const sets = [...simulation.sets.values()];
  const placedBefore = new Map(sets.map((set) => [set, nodesOf(set, simulation).length]));
  const waiting = simulation.movable.filter((set) => set.isShort);
  const { journal } = simulation.cluster;
  const play = (surge = plan?.surge) => {
    const disruption = new Disruption(simulation);
    disruption.strike(events, waiting);
    const isDrained = drained.length === 0 || disruption.drain(drained);
    const replacement = plan && replacePool({ ...plan, surge: surge! }, disruption, simulation);
    return {
      disruption,
      replacement,
      drainCompletes: drains ? isDrained && replacement?.completes !== false : undefined,
    };
  };
  const outcome = journal.tentatively(() => {
    const { disruption, replacement, drainCompletes } = play();
    const successors = new Set(
      Array.from(disruption.affected.keys(), (pod) => simulation.setOf(pod).pods[pod.ordinal]),
    );
    const wasPending = waiting
      .flatMap((set) => set.pods.slice(placedBefore.get(set)))
      .filter((pod) => !successors.has(pod));
    const timeline = timelineOf(disruption.affected.values(), wasPending, simulation);
    const losses = new Map(
      timeline.filter(({ fate }) => fate === PodFate.LOST).map(({ workload, note }) => [workload, note]),
    );
    const workloads = new Map(
      sets.map((set) => [
        set.workload,
        isVisitor(set)
          ? visitAfter(set, interruptsRuns ? placedBefore.get(set)! : 0, simulation)
          : aftermathOf(set, placedBefore.get(set)!, losses.get(set.workload.id), simulation),
      ]),
    );
    look(workloads);
    return { report: { description, timeline, drainCompletes, replacement }, workloads };
  });
  const mayNeedSurge = plan?.surge === 0 && !outcome.report.replacement!.completes;
  return { ...outcome, finishesWithSurge: mayNeedSurge && journal.tentatively(() => play(1).replacement!.completes) };
}

function isVisitor({ workload }: PodSet): boolean {
  return workload.transient && workload.running.length === 0;
}

function nodesOf(set: PodSet, simulation: Simulation): readonly string[] {
  return isVisitor(set) ? visit(set, simulation).nodes : set.running.map(({ node }) => node!.name);
}

/** @param interrupted The pods that a run had before, if the event would evict them. Otherwise none. */
function visitAfter(set: PodSet, interrupted: number, simulation: Simulation): Aftermath {
  const { nodes, shortage } = visit(set, simulation);
  const stranding = { diagnosis: shortage?.diagnosis, mayBeCured: shortage?.certainty === 'snapshot' };
  const isStranded = nodes.length < interrupted && (nodes.length === 0 || set.workload.part.landsWhole);
  return { wanted: set.wanted, nodes, stranding: isStranded ? stranding : undefined };
}

function aftermathOf(set: PodSet, placedBefore: number, loss: string | undefined, simulation: Simulation): Aftermath {
  const nodes = nodesOf(set, simulation);
  if (isDaemon(set.workload)) {
    const daemon = simulation.daemons.get(set);
    const { nodesByName } = simulation.cluster;
    return {
      wanted: set.pods.filter(({ target }) => nodesByName.get(target!.name) === target && daemon?.wants(target!))
        .length,
      nodes,
    };
  }
  if (nodes.length >= placedBefore) return { wanted: set.wanted, nodes };
  const pending = isBarePod(set.workload) ? undefined : set.pending;
  const stranding = {
    diagnosis: pending && diagnose(pending, simulation),
    loss,
    mayBeCured: !loss && recoversGivenLeeway(set, placedBefore, simulation),
  };
  return { wanted: set.wanted, nodes, stranding };
}

/** Whether the set gets back to a count if pools of unknown maximum may grow, and other teams' pods make way. */
export function recoversGivenLeeway(set: PodSet, count: number, simulation: Simulation): boolean {
  const { cluster, mode, model } = simulation;
  if (set.workload.foreign || !hasLeeway(model)) return false;
  const { nodeTest } = cluster.rulesOf(set.template);
  return cluster.journal.tentatively(() => {
    const usable = cluster.nodes.filter((node) => nodeTest.passes(node)).slice(0, count + FULLY_SCORED_NODES);
    for (const pod of usable.flatMap(({ pods }) => pods)) {
      if (isOtherTeams(simulation.setOf(pod).workload)) cluster.unbind(pod);
    }
    mode.during({ growsWhenUnknown: true }, () => simulation.fill(set));
    return set.running.length >= count;
  });
}
