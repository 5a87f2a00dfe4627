import { ClusterState } from './cluster-state';
import { dynamicResources } from './filters/dynamic-resources';
import { NodeInfo } from './node-info';
import { PodFit } from './pod-fit';
import { outranks, PodInfo } from './pod-info';
import { sortedBy, sum } from '../kube/collections';

export interface Preemption {
  readonly node: NodeInfo;
  /** Most important first. */
  readonly victims: readonly PodInfo[];
}

interface Reach {
  /** Stop looking after this many nodes are found. */
  readonly most?: number;
  readonly spares?: (pod: PodInfo) => boolean;
}

/** Upstream's offset, which makes every priority positive, so that more victims never sum to less. */
const PRIORITY_OFFSET = 2 ** 31;

export function mayPreempt(pod: PodInfo, cluster: ClusterState): boolean {
  return cluster.lowestPriority < pod.template.priority;
}

/** The ways in which a pod could take a node from lesser pods, in the order in which the scheduler prefers them. */
export function preemptionsFor(
  pod: PodInfo,
  cluster: ClusterState,
  { most = Infinity, spares }: Reach = {},
): Preemption[] {
  if (!mayPreempt(pod, cluster)) return [];
  const { nodeTest } = cluster.rulesOf(pod.template);
  const found: Preemption[] = [];
  for (const node of pod.target ? [pod.target] : cluster.nodes) {
    const victims = nodeTest.passes(node) && node.health === 'ready' ? victimsOn(node, pod, cluster, spares) : [];
    if (victims.length > 0 && found.push({ node, victims }) >= most) break;
  }
  return sortedBy(found, costOf);
}

/** The nodes that the scheduler may nominate. Among equals it goes by when the victims started, which is not known. */
export function nominees(pod: PodInfo, cluster: ClusterState): NodeInfo[] {
  const all = preemptionsFor(pod, cluster);
  return all.filter((each) => `${costOf(each)}` === `${costOf(all[0])}`).map(({ node }) => node);
}

function costOf({ victims }: Preemption): number[] {
  return [
    victims[0].template.priority,
    sum(victims, ({ template }) => template.priority + PRIORITY_OFFSET),
    victims.length,
  ];
}

/** Takes every lesser pod off the node, then gives back as many as the pod can bear, most important first. */
function victimsOn(node: NodeInfo, pod: PodInfo, cluster: ClusterState, spares: Reach['spares']): PodInfo[] {
  const lesser = sortedBy(
    node.pods.filter((other) => outranks(pod.template, other.template) && !spares?.(other)),
    ({ template }) => [-template.priority, template.id],
  );
  if (lesser.length === 0 || (pod.template.devices && !hasDevicesFor(pod, node, lesser, cluster))) return [];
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
