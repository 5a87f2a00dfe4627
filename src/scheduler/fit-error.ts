import { ClusterState } from './cluster-state';
import { deviceObstacleOf } from './filters/dynamic-resources';
import { namedNodes } from './filters/node-affinity';
import { PodFit } from './pod-fit';
import { PodInfo } from './pod-info';
import { tally } from '../kube/collections';
import { HOSTNAME_LABEL } from '../kube/labels';
import { SINCE } from '../kube/releases';

/** What the scheduler says of a pod that fits no node, without the part about preemption. */
export function schedulerMessage(pod: PodInfo, cluster: ClusterState): string {
  const why = reasons(pod, cluster);
  return `0/${cluster.nodes.length} nodes are available${why && `: ${why}`}.`;
}

function reasons(pod: PodInfo, cluster: ClusterState): string {
  if (cluster.nodes.length === 0) return 'no nodes available to schedule pods';
  const byAffinity = pod.target ? new Set([pod.target.name]) : namedNodes(pod.template.spec);
  if (byAffinity?.size === 0) return 'pod affinity terms conflict';
  const obstacles = pod.claims.flatMap(({ obstacle }) => obstacle?.reason ?? []);
  if (obstacles.length > 0) return obstacles.find((reason) => reason.endsWith('not found')) ?? obstacles[0];
  const ofDevices = deviceObstacleOf(pod, cluster);
  if (ofDevices) return ofDevices.reason;

  const byVolumes = cluster.minor < SINCE.volumesDoNotNarrowNodes ? hostsOfVolumes(pod) : undefined;
  if (byVolumes && ![...byVolumes].some((name) => byAffinity?.has(name) ?? true)) {
    return `node(s) didn't satisfy ${byAffinity ? 'plugin(s) [NodeAffinity VolumeBinding] simultaneously' : 'plugin VolumeBinding'}`;
  }
  const narrowedOut =
    cluster.minor >= SINCE.countsNarrowedNodes ? ["node(s) didn't satisfy plugin(s) [NodeAffinity]"] : [];
  const fit = new PodFit(pod, cluster);
  const counts = new Map<string, number>();
  for (const node of cluster.nodes) {
    const isLookedAt = byAffinity?.has(node.name) !== false && byVolumes?.has(node.name) !== false;
    for (const reason of isLookedAt ? (fit.firstFailure(node)?.rejection.reasons ?? []) : narrowedOut) {
      tally(counts, reason, 1);
    }
  }
  return [...counts]
    .map(([reason, count]) => `${count} ${reason}`)
    .sort()
    .join(', ');
}

/** The hostnames that all of a pod's local volumes name; undefined if it has none. */
function hostsOfVolumes({ claims }: PodInfo): Set<string> | undefined {
  const lists = claims
    .map(
      ({ volume }) =>
        volume?.spec?.nodeAffinity?.required?.nodeSelectorTerms?.flatMap(
          ({ matchExpressions = [] }) => matchExpressions,
        ) ?? [],
    )
    .map((requirements) =>
      requirements.flatMap(({ key, operator, values = [] }) =>
        key === HOSTNAME_LABEL && operator === 'In' ? values : [],
      ),
    )
    .filter((hosts) => hosts.length > 0);
  return lists.length > 0
    ? new Set(lists[0].filter((host) => lists.every((hosts) => hosts.includes(host))))
    : undefined;
}
