import { Shape, Shapes } from './shapes';
import { groupBy, sortedBy, sum, tally } from '../../kube/collections';
import { MOST_PIECE_SIZES, MOST_PIECES_ON_A_NODE } from '../../limits';
import { ClusterState } from '../../scheduler/cluster-state';
import { exclusionsOf, isPerNode } from '../../scheduler/exclusions';
import { NodeGroup } from '../../scheduler/node-group';
import { PodTemplate } from '../../scheduler/pod-info';
import { amountIn } from '../../scheduler/resource-vector';
import { NO_DOMAIN } from '../../scheduler/topology';
import { PodSet } from '../../simulation/pod-set';

/** How many pods of each set have to land. */
export type Counts = ReadonlyMap<PodSet, number>;

/** How many nodes there are of each shape. */
export type Layout = ReadonlyMap<Shape, number>;

/** Something that pods need so much of, and that each node has so much of. No layout with less can hold them. */
export interface Measure {
  readonly need: number;
  /** A shape that is not listed has none. */
  readonly holds: ReadonlyMap<Shape, number>;
  /** Set if it counts the nodes that one workload's pods keep to themselves. */
  readonly owner?: string;
}

export interface Load {
  readonly template: PodTemplate;
  readonly count: number;
}

/** The pods in a snapshot may each be of a size of their own. */
export function loadsOf(counts: Counts): Load[] {
  return [...counts].flatMap(([set, count]) => {
    if (set.workload.running.length === 0) return count > 0 ? [{ template: set.template, count }] : [];
    const templates = new Map<PodTemplate, number>();
    for (let ordinal = 0; ordinal < count; ordinal++) tally(templates, set.podAt(ordinal).template, 1);
    return Array.from(templates, ([template, alike]) => ({ template, count: alike }));
  });
}

/** For each list of shapes that some pods are confined to, the narrowest first, and then for all of them. */
export function measuresOf(counts: Counts, shapes: Shapes, cluster: ClusterState): Measure[] {
  const byTerritory = groupBy(loadsOf(counts), ({ template }) => shapes.suiting(template));
  const whole = [...new Set([...byTerritory.keys()].flat())];
  const territories = sortedBy(byTerritory.keys(), ({ length }) => [length]);
  if (whole.length > (territories.at(-1)?.length ?? 0)) territories.push(whole);
  return territories.flatMap((territory) => {
    const inside = new Set(territory);
    const loads = [...byTerritory].flatMap(([other, some]) => (other.every((shape) => inside.has(shape)) ? some : []));
    return [
      ...exclusionMeasures(byTerritory.get(territory) ?? [], territory, cluster),
      ...resourceMeasures(loads, territory),
    ];
  });
}

function exclusionMeasures(loads: readonly Load[], territory: readonly Shape[], cluster: ClusterState): Measure[] {
  const takesWholeNodes = ({ template }: Load) =>
    exclusionsOf(template, cluster).some(
      ({ topology }) =>
        isPerNode(topology) && territory.every(({ sample }) => topology?.domainOf(sample) !== NO_DOMAIN),
    );
  return sortedBy(loads.filter(takesWholeNodes), ({ count }) => [-count])
    .slice(0, 1)
    .map(({ template, count }) => ({
      need: count,
      holds: new Map(territory.map((shape) => [shape, 1])),
      owner: template.owner,
    }));
}

/** Counting in pieces of a large pod's size sees what the plain sum does not: leftovers on different nodes do not add up. */
function resourceMeasures(loads: readonly Load[], territory: readonly Shape[]): Measure[] {
  const resources = new Set(loads.flatMap(({ template }) => template.demands.map(({ resource }) => resource)));
  return [...resources].flatMap((resource) => {
    const roomOn = ({ room }: Shape) => Math.max(0, room[resource] ?? 0);
    const roomiest = territory.reduce((most, shape) => Math.max(most, roomOn(shape)), 0);
    const amounts = new Map<number, number>();
    for (const { template, count } of loads) tally(amounts, amountIn(template.demands, resource), count);
    const large = [...amounts.keys()].filter((amount) => amount * MOST_PIECES_ON_A_NODE > roomiest);
    const pieces = new Set([1, ...sortedBy(large, (amount) => [-amount]).slice(0, MOST_PIECE_SIZES)]);
    return Array.from(pieces, (piece) => ({
      need: sum(amounts, ([amount, count]) => count * Math.floor(amount / piece)),
      holds: new Map(territory.map((shape) => [shape, Math.floor(roomOn(shape) / piece)])),
    }));
  });
}

/** What a layout has beyond the need. It is negative if it falls short. */
export function surplusOf(layout: Layout, { need, holds }: Measure): number {
  return sum(holds, ([shape, amount]) => amount * (layout.get(shape) ?? 0)) - need;
}

export function nodesIn(layout: Layout): number {
  return sum(layout.values(), (count) => count);
}

export function nodesByPool(layout: Layout): Map<NodeGroup, number> {
  const counts = new Map<NodeGroup, number>();
  layout.forEach((count, { sample }) => tally(counts, sample.group, count));
  return counts;
}

/** The fewest nodes that each pool could have by these measures, while no other has more than in the layout. */
export function lowerBoundsOf(layout: Layout, measures: readonly Measure[]): Map<NodeGroup, number> {
  const counts = nodesByPool(layout);
  const bounds = nodesByPool(new Map([...layout].filter(([{ supply }]) => supply === 'kept')));
  for (const { need, holds } of measures) {
    const most = new Map<NodeGroup, number>();
    holds.forEach((amount, { sample: { group } }) => most.set(group, Math.max(amount, most.get(group) ?? 0)));
    const surplus = sum(most, ([pool, amount]) => amount * (counts.get(pool) ?? 0)) - need;
    for (const [pool, amount] of most) {
      const bound = amount > 0 ? (counts.get(pool) ?? 0) - Math.floor(surplus / amount) : 0;
      bounds.set(pool, Math.max(bound, bounds.get(pool) ?? 0));
    }
  }
  return bounds;
}
