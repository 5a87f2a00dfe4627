import { PodSet } from './pod-set';
import { Simulation } from './simulation';
import { Nomination, Queue } from '../autoscalers/autoscaler';
import { MOST_BATCHES, MOST_PODS_SCHEDULED_AFRESH } from '../limits';
import { PodFit } from '../scheduler/pod-fit';
import { PodInfo } from '../scheduler/pod-info';

/**
 * Lets the scheduler and the autoscalers take turns, as they do when many pods arrive at once: what fits a node lands,
 * and nodes are launched for all the rest together.
 * @param unservedFirst The pods that no node was launched for reach the new nodes before the others do.
 */
export function growInBatches(sets: readonly PodSet[], simulation: Simulation, unservedFirst = false): void {
  const { cluster, mode, scaleUp } = simulation;
  if (!scaleUp.takesBatches) return;
  mode.during({ gathersBatch: true }, () => {
    for (let batch = 0; batch < MOST_BATCHES; batch++) {
      simulation.settle(sets.filter(({ isShort }) => isShort));
      const queues = sets.filter(({ isShort }) => isShort).map((set) => queueOf(set, mode.current.heldBack));
      if (queues.length === 0) return;
      const isProgress = cluster.journal.attempt(() => {
        const nominations = scaleUp.provision(queues);
        const served = new Set(nominations.map(({ pod }) => simulation.setOf(pod)));
        const early = unservedFirst && served.size > 0 ? sets.filter((set) => !served.has(set) && set.isShort) : [];
        const landedEarly = early.filter((set) => simulation.fill(set));
        return land(nominations, simulation) || landedEarly.length > 0;
      });
      if (!isProgress) return;
    }
  });
}

function queueOf(set: PodSet, heldBack: PodInfo | undefined): Queue {
  const { template, hasLikePods, startsInOrder, wanted } = set;
  // A pod that waits for the one before it has not been made yet.
  const end = startsInOrder ? Math.min(wanted, set.running.length + 1) : wanted;
  return {
    template,
    hasLikePods,
    nextUnbound(after) {
      if (template.spec.nodeName) return undefined;
      for (let ordinal = after ? after.ordinal + 1 : 0; ordinal < end; ordinal++) {
        const pod = set.podAt(ordinal);
        if (!pod.node && pod !== heldBack) return pod;
      }
      return undefined;
    },
  };
}

/**
 * The scheduler places the pods its own way. If that leaves some out, they go where the autoscaler meant them to, which
 * is as likely an outcome as any other. Tells whether any landed.
 */
function land(nominations: readonly Nomination[], { cluster, mode, scheduler }: Simulation): boolean {
  if (nominations.length === 0) return false;
  const scheduleAll = () =>
    mode.during({ sparesOwn: true }, () => nominations.every(({ pod }) => scheduler.schedule(pod)));
  if (nominations.length <= MOST_PODS_SCHEDULED_AFRESH && cluster.journal.attempt(scheduleAll)) return true;
  for (const { pod, node } of nominations) {
    if (PodFit.of(pod, cluster).passes(node) && !cluster.quotas.exceeded(pod.template.charges)) cluster.bind(pod, node);
  }
  return nominations.filter(({ pod }) => pod.node || scheduler.schedule(pod)).length > 0;
}
