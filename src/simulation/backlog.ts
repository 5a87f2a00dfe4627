import { PodSet } from './pod-set';
import { sum } from '../kube/collections';
import { ClusterState } from '../scheduler/cluster-state';
import { exclusionsOf, isPerNode } from '../scheduler/exclusions';
import { PodTemplate } from '../scheduler/pod-info';
import { addDemands, CPU, Demand, hasRoom, ResourceVector } from '../scheduler/resource-vector';

/**
 * The room for which to size a new node, as Karpenter does: what the waiting pods that want the same nodes need beyond
 * the room there is, divided by the number of nodes that this pod's own rules spread it over.
 */
export function shareOfBacklog(
  template: PodTemplate,
  backlog: ReadonlyMap<PodSet, number>,
  cluster: ClusterState,
  zones: number,
): readonly Demand[] {
  const { nodeTest, hardSpread } = cluster.rulesOf(template);
  let pods = 0;
  const others: PodTemplate[] = [];
  const asked: ResourceVector = [];
  backlog.forEach((count, set) => {
    const waiting = cluster.rulesOf(set.template).nodeTest === nodeTest ? count - set.runningCount : 0;
    if (waiting <= 0) return;
    if (set.template.owner === template.owner) {
      pods += waiting;
    } else {
      others.push(set.template);
      addDemands(asked, set.template.demands, waiting);
    }
  });
  const keepsApart =
    exclusionsOf(template, cluster).length > 0 || hardSpread.some(({ counter }) => isPerNode(counter.topology));
  const nodes = Math.max(1, keepsApart ? pods : Math.min(pods, hardSpread.length > 0 ? zones : 1));
  // This pod fits none of the nodes that there are, but the others' may.
  const leastCpu = others.reduce((least, { cpu }) => Math.min(least, cpu), Infinity);
  const usable = cluster.nodes.filter(
    (node) =>
      Math.max(0, node.free[CPU]) >= leastCpu &&
      nodeTest.passes(node) &&
      others.some(({ demands }) => hasRoom(node.free, demands)),
  );
  return template.demands.map((demand) => {
    const unmet = (asked[demand.resource] ?? 0) - sum(usable, ({ free }) => Math.max(0, free[demand.resource] ?? 0));
    return { ...demand, amount: Math.max(demand.amount, (pods * demand.amount + Math.max(0, unmet)) / nodes) };
  });
}
