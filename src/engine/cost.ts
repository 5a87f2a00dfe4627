import { Cloud, findMachineType, GPU_RESOURCES, ListPrice, listPriceOf } from '../catalog';
import { MachineDescription } from '../input/cluster/description';
import { StandingNode } from '../input/standing-nodes';
import { memo, sum } from '../kube/collections';
import { INSTANCE_TYPE_LABEL, own } from '../kube/labels';
import { valueAt } from '../kube/objects';
import { Labels } from '../kube/types';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { Simulation } from '../simulation/simulation';

/** In US dollars, with where the figure comes from. */
export interface Price {
  readonly hourly: number;
  readonly source: string;
}

/** How a Node's `spec.providerID` begins. Other clouds use some of the same names, such as `m1.large`. */
const PROVIDER_IDS: Record<Cloud, string> = { aws: 'aws', gcp: 'gce', azure: 'azure' };

/** Prices the nodes of a finished simulation. Nothing that decides a verdict knows of a price. */
export class Pricing {
  private readonly standing: ReadonlyMap<string, StandingNode>;
  private readonly listed = new Map<string, ListPrice | null>();
  private providers?: ReadonlySet<string>;

  constructor(private readonly simulation: Simulation) {
    this.standing = new Map(simulation.model.nodes.map((node) => [node.name, node]));
  }

  /** What some nodes of one pool cost together. Undefined unless each has a price. */
  public costOf(group: NodeGroup, nodes: readonly NodeInfo[]): Price | undefined {
    const machines = this.simulation.model.cluster.pools.find(({ name }) => name === group.name)?.machines ?? [];
    if (nodes.length === 0) {
      const price = machines[0] && (declaredPriceOf(machines[0]) ?? this.listPriceFor(machines[0].labels));
      return price && { ...price, hourly: 0 };
    }
    const prices: Price[] = [];
    for (const node of nodes) {
      const price = declaredPriceOf(this.machineOf(node, machines)) ?? this.listPriceFor(node.labels, node);
      if (!price) return undefined;
      prices.push(price);
    }
    return {
      hourly: Number(sum(prices, ({ hourly }) => hourly).toFixed(6)),
      source: [...new Set(prices.map(({ source }) => source))].sort().join('; '),
    };
  }

  /** The declared machine that a node is. A Node of the input has none if it could be any of several, at different prices. */
  private machineOf(node: NodeInfo, machines: readonly MachineDescription[]): MachineDescription | undefined {
    const made = node.group.recipe?.machines.findIndex(({ allocatable }) => allocatable === node.allocatable) ?? -1;
    if (made >= 0) return machines[made];
    if (this.standing.get(node.name)?.index === undefined) return machines[0];
    const type = own(node.labels, INSTANCE_TYPE_LABEL);
    const possible = machines.filter(({ labels }) => !type || (own(labels, INSTANCE_TYPE_LABEL) ?? type) === type);
    return possible.every(({ hourlyPrice }) => hourlyPrice === possible[0].hourlyPrice) ? possible[0] : undefined;
  }

  private listPriceFor(labels: Labels, node?: NodeInfo): Price | undefined {
    const name = own(labels, INSTANCE_TYPE_LABEL);
    const price = name && memo(this.listed, name, () => listPriceOf(name) ?? null);
    if (!price || !this.mayBeIn(price.cloud) || (node && this.hasAttachedGpus(node, name))) return undefined;
    return { hourly: price.hourly, source: `on-demand list price for Linux in ${price.region} on ${price.date}` };
  }

  /** Whether the cluster may be in this cloud: some Node says so, or none says where it is. */
  private mayBeIn(cloud: Cloud): boolean {
    this.providers ??= new Set(
      this.simulation.model.inventory
        .all('Node')
        .map(({ object }) => valueAt(object, ['spec', 'providerID']))
        .flatMap((id) => (typeof id === 'string' ? id.split(':', 1) : [])),
    );
    return this.providers.size === 0 || this.providers.has(PROVIDER_IDS[cloud]);
  }

  /** GPUs that do not come with the machine are billed apart, and may cost more than it does. */
  private hasAttachedGpus({ allocatable }: NodeInfo, machineName: string): boolean {
    const { names } = this.simulation.cluster.resources;
    return allocatable[names.indexOf(GPU_RESOURCES.nvidia)] > 0 && !findMachineType(machineName)?.gpus;
  }
}

function declaredPriceOf(machine: MachineDescription | undefined): Price | undefined {
  return machine?.hourlyPrice === undefined ? undefined : { hourly: machine.hourlyPrice, source: 'declared price' };
}
