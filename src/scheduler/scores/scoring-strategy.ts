import { MAX_SCORE, Scorer } from './scorer';
import { ProfileSettings, ShapePoint } from '../../kube/scheduler-profile';
import { NodeInfo } from '../node-info';
import { PodTemplate } from '../pod-info';
import { amountIn, CPU, MEMORY } from '../resource-vector';

/** A shape's scores go up to 10. */
const SHAPE_SCALE = MAX_SCORE / 10;

/** The score of NodeResourcesFit under a profile's own strategy: a weighted mean over the resources that a node has. */
export function scoringBy(profile: ProfileSettings): Scorer['score'] {
  const { scoringStrategy = 'LeastAllocated', resourceWeights = { cpu: 1, memory: 1 }, shape = [] } = profile;
  const scoreOf = {
    LeastAllocated: (used: number, allocatable: number) => percent(allocatable - used, allocatable),
    MostAllocated: percent,
    RequestedToCapacityRatio: (used: number, allocatable: number) => onShape(shape, percent(used, allocatable)),
  }[scoringStrategy];
  // Upstream leaves a resource that scores nothing out of this strategy's mean, and rounds it.
  const isShaped = scoringStrategy === 'RequestedToCapacityRatio';
  return (scores, template, nodes, { resources }) => {
    const scored = Object.entries(resourceWeights)
      .filter(([name]) => isScored(name, template))
      .map(([name, weight]) => ({ resource: resources.numberOf(name), weight }));
    nodes.forEach((node, at) => {
      let [total, weights] = [0, 0];
      for (const { resource, weight } of scored) {
        const allocatable = node.allocatable[resource];
        if (!allocatable) continue;
        const score = scoreOf(Math.min(usedWith(template, node, resource), allocatable), allocatable);
        total += weight * score;
        if (score > 0 || !isShaped) weights += weight;
      }
      scores[at] = weights === 0 ? 0 : (isShaped ? Math.round : Math.trunc)(total / weights);
    });
    return true;
  };
}

/** An extended resource counts only for a pod that asks for it, and pod slots never do. */
function isScored(resource: string, { demands }: PodTemplate): boolean {
  if (resource === 'cpu' || resource === 'memory' || resource === 'ephemeral-storage') return true;
  return resource !== 'pods' && demands.some(({ name }) => name === resource);
}

function usedWith(template: PodTemplate, node: NodeInfo, resource: number): number {
  if (resource === CPU) return node.scoredCpu + template.incomingCpu;
  if (resource === MEMORY) return node.scoredMemory + template.incomingMemory;
  return node.allocatable[resource] - node.free[resource] + amountIn(template.demands, resource);
}

function percent(amount: number, whole: number): number {
  return Math.trunc((amount * MAX_SCORE) / whole);
}

/** Straight lines between the points, and level beyond them. */
function onShape(shape: readonly ShapePoint[], utilization: number): number {
  const next = shape.findIndex((point) => utilization <= point.utilization);
  if (next <= 0) return shape.at(next)!.score * SHAPE_SCALE;
  const [from, to] = [shape[next - 1], shape[next]];
  const rise = (to.score - from.score) * SHAPE_SCALE * (utilization - from.utilization);
  return from.score * SHAPE_SCALE + Math.trunc(rise / (to.utilization - from.utilization));
}
