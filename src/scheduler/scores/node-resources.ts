import { MAX_SCORE, Scorer } from './scorer';
import { SINCE } from '../../kube/releases';
import { NodeInfo } from '../node-info';
import { CPU, MEMORY } from '../resource-vector';

/** The mean share of CPU and memory that would be left. A resource that the node does not have is left out. */
export const leastAllocated: Scorer = {
  name: 'NodeResourcesFit',
  weight: 1,
  score(scores, template, nodes) {
    for (let at = 0; at < nodes.length; at++) {
      const { allocatable, scoredCpu, scoredMemory } = nodes[at];
      const total =
        shareLeft(scoredCpu + template.incomingCpu, allocatable[CPU]) +
        shareLeft(scoredMemory + template.incomingMemory, allocatable[MEMORY]);
      scores[at] = allocatable[CPU] > 0 && allocatable[MEMORY] > 0 ? Math.trunc(total / 2) : total;
    }
    return true;
  },
};

function shareLeft(requested: number, allocatable: number): number {
  return requested >= allocatable ? 0 : Math.trunc(((allocatable - requested) * MAX_SCORE) / allocatable);
}

/** Favours the nodes whose shares of CPU and memory in use would be most alike, or would gain the most in that. */
export const balancedAllocation: Scorer = {
  name: 'NodeResourcesBalancedAllocation',
  weight: 1,
  score(scores, { cpu, memory }, nodes, { minor }) {
    if (minor >= SINCE.balancesOnlySizedPods && cpu === 0 && memory === 0) return false;
    const goesByChange = minor >= SINCE.scoresChangeOfBalance;
    for (let at = 0; at < nodes.length; at++) {
      const after = balanceOf(nodes[at], cpu, memory);
      scores[at] = goesByChange
        ? MAX_SCORE / 2 + Math.trunc((MAX_SCORE / 2 + after - balanceOf(nodes[at], 0, 0)) / 2)
        : after;
    }
    return true;
  },
};

/** One minus the standard deviation of the two shares, with so much more in use. */
function balanceOf({ allocatable, free }: NodeInfo, cpu: number, memory: number): number {
  if (!(allocatable[CPU] > 0 && allocatable[MEMORY] > 0)) return MAX_SCORE;
  const cpuShare = Math.min(1, (allocatable[CPU] - free[CPU] + cpu) / allocatable[CPU]);
  const memoryShare = Math.min(1, (allocatable[MEMORY] - free[MEMORY] + memory) / allocatable[MEMORY]);
  return Math.trunc((1 - Math.abs(cpuShare - memoryShare) / 2) * MAX_SCORE);
}
