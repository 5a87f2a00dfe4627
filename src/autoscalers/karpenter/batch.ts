import { InstanceType, lowestPriceOf, narrowed, Option } from './instance-types';
import { NodeClaim } from './node-claim';
import { AttemptTest } from './preferences';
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
    const fit = new PodFit(pod, cluster);
    const node = this.existing.find((each) => fit.passes(each) && test.allowsKind(each) && test.allowsNeighbours(each));
    if (node) cluster.bind(pod, node);
    return node;
  }

  private addToClaim(pod: PodInfo, test: AttemptTest): NodeClaim | undefined {
    const at = this.claims.findIndex((claim) => claim.add(pod, test));
    return at < 0 ? undefined : this.file(this.claims.splice(at, 1)[0]);
  }

  /** Upstream breaks a tie of weights by the pools' names. Here the cheaper pool wins. */
  private addToNewClaim(pod: PodInfo, test: AttemptTest): NodeClaim | undefined {
    const { demands } = pod.template;
    const pools = Array.from(
      groupBy(this.optionsFor(pod.template), ({ offer }) => offer.group),
      ([group, options]) => {
        const isWithinLimits = this.limitsOf(group);
        return { group, options: narrowed(options, (type) => isWithinLimits(type) && hasRoom(type.room, demands)) };
      },
    ).filter(({ options }) => options.length > 0);
    const cheapestIn = (options: readonly Option[]) => Math.min(...options.map(lowestPriceOf));
    for (const { group, options } of sortedBy(pools, (pool) => [
      -pool.group.recipe!.weight,
      cheapestIn(pool.options),
    ])) {
      const claim = new NodeClaim(options, this.launcher);
      if (!claim.add(pod, test)) continue;
      this.reserve(group, claim);
      return this.file(claim);
    }
    return undefined;
  }

  private limitsOf(group: NodeGroup): (type: InstanceType) => boolean {
    const reserved = this.reserved.get(group) ?? [];
    const left = group.recipe!.limits.map(({ resource }) => ({
      resource,
      amount: Math.max(0, group.headroom(resource) - (reserved[resource] ?? 0)),
    }));
    return ({ machine: { capacity } }) => left.every(({ resource, amount }) => (capacity[resource] ?? 0) <= amount);
  }

  private reserve(group: NodeGroup, { options }: NodeClaim): void {
    const reserved = memo(this.reserved, group, () => []);
    for (const { resource } of group.recipe!.limits) {
      const largest = options
        .flatMap(({ types }) => types)
        .reduce((most, { machine }) => Math.max(most, machine.capacity[resource] ?? 0), 0);
      reserved[resource] = (reserved[resource] ?? 0) + largest;
    }
  }

  private file(claim: NodeClaim): NodeClaim {
    const next = this.claims.findIndex(({ pods }) => pods.length > claim.pods.length);
    this.claims.splice(next < 0 ? this.claims.length : next, 0, claim);
    return claim;
  }
}
