import { discountOn, priceRankOf } from './price';
import { memo } from '../../kube/collections';
import { own } from '../../kube/labels';
import { MachineType, NodeGroup } from '../../scheduler/node-group';
import { addDemands, Demand, hasRoom, ResourceVector } from '../../scheduler/resource-vector';
import { Launcher } from '../launcher';
import { Offer } from '../offers';

/** A machine, with what its DaemonSets' pods leave of it. */
export interface InstanceType {
  readonly machine: MachineType;
  readonly room: Readonly<ResourceVector>;
  readonly price: number;
}

/** An offer, with those of its machines that are still in question, cheapest first. */
export interface Option {
  readonly offer: Offer;
  readonly types: readonly InstanceType[];
}

interface TypeList {
  readonly types: readonly InstanceType[];
  readonly machines: readonly MachineType[];
}

/** Knows which machines of each offer hold their DaemonSets. Karpenter launches no others. */
export class InstanceTypes {
  private readonly byOffer = new Map<Offer, { option: Option; machines: readonly MachineType[] }>();
  /** Offers that differ only in their zone share one list. */
  private readonly lists = new Map<readonly MachineType[], Map<readonly Demand[], TypeList>>();

  constructor(private readonly launcher: Launcher) {}

  public optionOf(offer: Offer): Option {
    return this.entryOf(offer).option;
  }

  public machinesIn(offer: Offer): readonly MachineType[] {
    return this.entryOf(offer).machines;
  }

  private entryOf(offer: Offer) {
    return memo(this.byOffer, offer, () => {
      const overhead = this.launcher.overheadOn(offer);
      const lists = memo(this.lists, offer.machines, () => new Map<readonly Demand[], TypeList>());
      const { types, machines } = memo(lists, overhead, () => this.holding(overhead, offer.machines));
      return { option: { offer, types }, machines };
    });
  }

  private holding(overhead: readonly Demand[], machines: readonly MachineType[]): TypeList {
    const types = machines
      .filter(({ allocatable }) => hasRoom(allocatable, overhead))
      .map((machine) => ({
        machine,
        room: addDemands([...machine.allocatable], overhead, -1),
        price: priceRankOf(machine, this.launcher.cluster.resources),
      }));
    types.sort((left, right) => left.price - right.price);
    return { types, machines: types.map(({ machine }) => machine) };
  }
}

/** The options with only the machines that pass. One that has none left is dropped. */
export function narrowed(options: readonly Option[], keeps: (type: InstanceType) => boolean): Option[] {
  const lists = new Map<readonly InstanceType[], InstanceType[]>();
  return options
    .map(({ offer, types }) => ({ offer, types: memo(lists, types, () => types.filter(keeps)) }))
    .filter(({ types }) => types.length > 0);
}

/** The dearest machines are the largest, so the search starts from the end. */
export function mayHold({ types }: Option, needs: readonly Demand[]): boolean {
  for (let at = types.length - 1; at >= 0; at--) if (hasRoom(types[at].room, needs)) return true;
  return false;
}

export function lowestPriceOf({ offer, types }: Option): number {
  return types[0].price * discountOn(offer);
}

/** The first of a pool's `minValues` that the machines with this much room fall short of, in words. */
export function unmetMinValues(
  { recipe }: NodeGroup,
  options: readonly Option[],
  needs: readonly Demand[],
): string | undefined {
  for (const key in recipe!.minValues) {
    const least = recipe!.minValues[key];
    // On any other label, such as the zone, a machine counts for every value that it is offered with.
    if (!recipe!.machines.some(({ labels }) => Object.hasOwn(labels, key))) continue;
    const values = new Set<string | undefined>([undefined]);
    for (const types of new Set(options.map((option) => option.types))) {
      for (let at = types.length - 1; at >= 0 && values.size <= least; at--) {
        if (hasRoom(types[at].room, needs)) values.add(own(types[at].machine.labels, key));
      }
    }
    if (values.size <= least) {
      return `minValues asks for ${least} values of ${key}, and the machines that suit the pod have ${values.size - 1}`;
    }
  }
  return undefined;
}
