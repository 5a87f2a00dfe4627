import { StaticFilter } from './filter';
import { own } from '../../kube/labels';
import {
  enforcedNodeAffinity,
  formatRequirement,
  nodeSelectorMatches,
  podSelectsNode,
  requiredNodeAffinity,
  requirementsOf,
  valueMeets,
} from '../../kube/selectors';
import { PodSpec, Requirement } from '../../kube/types';
import { NodeTraits } from '../node-info';

export const nodeAffinity: StaticFilter = {
  name: 'NodeAffinity',
  passes: (spec, node) => nodeSelectorMatches(enforcedNodeAffinity(spec), node) && podSelectsNode(spec, node),
  reject(spec, node) {
    const { schedulerName, addedAffinity } = spec.profile ?? {};
    return nodeSelectorMatches(enforcedNodeAffinity(spec), node)
      ? {
          reasons: ["node(s) didn't match Pod's node affinity/selector"],
          detail: () => `not selected: the workload requires ${unmetRequirements(spec, node)}`,
        }
      : {
          reasons: ["node(s) didn't match scheduler-enforced node affinity"],
          detail: () =>
            `not selected: the addedAffinity of ${schedulerName} requires ${unmetRequirements({ affinity: { nodeAffinity: addedAffinity } }, node)}`,
        };
  },
};

function unmetRequirements(spec: PodSpec, node: NodeTraits): string {
  const unmet = (requirements: readonly Requirement[] = []) =>
    requirements.filter((each) => !valueMeets(each, own(node.labels, each.key)));
  const all = (requirements: readonly Requirement[]) => requirements.map(formatRequirement).join(' and ');
  const affinity = requiredNodeAffinity(spec);
  const alternatives = nodeSelectorMatches(affinity, node)
    ? []
    : (affinity?.nodeSelectorTerms ?? []).map(
        ({ matchExpressions, matchFields = [] }) =>
          all([...unmet(matchExpressions), ...matchFields.filter((field) => !valueMeets(field, node.name))]) ||
          'an empty term, which matches no node',
      );
  return [all(unmet(requirementsOf({ matchLabels: spec.nodeSelector }))), [...new Set(alternatives)].join(', or ')]
    .filter(Boolean)
    .join(' and ');
}

/** Upstream's PreFilter: if every term names its nodes in `matchFields`, no other node is looked at. */
export function namedNodes(spec: PodSpec): Set<string> | undefined {
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [];
  const namesByTerm = terms.map(({ matchFields = [] }) =>
    matchFields.filter(({ operator }) => operator === 'In').map(({ values = [] }) => values),
  );
  if (terms.length === 0 || namesByTerm.some((lists) => lists.length === 0)) return undefined;
  return new Set(namesByTerm.flatMap((lists) => lists[0].filter((name) => lists.every((list) => list.includes(name)))));
}
