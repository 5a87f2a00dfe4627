import { Labels } from './types';

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const OS_LABEL = 'kubernetes.io/os';
export const ARCH_LABEL = 'kubernetes.io/arch';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const REGION_LABEL = 'topology.kubernetes.io/region';
export const INSTANCE_TYPE_LABEL = 'node.kubernetes.io/instance-type';
export const CONTROL_PLANE_LABEL = 'node-role.kubernetes.io/control-plane';
export const REVISION_LABEL = 'pod-template-hash';
export const CONTROLLER_REVISION_LABEL = 'controller-revision-hash';

/** Reads a map whose keys come from users, for whom `constructor` is an ordinary key. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** As kubectl prints them: `a=b,c=d`. */
export function formatLabels(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}

/** The kubelet and the cloud controllers still set these older labels beside the current ones. */
const OLDER_LABELS = [
  [OS_LABEL, 'beta.kubernetes.io/os'],
  [ARCH_LABEL, 'beta.kubernetes.io/arch'],
  [INSTANCE_TYPE_LABEL, 'beta.kubernetes.io/instance-type'],
  [ZONE_LABEL, 'failure-domain.beta.kubernetes.io/zone'],
  [REGION_LABEL, 'failure-domain.beta.kubernetes.io/region'],
];

/** The label whose value an older one repeats. Any other stands for itself. */
export function currentLabelFor(key: string): string {
  return OLDER_LABELS.find(([, older]) => older === key)?.[0] ?? key;
}

/** The labels of a node that a pool makes, once it has registered. */
export function registeredLabels(name: string, declared: Labels): Labels {
  const labels: Record<string, string> = { [HOSTNAME_LABEL]: name, ...declared };
  for (const [current, older] of OLDER_LABELS) {
    if (Object.hasOwn(declared, current)) labels[older] ??= declared[current];
  }
  return labels;
}

/** Whether like nodes differ in this label: it holds a node's name or its zone. */
export function tellsWhereNodeIs(key: string): boolean {
  return key === HOSTNAME_LABEL || /[./](zone|zone-id)$/.test(key);
}
