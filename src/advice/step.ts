import { changesTo, Edit } from './changes';
import type { Resize } from './containers';
import { FieldChange } from '../api/finding';
import { Workload } from '../input/workload';
import { FieldPath } from '../kube/objects';
import { NodeTaint, PodAffinityTerm, Requirement, TopologySpreadConstraint } from '../kube/types';

/** One part of a fix: changes to one object, and what they come to. How to say it is decided above the engine. */
export interface Step {
  readonly objectIndex: number;
  readonly edits: readonly Edit[];
  /** Absent where the fields and their values say it well. */
  readonly gist?: Gist;
  /** Set if the object is the workload's own. */
  readonly workload?: Workload;
  /** The workload may be down during an update. */
  readonly risksDowntime?: boolean;
}

/** What a step means, so that a report can say it in the user's terms. */
export type Gist =
  | { readonly type: 'move-field'; readonly from: FieldPath; readonly to: FieldPath }
  | {
      readonly type: 'reselect';
      readonly asked: Requirement;
      readonly meant: Requirement;
      /** The map in which a key is renamed, if one is. */
      readonly renamedIn?: FieldPath;
    }
  | { readonly type: 'drop-requirement'; readonly requirement: Requirement }
  | { readonly type: 'change-topology-key'; readonly asked: string; readonly meant: string }
  | {
      readonly type: 'tolerate';
      readonly taints: readonly NodeTaint[];
      /** The declared pool that the workload selects, if these are just its taints. */
      readonly pool?: string;
    }
  | {
      readonly type: 'renew-handle';
      readonly pool: string;
      /** The construct path of the intent that holds the handle. */
      readonly intent: string;
    }
  | { readonly type: 'add-spread'; readonly constraints: readonly TopologySpreadConstraint[] }
  | { readonly type: 'replace-spread'; readonly constraint: TopologySpreadConstraint }
  | {
      readonly type: 'soften-affinity';
      readonly side: 'podAffinity' | 'podAntiAffinity';
      readonly term: PodAffinityTerm;
      readonly from: FieldPath;
      readonly weight: number;
    }
  | { readonly type: 'set-replicas'; readonly replicas: number }
  | { readonly type: 'resize'; readonly resizes: readonly Resize[] }
  /** The same edits, by their paths in the pod template. */
  | { readonly type: 'edit-template'; readonly edits: readonly Edit[] }
  | { readonly type: 'recreate' }
  | { readonly type: 'forgo-surge'; readonly maxUnavailable: number }
  | ({ readonly type: 'size-pool'; readonly pool: string } & PoolSize);

export interface PoolSize {
  readonly minNodes?: number;
  readonly maxNodes?: number;
  /** Amounts by resource, in the scheduler's units. */
  readonly limits?: ReadonlyMap<string, number>;
}

/** A fix that was tried and works. */
export interface TriedFix {
  readonly steps: readonly Step[];
  /** What the check showed with it applied. */
  readonly outcome: string;
}

export function changesOf({ steps }: { readonly steps: readonly Step[] }): FieldChange[] {
  return steps.flatMap(({ objectIndex, edits }) => changesTo(objectIndex, edits));
}
