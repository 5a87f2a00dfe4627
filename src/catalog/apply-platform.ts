import { GPU_RESOURCES } from './describe-machine';
import { PlatformName, PLATFORMS, PoolTrait } from './platforms';
import { ARCH_LABEL, REGION_LABEL } from '../kube/labels';
import { amountOf } from '../kube/quantity';
import { Labels, NodeTaint, ResourceList } from '../kube/types';

/** What a preset needs to know of a pool. */
export interface PoolOutline {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  readonly zones: readonly string[];
  readonly machines: readonly {
    readonly labels: Labels;
    readonly allocatable: ResourceList;
    readonly draGpus?: object;
  }[];
}

/** What cannot be seen from a pool's labels and machines. */
export interface PoolRole {
  readonly spot?: boolean;
  /** With `spot`, it has nodes of both kinds, and so the marks of neither. */
  readonly onDemand?: boolean;
  /** An AKS system pool. */
  readonly system?: boolean;
  readonly controlPlane?: boolean;
}

/** The pool with the labels and taints that the platform adds to it. Its own win where both have a key. */
export function applyPlatform<Pool extends PoolOutline>(name: PlatformName, pool: Pool, role: PoolRole = {}): Pool {
  const platform = PLATFORMS[name];
  const marks = traitsOf(pool, role).map((trait) => platform.marks[trait] ?? {});
  const region = regionOf(name, pool.zones);
  const isNew = (added: NodeTaint): boolean =>
    !pool.taints.some(({ key, effect }) => key === added.key && effect === added.effect);
  return {
    ...pool,
    labels: Object.fromEntries([
      ...platform.poolLabels.map((key) => [key, pool.name]),
      ...(region ? [[REGION_LABEL, region]] : []),
      ...marks.flatMap(({ labels = {} }) => Object.entries(labels)),
      ...Object.entries(pool.labels),
    ]),
    taints: [...pool.taints, ...marks.flatMap(({ taints = [] }) => taints).filter(isNew)],
  };
}

/** The one region that these zones are in, if they are named as the platform names zones. */
export function regionOf(name: PlatformName, zones: readonly string[]): string | undefined {
  const regions = new Set(zones.map((zone) => PLATFORMS[name].zonePattern?.exec(zone)?.[1]));
  return regions.size === 1 ? [...regions][0] : undefined;
}

function traitsOf({ labels, machines }: PoolOutline, { spot, onDemand, system, controlPlane }: PoolRole): PoolTrait[] {
  const traits: (PoolTrait | false | undefined)[] = [
    spot ? !onDemand && 'spot' : 'onDemand',
    system ? 'system' : 'user',
    controlPlane && 'controlPlane',
    machines.every((machine) => (machine.labels[ARCH_LABEL] ?? labels[ARCH_LABEL]) === 'arm64') && 'arm',
    machines.every(
      (machine) => machine.draGpus ?? amountOf(GPU_RESOURCES.nvidia, machine.allocatable[GPU_RESOURCES.nvidia]) > 0,
    ) && 'gpu',
  ];
  return traits.filter((trait) => typeof trait === 'string');
}
