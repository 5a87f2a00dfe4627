import { COMPUTE_CLASS_LABEL } from '../../catalog';
import { ARCH_LABEL, own } from '../../kube/labels';
import { isGateOn, Release } from '../../kube/releases';
import { allContainers, isBestEffort, isExtendedResource } from '../../kube/resources';
import { requiredNodeAffinity } from '../../kube/selectors';
import {
  comparesNumbers,
  DISK_PRESSURE_TAINT,
  MEMORY_PRESSURE_TAINT,
  NETWORK_UNAVAILABLE_TAINT,
  NOT_READY_TAINT,
  PID_PRESSURE_TAINT,
  UNREACHABLE_TAINT,
  UNSCHEDULABLE_TAINT,
} from '../../kube/taints';
import { Effect, PodSpec, Toleration } from '../../kube/types';

export interface TolerationSettings extends Release {
  readonly plugins: ReadonlySet<string>;
  readonly toleratesSelectedArm: boolean;
}

const FAILURE_TAINTS = [NOT_READY_TAINT, UNREACHABLE_TAINT];
const DEFAULT_TOLERATIONS = FAILURE_TAINTS.map((key) => ({ ...exists(key, 'NoExecute'), tolerationSeconds: 300 }));

function exists(key: string, effect: Effect): Toleration {
  return { key, operator: 'Exists', effect };
}

/** What the DaemonSet controller gives its pods. Each replaces the template's own of that key, operator and effect. */
export function withDaemonTolerations(spec: PodSpec): PodSpec {
  const scheduling = [
    DISK_PRESSURE_TAINT,
    MEMORY_PRESSURE_TAINT,
    PID_PRESSURE_TAINT,
    UNSCHEDULABLE_TAINT,
    ...(spec.hostNetwork ? [NETWORK_UNAVAILABLE_TAINT] : []),
  ];
  const added = [
    ...FAILURE_TAINTS.map((key) => exists(key, 'NoExecute')),
    ...scheduling.map((key) => exists(key, 'NoSchedule')),
  ];
  const isReplaced = ({ key, operator, effect }: Toleration) =>
    operator === 'Exists' && added.some((each) => each.key === key && each.effect === effect);
  return {
    ...spec,
    tolerations: [...(spec.tolerations ?? []).filter((toleration) => !isReplaced(toleration)), ...added],
  };
}

/** The DefaultTolerationSeconds plugin. */
export function withFailureTolerations(spec: PodSpec): PodSpec {
  const written = spec.tolerations;
  if (!written) return { ...spec, tolerations: DEFAULT_TOLERATIONS };
  const lacking = DEFAULT_TOLERATIONS.filter(
    (added) => !written.some(({ key, effect }) => (!key || key === added.key) && (!effect || effect === 'NoExecute')),
  );
  return { ...spec, tolerations: written.concat(lacking) };
}

/** What PodTolerationRestriction gives a pod in any Namespace. */
export function withMemoryPressureToleration(spec: PodSpec): PodSpec {
  if (isBestEffort(spec)) return spec;
  return { ...spec, tolerations: [...(spec.tolerations ?? []), exists(MEMORY_PRESSURE_TAINT, 'NoSchedule')] };
}

/** ExtendedResourceToleration, and the platform: a pod tolerates the taints of the nodes that it asks for. */
export function withImpliedTolerations(spec: PodSpec, settings: TolerationSettings): PodSpec {
  const { plugins, toleratesSelectedArm } = settings;
  // An object that was stored while the gate was on keeps such tolerations, and they match nothing.
  const tolerations = (spec.tolerations ?? []).filter(
    (toleration) => !comparesNumbers(toleration) || isGateOn('TaintTolerationComparisonOperators', settings),
  );
  if (plugins.has('ExtendedResourceToleration')) {
    for (const resource of extendedResourcesOf(spec)) tolerations.push(exists(resource, 'NoSchedule'));
  }
  if (toleratesSelectedArm && selectedValues(spec, ARCH_LABEL).includes('arm64')) {
    tolerations.push({ key: ARCH_LABEL, operator: 'Equal', value: 'arm64', effect: 'NoSchedule' });
  }
  // Only GKE has nodes with this label, so it needs no setting.
  for (const value of selectedValues(spec, COMPUTE_CLASS_LABEL)) {
    tolerations.push({ key: COMPUTE_CLASS_LABEL, operator: 'Equal', value, effect: 'NoSchedule' });
  }
  return tolerations.length === spec.tolerations?.length ? spec : { ...spec, tolerations };
}

function extendedResourcesOf(spec: PodSpec): string[] {
  const names: string[] = [];
  for (const { resources } of allContainers(spec)) {
    for (const name in resources?.requests) if (isExtendedResource(name) && !names.includes(name)) names.push(name);
  }
  return names.sort();
}

/** The values of a label that its node selector or its required node affinity names. */
export function selectedValues(spec: PodSpec, label: string): string[] {
  if (!spec.nodeSelector && !spec.affinity?.nodeAffinity) return [];
  const requirements =
    requiredNodeAffinity(spec)?.nodeSelectorTerms?.flatMap(({ matchExpressions = [] }) => matchExpressions) ?? [];
  return [
    ...[own(spec.nodeSelector, label) ?? []].flat(),
    ...requirements.flatMap(({ key, operator, values = [] }) => (key === label && operator === 'In' ? values : [])),
  ];
}
