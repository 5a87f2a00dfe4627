/** How much a finding matters. */
export enum Severity {
  /** It fails, or no way was found in which it works. Synth throws, and the CLI exits 1. */
  ERROR = 'error',
  /** May fail, or is probably not what was meant. */
  WARNING = 'warning',
  /** Good to know. */
  INFO = 'info',
}

/** One change to one input object. */
export interface FieldChange {
  /** The index of the object among those that were checked. */
  readonly objectIndex: number;

  /**
   * The object's id: `Kind/namespace/name`, or `Kind/name` if it is in no namespace. The pools that a `Cluster` declares
   * are in `ClusterDescription/<its id>`.
   * @default - every change in a report has one
   */
  readonly objectId?: string;

  /** The keys that lead to the field. Array indexes are digits; what is missing on the way is created. */
  readonly path: string[];

  /**
   * The field's new value.
   * @default - the field is removed
   */
  readonly value?: any;
}

/** A change that removed its finding, and added no error, when it was applied and checked. */
export interface Fix {
  /** What to do: this library's call for a construct, or the field for a manifest. */
  readonly description: string;

  /** What the check showed with it applied, such as `all 4 land`. */
  readonly outcome: string;

  /** The same as data. */
  readonly changes: FieldChange[];
}

/** How one pool stands toward a workload that does not land. */
export interface PoolNote {
  /** The pool's name. */
  readonly pool: string;

  /** Its size, such as `3 of at most 3 nodes`. */
  readonly size: string;

  /** What keeps the pod off it, with the numbers. */
  readonly reason: string;
}

/** One problem, with its cause and its place. */
export interface Finding {
  /** The rule's id, such as `replicas-pending`. */
  readonly rule: string;

  /** How much it matters. */
  readonly severity: Severity;

  /**
   * Identifies it from one check, and one release, to the next. It is made from the rule and what the finding is about,
   * and does not move with lines, wording, counts or severity.
   * @default - every finding in a report has one
   */
  readonly fingerprint?: string;

  /** What is wrong. The wording may change between releases. */
  readonly message: string;

  /**
   * The id of the workload that it is about.
   * @default - it is about no single workload
   */
  readonly workload?: string;
  /**
   * The ids, sorted, of all the workloads that one shortage involves. `workload` is one of those that it leaves short.
   * @default - it involves one workload at most
   */
  readonly workloads?: string[];
  /**
   * For pods that do not land at rest, or an update that stalls: whether that is proved for every order of arrival. An
   * error with `false` means that neither a placement nor a proof was found.
   * @default - it is about something else
   */
  readonly proved?: boolean;

  /**
   * The path of the field at fault, such as `spec.template.spec.tolerations[0].effect`.
   * @default - no single field is at fault
   */
  readonly field?: string;

  /**
   * What keeps the pod off each pool.
   * @default - it is not about a pod that cannot land
   */
  readonly pools?: PoolNote[];

  /**
   * Near misses and shortfalls that point to the cause.
   * @default - none
   */
  readonly hints?: string[];

  /**
   * A change that was tried and works.
   * @default - no single change was found
   */
  readonly fix?: Fix;

  /**
   * The reason that was given for accepting it.
   * @default - it is not acknowledged
   */
  readonly acknowledgement?: string;

  /**
   * The path of the construct that made the object.
   * @default - it did not come from a construct
   */
  readonly constructPath?: string;

  /**
   * The file that holds the object.
   * @default - it did not come from a file
   */
  readonly file?: string;

  /**
   * The line in that file, from 1.
   * @default - unknown
   */
  readonly line?: number;
}
