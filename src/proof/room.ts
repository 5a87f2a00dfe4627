import { mostServed } from './devices';
import { Offer } from '../autoscalers/offers';
import { groupBy, sum } from '../kube/collections';
import { isPerNode } from '../scheduler/exclusions';
import { isRepelled, repellersOf } from '../scheduler/filters/inter-pod-affinity';
import { nodePorts } from '../scheduler/filters/node-ports';
import { MachineType, NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { outranks, PodInfo, PodTemplate } from '../scheduler/pod-info';
import { mayPreempt } from '../scheduler/preemption';
import { addDemands, ResourceVector, timesFitting } from '../scheduler/resource-vector';
import { NO_DOMAIN, Topology } from '../scheduler/topology';
import { Simulation } from '../simulation/simulation';

/**
 * A node that exists, or with `machine` a kind of node that its pool could add, and the most room that it could give.
 */
export interface Vacancy {
  readonly node: NodeInfo;
  readonly machine?: MachineType;
  readonly room: Readonly<ResourceVector>;
}

/** A vacancy, with the most that one such node could take of whatever is being counted. */
export interface Slot extends Vacancy {
  readonly holds: number;
}

/**
 * Everywhere that a template's selectors and tolerations allow. The room of pods that `strongest` may preempt counts as
 * free.
 */
export function* vacanciesFor(template: PodTemplate, simulation: Simulation, strongest = template): Generator<Vacancy> {
  const { cluster, scaleUp } = simulation;
  const { nodeTest } = cluster.rulesOf(template);
  const yields = (victim: PodTemplate) => outranks(strongest, victim);
  const preempts = cluster.lowestPriority < strongest.priority;
  for (const node of cluster.nodes) {
    if (nodeTest.passes(node)) yield preempts ? vacancyOn(node, yields) : { node, room: node.free };
  }
  for (const offer of scaleUp.offersFor(template)) yield* vacanciesIn(offer, simulation, yields);
}

/** @param yields Whether a pod's room counts as free. */
export function vacancyOn(node: NodeInfo, yields: (victim: PodTemplate) => boolean): Vacancy {
  const freed = node.pods.flatMap(({ template }) => (yields(template) ? template.demands : []));
  return { node, room: freed.length === 0 ? node.free : addDemands([...node.free], freed, 1) };
}

export function vacanciesIn(
  offer: Offer,
  { scaleUp }: Simulation,
  yields: (victim: PodTemplate) => boolean,
): Vacancy[] {
  return scaleUp
    .machinesOf(offer, (daemon) => !yields(daemon))
    .map(({ machine, room }) => ({ node: offer.sample, machine, room }));
}

/** The vacancies that hold at least one such pod, given the pods that are there for good. */
export function* slotsFor(pod: PodInfo, simulation: Simulation): Generator<Slot> {
  const { cluster } = simulation;
  const { template } = pod;
  const { antiAffinity, affinity, hardSpread } = cluster.rulesOf(template);
  const isScheduled = !template.spec.nodeName;
  const neededKeys = isScheduled ? [...affinity, ...hardSpread].map(({ counter }) => counter.topology) : [];
  const [ports, repellers] = [nodePorts.prepare(pod, cluster), repellersOf(template)];
  const isBlocked = (node: NodeInfo) =>
    ports?.passes(node) === false || (isScheduled && isRepelled(node, antiAffinity, repellers));
  for (const vacancy of vacanciesFor(template, simulation)) {
    const fitting = timesFitting(vacancy.room, template.demands);
    const holds =
      fitting > 0 && template.devices
        ? Math.min(fitting, mostServed(pod, vacancy.node, vacancy.machine, cluster))
        : fitting;
    if (holds === 0 || neededKeys.some((topology) => topology.domainOf(vacancy.node) === NO_DOMAIN)) continue;
    if (mayPreempt(pod, cluster) || !isBlocked(vacancy.node)) yield slotAt(vacancy, holds);
  }
}

export function slotAt({ node, machine, room }: Vacancy, holds: number): Slot {
  return { node, machine, room, holds };
}

/** The most that the slots hold together, within each pool's maximum and limits. */
export function totalOf(slots: readonly Slot[], simulation: Simulation): number {
  const growth = groupBy(
    slots.filter(({ machine, holds }) => machine && holds > 0),
    ({ node }) => node.group,
  );
  return (
    sum(slots, ({ machine, holds }) => (machine ? 0 : holds)) +
    sum(growth, ([group, options]) => growthBound(group, options, simulation))
  );
}

/**
 * No mix of machines beats the one that gives most for each node, nor the one that gives most for each unit of a limit.
 */
function growthBound(group: NodeGroup, options: readonly Slot[], { scaleUp }: Simulation): number {
  const best = (valueOf: (slot: Slot) => number) => options.reduce((most, slot) => Math.max(most, valueOf(slot)), 0);
  const { maxNodes = scaleUp.growsWhenUnknown ? Infinity : 0, limits } = group.recipe!;
  let nodes = maxNodes - group.nodes.size;
  let bound = Infinity;
  for (const { resource } of limits) {
    const sizeOf = ({ machine }: Slot) => machine!.capacity[resource] ?? 0;
    if (options.some((slot) => sizeOf(slot) === 0)) continue;
    nodes = Math.min(
      nodes,
      best((slot) => Math.floor(group.headroom(resource) / sizeOf(slot))),
    );
    bound = Math.min(
      bound,
      best((slot) => Math.floor((group.headroom(resource) * slot.holds) / sizeOf(slot))),
    );
  }
  return Math.min(bound, Math.max(0, nodes) * best(({ holds }) => holds));
}

/** The same, if no domain may take more than its cap. */
export function totalByDomain(
  slots: readonly Slot[],
  topology: Topology | undefined,
  capOf: (node: NodeInfo) => number,
  simulation: Simulation,
): number {
  const capped = slots.map((slot) => slotAt(slot, Math.min(slot.holds, capOf(slot.node))));
  const total = totalOf(capped, simulation);
  if (isPerNode(topology)) return total;
  const domains = groupBy(capped, ({ node }) => topology!.domainOf(node));
  return Math.min(
    total,
    sum(domains.values(), (members) => Math.min(capOf(members[0].node), totalOf(members, simulation))),
  );
}

/** Under an exclusion each domain takes one. A node that lacks the label is in no domain, and so is not bound by it. */
export function totalUnderExclusion(
  slots: readonly Slot[],
  topology: Topology | undefined,
  simulation: Simulation,
): number {
  return totalByDomain(slots, topology, (node) => (topology?.domainOf(node) === NO_DOMAIN ? Infinity : 1), simulation);
}
