import { Filter } from './filter';
import { domainsView } from './reads';
import { own } from '../../kube/labels';
import { counted } from '../../kube/wording';
import type { ClusterState } from '../cluster-state';
import { NodeInfo } from '../node-info';
import { PodTemplate, SpreadRule } from '../pod-info';
import { PodSelection } from '../pod-selections';
import { NO_DOMAIN } from '../topology';

const REASON = "node(s) didn't match pod topology spread constraints";

/** A node passes if `pods in its domain + selfMatch - pods in the emptiest domain <= maxSkew` for every constraint. */
export const podTopologySpread: Filter = {
  name: 'PodTopologySpread',
  reads: {
    nodes(pods, cluster) {
      const watched = new Set(pods.flatMap(({ template }) => countedGroups(template, cluster)));
      return {
        traits: domainsView(cluster),
        minds: ({ template }) => template.groups.some((group) => watched.has(group)),
      };
    },
    awaits: countedGroups,
    isPerPod: ({ template }, cluster) => cluster.rulesOf(template).hardSpread.length > 0,
  },
  prepare({ template, target }, cluster) {
    const rules = cluster.rulesOf(template).hardSpread;
    if (rules.length === 0) return undefined;
    const ceilings = rules.map((rule) =>
      target && rule.honorsAffinity ? ceilingOnOwnNode(rule, target) : fewestPods(rule) + rule.maxSkew - rule.selfMatch,
    );
    const violated = (node: NodeInfo): SpreadRule | undefined => {
      for (let at = 0; at < rules.length; at++) {
        const { counter } = rules[at];
        if (counter.topology.domainOf(node) === NO_DOMAIN || counter.at(node) > ceilings[at]) return rules[at];
      }
      return undefined;
    };
    return {
      passes: (node) => !violated(node),
      reject(node) {
        const rule = violated(node)!;
        const { topology } = rule.counter;
        return topology.domainOf(node) === NO_DOMAIN
          ? {
              reasons: [`${REASON} (missing required label)`],
              detail: () => `no label ${topology.key}, which the spread constraint needs${originOf(template)}`,
            }
          : { reasons: [REASON], detail: () => describeSkew(rule, node, cluster.nodes) + originOf(template) };
      },
    };
  },
};

/** Nothing in the workload shows a constraint that its scheduler gives it. */
function originOf({ spec }: PodTemplate): string {
  return spec.topologySpreadConstraints?.[0].isDefault ? ` (the default spread of ${spec.profile!.schedulerName})` : '';
}

function countedGroups(template: PodTemplate, cluster: ClusterState): PodSelection[] {
  return cluster.rulesOf(template).hardSpread.map(({ group }) => group);
}

/**
 * A DaemonSet's pod has node affinity for its own node, so its constraint counts that one domain. There can be no skew
 * in one domain, unless `minDomains` makes the scheduler count missing domains as empty.
 */
function ceilingOnOwnNode({ group, maxSkew, minDomains, selfMatch }: SpreadRule, node: NodeInfo): number {
  const matching = node.pods.filter(({ template, terminating }) => !terminating && template.groups.includes(group));
  return minDomains > 1 && matching.length + selfMatch > maxSkew ? -1 : Infinity;
}

/** With fewer domains than `minDomains`, the missing ones count as empty. */
export function fewestPods({ scope, counter, minDomains }: SpreadRule): number {
  const domains = scope.domains(counter.topology).size;
  if (domains < minDomains || counter.counts.size < domains) return 0;
  let fewest = Infinity;
  for (const count of counter.counts.values()) fewest = Math.min(fewest, count);
  return fewest;
}

function describeSkew(rule: SpreadRule, node: NodeInfo, nodes: readonly NodeInfo[]): string {
  const {
    scope,
    counter,
    counter: { topology },
    maxSkew,
    minDomains,
  } = rule;
  const domains = scope.domains(topology).size;
  const fewest = fewestPods(rule);
  const emptiest = nodes.find((other) => scope.includes(other) && counter.at(other) === fewest);
  const against =
    domains < minDomains || !emptiest
      ? `there are only ${domains} of minDomains ${minDomains}`
      : `${own(emptiest.labels, topology.key)} has ${fewest}`;
  return `spread (maxSkew ${maxSkew}): ${topology.describe(node)} has ${counted(counter.at(node), 'pod')}, and ${against}`;
}
