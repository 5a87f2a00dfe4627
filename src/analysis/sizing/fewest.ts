import { keptNodesOf, Layouts } from './layouts';
import { Counts, Layout, lowerBoundsOf, Measure, measuresOf, nodesByPool, nodesIn } from './measures';
import { layoutOf, Packer, Plan } from './packer';
import { Sector } from './sectors';
import { ShapeChoice } from './shape-choice';
import { Shape } from './shapes';
import { groupBy, sortedBy, sum, tally } from '../../kube/collections';
import { MAX_PODS_SIZED_BY_SEARCH, MOST_LAYOUTS, MOST_PACKINGS_TO_FIT } from '../../limits';
import { Ask } from '../../proof/ask';
import { HEURISTICS } from '../../proof/packing/greedy';
import { Search, WorkLeft } from '../../proof/search';
import { NodeLikeness } from '../../scheduler/likeness';
import { nodeRequirements } from '../../scheduler/node-classes';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodInfo } from '../../scheduler/pod-info';
import { PodSet } from '../../simulation/pod-set';

/** The fewest nodes that were found for a sector. */
export interface Size {
  readonly plan: Plan;
  /** The pods that it holds: all that were asked for, unless no number of nodes was found to take them. */
  readonly counts: Counts;
  /** The fewest that each pool could have, while no other has more than in the plan. It is 0 for one that is not listed. */
  readonly bounds: ReadonlyMap<NodeGroup, number>;
}

/** The work that one sizing may still do. */
export interface SizingWork {
  readonly packing: WorkLeft;
  readonly search: WorkLeft;
}

/**
 * Packs the nodes that counting asks for, adds more for what is left over, and then takes nodes away for as long as the
 * pods can be packed again. A small sector is then searched.
 * @param floor No pool gets fewer nodes than it has in this.
 */
export function fewestNodes(
  sector: Sector,
  wanted: Counts,
  packer: Packer,
  work: SizingWork,
  floor = keptNodesOf(sector),
): Size {
  const possible = new Map(Array.from(wanted, ([set, count]) => [set, mostOf(set, count, packer)]));
  const whole = new Fitting(sector, possible, packer, work, floor);
  const first = whole.firstPlan();
  const plan = whole.holdsAll(first) ? first : whole.searchForAny();
  if (plan) return whole.reduce(plan);

  const landed = new Map<PodSet, number>();
  for (const { pod } of first.steps) tally(landed, packer.simulation.setOf(pod), 1);
  return new Fitting(sector, landed, packer, work, floor).reduce(first);
}

/** No number of nodes helps a pod that fits none, or that its quota refuses. */
function mostOf({ template, workload }: PodSet, count: number, { shapes, simulation }: Packer): number {
  if (workload.running.length > 0) return count;
  const allowed = template.charges.map(({ limit, amount }) =>
    Math.floor(simulation.cluster.quotas.left(limit) / amount),
  );
  return shapes.suiting(template).length === 0 ? 0 : Math.max(0, Math.min(count, ...allowed));
}

/** One sector and the pods that it has to hold. */
class Fitting {
  private readonly pods: number;
  private readonly measures: readonly Measure[];
  private readonly choice: ShapeChoice;
  private readonly layouts: Layouts;

  constructor(
    private readonly sector: Sector,
    private readonly counts: Counts,
    private readonly packer: Packer,
    private readonly work: SizingWork,
    private readonly floor: Layout,
  ) {
    const { cluster } = packer.simulation;
    this.pods = sum(counts.values(), (count) => count);
    this.measures = measuresOf(counts, packer.shapes, cluster);
    this.choice = new ShapeChoice(packer.shapes, cluster.resources, counts);
    this.layouts = new Layouts(sector, this.measures, this.choice, floor);
  }

  public holdsAll({ steps }: Plan): boolean {
    return steps.length === this.pods;
  }

  /** One that holds all the pods, or else the most. A node that comes late changes what spread allows, so it may take several rounds. */
  public firstPlan(): Plan {
    let layout = this.layouts.completed(this.floor);
    let best: Plan | undefined;
    for (let round = 0; round < MOST_PACKINGS_TO_FIT; round++) {
      const plan = this.packOn(layout, round % HEURISTICS.length, true);
      const next = this.layouts.completed(layoutOf(plan));
      if (this.holdsAll(plan) && nodesIn(next) === plan.nodes.length) return plan;
      if (!best || plan.steps.length > best.steps.length) best = plan;
      const isStuck = nodesIn(next) === nodesIn(layout);
      if (isStuck && this.work.packing.left < 0) break;
      // Pods that seek each other may need room beside their targets, which no new node has.
      layout = isStuck && round % 2 === 1 ? withAQuarterMore(next) : next;
    }
    return best!;
  }

  /** For pods that packing could not place. It tries up to a node for each. */
  public searchForAny(): Plan | undefined {
    for (let size = 1; size <= this.pods + nodesIn(this.floor); size++) {
      const found = this.search(size);
      if (found !== 'impossible') return found;
    }
    return undefined;
  }

  public reduce(start: Plan): Size {
    let plan = start;
    for (const pool of nodesByPool(layoutOf(start)).keys()) plan = this.shrink(plan, pool);
    // Under spread, a node fewer may do where a node more does not, so every smaller size has its turn.
    let isProved = this.isEveryNodeKnown();
    for (let size = plan.nodes.length - 1; size >= 0; size--) {
      const found = this.search(size, layoutOf(plan));
      if (found === 'impossible') continue;
      isProved &&= found !== undefined;
      if (!found) break;
      plan = found;
    }
    const layout = layoutOf(plan);
    return { plan, counts: this.counts, bounds: isProved ? nodesByPool(layout) : lowerBoundsOf(layout, this.measures) };
  }

  /** Takes away half of what counting says may go, and less each time that the pods do not fit. */
  private shrink(start: Plan, pool: NodeGroup): Plan {
    let plan = start;
    const spare = () => {
      const layout = layoutOf(plan);
      return (nodesByPool(layout).get(pool) ?? 0) - (lowerBoundsOf(layout, this.measures).get(pool) ?? 0);
    };
    for (let step = Math.ceil(spare() / 2); step > 0 && this.work.packing.left > 0;) {
      const layout = this.layouts.without(layoutOf(plan), pool, step);
      const smaller = layout && this.fitOn(layout);
      plan = smaller ?? plan;
      step = smaller ? Math.min(step, spare()) : Math.floor(step / 2);
    }
    return plan;
  }

  private fitOn(layout: Layout): Plan | undefined {
    for (let heuristic = 0; heuristic < HEURISTICS.length && this.work.packing.left > 0; heuristic++) {
      const plan = this.packOn(layout, heuristic, false);
      if (this.holdsAll(plan)) return plan;
    }
    return undefined;
  }

  private packOn(layout: Layout, heuristic: number, mayGrow: boolean): Plan {
    const { packer, counts, work } = this;
    const draft = packer.trying(() => {
      const { nodes: all } = packer.simulation.cluster;
      const nodes = packer.launchLayout(layout);
      const launched = all.length;
      const packed = packer.pack(counts, HEURISTICS[heuristic], work.packing);
      const rest = packer.repair(counts, work.packing) ?? (mayGrow ? packer.grow(counts, this.choice) : undefined);
      return rest && this.planOf([...nodes, ...all.slice(launched)], [...packed, ...rest]);
    });
    return draft ? this.verified(draft) : { nodes: [], steps: [] };
  }

  /**
   * A plan of so many nodes, by trying every layout and every order. Undefined if that is too much work.
   * @param present No pool with accelerators gets more nodes than it has in this.
   */
  private search(size: number, present?: Layout): Plan | 'impossible' | undefined {
    const { packer, work } = this;
    if (this.pods > MAX_PODS_SIZED_BY_SEARCH || work.search.left < 0) return undefined;
    const most = present && nodesByPool(present);
    const isFrugal = (layout: Layout) =>
      !most ||
      [...layout.keys()]
        .filter((shape) => this.choice.hasAccelerators(shape))
        .every(({ sample: { group } }) => nodesByPool(layout).get(group)! <= (most.get(group) ?? 0));
    const layouts = this.layouts.ofSize(size, this.kindsOfShape(), MOST_LAYOUTS)?.filter(isFrugal);
    if (!layouts) return undefined;
    // Packing is quick to find what the search may take long over, so it has the first turn.
    for (const layout of layouts.slice(0, MOST_PACKINGS_TO_FIT)) {
      const packed = this.fitOn(layout);
      if (packed) return packed;
    }
    for (const layout of layouts) {
      const found = packer.trying(() => {
        const nodes = packer.launchLayout(layout);
        const search = new Search(packer.simulation, this.asks(), [], work.search, 'find');
        const verdict = search.run();
        return verdict === 'possible' ? this.planOf(nodes, search.landed) : verdict;
      });
      if (found === 'impossible') continue;
      const plan = found === 'undecided' ? undefined : this.verified(found);
      return plan && this.holdsAll(plan) ? plan : undefined;
    }
    return 'impossible';
  }

  private asks(): Ask[] {
    const sets = sortedBy(this.counts, ([{ template }]) => [-template.cpu, -template.memory]);
    return sets.flatMap(([set, count]) => (count > 0 ? new Ask(set, 0, count).inAnyOrder() : []));
  }

  private kindsOfShape(): Shape[][] {
    const pods = this.asks().map((ask) => ask.pod(0));
    const likeness = new NodeLikeness(this.packer.simulation.cluster, pods, false);
    const usable = new Set(pods.flatMap(({ template }) => this.packer.shapes.suiting(template)));
    const shapes = this.choice.rank(
      this.sector.shapes.filter((shape) => shape.supply !== 'kept' && (usable.has(shape) || this.floor.has(shape))),
      () => 0,
    );
    return [
      ...groupBy(shapes, (shape) =>
        shape.supply === 'any' ? `${shape.sample.group.name} ${likeness.of(shape.sample)}` : shape,
      ).values(),
    ];
  }

  /** A shape has the open labels that one pod asks for, so a node that suits several pods' at once is never tried. */
  private isEveryNodeKnown(): boolean {
    const open = new Set(this.sector.pools.flatMap(({ recipe }) => recipe?.openLabels.map(({ key }) => key) ?? []));
    const asked = this.sector.sets.flatMap(({ template }) => nodeRequirements(template.spec).map(({ key }) => key));
    return new Set(asked.filter((key) => open.has(key))).size <= 1;
  }

  private planOf(nodes: readonly NodeInfo[], pods: Iterable<PodInfo>): Plan {
    return this.packer.planOf(nodes, new Set(pods));
  }

  /** The steps of a plan that hold when all of its nodes are there from the start. */
  private verified(plan: Plan): Plan {
    return this.packer.trying(() => {
      const { nodes, landed } = this.packer.carryOut(plan);
      return this.planOf(nodes, landed);
    });
  }
}

function withAQuarterMore(layout: Layout): Layout {
  return new Map(
    Array.from(layout, ([shape, count]) => [shape, shape.supply === 'any' ? Math.ceil(1.25 * count) : count]),
  );
}
