import { Finding, Severity } from './finding';

/** The findings that are accepted for now, as plain data. A baseline file holds this as JSON. */
export interface Baseline {
  /** The version of the format, which is 1. */
  readonly version: number;

  /** The errors and warnings, sorted by workload, rule and fingerprint. */
  readonly findings: BaselineEntry[];
}

/** One accepted finding. */
export interface BaselineEntry {
  /** The finding's fingerprint. */
  readonly fingerprint: string;

  /** The rule's id. */
  readonly rule: string;

  /** The gravest severity at which it is accepted. */
  readonly severity: Severity;

  /**
   * The id of the workload that it is about, for those who read the file.
   * @default - it is about no single workload
   */
  readonly workload?: string;

  /**
   * The ids of the workloads that one shortage involves. It is accepted for as long as it involves no other.
   * @default - it involves one workload at most
   */
  readonly workloads?: string[];
}

/** What a baseline did in one check. */
export interface BaselineReport {
  /** The findings that it holds. They do not count toward `ok`, and no fix is sought for them. */
  readonly held: Finding[];

  /** Its entries that match no finding any more, and can be removed. */
  readonly stale: BaselineEntry[];
}
