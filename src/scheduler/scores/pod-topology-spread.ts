import { MAX_SCORE, Scorer } from './scorer';
import { HOSTNAME_LABEL } from '../../kube/labels';
import { NodeInfo } from '../node-info';
import { SpreadRule } from '../pod-info';
import { NO_DOMAIN, Topology } from '../topology';

const IGNORED = -1;

/** Each constraint costs `pods in the domain * ln(domains + 2) + maxSkew - 1`; the cheapest node gets 100. */
export const podTopologySpread: Scorer = {
  name: 'PodTopologySpread',
  weight: 2,
  score(scores, template, nodes, cluster) {
    const hasOwn = Boolean(template.spec.topologySpreadConstraints?.length);
    const rules = hasOwn ? cluster.rulesOf(template).softSpread : cluster.compiler.defaultSpreadOf(template);
    if (rules.length === 0) return false;
    // A node that lacks a key scores nothing under the pod's own constraints; the default ones just skip that key.
    for (let at = 0; at < nodes.length; at++) scores[at] = hasOwn && lacksKey(nodes[at], rules) ? IGNORED : 0;
    for (let rule = 0; rule < rules.length; rule++) {
      const { counter, maxSkew } = rules[rule];
      const weight = Math.log(domainCount(counter.topology, nodes, scores) + 2);
      for (let at = 0; at < nodes.length; at++) {
        if (scores[at] !== IGNORED && counter.topology.domainOf(nodes[at]) !== NO_DOMAIN) {
          scores[at] += counter.at(nodes[at]) * weight + maxSkew - 1;
        }
      }
    }
    cheapestFirst(scores, nodes.length);
    return true;
  },
};

function lacksKey(node: NodeInfo, rules: readonly SpreadRule[]): boolean {
  return rules.some(({ counter }) => counter.topology.domainOf(node) === NO_DOMAIN);
}

function domainCount(topology: Topology, nodes: readonly NodeInfo[], costs: Float64Array): number {
  const domains: number[] = [];
  let scored = 0;
  for (let at = 0; at < nodes.length; at++) {
    if (costs[at] === IGNORED) continue;
    scored++;
    if (topology.key !== HOSTNAME_LABEL && !domains.includes(topology.domainOf(nodes[at]))) {
      domains.push(topology.domainOf(nodes[at]));
    }
  }
  return topology.key === HOSTNAME_LABEL ? scored : domains.length;
}

/** Turns costs into scores, in place. */
function cheapestFirst(costs: Float64Array, count: number): void {
  let lowest = Infinity;
  let highest = 0;
  for (let at = 0; at < count; at++) {
    if (costs[at] === IGNORED) continue;
    costs[at] = Math.round(costs[at]);
    lowest = Math.min(lowest, costs[at]);
    highest = Math.max(highest, costs[at]);
  }
  for (let at = 0; at < count; at++) {
    costs[at] =
      costs[at] === IGNORED
        ? 0
        : highest === 0
          ? MAX_SCORE
          : Math.trunc((MAX_SCORE * (highest + lowest - costs[at])) / highest);
  }
}
