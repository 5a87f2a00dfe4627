import { Observation, Rule } from './rule';
import { PlacedTerm, placedTerms } from './shared/terms';
import { Analysis } from '../analysis/analysis';
import { Workload } from '../input/workload';
import { groupBy } from '../kube/collections';
import { formatLabels, own } from '../kube/labels';
import { nearest } from '../kube/nearest';
import { queryMatches, queryOf } from '../kube/pod-query';
import { allPodTerms, PodTerm } from '../kube/pod-terms';
import { formatSelector, requirementsOf, selects, valueMeets } from '../kube/selectors';
import { PodAffinityTerm } from '../kube/types';
import { podField } from '../workloads/field-map';

export const selectorMatchesNothing: Rule = {
  id: 'selector-matches-nothing',
  check: (analysis) =>
    analysis.outcomes
      .filter(({ workload, set }) => set && looksAtOthers(workload))
      .flatMap(({ workload }) => {
        const idle = placedTerms(workload.written).filter((placed) => isIdle(placed, workload, analysis));
        return [...groupBy(idle, ({ term }) => formatSelector(term.labelSelector)).values()].map(([first]) =>
          describe(first, workload),
        );
      }),
};

function looksAtOthers(workload: Workload): boolean {
  return allPodTerms(workload.written).some((term) => !plainlySelectsOwn(term, workload));
}

/** The usual case, told without a look at other pods. */
function plainlySelectsOwn(term: PodAffinityTerm, { labels }: Workload): boolean {
  return !term.namespaces && !term.namespaceSelector && selects(term.labelSelector, labels) && !isEmpty(term);
}

function isEmpty({ labelSelector, matchLabelKeys }: PodTerm): boolean {
  return (
    Object.keys(labelSelector?.matchLabels ?? {}).length === 0 &&
    !labelSelector?.matchExpressions?.length &&
    !matchLabelKeys?.length
  );
}

function isIdle({ term, purpose, isHard }: PlacedTerm, workload: Workload, { model }: Analysis): boolean {
  // Required affinity with no target is `unschedulable`, or `unverified`. `mismatchLabelKeys` is about pods that may
  // come later.
  if ((purpose === 'pod affinity' && isHard) || ('mismatchLabelKeys' in term && term.mismatchLabelKeys?.length)) {
    return false;
  }
  if (!term.labelSelector || (purpose === 'topology spread' && isEmpty(term))) return true;
  const query = queryOf(term, workload);
  if (queryMatches(query, workload, model.namespaces) || model.pods.selectedBy(query).length > 0) return false;
  return (
    !model.partial || purpose === 'topology spread' || (purpose === 'anti-affinity' && meansOwnPods(term, workload))
  );
}

/** Whether it seems meant for the workload's own pods: it nearly matches them, and nothing else keeps them apart. */
function meansOwnPods(term: PodAffinityTerm, workload: Workload): boolean {
  const { labels, replicas, maxReplicas, written, namespace } = workload;
  const looksElsewhere = term.namespaceSelector || term.namespaces?.some((other) => other !== namespace);
  const isKeptApart = allPodTerms(written).some(
    (other) => other.topologyKey === term.topologyKey && plainlySelectsOwn(other, workload),
  );
  if (looksElsewhere || isKeptApart || (maxReplicas ?? replicas) < 2) return false;
  return requirementsOf(term.labelSelector!).every((requirement) => {
    const actual = own(labels, requirement.key);
    const isOwn = (value: string) =>
      value === workload.name ||
      Object.values(labels).includes(value) ||
      (actual !== undefined && areAlike(value, actual));
    return valueMeets(requirement, actual) || (requirement.operator === 'In' && requirement.values!.some(isOwn));
  });
}

/** A misspelling, or the same name with something before or after it. */
function areAlike(left: string, right: string): boolean {
  return (
    nearest(left, [right]) !== undefined || `-${left}-`.includes(`-${right}-`) || `-${right}-`.includes(`-${left}-`)
  );
}

function selectorKey({ labelSelector = {} }: PodTerm): string {
  const parts = requirementsOf(labelSelector).map(({ key, operator, values = [] }) => [
    key,
    operator,
    ...[...values].sort(),
  ]);
  return parts.sort().join(' ');
}

function describe({ term, purpose, field }: PlacedTerm, workload: Workload): Observation {
  const { namespaces, namespaceSelector } = queryOf(term, workload);
  const where = namespaceSelector ? 'the namespaces that it selects' : `namespace ${namespaces.join(' or ')}`;
  const fault = !term.labelSelector
    ? 'has no labelSelector, and so matches no pod'
    : purpose === 'topology spread' && isEmpty(term)
      ? 'has an empty labelSelector, for which the scheduler counts no pod'
      : `selects ${formatSelector(term.labelSelector)}, which matches no pod in ${where}`;
  const labels = formatLabels(workload.part.template.metadata?.labels ?? {});
  return {
    workload,
    aspect: selectorKey(term),
    field: podField(workload, term.labelSelector ? `${field}.labelSelector` : field),
    message: `Its ${purpose} ${fault}. It has no effect.`,
    hints:
      purpose === 'pod affinity' || !labels
        ? undefined
        : [`If it means its own pods: they have ${labels}, in namespace ${workload.namespace}.`],
  };
}
