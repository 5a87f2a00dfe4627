import { domainOf } from './reach';
import { Outage } from '../../api/report';
import { SPOT_LABELS } from '../../catalog';
import { Workload } from '../../input/workload';
import { groupBy, memo } from '../../kube/collections';
import { own, REGION_LABEL, ZONE_LABEL } from '../../kube/labels';
import { PodQuery } from '../../kube/pod-query';
import { Slot, slotAt, slotsFor, totalOf } from '../../proof/room';
import { Exclusion, exclusionsOf, isPerNode } from '../../scheduler/exclusions';
import { NodeInfo } from '../../scheduler/node-info';
import { SpreadRule } from '../../scheduler/pod-info';
import { NO_DOMAIN, Topology } from '../../scheduler/topology';
import { Simulation } from '../../simulation/simulation';

/**
 * Whether a workload's hard constraints and the nodes' room let more than `bearable` of its pods into what one outage takes.
 * @param simulation One in which only the immovable pods are placed.
 */
export function mayConcentrate(workload: Workload, outage: Outage, bearable: number, simulation: Simulation): boolean {
  const { cluster } = simulation;
  const set = simulation.sets.get(workload.id)!;
  if (workload.replicas <= bearable) return false;
  const { template } = set;
  const exclusions = set.hasNamedPods ? [] : exclusionsOf(template, cluster);
  // Other pods that a constraint counts could balance this workload's, so it promises nothing then.
  const spreads = cluster
    .rulesOf(template)
    .hardSpread.filter(
      ({ group }) => group.members.includes(template) && isOnlySelected(workload, group.queries[0], simulation),
    );
  const contains = (topology: Topology | undefined) =>
    outage === Outage.SPOT
      ? own(SPOT_LABELS, topology?.key ?? '')?.length === 1
      : outage === Outage.NODE || topology?.key === ZONE_LABEL || topology?.key === REGION_LABEL;
  if (spreads.some((rule) => contains(rule.counter.topology) && largestShare(rule, 1, workload.replicas) <= bearable)) {
    return false;
  }

  const binds =
    (node: NodeInfo) =>
    ({ topology }: Exclusion) =>
      topology?.domainOf(node) !== NO_DOMAIN;
  const byDomain = new Map<string, Slot[]>();
  for (const slot of slotsFor(set.newPod(0, 'current'), simulation)) {
    const binding = exclusions.filter(binds(slot.node));
    const holds = binding.length > 0 ? 1 : slot.holds;
    if (outage === Outage.NODE && holds > bearable) return true;
    const domain = outage === Outage.NODE ? undefined : domainOf(slot.node, outage);
    if (domain === undefined || (bearable >= 1 && binding.some(({ topology }) => contains(topology)))) continue;
    const slots = memo(byDomain, domain, () => []);
    slots.push(slotAt(slot, holds));
    if (spreads.length === 0 && !slot.machine && totalOf(slots, simulation) > bearable) return true;
  }
  return [...byDomain].some(
    ([domain, slots]) =>
      totalOf(slots, simulation) > bearable &&
      spreads.every(
        (rule) =>
          largestShare(
            rule,
            domainsIn((node) => domainOf(node, outage) === domain, rule, slots, simulation),
            workload.replicas,
          ) > bearable,
      ),
  );
}

function isOnlySelected(workload: Workload, query: PodQuery, { model }: Simulation): boolean {
  return model.pods.selectedBy(query).every((other) => other === workload);
}

/** The domains of a constraint that reach into what is lost. New nodes may bring any number of new hostnames. */
function domainsIn(
  isLost: (node: NodeInfo) => boolean,
  { scope, counter: { topology } }: SpreadRule,
  slots: readonly Slot[],
  { cluster }: Simulation,
): number {
  if (isPerNode(topology) && slots.some(({ machine }) => machine)) return Infinity;
  const nodes = [
    ...cluster.nodes.filter((node) => isLost(node) && scope.includes(node)),
    ...slots.map(({ node }) => node),
  ];
  return groupBy(nodes, (node) => topology.domainOf(node)).size;
}

/** The least `minDomains`, up to `most`, under which spread keeps any one domain to `bearable` pods. */
export function leastDomains(replicas: number, bearable: number, maxSkew: number, most: number): number | undefined {
  for (let domains = 2; domains <= Math.min(most, replicas); domains++) {
    if (largestShareOf(domains, maxSkew, 1, replicas) <= bearable) return domains;
  }
  return undefined;
}

function largestShare({ scope, counter, maxSkew, minDomains }: SpreadRule, inside: number, replicas: number): number {
  // Domains that `minDomains` asks for hold the others back just as empty ones do.
  return largestShareOf(Math.max(minDomains, scope.domains(counter.topology).size), maxSkew, inside, replicas);
}

/**
 * The most of `replicas` that can be in `inside` of a constraint's domains. If the emptiest domain has m pods, those
 * inside have at most m + maxSkew each, and those outside at least m.
 */
function largestShareOf(domains: number, maxSkew: number, inside: number, replicas: number): number {
  const outside = domains - inside;
  if (outside <= 0) return replicas;
  const balanced = Math.max(0, Math.floor((replicas - inside * maxSkew) / domains));
  return Math.max(
    ...[balanced, balanced + 1].map((least) => Math.min(inside * (least + maxSkew), replicas - outside * least)),
  );
}
