import { PodSpec } from '../../kube/types';
import type { ClusterState } from '../cluster-state';
import { NodeInfo, NodeTraits } from '../node-info';
import { PodInfo, PodTemplate } from '../pod-info';
import { PodSelection } from '../pod-selections';

/** Why a node fails a filter. Built only when a failure is reported. */
export interface Rejection {
  /** In the scheduler's words. */
  readonly reasons: readonly string[];
  /** In ours, with the values. */
  readonly detail: () => string;
}

/** A filter that looks only at labels and taints, so that its verdict holds for a whole class of nodes. */
export interface StaticFilter {
  /** The upstream plugin's name. */
  readonly name: string;
  passes(spec: PodSpec, node: NodeTraits): boolean;
  reject(spec: PodSpec, node: NodeTraits, minor: number): Rejection;
}

/** A filter that depends on what is in the cluster. */
export interface Filter {
  /** The upstream plugin's name. */
  readonly name: string;
  readonly reads: Reads;
  /**
   * The work that is done once for a pod; undefined if the filter has nothing to say about it. Valid until the cluster
   * changes.
   */
  prepare(pod: PodInfo, cluster: ClusterState): NodeTest | undefined;
}

/**
 * All that a filter's verdict depends on. The scheduler's shortcuts and the search for proofs are derived from this, so
 * whatever is left out here can give a false proof.
 */
export interface Reads {
  /** What it tells nodes apart by, while these pods are being placed. */
  nodes(pods: readonly PodInfo[], cluster: ClusterState): NodeView;
  /** The pods whose arrival can turn its rejection of such a pod into a pass. */
  awaits(template: PodTemplate, cluster: ClusterState): readonly PodSelection[];
  /** Whether what `prepare` gives for this pod may be wrong for the next replica, once this one has landed. */
  isPerPod(pod: PodInfo, cluster: ClusterState): boolean;
  /**
   * Set for a pod that takes the first things on a node that suit it, and may so take what another needed. The order
   * matters among pods for which this differs.
   */
  picksAmong?(template: PodTemplate): object | undefined;
}

/** Two nodes of one class that look the same in every view get the same verdicts. Values are compared as JSON. */
export interface NodeView {
  /** What it reads of a node that no pod changes. */
  traits?(node: NodeInfo): unknown;
  /** The amounts that it reads, which pods use up. */
  room?(node: NodeInfo): readonly number[];
  /** Whether it reads more of a pod on the node than the room that it takes. */
  minds?(neighbour: PodInfo): boolean;
}

export interface NodeTest {
  /** False only if the node fails, and goes on failing however many pods are added. */
  mayYetPass?(node: NodeInfo): boolean;
  passes(node: NodeInfo): boolean;
  reject(node: NodeInfo): Rejection;
}
