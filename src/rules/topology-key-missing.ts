import { Rule } from './rule';
import { describeNodes, isLanding } from './shared/nodes';
import { PlacedTerm, placedTerms } from './shared/terms';
import { NodeKind } from '../analysis/eligibility';
import { groupBy, memo } from '../kube/collections';
import { nearest } from '../kube/nearest';
import { allPodTerms } from '../kube/pod-terms';
import { podField } from '../workloads/field-map';

export const topologyKeyMissing: Rule = {
  id: 'topology-key-missing',
  check(analysis) {
    const kinds = analysis.eligibility.everyKind;
    const advice = new Map<string, string | false>();
    const adviceOn = (key: string) =>
      memo(advice, key, () => kinds.some((kind) => lacks(kind, key)) && advise(key, kinds));
    const exposed = analysis.outcomes.filter(({ workload }) =>
      allPodTerms(workload.written).some(({ topologyKey }) => adviceOn(topologyKey)),
    );
    return exposed.filter(isLanding).flatMap(({ workload, set, shortage }) => {
      const eligible = analysis.eligibility.of(set);
      return [...groupBy(placedTerms(workload.written), ({ term }) => term.topologyKey)].flatMap(([key, terms]) => {
        const unlabelled = eligible.filter((kind) => lacks(kind, key));
        const barring = terms.find(bars);
        // A shortage tells of the nodes that are barred already.
        if (unlabelled.length === 0 || (barring && shortage)) return [];
        const { purpose, field } = barring ?? terms[0];
        return [
          {
            workload,
            aspect: key,
            field: podField(workload, `${field}.topologyKey`),
            message: `Its ${purpose} goes by the label ${key}, which is missing from ${describeNodes(unlabelled)}. ${barring ? 'Its pods cannot land there.' : 'It has no effect there.'}`,
            hints: [adviceOn(key) || advise(key, kinds)],
          },
        ];
      });
    });
  },
};

/** A label that a pool leaves open is set at launch for the pod that needs it. */
function lacks({ node, group, members }: NodeKind, key: string): boolean {
  return (
    !Object.hasOwn(node.labels, key) &&
    (members.length > 0 || !group.recipe?.openLabels.some((open) => open.key === key))
  );
}

function bars({ purpose, isHard }: PlacedTerm): boolean {
  return isHard && purpose !== 'anti-affinity';
}

function advise(key: string, kinds: readonly NodeKind[]): string {
  const known = new Set(kinds.flatMap(({ node }) => Object.keys(node.labels)));
  const lastPart = (text: string) => text.slice(text.indexOf('/') + 1);
  const guess = known.has(key)
    ? undefined
    : (nearest(key, known) ?? [...known].find((other) => lastPart(other) === lastPart(key)));
  return guess ? `Did you mean ${guess}?` : 'Label those nodes, or use a key that they have.';
}
