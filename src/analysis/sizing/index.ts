import { EmptyCluster } from './empty-cluster';
import { fewestNodes, Size, SizingWork } from './fewest';
import { Counts, lowerBoundOf, measuresOf, nodesIn } from './measures';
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
      throughZoneLoss: sizeForZoneLoss(sector, atRest, packer, work(0)),
    };
    for (const occasion of Object.keys(reserves) as Occasion[]) leftOut[occasion].push(...reserves[occasion].leftOut);
    const plan = downsized(atRest.plan, packer);
    const layout = layoutOf(plan);
    const measures = measuresOf(atRest.counts, packer.shapes, simulation.cluster);
    for (const pool of sector.pools) {
      const figureOf = ({ nodes, bounds }: Omit<Reserve, 'leftOut'>): Figure => {
        const larger = layoutOf({ nodes });
        const isOnlyToGrow = sector.pools.every(
          (other) => other === pool || nodesIn(larger, other) <= nodesIn(layout, other),
        );
        const asAtRest = isOnlyToGrow ? atRest.bounds.get(pool)! : lowerBoundOf(pool, larger, measures);
        return { nodes: nodesIn(larger, pool), lowerBound: Math.max(asAtRest, bounds?.get(pool) ?? 0) };
      };
      const count = nodesIn(layout, pool);
      pools.set(pool, {
        atRest: figureOf(plan),
        throughUpdate: figureOf(reserves.throughUpdate),
        atMaximum: figureOf(reserves.atMaximum),
        throughZoneLoss: figureOf(reserves.throughZoneLoss),
        bindingWorkload: measures.find((each) => each.owner && count > 1 && lowerBoundOf(pool, layout, [each]) >= count)
          ?.owner,
        isDownsized: plan.nodes.some((shape, at) => shape.sample.group === pool && shape !== atRest.plan.nodes[at]),
      });
    }
    return plan;
  });
  const witness = simulation.mode.during({ sparesOwn: true }, () => packer.carryOut(joined(plans)).landed);
  return { simulation, witness, pools, leftOut };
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
