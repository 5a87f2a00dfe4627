import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_POOL_LABEL, FILE_API_VERSION, FILE_KIND } from './format';
import { unlessEmpty } from '../../../kube/collections';
import { formatTaint } from '../../../kube/taints';
import { ClusterDescription, MachineDescription, PoolDescription } from '../description';

/**
 * The cluster file's object for a description, without what the reader fills in by default. It shares nothing with the
 * description.
 */
export function toClusterFile(cluster: ClusterDescription): object {
  return JSON.parse(
    JSON.stringify({
      apiVersion: FILE_API_VERSION,
      kind: FILE_KIND,
      metadata: { name: cluster.name ?? 'cluster' },
      spec: {
        kubernetesVersion: cluster.kubernetesVersion,
        featureGates: unlessEmpty(cluster.featureGates),
        platform: cluster.platform,
        platformPods: cluster.platformPods,
        zones: unlessEmpty(cluster.zones),
        admissionPlugins: unlessEmpty(cluster.admissionPlugins),
        toleratesSelectedArm: cluster.toleratesSelectedArm || undefined,
        schedulerProfiles: unlessEmpty(cluster.schedulerProfiles?.map(({ index: _, ...settings }) => settings)),
        injections: unlessEmpty(cluster.injections),
        workloadKinds: unlessEmpty(cluster.workloadKinds),
        systemPods: unlessEmpty(cluster.systemPods),
        fargate: unlessEmpty(cluster.fargate),
        pools: cluster.pools.map((pool) => poolEntry(pool, cluster.zones)),
      },
    }),
  );
}

function poolEntry(pool: PoolDescription, clusterZones: readonly string[]): object {
  const isDefaultSelector = Object.keys(pool.selector).length === 1 && pool.selector[DEFAULT_POOL_LABEL] === pool.name;
  return {
    name: pool.name,
    selector: isDefaultSelector ? undefined : pool.selector,
    minNodes: pool.minNodes,
    desiredNodes: pool.desiredNodes,
    maxNodes: pool.maxNodes === Infinity ? 'unbounded' : (pool.maxNodes ?? 'unknown'),
    limits: unlessEmpty(pool.limits),
    weight: pool.weight,
    spot: pool.spot,
    autoscaler: pool.autoscaler,
    groupTemplate: pool.groupTemplate,
    minValues: unlessEmpty(pool.minValues),
    zones: isDeepStrictEqual([...pool.zones], [...clusterZones]) ? undefined : pool.zones,
    nodeNames: unlessEmpty(pool.nodeNames),
    labels: unlessEmpty(
      Object.fromEntries(Object.entries(pool.labels).filter(([key]) => !Object.hasOwn(pool.selector, key))),
    ),
    openLabels: unlessEmpty(pool.openLabels),
    taints: unlessEmpty(pool.taints.map(formatTaint)),
    startupTaints: unlessEmpty(pool.startupTaints?.map(formatTaint)),
    machines: pool.machineQuery ? undefined : pool.machines.map(machineEntry),
    karpenter: pool.machineQuery,
    undescribed: unlessEmpty(pool.undescribed),
    assumptions: unlessEmpty(pool.assumptions),
  };
}

function machineEntry({ name, labels, allocatable, capacity, hourlyPrice, draGpus }: MachineDescription): object {
  return { name, labels: unlessEmpty(labels), allocatable, capacity, hourlyPrice, draGpus };
}
