import { Autoscaler, Nomination, Queue, Refusal } from './autoscaler';
import { ClusterAutoscaler } from './cluster-autoscaler';
import { Karpenter } from './karpenter';
import { Launcher } from './launcher';
import { Offer } from './offers';
import { unbeatenAmong } from './sizing';
import { UnnamedAutoscaler } from './unnamed';
import { AutoscalerName } from '../input/cluster/description';
import { groupBy, memo } from '../kube/collections';
import { MAX_SIMULATED_NODES } from '../limits';
import { MachineType, NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo, PodTemplate } from '../scheduler/pod-info';
import { addDemands, Demand, ResourceVector } from '../scheduler/resource-vector';

interface MachineRoom {
  readonly machine: MachineType;
  readonly room: Readonly<ResourceVector>;
}

type AutoscalerFactory = (launcher: Launcher, pools: readonly NodeGroup[]) => Autoscaler;

/** The quickest to act is first. */
const AUTOSCALERS: readonly [AutoscalerName | 'unnamed', AutoscalerFactory][] = [
  ['karpenter', (launcher, pools) => new Karpenter(launcher, pools)],
  ['cluster-autoscaler', (launcher, pools) => new ClusterAutoscaler(launcher, pools)],
  ['unnamed', (launcher) => new UnnamedAutoscaler(launcher)],
];

/** Adds nodes for pods that fit nowhere, each pool through its own autoscaler. */
export class ScaleUp extends Launcher {
  private readonly pools = groupBy(
    this.groups.filter(({ recipe }) => recipe),
    ({ recipe }) => recipe!.autoscaler ?? 'unnamed',
  );
  private readonly autoscalers = new Map(
    AUTOSCALERS.flatMap(([name, make]) => (this.pools.has(name) ? [[name, make(this, this.pools.get(name)!)]] : [])),
  );

  private readonly rooms = new Map<readonly MachineType[], Map<readonly Demand[], MachineRoom[]>>();
  private readonly users = new Map<NodeGroup, ReadonlySet<string>>();

  /** Whether some pool that may grow has an autoscaler that plans for many pods at once. */
  public get takesBatches(): boolean {
    return this.groups.some((group) => this.mayGrow(group) && this.autoscalerOf(group).provision);
  }

  /** A new node, with its DaemonSets' pods, on which the pod fits. */
  public growFor(pod: PodInfo): NodeInfo | undefined {
    if (this.mode.current.gathersBatch || this.cluster.nodes.length >= MAX_SIMULATED_NODES) return undefined;
    for (const [name, autoscaler] of this.autoscalers) {
      const offers = this.offersFor(pod.template, this.pools.get(name));
      const node = offers.length > 0 ? autoscaler.growFor(pod, offers) : undefined;
      if (node) return node;
    }
    return undefined;
  }

  /** One pass of the first autoscaler that can do something for these pods. */
  public provision(queues: readonly Queue[]): Nomination[] {
    for (const autoscaler of this.autoscalers.values()) {
      const nominations = autoscaler.provision?.(queues);
      if (nominations?.length) return nominations;
    }
    return [];
  }

  public refusalOf(pod: PodInfo, offer: Offer): Refusal | undefined {
    return this.autoscalerOf(offer.group).refusalOf(pod, offer);
  }

  /** Whether no other workload could make the pool grow, so that what is refused to this one is never launched. */
  public isOnlyUser({ owner }: PodTemplate, group: NodeGroup): boolean {
    const mayUse = (template: PodTemplate) =>
      this.catalog.of(group, template).some(({ sample }) => this.cluster.rulesOf(template).nodeTest.passes(sample));
    const users = memo(this.users, group, () => {
      const templates = this.demanders.templates().filter(mayUse);
      return new Set(templates.map((template) => template.owner));
    });
    return users.size === Number(users.has(owner));
  }

  /** The machines of an offer that its autoscaler may ever launch, whatever the pool's limits. */
  public machinesIn(offer: Offer): readonly MachineType[] {
    return this.autoscalerOf(offer.group).machinesIn(offer);
  }

  /**
   * The machines of an offer that may be launched, each with what its DaemonSets' pods leave. One that another beats in
   * every way is left out, since no bound and no search is the better for it.
   */
  public machinesOf(offer: Offer, counts: (daemon: PodTemplate) => boolean = () => true): readonly MachineRoom[] {
    const { group } = offer;
    if (!this.mayGrow(group)) return [];
    const all = this.machinesIn(offer);
    // Devices that are claimed differ in more than their number.
    const machines = this.cluster.devices ? all : unbeatenAmong(all, group.recipe!.limits);
    const overhead = this.overheadOf(this.daemonsOn(offer.sample).filter(counts));
    const rooms = memo(
      memo(this.rooms, machines, () => new Map<readonly Demand[], MachineRoom[]>()),
      overhead,
      () => machines.map((machine) => ({ machine, room: addDemands([...machine.allocatable], overhead, -1) })),
    );
    const isWithinLimits = group.limitsTest();
    return rooms.filter(({ machine }) => isWithinLimits(machine));
  }

  private autoscalerOf({ recipe }: NodeGroup): Autoscaler {
    return this.autoscalers.get(recipe!.autoscaler ?? 'unnamed')!;
  }
}
