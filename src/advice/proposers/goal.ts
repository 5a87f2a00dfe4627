import { isInClusterFile, sizingPool } from './pool';
import { withReplicas } from './replicas';
import { intendedSpread, withSettings } from './spread';
import { Goal } from '../../analysis/annotations';
import { NodeKind } from '../../analysis/eligibility';
import { DomainOutage, isKarpenters, OUTAGE_KEYS, reachableDomains } from '../../analysis/survival/reach';
import { GoalStatus, Outage } from '../../api/report';
import { Workload } from '../../input/workload';
import { scaled } from '../../kube/percent';
import { MAX_REPLICAS } from '../../limits';
import { selectorOf } from '../../workloads/parts';
import { WorkloadProblem, writtenList } from '../problem';
import { both, editingPod, Proposal } from '../proposal';
import { mayOffer } from '../reserved';

/**
 * What a goal takes: even spread over what may be lost, enough replicas that the fullest domain can go, and nodes in
 * every domain.
 */
export function meetGoals(problem: WorkloadProblem): Proposal[] {
  if (problem.finding.rule !== 'outage-not-survived') return [];
  const goals = (problem.outcome?.goals ?? [])
    .filter(({ report }) => report && report.status !== GoalStatus.MET)
    .flatMap(({ goal, goal: { outage } }) => (outage === Outage.SPOT ? [] : [{ ...goal, outage }]));
  if (goals.length === 0) return [];
  const outages = [...new Set(goals.map(({ outage }) => outage))];
  const kinds = problem.analysis.eligibility.of(problem.outcome!.set!);
  const declared = new Set(problem.analysis.model.nodes.map(({ name }) => name));
  const standing = kinds.flatMap((kind) =>
    kind.members.filter(({ name }) => !isKarpenters(kind) || declared.has(name)),
  );
  const domains = { [Outage.ZONE]: new Set(standing.map(({ zone }) => zone)).size, [Outage.NODE]: standing.length };
  const replicasOver = (counts: Domains) =>
    Math.max(...goals.map((goal) => replicasFor(goal, problem.workload, counts[goal.outage])));
  const ways = [{ domains, nodes: [] }, ...morePlaces(problem, domains), ...byMinDomains(kinds, outages, replicasOver)];

  return ways.flatMap(({ domains: counts, nodes, minDomains }: Way) => {
    const replicas = replicasOver(counts);
    if (replicas === Infinity) return [];
    const spread = spreading(problem, outages, minDomains);
    const more = replicas > problem.workload.replicas ? withReplicas(problem, replicas) : [];
    const mayDoWithoutSpread = !minDomains && spread.length > 0 && goals.every((goal) => goal.afterRescheduling);
    const plans = [...(mayDoWithoutSpread ? [[...more, ...nodes]] : []), [...spread, ...more, ...nodes]];
    return plans.filter((steps) => steps.length > 0).map((steps) => steps.reduce(both));
  });
}

type Domains = Record<DomainOutage, number>;

/** A way to have so many domains to spread over. */
interface Way {
  readonly domains: Domains;
  readonly nodes: readonly Proposal[];
  readonly minDomains?: Domains;
}

/** Pools grow into the domains that `minDomains` asks for: the fewest that take no more replicas than all would. */
function byMinDomains(
  kinds: readonly NodeKind[],
  outages: readonly DomainOutage[],
  replicasOver: (domains: Domains) => number,
): Way[] {
  if (kinds.every(({ members }) => members.length > 0)) return [];
  const reach = (outage: DomainOutage) => Math.min(reachableDomains(outage, kinds), MAX_REPLICAS);
  const domains = { [Outage.ZONE]: reach(Outage.ZONE), [Outage.NODE]: reach(Outage.NODE) };
  const replicas = replicasOver(domains);
  if (replicas === Infinity) return [];
  for (const outage of outages) {
    let least = Math.min(2, domains[outage]);
    while (replicasOver({ ...domains, [outage]: least }) > replicas) least++;
    domains[outage] = least;
  }
  return [{ domains, nodes: [], minDomains: domains }];
}

/**
 * The fewest replicas, from those that it has, of which enough are left when they are spread evenly. Infinity if no
 * likely number does.
 */
function replicasFor(goal: Goal, { replicas: present, part }: Workload, domains: number): number {
  if (goal.afterRescheduling && !part.hasStableIdentity) {
    return Math.max(present, scaled(goal.replicas, present, Math.ceil));
  }
  for (let replicas = present; replicas <= 2 * (present + scaled(goal.replicas, present, Math.ceil)); replicas++) {
    if (replicas - Math.ceil(replicas / domains) >= scaled(goal.replicas, replicas, Math.ceil)) return replicas;
  }
  return Infinity;
}

/** Tightens the constraints that it has over what these outages take, and adds those that it lacks. */
function spreading(problem: WorkloadProblem, outages: readonly DomainOutage[], domains?: Domains): Proposal[] {
  const { workload } = problem;
  const constraints = workload.written.topologySpreadConstraints ?? [];
  const placeOf = (outage: DomainOutage) =>
    constraints.findIndex(({ topologyKey }) => topologyKey === OUTAGE_KEYS[outage]);
  const tightened = outages
    .filter((outage) => placeOf(outage) >= 0)
    .flatMap((outage) => {
      const { maxSkew, minDomains = 1, whenUnsatisfiable } = constraints[placeOf(outage)];
      const settings = {
        ...(maxSkew > 1 && { maxSkew: 1 }),
        ...(domains && domains[outage] > minDomains && { minDomains: domains[outage] }),
        ...(whenUnsatisfiable === 'ScheduleAnyway' && { whenUnsatisfiable: 'DoNotSchedule' as const }),
      };
      return Object.keys(settings).length > 0 ? withSettings(problem, placeOf(outage), settings) : [];
    });
  const added = outages
    .filter((outage) => placeOf(outage) < 0)
    .map((outage) =>
      intendedSpread(workload, {
        topologyKey: OUTAGE_KEYS[outage],
        maxSkew: 1,
        minDomains: domains?.[outage],
        whenUnsatisfiable: 'DoNotSchedule',
      }),
    );
  if (added.length === 0 || !selectorOf(workload.part)) return tightened;

  const all = [...writtenList(problem, 'topologySpreadConstraints'), ...added];
  return [
    ...editingPod(problem, ['topologySpreadConstraints'], all, { type: 'add-spread', constraints: added }),
    ...tightened,
  ];
}

/**
 * Spread counts only the domains that have a node, so a pool of a cluster file that stands on too few gets a higher
 * minimum.
 */
function morePlaces(problem: WorkloadProblem, domains: Domains): Way[] {
  const { workload, outcome, analysis } = problem;
  const usable = new Set(
    analysis.eligibility
      .of(outcome!.set!)
      .filter((kind) => mayOffer(workload.spec, kind.node) && !isKarpenters(kind))
      .map(({ group }) => group.name),
  );
  const pool = analysis.model.cluster.pools.find(
    ({ name, source, nodeNames, zones, minNodes }) =>
      usable.has(name) && !nodeNames && isInClusterFile(source) && minNodes < Math.max(2, zones.length),
  );
  if (!pool) return [];
  const count = Math.max(2, pool.zones.length);
  const size = { minNodes: count, ...((pool.maxNodes ?? Infinity) < count && { maxNodes: count }) };
  return [
    {
      domains: {
        [Outage.ZONE]: Math.max(domains[Outage.ZONE], pool.zones.length),
        [Outage.NODE]: Math.max(domains[Outage.NODE], count),
      },
      nodes: [sizingPool(problem, pool, size)],
    },
  ];
}
