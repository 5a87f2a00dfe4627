import { Pricing } from './cost';
import { PoolReport, SystemPodReport, ZoneUsage } from '../api/report';
import { PlatformPod, systemPodId } from '../catalog';
import { requestedBy } from '../input/platform/system-pods';
import { groupBy, sortedBy, sum, tally, unlessEmpty } from '../kube/collections';
import { HOSTNAME_LABEL, own } from '../kube/labels';
import { formatTaint } from '../kube/taints';
import { Labels } from '../kube/types';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { Simulation } from '../simulation/simulation';

export function reportPools(simulation: Simulation): PoolReport[] {
  const { groups, cluster, model } = simulation;
  const pricing = new Pricing(simulation);
  return groups.map((group) => {
    const { name, recipe, nodes, peak } = group;
    const members = [...nodes];
    const [cost, peakCost] = [members, peak].map((some) => pricing.costOf(group, some));

    const taints = (recipe ?? members[0]).taints.map(formatTaint);
    return {
      name,
      labels: recipe ? { ...sharedLabels(recipe.machines), ...recipe.labels } : sharedLabels(members),
      taints,
      unevenTaints: unevenTaintsOf(members, taints),
      cordonedNodes: members.filter(({ unschedulable }) => unschedulable).length || undefined,
      nodes: members.length,
      peakNodes: peak.length,
      hourlyCost: cost?.hourly,
      peakHourlyCost: peakCost?.hourly,
      priceSource: (peakCost ?? cost)?.source,
      zones: sortedBy(
        groupBy(members, ({ zone }) => zone),
        ([zone]) => [zone ?? ''],
      ).map(([zone, inZone]) =>
        usageOf(
          zone,
          inZone,
          cluster.resources.names,
          inZone.flatMap((node) => model.systemPods.on(node, name)),
        ),
      ),
      maxNodes: maxNodesOf(group),
    };
  });
}

/** Undefined if no count bounds it. Nodes that no pool declares are all that their group will have. */
export function maxNodesOf({ recipe, nodes }: NodeGroup): number | undefined {
  const most = recipe ? recipe.maxNodes : nodes.size;
  return most === Infinity ? undefined : most;
}

export function reportSystemPods({ cluster, model }: Simulation): SystemPodReport[] | undefined {
  const all = Array.from(cluster.nodes, (node) => model.systemPods.on(node, node.group.name)).flat();
  const reports = Array.from(groupBy(all, systemPodId), ([id, pods]) => ({
    id,
    pods: pods.length,
    requests: Object.fromEntries(
      Object.keys(pods[0].requests).map((resource) => [resource, requestedBy([pods[0]], resource)]),
    ),
    estimated: pods.some(({ isEstimate }) => isEstimate),
  }));
  return unlessEmpty(sortedBy(reports, ({ id }) => [id]));
}

function unevenTaintsOf(nodes: readonly NodeInfo[], usual: readonly string[]): PoolReport['unevenTaints'] {
  const counts = new Map(usual.map((taint) => [taint, 0]));
  for (const { taints } of nodes) for (const taint of taints) tally(counts, formatTaint(taint), 1);
  const uneven = [...counts].filter(([taint, count]) => count < nodes.length || !usual.includes(taint));
  return unlessEmpty(Object.fromEntries(sortedBy(uneven, ([taint]) => [taint])));
}

function sharedLabels(items: readonly { labels: Labels }[]): Labels {
  return Object.fromEntries(
    Object.entries(items[0]?.labels ?? {}).filter(
      ([key, value]) => key !== HOSTNAME_LABEL && items.every(({ labels }) => own(labels, key) === value),
    ),
  );
}

/** The simulation's nodes have only the room that the system pods leave. The report shows them whole. */
function usageOf(
  zone: string | undefined,
  nodes: readonly NodeInfo[],
  resources: readonly string[],
  systemPods: readonly PlatformPod[],
): ZoneUsage {
  const offered = resources
    .map((name, resource) => ({
      name,
      resource,
      total: sum(nodes, ({ allocatable }) => allocatable[resource] ?? 0) + requestedBy(systemPods, name),
    }))
    .filter(({ total }) => total > 0);
  return {
    zone,
    nodes: nodes.length,
    allocatable: Object.fromEntries(offered.map(({ name, total }) => [name, total])),
    requested: Object.fromEntries(
      offered.map(({ name, resource, total }) => [name, total - sum(nodes, ({ free }) => free[resource] ?? 0)]),
    ),
  };
}
