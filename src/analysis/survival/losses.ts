import { Outage } from '../../api/report';
import { isBarePod } from '../../input/workload';
import { memo } from '../../kube/collections';
import { scaled } from '../../kube/percent';
import { ClusterState } from '../../scheduler/cluster-state';
import { isPerNode } from '../../scheduler/exclusions';
import { podKeyOf } from '../../scheduler/likeness';
import { NodeInfo } from '../../scheduler/node-info';
import { diagnose, Diagnosis } from '../../simulation/diagnosis';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { Goal } from '../annotations';
import { recoversGivenLeeway } from '../scenario';
import { Disruption } from '../scenario/disruption';
import { NodeEvent, nodeLoss, spotLoss, zoneLoss } from '../scenario/events';

/** One workload, once rescheduling after a loss is done. */
export interface Recovery {
  /** Under the better of two orders of rescheduling. */
  readonly recovered: number;
  /** Under the worse. */
  readonly atWorst: number;
  readonly diagnosis?: Diagnosis;
  /** It would all be back but for what a snapshot cannot know. */
  readonly mayBeCured?: boolean;
}

/** Tries each loss at most once, and remembers what it does to the workloads that have goals. */
export class Losses {
  private readonly tried = new Map<string, Map<PodSet, Recovery>>();
  private readonly likenesses = new Map<NodeInfo, string>();

  /** @param goals Each set's goals. One that counts on rescheduling needs to know why it falls short. */
  constructor(
    private readonly simulation: Simulation,
    private readonly goals: ReadonlyMap<PodSet, readonly Goal[]>,
  ) {}

  /** After the loss of a node that has some of the set's pods, of that node's zone, or of all spot capacity. */
  public recovery(set: PodSet, outage: Outage, node: NodeInfo): Recovery {
    const { nodes } = this.simulation.cluster;
    if (outage === Outage.SPOT) return memo(this.tried, outage, () => this.attempt(spotLoss(nodes), outage)).get(set)!;
    return outage === Outage.ZONE
      ? memo(this.tried, `zone ${node.zone}`, () => this.attempt(zoneLoss(node.zone!, nodes), outage)).get(set)!
      : memo(
          this.tried,
          memo(this.likenesses, node, () => likenessOf(node, this.simulation.cluster)),
          () => this.attempt(nodeLoss(node), outage),
        ).get(set)!;
  }

  private attempt(event: NodeEvent, outage: Outage): Map<PodSet, Recovery> {
    const { simulation } = this;
    const hit = new Set(event.nodes.flatMap(({ pods }) => pods.map((pod) => simulation.setOf(pod))));
    const watched = [...hit].filter((set) => this.goals.has(set));
    const after = <T>(reversed: boolean, look: () => T): T =>
      simulation.cluster.journal.tentatively(() => {
        new Disruption(simulation, reversed).strike([event]);
        return look();
      });
    const first = after(false, () => ({
      recoveries: watched.map((set) => this.recoveryOf(set, outage)),
      strands: [...hit].some((set) => set.hasLikePods && set.isShort),
    }));
    // In a large cluster, another order is worth trying only where this one shows that room is short.
    const mayDiffer =
      hit.size > 1 && watched.some((set) => this.toRecover(set, outage) > 0) && (first.strands || simulation.isSmall);
    // Only the better order's cause is reported, so the other is not diagnosed.
    const withSecondOrder = (set: PodSet, at: number): Recovery => {
      const [known, recovered] = [first.recoveries[at], set.running.length];
      return recovered > known.recovered
        ? { ...this.recoveryOf(set, outage), atWorst: known.recovered }
        : { ...known, atWorst: recovered };
    };
    const recoveries = mayDiffer ? after(true, () => watched.map(withSecondOrder)) : first.recoveries;
    return new Map(watched.map((set, at) => [set, recoveries[at]]));
  }

  /** The replicas that have to be back after this kind of loss. */
  private toRecover(set: PodSet, outage: Outage): number {
    const goal = this.goals.get(set)!.find((each) => each.afterRescheduling && each.outage === outage);
    return goal ? scaled(goal.replicas, set.wanted, Math.ceil) : 0;
  }

  private recoveryOf(set: PodSet, outage: Outage): Recovery {
    const recovered = set.running.length;
    const required = this.toRecover(set, outage);
    const pending = recovered < required && !isBarePod(set.workload) ? set.pending : undefined;
    if (!pending) return { recovered, atWorst: recovered };
    return {
      recovered,
      atWorst: recovered,
      diagnosis: diagnose(pending, this.simulation),
      mayBeCured: recoversGivenLeeway(set, required, this.simulation),
    };
  }
}

/** Nodes of one pool, class and size, in the same domains and with the same pods, are lost alike. */
function likenessOf(node: NodeInfo, { compiler }: ClusterState): string {
  const { group, classId, allocatable, zone, pods } = node;
  const domains = [...compiler.topologies.values()].map((each) => !isPerNode(each) && each.domainOf(node));
  return `node ${group.name} ${classId} ${allocatable} ${zone} ${domains} ${pods.map(podKeyOf).sort()}`;
}
