import { Model } from '../input/model';
import { isBoundPod, isDaemon, isOtherTeams } from '../input/workload';
import { memo } from '../kube/collections';
import { Proof } from '../proof/prover';
import { PodInfo } from '../scheduler/pod-info';
import { diagnose, Diagnosis } from '../simulation/diagnosis';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/**
 * - `proved`: no order of arrival can work.
 * - `snapshot`: a pool of unknown maximum could cure it, or other teams' pods cause it.
 * - `order`: a placement is known, though a likely order fails.
 * - `undecided`: no placement was found, and no proof that there is none.
 * - `queued`: a Job runs with less than its parallelism.
 */
export type Certainty = 'proved' | 'snapshot' | 'order' | 'undecided' | 'queued';

/** Pods that are left Pending. */
export interface Shortage {
  readonly placed: number;
  readonly wanted: number;
  readonly diagnosis: Diagnosis;
  readonly certainty: Certainty;
  /** The shortage that it is part of. Unless it is `proved` itself, it only wants the same nodes as those in the proof. */
  readonly proof?: Proof;
}

/** The shortage of a workload whose pod group does not start, though its own pods may fit. */
export function heldShortage(wanted: number, gang: string, certainty: Certainty = 'proved'): Shortage {
  return { placed: 0, wanted, diagnosis: { gang, pools: [] }, certainty };
}

export function shortageOf(set: PodSet, simulation: Simulation, certainty: Certainty, proof?: Proof): Shortage {
  return {
    placed: set.running.length,
    wanted: set.wanted,
    diagnosis: diagnose(set.pending ?? set.podAt(0), simulation),
    certainty,
    proof,
  };
}

/** A bound Pod that was preempted is reported as that, and other teams' workloads not at all. */
export function shortSets(simulation: Simulation): PodSet[] {
  const preempted = new Set(simulation.scheduler.preempted.map(({ victim }) => simulation.setOf(victim)));
  return [...simulation.sets.values()].filter((set) => {
    const { workload } = set;
    return (
      !workload.transient &&
      !workload.foreign &&
      !simulation.model.held.has(workload.id) &&
      set.isShort &&
      !(isBoundPod(workload) && (preempted.has(set) || workload.running.length > 0))
    );
  });
}

const leeways = new WeakMap<Model, boolean>();

/** Whether a snapshot's allowances bear on anything: a pool has no known maximum, or another team has pods. */
export function hasLeeway(model: Model): boolean {
  const { partial, cluster, workloads } = model;
  return memo(
    leeways,
    model,
    () => partial && (cluster.pools.some(({ maxNodes }) => maxNodes === undefined) || workloads.some(isOtherTeams)),
  );
}

/**
 * Whether a snapshot's allowances bear on a pod: it could use a pool of unknown maximum, or a node with other teams'
 * pods.
 */
export function isDownToSnapshot(pod: PodInfo, simulation: Simulation): boolean {
  const { cluster, model, scaleUp } = simulation;
  if (!hasLeeway(model)) return false;
  const { nodeTest } = cluster.rulesOf(pod.template);
  const isOthers = (other: PodInfo) => isOtherTeams(simulation.setOf(other).workload);
  const mightGrow = () =>
    simulation.groups.some(
      (group) =>
        group.recipe &&
        group.recipe.maxNodes === undefined &&
        scaleUp.catalog.of(group, pod.template).some(({ sample }) => nodeTest.passes(sample)),
    );
  if (isDaemon(simulation.setOf(pod).workload)) return pod.target?.pods.some(isOthers) ?? false;
  return mightGrow() || cluster.nodes.some((node) => nodeTest.passes(node) && node.pods.some(isOthers));
}
