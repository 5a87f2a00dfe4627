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

const DEFAULT_TOLERATION_SECONDS = 300;
const FAILURE_TAINTS = [NOT_READY_TAINT, UNREACHABLE_TAINT];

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
  const tolerations = [...(spec.tolerations ?? [])];
  for (const key of FAILURE_TAINTS) {
    const hasOwn = tolerations.some(
      (toleration) =>
        (!toleration.key || toleration.key === key) && (!toleration.effect || toleration.effect === 'NoExecute'),
    );
    if (!hasOwn) {
      tolerations.push({ key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: DEFAULT_TOLERATION_SECONDS });
    }
  }
  return { ...spec, tolerations };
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
    const requested = new Set(allContainers(spec).flatMap(({ resources }) => Object.keys(resources?.requests ?? {})));
    tolerations.push(
      ...[...requested]
        .filter(isExtendedResource)
        .sort()
        .map((resource) => exists(resource, 'NoSchedule')),
    );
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
