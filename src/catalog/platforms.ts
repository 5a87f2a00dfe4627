import { Cloud } from './machine-type';
import { ARCH_LABEL, CONTROL_PLANE_LABEL, ZONE_LABEL } from '../kube/labels';
import { Labels, NodeTaint, RuntimeClass } from '../kube/types';

export const ZONE_ID_LABEL = 'topology.k8s.aws/zone-id';
/** The nodes of EKS Auto Mode have this in place of the EBS driver's own. */
export const AUTO_MODE_ZONE_LABEL = 'topology.ebs.csi.eks.amazonaws.com/zone';

export const EKSCTL_POOL_LABEL = 'alpha.eksctl.io/nodegroup-name';

/** The value of a label that every node has, where no source can tell which. */
const UNKNOWN = 'unknown';

export type PlatformName = 'eks' | 'gke' | 'aks' | 'kubeadm';

/** A kind of pool that some platform marks. `gpu` is NVIDIA's; `user` is any pool that is not `system`. */
export type PoolTrait = 'onDemand' | 'spot' | 'gpu' | 'arm' | 'system' | 'user' | 'controlPlane';

export interface Marks {
  readonly labels?: Labels;
  readonly taints?: readonly NodeTaint[];
}

/** What a platform does without being asked. */
export interface Platform {
  readonly cloud?: Cloud;
  /** The labels whose value is the pool's name. The first is the one to select by. */
  readonly poolLabels: readonly string[];
  readonly admissionPlugins: readonly string[];
  readonly toleratesSelectedArm?: boolean;
  /** Its first group is the region of a zone. */
  readonly zonePattern?: RegExp;
  /** The labels that its storage driver gives the value of the zone. */
  readonly zoneAliases?: readonly string[];
  /** What a node in no zone is labelled with. */
  readonly zonelessLabels?: Labels;
  /** What the Linux nodes of the pools that it manages have, unless their pool says otherwise. */
  readonly usualLabels?: Labels;
  /** Set if a pod of a built-in priority class needs a quota for it. The namespaces that come with one. */
  readonly criticalNamespaces?: RegExp;
  /** What it installs once a node has the labels that the class selects. */
  readonly runtimeClasses?: readonly RuntimeClass[];
  readonly marks: Partial<Record<PoolTrait, Marks>>;
}

/** GKE taints a ComputeClass's nodes with this label, and gives the toleration to the pods that select it. */
export const COMPUTE_CLASS_LABEL = 'cloud.google.com/compute-class';

export const PLATFORMS: Readonly<Record<PlatformName, Platform>> = {
  eks: {
    cloud: 'aws',
    poolLabels: ['eks.amazonaws.com/nodegroup'],
    admissionPlugins: ['ExtendedResourceToleration'],
    zonePattern: /^([a-z]{2,4}(?:-[a-z]+){1,2}-\d+)(?:[a-z]|-[-a-z0-9]+)$/,
    zoneAliases: ['topology.ebs.csi.aws.com/zone', AUTO_MODE_ZONE_LABEL],
    usualLabels: { 'eks.amazonaws.com/nodegroup-image': UNKNOWN },
    marks: {
      onDemand: { labels: { 'eks.amazonaws.com/capacityType': 'ON_DEMAND' } },
      spot: { labels: { 'eks.amazonaws.com/capacityType': 'SPOT' } },
    },
  },
  gke: {
    cloud: 'gcp',
    poolLabels: ['cloud.google.com/gke-nodepool'],
    admissionPlugins: ['ExtendedResourceToleration'],
    toleratesSelectedArm: true,
    zonePattern: /^([a-z]+-[a-z]+\d+)-[a-z]$/,
    zoneAliases: ['topology.gke.io/zone'],
    usualLabels: {
      'cloud.google.com/gke-os-distribution': 'cos',
      'cloud.google.com/gke-container-runtime': 'containerd',
    },
    criticalNamespaces: /^(kube-system|gmp-system|gke-.*)$/,
    runtimeClasses: [
      {
        metadata: { name: 'gvisor' },
        scheduling: {
          nodeSelector: { 'sandbox.gke.io/runtime': 'gvisor' },
          tolerations: [{ key: 'sandbox.gke.io/runtime', operator: 'Equal', value: 'gvisor', effect: 'NoSchedule' }],
        },
      },
    ],
    marks: {
      onDemand: { labels: { 'cloud.google.com/gke-provisioning': 'standard' } },
      spot: { labels: { 'cloud.google.com/gke-provisioning': 'spot', 'cloud.google.com/gke-spot': 'true' } },
      gpu: { taints: [{ key: 'nvidia.com/gpu', value: 'present', effect: 'NoSchedule' }] },
      arm: { taints: [{ key: ARCH_LABEL, value: 'arm64', effect: 'NoSchedule' }] },
    },
  },
  aks: {
    cloud: 'azure',
    poolLabels: ['kubernetes.azure.com/agentpool', 'agentpool'],
    admissionPlugins: ['ExtendedResourceToleration', 'PodNodeSelector', 'PodTolerationRestriction'],
    zonePattern: /^([a-z]+\d?)-[1-4]$/,
    zoneAliases: ['topology.disk.csi.azure.com/zone'],
    zonelessLabels: { [ZONE_LABEL]: '0', 'topology.disk.csi.azure.com/zone': '' },
    usualLabels: {
      'kubernetes.azure.com/cluster': UNKNOWN,
      'kubernetes.azure.com/role': 'agent',
      'kubernetes.azure.com/os-sku': 'Ubuntu',
      'kubernetes.azure.com/priority': 'regular',
    },
    marks: {
      system: { labels: { 'kubernetes.azure.com/mode': 'system' } },
      user: { labels: { 'kubernetes.azure.com/mode': 'user' } },
      spot: {
        labels: { 'kubernetes.azure.com/priority': 'spot', 'kubernetes.azure.com/scalesetpriority': 'spot' },
        taints: [{ key: 'kubernetes.azure.com/scalesetpriority', value: 'spot', effect: 'NoSchedule' }],
      },
    },
  },
  kubeadm: {
    poolLabels: [],
    admissionPlugins: [],
    marks: {
      controlPlane: {
        labels: { [CONTROL_PLANE_LABEL]: '', 'node.kubernetes.io/exclude-from-external-load-balancers': '' },
        taints: [{ key: CONTROL_PLANE_LABEL, effect: 'NoSchedule' }],
      },
    },
  },
};
