import { groupBy, sortedBy } from '../../kube/collections';
import { HOSTNAME_LABEL } from '../../kube/labels';
import { MOST_PIECE_SIZES, MOST_PIECES_ON_A_NODE } from '../../limits';
import { ClusterState } from '../../scheduler/cluster-state';
import { isPerNode } from '../../scheduler/exclusions';
import { outranks, PodTemplate } from '../../scheduler/pod-info';
import { amountIn, Demand } from '../../scheduler/resource-vector';
import { Topology } from '../../scheduler/topology';
import { Simulation } from '../../simulation/simulation';
import { Ask, strongestOf } from '../ask';
import { totalOf, vacanciesIn, Vacancy, vacancyOn } from '../room';

/** Nodes that no pod tells apart, or all that one pool could add. The relaxation treats their room as one. */
export interface Bin {
  readonly vacancies: readonly Vacancy[];
  /** Empty where none of its room is scarce, as in a pool with no maximum. */
  readonly measures: readonly Measure[];
}

/** One way to count a bin's room, under which the pods that fit one node never add up to more than the node. */
export interface Measure {
  readonly resource: number;
  /** The amount that counts as one. */
  readonly piece: number;
  readonly capacity: number;
  sizeOf(demands: readonly Demand[]): number;
}

/** Covers the rounding in a capacity that was not summed in whole numbers. */
const ROUNDING_MARGIN = 1 + 1e-12;

export function binsFor(asks: readonly Ask[], simulation: Simulation): Bin[] {
  const { cluster, scaleUp } = simulation;
  const strongest = strongestOf(asks);
  const yields = (victim: PodTemplate) => outranks(strongest, victim) && simulation.mayBePreempted(victim);
  const topologies = new Set(asks.flatMap(({ template }) => sharedTopologiesOf(template, cluster)));
  const standing = groupBy(cluster.nodes, (node) =>
    [
      node.classId,
      node.allocatable,
      Object.hasOwn(node.labels, HOSTNAME_LABEL),
      ...Array.from(topologies, (each) => each.domainOf(node)),
    ].join(' '),
  );
  const offers = new Set(asks.flatMap(({ template }) => scaleUp.offersFor(template)));
  const demands = asks.flatMap(({ template }) => template.demands);
  const amounts = new Map(
    Array.from(
      groupBy(demands, ({ resource }) => resource),
      ([resource, alike]) => [resource, sortedBy(new Set(alike.map(({ amount }) => amount)), (amount) => [-amount])],
    ),
  );
  return [
    ...Array.from(standing.values(), (nodes) => nodes.map((node) => vacancyOn(node, yields))),
    ...Array.from(groupBy(offers, ({ group }) => group).values(), (ofPool) =>
      ofPool.flatMap((offer) => vacanciesIn(offer, simulation, yields)),
    ),
  ]
    .filter((vacancies) => vacancies.length > 0)
    .map((vacancies) => ({
      vacancies,
      measures: [...amounts].flatMap(([resource, sizes]) => measuresOf(resource, sizes, vacancies, simulation)),
    }));
}

/** The topologies, other than by node, over which a template's pods have to spread or keep apart. */
function sharedTopologiesOf(template: PodTemplate, cluster: ClusterState): Topology[] {
  const { hardSpread, antiAffinity } = cluster.rulesOf(template);
  return [...hardSpread, ...antiAffinity].map(({ counter }) => counter.topology).filter((each) => !isPerNode(each));
}

/** The plain amount, and a count in pieces for each large size of pod, which sees that leftovers do not add up. */
function measuresOf(
  resource: number,
  sizes: readonly number[],
  vacancies: readonly Vacancy[],
  simulation: Simulation,
): Measure[] {
  const roomIn = ({ room }: Vacancy) => Math.max(0, room[resource] ?? 0);
  const largest = vacancies.reduce((most, vacancy) => Math.max(most, roomIn(vacancy)), 0);
  const pieces = sizes.filter((size) => size > 1 && size <= largest && size * MOST_PIECES_ON_A_NODE > largest);
  return [1, ...pieces.slice(0, MOST_PIECE_SIZES)].flatMap((piece) => {
    const count = (amount: number) => piecesIn(amount, piece, largest);
    const total = totalOf(
      vacancies.map((vacancy) => ({ ...vacancy, holds: count(roomIn(vacancy)) })),
      simulation,
    );
    const isExact = !vacancies[0].machine && Number.isSafeInteger(total);
    const capacity = isExact ? total : Math.floor(total * ROUNDING_MARGIN);
    return capacity > 0 && capacity < Infinity
      ? [{ resource, piece, capacity, sizeOf: (demands: readonly Demand[]) => count(amountIn(demands, resource)) }]
      : [];
  });
}

/**
 * An amount above half a node counts for all the pieces that it leaves no room for. Up to `node`, the pieces of two
 * amounts never exceed those of their sum. This is a dual feasible function of Carlier, Clautiaux and Moukrim.
 */
export function piecesIn(amount: number, piece: number, node: number): number {
  return 2 * amount > node
    ? Math.floor(node / piece) - Math.floor((node - amount) / piece)
    : Math.floor(amount / piece);
}
