import { parseInteger } from './selectors';
import { Effect, NodeTaint, Toleration } from './types';

export const EFFECTS: readonly Effect[] = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];

export const NOT_READY_TAINT = 'node.kubernetes.io/not-ready';
export const UNREACHABLE_TAINT = 'node.kubernetes.io/unreachable';
export const UNSCHEDULABLE_TAINT = 'node.kubernetes.io/unschedulable';
export const OUT_OF_SERVICE_TAINT = 'node.kubernetes.io/out-of-service';
export const MEMORY_PRESSURE_TAINT = 'node.kubernetes.io/memory-pressure';
export const DISK_PRESSURE_TAINT = 'node.kubernetes.io/disk-pressure';
export const PID_PRESSURE_TAINT = 'node.kubernetes.io/pid-pressure';
export const NETWORK_UNAVAILABLE_TAINT = 'node.kubernetes.io/network-unavailable';

export function tolerates(toleration: Toleration, taint: NodeTaint): boolean {
  return (
    (!toleration.effect || toleration.effect === taint.effect) &&
    (!toleration.key || toleration.key === taint.key) &&
    toleratesValue(toleration, taint.value ?? '')
  );
}

export function toleratesValue({ operator, value = '' }: Toleration, taintValue: string): boolean {
  if (operator !== 'Gt' && operator !== 'Lt') return operator === 'Exists' || value === taintValue;
  const [bound, number] = [taintNumber(value), taintNumber(taintValue)];
  if (bound === undefined || number === undefined) return false;
  return operator === 'Gt' ? number > bound : number < bound;
}

/** A value as `Gt` and `Lt` read it. Unlike a node selector, they take no plus sign and no leading zero. */
export function taintNumber(text: string): bigint | undefined {
  return /^(0|-?[1-9]\d*)$/.test(text) ? parseInteger(text) : undefined;
}

export function comparesNumbers({ operator }: Toleration): boolean {
  return operator === 'Gt' || operator === 'Lt';
}

export function isTolerated(taint: NodeTaint, tolerations: readonly Toleration[] = []): boolean {
  return tolerations.some((toleration) => tolerates(toleration, taint));
}

/** Whether it keeps pods away, and does not just discourage them. */
export function isHardTaint({ effect }: Pick<NodeTaint, 'effect'>): boolean {
  return effect !== 'PreferNoSchedule';
}

/** The taints that keep a pod with these tolerations from being scheduled. */
export function blockingTaints(
  taints: readonly NodeTaint[],
  tolerations: readonly Toleration[] | undefined,
): NodeTaint[] {
  return taints.filter((taint) => isHardTaint(taint) && !isTolerated(taint, tolerations));
}

/** The first taint that keeps a pod with these tolerations from being scheduled. */
export function blockingTaint(
  taints: readonly NodeTaint[],
  tolerations: readonly Toleration[] | undefined,
): NodeTaint | undefined {
  return taints.find((taint) => isHardTaint(taint) && !isTolerated(taint, tolerations));
}

/**
 * How long a running pod stays under these taints: 0 if it is evicted at once, Infinity if never.
 * For each NoExecute taint the first toleration that matches counts, and the shortest of those decides.
 */
export function secondsUntilEviction(taints: readonly NodeTaint[], tolerations: readonly Toleration[] = []): number {
  let seconds = Infinity;
  for (const taint of taints) {
    if (taint.effect !== 'NoExecute') continue;
    const toleration = tolerations.find((candidate) => tolerates(candidate, taint));
    seconds = Math.min(seconds, toleration ? Math.max(0, toleration.tolerationSeconds ?? Infinity) : 0);
  }
  return seconds;
}

/** The toleration for exactly this taint. */
export function tolerationFor({ key, value, effect }: NodeTaint): Toleration {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Equal', effect };
}

export function distinctTaints(taints: readonly NodeTaint[]): NodeTaint[] {
  return [...new Map(taints.map((taint) => [formatTaint(taint), taint])).values()];
}

/** In kubectl's form, `key=value:Effect`. */
export function formatTaint({ key, value, effect }: NodeTaint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

/** In the same form, with `*` for any key, value or effect. */
export function formatToleration({ key, operator, value, effect }: Toleration): string {
  const sign = operator === 'Gt' ? '>' : operator === 'Lt' ? '<' : '=';
  return `${key || '*'}${operator === 'Exists' ? (key ? '=*' : '') : value ? `${sign}${value}` : ''}:${effect || '*'}`;
}
