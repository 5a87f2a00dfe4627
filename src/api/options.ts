import { Baseline } from './baseline';
import { IPlacementRule } from './custom-rule';
import { Severity } from './finding';
import { Origin } from './origin';

/** Where a custom resource keeps its pods. */
export interface WorkloadKind {
  /** The kind with its API group, such as `CloneSet.apps.kruise.io`. */
  readonly kind: string;

  /**
   * The dotted path of its pod template, such as `spec.template`. `[*]` stands for every item of a list or map, as in
   * `spec.workers[*].template`, and each is a group of pods.
   * @default - it has only `podSets`
   */
  readonly templatePath?: string;

  /**
   * The dotted path of its replica count, such as `spec.replicas`.
   * @default - it runs one pod
   */
  readonly replicasPath?: string;

  /**
   * Its groups of pods, where one template is not all.
   * @default - only the pods of `templatePath`
   */
  readonly podSets?: PodSetPaths[];
}

/**
 * Where a custom resource keeps one group of like pods. Paths are dotted and start at the resource. `[*]` stands for
 * every item of a list or map, which makes a group of each. It needs `templatePath`, `fieldPaths` or both.
 */
export interface PodSetPaths {
  /**
   * What findings call it.
   * @default - a key of its path, or the `name` of its item in a list
   */
  readonly name?: string;

  /**
   * The path of its pod template, such as `spec.workers[*].template`.
   * @default - its pods have one container, and what `fieldPaths` gives
   */
  readonly templatePath?: string;

  /**
   * The path of its replica count.
   * @default - it runs one pod
   */
  readonly replicasPath?: string;

  /**
   * The paths of fields that are kept outside a template, by their name in a pod: `nodeSelector`, `tolerations`,
   * `affinity`, `nodeAffinity`, `podAffinity`, `podAntiAffinity`, `topologySpreadConstraints`, `priorityClassName`,
   * `runtimeClassName`, `schedulerName`, `labels`, and the first container's `resources`.
   * @default - none
   */
  readonly fieldPaths?: Record<string, string>;

  /**
   * Labels that the operator gives its pods, by which a spread can count them. `{name}` in a value stands for the
   * resource's name.
   * @default - none
   */
  readonly podLabels?: Record<string, string>;

  /**
   * Whether a resource may lack its template or, if it has none, the object that holds its fields.
   * @default - it may, if the resource has another group
   */
  readonly optional?: boolean;
}

/** A condition of a node, which Kubernetes turns into taints. */
export enum NodeCondition {
  /** The kubelet reports that it is not ready: `node.kubernetes.io/not-ready`, NoSchedule and NoExecute. */
  NOT_READY = 'not-ready',
  /** The kubelet does not answer: `node.kubernetes.io/unreachable`, NoSchedule and NoExecute. */
  UNREACHABLE = 'unreachable',
  /** `node.kubernetes.io/memory-pressure:NoSchedule`. */
  MEMORY_PRESSURE = 'memory-pressure',
  /** `node.kubernetes.io/disk-pressure:NoSchedule`. */
  DISK_PRESSURE = 'disk-pressure',
}

/**
 * Something done to the nodes that match all of `node`, `pool` and `zone`. With none of the three, it is done to every
 * node.
 */
export interface NodeChange {
  /**
   * The name of the node to change.
   * @default - any node
   */
  readonly node?: string;

  /**
   * The pool whose nodes change.
   * @default - any pool
   */
  readonly pool?: string;

  /**
   * The zone whose nodes change.
   * @default - any zone
   */
  readonly zone?: string;

  /**
   * Mark them unschedulable, as `kubectl cordon` does.
   * @default false
   */
  readonly cordon?: boolean;

  /**
   * Delete them, and with them their pods.
   * @default false
   */
  readonly remove?: boolean;

  /**
   * A taint to add, as `key=value:Effect`.
   * @default - none
   */
  readonly addTaint?: string;

  /**
   * A taint to remove, as `key` or `key:Effect`.
   * @default - none
   */
  readonly removeTaint?: string;

  /**
   * A condition that they get.
   * @default - none
   */
  readonly condition?: NodeCondition;
}

/** An event that befalls the cluster once everything is placed. Several fields happen together. */
export interface Scenario {
  /**
   * A zone that fails. Its nodes stay registered, tainted unreachable, and every `tolerationSeconds` runs out.
   * @default - none
   */
  readonly loseZone?: string;

  /**
   * A node that fails in the same way.
   * @default - none
   */
  readonly loseNode?: string;

  /**
   * Several nodes that fail together.
   * @default - none but `loseNode`
   */
  readonly loseNodes?: string[];

  /**
   * All spot capacity is taken back at once. Those nodes are deleted, and no pool can add another.
   * @default false
   */
  readonly loseSpot?: boolean;

  /**
   * A node to cordon and drain, as `kubectl drain --ignore-daemonsets --delete-emptydir-data --force` does.
   * @default - none
   */
  readonly drain?: string;

  /**
   * Several nodes to drain. All are cordoned first, as when `kubectl drain` is given several.
   * @default - none but `drain`
   */
  readonly drainNodes?: string[];

  /**
   * A pool to upgrade, after the other events. Each node in turn is drained under the disruption budgets, and replaced.
   * @default - none
   */
  readonly replacePool?: string;

  /**
   * How many new nodes `replacePool` adds before the old ones go, even past the pool's maximum. With 0, each comes
   * only once the old one has gone.
   * @default 1
   */
  readonly surge?: number;

  /**
   * Changes to nodes, pools or zones.
   * @default - none
   */
  readonly changes?: NodeChange[];
}

/** Options for `PlacementCheck.run`. */
export interface CheckOptions {
  /**
   * The objects are only part of the cluster, or a snapshot of it.
   *
   * Absent affinity targets, claims, classes and Namespaces are then assumed to exist, and a shortage is a warning
   * if a pool of unknown maximum could cure it or only other teams' pods cause it.
   * @default false
   */
  readonly partial?: boolean;

  /**
   * The Kubernetes version, `1.28` or later.
   * @default - that of a cluster file, else of the Nodes' kubelets, else the newest modelled
   */
  readonly kubernetesVersion?: string;

  /**
   * Feature gates that are not at their defaults, such as `{ GenericWorkload: true }`.
   * @default - those of a cluster file, and those that objects from a cluster show to be on
   */
  readonly featureGates?: Record<string, boolean>;

  /**
   * Admission plugins that are on beyond the defaults, such as `ExtendedResourceToleration`.
   * @default - those of a cluster file or of the Nodes' platform, else none
   */
  readonly admissionPlugins?: string[];

  /**
   * Count the pods that EKS, GKE or AKS runs itself, such as kube-proxy and DNS, on the nodes that pools make.
   * @default - as a cluster file says, else true
   */
  readonly platformPods?: boolean;

  /**
   * The namespace of objects that name none.
   * @default "default"
   */
  readonly defaultNamespace?: string;

  /**
   * Fill each workload's `feasibleNodes` and `candidates`.
   * @default false
   */
  readonly explain?: boolean;

  /**
   * Report the state after this event.
   * @default - the state at rest
   */
  readonly scenario?: Scenario;

  /**
   * Other severities, by rule id. An object's own annotation wins.
   * @default - each rule's own
   */
  readonly severities?: Record<string, Severity>;

  /**
   * Rules of one's own, which run beside the built-in ones.
   * @default - none
   */
  readonly rules?: IPlacementRule[];

  /**
   * Findings that are accepted for now: what `PlacementCheck.baseline` returns, or the JSON of a baseline file.
   * @default - every error counts
   */
  readonly baseline?: Baseline;

  /**
   * Custom resources to check as workloads.
   * @default - the known kinds, those of a cluster file, and objects annotated with the paths of their pods
   */
  readonly workloadKinds?: WorkloadKind[];

  /**
   * Where each object came from, in the order of the objects.
   * @default - findings name only the workload
   */
  readonly origins?: Origin[];
}
