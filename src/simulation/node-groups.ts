import { autoscalerOf } from '../input/cluster/autoscaler-of';
import { MachineDescription, PoolDescription } from '../input/cluster/description';
import { Model } from '../input/model';
import { StandingNode } from '../input/standing-nodes';
import { groupBy, memo } from '../kube/collections';
import { own, ZONE_LABEL } from '../kube/labels';
import { amountsOf } from '../kube/resources';
import { ResourceList } from '../kube/types';
import { ClusterState } from '../scheduler/cluster-state';
import { MachineType, NodeGroup, NodeRecipe } from '../scheduler/node-group';
import { ResourceVector } from '../scheduler/resource-vector';

/** Karpenter's limit on the number of nodes, which is written among the resources. */
const NODES_LIMIT = 'nodes';

/** Adds the standing nodes to the cluster, and gives their groups and the empty pools, in the model's order. */
export function addStandingNodes(model: Model, cluster: ClusterState): NodeGroup[] {
  const vectors = new Map<ResourceList, ResourceVector>();
  const vectorOf = (list: ResourceList) => memo(vectors, list, () => cluster.resources.vectorOf(amountsOf(list)));
  const { devices } = cluster;
  const machineOf = (machine: MachineDescription, pool: PoolDescription): MachineType => {
    const listed = vectorOf(machine.allocatable);
    return {
      labels: machine.labels,
      allocatable: devices?.equip(listed, devices.model.supply.onNewNode(pool, machine), false) ?? listed,
      capacity: vectorOf(machine.capacity ?? machine.allocatable),
    };
  };
  const groups = new Map(
    model.order.pools.map((pool) => [
      pool.name,
      new NodeGroup(
        pool.name,
        recipeOf(
          pool,
          pool.machines.map((machine) => machineOf(machine, pool)),
          cluster,
        ),
      ),
    ]),
  );
  for (const node of interleaved(model.order.nodes)) {
    const group = memo(groups, node.group, () => new NodeGroup(node.group));
    const listed = vectorOf(node.allocatable);
    const allocatable = devices?.equip(listed, devices.model.supply.onNode(node.name), true) ?? listed;
    cluster.addNode(cluster.makeNode(node, group, allocatable, vectorOf(node.capacity)));
  }
  return [...groups.values()];
}

function recipeOf(pool: PoolDescription, machines: readonly MachineType[], { resources }: ClusterState): NodeRecipe {
  const limits = amountsOf(pool.limits);
  return {
    labels: pool.labels,
    openLabels: pool.openLabels ?? [],
    taints: pool.taints,
    zones: pool.zones,
    zoneLabels: pool.zoneLabels,
    machines,
    maxNodes: pool.maxNodes === undefined ? undefined : Math.min(pool.maxNodes, limits.get(NODES_LIMIT) ?? Infinity),
    limits: [...limits]
      .filter(([name]) => name !== NODES_LIMIT)
      .map(([name, amount]) => ({ name, amount, resource: resources.numberOf(name) })),
    weight: pool.weight ?? 0,
    isSpot: pool.spot ?? false,
    autoscaler: autoscalerOf(pool),
    template: pool.groupTemplate,
    minValues: pool.minValues ?? {},
  };
}

/** Deals from each pool and zone in turn, as upstream's node tree does, so that any run of nodes is a fair sample. */
function interleaved(nodes: readonly StandingNode[]): StandingNode[] {
  const buckets = groupBy(nodes, ({ group, labels }) => `${group}\n${own(labels, ZONE_LABEL)}`);
  const ranked = [...buckets.values()].flatMap((bucket) =>
    bucket.map((node, at) => ({ node, position: at / bucket.length })),
  );
  return ranked.sort((left, right) => left.position - right.position).map(({ node }) => node);
}
