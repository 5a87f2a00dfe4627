/** What becomes of a pod in a scenario. */
export enum PodFate {
  /** It keeps running where it is. */
  STAYS = 'stays',
  /** Its replacement lands, or it was Pending and now lands. */
  MOVES = 'moves',
  /** Its replacement finds no node. */
  PENDING = 'pending',
  /** It is down and nothing replaces it: it has no controller, or it is held on a dead node. */
  LOST = 'lost',
  /** A disruption budget refuses its eviction. */
  BLOCKED = 'blocked',
}

/** One pod on a node that the event touches. */
export interface PodEvent {
  /** The id of its workload. */
  readonly workload: string;

  /** What becomes of it. */
  readonly fate: PodFate;

  /**
   * The node that it was on.
   * @default - it was Pending
   */
  readonly fromNode?: string;

  /**
   * The node that it, or its replacement, goes to.
   * @default - it does not move
   */
  readonly toNode?: string;

  /**
   * The seconds from the event to its eviction; 0 is at once.
   * @default - it is not evicted
   */
  readonly afterSeconds?: number;

  /**
   * Why, or what is lost with it.
   * @default - there is nothing to add
   */
  readonly note?: string;
}

/** How far one workload falls while a pool is replaced. */
export interface WorkloadAvailability {
  /** Its id. */
  readonly workload: string;

  /** The pods that it wants. */
  readonly replicas: number;

  /** The fewest that run at any moment. A drain evicts all that the budgets allow before any replacement is ready. */
  readonly fewestReplicas: number;
}

/** How the replacement of a pool's nodes goes. */
export interface ReplacementReport {
  /** The pool's name. */
  readonly pool: string;

  /** The new nodes that are added before the old ones go. */
  readonly surge: number;

  /** The nodes that are to be replaced. */
  readonly nodes: number;

  /** Those that are, before it ends or is blocked. */
  readonly replaced: number;

  /** Whether every node is replaced. */
  readonly completes: boolean;

  /** The ids of the workloads whose pods cannot be evicted from `blockedNode`. The timeline says why. */
  readonly blockedBy: string[];

  /** Every workload that has pods running, but for DaemonSets, sorted by id. */
  readonly workloads: WorkloadAvailability[];

  /**
   * The node whose drain never finishes.
   * @default - it completes
   */
  readonly blockedNode?: string;
}

/** What a scenario does. */
export interface ScenarioReport {
  /** The event, in words. */
  readonly description: string;

  /** The pods that it touches, in the order of their eviction. Those that are not evicted come last. */
  readonly timeline: PodEvent[];

  /**
   * Whether every drain evicts every pod that it has to.
   * @default - the scenario has no drain, and replaces no pool
   */
  readonly drainCompletes?: boolean;

  /**
   * How the replacement of a pool goes.
   * @default - the scenario replaces none
   */
  readonly replacement?: ReplacementReport;
}
