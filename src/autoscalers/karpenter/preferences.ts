import { sortedBy } from '../../kube/collections';
import { requiredNodeAffinity } from '../../kube/selectors';
import { NodeSelectorTerm, PodSpec } from '../../kube/types';
import { AffinityRule, PodTemplate, SchedulingRules, SpreadRule } from '../../scheduler/pod-info';
import { nodePreferences } from '../../scheduler/scores/node-affinity';

/** What Karpenter requires of a pod's node in one try, beyond what the scheduler does. */
export interface Attempt {
  readonly terms: readonly NodeSelectorTerm[];
  readonly near: readonly AffinityRule[];
  readonly apart: readonly AffinityRule[];
  readonly spread: readonly SpreadRule[];
  readonly minds: 'every taint' | 'hard taints';
}

const PLAIN: Attempt = { terms: [], near: [], apart: [], spread: [], minds: 'every taint' };

/**
 * Karpenter first takes every preference as required, and the first of several node selector terms as the only one.
 * Each failure makes it give up one thing, in the order of the lists here.
 * @param hasSoftTaints Whether some pool has a `PreferNoSchedule` taint. Those are the last thing that it overlooks.
 */
export function attemptsFor({ spec }: PodTemplate, rules: SchedulingRules, hasSoftTaints: boolean): Attempt[] {
  const attempts = spec.affinity || spec.topologySpreadConstraints ? relaxations(spec, rules) : [PLAIN];
  if (!hasSoftTaints && attempts.at(-1)!.terms.length === 0) return attempts;
  return [...attempts, { ...PLAIN, spread: rules.hardSpread, minds: 'hard taints' }];
}

function relaxations(spec: PodSpec, rules: SchedulingRules): Attempt[] {
  const weighing = (sign: number) =>
    sortedBy(
      rules.preferences.filter(({ weight }) => sign * weight > 0),
      ({ weight }) => [-sign * weight],
    ).map(({ rule }) => rule);
  const required = [...(requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [])];
  const [near, apart] = [weighing(1), weighing(-1)];
  const preferred = sortedBy(nodePreferences(spec) ?? [], ({ weight }) => [-weight]).flatMap(
    ({ preference }) => preference ?? [],
  );
  // The scheduler's default spread is nothing to Karpenter.
  const soft = spec.topologySpreadConstraints?.some(({ isDefault }) => !isDefault) ? [...rules.softSpread] : [];
  const hasAlternatives = required.length > 1;

  const attempts: Attempt[] = [];
  do {
    attempts.push({
      terms: [...(hasAlternatives ? required.slice(0, 1) : []), ...preferred.slice(0, 1)],
      near: [...near],
      apart: [...apart],
      spread: [...rules.hardSpread, ...soft],
      minds: 'every taint',
    });
  } while ((required.length > 1 && required.shift()) || [near, apart, preferred, soft].some((list) => list.shift()));
  return attempts;
}
