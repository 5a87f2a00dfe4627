import { Offer } from './offers';
import { MachineType } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo, PodTemplate } from '../scheduler/pod-info';

/** What grows some of the pools. */
export interface Autoscaler {
  /** The machines of an offer that it may ever launch, whichever pod asks. Proofs count on no others. */
  machinesIn(offer: Offer): readonly MachineType[];
  /** Why it would not launch a node for this pod now. The pod may still land on one that is launched for another. */
  refusalOf(pod: PodInfo, offer: Offer): Refusal | undefined;
  /** Launches what it takes for one pod to land, and gives the node that the pod fits. */
  growFor(pod: PodInfo, offers: readonly Offer[]): NodeInfo | undefined;
  /** Launches nodes for pods that wait together. Gives those that it has made room for, in the order that it took them. */
  provision?(queues: readonly Queue[]): Nomination[];
}

/** What a refusal goes by where it is listed among the scheduler's filters. */
export const AUTOSCALER = 'Autoscaler';

export interface Refusal {
  /** The scheduler's filter that the autoscaler applies in a way of its own, if it is one. */
  readonly filter?: string;
  readonly reason: string;
}

/** One workload's pods that fit no node. */
export interface Queue {
  readonly template: PodTemplate;
  /** Whether the next pod is bound to fare as the last one did. */
  readonly hasLikePods: boolean;
  /** The first that is on no node, or the next such after this one. */
  nextUnbound(after?: PodInfo): PodInfo | undefined;
}

export interface Nomination {
  readonly pod: PodInfo;
  /** The node that the autoscaler had in mind. The scheduler does not know of it. */
  readonly node: NodeInfo;
}
