import { Budget } from './budgets';
import { claimsOf } from './claims';
import { PoolDescription } from './cluster/description';
import { Inventory } from './inventory';
import { NameFreeRanking } from './name-free-ranking';
import { StandingNode } from './standing-nodes';
import { Workload } from './workload';
import { RECOVER_PREFIX, SURVIVE_PREFIX } from '../kube/annotations';
import { hostPortsOf } from '../kube/host-ports';
import { allContainers } from '../kube/resources';
import { StorageObjects } from '../kube/storage';
import { Labels, ResourceQuota } from '../kube/types';

/**
 * The order in which a simulation takes things, and so breaks its ties. It follows from what each thing is and how it
 * relates to the others, never from what it is called, so that renaming changes no verdict.
 */
export interface Order {
  readonly workloads: readonly Workload[];
  readonly nodes: readonly StandingNode[];
  readonly pools: readonly PoolDescription[];
}

export interface Ordered extends Order {
  readonly inventory: Inventory;
  readonly storage: StorageObjects;
  readonly budgets: readonly Budget[];
}

/** Each list is given sorted by name, which is left to decide only between things that nothing else tells apart. */
export function orderOf({ workloads, nodes, pools, inventory, storage, budgets }: Ordered): Order {
  const annotations = new Map(inventory.entries.map(({ index, object }) => [index, object.metadata?.annotations]));

  const ranking = new NameFreeRanking();
  const ranked = {
    pools: ranking.add(
      pools,
      ({
        name,
        labels,
        taints,
        zones,
        minNodes,
        maxNodes,
        limits,
        weight,
        machines,
        autoscaler,
        groupTemplate,
        minValues,
      }) => ({
        name,
        labels,
        taints,
        values: zones,
        sizes: [minNodes, maxNodes, weight, machines.length],
        limits,
        growth: [autoscaler, groupTemplate, minValues],
        // A price changes no verdict, so it breaks no tie.
        machine: { ...machines[0], hourlyPrice: undefined },
      }),
    ),
    nodes: ranking.add(nodes, ({ name, group, labels, taints, unschedulable, allocatable, index }) => ({
      // A Node that is in no pool goes by the name of another.
      names: index === undefined ? [group, name] : [name],
      labels,
      taints,
      unschedulable,
      allocatable,
    })),
    workloads: ranking.add(workloads, (workload) => sketchOf(workload, annotations.get(workload.index ?? -1))),
  };
  ranking.add([...storage.volumes.values()], ({ metadata, spec }) => ({ name: metadata?.name, spec }));
  ranking.add([...storage.claims.values()], ({ metadata, spec }) => ({ name: metadata?.name, spec }));
  ranking.add(budgets, ({ namespace, spec }) => ({ namespace, spec }));
  ranking.add(inventory.accepted<ResourceQuota>('ResourceQuota'), ({ namespace, object }) => ({
    namespace,
    spec: object.spec,
  }));
  ranking.refine();
  return { pools: ranked.pools(), nodes: ranked.nodes(), workloads: ranked.workloads() };
}

/** What bears on where a workload's pods go, and on what is asked of them. */
function sketchOf(workload: Workload, annotations: Labels | undefined): object {
  const { spec, part, namespace, labels, replicas, maxReplicas, transient, foreign, running } = workload;
  const { nodeName, nodeSelector, affinity, topologySpreadConstraints, priority, preemptionPolicy, resources } = spec;
  return {
    facts: [part.role, replicas, maxReplicas, transient, foreign, part.startsInOrder, priority, preemptionPolicy],
    update: part.update,
    namespace,
    labels,
    nodeName,
    nodeSelector,
    affinity,
    topologySpreadConstraints,
    schedulerName: spec.profile?.schedulerName,
    tolerations: workload.written.tolerations,
    resources: [resources, ...allContainers(spec).map((container) => container.resources?.requests)],
    ports: hostPortsOf(spec).map(({ port }) => port),
    claims: (spec.volumes ?? part.claimTemplates) && claimsOf(workload, 0),
    devices: spec.resourceClaims,
    goals: Object.entries(annotations ?? {})
      .filter(([key]) => key.startsWith(SURVIVE_PREFIX) || key.startsWith(RECOVER_PREFIX))
      .sort(),
    values: running.map(({ node }) => node),
  };
}
