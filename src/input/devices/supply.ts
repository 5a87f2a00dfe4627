import { devicesOfGpus, NVIDIA_DRIVER } from './nvidia';
import { readDeviceObjects } from './objects';
import { deviceShapeOf } from '../../kube/api-server/schema/devices';
import { groupBy, memo } from '../../kube/collections';
import {
  DEVICE_GROUP,
  DeviceReach,
  DeviceSpec,
  DeviceTaintRule,
  ResourceSlice,
  SelectableDevice,
} from '../../kube/devices';
import { INSTANCE_TYPE_LABEL, own } from '../../kube/labels';
import { isGateOn, SINCE } from '../../kube/releases';
import { NodeSelector, NodeTaint } from '../../kube/types';
import { DraGpus, MachineDescription, PoolDescription } from '../cluster/description';
import { Entry, Inventory } from '../inventory';
import { Remarks } from '../remarks';
import { StandingNode } from '../standing-nodes';

export interface Device extends SelectableDevice {
  /** Its place in `DeviceSupply.all`. */
  readonly id: number;
  /** Those that keep claims away. */
  readonly taints: readonly NodeTaint[];
  /** Set if several nodes can use it. Without a selector, all can. */
  readonly network?: { readonly selector?: NodeSelector };
  /** Set if a pool declares it. It then stands for one on each of the pool's nodes, and is known only in part. */
  readonly declared?: DraGpus;
}

/** A node's own devices, in the order in which the allocator tries them. */
export type DeviceList = readonly Device[];

const NONE: DeviceList = [];

type SliceSpec = NonNullable<ResourceSlice['spec']>;

/** The devices that ResourceSlices publish, and those that the nodes of a pool will. */
export class DeviceSupply {
  public readonly all: Device[] = [];
  public readonly network: Device[] = [];
  private readonly byPool = new Map<string, Device[]>();
  private readonly published = new Map<string, Device[]>();
  private readonly declared = new Map<string, DeviceList>();
  private readonly standing = new Map<string, DeviceList>();
  /** By pool and instance type. */
  private readonly seenInPools = new Map<string, DeviceList>();
  private readonly taintRules: readonly NonNullable<DeviceTaintRule['spec']>[];

  constructor(
    inventory: Inventory,
    pools: readonly PoolDescription[],
    nodes: readonly StandingNode[],
    remarks: Remarks,
  ) {
    const { release } = inventory;
    const heedsRules = isGateOn(
      release.minor < SINCE.gatesDeviceTaintRules ? 'DRADeviceTaints' : 'DRADeviceTaintRules',
      release,
    );
    this.taintRules = readDeviceObjects<DeviceTaintRule>(inventory, 'DeviceTaintRule', remarks).flatMap(
      ({ object, snapshot }) => ((heedsRules || snapshot) && object.spec) || [],
    );
    for (const slice of currentSlices(readDeviceObjects(inventory, 'ResourceSlice', remarks), remarks)) {
      this.publish(slice);
    }

    const byName = new Map(pools.map((pool) => [pool.name, pool]));
    for (const { machines } of pools) machines.forEach((machine) => this.declaredOn(machine));
    for (const { name, group, labels } of nodes) {
      const published = this.published.get(name) ?? NONE;
      const type = own(labels, INSTANCE_TYPE_LABEL);
      const { machines = [] } = byName.get(group) ?? {};
      const machine = machines.find((each) => own(each.labels, INSTANCE_TYPE_LABEL) === type) ?? machines[0];
      const added = published.some(({ driver }) => driver === NVIDIA_DRIVER) ? NONE : this.declaredOn(machine);
      this.standing.set(name, published.length === 0 ? added : [...published, ...added]);
      if (published.length > (this.seenInPools.get(`${group}/${type}`)?.length ?? 0)) {
        this.seenInPools.set(`${group}/${type}`, published);
      }
    }
  }

  /** The lists of all nodes and machines that have devices. */
  public get lists(): Set<DeviceList> {
    return new Set([...this.standing.values(), ...this.declared.values(), ...this.seenInPools.values()]);
  }

  public onNode(name: string): DeviceList {
    return this.standing.get(name) ?? NONE;
  }

  /** A new node has what its pool declares, or else what a like node of the pool publishes. */
  public onNewNode(pool: PoolDescription, machine: MachineDescription): DeviceList {
    if (machine.draGpus) return this.declaredOn(machine);
    const type = own(machine.labels, INSTANCE_TYPE_LABEL) ?? own(pool.labels, INSTANCE_TYPE_LABEL);
    return this.seenInPools.get(`${pool.name}/${type}`) ?? NONE;
  }

  public named(driver = '', pool = '', name = ''): Device | undefined {
    return this.byPool.get(`${driver}/${pool}`)?.find(({ spec }) => spec.name === name);
  }

  private declaredOn(machine: MachineDescription | undefined): DeviceList {
    const declared = machine?.draGpus;
    if (!declared) return NONE;
    return memo(this.declared, JSON.stringify(declared), () =>
      devicesOfGpus(declared).map((spec) => this.add(NVIDIA_DRIVER, undefined, spec, { declared })),
    );
  }

  private publish(slice: SliceSpec): void {
    const { driver = '', pool, devices = [] } = slice;
    const inPool = memo(this.byPool, `${driver}/${pool?.name}`, () => []);
    for (const listed of devices) {
      const spec = listed.basic ? { ...listed, ...listed.basic } : listed;
      const { nodeName, nodeSelector: selector }: DeviceReach = slice.perDeviceNodeSelection ? spec : slice;
      const device = this.add(driver, pool?.name, spec, nodeName ? {} : { network: { selector } });
      inPool.push(device);
      (nodeName ? memo(this.published, nodeName, () => []) : this.network).push(device);
    }
  }

  private add(
    driver: string,
    pool: string | undefined,
    spec: DeviceSpec,
    { network, declared }: Partial<Device>,
  ): Device {
    const ruled = this.taintRules.flatMap(({ deviceSelector: only, taint }) =>
      only &&
      taint &&
      (only.driver ?? driver) === driver &&
      (only.pool ?? pool) === pool &&
      (only.device ?? spec.name) === spec.name
        ? [taint]
        : [],
    );
    const taints = [...(spec.taints ?? []), ...ruled].filter(
      ({ effect }) => effect === 'NoSchedule' || effect === 'NoExecute',
    );
    const device = { id: this.all.length, driver, spec, taints, network, declared };
    this.all.push(device);
    return device;
  }
}

/** By node name: how many devices it has of each driver, and how large the first is. */
export function sketchDevices(inventory: Inventory): Map<string, string> {
  const slices = inventory
    .accepted<ResourceSlice>(`ResourceSlice.${DEVICE_GROUP}`)
    .filter(({ object }) => deviceShapeOf(object));
  const byNode = groupBy(
    slices.flatMap(({ object }) => object.spec ?? []),
    ({ nodeName = '' }) => nodeName,
  );
  const sketchOf = ({ driver, devices = [] }: SliceSpec) =>
    JSON.stringify([driver, devices.length, devices[0]?.capacity]);
  return new Map(Array.from(byNode, ([name, specs]) => [name, specs.map(sketchOf).sort().join()]));
}

/** Those of each pool's newest generation. */
function currentSlices(entries: readonly Entry<ResourceSlice>[], remarks: Remarks): SliceSpec[] {
  const generationOf = ({ object }: Entry<ResourceSlice>) => object.spec?.pool?.generation ?? 0;
  const pools = groupBy(entries, ({ object: { spec } }) => `${spec?.driver}/${spec?.pool?.name}`);
  return [...pools].flatMap(([name, slices]) => {
    const newest = slices.reduce((most, slice) => Math.max(most, generationOf(slice)), -Infinity);
    const current = slices.filter((slice) => generationOf(slice) === newest);
    const expected = current[0].object.spec?.pool?.resourceSliceCount ?? current.length;
    if (current.length !== expected) {
      remarks.unverified.push({
        index: current[0].index,
        field: 'spec.pool.resourceSliceCount',
        message: `The device pool ${name} has ${expected} ResourceSlices, and the input shows ${current.length}. It is taken to be complete, though the scheduler may pass over one that is not.`,
      });
    }
    return current.flatMap(({ object }) => object.spec ?? []);
  });
}
