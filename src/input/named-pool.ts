import { Labels } from '../kube/types';

/** A pool as an intent's handle describes it, which may differ from the cluster's own pool. */
export interface NamedPool {
  /** The index of the object that the intent was applied to. */
  readonly index: number;
  /** The intent's construct path. */
  readonly intent: string;
  readonly name: string;
  readonly selector: Labels;
  /** The intent keeps pods off it, so its taints do not matter. */
  readonly isAvoided: boolean;
}
