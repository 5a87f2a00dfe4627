import { nodeFrom, Offer, OfferCatalog } from './offers';
import { memo } from '../kube/collections';
import { PodSpec } from '../kube/types';
import { ClusterState } from '../scheduler/cluster-state';
import { MachineType, NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodFit } from '../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../scheduler/pod-info';
import { Demand, plus, sizeKeyOf } from '../scheduler/resource-vector';

/** A DaemonSet, whose pod a new node gets before any other. */
export interface Daemon {
  readonly template: PodTemplate;
  wants(node: NodeInfo): boolean;
  startOn(node: NodeInfo): void;
}

export interface GrowthMode {
  /** Whether a pool of unknown maximum may grow. */
  readonly growsWhenUnknown: boolean;
  /** No pool grows for a single pod, since the autoscalers are about to look at all that wait. */
  readonly gathersBatch: boolean;
}

/** What growth needs to know of the workloads. */
export interface Demanders {
  readonly specs: ReadonlySet<PodSpec>;
  /** The room to plan for when a pool has a choice of machines. */
  backlogOf(template: PodTemplate): readonly Demand[];
  /** One for each workload that could make a pool grow. */
  templates(): readonly PodTemplate[];
}

/** The cloud's part in growth: which nodes can be had, and what is on one when it starts. It chooses nothing. */
export class Launcher {
  public readonly catalog: OfferCatalog;
  public daemons: readonly Daemon[] = [];

  /** Places where no node can be added for a pod, such as a zone that is down. */
  public readonly closures: ((sample: NodeInfo, template: PodTemplate) => boolean)[] = [];

  private readonly overheads = new WeakMap<readonly Daemon[], WeakMap<NodeInfo, readonly Demand[]>>();
  private readonly overheadsBySize = new Map<string, readonly Demand[]>();

  constructor(
    public readonly cluster: ClusterState,
    public readonly groups: readonly NodeGroup[],
    protected readonly mode: { readonly current: GrowthMode },
    public readonly demanders: Demanders,
  ) {
    this.catalog = new OfferCatalog(cluster, demanders.specs);
  }

  public get growsWhenUnknown(): boolean {
    return this.mode.current.growsWhenUnknown;
  }

  /** The kinds of node that the pod's selectors and tolerations allow, from the pools that may still grow. */
  public offersFor(template: PodTemplate, groups = this.groups): Offer[] {
    const { nodeTest } = this.cluster.rulesOf(template);
    const allowed: Offer[] = [];
    for (const group of groups) {
      for (const offer of this.mayGrow(group) ? this.catalog.of(group, template) : []) {
        if (nodeTest.passes(offer.sample) && !this.isClosed(offer.sample, template)) allowed.push(offer);
      }
    }
    return allowed;
  }

  public mayGrow({ recipe, nodes }: NodeGroup): boolean {
    return recipe !== undefined && nodes.size < (recipe.maxNodes ?? (this.growsWhenUnknown ? Infinity : 0));
  }

  public isClosed(sample: NodeInfo, template: PodTemplate): boolean {
    return this.closures.length > 0 && this.closures.some((closes) => closes(sample, template));
  }

  public isWithinLimits({ group }: Offer, machine: MachineType): boolean {
    return this.mayGrow(group) && group.limitsTest()(machine);
  }

  /** Those of which the pool may add one more. */
  public withinLimits(group: NodeGroup, machines: readonly MachineType[]): readonly MachineType[] {
    if (!this.mayGrow(group)) return [];
    return group.recipe!.limits.length > 0 ? machines.filter(group.limitsTest()) : machines;
  }

  /** What the DaemonSets' pods take of such a node. Offers that lose as much get the same list. */
  public overheadOn({ sample }: Pick<Offer, 'sample'>): readonly Demand[] {
    const known = memo(this.overheads, this.daemons, () => new WeakMap<NodeInfo, readonly Demand[]>());
    return memo(known, sample, () => this.overheadOf(this.daemonsOn(sample)));
  }

  protected overheadOf(daemons: readonly PodTemplate[]): readonly Demand[] {
    const overhead = daemons.reduce<Demand[]>((total, { demands }) => plus(total, demands), []);
    return memo(this.overheadsBySize, sizeKeyOf(overhead), () => overhead);
  }

  public daemonsOn(node: NodeInfo): PodTemplate[] {
    return this.daemons.filter((daemon) => daemon.wants(node)).map(({ template }) => template);
  }

  public addDaemon(daemon: Daemon): void {
    this.cluster.journal.set<Launcher, 'daemons'>(this, 'daemons', [...this.daemons, daemon]);
  }

  public launch(offer: Offer, machine: MachineType): NodeInfo {
    return this.start(nodeFrom(this.cluster, offer, machine, this.nextName(offer.group)));
  }

  /** Adds a node to the cluster, with its DaemonSets' pods. */
  public start(node: NodeInfo): NodeInfo {
    this.cluster.addNode(node);
    for (const daemon of this.daemons) if (daemon.wants(node)) daemon.startOn(node);
    return node;
  }

  /** Launches a node, and takes it back unless the pod fits there. */
  public launchFor(pod: PodInfo, offer: Offer, machine: MachineType): NodeInfo | undefined {
    return this.cluster.journal.attempt(() => {
      const node = this.launch(offer, machine);
      return PodFit.of(pod, this.cluster).passes(node) ? node : undefined;
    });
  }

  /** The first of these launches that the pod fits. */
  public launchFirst(pod: PodInfo, launches: Iterable<Launch>): NodeInfo | undefined {
    for (const { offer, machine } of launches) {
      const node = this.launchFor(pod, offer, machine);
      if (node) return node;
    }
    return undefined;
  }

  private nextName(group: NodeGroup): string {
    let number = group.nodes.size + 1;
    while (this.cluster.nodesByName.has(`${group.name}-${number}`)) number++;
    return `${group.name}-${number}`;
  }
}

export interface Launch {
  readonly offer: Offer;
  readonly machine: MachineType;
}

/** How many nodes the pool has in the offer's zone. */
export function nodesInZoneOf({ group, sample }: Offer): number {
  return group.nodesByZone.get(sample.zone) ?? 0;
}
