import { growInBatches } from './batches';
import { PodSet } from './pod-set';
import { Simulation } from './simulation';
import { Model } from '../input/model';
import { Workload } from '../input/workload';
import { groupBy, memo, sortedBy } from '../kube/collections';
import { FULLY_SCORED_NODES } from '../limits';
import { ClassTest } from '../scheduler/node-classes';
import { FIRST_OF_THE_BEST, LAST_OF_THE_BEST, NodeChoice } from '../scheduler/scheduler';
import { totalScores } from '../scheduler/scores';

/** One way in which the workloads might reach the scheduler, and it might break its ties. */
export interface Arrival {
  /** Whether the workloads with the fewest nodes and the largest pods come first. */
  readonly hardestFirst: boolean;
  readonly choose: NodeChoice;
  /**
   * Whether a pool with several machines launches the smallest that holds one pod, rather than one for all that wait.
   */
  readonly smallMachines?: boolean;
  /** Each pod reaches the autoscalers alone, and not in a batch with all that wait. */
  readonly oneByOne?: boolean;
  /** A pod that its autoscaler launches nothing for takes a node that was launched for another. */
  readonly unservedFirst?: boolean;
  /** No pod that is being checked is preempted. Pools grow instead, as they do when an autoscaler is the quicker. */
  readonly sparesOwn?: boolean;
  /** Workloads of one priority take turns, and each has made this many of its pods by a round, from 1. */
  readonly pace?: (wanted: number, round: number) => number;
  /** One pod that comes after all the others. */
  readonly latePod?: { readonly workload: Workload; readonly ordinal: number };
}

/** Small, unconstrained pods take the room that the others need. If everything lands even so, most orders work. */
export const UNLUCKY: Arrival = { hardestFirst: false, choose: FIRST_OF_THE_BEST };
export const LUCKY: Arrival = { hardestFirst: true, choose: FIRST_OF_THE_BEST };

/** What else the real scheduler might do. */
export const ALTERNATIVES: readonly Arrival[] = [
  { ...UNLUCKY, choose: LAST_OF_THE_BEST },
  LUCKY,
  { ...LUCKY, choose: LAST_OF_THE_BEST },
];

const EVEN_ROUNDS = 8;

/**
 * Workloads that are applied together reach the scheduler mixed, so that small pods break up the room of large ones.
 * They may keep step with each other, or come in the doubling batches in which a controller creates pods.
 */
export const MIXED: readonly Arrival[] = [
  { ...UNLUCKY, pace: (wanted, round) => Math.ceil((wanted * round) / EVEN_ROUNDS) },
  { ...UNLUCKY, pace: (_, round) => 2 ** round - 1 },
];

/** Of the nodes with the best score, other pods take one that this workload could have used. */
export function against(victim: Workload, tieBreak: 'first' | 'last'): Arrival {
  const choose: NodeChoice = (pod, feasible, cluster) => {
    const scores = totalScores(pod.template, feasible, cluster).slice(0, feasible.length);
    const top = Math.max(...scores);
    const best = feasible.filter((_, at) => scores[at] === top);
    const wanted = cluster.compiler.nodeTestOf(victim.spec);
    const contested = best.filter((node) => wanted.passes(node));
    return (contested.length > 0 ? contested : best).at(tieBreak === 'first' ? 0 : -1)!;
  };
  return { hardestFirst: false, choose };
}

/**
 * A fresh simulation with every long-running workload scheduled. Those in `last` come after the others of their
 * priority.
 */
export function arrive(model: Model, arrival: Arrival, last: ReadonlySet<Workload> = new Set()): Simulation {
  const simulation = new Simulation(model);
  const { mode, movable } = simulation;
  const { choose, smallMachines = false, sparesOwn = false, pace, latePod } = arrival;
  const sets = inArrivalOrder(movable, simulation, arrival.hardestFirst, last);
  mode.during({ choose, smallMachines, sparesOwn, backlog: new Map(sets.map((set) => [set, set.wanted])) }, () => {
    const heldBack = latePod && simulation.sets.get(latePod.workload.id)!.podAt(latePod.ordinal);
    mode.during({ heldBack }, () => {
      if (!arrival.oneByOne) growInBatches(sets, simulation, arrival.unservedFirst);
      if (pace) {
        for (const peers of groupBy(sets, ({ template }) => template.priority).values()) {
          takeTurns(peers, pace, simulation);
        }
      }
      if (heldBack) simulation.settle(sets);
    });
    simulation.settle([...sets, ...simulation.daemons.keys()]);
  });
  return simulation;
}

function takeTurns(sets: readonly PodSet[], pace: NonNullable<Arrival['pace']>, simulation: Simulation): void {
  for (let round = 1, waiting = sets; waiting.length > 0; round++) {
    for (const set of waiting) simulation.fill(set, Math.min(set.wanted, pace(set.wanted, round)));
    waiting = waiting.filter(({ wanted }) => pace(wanted, round) < wanted);
  }
}

/** Priority comes first, since a pod that arrives late preempts. One that never preempts has no such edge. */
export function inArrivalOrder(
  sets: readonly PodSet[],
  { cluster }: Simulation,
  hardestFirst: boolean,
  last: ReadonlySet<Workload> = new Set(),
): PodSet[] {
  // A sample tells how many nodes a workload can use well enough to order by.
  const sample = cluster.nodes.slice(0, FULLY_SCORED_NODES);
  const reaches = new Map<ClassTest, number>();
  const sign = hardestFirst ? 1 : -1;
  return sortedBy(sets, ({ workload, template }) => {
    const { nodeTest, antiAffinity, hardSpread, affinity } = cluster.rulesOf(template);
    const reach = memo(reaches, nodeTest, () => sample.filter((node) => nodeTest.passes(node)).length);
    const constraints = antiAffinity.length + hardSpread.length + affinity.length + template.hostPorts.length;
    return [
      -(template.spec.preemptionPolicy === 'Never' ? Math.min(0, template.priority) : template.priority),
      Number(!workload.foreign),
      Number(last.has(workload)),
      sign * reach,
      -sign * Math.sign(constraints),
      -sign * template.cpu,
      -sign * template.memory,
      hardestFirst ? -workload.replicas : 0,
    ];
  });
}

export function hasChoiceOfMachines({ cluster }: Model): boolean {
  return cluster.pools.some(({ machines }) => machines.length > 1);
}
