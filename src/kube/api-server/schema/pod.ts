import { between, DNS_SUBDOMAIN, LABEL_KEY, LABELS, subdomainProblem, textWith, uniqueBy } from './common';
import {
  checkContainerNames,
  checkImageIsGiven,
  checkImageIsTrimmed,
  CONTAINERS,
  eachContainer,
  INIT_CONTAINERS,
} from './containers';
import { checkHostNetwork, checkHostPorts } from './host-ports';
import { checkMergedLabelKeys } from './label-keys';
import { namespacedObject, TEMPLATE_METADATA } from './metadata';
import { AFFINITY, SPREAD_CONSTRAINTS, TOLERATION } from './placement';
import { SCHEDULING_GROUP, WORKLOAD_REFERENCE } from './pod-groups';
import { checkPodResources, checkTemplateResources, POD_REQUIREMENTS } from './pod-resources';
import { checkClaimsAreListed, POD_CLAIMS } from './resource-claims';
import { OVERHEAD } from './resources';
import { checkMounts, VOLUMES } from './volumes';
import { GATES, SINCE } from '../../releases';
import { PersistentVolumeClaim, Pod, PodSpec, PodTemplateSpec } from '../../types';
import {
  BOOLEAN,
  gated,
  inCustomResource,
  INT32,
  INT64,
  listOf,
  oneOf,
  OPAQUE,
  opaque,
  openStruct,
  required,
  Shape,
  STRING,
  struct,
  versioned,
} from '../shape';
import { inPods, Site, within } from '../site';

/** With the fields that are validated here and read nowhere else. */
export interface FullPodSpec extends PodSpec {
  readonly restartPolicy?: string;
  readonly ephemeralContainers?: readonly unknown[];
}

export const PREEMPTION_POLICY = oneOf('PreemptLowerPriority', 'Never');

export const POD_SPEC = struct<PodSpec>(
  {
    containers: required(CONTAINERS),
    initContainers: INIT_CONTAINERS,
    ephemeralContainers: listOf(OPAQUE),
    resources: POD_REQUIREMENTS,
    overhead: OVERHEAD,
    nodeName: DNS_SUBDOMAIN,
    nodeSelector: LABELS,
    affinity: AFFINITY,
    tolerations: listOf(TOLERATION),
    topologySpreadConstraints: SPREAD_CONSTRAINTS,
    volumes: VOLUMES,
    hostNetwork: BOOLEAN,
    hostUsers: BOOLEAN,
    priority: INT32,
    priorityClassName: DNS_SUBDOMAIN,
    preemptionPolicy: PREEMPTION_POLICY,
    runtimeClassName: textWith(subdomainProblem),
    schedulerName: STRING,
    schedulingGates: listOf(struct({ name: required(LABEL_KEY) }), uniqueBy('name')),
    resourceClaims: POD_CLAIMS,
    activeDeadlineSeconds: between(1, 2 ** 31 - 1, INT64),
    restartPolicy: oneOf('Always', 'OnFailure', 'Never', ''),
    os: struct({ name: required(oneOf('linux', 'windows')) }),
    hostnameOverride: versioned(OPAQUE, { added: GATES.HostnameOverride.added }),
    workloadRef: versioned(WORKLOAD_REFERENCE, { removed: SINCE.podSchedulingGroup }),
    schedulingGroup: versioned(SCHEDULING_GROUP, { added: SINCE.podSchedulingGroup }),
    evictionResponders: gated('EvictionRequestAPI', OPAQUE),
    ...opaque(`automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks hostAliases hostIPC hostPID hostname imagePullSecrets
    readinessGates securityContext serviceAccount serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
    terminationGracePeriodSeconds`),
  },
  (spec, at) => {
    checkContainerNames(spec, at);
    eachContainer(spec, at, checkClaimsAreListed);
    checkHostPorts(spec, false, at);
    if (spec.hostNetwork) checkHostNetwork(spec, at);
    if (spec.resources && spec.os?.name === 'windows') {
      at.refuse('resources', 'is not allowed in a Windows pod; set resources on its containers');
    }
  },
);

export const POD_TEMPLATE = struct({ metadata: TEMPLATE_METADATA, spec: required(POD_SPEC) });

function checkNoEphemeralContainers({ ephemeralContainers }: FullPodSpec, at: Site): void {
  if (ephemeralContainers?.length) {
    at.refuse('ephemeralContainers', 'is not allowed: these can only be added to a running pod');
  }
}

/** The rules for a built-in controller's pod spec that depend on what holds it. */
export function checkTemplateSpec(spec: PodSpec, at: Site, claimTemplates?: readonly PersistentVolumeClaim[]): void {
  eachContainer(spec, at, checkImageIsGiven);
  checkMounts(spec, claimTemplates, at);
  checkTemplateResources(spec, at);
  checkNoEphemeralContainers(spec, at);
}

/** What shows only in a Pod, after its defaults are filled in. `addedKeys` are the labels that its controller adds. */
export function checkCreation({ metadata, spec }: PodTemplateSpec, addedKeys: readonly string[], at: Site): void {
  if (!spec || !at.clean) return;
  eachContainer(spec, at, checkImageIsTrimmed);
  checkPodResources(spec, at);
  if (spec.hostNetwork) checkHostPorts(spec, true, at);
  checkMergedLabelKeys(spec, metadata?.labels, addedKeys, at);
  if (spec.nodeName && spec.schedulingGates?.length) {
    at.refuse('nodeName', 'is not allowed while the pod has schedulingGates');
  }
}

export const POD = namespacedObject<Pod>(
  { spec: required(POD_SPEC), status: openStruct({ phase: STRING }) },
  (pod, at) => {
    if (!pod.spec) return;
    const atSpec = within(at, 'spec');
    eachContainer(pod.spec, atSpec, checkImageIsGiven);
    checkMounts(pod.spec, undefined, atSpec);
    // One that was read from a cluster has been through creation, and would not pass it twice.
    if (pod.metadata?.uid) return;
    checkNoEphemeralContainers(pod.spec, atSpec);
    checkCreation(pod, [], atSpec);
  },
);

/** A template in a custom resource, whose operator may yet add images and volumes. */
export function customTemplate(addedKeys: readonly string[]): Shape {
  return inCustomResource(
    openStruct<PodTemplateSpec>({ metadata: TEMPLATE_METADATA, spec: POD_SPEC }, (template, at) => {
      checkCreation(template, addedKeys, inPods(at, 'spec'));
    }),
  );
}
