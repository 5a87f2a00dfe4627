/** What each Kubernetes release has. A release goes by its minor number: 34 is Kubernetes 1.34. */

/** The releases that are modelled. */
export const OLDEST_MINOR = 28;
export const NEWEST_MINOR = 37;

export interface Gate {
  /** The first release that has the gate, and the fields behind it. */
  readonly added: number;
  /** The first release in which it is on by default, if there is one. */
  readonly onFrom?: number;
  /** The first release in which it cannot be turned off. */
  readonly lockedFrom?: number;
}

const GATE_TABLE = {
  ContainerRestartRules: { added: 34, onFrom: 35 },
  DRAAdminAccess: { added: 32, onFrom: 34, lockedFrom: 36 },
  DRAConsumableCapacity: { added: 34, onFrom: 36 },
  DRADeviceTaintRules: { added: 35, onFrom: 37 },
  DRADeviceTaints: { added: 33, onFrom: 36 },
  DRAExtendedResource: { added: 34, onFrom: 36, lockedFrom: 37 },
  DRAPartitionableDevices: { added: 33, onFrom: 36 },
  DRAPrioritizedList: { added: 33, onFrom: 34, lockedFrom: 37 },
  DynamicResourceAllocation: { added: 26, onFrom: 34, lockedFrom: 35 },
  EmptyDirVolumeMode: { added: 37 },
  EvictionRequestAPI: { added: 37 },
  GenericWorkload: { added: 35 },
  HostnameOverride: { added: 34, onFrom: 35, lockedFrom: 37 },
  HPAScaleToZero: { added: 16, onFrom: 37 },
  ImageVolume: { added: 31, onFrom: 35, lockedFrom: 36 },
  JobManagedBy: { added: 30, onFrom: 32, lockedFrom: 35 },
  JobSuccessPolicy: { added: 30, onFrom: 31, lockedFrom: 33 },
  MatchLabelKeysInPodAffinity: { added: 29, onFrom: 31, lockedFrom: 33 },
  MatchLabelKeysInPodTopologySpreadSelectorMerge: { added: 34, onFrom: 34 },
  MaxUnavailableStatefulSet: { added: 24, onFrom: 37 },
  NodeDeclaredFeatures: { added: 35, onFrom: 36, lockedFrom: 37 },
  PodLevelResources: { added: 32, onFrom: 34 },
  PodTopologyLabelsAdmission: { added: 33, onFrom: 35 },
  ProcMountType: { added: 12, onFrom: 33, lockedFrom: 36 },
  RestartAllContainersOnContainerExits: { added: 35, onFrom: 36 },
  SidecarContainers: { added: 28, onFrom: 29, lockedFrom: 33 },
  StatefulSetRecreateStrategy: { added: 37 },
  TaintTolerationComparisonOperators: { added: 35 },
  TopologyAwareWorkloadScheduling: { added: 36 },
  UserNamespacesHostNetworkSupport: { added: 35 },
  VolumeAttributesClass: { added: 29, onFrom: 34, lockedFrom: 36 },
  VolumeLimitScaling: { added: 35, onFrom: 37 },
  WorkloadWithJob: { added: 36 },
} satisfies Record<string, Gate>;

export type GateName = keyof typeof GATE_TABLE;

/** Feature gates, under their upstream names. */
export const GATES: Readonly<Record<GateName, Gate>> = GATE_TABLE;

/** Gates that are turned on or off by name. It may hold names that `GATES` lacks. */
export type FeatureGates = Readonly<Record<string, boolean>>;

/** A release, as one cluster runs it. */
export interface Release {
  readonly minor: number;
  readonly featureGates: FeatureGates;
}

/** The newest release, with its default gates. */
export const NEWEST_RELEASE: Release = { minor: NEWEST_MINOR, featureGates: {} };

export function isGateOn(name: GateName, { minor, featureGates }: Release): boolean {
  const { added, onFrom = Infinity, lockedFrom = Infinity } = GATES[name];
  return minor >= lockedFrom || (minor >= added && (featureGates[name] ?? minor >= onFrom));
}

/** What a cluster needs to have a gate on, such as `the feature gate ImageVolume, which is on by default from 1.35`. */
export function describeGate(name: GateName, { minor, featureGates }: Release): string {
  const { added, onFrom } = GATES[name];
  const gate = `the feature gate ${name}, which`;
  if (minor >= added && featureGates[name] === false) return `${gate} this cluster turns off`;
  const byDefault = onFrom === undefined ? 'is off by default' : `is on by default from 1.${onFrom}`;
  return minor < added && added !== onFrom ? `${gate} comes with 1.${added} and ${byDefault}` : `${gate} ${byDefault}`;
}

/** The API versions that serve pod groups, the preferred one first. Each has to be turned on beside the gate. */
export function podGroupVersionsIn(minor: number): string[] {
  const versions = minor >= 37 ? ['v1beta1', 'v1alpha3'] : minor === 36 ? ['v1alpha2'] : ['v1alpha1'];
  return versions.map((version) => `scheduling.k8s.io/${version}`);
}

/** The first release with each change that has no gate of its own. */
export const SINCE = {
  // The API server.

  /** Before it, a PersistentVolumeClaim's `resources` had a container's type, and so a `claims` field. */
  volumeResourcesHaveNoClaims: 29,
  /** Before it, a pod's resource claim named its claim or template under `source`. */
  inlinesClaimSource: 31,
  /** A container can use a single `request` of a resource claim. */
  selectsClaimRequest: 31,
  scopesQuotaByVolumeAttributesClass: 33,
  /** The values in required node affinity must be legal label values. */
  validatesNodeSelectorValues: 33,
  validatesStatefulSetServiceName: 33,
  /** Before it, a StatefulSet was accepted with any pod spec and claim template, and then failed to create its pods. */
  validatesStatefulSetPods: 34,
  /** A HorizontalPodAutoscaler's target must have an API group. */
  validatesScaleTargetGroup: 34,
  /** A pod's `schedulingGroup` names a PodGroup. Before it, its `workloadRef` named a group in a Workload. */
  podSchedulingGroup: 36,
  csiDriverCanBeRequired: 36,
  /** A Job asks for a gang in `scheduling`. Before it, every fully parallel Indexed Job was one. */
  jobScheduling: 37,
  csiNodeStatus: 37,
  derivedDeviceAttributes: 37,

  /** Native sidecars are generally available, and so Istio uses them unasked. */
  hasStableSidecars: 33,

  // kube-scheduler.

  /** Before it, DeviceTaintRules came with the gate DRADeviceTaints. */
  gatesDeviceTaintRules: 35,
  /** A node scores for meeting a device request with an earlier item of `firstAvailable`. */
  scoresAlternatives: 35,
  /** Before it, `All` in a later item of `firstAvailable` took one device, and the rest as the first item asks. */
  finishesLaterAll: 36,
  /** Before it, PreFilter looked only at the nodes that a bound volume's hostname affinity names. */
  volumesDoNotNarrowNodes: 31,
  /** Before it, nodes that PreFilter ruled out were left out of the message. */
  countsNarrowedNodes: 32,
  /** The message for a volume on other nodes names the PersistentVolume's node affinity. */
  namesVolumeAffinity: 33,
  /** The balanced-allocation score skips a pod that requests neither CPU nor memory. */
  balancesOnlySizedPods: 33,
  /** The message for a ReadWriteOncePod claim that is in use has its present wording. */
  namesExclusiveClaim: 34,
  /** A sidecar's host ports count as taken. */
  countsSidecarPorts: 34,
  /** The message for a taint no longer names it. The first patches of this release still did. */
  hidesUntoleratedTaint: 34,
  /** The balanced-allocation score goes by how a pod changes a node's balance, not by the balance that results. */
  scoresChangeOfBalance: 36,
  /** A pod group has a priority of its own, which its pods must share. */
  podGroupsHavePriority: 37,
} as const;
