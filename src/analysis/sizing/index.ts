import { EmptyCluster } from './empty-cluster';
import { fewestNodes, Size, SizingWork } from './fewest';
import { Counts, lowerBoundsOf, measuresOf, nodesByPool } from './measures';
import { layoutOf, Packer, Plan } from './packer';
import { Sector, sectorsOf } from './sectors';
import { Shapes } from './shapes';
import { Reserve, sizeForUpdates } from './updates';
import { sizeForZoneLoss } from './zone-loss';
import { Model } from '../../input/model';
import { sum } from '../../kube/collections';
import { SIZING_BUDGET, SIZING_BUDGET_FOR_A_POD, SIZING_SEARCH_BUDGET } from '../../limits';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodInfo } from '../../scheduler/pod-info';
import { summed } from '../../scheduler/resource-vector';
import { PodSet } from '../../simulation/pod-set';
import { Progress } from '../analysis';

/** The fewest nodes that were found for a pool, and the fewest that there could be. */
export interface Figure {
  readonly nodes: number;
  readonly lowerBound: number;
}

export interface PoolFigures {
  readonly atRest: Figure;
  readonly throughUpdate: Figure;
  readonly atMaximum: Figure;
  readonly throughZoneLoss: Figure;
  /** The id of a workload that has to have a node for each of its pods, and so takes them all. */
  readonly bindingWorkload?: string;
  /** Whether some of its nodes at rest are of a smaller machine than the other figures count on. */
  readonly isDownsized: boolean;
}

export type Occasion = 'throughUpdate' | 'atMaximum' | 'throughZoneLoss';

export interface Sizing {
  /** It has the nodes at rest, and their pods. */
  readonly simulation: EmptyCluster;
  readonly witness: readonly PodInfo[];
  readonly pools: ReadonlyMap<NodeGroup, PoolFigures>;
  /** The workloads that a figure beyond rest does not hold. */
  readonly leftOut: Record<Occasion, PodSet[]>;
}

/** Finds the fewest nodes for each pool, whatever its bounds. */
export function sizePools(model: Model, onProgress: Progress = () => {}): Sizing {
  const simulation = new EmptyCluster(model);
  const packer = new Packer(simulation, new Shapes(simulation));
  const sectors = sectorsOf(simulation, packer.shapes);
  const pools = new Map<NodeGroup, PoolFigures>();
  const leftOut: Sizing['leftOut'] = { throughUpdate: [], atMaximum: [], throughZoneLoss: [] };
  const share = 1 / sectors.filter(({ sets }) => sets.length > 0).length;

  const plans = sectors.map((sector) => {
    const counts: Counts = new Map(sector.sets.map((set) => [set, podsAtRest(set)]));
    const work = (portion: number) => workFor(counts, portion, share);
    onProgress('sizing pools');
    const atRest = fewestNodes(sector, counts, packer, work(1));
    const reserves: Record<Occasion, Reserve> = {
      throughUpdate: sizeForUpdates(sector, atRest, packer, work(1 / 4)),
      atMaximum: sizeForMaximum(sector, atRest, packer, work(1 / 2)),
      throughZoneLoss: sizeForZoneLoss(sector, atRest, packer),
    };
    for (const occasion of Object.keys(reserves) as Occasion[]) leftOut[occasion].push(...reserves[occasion].leftOut);
    const plan = downsized(atRest.plan, packer);
    for (const [pool, figures] of figuresOf(sector, atRest, reserves, plan, packer)) pools.set(pool, figures);
    return plan;
  });
  const witness = simulation.mode.during({ sparesOwn: true }, () => packer.carryOut(joined(plans)).landed);
  return { simulation, witness, pools, leftOut };
}

/** @param final The plan at rest, on the machines that are chosen for it. */
function figuresOf(
  sector: Sector,
  atRest: Size,
  reserves: Record<Occasion, Reserve>,
  final: Plan,
  { shapes, simulation }: Packer,
): Map<NodeGroup, PoolFigures> {
  const layout = layoutOf(atRest.plan);
  const counts = nodesByPool(layout);
  const measures = measuresOf(atRest.counts, shapes, simulation.cluster);
  const figureBy = ({ nodes, bounds }: Omit<Reserve, 'leftOut'>) => {
    const larger = layoutOf({ nodes });
    const [found, counted] = [nodesByPool(larger), lowerBoundsOf(larger, measures)];
    const grown = [...found].filter(([pool, count]) => count > (counts.get(pool) ?? 0)).map(([pool]) => pool);
    return (pool: NodeGroup): Figure => {
      // What was proved at rest holds as long as no other pool has grown.
      const asAtRest = grown.every((other) => other === pool) ? atRest.bounds : counted;
      return { nodes: found.get(pool) ?? 0, lowerBound: Math.max(asAtRest.get(pool) ?? 0, bounds?.get(pool) ?? 0) };
    };
  };
  const [rest, update, maximum, zoneLoss] = [
    atRest.plan,
    reserves.throughUpdate,
    reserves.atMaximum,
    reserves.throughZoneLoss,
  ].map(figureBy);
  const owners = new Map<NodeGroup, string>();
  for (const measure of measures.filter(({ owner }) => owner)) {
    for (const [pool, bound] of lowerBoundsOf(layout, [measure])) {
      if (bound > 1 && bound >= counts.get(pool)!) owners.set(pool, measure.owner!);
    }
  }
  const downsizedPools = new Set(
    final.nodes.filter((shape, at) => shape !== atRest.plan.nodes[at]).map(({ sample }) => sample.group),
  );
  return new Map(
    sector.pools.map((pool) => [
      pool,
      {
        atRest: rest(pool),
        throughUpdate: update(pool),
        atMaximum: maximum(pool),
        throughZoneLoss: zoneLoss(pool),
        bindingWorkload: owners.get(pool),
        isDownsized: downsizedPools.has(pool),
      },
    ]),
  );
}

export function podsAtRest({ workload }: PodSet): number {
  return workload.transient ? 0 : Math.max(workload.replicas, workload.running.length);
}

/** @param share Of the work that all sectors have between them, the part for this one. */
function workFor(counts: Counts, portion: number, share: number): SizingWork {
  const pods = sum(counts.values(), (count) => count);
  return {
    packing: { left: portion * (share * SIZING_BUDGET + SIZING_BUDGET_FOR_A_POD * pods) },
    search: { left: portion * share * SIZING_SEARCH_BUDGET },
  };
}

function sizeForMaximum(sector: Sector, atRest: Size, packer: Packer, work: SizingWork): Reserve {
  const scaled = sector.sets.filter((set) => (set.workload.maxReplicas ?? 0) > podsAtRest(set));
  if (scaled.length === 0) return { nodes: atRest.plan.nodes, leftOut: [] };
  const wanted = new Map([...atRest.counts, ...scaled.map((set) => [set, set.workload.maxReplicas!] as const)]);
  const { plan, counts, bounds } = fewestNodes(sector, wanted, packer, work, layoutOf(atRest.plan));
  return {
    nodes: plan.nodes,
    bounds,
    leftOut: [...wanted].filter(([set, count]) => (counts.get(set) ?? 0) < count).map(([set]) => set),
  };
}

/** The same plan with each node on the smallest machine that holds its pods. */
function downsized(plan: Plan, packer: Packer): Plan {
  if (plan.nodes.every(({ offer }) => !offer)) return plan;
  const requestsOn = ({ pods }: NodeInfo) => summed(pods.flatMap(({ template }) => template.demands));
  const nodes = packer.trying(() =>
    packer.carryOut(plan).nodes.map((node, at) => packer.shapes.smallestFor(plan.nodes[at], requestsOn(node))),
  );
  const smaller = { nodes, steps: plan.steps };
  return packer.trying(() => packer.carryOut(smaller).landed.length === plan.steps.length) ? smaller : plan;
}

function joined(plans: readonly Plan[]): Plan {
  let offset = 0;
  const steps = plans.flatMap((plan) => {
    offset += plan.nodes.length;
    return plan.steps.map(({ pod, node }) => ({ pod, node: offset - plan.nodes.length + node }));
  });
  return { nodes: plans.flatMap(({ nodes }) => nodes), steps };
}
