import { SpreadDomains } from './domains';
import { Attempt } from './preferences';
import { sum } from '../../kube/collections';
import { ZONE_LABEL } from '../../kube/labels';
import { termMatches } from '../../kube/selectors';
import { isPerNode } from '../../scheduler/exclusions';
import { mayGoFirst, repellersOf } from '../../scheduler/filters/inter-pod-affinity';
import { NodeInfo } from '../../scheduler/node-info';
import { AffinityRule, PodInfo, PodTemplate, SchedulingRules } from '../../scheduler/pod-info';
import { discouragements } from '../../scheduler/scores/taint-toleration';
import { NO_DOMAIN, Topology } from '../../scheduler/topology';
import { Launcher } from '../launcher';
import { Offer } from '../offers';

type NodeTest = (node: NodeInfo) => boolean;

/** An attempt, prepared for the pods of one template. It has to be renewed for each. */
export class AttemptTest {
  private readonly rules: SchedulingRules;
  private readonly ofKind: NodeTest[] = [];
  private readonly ofNeighbours: NodeTest[] = [];
  /** For each spread rule, the most pods that a domain may have and still take one more. */
  private readonly ceilings: number[] = [];
  private topologies?: readonly Topology[];

  constructor(
    private readonly attempt: Attempt,
    private readonly template: PodTemplate,
    private readonly launcher: Launcher,
    private readonly domains: SpreadDomains,
  ) {
    this.rules = launcher.cluster.rulesOf(template);
    attempt.terms.forEach((term) => this.ofKind.push((node) => termMatches(term, node)));
    attempt.near.forEach((rule) => this.add(rule, (node) => rule.counter.at(node) > 0 || mayGoFirst(template, [rule])));
    attempt.apart.forEach((rule) => this.add(rule, (node) => rule.counter.at(node) === 0));
    attempt.spread.forEach((rule, at) => {
      const { counter } = rule;
      this.add(rule, (node) => counter.topology.domainOf(node) !== NO_DOMAIN && counter.at(node) <= this.ceilings[at]);
    });
  }

  public renew(): this {
    const { spread } = this.attempt;
    for (let at = 0; at < spread.length; at++) this.ceilings[at] = this.domains.ceilingOf(spread[at], this.template);
    return this;
  }

  public allowsOffer({ sample }: Offer): boolean {
    return (
      this.rules.nodeTest.passes(sample) && this.allowsKind(sample) && !this.launcher.isClosed(sample, this.template)
    );
  }

  /** All that follows from a node's labels and taints, and so holds for any node of its kind. */
  public allowsKind(node: NodeInfo): boolean {
    const mindsTaints = node.taints.length > 0 && this.attempt.minds === 'every taint';
    return !(mindsTaints && discouragements(this.template.spec, node) > 0) && passesAll(this.ofKind, node);
  }

  /** All that follows from the pods on this very node. */
  public allowsNeighbours(node: NodeInfo): boolean {
    return passesAll(this.ofNeighbours, node);
  }

  /** False if a claim's pods keep this one out, which no other zone or machine could cure. */
  public allowsJoining(node: NodeInfo): boolean {
    const { antiAffinity } = this.rules;
    for (let at = 0; at < antiAffinity.length; at++) {
      const { counter } = antiAffinity[at];
      if (isPerNode(counter.topology) && counter.at(node) > 0) return false;
    }
    return this.allowsNeighbours(node);
  }

  /** Of the domains that spread allows, Karpenter takes the one with the fewest pods. */
  public crowdingAt(node: NodeInfo): number {
    return sum(this.attempt.spread, ({ counter }) => (isPerNode(counter.topology) ? 0 : counter.at(node)));
  }

  /**
   * Those in which it matters where the pod is, other than by node: of this attempt's rules, of required affinity and
   * anti-affinity from the pod or to it, and of its volumes.
   */
  public topologiesOf({ claims }: PodInfo): readonly Topology[] {
    if (this.topologies) return this.topologies;
    const { attempt, rules, template } = this;
    const topologies = attempt.near
      .concat(attempt.apart, attempt.spread, rules.affinity, rules.antiAffinity)
      .map(({ counter }) => counter)
      .concat(...template.groups.map(({ counters }) => counters.filter(({ scope }) => !scope)), repellersOf(template))
      .map(({ topology }) => topology)
      .filter((topology) => !isPerNode(topology));
    if (claims.length > 0) topologies.push(this.launcher.cluster.compiler.topology(ZONE_LABEL));
    return (this.topologies = topologies);
  }

  private add({ counter }: AffinityRule, test: NodeTest): void {
    (isPerNode(counter.topology) ? this.ofNeighbours : this.ofKind).push(test);
  }
}

function passesAll(tests: readonly NodeTest[], node: NodeInfo): boolean {
  for (let at = 0; at < tests.length; at++) if (!tests[at](node)) return false;
  return true;
}
