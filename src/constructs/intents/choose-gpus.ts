import { NVIDIA_CLASSES } from '../../input/devices/nvidia';
import { INSTANCE_TYPE_LABEL, own } from '../../kube/labels';
import { amountOf, formatAmount } from '../../kube/quantity';
import { GpuClaim, GpuOffer, GpuResource, isModel } from '../gpus';
import { MachineChoice } from '../machine';
import { distinct } from '../placing/json';
import { factsOf, INodePool } from '../pools/pool';
import { Place, refuse } from '../props';
import { MIB } from '../quantities';

export interface GpuNeed {
  readonly model?: string;
  readonly memoryMiB?: number;
  readonly resource?: string;
}

export interface GpuChoice {
  readonly pools: readonly INodePool[];
  readonly resource: string;
  /** Set if the pools' GPUs come through DRA. */
  readonly claim?: GpuClaim;
  /** Instance types in those pools that offer the resource, but not the GPU that is needed. */
  readonly unfitMachines: readonly string[];
}

/** The pools whose GPUs meet a need. Where pools were `named` and nothing narrows them, each must have GPUs. */
export function chooseGpus(place: Place, candidates: readonly INodePool[], need: GpuNeed, named: boolean): GpuChoice {
  const narrows = need.model !== undefined || need.memoryMiB !== undefined;
  const fitting = (machine: MachineChoice): GpuOffer[] =>
    offersOf(machine, need.resource).filter((offer) => meets(offer, need));
  const unfit = (pool: INodePool): MachineChoice[] =>
    machinesOf(pool).filter((machine) => offersOf(machine, need.resource).length > 0 && fitting(machine).length === 0);
  const resourcesIn = (pool: INodePool): string[] => {
    if (!factsOf(pool)) return narrows ? [] : [need.resource ?? GpuResource.NVIDIA];
    // An unfit machine with no name cannot be told from a fit one.
    return unfit(pool).every(instanceTypeOf)
      ? machinesOf(pool)
          .flatMap(fitting)
          .map(({ resource }) => resource)
      : [];
  };

  const pools = candidates.filter((pool) => resourcesIn(pool).length > 0);
  const without = candidates.find((pool) => !pools.includes(pool));
  if (named && without && !narrows && need.resource === undefined) {
    refuse(place, `pool ${without.name} has no GPUs. Give pools whose machines have them`);
  }
  if (pools.length === 0) {
    refuse(
      place,
      `no pool has ${describeNeed(need)}. ${candidates.map(describePool).join('; ') || 'There are no pools'}`,
    );
  }
  const [resource, ...others] = distinct(pools.flatMap(resourcesIn));
  if (others.length > 0) {
    refuse(
      place,
      `the pools offer ${[resource, ...others].join(' and ')}, and a pod can ask for only one of them. Set resource, or pools`,
    );
  }
  const unfitMachines = distinct(pools.flatMap(unfit).map((machine) => instanceTypeOf(machine)!));
  return { pools, resource, claim: claimOn(place, pools, need), unfitMachines };
}

function claimOn(place: Place, pools: readonly INodePool[], { model, memoryMiB }: GpuNeed): GpuClaim | undefined {
  const draGpusOf = (pool: INodePool) => machinesOf(pool)[0]?.description.draGpus;
  const [claimed, listed] = [pools.find(draGpusOf), pools.find((pool) => !draGpusOf(pool))];
  if (!claimed) return undefined;
  if (listed) {
    refuse(
      place,
      `pool ${claimed.name} offers its GPUs through DRA and pool ${listed.name} through a device plugin, and a pod can ask in only one of those ways. Set pools`,
    );
  }
  const { migProfile } = draGpusOf(claimed)!;
  // A slice has a little less memory than its profile's name says, so the profile stands for it.
  return migProfile
    ? { deviceClassName: NVIDIA_CLASSES.mig.name, model, migProfile }
    : { deviceClassName: NVIDIA_CLASSES.gpu.name, model, memoryMiB };
}

function machinesOf(pool: INodePool): readonly MachineChoice[] {
  return factsOf(pool)?.machines ?? [];
}

/** A resource that is asked for by name counts even if it is no known accelerator. */
function offersOf({ gpus, description }: MachineChoice, resource: string | undefined): readonly GpuOffer[] {
  if (resource === undefined) return gpus;
  if (description.draGpus && gpus[0].resource === resource) return gpus;
  const count = amountOf(resource, own(description.allocatable, resource));
  return count > 0 ? [gpus.find((offer) => offer.resource === resource) ?? { resource, count }] : [];
}

function meets({ model, memoryMiB = 0 }: GpuOffer, need: GpuNeed): boolean {
  return (need.model === undefined || isModel(need.model, model)) && memoryMiB >= (need.memoryMiB ?? 0);
}

function instanceTypeOf({ description }: MachineChoice): string | undefined {
  return own(description.labels, INSTANCE_TYPE_LABEL);
}

function describeNeed({ model, memoryMiB, resource = 'GPUs' }: GpuNeed): string {
  return [
    resource,
    model && `of model ${model}`,
    memoryMiB && `with ${formatAmount('memory', memoryMiB * MIB)} or more`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describePool(pool: INodePool): string {
  if (!factsOf(pool)) return `${pool.name} is known only by its attributes`;
  const offers = machinesOf(pool)
    .flatMap(({ gpus }) => gpus)
    .map(
      ({ resource, model, memoryMiB }) =>
        `${resource} (${model ?? 'unknown model'}, ${memoryMiB ? formatAmount('memory', memoryMiB * MIB) : 'unknown memory'})`,
    );
  return `${pool.name} has ${distinct(offers).join(', ') || 'none'}`;
}
