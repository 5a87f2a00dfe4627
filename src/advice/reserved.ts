/** Tainted nodes that a workload has not asked for, and the control plane. No fix may open these to it. */

import { isControlPlane } from '../kube/control-plane';
import { ARCH_LABEL, OS_LABEL, REGION_LABEL, ZONE_LABEL } from '../kube/labels';
import { allContainers, isExtendedResource } from '../kube/resources';
import {
  isExclusion,
  NamedLabels,
  podSelectsNode,
  requiredNodeAffinity,
  requirementsOf,
  termMatches,
} from '../kube/selectors';
import { blockingTaint, isHardTaint } from '../kube/taints';
import { NodeTaint, PodSpec, Requirement } from '../kube/types';
import { NodeTraits } from '../scheduler/node-info';

/** Every node has these, so asking for one singles out no pool. */
const COMMON_LABELS = [OS_LABEL, ARCH_LABEL, ZONE_LABEL, REGION_LABEL];

/** Whether a fix may send a pod there: it is a worker that is open to all, or one that the pod singles out already. */
export function mayOffer(spec: PodSpec, node: NodeTraits): boolean {
  if (isControlPlane(node)) return false;
  const hard = node.taints.filter(isHardTaint);
  return hard.every((taint) => guardsItsDevice(taint, spec)) || singlesOut(spec, node);
}

/**
 * Whether a change to a pod's spec has let it onto a node that is not for it. A toleration by name counts as having
 * asked.
 */
export function trespasses(before: PodSpec, node: NodeTraits): boolean {
  if (podSelectsNode(before, node) && !blockingTaint(node.taints, before.tolerations)) return false;
  const isNamed =
    !isControlPlane(node) &&
    !blockingTaint(
      node.taints,
      before.tolerations?.filter(({ key }) => key),
    );
  return !isNamed && !mayOffer(before, node);
}

function singlesOut(spec: PodSpec, node: NamedLabels): boolean {
  if (spec.nodeName) return spec.nodeName === node.name;
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms?.filter((term) => termMatches(term, node)) ?? [];
  const matchExpressions = terms.flatMap((term) => [...(term.matchExpressions ?? []), ...(term.matchFields ?? [])]);
  return (
    podSelectsNode(spec, node) && requirementsOf({ matchLabels: spec.nodeSelector, matchExpressions }).some(isSpecific)
  );
}

function isSpecific(requirement: Requirement): boolean {
  return !isExclusion(requirement) && !COMMON_LABELS.includes(requirement.key);
}

/** A taint that is named after a device keeps off only the pods that do not ask for one. */
function guardsItsDevice({ key }: NodeTaint, spec: PodSpec): boolean {
  return (
    isExtendedResource(key) &&
    allContainers(spec).some(({ resources }) => Object.hasOwn(resources?.requests ?? {}, key))
  );
}
