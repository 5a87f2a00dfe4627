import { Size, SizingWork } from './fewest';
import { lowerBoundOf, measuresOf } from './measures';
import { layoutOf, Packer } from './packer';
import { Sector } from './sectors';
import { ShapeChoice } from './shape-choice';
import { Reserve } from './updates';
import { groupBy, sortedBy } from '../../kube/collections';
import { HEURISTICS } from '../../proof/packing/greedy';
import { NodeInfo } from '../../scheduler/node-info';
import { PodSet } from '../../simulation/pod-set';

/**
 * The nodes at rest, and enough beside them that the pods of any one zone find room in the others. Pods that are running
 * elsewhere stay where they are. The lost nodes are taken to be deleted, so that no pod waits for them.
 */
export function sizeForZoneLoss(sector: Sector, atRest: Size, packer: Packer, work: SizingWork): Reserve {
  const { simulation, shapes } = packer;
  const { cluster } = simulation;
  const nodes = [...atRest.plan.nodes];
  const leftOut = new Set<PodSet>();
  const lose = (zone: string, lost: readonly NodeInfo[]) => {
    const displaced = lost.flatMap(({ pods }) => pods).filter((pod) => atRest.counts.has(simulation.setOf(pod)));
    for (const node of cluster.nodes.filter((each) => each.zone === zone).reverse()) cluster.removeNode(node);
    for (const pod of displaced) simulation.setOf(pod).replace(pod);
    const counts = new Map(displaced.map((pod) => simulation.setOf(pod)).map((set) => [set, atRest.counts.get(set)!]));
    const standing = cluster.nodes.length;
    packer.pack(counts, HEURISTICS[0], work.packing);
    packer.grow(counts, new ShapeChoice(shapes, cluster.resources, counts, ({ sample }) => sample.zone !== zone));
    counts.forEach((count, set) => set.running.length < count && leftOut.add(set));
    return cluster.nodes.slice(standing).map((node) => packer.shapeOf(node));
  };
  packer.trying(() => {
    const zones = groupBy(packer.carryOut(atRest.plan).nodes, ({ zone }) => zone);
    for (const [zone, lost] of sortedBy(zones, ([, some]) => [-some.length])) {
      const added = zone === undefined ? [] : packer.trying(() => lose(zone, lost));
      packer.launchAll(added);
      nodes.push(...added);
    }
  });
  return { nodes, leftOut: [...leftOut], bounds: boundsOf(sector, atRest, { nodes, leftOut: [...leftOut] }, packer) };
}

/** Of whatever pods need, the fullest zone has at least its share, and the others have to have enough without it. */
function boundsOf(
  sector: Sector,
  atRest: Size,
  found: Reserve,
  { shapes, simulation }: Packer,
): Size['bounds'] | undefined {
  const zones = new Set(sector.shapes.map(({ sample }) => sample.zone));
  if (zones.size < 2 || zones.has(undefined)) return undefined;
  const withSpare = (amount: number) => Math.ceil((amount * zones.size) / (zones.size - 1));
  const counts = new Map([...atRest.counts].filter(([set]) => !found.leftOut.includes(set)));
  const measures = measuresOf(counts, shapes, simulation.cluster);
  const layout = layoutOf(found);
  if (sector.pools.length > 1) {
    const scaled = measures.map((measure) => ({ ...measure, need: withSpare(measure.need) }));
    return new Map(sector.pools.map((pool) => [pool, lowerBoundOf(pool, layout, scaled)]));
  }
  // The nodes that are left are a size at rest of their own, unless spread asked for nodes in the lost zone.
  const isAsAtRest =
    found.leftOut.length === 0 &&
    sector.shapes.every((shape) => shape.supply !== 'kept' && !sector.spreadOver.has(shape));
  const movable = new Map([...layout].filter(([{ supply }]) => supply !== 'kept'));
  return new Map(
    sector.pools.map((pool) => [
      pool,
      withSpare(isAsAtRest ? atRest.bounds.get(pool)! : lowerBoundOf(pool, movable, measures)),
    ]),
  );
}
