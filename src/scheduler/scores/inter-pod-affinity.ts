import { MAX_SCORE, Scorer } from './scorer';
import { PodSelection } from '../pod-selections';
import { DomainCounter } from '../topology';

/** The pod's own preferences, and those that running pods have about it, scaled between the worst node and the best. */
export const interPodAffinity: Scorer = {
  name: 'InterPodAffinity',
  weight: 2,
  score(scores, template, nodes, cluster) {
    const { preferences } = cluster.rulesOf(template);
    if (preferences.length === 0 && !template.groups.some(hasAttractors)) return false;
    scores.fill(0, 0, nodes.length);
    const pull = (counter: DomainCounter, weight: number) => {
      for (let at = 0; counter.counts.size > 0 && at < nodes.length; at++) scores[at] += weight * counter.at(nodes[at]);
    };
    for (const { rule, weight } of preferences) pull(rule.counter, weight);
    for (const { attractors } of template.groups) for (const counter of attractors) pull(counter, 1);
    let lowest = Infinity;
    let highest = -Infinity;
    for (let at = 0; at < nodes.length; at++) {
      lowest = Math.min(lowest, scores[at]);
      highest = Math.max(highest, scores[at]);
    }
    for (let at = 0; at < nodes.length; at++) {
      scores[at] = highest === lowest ? 0 : Math.trunc(MAX_SCORE * ((scores[at] - lowest) / (highest - lowest)));
    }
    return true;
  },
};

function hasAttractors({ attractors }: PodSelection): boolean {
  return attractors.length > 0;
}
