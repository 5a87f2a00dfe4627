import { Ask } from './ask';
import { sharingCeiling } from './devices';
import { Slot, slotAt, slotsFor, totalByDomain, totalOf, totalUnderExclusion } from './room';
import { groupBy } from '../kube/collections';
import { provisions } from '../kube/storage';
import { MAX_CLAIMS_TRIED } from '../limits';
import { exclusionsOf, isPerNode } from '../scheduler/exclusions';
import { VOLUME_FILTERS } from '../scheduler/filters';
import { volumeBinding } from '../scheduler/filters/volume-binding';
import { isExclusive } from '../scheduler/filters/volume-restrictions';
import { volumeZone } from '../scheduler/filters/volume-zone';
import { PodFit } from '../scheduler/pod-fit';
import { SpreadRule } from '../scheduler/pod-info';
import { PodSelection } from '../scheduler/pod-selections';
import { mayPreempt } from '../scheduler/preemption';
import { NO_DOMAIN, Topology } from '../scheduler/topology';
import { Simulation } from '../simulation/simulation';

/**
 * The most pods of an ask that could land in any order, whatever the other workloads do.
 * @param mayGain Whether pods other than the ask's own might yet join a group.
 */
export function ceilingOf(ask: Ask, simulation: Simulation, mayGain: (group: PodSelection) => boolean): number {
  const { cluster } = simulation;
  const { template } = ask;
  const { hardSpread, affinity } = cluster.rulesOf(template);
  const preempts = mayPreempt(ask.pod(0), cluster);
  // The first pod's labels, and so its terms, say nothing about the others'.
  if (ask.set.hasNamedPods && ask.count > 1) {
    return ceilingOf(new Ask(ask.set, ask.pod(0).ordinal, 1), simulation, mayGain) === 0 ? 0 : Infinity;
  }

  let slots = [...slotsFor(ask.pod(0), simulation)];
  const bounds = template.charges.map(({ limit, amount }) =>
    Math.floor((preempts ? limit.hard : cluster.quotas.left(limit)) / amount),
  );
  const isScheduled = !template.spec.nodeName;
  if (isScheduled && affinity.length > 0 && !mayGain(affinity[0].group)) {
    const matchesItself = template.groups.includes(affinity[0].group);
    const hasTargets = affinity.some(({ counter }) => counter.counts.size > 0);
    if (!matchesItself || (hasTargets && !preempts)) {
      slots = slots.filter(({ node }) => affinity.every(({ counter }) => counter.at(node) > 0));
    } else if (!hasTargets) {
      bounds.push(...affinity.map(({ counter: { topology } }) => roomiestDomain(slots, topology, simulation)));
    }
  }
  const exclusions = exclusionsOf(template, cluster);
  slots = slots.map((slot) =>
    exclusions.some(({ topology }) => topology?.domainOf(slot.node) !== NO_DOMAIN) ? slotAt(slot, 1) : slot,
  );
  bounds.push(
    totalOf(slots, simulation),
    ...exclusions.map(({ topology }) => totalUnderExclusion(slots, topology, simulation)),
  );
  if (!isScheduled) return Math.max(0, Math.min(...bounds));

  for (const rule of hardSpread) {
    if (template.groups.includes(rule.group) && !mayGain(rule.group)) {
      bounds.push(spreadCeiling(rule, slots, ask, preempts, simulation));
    }
  }
  if (template.devices) {
    bounds.push(
      sharingCeiling(
        ask.pod(0),
        slots.reduce((most, { holds }) => Math.max(most, holds), 0),
        cluster,
      ),
    );
  }
  if (ask.pod(0).claims.length > 0) bounds.push(volumeCeiling(ask, slots, preempts, simulation));
  return Math.max(0, Math.min(...bounds));
}

/** Pods that follow only each other all end up in the first one's domain. */
function roomiestDomain(slots: readonly Slot[], topology: Topology, simulation: Simulation): number {
  const totals = isPerNode(topology)
    ? slots.map(({ holds }) => holds)
    : [...groupBy(slots, ({ node }) => topology.domainOf(node)).values()].map((members) =>
        totalOf(members, simulation),
      );
  return totals.reduce((most, total) => Math.max(most, total), 0);
}

/** The emptiest domain can reach no more than it holds, and no other domain can get more than `maxSkew` above that. */
function spreadCeiling(
  rule: SpreadRule,
  slots: readonly Slot[],
  ask: Ask,
  preempts: boolean,
  simulation: Simulation,
): number {
  const {
    scope,
    counter,
    counter: { topology },
    maxSkew,
    minDomains,
  } = rule;
  const byDomain = groupBy(slots, ({ node }) => topology.domainOf(node));
  const standing = [...scope.domains(topology).keys()];
  const reachable = standing.map(
    (domain) => (counter.counts.get(domain) ?? 0) + totalOf(byDomain.get(domain) ?? [], simulation),
  );
  const added = simulation.groups
    .filter((group) =>
      group.recipe?.machines.some((machine) => group.spareNodes(machine, simulation.scaleUp.growsWhenUnknown) > 0),
    )
    .flatMap((group) => simulation.scaleUp.catalog.of(group, ask.template))
    .filter(({ sample }) => scope.includes(sample))
    .map(({ sample }) => topology.domainOf(sample));
  const possibleDomains = isPerNode(topology) && added.length > 0 ? Infinity : new Set([...standing, ...added]).size;
  const floor = possibleDomains < minDomains ? 0 : reachable.reduce((least, each) => Math.min(least, each), Infinity);
  return totalByDomain(
    slots,
    topology,
    (node) => Math.max(0, floor + maxSkew - (preempts ? 0 : counter.at(node))),
    simulation,
  );
}

function volumeCeiling(ask: Ask, slots: readonly Slot[], preempts: boolean, { cluster }: Simulation): number {
  // Preemption can free an exclusive claim or an attachment, but moves no volume.
  const filters = preempts ? [volumeBinding, volumeZone] : VOLUME_FILTERS;
  const tried = Math.min(ask.count, MAX_CLAIMS_TRIED);
  for (let at = 0; at < tried; at++) {
    const fit = new PodFit(ask.pod(at), cluster, filters);
    if (!slots.some(({ node }) => fit.passes(node))) return ask.count - 1;
  }
  const uses = Array.from({ length: tried }, (_, at) => ask.pod(at).claims).flat();
  const claims = new Set(uses);
  const exclusive = uses.filter(isExclusive);
  const needingVolumes = [...claims].filter(({ volume, storageClass }) => !volume && !provisions(storageClass));
  const volumes = new Set(needingVolumes.flatMap((claim) => cluster.storage.volumesFor(claim)));
  return new Set(exclusive).size < exclusive.length || volumes.size < needingVolumes.length ? ask.count - 1 : Infinity;
}
