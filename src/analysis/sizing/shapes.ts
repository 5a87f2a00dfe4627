import { EmptyCluster } from './empty-cluster';
import { priceRankOf } from '../../autoscalers/karpenter/price';
import { nodeFrom, Offer, SAMPLE_NAME } from '../../autoscalers/offers';
import { groupBy, memo, sortedBy } from '../../kube/collections';
import { HOSTNAME_LABEL, own } from '../../kube/labels';
import { requiredNodeAffinity } from '../../kube/selectors';
import { NodeSelectorTerm } from '../../kube/types';
import { ClassTest, nodeRequirements } from '../../scheduler/node-classes';
import { MachineType } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodTemplate } from '../../scheduler/pod-info';
import { addDemands, Demand, hasRoom, ResourceVector, sizeKeyOf } from '../../scheduler/resource-vector';

/** A node that a sized pool may have. */
export interface Shape {
  readonly sample: NodeInfo;
  /** What the DaemonSets' pods leave, and any Pods that are bound there. */
  readonly room: Readonly<ResourceVector>;
  /**
   * - `any`: there may be any number.
   * - `named`: a pod or a volume asks for it by name, so there is at most one.
   * - `kept`: a Pod is bound to it, so it is always there.
   */
  readonly supply: 'any' | 'named' | 'kept';
  /** Set if its pool could make it of other machines. */
  readonly offer?: Offer;
}

/** The nodes that the pools could have, and which of them suit a pod. */
export class Shapes {
  public readonly all: readonly Shape[];
  /** No new node may be called by one of these. */
  private readonly takenNames: ReadonlySet<string>;
  private readonly askedResources: readonly number[];
  private readonly territories = new Map<ClassTest, Map<string, readonly Shape[]>>();
  private readonly bySize = new Map<readonly MachineType[], readonly MachineType[]>();
  private readonly alike = new Map<string, readonly Shape[]>();

  constructor(private readonly simulation: EmptyCluster) {
    const { cluster, formerNodes, tenants, groups, scaleUp } = simulation;
    const templates = tenants.map(({ template }) => template);
    this.askedResources = [...new Set(templates.flatMap(({ demands }) => demands.map(({ resource }) => resource)))];
    const names = namesInUse(simulation);
    const isNamed = ({ name, labels }: NodeInfo) => names.get(name) || names.get(own(labels, HOSTNAME_LABEL) ?? name);
    const named = formerNodes.filter((node) => isNamed(node) && !cluster.nodesByName.has(node.name));
    this.takenNames = new Set([...names.keys(), ...[...named, ...cluster.nodes].map(({ name }) => name)]);

    const offers = groups.flatMap((group) =>
      [...new Set(templates.map((template) => scaleUp.catalog.of(group, template)))].flat(),
    );
    const copies = formerNodes.filter(({ group }) => !group.recipe).map((node) => cluster.copyNode(node, SAMPLE_NAME));
    const kinds = groupBy(copies, ({ group, zone, classId }) => `${group.name} ${zone} ${classId}`);
    this.all = [
      ...offers.flatMap((offer) => this.largestOf(this.machinesIn(offer)).map((each) => this.shapeIn(offer, each))),
      ...[...kinds.values()].flatMap((nodes) => this.largestOf(nodes).map((node) => this.shapeOf(node, 'any'))),
      ...named.map((node) => this.shapeOf(node, 'named')),
      ...cluster.nodes.map((node): Shape => ({ sample: node, room: [...node.free], supply: 'kept' })),
    ];
  }

  /** Those that its selectors and tolerations allow, and that hold one such pod. Equal lists are the same list. */
  public suiting(template: PodTemplate): readonly Shape[] {
    const { nodeTest } = this.simulation.cluster.rulesOf(template);
    const bySize = memo(this.territories, nodeTest, () => new Map<string, readonly Shape[]>());
    return memo(bySize, sizeKeyOf(template.demands), () => {
      const suits = this.all.map(({ sample, room }) => nodeTest.passes(sample) && hasRoom(room, template.demands));
      return memo(this.alike, suits.map(Number).join(''), () => this.all.filter((_, at) => suits[at]));
    });
  }

  /** The node that a shape becomes. Undefined if there can be only one, and it is there. */
  public launch({ sample, supply }: Shape): NodeInfo | undefined {
    const { simulation } = this;
    const isThere = (name: string) => simulation.cluster.nodesByName.has(name);
    if (supply !== 'any') return isThere(sample.name) ? undefined : simulation.add(sample, sample.name);
    const { name: pool, nodes } = sample.group;
    let number = nodes.size + 1;
    while (isThere(`${pool}-${number}`) || this.takenNames.has(`${pool}-${number}`)) number++;
    return simulation.add(sample, `${pool}-${number}`);
  }

  /** The same node on the smallest machine that holds these requests beside the DaemonSets' pods. */
  public smallestFor(shape: Shape, requests: readonly Demand[]): Shape {
    const { offer, sample } = shape;
    const machine = offer && this.machinesIn(offer).find(({ allocatable }) => hasRoom(allocatable, requests));
    return machine && machine.allocatable !== sample.allocatable ? this.shapeIn(offer, machine) : shape;
  }

  /** Those that the pool's autoscaler may launch, the smallest first. */
  private machinesIn(offer: Offer): readonly MachineType[] {
    const { cluster, scaleUp } = this.simulation;
    const machines = scaleUp.machinesIn(offer);
    return memo(this.bySize, machines, () => sortedBy(machines, (each) => [priceRankOf(each, cluster.resources)]));
  }

  /** A machine saves no node if another has as much of all that pods ask for. Of equals, the first is kept. */
  private largestOf<T extends MachineType>(machines: readonly T[]): T[] {
    const covers = (left: T, right: T) =>
      this.askedResources.every((resource) => (left.allocatable[resource] ?? 0) >= (right.allocatable[resource] ?? 0));
    let largest: T[] = [];
    for (const machine of machines) {
      if (largest.some((other) => covers(other, machine))) continue;
      largest = [...largest.filter((other) => !covers(machine, other)), machine];
    }
    return largest;
  }

  private shapeIn(offer: Offer, machine: MachineType): Shape {
    const shape = this.shapeOf(nodeFrom(this.simulation.cluster, offer, machine, SAMPLE_NAME), 'any');
    return offer.machines.length > 1 ? { ...shape, offer } : shape;
  }

  private shapeOf(sample: NodeInfo, supply: Shape['supply']): Shape {
    const overhead = this.simulation.scaleUp.overheadOn({ sample });
    return { sample, supply, room: addDemands([...sample.allocatable], overhead, -1) };
  }
}

/** The names of nodes that pods and volumes mention, each with whether one asks for it, and does not just shun it. */
function namesInUse({ sets, model }: EmptyCluster): Map<string, boolean> {
  const specs = Array.from(sets.values(), ({ workload }) => workload.spec);
  const ofVolumes = [...model.storage.volumes.values()].flatMap(
    ({ spec }): readonly NodeSelectorTerm[] => spec?.nodeAffinity?.required?.nodeSelectorTerms ?? [],
  );
  const terms = [...specs.flatMap((spec) => requiredNodeAffinity(spec)?.nodeSelectorTerms ?? []), ...ofVolumes];
  const requirements = [
    ...specs.flatMap(nodeRequirements).filter(({ key }) => key === HOSTNAME_LABEL),
    ...ofVolumes.flatMap(({ matchExpressions = [] }) => matchExpressions),
    ...terms.flatMap(({ matchFields = [] }) => matchFields),
  ];
  const names = new Map(specs.flatMap(({ nodeName }) => (nodeName ? [[nodeName, true as boolean] as const] : [])));
  for (const { operator, values = [] } of requirements) {
    for (const name of values) names.set(name, names.get(name) || operator === 'In');
  }
  return names;
}
