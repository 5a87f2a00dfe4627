import { Admission } from './admission';
import { withClaimLimits } from './admission/claim-limits';
import { Kueue } from './admission/kueue';
import { withAssumptions } from './assumptions';
import { Budget, readBudgets } from './budgets';
import { ClusterReading, readCluster } from './cluster';
import { ClusterDescription, PoolDescription } from './cluster/description';
import { describesDevices, DeviceModel, Devices } from './devices';
import { sketchDevices } from './devices/supply';
import { Gangs, readGangs } from './gangs';
import { Inventory } from './inventory';
import { NamedPool } from './named-pool';
import { Machines, withOperatorLabels } from './operator-labels';
import { Order, orderOf } from './order';
import { withPlatformTraits } from './platform/labels';
import { SystemPods } from './platform/system-pods';
import { PodDirectory } from './pod-directory';
import { withTopologyLabels } from './pod-topology-labels';
import { declaredRelease } from './release';
import { Remark, Remarks } from './remarks';
import { Schedulers } from './schedulers';
import { StandingNode, standingNodes } from './standing-nodes';
import { readStorage } from './storage';
import { UndescribedNodes } from './undescribed-nodes';
import { unseenPods } from './unseen-pods';
import { Workload } from './workload';
import { readWorkloads } from './workloads';
import { Outage } from '../api/report';
import { PLATFORMS } from '../catalog';
import { RECOVER_PREFIX, SURVIVE_PREFIX } from '../kube/annotations';
import { groupBy } from '../kube/collections';
import { HOSTNAME_LABEL, own } from '../kube/labels';
import { NamespaceLabels } from '../kube/pod-query';
import { FeatureGates, Release } from '../kube/releases';
import { StorageObjects } from '../kube/storage';
import { KubeObject } from '../kube/types';
import { describedKinds } from '../workloads/described-kind';
import { KindDescription } from '../workloads/kind-description';
import { readScaleRanges } from '../workloads/scale-ranges';

const SPOT_GOALS = [SURVIVE_PREFIX, RECOVER_PREFIX].map((prefix) => prefix + Outage.SPOT);

export interface ModelOptions {
  readonly partial?: boolean;
  readonly kubernetesVersion?: string;
  readonly featureGates?: FeatureGates;
  readonly admissionPlugins?: readonly string[];
  readonly defaultNamespace?: string;
  readonly workloadKinds?: readonly KindDescription[];
  readonly platformPods?: boolean;
  readonly scenario?: { readonly loseSpot?: boolean };
  /** Leave out the system pods that are estimates. */
  readonly omitsEstimates?: boolean;
  /** Only constructs know of these: the manifests show no trace of an intent that passed them by. */
  readonly skippedIntents?: readonly Remark[];
  /** Nor do they show which pool an intent took a selector from. */
  readonly namedPools?: readonly NamedPool[];
}

/** Everything that the input says about scheduling. It does not depend on the input's order, and is never changed. */
export interface Model extends Release, Gangs {
  readonly partial: boolean;
  readonly inventory: Inventory;
  /** Its machines' allocatable, and that of the nodes, is what the system pods leave. */
  readonly cluster: ClusterDescription;
  readonly nodes: readonly StandingNode[];
  readonly systemPods: SystemPods;
  readonly workloads: readonly Workload[];
  readonly order: Order;
  readonly pods: PodDirectory;
  readonly namespaces: NamespaceLabels;
  readonly storage: StorageObjects;
  /** Undefined unless some pod asks for devices through Dynamic Resource Allocation. */
  readonly devices?: DeviceModel;
  readonly budgets: readonly Budget[];
  /** Whether the loss of spot capacity is asked about, so that it matters which new nodes are spot. */
  readonly mindsSpot: boolean;
  readonly admissionPlugins: ReadonlySet<string>;
  /** By the index of their object. */
  readonly namedPools: ReadonlyMap<number | undefined, readonly NamedPool[]>;
  readonly remarks: Remarks;
}

/** The cluster that the workloads arrive in. */
interface Setting extends Machines {
  readonly partial: boolean;
  readonly inventory: Inventory;
  readonly namespaces: NamespaceLabels;
  readonly storage: StorageObjects;
  readonly admissionPlugins: ReadonlySet<string>;
  /** Whether a node of this name or hostname may exist, though the input shows none. */
  readonly mayBeUnseenNode: (name: string) => boolean;
  readonly remarks: Remarks;
}

/** @param reading The cluster that the objects describe, if the caller has read it already. */
export function readModel(objects: readonly unknown[], options: ModelOptions, reading = readCluster(objects)): Model {
  const setting = readSetting(objects, options, reading);
  const { partial, inventory, namespaces, storage, admissionPlugins, remarks } = setting;
  const { admitted, devices } = admitWorkloads(setting);
  const budgets = readBudgets(inventory, admitted);
  const systemPods = countSystemPods(setting, admitted, options);
  const { cluster, nodes } = systemPods.room;
  const { workloads, pods } = makeAssumptions({ ...setting, cluster, nodes }, admitted, devices, budgets);
  for (const remark of unseenPods(inventory, workloads)) remarks.unverified.push(remark);
  return {
    ...inventory.release,
    ...readGangs(workloads, setting),
    partial,
    inventory,
    cluster,
    nodes,
    systemPods,
    workloads,
    order: orderOf({ workloads, nodes, pools: cluster.pools, inventory, storage, budgets }),
    pods,
    namespaces,
    storage,
    devices: devices?.modelFor(workloads),
    budgets,
    mindsSpot: Boolean(options.scenario?.loseSpot) || inventory.entries.some(({ object }) => hasSpotGoal(object)),
    admissionPlugins,
    namedPools: groupBy(options.namedPools ?? [], ({ index }) => index),
    remarks,
  };
}

function readSetting(objects: readonly unknown[], options: ModelOptions, reading: ClusterReading): Setting {
  const { partial = false } = options;
  const remarks = new Remarks(options.skippedIntents);
  const declared = remarkedOn(reading, remarks);
  const inventory = new Inventory(
    objects,
    {
      ...declaredRelease(objects, options, declared, remarks),
      defaultNamespace: options.defaultNamespace || 'default',
      describedKinds: describedKinds([...(declared.workloadKinds ?? []), ...(options.workloadKinds ?? [])]),
    },
    remarks,
  );
  const completed = withPlatformTraits(declared, { objects, inventory, remarks });
  const standing = standingNodes(inventory.all('Node'), completed.pools, remarks, sketchDevices(inventory));
  const { cluster, nodes } = withOperatorLabels({ cluster: completed, nodes: standing }, inventory);
  const mayBeUnseenNode = unseenNodeTest(nodes, cluster, partial);
  return {
    partial,
    inventory,
    cluster,
    nodes,
    namespaces: new Map(
      inventory.accepted('Namespace').map(({ name, object }) => [name, object.metadata?.labels ?? {}]),
    ),
    storage: readStorage(inventory, mayBeUnseenNode, remarks),
    admissionPlugins: new Set([...(options.admissionPlugins ?? []), ...cluster.admissionPlugins]),
    mayBeUnseenNode,
    remarks,
  };
}

/** The workloads as admission leaves them, and the devices, if the input has any or some pod names a claim. */
function admitWorkloads(setting: Setting): { admitted: readonly Workload[]; devices?: Devices } {
  const { partial, inventory, cluster, nodes, storage, remarks } = setting;
  const { release } = inventory;
  const deviceContext = { inventory, pools: cluster.pools, nodes, partial, remarks };
  const devices = describesDevices(deviceContext) ? new Devices(deviceContext) : undefined;
  const admission = new Admission(inventory, {
    ...release,
    partial,
    plugins: setting.admissionPlugins,
    injections: cluster.injections ?? [],
    toleratesSelectedArm: cluster.toleratesSelectedArm ?? false,
    storage,
    devices,
    platform: cluster.platform && PLATFORMS[cluster.platform],
    hosts: [...nodes, ...cluster.pools],
  });
  const hosts = () => [
    ...nodes,
    ...cluster.pools.flatMap(({ taints, machines }) => machines.map(({ allocatable }) => ({ taints, allocatable }))),
  ];
  const read = readWorkloads({
    ...release,
    inventory,
    admission,
    schedulers: new Schedulers(cluster.schedulerProfiles ?? [], inventory, remarks),
    kueue: new Kueue(inventory, { partial, admission, remarks, hosts }),
    scaleRanges: readScaleRanges((groupKind) => inventory.accepted(groupKind)),
    remarks,
  });
  const admitted = withTopologyLabels(withClaimLimits(read, setting), nodes, release, remarks);
  const namesClaims = () => admitted.some(({ spec }) => spec.resourceClaims?.length);
  return { admitted, devices: devices ?? (namesClaims() ? new Devices(deviceContext) : undefined) };
}

function countSystemPods(
  { cluster, nodes }: Setting,
  workloads: readonly Workload[],
  options: ModelOptions,
): SystemPods {
  const platformPods = options.platformPods ?? cluster.platformPods ?? true;
  return new SystemPods({ cluster, nodes }, workloads, { platformPods, omitsEstimates: options.omitsEstimates });
}

/** Takes from each workload what the input is not enough to judge, and indexes the pods that are left. */
function makeAssumptions(
  { partial, cluster, nodes, namespaces, storage, mayBeUnseenNode, remarks }: Setting,
  admitted: readonly Workload[],
  devices: Devices | undefined,
  budgets: readonly Budget[],
): Pick<Model, 'workloads' | 'pods'> {
  const selectors = budgets.map(({ spec }) => spec.selector);
  const pods = new PodDirectory(admitted, selectors, namespaces);
  const context = {
    partial,
    pods,
    storage,
    devices,
    mayBeUnseenNode,
    remarks,
    fargate: cluster.fargate ?? [],
    undescribed: new UndescribedNodes(cluster.pools, nodes, admitted),
  };
  const workloads = admitted.map((workload) => withAssumptions(workload, context));
  const isUnchanged = workloads.every((workload, at) => workload === admitted[at]);
  return { workloads, pods: isUnchanged ? pods : new PodDirectory(workloads, selectors, namespaces) };
}

function hasSpotGoal({ metadata }: KubeObject): boolean {
  const annotations = metadata?.annotations;
  return annotations !== undefined && SPOT_GOALS.some((key) => own(annotations, key) !== undefined);
}

function remarkedOn({ cluster, problems }: ClusterReading, remarks: Remarks): ClusterDescription {
  for (const { index, field, message } of problems) {
    remarks.invalid.push({ index, field, message: field ? `${field}: ${message}` : message });
  }
  for (const { name, fault, source, assumptions = [] } of cluster.pools) {
    if (fault) {
      const message = `Karpenter would not take pool ${name}: ${fault.field}: ${fault.message}`;
      remarks.invalid.push({ index: source?.index, field: fault.field, aspect: name, message });
    }
    for (const assumption of assumptions) {
      remarks.unverified.push({ index: source?.index, aspect: name, message: `Pool ${name}: ${assumption}` });
    }
  }
  return cluster;
}

/** The names of a pool's nodes are made up, unless they are declared or seen, so a real name may be any of them. */
function unseenNodeTest(
  nodes: readonly StandingNode[],
  { pools }: ClusterDescription,
  partial: boolean,
): (name: string) => boolean {
  const hasMadeUpNames = pools.some(({ nodeNames, maxNodes }) => !nodeNames && maxNodes !== undefined);
  if (!partial || !hasMadeUpNames) return () => false;
  const known = new Set(nodes.flatMap(({ name, labels }) => [name, own(labels, HOSTNAME_LABEL)]));
  return (name) => !known.has(name);
}

/** The same input with each pool changed. Its standing nodes stay as they are. */
export function withPools(model: Model, change: (pool: PoolDescription) => PoolDescription): Model {
  const changed = new Map(model.cluster.pools.map((pool) => [pool.name, change(pool)]));
  return {
    ...model,
    cluster: { ...model.cluster, pools: [...changed.values()] },
    order: { ...model.order, pools: model.order.pools.map(({ name }) => changed.get(name)!) },
  };
}
