import { Ask, strongestOf } from './ask';
import { slotsFor, totalOf, totalUnderExclusion, vacanciesFor, Vacancy } from './room';
import { groupBy, sortedBy, sum } from '../kube/collections';
import { describeAmount, formatAmount } from '../kube/quantity';
import { excludeEachOther, exclusionsOf } from '../scheduler/exclusions';
import { amountIn, Demand, PODS } from '../scheduler/resource-vector';
import { Simulation } from '../simulation/simulation';

/** Why some asks cannot all be met. */
export interface Shortfall {
  /** Those that it is about, the greediest first. */
  readonly asks: readonly Ask[];
  /** With the numbers. */
  readonly text: string;
}

/** Shows by counting that the asks need more of one of these resources than all their nodes have. */
export function countRoom(
  demands: readonly Demand[],
  asks: readonly Ask[],
  simulation: Simulation,
): Shortfall | undefined {
  const vacancies = vacanciesOfAll(asks, simulation);
  for (const demand of demands) {
    const shortfall = resourceShortfall(demand, asks, vacancies, simulation);
    if (shortfall) return shortfall;
  }
  return undefined;
}

/** `needed` and `supply` are counted in pieces of the demand's amount. */
export function describeShortfall(
  { name, resource, amount }: Demand,
  needed: number,
  supply: number,
  nodes?: string,
): string {
  const have = nodes ? `on ${nodes} there ${amount === 1 ? 'is' : 'is room for'}` : 'their nodes have';
  if (resource === PODS) {
    return `need ${needed} pod slots, and ${nodes ? `on ${nodes} there are` : have} at most ${supply}`;
  }
  return amount === 1
    ? `need ${describeAmount(name, needed)}, and ${have} at most ${formatAmount(name, supply)}`
    : `need ${describeAmount(name, amount)} in one piece ${needed} times, and ${have} that at most ${supply} times` +
        (nodes ? '. A larger pod counts for each such piece that it leaves no room for' : '');
}

/** A ResourceQuota is a plain sum, wherever the pods go. */
export function countQuota(focus: Ask, asks: readonly Ask[], { cluster }: Simulation): Shortfall | undefined {
  for (const { limit } of focus.template.charges) {
    const chargeOf = ({ template }: Pick<Ask, 'template'>) =>
      template.charges.find((charge) => charge.limit === limit)?.amount ?? 0;
    const needed = sum(asks, (ask) => ask.count * chargeOf(ask));
    if (needed <= cluster.quotas.left(limit)) continue;
    const displaced = sum(
      cluster.nodes.flatMap(({ pods }) => pods).filter(({ template }) => template.displaceable),
      chargeOf,
    );
    const left = cluster.quotas.left(limit) + displaced;
    if (needed <= left) continue;
    const [shown, allowed] = [needed, left].map((amount) => formatAmount(limit.resource, amount));
    return {
      asks: greediest(asks, chargeOf),
      text: `need ${shown} ${limit.resource}, and ${limit.kind} ${limit.quota} leaves them ${allowed}`,
    };
  }
  return undefined;
}

function vacanciesOfAll(asks: readonly Ask[], simulation: Simulation): Vacancy[] {
  const strongest = strongestOf(asks);
  const distinct = groupBy(asks, ({ template }) => simulation.cluster.rulesOf(template).nodeTest);
  return withoutRepeats(
    [...distinct.values()].flatMap(([{ template }]) => [...vacanciesFor(template, simulation, strongest)]),
  );
}

/** A pool's options may repeat, since only the best one counts. */
function withoutRepeats<T extends Vacancy>(vacancies: readonly T[]): T[] {
  const existing = new Map(vacancies.filter(({ machine }) => !machine).map((vacancy) => [vacancy.node, vacancy]));
  return [...existing.values(), ...vacancies.filter(({ machine }) => machine)];
}

function resourceShortfall(
  { name, resource, amount }: Demand,
  asks: readonly Ask[],
  vacancies: readonly Vacancy[],
  simulation: Simulation,
): Shortfall | undefined {
  const amountOf = ({ template }: Ask) => amountIn(template.demands, resource);
  // Counting in pieces of one pod's size sees what the plain sum does not: that leftovers on different nodes do not
  // add up.
  for (const piece of new Set([1, amount])) {
    const piecesOf = (ask: Ask) => Math.floor(amountOf(ask) / piece);
    const needed = sum(asks, (ask) => ask.count * piecesOf(ask));
    const supply = totalOf(
      vacancies.map((vacancy) => ({ ...vacancy, holds: Math.floor(Math.max(0, vacancy.room[resource] ?? 0) / piece) })),
      simulation,
    );
    if (needed <= supply) continue;
    const text = describeShortfall({ name, resource, amount: piece }, needed, supply);
    return { asks: greediest(asks, piecesOf), text };
  }
  return undefined;
}

/** Of workloads that all keep apart from themselves and from each other, each domain takes one pod. */
export function countExclusions(focus: Ask, asks: readonly Ask[], simulation: Simulation): Shortfall | undefined {
  const { cluster } = simulation;
  for (const { topology, description } of focus.set.hasNamedPods ? [] : exclusionsOf(focus.template, cluster)) {
    const clash = (left: Ask, right: Ask) => excludeEachOther(left.template, right.template, topology, cluster);
    const enemies = asks.filter(
      (ask) => ask !== focus && !ask.set.hasNamedPods && clash(ask, focus) && clash(ask, ask),
    );
    const rivals = [focus];
    for (const ask of sortedBy(enemies, ({ count }) => [-count])) {
      if (rivals.every((rival) => clash(ask, rival))) rivals.push(ask);
    }
    if (rivals.length < 2) continue;
    const slots = withoutRepeats(
      rivals.flatMap((ask) => [...slotsFor(ask.pod(0), simulation)]).map((slot) => ({ ...slot, holds: Infinity })),
    );
    const [needed, supply] = [sum(rivals, ({ count }) => count), totalUnderExclusion(slots, topology, simulation)];
    if (needed > supply) {
      return {
        asks: greediest(rivals, () => 1),
        text: `number ${needed}, and ${description}, which makes at most ${supply}`,
      };
    }
  }
  return undefined;
}

function greediest(asks: readonly Ask[], eachOf: (ask: Ask) => number): Ask[] {
  return sortedBy(
    asks.filter((ask) => eachOf(ask) > 0),
    (ask) => [-ask.count * eachOf(ask)],
  );
}
