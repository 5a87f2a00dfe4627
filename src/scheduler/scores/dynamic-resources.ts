import { normalize, Scorer } from './scorer';
import { MAX_ALTERNATIVES } from '../../kube/devices';
import { SINCE } from '../../kube/releases';

/** Prefers the node on which a request's `firstAvailable` gets an earlier alternative. */
export const dynamicResources: Scorer = {
  name: 'DynamicResources',
  weight: 2,
  score(scores, { devices }, nodes, cluster) {
    if (!devices || cluster.minor < SINCE.scoresAlternatives) return false;
    const choices = devices.needs.claims.flatMap(({ requests }) => requests.filter(({ length }) => length > 1));
    if (choices.length === 0) return false;
    for (let at = 0; at < nodes.length; at++) {
      const { picks = [] } = cluster.devices!.attempt(devices.needs, nodes[at]);
      scores[at] = 0;
      for (const alternatives of choices) {
        const taken = alternatives.findIndex((each) => picks.some(({ alternative }) => alternative === each));
        if (taken >= 0) scores[at] += MAX_ALTERNATIVES - taken;
      }
    }
    return normalize(scores, nodes.length);
  },
};
