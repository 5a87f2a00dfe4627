import { sizing } from './greedy';
import { memo, sortedBy, sum } from '../../kube/collections';
import { HOSTNAME_LABEL } from '../../kube/labels';
import { MOVES_FOR_A_POD_IN_REPAIR, NODES_WEIGHED_IN_REPAIR } from '../../limits';
import { ClusterState } from '../../scheduler/cluster-state';
import { excludeEachOther } from '../../scheduler/exclusions';
import { Filter } from '../../scheduler/filters/filter';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { AffinityRule, PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { PodSelection } from '../../scheduler/pod-selections';
import { addDemands, hasRoom } from '../../scheduler/resource-vector';
import { DomainCounter } from '../../scheduler/topology';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { WorkLeft } from '../search';

/** What a template's weight gains, as a share of its size, each time that it finds no room. */
const REPAIR_PENALTY = 0.05;

/** A node, and the pods that have to leave it for another to land there. */
interface Swap {
  readonly node: NodeInfo;
  readonly victims: readonly PodInfo[];
  readonly weight: number;
}

/**
 * Finishes a packing that left some pods over. Each takes the place of the pods that are easiest to put elsewhere, and
 * those then do the same. A template weighs more each time that it finds no room, so the search does not go in circles.
 *
 * A pod that spread or affinity counts moves only within its domains. Every count then stays as it was, and so does the
 * order in which the filters passed.
 */
export class Repair {
  private readonly cluster: ClusterState;
  private readonly sizeOf: (template: PodTemplate) => number;
  private readonly weights = new Map<PodTemplate, number>();
  private readonly movable = new Set<PodTemplate>();
  /** For each group that some pod waits for, the counters that it goes by. */
  private readonly awaited = new Map<PodSelection, Set<DomainCounter>>();
  /** The node that each displaced pod has left. */
  private readonly origins = new Map<PodInfo, NodeInfo>();
  private cursor = 0;

  constructor(
    private readonly counts: ReadonlyMap<PodSet, number>,
    simulation: Simulation,
    private readonly work: WorkLeft,
  ) {
    this.cluster = simulation.cluster;
    this.sizeOf = sizing(counts, this.cluster);
    const templates = [...counts.keys(), ...simulation.daemons.keys()].flatMap(({ pods }) =>
      pods.map((pod) => pod.template),
    );
    for (const template of new Set(templates)) {
      for (const { group, counter } of this.rulesAwaitedBy(template)) {
        memo(this.awaited, group, () => new Set()).add(counter);
      }
    }
    // Pods that are running already stay where they are, and so does a volume once it is made.
    for (const { pods } of [...counts.keys()].filter(({ workload }) => workload.running.length === 0)) {
      for (const { template, claims } of pods) if (claims.length === 0) this.movable.add(template);
    }
  }

  /** Whether every pod has landed. If not, the simulation is of no further use. */
  public run(): boolean {
    const leftOver = [...this.counts].flatMap(([set, count]) =>
      Array.from({ length: count }, (_, ordinal) => set.podAt(ordinal)).filter(({ node }) => !node),
    );
    // Displaced pods go on top, so all are back before the next one that has never landed is tried.
    const stack = sortedBy(leftOver, ({ template, ordinal }) => [this.sizeOf(template), -ordinal]);
    let movesLeft = MOVES_FOR_A_POD_IN_REPAIR * sum(this.counts.values(), (count) => count);
    for (let pod = stack.pop(); pod; pod = stack.pop()) {
      if (movesLeft-- === 0 || this.work.left < 0 || this.cluster.quotas.exceeded(pod.template.charges)) return false;
      const swap = this.place(pod);
      if (!swap) return false;
      this.origins.delete(pod);
      for (const victim of swap.victims) this.origins.set(victim, swap.node);
      stack.push(...sortedBy(swap.victims, ({ template }) => [this.weightOf(template)]));
    }
    return true;
  }

  private place(pod: PodInfo): Swap | undefined {
    const { cluster } = this;
    const { nodes } = cluster;
    const { template } = pod;
    const mayUse = this.domainTestFor(pod);
    const landsOn = (node: NodeInfo, victims: readonly PodInfo[]) =>
      cluster.journal.attempt(() => {
        victims.forEach((victim) => cluster.unbind(victim));
        if (!this.fits(pod, node)) return false;
        cluster.bind(pod, node);
        return true;
      });
    this.work.left -= nodes.length;
    const direct = nodes.find((node) => hasRoom(node.free, template.demands) && mayUse(node) && landsOn(node, []));
    if (direct) return { node: direct, victims: [], weight: 0 };

    this.weights.set(template, this.weightOf(template) + this.sizeOf(template) * REPAIR_PENALTY);
    const swaps: Swap[] = [];
    for (let seen = 0; seen < nodes.length && swaps.length < NODES_WEIGHED_IN_REPAIR; seen++) {
      const node = nodes[this.cursor++ % nodes.length];
      const swap = mayUse(node) && this.swapOn(node, pod);
      if (swap) swaps.push(swap);
    }
    this.cursor++;
    return swaps.sort((left, right) => left.weight - right.weight).find(({ node, victims }) => landsOn(node, victims));
  }

  /** Takes every pod that may move off the node, and gives back the heaviest that still fit. */
  private swapOn(node: NodeInfo, { template }: PodInfo): Swap | undefined {
    const { cluster } = this;
    this.work.left -= node.pods.length;
    const awaited = cluster.awaitedBy(template);
    const others = node.pods.filter(
      ({ template: other }) =>
        this.movable.has(other) && other !== template && !other.groups.some((group) => awaited.includes(group)),
    );
    const room = addDemands([...node.free], template.demands, -1);
    for (const other of others) addDemands(room, other.template.demands, 1);
    if (template.demands.some(({ resource }) => room[resource] < 0)) return undefined;

    const hostname = cluster.compiler.topology(HOSTNAME_LABEL);
    const victims = others
      .sort((left, right) => this.weightOf(right.template) - this.weightOf(left.template))
      .filter(({ template: other }) => {
        const clashes =
          excludeEachOther(template, other, undefined, cluster) || excludeEachOther(template, other, hostname, cluster);
        if (clashes || !hasRoom(room, other.demands)) return true;
        addDemands(room, other.demands, -1);
        return false;
      });
    return victims.length > 0
      ? { node, victims, weight: sum(victims, (victim) => this.weightOf(victim.template)) }
      : undefined;
  }

  /** The nodes that its selectors allow, and its spread and affinity too, however full they are. */
  private domainTestFor(pod: PodInfo): (node: NodeInfo) => boolean {
    const origin = this.origins.get(pod);
    const { template } = pod;
    if (!origin) {
      const fit = new PodFit(pod, this.cluster, this.filtersOf(template, true));
      return (node) => fit.passes(node);
    }
    const { nodeTest } = this.cluster.rulesOf(template);
    const counters = [
      ...this.rulesAwaitedBy(template).map(({ counter }) => counter),
      ...template.groups.flatMap((group) => [...(this.awaited.get(group) ?? [])]),
    ];
    return (node) =>
      nodeTest.passes(node) &&
      counters.every(
        ({ topology, scope }) =>
          topology.domainOf(node) === topology.domainOf(origin) && scope?.includes(node) === scope?.includes(origin),
      );
  }

  /** A displaced pod has passed, in its turn, the filters that depend on the order. */
  private fits(pod: PodInfo, node: NodeInfo): boolean {
    const { cluster } = this;
    this.work.left -= cluster.profile.filters.length;
    const fit = new PodFit(pod, cluster);
    if (!this.origins.has(pod) || cluster.awaitedBy(pod.template).length === 0) return fit.passes(node);
    return fit.mayYetPass(node) && new PodFit(pod, cluster, this.filtersOf(pod.template, false)).passes(node);
  }

  private filtersOf(template: PodTemplate, dependOnOrder: boolean): Filter[] {
    const { cluster } = this;
    return cluster.profile.filters.filter(({ reads }) => reads.awaits(template, cluster).length > 0 === dependOnOrder);
  }

  private rulesAwaitedBy(template: PodTemplate): AffinityRule[] {
    const { affinity, hardSpread } = this.cluster.rulesOf(template);
    return [...affinity, ...hardSpread];
  }

  private weightOf(template: PodTemplate): number {
    return memo(this.weights, template, () => this.sizeOf(template));
  }
}
