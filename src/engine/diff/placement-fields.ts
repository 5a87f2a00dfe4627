import { isSame } from './compare';
import { unlessEmpty } from '../../kube/collections';
import { hostPortsOf } from '../../kube/host-ports';
import { allContainers, amountsOf } from '../../kube/resources';
import { PodSpec, ResourceRequirements } from '../../kube/types';

/** What the scheduler reads of a pod, each in a form that is equal where the API server would store the same. */
const FIELDS: Record<string, (spec: PodSpec) => unknown> = {
  nodeName: ({ nodeName }) => nodeName || undefined,
  nodeSelector: ({ nodeSelector }) => unlessEmpty(nodeSelector),
  affinity: ({ affinity }) => unlessEmpty(affinity),
  tolerations: ({ tolerations }) => tolerations,
  topologySpreadConstraints: ({ topologySpreadConstraints }) => topologySpreadConstraints,
  priorityClassName: ({ priorityClassName }) => priorityClassName || undefined,
  runtimeClassName: ({ runtimeClassName }) => runtimeClassName || undefined,
  schedulerName: ({ schedulerName }) => schedulerName || 'default-scheduler',
  schedulingGates: ({ schedulingGates }) => schedulingGates,
  resources: (spec) => [spec, ...allContainers(spec)].flatMap(({ resources }) => amountsIn(resources)),
  resourceClaims: ({ resourceClaims }) => resourceClaims,
  hostPorts: (spec) => hostPortsOf(spec),
  volumes: ({ volumes = [] }) => volumes.filter((volume) => volume.persistentVolumeClaim ?? volume.ephemeral),
};

/** The names of the fields that bear on placement and differ between two pod specs. */
export function placementFieldsChanged(before: PodSpec, after: PodSpec): string[] {
  return Object.keys(FIELDS).filter((name) => !isSame(FIELDS[name](before), FIELDS[name](after)));
}

/** As numbers, since `0.5` and `500m` are one quantity. */
function amountsIn({ requests, limits }: ResourceRequirements = {}): object[] {
  const sides = [requests, limits].map((list) => Object.fromEntries(amountsOf(list)));
  return sides.some(unlessEmpty) ? sides : [];
}
