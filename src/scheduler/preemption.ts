import { ClusterState } from './cluster-state';
import { dynamicResources } from './filters/dynamic-resources';
import { nodeResourcesFit } from './filters/node-resources-fit';
import { NodeInfo } from './node-info';
import { PodFit } from './pod-fit';
import { outranks, PodInfo, standingOf } from './pod-info';
import { addDemands, Demand, hasRoom } from './resource-vector';
import { compareRanks, sortedBy, sum } from '../kube/collections';
import { FULLY_SCORED_NODES } from '../limits';

export interface Preemption {
  readonly node: NodeInfo;
  /** Most important first. */
  readonly victims: readonly PodInfo[];
}

type Spares = (pod: PodInfo) => boolean;

/** Upstream's offset, which makes every priority positive, so that more victims never sum to less. */
const PRIORITY_OFFSET = 2 ** 31;

export function mayPreempt(pod: PodInfo, cluster: ClusterState): boolean {
  return cluster.lowestPriority < pod.template.priority;
}

/** The ways in which a pod could take a node from lesser pods, in the order in which the scheduler prefers them. */
export function preemptionsFor(pod: PodInfo, cluster: ClusterState, spares?: Spares): Preemption[] {
  if (!mayPreempt(pod, cluster)) return [];
  const victimsOn = victimSelector(pod, cluster, spares);
  const all = candidatesFor(pod, cluster).map((node) => ({ node, victims: victimsOn(node) }));
  return sortedBy(
    all.filter(({ victims }) => victims.length > 0),
    ({ victims }) => costOf(prioritiesOf(victims)),
  );
}

/** The one that the scheduler prefers, of as many as it looks at. */
export function bestPreemptionFor(pod: PodInfo, cluster: ClusterState, spares?: Spares): Preemption | undefined {
  if (!mayPreempt(pod, cluster)) return undefined;
  const victimsOn = victimSelector(pod, cluster, spares);
  let best: Preemption | undefined;
  let seen = 0;
  for (const node of candidatesFor(pod, cluster)) {
    const mayBeBetter = !best || isCheaper([node.lowestPriority!], best.victims);
    const victims = mayBeBetter ? victimsOn(node) : undefined;
    if (victims?.length === 0) continue;
    if (victims && (!best || isCheaper(prioritiesOf(victims), best.victims))) best = { node, victims };
    if (++seen === FULLY_SCORED_NODES) break;
  }
  return best;
}

function candidatesFor({ template, target }: PodInfo, cluster: ClusterState): NodeInfo[] {
  const { nodeTest } = cluster.rulesOf(template);
  return (target ? [target] : cluster.nodes).filter((node) => {
    node.lowestPriority ??= node.pods.reduce((lowest, pod) => Math.min(lowest, standingOf(pod.template)), Infinity);
    return node.lowestPriority < template.priority && node.health === 'ready' && nodeTest.passes(node);
  });
}

/** The nodes that the scheduler may nominate. Among equals it goes by when the victims started, which is not known. */
export function nominees(pod: PodInfo, cluster: ClusterState): NodeInfo[] {
  const all = preemptionsFor(pod, cluster);
  return all.filter(({ victims }) => !isCheaper(prioritiesOf(all[0].victims), victims)).map(({ node }) => node);
}

function prioritiesOf(victims: readonly PodInfo[]): number[] {
  return victims.map(({ template }) => template.priority);
}

/** @param priorities Of the victims, highest first. */
function costOf(priorities: readonly number[]): number[] {
  return [priorities[0], sum(priorities, (priority) => priority + PRIORITY_OFFSET), priorities.length];
}

function isCheaper(priorities: readonly number[], victims: readonly PodInfo[]): boolean {
  const highest = victims[0].template.priority;
  return priorities[0] === highest
    ? compareRanks(costOf(priorities), costOf(prioritiesOf(victims))) < 0
    : priorities[0] < highest;
}

/** Takes every lesser pod off the node, then gives back as many as the pod can bear, most important first. */
function victimSelector(pod: PodInfo, cluster: ClusterState, spares?: Spares): (node: NodeInfo) => PodInfo[] {
  const { demands } = pod.template;
  const others = cluster.profile.filters.filter((each) => each !== nodeResourcesFit && each.prepare(pod, cluster));
  const views = others.map(({ reads }) => reads.nodes([pod], cluster));
  const fitBesideRoom = new PodFit(pod, cluster, others);
  return (node) => {
    const lesser = node.pods.filter((other) => outranks(pod.template, other.template) && !spares?.(other));
    if (lesser.length === 0 || (pod.template.devices && !hasDevicesFor(pod, node, lesser, cluster))) return [];
    lesser.sort(({ template: left }, { template: right }) => right.priority - left.priority || left.id - right.id);
    if (views.some(({ room, minds }) => room ?? (minds && lesser.some(minds)))) {
      return victimsByTrial(node, lesser, pod, cluster);
    }
    return fitBesideRoom.passes(node) ? victimsByRoom(node, lesser, demands) : [];
  };
}

/** The usual case: the lesser pods are in the way only by the room that they take. */
function victimsByRoom(node: NodeInfo, lesser: readonly PodInfo[], demands: readonly Demand[]): PodInfo[] {
  const room = [...node.free];
  for (const { template } of lesser) addDemands(room, template.demands, 1);
  if (!hasRoom(room, demands)) return [];
  return lesser.filter(({ template }) => {
    if (hasRoom(addDemands(room, template.demands, -1), demands)) return false;
    addDemands(room, template.demands, 1);
    return true;
  });
}

function victimsByTrial(node: NodeInfo, lesser: readonly PodInfo[], pod: PodInfo, cluster: ClusterState): PodInfo[] {
  const fits = () => new PodFit(pod, cluster).passes(node);
  return cluster.journal.tentatively(() => {
    lesser.forEach((victim) => cluster.unbind(victim));
    if (!fits()) return [];
    return lesser.filter((victim) => {
      cluster.bind(victim, node);
      if (fits()) return false;
      cluster.unbind(victim);
      return true;
    });
  });
}

/** The scheduler preempts no pod for its devices. Only those that any pod may displace give theirs up. */
function hasDevicesFor(pod: PodInfo, node: NodeInfo, lesser: readonly PodInfo[], cluster: ClusterState): boolean {
  return cluster.journal.tentatively(() => {
    for (const victim of lesser) if (victim.template.displaceable) cluster.unbind(victim);
    return new PodFit(pod, cluster, [dynamicResources]).passes(node);
  });
}
