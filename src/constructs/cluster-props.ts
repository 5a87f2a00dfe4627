import { Chart } from 'cdk8s';
import { Injection } from './injection';
import { SchedulerProfile } from './scheduler-profile';
import { SystemPod } from './system-pod';
import { IPlacementRule } from '../api/custom-rule';
import { Scenario, WorkloadKind } from '../api/options';

/** What synth does with a cluster's findings. */
export enum CheckMode {
  /** Errors fail the synth, and warnings go to stderr. */
  FAIL = 'fail',
  /** Errors and warnings go to stderr, and the synth goes on. */
  WARN = 'warn',
  /** Nothing is checked at synth. `report()` still works. */
  OFF = 'off',
}

/** A platform, whose preset adds the labels, taints and admission plugins that the platform adds itself. */
export enum Platform {
  /** Amazon EKS, with managed node groups. */
  EKS = 'eks',
  /** Google Kubernetes Engine. */
  GKE = 'gke',
  /** Azure Kubernetes Service. */
  AKS = 'aks',
  /** A cluster made by kubeadm. */
  KUBEADM = 'kubeadm',
}

/** Props for `Cluster`. */
export interface ClusterProps {
  /**
   * Its zones: the values of `topology.kubernetes.io/zone`.
   * @default - those in `files`, else its nodes have no zone
   */
  readonly zones?: string[];

  /**
   * Files or folders that describe it: a cluster file, a `kubectl get -o yaml` dump, Karpenter NodePools, an eksctl
   * ClusterConfig, or the output of `terraform show -json`.
   *
   * Their other objects, such as running Pods and StorageClasses, are checked together with the app's.
   * @default - it has only the pools that are declared in it
   */
  readonly files?: string[];

  /**
   * The platform that runs it.
   * @default - nodes have only the well-known labels, and what their pool declares
   */
  readonly platform?: Platform;

  /**
   * Count the pods that its platform runs itself, such as kube-proxy and DNS.
   * @default - as `files` say, else true
   */
  readonly platformPods?: boolean;

  /**
   * Pods that take room on its nodes and are not in the app, which `exportFile` passes on.
   * @default - the platform's, and those in `files`
   */
  readonly systemPods?: SystemPod[];

  /**
   * Its Kubernetes version, `1.28` or later.
   * @default - that in `files`, else the newest modelled
   */
  readonly kubernetesVersion?: string;

  /**
   * Feature gates that are not at their defaults, such as `{ GenericWorkload: true }`.
   * @default - those in `files`
   */
  readonly featureGates?: Record<string, boolean>;

  /**
   * Admission plugins that are on beyond the defaults and the platform's, such as `ExtendedResourceToleration`.
   * @default - none
   */
  readonly admissionPlugins?: string[];

  /**
   * How its scheduler is configured, and the further scheduler names that it serves. A profile replaces one of its name in `files`.
   * @default - those in `files`, else the default profile alone
   */
  readonly schedulerProfiles?: SchedulerProfile[];

  /**
   * What its webhooks add to pods. Istio, Linkerd and Kueue are recognised without being declared.
   * @default - those in `files`
   */
  readonly injections?: Injection[];

  /**
   * Custom resources to check as workloads, which `exportFile` passes on. Intents take them as they take an operator's
   * resource: a chart's needs `includeOperators`.
   * @default - the known kinds, those in `files`, and those of a `CustomWorkloadKind`
   */
  readonly workloadKinds?: WorkloadKind[];

  /**
   * What synth does with the findings.
   * @default CheckMode.FAIL
   */
  readonly mode?: CheckMode;

  /**
   * The path of a baseline file, whose findings neither fail the synth nor are printed. `exportBaseline` writes it.
   * @default - every error counts
   */
  readonly baseline?: string;

  /**
   * Rules of one's own, which run beside the built-in ones. `addRule` adds more.
   * @default - none
   */
  readonly rules?: IPlacementRule[];

  /**
   * Files that each synth writes its report to, also when the check fails it. The end of a name gives the format:
   * `.html`, `.sarif` or `.json`. Nothing is written under `CheckMode.OFF`.
   * @default - none
   */
  readonly reportFiles?: string[];

  /**
   * The charts that are deployed to it, with the charts inside them. `addChart` adds more.
   * @default - every chart, if it is the app's only cluster
   */
  readonly charts?: Chart[];

  /**
   * The app is only part of what runs there, so absent affinity targets, claims, classes and Namespaces are assumed to
   * exist.
   * @default true
   */
  readonly partial?: boolean;

  /**
   * The namespace that objects which name none are applied to.
   * @default "default"
   */
  readonly defaultNamespace?: string;
}

/** Options for `Cluster.report`. */
export interface ReportOptions {
  /**
   * Report the state after this event.
   * @default - the state at rest
   */
  readonly scenario?: Scenario;

  /**
   * Fill each workload's `feasibleNodes` and `candidates`.
   * @default false
   */
  readonly explain?: boolean;
}
