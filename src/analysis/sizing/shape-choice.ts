import { Counts, loadsOf } from './measures';
import { Shape, Shapes } from './shapes';
import { ACCELERATORS, priceRankOf } from '../../autoscalers/karpenter/price';
import { groupBy, memo, sortedBy } from '../../kube/collections';
import { PodTemplate } from '../../scheduler/pod-info';
import { addDemands, CPU, MEMORY, PODS, ResourceNames, ResourceVector } from '../../scheduler/resource-vector';
import { preferenceFor } from '../../scheduler/scores/node-affinity';
import { discouragements } from '../../scheduler/scores/taint-toleration';

const BASIC_RESOURCES = [CPU, MEMORY, PODS];

/** Which node to add next, so that few are needed in all. */
export class ShapeChoice {
  private readonly asked: ResourceVector = [];
  /** What is asked for by the pods that each shape suits. */
  private readonly usable = new Map<Shape, ResourceVector>();
  private readonly ranks = new Map<Shape, number[][]>();

  constructor(
    shapes: Shapes,
    private readonly resources: ResourceNames,
    counts: Counts,
    private readonly allows: (shape: Shape) => boolean = () => true,
  ) {
    for (const [territory, loads] of groupBy(loadsOf(counts), ({ template }) => shapes.suiting(template))) {
      const asked: ResourceVector = [];
      for (const { template, count } of loads) addDemands(asked, template.demands, count);
      for (const total of [this.asked, ...territory.map((shape) => memo(this.usable, shape, () => []))]) {
        asked.forEach((amount, resource) => (total[resource] = (total[resource] ?? 0) + amount));
      }
    }
  }

  /**
   * Machines with accelerators come last, however large. Then it goes by the share of all pods that one node could take,
   * the pod's preferences, the pool's weight, the smaller machine, and the emptiest zone.
   */
  public rank(shapes: readonly Shape[], nodesInZone: (shape: Shape) => number, template?: PodTemplate): Shape[] {
    return sortedBy(shapes.filter(this.allows), (shape) => {
      const { sample } = shape;
      const [merit, tieBreak] = memo(this.ranks, shape, () => [
        [Number(this.hasAccelerators(shape)), Number(shape.supply !== 'any'), -this.shareOf(shape)],
        [-(sample.group.recipe?.weight ?? 0), priceRankOf(sample, this.resources)],
      ]);
      const liking = template ? [discouragements(template.spec, sample), -preferenceFor(template.spec, sample)] : [];
      return [...merit, ...liking, ...tieBreak, nodesInZone(shape)];
    });
  }

  public hasAccelerators({ sample: { allocatable } }: Shape): boolean {
    return this.resources.names.some((name, at) => allocatable[at] > 0 && ACCELERATORS.has(name));
  }

  private shareOf(shape: Shape): number {
    const usable = this.usable.get(shape) ?? [];
    const resources = Object.keys(usable).map(Number);
    const fitting = Math.min(1, ...resources.map((resource) => (shape.room[resource] ?? 0) / usable[resource]));
    return fitting * Math.max(0, ...BASIC_RESOURCES.map((resource) => usable[resource] / this.asked[resource] || 0));
  }
}
