import { Severity } from './finding';
import { WorkloadReport } from './report';

/** A rule of one's own. Its findings are reported, acknowledged and baselined like those of a built-in rule. */
export interface IPlacementRule {
  /** Its id: a prefix of your own, a dot and a name, such as `acme.survives-zone`. No built-in id has a dot. */
  readonly id: string;

  /**
   * What is wrong with one workload. It is also called on the changed objects of each fix that is tried, so it should
   * keep no state.
   */
  check(workload: CheckedWorkload): RuleViolation[];
}

/** One workload, as a rule of one's own is given it. */
export interface CheckedWorkload {
  /** A copy of its object, as it was written. An operator's resource is given once for each of its groups of pods. */
  readonly manifest: any;

  /** The namespace of its pods, which its object may leave out. */
  readonly namespace: string;

  /** A copy of the spec that its controller gives its pods, wherever its kind keeps that. */
  readonly podSpec: any;

  /** What the check found: where it can land, whether it rolls out, and how its goals fare. */
  readonly report: WorkloadReport;
}

/** What a rule of one's own has found. */
export interface RuleViolation {
  /** What is wrong. */
  readonly message: string;

  /**
   * How much it matters, unless an annotation or an option says otherwise.
   * @default Severity.ERROR
   */
  readonly severity?: Severity;

  /**
   * The path of the field at fault, such as `spec.replicas`. It gives the finding its line, and tells its fingerprint
   * from the rule's others on the same workload.
   * @default - no single field is at fault
   */
  readonly field?: string;
}
