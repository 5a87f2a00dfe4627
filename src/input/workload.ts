import { Addition } from './admission/addition';
import type { QueueLimit } from './admission/kueue';
import { Remedy } from './admission/plugin';
import { PodIdentity } from '../kube/pod-query';
import { QuotaCharge } from '../kube/quota';
import { Labels, PodSpec } from '../kube/types';
import { Part } from '../workloads/adapter';

/**
 * How far a workload gets on its way to the scheduler.
 * - `rejected`: the API server refuses the object.
 * - `refused`: it refuses the pods.
 * - `unmodelled`: something other than the default scheduler decides where they go.
 */
export type AdmissionStatus = 'admitted' | 'rejected' | 'refused' | 'unmodelled';

/**
 * A pod in a snapshot. Its spec has no `nodeName`, so that it can stand for its replacement too. Like pods share one
 * spec.
 */
export interface RunningPod extends PodIdentity {
  readonly name: string;
  readonly node: string;
  readonly spec: PodSpec;
  readonly charges: readonly QuotaCharge[];
}

/** One part of one object, as the scheduler will see its pods. */
export interface Workload extends PodIdentity {
  /** `Kind/namespace/name`, with `/part` where the object has several. */
  readonly id: string;
  /** The object's kind, for messages. */
  readonly kind: string;
  /** What its pods' names begin with. */
  readonly name: string;
  /** The index of its object; undefined for a controller that is known only from its pods. */
  readonly index: number | undefined;
  readonly part: Part;
  /** The pod spec that its controller submits. */
  readonly written: PodSpec;
  /** The pod spec after admission, less what is assumed to hold. */
  readonly spec: PodSpec;
  readonly charges: readonly QuotaCharge[];
  /** What meshes, declared injections and its queue have put into `spec`. */
  readonly additions?: readonly Addition[];
  readonly queueLimit?: QueueLimit;
  readonly status: AdmissionStatus;
  /** If its pods are refused: what would get them admitted. */
  readonly remedies?: readonly Remedy[];
  /** Zero for a daemon, whose count follows from the nodes. */
  readonly replicas: number;
  /** Its autoscaler's maximum. */
  readonly maxReplicas?: number;
  /** A Job, a hook, or a workload scaled to zero: it is checked beside the others, and takes no room. */
  readonly transient: boolean;
  /** It belongs to the snapshot, and is not what is being checked. */
  readonly foreign: boolean;
  readonly running: readonly RunningPod[];
}

export type Revision = 'current' | 'next';

/** The value stands in for a hash: all that matters is which are equal. */
export function revisionLabels({ part, name }: Pick<Workload, 'part' | 'name'>, revision: Revision): Labels {
  return part.revisionLabel ? { [part.revisionLabel]: `${name}.${revision}` } : {};
}

export function podName({ part, name }: Workload, ordinal: number): string {
  return part.podName?.(ordinal) ?? `${name}-${ordinal}`;
}

/** Whether it has a pod on every node that it wants, for good. */
export function isDaemon({ part, transient }: Workload): boolean {
  return part.role === 'daemon' && !transient;
}

/** Whether it is a single pod that nothing replaces. */
export function isBarePod({ part }: Workload): boolean {
  return part.role === 'pod';
}

/** A Pod with `nodeName` is taken as running there already, even where it overfills the node. */
export function isBoundPod(workload: Workload): boolean {
  const { spec, running, transient } = workload;
  return isBarePod(workload) && !transient && (Boolean(spec.nodeName) || running.length > 0);
}

/** Whether its pods only happen to be where a snapshot shows them. A DaemonSet's are there for good. */
export function isOtherTeams(workload: Workload): boolean {
  return !isDaemon(workload) && (workload.foreign || isBoundPod(workload));
}
