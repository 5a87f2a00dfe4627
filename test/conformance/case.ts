import { Scenario } from '../../src/api/options';

/** A plain Kubernetes object, legal or not. */
export type Manifest = Record<string, any>;

/** A cluster, and what to do to it. */
export interface Setup {
  readonly objects: Manifest[];
  readonly admissionPlugins?: string[];
  readonly featureGates?: Record<string, boolean>;
  readonly scenario?: Scenario;
  /** The id of the workload to update once everything is placed. */
  readonly roll?: string;
  /** In a large, full cluster ties decide which pods are left out, so only whether any is can be compared. */
  readonly verdictOnly?: boolean;
}

export interface Case extends Setup {
  /** `family-seed`. */
  readonly name: string;
}

/** What became of one workload. */
export interface Outcome {
  /** The API server's reason for refusing the object. */
  rejected?: string;
  replicas: number;
  /** The live node of each pod that runs, sorted. */
  nodes: string[];
  /** For a lone workload: the nodes that passed the filters for its first pod. */
  feasibleNodes?: string[];
  /** For a lone pod: those of them that tied for the highest score. */
  bestNodes?: string[];
  /** For a lone workload whose Pending pods all say the same. */
  schedulerMessage?: string;
  rollout?: 'completes' | 'stalls';
  /** Under a scenario: `nodes` before it. */
  startNodes?: string[];
  /** Under a scenario: each pod that a taint evicted, as `node after N s`, sorted. */
  evictions?: string[];
}

/** How the replacement of a pool went. */
export interface Replaced {
  /** The nodes that were replaced. */
  readonly replaced: number;
  /** The ids of the workloads that kept the next one from being drained. */
  readonly blockedBy: string[];
  /** By workload id, the fewest pods that were ready at any moment. */
  readonly fewest: Record<string, number>;
}

/** What a control plane did in one run. */
export interface Observation {
  readonly workloads: Record<string, Outcome>;
  /** The ids of the bound Pods that were preempted. */
  readonly preempted?: string[];
  readonly drainCompletes?: boolean;
  readonly replacement?: Replaced;
}

export interface Recording extends Case {
  /** The control plane's full version. */
  readonly version: string;
  /** The distinct results of every run. */
  readonly observations: Observation[];
}

export const namespaceOf = (object: Manifest): string => object.metadata.namespace ?? 'default';

export const idOf = (object: Manifest): string => `${object.kind}/${namespaceOf(object)}/${object.metadata.name}`;

export const isJob = (id: string): boolean => /^(Cron)?Job\//.test(id);

export const describeEviction = (node: string | undefined, seconds: number): string => `${node} after ${seconds} s`;
