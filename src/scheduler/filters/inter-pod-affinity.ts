import { Filter, Rejection } from './filter';
import { domainsView } from './reads';
import { NodeInfo } from '../node-info';
import { AffinityRule, PodTemplate } from '../pod-info';
import { DomainCounter, NO_DOMAIN } from '../topology';

const AFFINITY_UNMET = "node(s) didn't match pod affinity rules";

/** For a term that selects pods by the zone or region label that they get from their node. */
export const OUTSIDE_SELECTED_DOMAIN = {
  filter: 'InterPodAffinity',
  rejection: {
    reasons: [AFFINITY_UNMET],
    detail: () => 'affinity: the pods that it selects are in another zone or region',
  },
};

export const interPodAffinity: Filter = {
  name: 'InterPodAffinity',
  reads: {
    nodes(pods, cluster) {
      const rules = pods.map(({ template }) => cluster.rulesOf(template));
      const watched = new Set(
        rules.flatMap(({ affinity, antiAffinity }) => [...affinity, ...antiAffinity]).map(({ group }) => group),
      );
      const repellers = new Set(pods.flatMap(({ template }) => repellersOf(template)));
      return {
        traits: domainsView(cluster),
        minds: ({ template: { influences, groups } }) =>
          influences.some(({ counter }) => repellers.has(counter)) || groups.some((group) => watched.has(group)),
      };
    },
    awaits: (template, cluster) => cluster.rulesOf(template).affinity.map(({ group }) => group),
    isPerPod: ({ template }, cluster) => cluster.rulesOf(template).affinity.length > 0,
  },
  prepare({ template }, cluster) {
    const { affinity, antiAffinity } = cluster.rulesOf(template);
    const repellers = repellersOf(template);
    if (affinity.length + antiAffinity.length + repellers.length === 0) return undefined;
    const isFirst = mayGoFirst(template, affinity);
    const unmet = (node: NodeInfo) =>
      affinity.find(({ counter }) =>
        isFirst ? counter.topology.domainOf(node) === NO_DOMAIN : counter.at(node) === 0,
      );
    return {
      passes: (node) => (affinity.length === 0 || !unmet(node)) && !isRepelled(node, antiAffinity, repellers),
      mayYetPass: (node) => !isRepelled(node, antiAffinity, repellers),
      reject(node): Rejection {
        const wanted = unmet(node);
        if (wanted) {
          return { reasons: [AFFINITY_UNMET], detail: () => describeUnmet(wanted, node) };
        }
        const avoided = antiAffinity.find(({ counter }) => counter.at(node) > 0);
        if (avoided) {
          return {
            reasons: ["node(s) didn't match pod anti-affinity rules"],
            detail: () =>
              `anti-affinity: a pod with ${avoided.group.describe()} is in the same ${avoided.counter.topology.key}`,
          };
        }
        const repeller = repellers.find((counter) => counter.at(node) > 0)!;
        return {
          reasons: ["node(s) didn't satisfy existing pods anti-affinity rules"],
          detail: () =>
            `the anti-affinity of ${holderOf(repeller, node, cluster.nodes)} keeps it out of the same ${repeller.topology.key}`,
        };
      },
    };
  },
};

/** The anti-affinity of running pods repels newcomers that have no rule of their own. */
export function repellersOf(template: PodTemplate): DomainCounter[] {
  const repellers: DomainCounter[] = [];
  for (const group of template.groups) {
    for (const repeller of group.repellers) repellers.push(repeller);
  }
  return repellers;
}

export function isRepelled(
  node: NodeInfo,
  antiAffinity: readonly AffinityRule[],
  repellers: readonly DomainCounter[],
): boolean {
  for (let at = 0; at < antiAffinity.length; at++) if (antiAffinity[at].counter.at(node) > 0) return true;
  for (let at = 0; at < repellers.length; at++) if (repellers[at].at(node) > 0) return true;
  return false;
}

/** A pod that matches its own affinity may start the series, while no pod in the cluster matches. */
export function mayGoFirst(template: PodTemplate, affinity: readonly AffinityRule[]): boolean {
  return affinity.every(({ group, counter }) => counter.counts.size === 0 && template.groups.includes(group));
}

function describeUnmet({ group, counter }: AffinityRule, node: NodeInfo): string {
  const { topology } = counter;
  if (topology.domainOf(node) === NO_DOMAIN) return `no label ${topology.key}, which the pod affinity needs`;
  return `affinity: no pod with ${group.describe()} ${counter.counts.size === 0 ? 'runs anywhere' : `is in the same ${topology.key}`}`;
}

function holderOf(repeller: DomainCounter, node: NodeInfo, nodes: readonly NodeInfo[]): string | undefined {
  const { topology } = repeller;
  return nodes
    .filter((other) => topology.domainOf(other) === topology.domainOf(node))
    .flatMap((other) => other.pods)
    .find(({ template }) => template.influences.some(({ counter }) => counter === repeller))?.template.owner;
}
