import { dynamicResources } from './dynamic-resources';
import { Filter, StaticFilter } from './filter';
import { interPodAffinity } from './inter-pod-affinity';
import { nodeAffinity } from './node-affinity';
import { nodeDeclaredFeatures } from './node-declared-features';
import { nodeName } from './node-name';
import { nodePorts } from './node-ports';
import { nodeResourcesFit } from './node-resources-fit';
import { nodeUnschedulable } from './node-unschedulable';
import { nodeVolumeLimits } from './node-volume-limits';
import { podTopologySpread } from './pod-topology-spread';
import { taintToleration } from './taint-toleration';
import { volumeBinding } from './volume-binding';
import { volumeRestrictions } from './volume-restrictions';
import { volumeZone } from './volume-zone';
import { PodSpec } from '../../kube/types';
import { NodeTraits } from '../node-info';

/** In upstream's order, static filters first: a node reports only the first one that it fails. */
export const STATIC_FILTERS: readonly StaticFilter[] = [nodeUnschedulable, nodeName, taintToleration, nodeAffinity];

export function passesStaticFilters(spec: PodSpec, node: NodeTraits): boolean {
  return STATIC_FILTERS.every((filter) => filter.passes(spec, node));
}

export const VOLUME_FILTERS: readonly Filter[] = [volumeRestrictions, nodeVolumeLimits, volumeBinding, volumeZone];

/** A pod with `nodeName` bypasses the scheduler, and meets only the kubelet's checks. */
export const KUBELET_FILTERS: readonly Filter[] = [nodePorts, nodeResourcesFit];

export const FILTERS: readonly Filter[] = [
  ...KUBELET_FILTERS,
  ...VOLUME_FILTERS,
  podTopologySpread,
  interPodAffinity,
  dynamicResources,
  nodeDeclaredFeatures,
];
