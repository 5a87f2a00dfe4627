import { Check, checksOf } from './checks';
import { FieldPath, valueAt } from '../../../kube/objects';
import { PodSecurityLevel } from '../../../kube/pod-security';
import { allContainers } from '../../../kube/resources';
import { PodSpec, PodTemplateSpec } from '../../../kube/types';

/** One field that a level does not allow as it is. */
export interface Violation {
  readonly check: Check;
  /** Undefined for a field of the pod itself. */
  readonly container?: string;
  /** From the container, or else from the pod's spec; from the template for an annotation. */
  readonly keys: FieldPath;
  /** Undefined if it is left out. */
  readonly value: unknown;
  readonly fault: string;
}

export function violationsOf(pod: PodTemplateSpec, level: PodSecurityLevel, version: number): Violation[] {
  return checksOf(level, version)
    .filter((check) => !isExempt(pod.spec ?? {}, check, version))
    .flatMap((check) =>
      check.fields
        .flatMap((field) => valuesOf(field, check, pod))
        .flatMap((found) => {
          const fault = check.fault(found.value, version);
          return fault ? [{ ...found, check, fault }] : [];
        }),
    );
}

function isExempt(spec: PodSpec, { exempts }: Check, version: number): boolean {
  if (!exempts || version < exempts.since) return false;
  return exempts.pods === 'windows' ? spec.os?.name === 'windows' : spec.hostUsers === false;
}

type Found = Pick<Violation, 'container' | 'keys' | 'value'>;

/** Each value that the pod has for a field, and each container that lacks a required one. */
function valuesOf(field: string, { on, isRequired }: Check, { metadata, spec = {} }: PodTemplateSpec): Found[] {
  if (on === 'annotations') {
    return Object.entries(metadata?.annotations ?? {})
      .filter(([key]) => key.startsWith(field))
      .map(([key, value]) => ({ keys: ['metadata', 'annotations', key], value }));
  }
  const keys = field.split('.');
  const ofPod = on === 'container' ? [] : valuesAt(spec, keys);
  const ofContainers = (on === 'pod' ? [] : allContainers(spec)).flatMap((container) => {
    const found = valuesAt(container, keys);
    const isLeftOut = isRequired && found.length + ofPod.length === 0;
    return (isLeftOut ? [{ keys, value: undefined }] : found).map((each) => ({ ...each, container: container.name }));
  });
  return [...ofPod, ...ofContainers];
}

function valuesAt(value: unknown, [key, ...rest]: FieldPath, keys: FieldPath = []): Found[] {
  if (value === undefined) return [];
  if (key === undefined) return [{ keys, value }];
  const children = key === '*' ? Object.keys(value as object) : [key];
  return children.flatMap((child) => valuesAt(valueAt(value, [child]), rest, [...keys, child]));
}
