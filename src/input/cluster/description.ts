import { KarpenterProviderName, KubeletSettings, PlatformName, SystemPodDescription } from '../../catalog';
import { FeatureGates } from '../../kube/releases';
import { ProfileSettings } from '../../kube/scheduler-profile';
import { Container, Labels, NodeTaint, Requirement, ResourceList, Toleration } from '../../kube/types';
import { KindDescription } from '../../workloads/kind-description';

/** What is known of a cluster apart from its Node objects, whichever source it came from. */
export interface ClusterDescription {
  readonly name?: string;
  readonly zones: readonly string[];
  readonly kubernetesVersion?: string;
  readonly featureGates?: FeatureGates;
  readonly platform?: PlatformName;
  /** False if the platform's own pods are not to be counted. */
  readonly platformPods?: boolean;
  /** Pods that run there and that no manifest need show. One replaces the platform's of its name. */
  readonly systemPods?: readonly SystemPodDescription[];
  /** Plugins that are on beyond the defaults. */
  readonly admissionPlugins: readonly string[];
  /** The platform gives pods that select `kubernetes.io/arch=arm64` the toleration for that taint, as GKE does. */
  readonly toleratesSelectedArm?: boolean;
  readonly schedulerProfiles?: readonly ProfileDescription[];
  readonly injections?: readonly InjectionDescription[];
  /** The custom resources whose pods its users have described. */
  readonly workloadKinds?: readonly KindDescription[];
  /** The pods that EKS sends to Fargate, and not to a node. */
  readonly fargate?: readonly FargateSelector[];
  readonly pools: readonly PoolDescription[];
}

export interface ProfileDescription extends ProfileSettings {
  /** The index of the object that describes it. */
  readonly index?: number;
}

/** Any of its texts may have the wildcards `*` and `?`. */
export interface FargateSelector {
  readonly namespace: string;
  readonly labels?: Labels;
}

/** What a webhook adds to the pods that meet all of its conditions. */
export interface InjectionDescription {
  readonly name: string;
  readonly namespaces?: readonly string[];
  readonly exceptNamespaces?: readonly string[];
  readonly namespaceLabels?: Labels;
  readonly podLabels?: Labels;
  /** A pod that has any of these is left alone. */
  readonly exceptPodLabels?: Labels;
  readonly podAnnotations?: Labels;
  readonly containers?: readonly Container[];
  readonly initContainers?: readonly Container[];
  readonly tolerations?: readonly Toleration[];
  readonly nodeSelector?: Labels;
}

export interface MachineDescription {
  readonly name?: string;
  /** What this machine adds to its pool's labels: architecture, instance type, GPU model. */
  readonly labels: Labels;
  /** What pods get, `pods` included. */
  readonly allocatable: ResourceList;
  /** The nominal size, which counts against a pool's limits. Defaults to `allocatable`. */
  readonly capacity?: ResourceList;
  /** In US dollars, where the user gives one. It is only ever reported. */
  readonly hourlyPrice?: number;
  readonly draGpus?: DraGpus;
}

/** GPUs that NVIDIA's DRA driver publishes in a ResourceSlice. They are not among a node's allocatable. */
export interface DraGpus {
  readonly count: number;
  readonly model?: string;
  /** Of each. */
  readonly memoryMiB?: number;
  /** Set if each is a MIG slice, such as `1g.5gb`. */
  readonly migProfile?: string;
}

/**
 * A Node in the input belongs to the first pool whose selector it matches, and stands as it is.
 * The engine makes further nodes, up to `minNodes` and then as pods need them, with `labels`, the machine's labels,
 * zone and hostname.
 */
export interface PoolDescription {
  readonly name: string;
  readonly selector: Labels;
  /** Every label that all of its nodes carry: the selector's, the OS and the platform's too. */
  readonly labels: Labels;
  /**
   * Labels whose value is chosen at launch to suit the pod, as a Karpenter requirement allows. Not for zones or
   * machines.
   */
  readonly openLabels?: readonly Requirement[];
  readonly taints: readonly NodeTaint[];
  /** Empty if its nodes carry no zone label. */
  readonly zones: readonly string[];
  /** By zone, the labels that follow from it. They come from the platform, so no source declares them. */
  readonly zoneLabels?: ReadonlyMap<string | undefined, Labels>;
  /** At least one. Standing nodes are of the first; growth may use any. */
  readonly machines: readonly MachineDescription[];
  readonly minNodes: number;
  /** How many nodes it starts with, if more than `minNodes`. Its Nodes in the input, if there are any, count instead. */
  readonly desiredNodes?: number;
  /** Infinity if only `limits`, or nothing, bounds it. Undefined if it is not known, as for a pool seen in a dump. */
  readonly maxNodes: number | undefined;
  /** Pool-wide totals of its machines' capacity. */
  readonly limits?: ResourceList;
  /** Pools of higher weight grow first. */
  readonly weight?: number;
  /** Its nodes are spot capacity, though no label of theirs says so. */
  readonly spot?: boolean;
  /** What grows it. Undefined if the input does not say. */
  readonly autoscaler?: AutoscalerName;
  /** It is a cloud's node group. If it names no autoscaler, what Cluster Autoscaler could not do with it is a warning. */
  readonly groupTemplate?: GroupTemplate;
  /** For a label, how many values the machines that suit a pod must have between them before Karpenter launches one. */
  readonly minValues?: Readonly<Record<string, number>>;
  /** The names of its standing nodes, where they are declared one by one. */
  readonly nodeNames?: readonly string[];
  /** Taints that its nodes carry only while they start. They bear on no verdict, and are no drift. */
  readonly startupTaints?: readonly NodeTaint[];
  /** What chose `machines` from the catalog, if something did. A cluster file holds this instead of the long list. */
  readonly machineQuery?: MachineQuery;
  /** What the input does not show in full. A pod that suits no described node, but may suit it, is `unverified`. */
  readonly undescribed?: readonly PoolGap[];
  /** Something about it that is assumed, not known. Reported as `unverified`. */
  readonly assumptions?: readonly string[];
  /** Why its object would not be accepted. Reported as `invalid-spec`; the rest is checked as if it had been. */
  readonly fault?: { readonly field: string; readonly message: string };
  readonly source?: PoolSource;
}

/** Its `machines` stand for their zones and kinds of capacity too. */
export const POOL_GAPS = ['labels', 'machines', 'name'] as const;
export type PoolGap = (typeof POOL_GAPS)[number];

export const AUTOSCALER_NAMES = ['karpenter', 'cluster-autoscaler'] as const;
export type AutoscalerName = (typeof AUTOSCALER_NAMES)[number];

/** How the node that Cluster Autoscaler expects of a group differs from those it gets. Its machine is the first. */
export interface GroupTemplate {
  /** The cloud picks a new node's zone, as in an Auto Scaling group or a scale set. GKE has a group for each zone. */
  readonly cloudPicksZone?: boolean;
  /** The keys of labels that it cannot see while the group is empty. */
  readonly hiddenLabels?: readonly string[];
  /** The resources that it cannot see while the group is empty. */
  readonly hiddenResources?: readonly string[];
}

/** The machines that one of Karpenter's providers may launch. */
export interface MachineQuery extends KubeletSettings {
  readonly provider: KarpenterProviderName;
  readonly requirements: readonly Requirement[];
}

/** Where a pool is written in the input, so that a fix can change it there. */
export interface PoolSource {
  /** The index of its object. */
  readonly index: number;
  readonly maxNodesPath?: readonly string[];
  readonly limitsPath?: readonly string[];
}
