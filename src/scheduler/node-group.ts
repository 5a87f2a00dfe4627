import { NodeInfo } from './node-info';
import { CPU, Demand, MEMORY, ResourceVector } from './resource-vector';
import { AutoscalerName, GroupTemplate } from '../input/cluster/description';
import { tally } from '../kube/collections';
import { Labels, NodeTaint, Requirement } from '../kube/types';

export interface MachineType {
  readonly labels: Labels;
  readonly allocatable: Readonly<ResourceVector>;
  readonly capacity: Readonly<ResourceVector>;
}

/** A rank that stands in for price: machines with devices come last. */
export function sizeOf({ allocatable }: MachineType): number[] {
  return [allocatable.filter((amount) => amount > 0).length, allocatable[CPU], allocatable[MEMORY]];
}

/** How a pool makes nodes. */
export interface NodeRecipe {
  readonly labels: Labels;
  readonly openLabels: readonly Requirement[];
  readonly taints: readonly NodeTaint[];
  readonly zones: readonly string[];
  /** By zone, the labels that follow from it. */
  readonly zoneLabels?: ReadonlyMap<string | undefined, Labels>;
  readonly machines: readonly MachineType[];
  /** Undefined if it is not known. */
  readonly maxNodes: number | undefined;
  /** Totals of its machines' capacity that it may not exceed. */
  readonly limits: readonly Demand[];
  readonly weight: number;
  /** Its nodes are spot capacity, whatever their labels. */
  readonly isSpot: boolean;
  /** Undefined if the input does not say. */
  readonly autoscaler: AutoscalerName | undefined;
  readonly template: GroupTemplate | undefined;
  readonly minValues: Readonly<Record<string, number>>;
}

/** A pool, or like nodes that are in no pool and so have no recipe. */
export class NodeGroup {
  public readonly nodes = new Set<NodeInfo>();
  public readonly nodesByZone = new Map<string | undefined, number>();
  /** Its nodes at the moment when it had the most. */
  public peak: readonly NodeInfo[] = [];
  private readonly capacityInUse: ResourceVector = [];

  constructor(
    public readonly name: string,
    public readonly recipe?: NodeRecipe,
  ) {}

  public track(node: NodeInfo, change: 1 | -1): void {
    if (change > 0) this.nodes.add(node);
    else this.nodes.delete(node);
    tally(this.nodesByZone, node.zone, change);
    for (const { resource } of this.recipe?.limits ?? []) {
      this.capacityInUse[resource] = (this.capacityInUse[resource] ?? 0) + change * (node.capacity[resource] ?? 0);
    }
  }

  /** What is left of a resource under its limits. */
  public headroom(resource: number): number {
    const limit = this.recipe?.limits.find((candidate) => candidate.resource === resource);
    return limit ? limit.amount - (this.capacityInUse[resource] ?? 0) : Infinity;
  }

  /**
   * Tells the machines of which its limits allow one more.
   * @param reserved What is already counted against the limits, beside its nodes.
   */
  public limitsTest(reserved: Readonly<ResourceVector> = []): (machine: MachineType) => boolean {
    const { limits } = this.recipe!;
    const left = limits.map(({ resource }) => Math.max(0, this.headroom(resource) - (reserved[resource] ?? 0)));
    return ({ capacity }) => {
      for (let at = 0; at < limits.length; at++) if ((capacity[limits[at].resource] ?? 0) > left[at]) return false;
      return true;
    };
  }

  /** How many more of this machine it may add. */
  public spareNodes(machine: MachineType, growsWhenUnknown: boolean): number {
    let spare = (this.recipe?.maxNodes ?? (growsWhenUnknown ? Infinity : 0)) - this.nodes.size;
    for (const { resource } of this.recipe?.limits ?? []) {
      const size = machine.capacity[resource] ?? 0;
      if (size > 0) spare = Math.min(spare, Math.floor(this.headroom(resource) / size));
    }
    return Math.max(0, spare);
  }
}
