import { Rule } from './rule';
import { describeNodes } from './shared/nodes';
import { NodeKind } from '../analysis/eligibility';
import { groupBy, memo } from '../kube/collections';
import { formatRequirement, isExclusion, requiredNodeAffinity, termMatches } from '../kube/selectors';
import { NodeSelectorTerm, Requirement } from '../kube/types';
import { listed } from '../kube/wording';
import { podField } from '../workloads/field-map';

export const affinityExcludesNothing: Rule = {
  id: 'affinity-excludes-nothing',
  check({ outcomes, eligibility }) {
    const messages = new Map<string, string[]>();
    return outcomes
      .filter(({ workload }) => requiredNodeAffinity(workload.written))
      .flatMap(({ workload, set }) => {
        const terms = requiredNodeAffinity(workload.written)?.nodeSelectorTerms?.filter((term) =>
          requirementsIn(term).some(isExclusion),
        );
        if (!set || !terms || terms.length < 2) return [];
        // Terms that ask for different things are true alternatives.
        const find = () =>
          [...groupBy(terms, (term) => textsOf(term, false).sort().join()).values()].flatMap(
            (alike) => cancellation(alike, eligibility.all(set)) ?? [],
          );
        return memo(messages, JSON.stringify(terms), find)
          .slice(0, 1)
          .map((message) => ({
            workload,
            field: podField(
              workload,
              'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms',
            ),
            message,
            hints: ['Put the exclusions in one term, whose expressions must all hold.'],
          }));
      });
  },
};

/**
 * The message, if the terms' exclusions cancel each other out. Separate terms are the right way to avoid nodes that have
 * all of the labels at once, so they pass if there is such a node.
 */
function cancellation(terms: readonly NodeSelectorTerm[], kinds: readonly NodeKind[]): string | undefined {
  if (terms.length < 2) return undefined;
  const { matchExpressions = [], matchFields = [] } = terms[0];
  const asked = {
    matchExpressions: matchExpressions.filter((each) => !isExclusion(each)),
    matchFields: matchFields.filter((each) => !isExclusion(each)),
  };
  const candidates = requirementsIn(asked).length === 0 ? kinds : kinds.filter(({ node }) => termMatches(asked, node));
  const meant = candidates.filter(({ node }) => terms.some((term) => !termMatches(term, node)));
  const excludesSome = meant.some(({ node }) => !terms.some((term) => termMatches(term, node)));
  if (excludesSome || (meant.length === 0 && !neverFailTogether(terms))) return undefined;
  return (
    `${listed(terms.map((term) => textsOf(term, true).join(',')))} are in separate terms, and a node has to meet only one. ` +
    `They exclude no node${meant.length > 0 ? `, not even ${describeNodes(meant)}` : ''}.`
  );
}

/** Whether the terms rule out different values of one label. A node has only one value, so it always meets some term. */
function neverFailTogether(terms: readonly NodeSelectorTerm[]): boolean {
  const [first, ...rest] = terms.flatMap((term) => requirementsIn(term).filter(isExclusion));
  return (
    [first, ...rest].every(({ key, operator }) => key === first.key && operator === 'NotIn') &&
    !first.values?.some((value) => rest.every(({ values }) => values?.includes(value)))
  );
}

function requirementsIn({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): Requirement[] {
  return [...matchExpressions, ...matchFields];
}

function textsOf(term: NodeSelectorTerm, exclusions: boolean): string[] {
  return requirementsIn(term)
    .filter((each) => isExclusion(each) === exclusions)
    .map(formatRequirement);
}
