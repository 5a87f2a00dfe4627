import { Size } from './fewest';
import { zoneCounterOf } from './layouts';
import { lowerBoundsOf, measuresOf, nodesByPool } from './measures';
import { layoutOf, Packer, Plan } from './packer';
import { Sector } from './sectors';
import { ShapeChoice } from './shape-choice';
import { Shape } from './shapes';
import { Reserve } from './updates';
import { groupBy, sortedBy, tally } from '../../kube/collections';
import { HEURISTICS } from '../../proof/packing/greedy';
import { NodeInfo } from '../../scheduler/node-info';
import { PodSet } from '../../simulation/pod-set';

/**
 * The nodes at rest, and enough beside them that the pods of any one zone find room in the others. Pods that are running
 * elsewhere stay where they are. The lost nodes are taken to be deleted, so that no pod waits for them.
 */
export function sizeForZoneLoss(sector: Sector, atRest: Size, packer: Packer): Reserve {
  const zones = new Set(sector.shapes.map(({ sample }) => sample.zone));
  const asNeeded = withNodesAdded(atRest, [], packer);
  if (zones.size < 2 || zones.has(undefined)) return asNeeded;
  const withSpare = (amount: number) => Math.ceil((amount * zones.size) / (zones.size - 1));
  // Nodes that are added one by one are filled less well than those that are there when a zone goes.
  const spares = evenSpares(sector, atRest.plan, withSpare);
  const isWorthTrying = atRest.plan.nodes.length + spares.length < asNeeded.nodes.length;
  const inAdvance = isWorthTrying ? withNodesAdded(atRest, spares, packer) : asNeeded;
  const [best] = sortedBy([asNeeded, inAdvance], ({ leftOut, nodes }) => [leftOut.length, nodes.length]);
  return { ...best, bounds: boundsOf(sector, atRest, best, withSpare, packer) };
}

/** For each pool, the nodes that give it a zone's worth to spare, on the machines that it has, dealt to its emptiest zones. */
function evenSpares({ shapes }: Sector, plan: Plan, withSpare: (nodes: number) => number): Shape[] {
  const layout = layoutOf(plan);
  const machines = new Set(plan.nodes.map(({ sample }) => sample.allocatable));
  const byPool = groupBy(
    shapes.filter(({ sample, supply }) => supply === 'any' && machines.has(sample.allocatable)),
    ({ sample }) => sample.group,
  );
  return [...nodesByPool(layout)].flatMap(([pool, count]) =>
    Array.from({ length: byPool.has(pool) ? withSpare(count) - count : 0 }, () => {
      const nodesInZone = zoneCounterOf(layout);
      const [shape] = sortedBy(byPool.get(pool)!, (each) => [nodesInZone(each)]);
      tally(layout, shape, 1);
      return shape;
    }),
  );
}

/** Loses each zone in turn, and keeps the nodes that its pods need elsewhere. */
function withNodesAdded(atRest: Size, spares: readonly Shape[], packer: Packer): Reserve {
  const { simulation, shapes } = packer;
  const { cluster } = simulation;
  const nodes = [...atRest.plan.nodes, ...spares];
  const leftOut = new Set<PodSet>();
  const lose = (zone: string, lost: readonly NodeInfo[]) => {
    const displaced = lost.flatMap(({ pods }) => pods).filter((pod) => atRest.counts.has(simulation.setOf(pod)));
    for (const node of cluster.nodes.filter((each) => each.zone === zone).reverse()) cluster.removeNode(node);
    for (const pod of displaced) simulation.setOf(pod).replace(pod);
    const counts = new Map(displaced.map((pod) => simulation.setOf(pod)).map((set) => [set, atRest.counts.get(set)!]));
    const standing = cluster.nodes.length;
    packer.pack(counts, HEURISTICS[0], { left: Infinity });
    packer.grow(counts, new ShapeChoice(shapes, cluster.resources, counts, ({ sample }) => sample.zone !== zone));
    counts.forEach((count, set) => set.running.length < count && leftOut.add(set));
    return cluster.nodes.slice(standing).map((node) => packer.shapeOf(node));
  };
  packer.trying(() => {
    const zones = groupBy(packer.carryOut(atRest.plan).nodes, ({ zone }) => zone);
    packer.launchAll(spares);
    for (const [zone, lost] of sortedBy(zones, ([, some]) => [-some.length])) {
      const added = zone === undefined ? [] : packer.trying(() => lose(zone, lost));
      packer.launchAll(added);
      nodes.push(...added);
    }
  });
  return { nodes, leftOut: [...leftOut] };
}

/** Of whatever pods need, the fullest zone has at least its share, and the others have to have enough without it. */
function boundsOf(
  sector: Sector,
  atRest: Size,
  found: Reserve,
  withSpare: (amount: number) => number,
  { shapes, simulation }: Packer,
): Size['bounds'] {
  const counts = new Map([...atRest.counts].filter(([set]) => !found.leftOut.includes(set)));
  const measures = measuresOf(counts, shapes, simulation.cluster);
  const layout = layoutOf(found);
  if (sector.pools.length > 1) {
    return lowerBoundsOf(
      layout,
      measures.map((measure) => ({ ...measure, need: withSpare(measure.need) })),
    );
  }
  // The nodes that are left are a size at rest of their own, unless spread or a bound Pod asked for one in the lost zone.
  const isAsAtRest =
    found.leftOut.length === 0 &&
    sector.shapes.every((shape) => shape.supply !== 'kept' && !sector.spreadOver.has(shape));
  const movable = new Map([...layout].filter(([{ supply }]) => supply !== 'kept'));
  const left = isAsAtRest ? atRest.bounds : lowerBoundsOf(movable, measures);
  return new Map(Array.from(left, ([pool, bound]) => [pool, withSpare(bound)]));
}
