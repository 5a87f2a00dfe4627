/** PodTopologyLabels admission: a pod gets its node's zone and region labels as it is bound. */

import { Remarks } from './remarks';
import { StandingNode } from './standing-nodes';
import { Workload } from './workload';
import { HOSTNAME_LABEL, own, REGION_LABEL, ZONE_LABEL } from '../kube/labels';
import { allPodTerms, requiredAffinity } from '../kube/pod-terms';
import { isGateOn, Release } from '../kube/releases';
import { requiredNodeAffinity, requirementsOf, selects } from '../kube/selectors';
import { PodAffinityTerm, PodSpec, Requirement } from '../kube/types';

const COPIED = [ZONE_LABEL, REGION_LABEL];

const isCopied = ({ key }: Requirement) => COPIED.includes(key);

const selectsByNode = ({ labelSelector = {} }: Pick<PodAffinityTerm, 'labelSelector'>) =>
  requirementsOf(labelSelector).some(isCopied);

/**
 * A pod that names its node gets the labels. Where the others land is not known yet, so required affinity on these labels
 * is asked of the node instead, and other terms on them are remarked on.
 */
export function withTopologyLabels(
  workloads: readonly Workload[],
  nodes: readonly StandingNode[],
  release: Release,
  remarks: Remarks,
): readonly Workload[] {
  const isAsked = (workload: Workload) => allPodTerms(workload.spec).some(selectsByNode);
  if (!isGateOn('PodTopologyLabelsAdmission', release) || !workloads.some(isAsked)) return workloads;
  const labelsOf = new Map(nodes.map(({ name, labels }) => [name, labels]));
  return workloads.map((workload) => {
    const { spec, index, part } = workload;
    const copied = COPIED.flatMap((key) => {
      const value = own(labelsOf.get(spec.nodeName ?? ''), key);
      return value === undefined ? [] : [[key, value] as const];
    });
    const isModelled = (term: object) => requiredAffinity(spec).includes(term as PodAffinityTerm);
    if (index !== undefined && allPodTerms(spec).some((term) => selectsByNode(term) && !isModelled(term))) {
      remarks.unverified.push({
        index,
        partName: part.name,
        message:
          'It selects pods by the zone or region label that they get from their node. Only the pods that are bound already are taken to have it.',
      });
    }
    return { ...workload, labels: { ...workload.labels, ...Object.fromEntries(copied) }, spec: askingNodes(workload) };
  });
}

/** To be near a pod that is labelled with a zone is to be in that zone, and near such a pod. */
function askingNodes({ spec, labels }: Workload): PodSpec {
  const terms = requiredAffinity(spec);
  if (!terms.some(selectsByNode)) return spec;
  const ofNode = terms.flatMap(({ labelSelector = {}, topologyKey }) =>
    requirementsOf(labelSelector).filter(
      (requirement) => isCopied(requirement) && [HOSTNAME_LABEL, ZONE_LABEL, requirement.key].includes(topologyKey),
    ),
  );
  const ofPods = terms.map((term) => ({
    ...term,
    labelSelector: term.labelSelector && {
      matchExpressions: requirementsOf(term.labelSelector).filter((requirement) => !isCopied(requirement)),
    },
  }));
  // A first pod may stand in for its own target, but not by labels that it has yet to get.
  if (ofPods.every(({ labelSelector }) => selects(labelSelector, labels))) return spec;
  const { nodeAffinity, podAffinity } = spec.affinity!;
  const nodeSelectorTerms = (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}]).map((term) => ({
    ...term,
    matchExpressions: [...(term.matchExpressions ?? []), ...ofNode],
  }));
  return {
    ...spec,
    writtenAffinity: spec.affinity,
    affinity: {
      ...spec.affinity,
      nodeAffinity:
        ofNode.length > 0
          ? { ...nodeAffinity, requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } }
          : nodeAffinity,
      podAffinity: { ...podAffinity, requiredDuringSchedulingIgnoredDuringExecution: ofPods },
    },
  };
}
