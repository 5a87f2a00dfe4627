import { refuse, Review } from './plugin';
import { Quotas } from './resource-quota';
import { selectedValues } from './tolerations';
import { COMPUTE_CLASS_LABEL, Platform } from '../../catalog';
import { own } from '../../kube/labels';
import { SYSTEM_PRIORITIES } from '../../kube/priorities';
import { hasLabels } from '../../kube/selectors';
import { Labels, PodSpec, RuntimeClass } from '../../kube/types';

/**
 * Outside its own namespaces, GKE makes the critical priority classes limited resources of the ResourceQuota plugin.
 * @param partial The namespace may have quotas that the input does not show.
 */
export function checkCriticalPriority(spec: PodSpec, namespace: string, quotas: Quotas, partial: boolean): Review {
  const { priorityClassName = '' } = spec;
  if (!SYSTEM_PRIORITIES.has(priorityClassName) || quotas.coversPriority(namespace, spec)) return { spec };
  const rule = `GKE admits a ${priorityClassName} pod only where a ResourceQuota has a scope for that class`;
  return partial
    ? {
        spec,
        assumption: { field: 'priorityClassName', message: `${rule}. Namespace ${namespace} is assumed to have one.` },
      }
    : refuse(
        spec,
        'priorityClassName',
        `${rule}, and namespace ${namespace} has none. Add one, or use a PriorityClass of your own.`,
      );
}

/** Those that the platform has installed, by name. */
export function runtimeClassesOf(
  platform: Platform | undefined,
  hosts: readonly { readonly labels: Labels }[],
): [string, RuntimeClass][] {
  return (platform?.runtimeClasses ?? [])
    .filter(({ scheduling }) => hosts.some(({ labels }) => hasLabels(scheduling?.nodeSelector ?? {}, labels)))
    .map((runtimeClass) => [runtimeClass.metadata!.name!, runtimeClass]);
}

/**
 * GKE selects a namespace's default ComputeClass for its pods that select none. A class of which the input shows no
 * node is passed over, as nothing could be said of it.
 */
export function withDefaultComputeClass(
  spec: PodSpec,
  namespaceLabels: Labels,
  isDaemon: boolean,
  hosts: readonly { readonly labels: Labels }[],
): PodSpec {
  const key = 'cloud.google.com/default-compute-class';
  const name = (isDaemon ? undefined : own(namespaceLabels, `${key}-non-daemonset`)) ?? own(namespaceLabels, key);
  if (name === undefined || selectedValues(spec, COMPUTE_CLASS_LABEL).length > 0) return spec;
  const selector = { [COMPUTE_CLASS_LABEL]: name };
  return hosts.some(({ labels }) => hasLabels(selector, labels))
    ? { ...spec, nodeSelector: { ...spec.nodeSelector, ...selector } }
    : spec;
}
