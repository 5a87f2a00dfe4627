import { Queue } from './autoscaler';
import { MAX_MISSES } from '../limits';
import { ClusterState } from '../scheduler/cluster-state';
import { PodInfo } from '../scheduler/pod-info';

/**
 * Offers each queue's pods in turn, and goes round again while that helps: a pod may be waiting for a later one.
 * @param place Binds the pod, or tells that it cannot.
 */
export function drainQueues(
  queues: readonly Queue[],
  cluster: ClusterState,
  place: (pod: PodInfo) => boolean,
  isFull: () => boolean,
): void {
  for (let waiting = queues, progress = true; progress;) {
    progress = false;
    for (const queue of waiting) {
      let misses = 0;
      for (let pod = queue.nextUnbound(); pod; pod = queue.nextUnbound(pod)) {
        if (isFull()) return;
        if (!cluster.quotas.exceeded(pod.template.charges) && place(pod)) progress = true;
        else if (queue.hasLikePods || ++misses === MAX_MISSES) break;
      }
    }
    waiting = waiting.filter(({ template }) => cluster.awaitedBy(template).length > 0);
  }
}
