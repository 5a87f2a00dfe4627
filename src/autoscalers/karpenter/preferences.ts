import { SpreadDomains } from './domains';
import { sortedBy, sum } from '../../kube/collections';
import { requiredNodeAffinity, termMatches } from '../../kube/selectors';
import { NodeSelectorTerm } from '../../kube/types';
import { isPerNode } from '../../scheduler/exclusions';
import { mayGoFirst } from '../../scheduler/filters/inter-pod-affinity';
import { NodeInfo } from '../../scheduler/node-info';
import { AffinityRule, PodTemplate, SchedulingRules, SpreadRule } from '../../scheduler/pod-info';
import { nodePreferences } from '../../scheduler/scores/node-affinity';
import { discouragements } from '../../scheduler/scores/taint-toleration';
import { Topology } from '../../scheduler/topology';

/** What Karpenter requires of a pod's node in one try, beyond what the scheduler does. */
export interface Attempt {
  readonly terms: readonly NodeSelectorTerm[];
  readonly near: readonly AffinityRule[];
  readonly apart: readonly AffinityRule[];
  readonly spread: readonly SpreadRule[];
  readonly minds: 'every taint' | 'hard taints';
}

/**
 * Karpenter first takes every preference as required, and the first of several node selector terms as the only one.
 * Each failure makes it give up one thing, in the order of the lists here.
 */
export function attemptsFor({ spec }: PodTemplate, rules: SchedulingRules): Attempt[] {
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
  return [...attempts, { terms: [], near: [], apart: [], spread: rules.hardSpread, minds: 'hard taints' }];
}

/** An attempt, prepared for one pod. It is valid until a pod is bound. */
export class AttemptTest {
  private readonly tests: readonly { topology: Topology; passes: (node: NodeInfo) => boolean }[];

  constructor(
    private readonly attempt: Attempt,
    private readonly template: PodTemplate,
    domains: SpreadDomains,
  ) {
    const testing = ({ counter: { topology } }: AffinityRule, passes: (node: NodeInfo) => boolean) => ({
      topology,
      passes,
    });
    this.tests = [
      ...attempt.near.map((rule) => testing(rule, (node) => rule.counter.at(node) > 0 || mayGoFirst(template, [rule]))),
      ...attempt.apart.map((rule) => testing(rule, (node) => rule.counter.at(node) === 0)),
      ...attempt.spread.map((rule) => testing(rule, domains.testOf(rule, template))),
    ];
  }

  /** Those over which it has a rule, other than by node. */
  public get sharedTopologies(): Topology[] {
    return this.tests.map(({ topology }) => topology).filter((topology) => !isPerNode(topology));
  }

  /** All that follows from a node's labels and taints, and so holds for any node of its kind. */
  public allowsKind(node: NodeInfo): boolean {
    const { terms, minds } = this.attempt;
    return (
      terms.every((term) => termMatches(term, node)) &&
      (minds === 'hard taints' || discouragements(this.template.spec, node) === 0) &&
      this.tests.every(({ topology, passes }) => isPerNode(topology) || passes(node))
    );
  }

  /** All that follows from the pods on this very node. */
  public allowsNeighbours(node: NodeInfo): boolean {
    return this.tests.every(({ topology, passes }) => !isPerNode(topology) || passes(node));
  }

  /** Of the domains that spread allows, Karpenter takes the one with the fewest pods. */
  public crowdingAt(node: NodeInfo): number {
    return sum(this.attempt.spread, ({ counter }) => (isPerNode(counter.topology) ? 0 : counter.at(node)));
  }
}
