import { NodeEffect, NodeEvent } from './events';
import { isBarePod, isDaemon } from '../../input/workload';
import { groupBy, sortedBy } from '../../kube/collections';
import { blockingTaint, OUT_OF_SERVICE_TAINT, secondsUntilEviction } from '../../kube/taints';
import { NodeInfo } from '../../scheduler/node-info';
import { PodInfo } from '../../scheduler/pod-info';
import { Budgets } from '../../simulation/budgets';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';

/** A pod on a node that the event touches, or one that is preempted in its wake. */
export interface Affected {
  readonly pod: PodInfo;
  readonly node: NodeInfo;
  /** Undefined unless it is evicted. */
  evictedAfter?: number;
  /** What keeps a drain from evicting it. */
  refusal?: string;
  preemptedBy?: PodInfo;
}

/**
 * Plays an event out on a simulation: taints, evictions as each toleration runs out, and the controllers' replacements.
 */
export class Disruption {
  public readonly affected = new Map<PodInfo, Affected>();
  /** Called once each pod is down, before anything takes its place. */
  public onEviction?: (set: PodSet) => void;
  private budgets?: Budgets;
  /** The sets that have pods to reschedule. */
  private readonly displaced = new Set<PodSet>();

  /** @param reversed Reschedules the workloads of one priority in the opposite order. */
  constructor(
    private readonly simulation: Simulation,
    private readonly reversed = false,
  ) {}

  /** @param waiting Sets that were short before, and may get their chance. */
  public strike(events: readonly NodeEvent[], waiting: readonly PodSet[] = []): void {
    const { cluster, scaleUp } = this.simulation;
    const removed = new Set(events.flatMap(({ nodes, effect }) => (effect.removes ? nodes : [])));
    for (const { nodes, effect, covers } of events) {
      for (const node of nodes) {
        for (const pod of node.pods) if (!pod.terminating) this.affected.set(pod, { pod, node });
        this.change(node, effect);
      }
      if (covers) {
        cluster.journal.push(
          scaleUp.closures,
          (sample, { spec }) => covers(sample) && (effect.removes || !!blockingTaint(effect.taints, spec.tolerations)),
        );
      }
    }
    for (const { nodes, effect } of events) {
      if (effect.lifts) this.startDaemonsOn(nodes.filter((node) => !removed.has(node)));
    }
    waiting.forEach((set) => this.displaced.add(set));

    const waves = groupBy(this.affected.values(), ({ pod, node }) =>
      removed.has(node) ? 0 : secondsUntilEviction(node.taints, pod.template.spec.tolerations),
    );
    for (const seconds of sortedBy(new Set([0, ...waves.keys()]), (each) => [each]).filter(Number.isFinite)) {
      for (const each of waves.get(seconds) ?? []) {
        if (each.pod.node) this.evict(each, seconds, !removed.has(each.node) && holdsDeletedPods(each.node));
      }
      if (seconds === 0) removed.forEach((node) => cluster.removeNode(node));
      this.reschedule(seconds);
    }
  }

  /**
   * Evicts what the budgets allow, waits for the replacements, and goes on until nothing changes. Tells whether the
   * nodes are clear.
   */
  public drain(nodes: readonly NodeInfo[]): boolean {
    const budgets = (this.budgets ??= new Budgets(this.simulation));
    const evictable = () =>
      nodes
        .flatMap(({ pods }) => pods)
        .filter((pod) => this.affected.has(pod) && !pod.terminating && !isDaemon(this.simulation.setOf(pod).workload));
    for (let before = Infinity; evictable().length < before;) {
      before = evictable().length;
      for (const pod of evictable()) {
        const each = this.affected.get(pod)!;
        each.refusal = budgets.refusal(pod);
        if (!each.refusal) this.evict(each, 0, holdsDeletedPods(each.node));
      }
      this.reschedule(0);
    }
    return evictable().length === 0;
  }

  /** Deletes a node that has been drained. A pod that it held while it did not answer can now be replaced. */
  public remove(node: NodeInfo): void {
    const pods = [...node.pods];
    this.simulation.cluster.removeNode(node);
    for (const pod of pods) {
      const set = this.simulation.setOf(pod);
      if (isDaemon(set.workload)) this.affected.delete(pod);
      else if (set.pods[pod.ordinal] === pod) this.replace(pod);
    }
  }

  /** Of a replica that is evicted several times, keeps the first. The timeline then shows where it ends up. */
  public forgetDetours(): void {
    const seen = new Set<string>();
    for (const [pod, { evictedAfter }] of this.affected) {
      if (evictedAfter === undefined) continue;
      const replica = `${pod.template.owner} ${pod.ordinal}`;
      if (seen.has(replica)) this.affected.delete(pod);
      seen.add(replica);
    }
  }

  /** Replacements may preempt, and their victims are replaced in turn. */
  public reschedule(seconds: number): void {
    const { preempted } = this.simulation.scheduler;
    for (let seen = -1; seen < preempted.length;) {
      seen = preempted.length;
      const sets = sortedBy(this.displaced, ({ rank }) => [rank]);
      this.simulation.settle(
        sortedBy(this.reversed ? sets.reverse() : sets, ({ workload }) => [-(workload.spec.priority ?? 0)]),
      );
      for (const set of sets) if (!set.isShort) this.displaced.delete(set);
      for (const { victim, node, by } of preempted.slice(seen)) {
        this.affected.set(victim, { pod: victim, node, evictedAfter: seconds, preemptedBy: by });
        this.onEviction?.(this.simulation.setOf(victim));
        if (!victim.node) this.replace(victim);
      }
    }
  }

  private change(node: NodeInfo, { taints, lifts, cordons, health = node.health }: NodeEffect): void {
    // Taints are unique by key and effect.
    const kept = node.taints.filter(
      (old) => !lifts?.(old) && !taints.some(({ key, effect }) => key === old.key && effect === old.effect),
    );
    this.simulation.cluster.changeNode(node, {
      taints: [...kept, ...taints],
      unschedulable: node.unschedulable || Boolean(cordons),
      health,
    });
  }

  private startDaemonsOn(nodes: readonly NodeInfo[]): void {
    for (const [set, daemon] of this.simulation.daemons) {
      const served = new Set(set.pods.map(({ target }) => target));
      for (const node of nodes) if (daemon.wants(node) && !served.has(node)) daemon.startOn(node);
    }
  }

  /**
   * A pod on a node that does not answer is never confirmed gone, so a StatefulSet, which must not run it twice, does
   * not replace it.
   */
  private evict(each: Affected, seconds: number, lingers: boolean): void {
    const { cluster } = this.simulation;
    const { pod } = each;
    each.evictedAfter = seconds;
    if (lingers) cluster.terminate(pod);
    else cluster.unbind(pod);
    this.onEviction?.(this.simulation.setOf(pod));
    if (!lingers || !this.simulation.setOf(pod).workload.part.hasStableIdentity) this.replace(pod);
  }

  private replace(pod: PodInfo): void {
    const set = this.simulation.setOf(pod);
    if (isBarePod(set.workload) || isDaemon(set.workload)) return;
    set.replace(pod);
    this.displaced.add(set);
  }
}

/**
 * Only its kubelet confirms that a pod is gone, unless the node is declared out of service, when the pod collector
 * deletes it by force.
 */
function holdsDeletedPods({ health, taints }: NodeInfo): boolean {
  return health !== 'ready' && !taints.some(({ key }) => key === OUT_OF_SERVICE_TAINT);
}
