import { memo, sortedBy, sum } from '../../kube/collections';
import { MAX_MISSES } from '../../limits';
import { ClusterState } from '../../scheduler/cluster-state';
import { exclusionsOf } from '../../scheduler/exclusions';
import { ClassTest } from '../../scheduler/node-classes';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { addDemands, Demand, ResourceVector } from '../../scheduler/resource-vector';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';

/** One rule of thumb for packing: which pods go first, and which of its nodes each takes. */
export interface Heuristic {
  /** Pods with few nodes to choose from go first. Otherwise the largest do. */
  readonly confinedFirst: boolean;
  /** The pod takes the node with the lowest. */
  costOn(node: NodeInfo, demands: readonly Demand[]): number;
}

/** Keeps every resource evenly used, which pairs pods that need much of one with pods that need much of another. */
function evenly({ free, allocatable }: NodeInfo, demands: readonly Demand[]): number {
  return sum(demands, ({ resource, amount }) => {
    const total = allocatable[resource];
    return (amount / total) * ((total - free[resource] + amount / 2) / total);
  });
}

/** Fills one node before the next, which keeps whole nodes for large pods. */
function tightly({ free, allocatable }: NodeInfo, demands: readonly Demand[]): number {
  return sum(demands, ({ resource, amount }) => ((free[resource] - amount) / allocatable[resource]) ** 2);
}

export const HEURISTICS: readonly Heuristic[] = [
  { confinedFirst: false, costOn: evenly },
  { confinedFirst: true, costOn: tightly },
  { confinedFirst: true, costOn: evenly },
  { confinedFirst: false, costOn: tightly },
];

/** A pod's size as its share of each resource that there is, or that is asked for if that is more. */
export function sizing(
  counts: ReadonlyMap<PodSet, number>,
  { nodes, resources }: ClusterState,
): (template: PodTemplate) => number {
  const asked: ResourceVector = [];
  for (const [{ template }, count] of counts) addDemands(asked, template.demands, count);
  const totals = resources.names.map((_, resource) =>
    Math.max(
      asked[resource] ?? 0,
      sum(nodes, ({ allocatable }) => allocatable[resource] ?? 0),
    ),
  );
  return ({ demands }) => sum(demands, ({ resource, amount }) => amount / totals[resource]);
}

/**
 * Places so many pods of each set, each through the scheduler's filters, and never moves one. Gives them in the order in
 * which they landed.
 */
export function packGreedily(
  counts: ReadonlyMap<PodSet, number>,
  heuristic: Heuristic,
  simulation: Simulation,
): PodInfo[] {
  const { cluster } = simulation;
  const sizeOf = sizing(counts, cluster);
  const reaches = new Map<ClassTest, number>();
  let waiting = sortedBy(counts.keys(), (set) => {
    const { template } = set;
    const { nodeTest } = cluster.rulesOf(template);
    const reach = memo(reaches, nodeTest, () => cluster.nodes.filter((node) => nodeTest.passes(node)).length);
    const isBound =
      cluster.awaitedBy(template).length + exclusionsOf(template, cluster).length + set.podAt(0).claims.length > 0;
    return heuristic.confinedFirst ? [reach, -Number(isBound), -sizeOf(template)] : [-sizeOf(template), reach];
  });
  const landed: PodInfo[] = [];
  // A pod may be waiting for one that comes later.
  for (let before = -1; before < landed.length;) {
    before = landed.length;
    for (const set of waiting) for (const pod of fill(set, counts.get(set)!, heuristic, simulation)) landed.push(pod);
    waiting = waiting.filter(
      (set) => set.running.length < counts.get(set)! && cluster.awaitedBy(set.template).length > 0,
    );
  }
  return landed;
}

function fill(set: PodSet, count: number, { costOn }: Heuristic, { cluster, scheduler }: Simulation): PodInfo[] {
  const { demands } = set.template;
  let fit = PodFit.of(set.podAt(0), cluster);
  const ranked = cluster.nodes
    .filter((node) => fit.mayYetPass(node))
    .map((node) => ({ node, cost: costOn(node, demands) }))
    .sort((left, right) => left.cost - right.cost);
  const landed: PodInfo[] = [];
  for (let ordinal = 0, misses = 0; ordinal < count && misses < MAX_MISSES; ordinal++) {
    const pod = set.podAt(ordinal);
    if (pod.node) continue;
    if (cluster.quotas.exceeded(pod.template.charges)) break;
    fit = PodFit.of(pod, cluster);
    const at = ranked.findIndex(({ node }) => fit.passes(node));
    // The scheduler may yet preempt, or have a pool grow.
    if (at >= 0) {
      cluster.bind(pod, ranked.splice(at, 1)[0].node);
    } else if (!scheduler.schedule(pod)) {
      if (set.hasLikePods || set.startsInOrder) break;
      misses++;
      continue;
    }
    landed.push(pod);
    const node = pod.node!;
    if (!fit.mayYetPass(node)) continue;
    const cost = costOn(node, demands);
    const next = ranked.findIndex((other) => other.cost > cost);
    ranked.splice(next < 0 ? ranked.length : next, 0, { node, cost });
  }
  return landed;
}
