/**
 * Every bound on the work of a check, with its reason and what is given up past it. Work is counted and never timed, so
 * one input gets one report on every machine. Bounds on the size of a file are in `input/files/limits.ts`.
 */

// The size of the input. Past these it is refused.

/** Several times the pods that Kubernetes supports in a whole cluster. */
export const MAX_REPLICAS = 1_000_000;

/** The groups of pods that a count in one object, such as its shards, may multiply into. */
export const MAX_PARTS = 1000;

/** Four times the size of the largest cluster that Kubernetes supports. */
export const MAX_STANDING_NODES = 20_000;

// The simulation.

/** Twice the size of the largest cluster that Kubernetes supports. Pools do not grow the cluster past it. */
export const MAX_SIMULATED_NODES = 10_000;

/**
 * Up to this many nodes the real scheduler scores them all, and so does this one. In a larger cluster both take a
 * sample, and the check tries one course of each update and one order of rescheduling after a loss, not two.
 */
export const FULLY_SCORED_NODES = 100;

/** The sample for a pod that prefers no node to another. It keeps nodes evenly loaded, and predicts them less well. */
export const SAMPLE_WITHOUT_PREFERENCES = 4;

/** Each pod with labels of its own costs an index entry. Past this ordinal, no selector is matched against them. */
export const MAX_NAMED_PODS = 1000;

/** Of a workload whose pods all differ, the rest count as Pending once this many in a row have found no node. */
export const MAX_MISSES = 100;

/**
 * What trying other orders of arrival may cost in all, in pairs of a pod and a node. A large cluster gets none, so an
 * `order-dependent` warning may be missed there.
 */
export const RETRY_BUDGET = 60_000;

/** What it costs to make a pod or a node at all, in the same unit. */
export const RETRY_SETUP_COST = 10;

// Growth.

/**
 * An autoscaler tries each pod on every node that it is planning. So a batch ends at this many nodes, and after this
 * many batches pools grow for one pod at a time.
 */
export const MOST_NODES_IN_A_BATCH = 100;
export const MOST_BATCHES = 30;

/** The pods of a larger batch go straight to the nodes that were planned for them, with no scoring. */
export const MOST_PODS_SCHEDULED_AFRESH = 1000;

/** Cluster Autoscaler packs the waiting pods once for each group that could take some. Later groups wait their turn. */
export const MOST_GROUPS_ESTIMATED = 10;

/** A label with more values than this is chosen for a node's first pod, and not kept open for those that join it. */
export const MOST_VALUES_KEPT_OPEN = 4;

// Updates.

/** Ranking old pods as the ReplicaSet controller does is quadratic. With more replicas, the newest go first. */
export const MAX_RANKED_PODS = 200;

/** Each old pod that may be in a new one's way costs a scheduling. Past this many, the message names none. */
export const MAX_BLOCKERS_TRIED = 20;

/** The courses of an update multiply with its replicas. Past either of these, a stall is only a warning. */
export const MAX_COURSE_REPLICAS = 20;
export const MAX_COURSES = 5_000;

// Proofs. Past any of these a shortage may go unproved, and is never proved wrongly.

/**
 * In nodes looked at: what the searches and the trials of fixes may use together, and what each pod in the input adds.
 * A search that has not decided within this seldom does within several times as much.
 */
export const CHECK_BUDGET = 1_500_000;
export const CHECK_BUDGET_FOR_A_POD = 300;

/**
 * Each round of holding gangs gets what the earlier ones left of that budget and of the packing budget, and at least
 * this share of each. The last round gives the verdicts, so it has to be able to prove a small shortage.
 */
export const LEAST_SHARE_FOR_A_ROUND = 0.05;

/** The share of a round's budget that one search for a proof may use. */
export const PROOF_SHARE = 0.4;

/** The share that is kept from proofs for the search for a witness, which alone can turn an error into a pass. */
export const WITNESS_SHARE = 1 / 3;

/** The pods in one search, since each takes several frames of the stack. */
export const MAX_SEARCH_DEPTH = 250;

/** A search tries each of so many machines for a new node. With more, one stands in for them all. */
export const MAX_MACHINES_SEARCHED = 3;

/** Pods that differ are searched one by one, up to this many of a workload. More are beyond any search anyway. */
export const MAX_PODS_APART = 1000;

/** Each pod's claims are tried on every node. Past this ordinal they are taken to be within reach. */
export const MAX_CLAIMS_TRIED = 200;

/** Counting starts from so many sizes of pod for each set of nodes. The relaxation covers the rest. */
export const MOST_SIZES_COUNTED = 3;

/** Leftovers are counted for pods so large that fewer than this many fill a node, in the largest so many sizes. */
export const MOST_PIECES_ON_A_NODE = 8;
export const MOST_PIECE_SIZES = 6;

/** The solver keeps a dense table. A larger linear program, or one that takes more pivots, is given up. */
export const MAX_PROGRAM_CELLS = 1_000_000;
export const MAX_PIVOTS = 2_000;

// Packing. Past any of these a placement that exists may be missed, which is an error that is not proved.

/** In nodes and pods looked at: what all the packings of one check may use, and what each pod in the input adds. */
export const PACKING_BUDGET = 2_000_000;
export const PACKING_BUDGET_FOR_A_POD = 2_000;

/** What placing one pod costs, in the same unit. */
export const PACKING_COST_OF_A_POD = 20;

/** Repair gives up after so many moves for each pod, or a few pods that cannot fit would use the whole budget. */
export const MOVES_FOR_A_POD_IN_REPAIR = 100;

/** For each pod that finds no room, repair weighs the pods to move on so many nodes. */
export const NODES_WEIGHED_IN_REPAIR = 50;

// Sizing. Past any of these a size may be larger than it has to be, and comes with its lower bound.

/** In the unit of packing: what taking nodes away may use in all, and what each pod adds. */
export const SIZING_BUDGET = 400_000;
export const SIZING_BUDGET_FOR_A_POD = 100;

/** One repair may use this share of what is left, so that a layout that is too small does not take it all. */
export const SIZING_SHARE_FOR_A_REPAIR = 0.25;

/** The times that a growing layout is packed afresh. Pods that have not landed by then are reported as a problem. */
export const MOST_PACKINGS_TO_FIT = 8;

/** Up to so many pods, and so many layouts of one size, every layout is searched, within this many nodes looked at. */
export const MAX_PODS_SIZED_BY_SEARCH = 100;
export const MOST_LAYOUTS = 5_000;
export const SIZING_SEARCH_BUDGET = 300_000;

/** The pods that are scheduled to see how many more replicas fit. Past it they are counted, which may be too many. */
export const HEADROOM_BUDGET = 5_000;

/** A workload that counting finds no bound for has none if this many more of its pods land. */
export const MOST_REPLICAS_TRIED_UNBOUNDED = 100;

// Fixes. Each trial is a whole check. Past any of these a fix may be missed, and none is offered untried.

/** What a trial takes from `CHECK_BUDGET` for each object, machine, node and pod, and however small its input. */
export const TRIAL_COST_OF_AN_ITEM = 100;
export const TRIAL_OVERHEAD = 4_000;

/** Whatever the budget: one to try every error's best proposal, and one to make sure of those that worked. */
export const FEWEST_TRIALS = 2;

/** The share of the budgets that a trial's own searches and packings get. A change that takes a long search to judge works by luck at best. */
export const TRIAL_EFFORT = 0.05;

/** The trials for one error. If the budget gives each fewer than the least, all their fixes are tried together. */
export const FEWEST_TRIALS_ALONE = 6;
export const MOST_TRIALS_ALONE = 24;

/** The trials in which fixes are tried together. An error whose first few proposals fail then gets no fix. */
export const MOST_TRIALS_TOGETHER = 6;

/** Of several like things to change (pools, taints, terms, slips), so many are each proposed alone. */
export const MOST_ALTERNATIVES = 3;

/** The same for the requirements of a selector, any one of which may be the culprit. */
export const MOST_REQUIREMENTS_DROPPED = 4;

/**
 * What a pool that picks its machines uses varies with the order of arrival. A new limit leaves so much above the least
 * that was seen, and grows by as much if it is not enough.
 */
export const LIMIT_MARGIN = 1.2;

/** A pool that lacks more nodes than this is not one setting away from working, and gets no proposal. */
export const MOST_NEW_NODES = 1000;

/** Workloads times pools in the HTML report. A browser takes seconds to lay out a table of more. */
export const MAX_GRID_CELLS = 30_000;

// Devices.

/** The steps that a CEL selector may take on one device, at worst. One that may take more is `unverified`. */
export const MAX_SELECTOR_COST = 100_000;

/** The devices that are tried for one pod on one node. The real scheduler gives up too, after ten seconds. */
export const ALLOCATION_BUDGET = 100_000;

/** The sets of devices that are counted as resources. Past this, a shortage of the others is left to the search. */
export const MOST_DEVICE_COUNTS = 64;
