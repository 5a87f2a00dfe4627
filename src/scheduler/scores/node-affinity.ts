import { normalize, Scorer } from './scorer';
import { termMatches } from '../../kube/selectors';
import { PodSpec, PreferredSchedulingTerm } from '../../kube/types';
import { NodeTraits } from '../node-info';

export function nodePreferences(spec: PodSpec): readonly PreferredSchedulingTerm[] | undefined {
  return spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
}

export function preferenceFor(spec: PodSpec, node: NodeTraits): number {
  return weightMet(nodePreferences(spec), node);
}

function weightMet(terms: readonly PreferredSchedulingTerm[] | undefined, node: NodeTraits): number {
  let total = 0;
  for (const { weight, preference } of terms ?? []) {
    if (preference && termMatches(preference, node)) total += weight;
  }
  return total;
}

export const nodeAffinity: Scorer = {
  name: 'NodeAffinity',
  weight: 2,
  score(scores, { spec }, nodes) {
    const added = spec.profile?.addedAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
    if (!nodePreferences(spec) && !added) return false;
    for (let at = 0; at < nodes.length; at++) scores[at] = preferenceFor(spec, nodes[at]) + weightMet(added, nodes[at]);
    normalize(scores, nodes.length);
    return true;
  },
};
