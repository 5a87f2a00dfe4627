import { Analysis } from '../analysis/analysis';
import { PoolNote, Severity } from '../api/finding';
import { AnyRuleId } from '../api/rule-ids';
import { Workload } from '../input/workload';

/** What a rule has found, before annotations and options have had their say. */
export interface Observation {
  readonly message: string;
  /** The workload that it is about. */
  readonly workload?: Workload;
  /** The index of the object that it is about, if that is not given by `workload`. */
  readonly index?: number;
  /** With `index`: the name of the part, where the object has several. */
  readonly partName?: string;
  readonly field?: string;
  /** For its fingerprint: what tells it from the rule's other findings on the same workload or object. */
  readonly aspect?: string;
  /** For its fingerprint: what it is really about, if it is reported on just one of the workloads that share that. */
  readonly cause?: string;
  /** Set where this case is less, or more, certain than the rule's default says. */
  readonly severity?: Severity;
  readonly pools?: PoolNote[];
  readonly hints?: string[];
  /** Set where pods find no place. */
  readonly proved?: boolean;
  /** Set where pods find no place at rest: whether nodes that would take them are full. */
  readonly isCrowdedOut?: boolean;
  /** Observations with the same key have one cause, and become one finding. `workloads` are those that it involves. */
  readonly shared?: { readonly key: unknown; readonly workloads: readonly Workload[] };
  /** After judgement: the other workloads that are short for the same cause. */
  readonly fellows?: readonly Workload[];
  /** It is about the state after the scenario. */
  readonly underScenario?: boolean;
}

export interface Rule {
  readonly id: AnyRuleId;
  check(analysis: Analysis): readonly Observation[];
}
