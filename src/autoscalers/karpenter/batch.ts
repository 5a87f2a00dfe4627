import { AttemptTest } from './attempt-test';
import { lowestPriceOf, narrowed, Option } from './instance-types';
import { NodeClaim } from './node-claim';
import { groupBy, memo, sortedBy } from '../../kube/collections';
import { MAX_SIMULATED_NODES, MOST_NODES_IN_A_BATCH } from '../../limits';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { hasRoom, ResourceVector } from '../../scheduler/resource-vector';
import { Launcher } from '../launcher';

/** One pass of Karpenter's scheduler. It binds pods as it goes, so it is run inside a what-if. */
export class Batch {
  /** The one with the fewest pods is first. */
  public readonly claims: NodeClaim[] = [];
  /** Where each pod is to go, in the order that they were taken. */
  public readonly places = new Map<PodInfo, NodeClaim | NodeInfo>();
  private readonly existing: readonly NodeInfo[];
  /** A claim counts against its pool's limits as the largest machine that it might become. */
  private readonly reserved = new Map<NodeGroup, ResourceVector>();
  /** What the limits leave of each list of machines, until the next claim is made. */
  private readonly affordable = new Map<Option['types'], Option['types']>();

  constructor(
    private readonly launcher: Launcher,
    private readonly optionsFor: (template: PodTemplate) => Option[],
  ) {
    this.existing = [...launcher.cluster.nodes];
  }

  public get isFull(): boolean {
    return this.claims.length >= MOST_NODES_IN_A_BATCH || this.launcher.cluster.nodes.length >= MAX_SIMULATED_NODES;
  }

  public add(pod: PodInfo, test: AttemptTest): boolean {
    const place = this.addToExisting(pod, test) ?? this.addToClaim(pod, test) ?? this.addToNewClaim(pod, test);
    if (place) this.places.set(pod, place);
    return place !== undefined;
  }

  /** The scheduler has just found no node for the pod, so only the pods that it waits for can have changed that. */
  private addToExisting(pod: PodInfo, test: AttemptTest): NodeInfo | undefined {
    const { cluster } = this.launcher;
    if (this.existing.length === 0 || cluster.awaitedBy(pod.template).length === 0) return undefined;
    const fit = PodFit.of(pod, cluster);
    const node = this.existing.find((each) => fit.passes(each) && test.allowsKind(each) && test.allowsNeighbours(each));
    if (node) cluster.bind(pod, node);
    return node;
  }

  private addToClaim(pod: PodInfo, test: AttemptTest): NodeClaim | undefined {
    const { claims } = this;
    let at = 0;
    while (at < claims.length && !claims[at].add(pod, test)) at++;
    return at < claims.length ? this.moveBack(at) : undefined;
  }

  /** Upstream breaks a tie of weights by the pools' names. Here the cheaper pool wins. */
  private addToNewClaim(pod: PodInfo, test: AttemptTest): NodeClaim | undefined {
    const { demands } = pod.template;
    const open = this.optionsFor(pod.template).map((option) => this.withinLimits(option));
    const roomy = narrowed(open, ({ room }) => hasRoom(room, demands));
    const pools = groupBy(roomy, ({ offer }) => offer.group);
    const cheapestIn = (options: readonly Option[]) => Math.min(...options.map(lowestPriceOf));
    for (const [group, options] of sortedBy(pools, ([{ recipe }, own]) => [-recipe!.weight, cheapestIn(own)])) {
      const claim = new NodeClaim(options, this.launcher);
      if (!claim.add(pod, test)) continue;
      this.reserve(group, claim);
      this.claims.unshift(claim);
      return this.moveBack(0);
    }
    return undefined;
  }

  private withinLimits({ offer, types }: Option): Option {
    const affordable = memo(this.affordable, types, () => {
      const isAllowed = offer.group.limitsTest(this.reserved.get(offer.group));
      return types.filter(({ machine }) => isAllowed(machine));
    });
    return { offer, types: affordable };
  }

  private reserve(group: NodeGroup, claim: NodeClaim): void {
    const reserved = memo(this.reserved, group, () => []);
    for (const { resource } of group.recipe!.limits) {
      const largestIn = ({ types }: Option) => Math.max(...types.map(({ machine }) => machine.capacity[resource] ?? 0));
      reserved[resource] = (reserved[resource] ?? 0) + Math.max(...claim.options.map(largestIn));
    }
    this.affordable.clear();
  }

  /** Moves a claim that has gained a pod behind all that have no more pods than it. */
  private moveBack(from: number): NodeClaim {
    const { claims } = this;
    const claim = claims[from];
    let at = from;
    for (; at + 1 < claims.length && claims[at + 1].pods.length <= claim.pods.length; at++) claims[at] = claims[at + 1];
    return (claims[at] = claim);
  }
}
