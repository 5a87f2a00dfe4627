import { Offer } from '../autoscalers/offers';
import { isTemporary } from '../input/cluster/dump/temporary-taints';
import { groupBy, memo } from '../kube/collections';
import { ARCH_LABEL, CONTROL_PLANE_LABEL, OS_LABEL, own } from '../kube/labels';
import { allPodTerms } from '../kube/pod-terms';
import { NodeTaint } from '../kube/types';
import { ClassTest } from '../scheduler/node-classes';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodTemplate } from '../scheduler/pod-info';
import { hasRoom, ResourceVector } from '../scheduler/resource-vector';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/**
 * Nodes of one pool that are alike in class, platform, role, and which topology keys they have; or a kind of node that
 * the pool could add.
 */
export interface NodeKind {
  readonly group: NodeGroup;
  /** One of them, or a sample of what the pool could add. */
  readonly node: NodeInfo;
  /** Empty for what the pool could add. */
  readonly members: readonly NodeInfo[];
  /** The allocatable of each size that they come in. */
  readonly sizes: readonly Readonly<ResourceVector>[];
}

/** Nodes of one kind may differ in zone and in capacity type, so one does not stand for the rest. */
export function nodesOf(kinds: readonly NodeKind[]): NodeInfo[] {
  return kinds.flatMap(({ node, members }) => (members.length > 0 ? members : node));
}

/** Where a workload's labels, taints and size allow it, however full the nodes are. */
export class Eligibility {
  /** Every kind of node that is in the cluster at rest. */
  public readonly standing: readonly NodeKind[];
  private readonly standingByGroup: ReadonlyMap<NodeGroup, readonly NodeKind[]>;
  private readonly offered = new Map<readonly Offer[], readonly NodeKind[]>();
  private readonly allowed = new Map<ClassTest, readonly NodeKind[]>();
  private readonly lasting = new Map<NodeInfo, readonly NodeTaint[]>();
  private every?: readonly NodeKind[];

  constructor(private readonly simulation: Simulation) {
    const topologyKeys = [
      ...new Set(
        simulation.model.workloads.flatMap(({ written }) => allPodTerms(written).map(({ topologyKey }) => topologyKey)),
      ),
    ];
    const kindOf = ({ group, classId, labels }: NodeInfo) =>
      [
        group.name,
        classId,
        own(labels, OS_LABEL),
        own(labels, ARCH_LABEL),
        ...[CONTROL_PLANE_LABEL, ...topologyKeys].map((key) => Object.hasOwn(labels, key)),
      ].join();
    this.standing = [...groupBy(simulation.cluster.nodes, kindOf).values()].map((members) => ({
      group: members[0].group,
      node: members[0],
      members,
      sizes: [...new Map(members.map(({ allocatable }) => [allocatable.join(), allocatable])).values()],
    }));
    this.standingByGroup = groupBy(this.standing, ({ group }) => group);
  }

  /**
   * The kinds of node, standing or to be added, that its selectors and tolerations allow and that are large enough for
   * one pod.
   */
  public of(set: PodSet): NodeKind[] {
    const { nodeTest } = this.simulation.cluster.rulesOf(set.template);
    return memo(this.allowed, nodeTest, () => this.all(set).filter(({ node }) => nodeTest.passes(node))).filter(
      ({ sizes }) => sizes.some((size) => this.holds(size, set.template)),
    );
  }

  /** The names of the pools that `of` would find a kind in, sorted. */
  public poolsOf(set: PodSet): string[] {
    const { template } = set;
    const { nodeTest } = this.simulation.cluster.rulesOf(template);
    const isClosed = ({ node, members }: NodeKind) =>
      members.length === 0 && this.simulation.scaleUp.isClosed(node, template);
    const suits = (kind: NodeKind) =>
      nodeTest.passes(kind.node) && !isClosed(kind) && kind.sizes.some((size) => this.holds(size, template));
    return this.simulation.groups
      .filter((group) => this.standingByGroup.get(group)?.some(suits) || this.offeredBy(group, set).some(suits))
      .map(({ name }) => name);
  }

  /** Every kind of node, standing or to be added, with open labels chosen for this workload. */
  public all(set: PodSet): NodeKind[] {
    return [...this.standing, ...this.simulation.groups.flatMap((group) => this.offeredBy(group, set))];
  }

  /** The same for a look at the cluster before any at its workloads, with open labels chosen for the first of them. */
  public get everyKind(): readonly NodeKind[] {
    if (this.every) return this.every;
    const first = [...this.simulation.sets.values()].find(({ workload }) => !workload.foreign);
    return (this.every = first ? this.all(first) : []);
  }

  /** Its taints, less those that tell of a node that is starting, ailing or leaving. */
  public lastingTaints({ node, group }: NodeKind): readonly NodeTaint[] {
    if (node.taints.length === 0) return node.taints;
    return memo(this.lasting, node, () => {
      const startup = this.simulation.model.cluster.pools.find(({ name }) => name === group.name)?.startupTaints ?? [];
      return node.taints.filter((taint) => !isTemporary(taint) && !startup.some(({ key }) => key === taint.key));
    });
  }

  private holds(size: Readonly<ResourceVector>, { demands, devices }: PodTemplate): boolean {
    return hasRoom(size, demands) && (!devices || this.simulation.cluster.devices!.couldServe(devices.needs, size));
  }

  private offeredBy(group: NodeGroup, { template }: PodSet): readonly NodeKind[] {
    if (group.nodes.size >= (group.recipe?.maxNodes ?? 0)) return [];
    const offers = this.simulation.scaleUp.catalog.of(group, template);
    return memo(this.offered, offers, () =>
      offers.map(({ sample, machines }) => ({
        group,
        node: sample,
        members: [],
        sizes: machines.map(({ allocatable }) => allocatable),
      })),
    );
  }
}
