import { Layout, Measure, nodesByPool, nodesIn, surplusOf } from './measures';
import { Sector } from './sectors';
import { ShapeChoice } from './shape-choice';
import { Shape } from './shapes';
import { groupBy, memo, sortedBy, sum, tally } from '../../kube/collections';
import { MAX_SIMULATED_NODES } from '../../limits';
import { NodeGroup } from '../../scheduler/node-group';

/** Makes layouts that counting cannot rule out. Whether the pods do fit one is for a packer to say. */
export class Layouts {
  constructor(
    private readonly sector: Sector,
    private readonly measures: readonly Measure[],
    private readonly choice: ShapeChoice,
    /** No pool gets fewer nodes than it has in this. */
    private readonly floor: Layout,
  ) {}

  public isPossible(layout: Layout): boolean {
    if (this.measures.some((measure) => surplusOf(layout, measure) < 0)) return false;
    const counts = nodesByPool(layout);
    return (
      [...nodesByPool(this.floor)].every(([pool, least]) => (counts.get(pool) ?? 0) >= least) &&
      !this.shunnedZoneIn(layout)
    );
  }

  /** The layout with as many nodes added as the measures ask for. */
  public completed(start: Layout): Layout {
    const layout = new Map(start);
    let room = MAX_SIMULATED_NODES - nodesIn(layout);
    for (const measure of this.measures) {
      let lack = -surplusOf(layout, measure);
      if (lack <= 0) continue;
      const useful = this.choice.rank(
        [...measure.holds].flatMap(([shape, amount]) => (amount > 0 ? [shape] : [])),
        () => 0,
      );
      for (; lack > 0 && room > 0; room--) {
        const available = useful.filter((shape) => shape.supply === 'any' || !layout.has(shape));
        const inBestPool = available.filter(({ sample }) => sample.group === available[0].sample.group);
        const [best] = this.choice.rank(inBestPool, zoneCounterOf(layout));
        if (!best) break;
        tally(layout, best, 1);
        lack -= measure.holds.get(best)!;
      }
    }
    for (let shape; (shape = this.shunnedZoneIn(layout));) tally(layout, shape, 1);
    return layout;
  }

  /** The layout less some nodes of a pool, from its fullest zones. Undefined if counting rules that out. */
  public without(start: Layout, pool: NodeGroup, count: number): Layout | undefined {
    const layout = new Map(start);
    const mayGo = (shape: Shape) => {
      tally(layout, shape, -1);
      if (this.isPossible(layout)) return true;
      tally(layout, shape, 1);
      return false;
    };
    for (let left = count; left > 0; left--) {
      const own = [...layout.keys()].filter(({ sample, supply }) => sample.group === pool && supply !== 'kept');
      const nodesInZone = zoneCounterOf(layout);
      if (!sortedBy(own, (shape) => [-nodesInZone(shape)]).some(mayGo)) return undefined;
    }
    return layout;
  }

  /**
   * Every possible layout of so many nodes, the most even over the zones first. Undefined if there are more than `most`
   * to look at.
   * @param kinds Shapes that no filter tells apart. Nodes of one kind are dealt over its shapes.
   */
  public ofSize(size: number, kinds: readonly (readonly Shape[])[], most: number): Layout[] | undefined {
    const found: Layout[] = [];
    let left = most;
    const extend = (layout: Layout, at: number, count: number): void => {
      if (left-- < 0) return;
      if (count === 0 && this.isPossible(layout)) found.push(layout);
      if (count <= 0 || at === kinds.length) return;
      const kind = kinds[at];
      for (let taken = kind[0].supply === 'any' ? count : 1; taken >= 0; taken--) {
        const larger = new Map(layout);
        for (let dealt = 0; dealt < taken; dealt++) tally(larger, kind[dealt % kind.length], 1);
        extend(larger, at + 1, count - taken);
      }
    };
    const kept = keptNodesOf(this.sector);
    extend(kept, 0, size - kept.size);
    const unevenness = (layout: Layout) => {
      const nodesInZone = zoneCounterOf(layout);
      return sum(layout, ([shape, count]) => count * nodesInZone(shape));
    };
    return left < 0 ? undefined : sortedBy(found, (layout) => [unevenness(layout)]);
  }

  /**
   * Spread counts only the zones that have a node, so leaving one empty would meet it in name alone. Gives a shape in
   * such a zone, if its pool has several nodes in another.
   */
  private shunnedZoneIn(layout: Layout): Shape | undefined {
    const { shapes, spreadOver } = this.sector;
    const spread = shapes.filter((shape) => spreadOver.has(shape) && shape.supply === 'any');
    const nodesInZone = zoneCounterOf(layout);
    for (const inPool of groupBy(spread, ({ sample }) => sample.group).values()) {
      const empty = inPool.filter((shape) => nodesInZone(shape) === 0);
      if (empty.length > 0 && inPool.some((shape) => nodesInZone(shape) > 1)) {
        return this.choice.rank(empty, () => 0)[0];
      }
    }
    return undefined;
  }
}

export function keptNodesOf({ shapes }: Sector): Layout {
  return new Map(shapes.filter(({ supply }) => supply === 'kept').map((shape) => [shape, 1]));
}

/** Tells how many nodes a shape's pool has in its zone. */
export function zoneCounterOf(layout: Layout): (shape: Shape) => number {
  const counts = new Map<NodeGroup, Map<string | undefined, number>>();
  layout.forEach((count, { sample }) =>
    tally(
      memo(counts, sample.group, () => new Map()),
      sample.zone,
      count,
    ),
  );
  return ({ sample }) => counts.get(sample.group)?.get(sample.zone) ?? 0;
}
