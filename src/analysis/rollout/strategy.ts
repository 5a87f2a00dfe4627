import { Workload } from '../../input/workload';
import { scaled } from '../../kube/percent';
import { IntOrPercent } from '../../kube/types';
import { UpdateLimits } from '../../workloads/adapter';

/** How many pods an update may add, and how many it may take away, before new ones run. */
export interface Pace {
  readonly surge: number;
  readonly unavailable: number;
  /** The settings and what they round to, for messages. */
  readonly description: string;
}

/**
 * Undefined unless its update is a rolling or a staged one. Surge rounds up and unavailable down. If both come to 0, the controller
 * allows one unavailable pod.
 */
export function rollingPace({ part: { update }, replicas }: Workload): Pace | undefined {
  if (update?.style === 'staged') {
    return { surge: update.stagesFor(replicas)[0].fresh, unavailable: 0, description: update.strategyName };
  }
  if (update?.style !== 'rolling') return undefined;
  const { maxSurge, maxUnavailable, strategyName } = update;
  const surge = scaled(maxSurge, replicas, Math.ceil);
  const step = surge > 0 ? update.stepWithSurge?.(replicas) : undefined;
  if (step) return { surge, unavailable: 0, description: step };
  const unavailable = Math.min(replicas, scaled(maxUnavailable, replicas, Math.floor) || Number(surge === 0));
  return {
    surge,
    unavailable,
    description:
      strategyName ??
      `${setting('maxSurge', maxSurge, surge)} and ${setting('maxUnavailable', maxUnavailable, unavailable)}`,
  };
}

/** A DaemonSet rounds both up, and either surges or takes pods away, never both. */
export function perNodePace({ maxSurge, maxUnavailable }: UpdateLimits, nodes: number): Pace {
  const surge = scaled(maxSurge, nodes, Math.ceil);
  return surge > 0
    ? { surge, unavailable: 0, description: setting('maxSurge', maxSurge, surge) }
    : {
        surge,
        unavailable: Math.max(1, scaled(maxUnavailable, nodes, Math.ceil)),
        description: `maxUnavailable ${maxUnavailable}`,
      };
}

/** A StatefulSet rounds down, to no less than one pod. */
export function ordinalPace(maxUnavailable: IntOrPercent, replicas: number): Pace {
  const unavailable = Math.max(1, scaled(maxUnavailable, replicas, Math.floor));
  return {
    surge: 0,
    unavailable,
    description: `${unavailable > 1 ? `${unavailable} pods` : 'one pod'} replaced at a time`,
  };
}

/** Whether its update has to start a new pod beside all the old ones. */
export function needsSurge(workload: Workload): boolean {
  return !workload.transient && rollingPace(workload)?.unavailable === 0;
}

/** The new pods that its update has to start beside all the old ones. */
export function podsBesideAll(workload: Workload): number {
  if (!needsSurge(workload)) return 0;
  return workload.part.update?.style === 'staged' ? rollingPace(workload)!.surge : 1;
}

function setting(name: string, written: IntOrPercent, count: number): string {
  return written === count ? `${name} ${count}` : `${name} ${written} (${count})`;
}
