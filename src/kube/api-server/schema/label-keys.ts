/**
 * `matchLabelKeys`: when a Pod is created, each key that it has a label for is added to the selector beside the list.
 */

import { own } from '../../labels';
import { isGateOn } from '../../releases';
import { Labels, LabelSelector, PodAffinity, PodSpec } from '../../types';
import { Site } from '../site';
import { quote } from '../wording';

/** Without the gate, the scheduler merges a spread constraint's keys, and the API server allows no overlap at all. */
function mergesSpreadKeys(at: Site): boolean {
  return isGateOn('MatchLabelKeysInPodTopologySpreadSelectorMerge', at);
}

interface Keyed {
  readonly labelSelector?: LabelSelector;
  readonly matchLabelKeys?: readonly string[];
  readonly mismatchLabelKeys?: readonly string[];
}

function usesOf(key: string, { matchLabels, matchExpressions = [] }: LabelSelector): number {
  return (
    Number(own(matchLabels, key) !== undefined) +
    matchExpressions.filter((requirement) => requirement.key === key).length
  );
}

function overlap(key: string): string {
  return `${quote(key)} is in both matchLabelKeys and labelSelector: remove it from one of them`;
}

export function checkLabelKeys(
  { labelSelector, matchLabelKeys, mismatchLabelKeys }: Keyed,
  at: Site,
  usesAllowed = 1,
): void {
  if (!labelSelector) {
    if (matchLabelKeys?.length) at.refuse('matchLabelKeys', 'needs a labelSelector beside it');
    if (mismatchLabelKeys?.length) at.refuse('mismatchLabelKeys', 'needs a labelSelector beside it');
    return;
  }
  matchLabelKeys?.forEach((key, index) => {
    if (usesOf(key, labelSelector) > usesAllowed) at.refuse(`matchLabelKeys[${index}]`, overlap(key));
    if (mismatchLabelKeys?.includes(key)) {
      at.refuse(`matchLabelKeys[${index}]`, `${quote(key)} is in mismatchLabelKeys too: remove it from one of them`);
    }
  });
}

export function checkSpreadLabelKeys(constraint: Keyed, at: Site): void {
  checkLabelKeys(constraint, at, mergesSpreadKeys(at) ? 1 : 0);
}

/**
 * After the merge, a key may be in the selector only once. `addedKeys` are the labels that the Pod's controller adds.
 */
export function checkMergedLabelKeys(
  spec: PodSpec,
  labels: Labels | undefined,
  addedKeys: readonly string[],
  at: Site,
): void {
  const { affinity: { podAffinity, podAntiAffinity } = {}, topologySpreadConstraints } = spec;
  if (!podAffinity && !podAntiAffinity && !topologySpreadConstraints?.some((constraint) => constraint.matchLabelKeys)) {
    return;
  }
  const check = ({ labelSelector = {}, matchLabelKeys }: Keyed, fieldOf: () => string): void =>
    matchLabelKeys?.forEach((key, index) => {
      if (own(labels, key) === undefined && !addedKeys.includes(key)) return;
      const field = (): string => `${fieldOf()}.matchLabelKeys[${index}]`;
      if (usesOf(key, labelSelector) > 0) at.refuse(field(), overlap(key));
      else if (matchLabelKeys.indexOf(key) < index) at.refuse(field(), `${quote(key)} is listed twice`);
    });
  const checkTerms = (name: string, affinity: PodAffinity | undefined): void => {
    affinity?.requiredDuringSchedulingIgnoredDuringExecution?.forEach((term, index) => {
      check(term, () => `affinity.${name}.requiredDuringSchedulingIgnoredDuringExecution[${index}]`);
    });
    affinity?.preferredDuringSchedulingIgnoredDuringExecution?.forEach(({ podAffinityTerm }, index) => {
      check(
        podAffinityTerm,
        () => `affinity.${name}.preferredDuringSchedulingIgnoredDuringExecution[${index}].podAffinityTerm`,
      );
    });
  };
  checkTerms('podAffinity', podAffinity);
  checkTerms('podAntiAffinity', podAntiAffinity);
  if (!mergesSpreadKeys(at)) return;
  topologySpreadConstraints?.forEach((constraint, index) =>
    check(constraint, () => `topologySpreadConstraints[${index}]`),
  );
}
