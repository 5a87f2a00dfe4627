import { dynamicResources } from './dynamic-resources';
import { interPodAffinity } from './inter-pod-affinity';
import { nodeAffinity } from './node-affinity';
import { balancedAllocation, leastAllocated } from './node-resources';
import { podTopologySpread } from './pod-topology-spread';
import { Scorer } from './scorer';
import { scoringBy } from './scoring-strategy';
import { taintToleration } from './taint-toleration';
import { memo } from '../../kube/collections';
import { own } from '../../kube/labels';
import { ProfileSettings } from '../../kube/scheduler-profile';
import type { ClusterState } from '../cluster-state';
import { NodeInfo } from '../node-info';
import { PodTemplate } from '../pod-info';

export const SCORERS: readonly Scorer[] = [
  taintToleration,
  nodeAffinity,
  leastAllocated,
  podTopologySpread,
  interPodAffinity,
  dynamicResources,
  balancedAllocation,
];

const configured = new WeakMap<ProfileSettings, readonly Scorer[]>();

/** The score plugins as the pod's own profile has set them up. */
export function scorersFor({ spec: { profile } }: PodTemplate, cluster: ClusterState): readonly Scorer[] {
  const { scorers } = cluster.profile;
  return profile ? memo(configured, profile, () => configure(scorers, profile)) : scorers;
}

function configure(scorers: readonly Scorer[], profile: ProfileSettings): Scorer[] {
  return scorers
    .map((scorer) => ({
      name: scorer.name,
      weight: own(profile.scoreWeights, scorer.name) ?? scorer.weight,
      score: scorer === leastAllocated ? scoringBy(profile) : scorer.score,
    }))
    .filter(({ weight }) => weight > 0);
}

let totals = new Float64Array(0);
let scores = new Float64Array(0);

/** The weighted sum of every plugin's score, for each of the feasible nodes. The result is lent until the next call. */
export function totalScores(template: PodTemplate, nodes: readonly NodeInfo[], cluster: ClusterState): Float64Array {
  if (totals.length < nodes.length) [totals, scores] = [new Float64Array(nodes.length), new Float64Array(nodes.length)];
  for (let at = 0; at < nodes.length; at++) totals[at] = 0;
  const scorers = scorersFor(template, cluster);
  for (let plugin = 0; plugin < scorers.length; plugin++) {
    const scorer = scorers[plugin];
    if (!scorer.score(scores, template, nodes, cluster)) continue;
    for (let at = 0; at < nodes.length; at++) totals[at] += scorer.weight * scores[at];
  }
  return totals;
}
