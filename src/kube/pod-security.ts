import { own } from './labels';
import { Labels } from './types';

/** From the most lenient to the strictest. */
export const POD_SECURITY_LEVELS = ['privileged', 'baseline', 'restricted'] as const;
export type PodSecurityLevel = (typeof POD_SECURITY_LEVELS)[number];

export const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';
const VERSION = /^(?:latest|v1\.(0|[1-9]\d*))$/;

export interface PodSecurityPolicy {
  readonly level: PodSecurityLevel;
  /** The minor release to whose rules it is pinned. Undefined for `latest`. */
  readonly pinned?: number;
}

/** What a Namespace's labels enforce. As upstream does, it reads a bad level as `restricted`, and a bad version as `latest`. */
export function enforcedPolicy(labels: Labels | undefined): PodSecurityPolicy {
  const written = own(labels, ENFORCE_LABEL);
  if (written === undefined) return { level: 'privileged' };
  const pinned = VERSION.exec(own(labels, `${ENFORCE_LABEL}-version`) ?? '')?.[1];
  return {
    level: POD_SECURITY_LEVELS.find((level) => level === written) ?? 'restricted',
    pinned: pinned === undefined ? undefined : Number(pinned),
  };
}

/** Why the API server refuses a Namespace with this label. */
export function podSecurityLabelProblem(key: string, value: string): string | undefined {
  const match = /^pod-security\.kubernetes\.io\/(?:enforce|audit|warn)(-version)?$/.exec(key);
  if (!match) return undefined;
  if (match[1]) return VERSION.test(value) ? undefined : 'must be latest, or a version such as v1.34';
  return POD_SECURITY_LEVELS.some((level) => level === value)
    ? undefined
    : 'must be privileged, baseline or restricted';
}
