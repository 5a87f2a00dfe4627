import { Simulation } from './simulation';
import { PoolNote } from '../api/finding';
import { AUTOSCALER } from '../autoscalers/autoscaler';
import { roomiestIn } from '../autoscalers/sizing';
import { memo, sortedBy } from '../kube/collections';
import { describeAmount } from '../kube/quantity';
import { podSelectsNode } from '../kube/selectors';
import { counted } from '../kube/wording';
import { MAX_SIMULATED_NODES } from '../limits';
import { FILTERS, STATIC_FILTERS } from '../scheduler/filters';
import { Rejection } from '../scheduler/filters/filter';
import { describeLack, nodeResourcesFit } from '../scheduler/filters/node-resources-fit';
import { schedulerMessage } from '../scheduler/fit-error';
import { ClassTest } from '../scheduler/node-classes';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodFit } from '../scheduler/pod-fit';
import { PodInfo } from '../scheduler/pod-info';

const MAX_POOL_NOTES = 20;
const FILTER_ORDER = [...STATIC_FILTERS, ...FILTERS].map(({ name }) => name);

/** Why a pod does not land. */
export interface Diagnosis {
  /** Set if a quota keeps the pod from being made at all. The scheduler never sees it then. */
  readonly quota?: string;
  /** Set if its pod group does not start: a sentence that says why. */
  readonly gang?: string;
  readonly schedulerMessage?: string;
  /** The pools that it selects are first, and of those the ones that it comes nearest to landing on. */
  readonly pools: readonly PoolVerdict[];
}

export interface PoolVerdict extends PoolNote {
  /** The filters that stop the pod on the pool's nodes. */
  readonly filters: readonly string[];
  /** One more node would take the pod, but the pool may not add it. */
  readonly isCapped: boolean;
  /** One more node would take the pod, but the pool's autoscaler does not see that. */
  readonly isRefused: boolean;
}

export function diagnose(pod: PodInfo, simulation: Simulation): Diagnosis {
  const { cluster } = simulation;
  const gang = simulation.model.held.get(pod.template.owner);
  if (gang) return { gang, pools: [] };
  const exceeded = cluster.quotas.exceeded(pod.template.charges);
  if (exceeded) return { quota: cluster.quotas.describe(exceeded), pools: [] };
  const verdicts = (pod.target ? [pod.target.group] : simulation.groups).flatMap(
    (group) => verdictOn(group, pod, simulation) ?? [],
  );
  const selected = new Set(
    simulation.groups.filter((group) => isSelected(group, pod, simulation)).map(({ name }) => name),
  );
  const progress = ({ filters, isCapped, isRefused }: PoolVerdict) =>
    isCapped || isRefused ? Infinity : Math.max(...filters.map((filter) => FILTER_ORDER.indexOf(filter)));
  return {
    schedulerMessage: pod.template.spec.nodeName ? undefined : schedulerMessage(pod, cluster),
    pools: sortedBy(verdicts, (verdict) => [Number(!selected.has(verdict.pool)), -progress(verdict)]).slice(
      0,
      MAX_POOL_NOTES,
    ),
  };
}

/** The sentence that gives the cause, for the end of a message. */
export function causeOf(diagnosis: Diagnosis): string {
  const { gang, quota, schedulerMessage: message } = diagnosis;
  if (gang) return (quota ?? message) ? `${gang} ${causeOf({ ...diagnosis, gang: undefined })}` : gang;
  if (message?.startsWith('0/0 ')) return '0/0 nodes are available, and no pool can add one that takes it.';
  return quota ?? message ?? 'It bypasses the scheduler, and the kubelet refuses it.';
}

export function notesOf({ pools }: Diagnosis): PoolNote[] | undefined {
  return pools.length > 0 ? pools.map(({ pool, size, reason }) => ({ pool, size, reason })) : undefined;
}

function isSelected(group: NodeGroup, { template }: PodInfo, { scaleUp }: Simulation): boolean {
  const selects = new ClassTest((node) => podSelectsNode(template.spec, node));
  for (const node of group.nodes) if (selects.passes(node)) return true;
  return scaleUp.catalog.of(group, template).some(({ sample }) => selects.passes(sample));
}

function verdictOn(group: NodeGroup, pod: PodInfo, simulation: Simulation): PoolVerdict | undefined {
  const nodes = pod.target ? [pod.target] : [...group.nodes];
  const failures = failuresOn(nodes, pod, simulation);
  const fresh = pod.target || pod.template.spec.nodeName ? undefined : tryNewNode(group, pod, simulation);
  const isCapped = fresh?.length === 0;
  const refusal = fresh?.find(({ isRefusal }) => isRefusal);
  const isOutright = [...failures, ...(fresh ?? [])].every(({ filter }) =>
    STATIC_FILTERS.some(({ name }) => name === filter),
  );
  const reasons = failures.map(({ reason, count }) => (count < nodes.length ? `on ${count}: ${reason}` : reason));
  if (isCapped) {
    const bar = barToGrowth(group, simulation);
    if (bar || reasons.length === 0) reasons.push(bar ?? 'it may have no nodes');
  } else if (refusal) {
    reasons.push(refusal.reason);
  } else if (fresh && nodes.length === 0) {
    reasons.push(
      fresh[0].filter === nodeResourcesFit.name ? `a new node is too small: ${fresh[0].reason}` : fresh[0].reason,
    );
  } else if (fresh && !isOutright && nodes.length < (group.recipe?.maxNodes ?? Infinity)) {
    reasons.push(
      fresh[0].reason === failures[0]?.reason ? 'a new node would be no better' : `on a new node: ${fresh[0].reason}`,
    );
  }
  if (reasons.length === 0) return undefined;
  const filters = [...failures, ...(nodes.length === 0 || refusal ? (fresh ?? []) : [])].map(({ filter }) => filter);
  return {
    pool: group.name,
    size: pod.target ? `node ${pod.target.name}` : sizeOf(group),
    reason: reasons.join('; '),
    filters,
    isCapped,
    isRefused: refusal !== undefined,
  };
}

interface Failure {
  readonly filter: string;
  readonly reason: string;
  readonly count: number;
  /** The pod would fit the new node, and the autoscaler does not launch it. */
  readonly isRefusal?: boolean;
}

/** One for each filter that is the first to fail on some of the nodes. */
function failuresOn(nodes: readonly NodeInfo[], pod: PodInfo, { cluster }: Simulation): Failure[] {
  const fit = new PodFit(pod, cluster);
  const byFilter = new Map<string, { rejection: Rejection; nodes: NodeInfo[] }>();
  for (const node of nodes) {
    const failure = fit.firstFailure(node);
    if (failure) memo(byFilter, failure.filter, () => ({ rejection: failure.rejection, nodes: [] })).nodes.push(node);
  }
  return Array.from(byFilter, ([filter, failing]) => ({
    filter,
    count: failing.nodes.length,
    reason:
      filter === nodeResourcesFit.name ? describeLack(pod.template.demands, failing.nodes) : failing.rejection.detail(),
  }));
}

/**
 * How the most promising new node fails, whatever the pool's maximum: an empty list if it does not, and undefined if
 * there is no such node.
 */
function tryNewNode(group: NodeGroup, pod: PodInfo, simulation: Simulation): Failure[] | undefined {
  const { cluster, scaleUp } = simulation;
  const { nodeTest } = cluster.rulesOf(pod.template);
  const offers = scaleUp.catalog
    .of(group, pod.template)
    .filter(({ sample }) => !scaleUp.isClosed(sample, pod.template));
  const allowed = offers.filter(({ sample }) => nodeTest.passes(sample));
  if (allowed.length === 0) return offers.length > 0 ? failuresOn([offers[0].sample], pod, simulation) : undefined;
  const outcomes: Failure[][] = [];
  for (const offer of allowed) {
    const refusal = scaleUp.refusalOf(pod, offer);
    const failures = cluster.journal.tentatively(() =>
      failuresOn([scaleUp.launch(offer, roomiestIn(offer, pod.template))], pod, simulation),
    );
    if (failures.length === 0 && !refusal) return [];
    outcomes.push(failures.length > 0 ? failures : [{ filter: AUTOSCALER, ...refusal!, count: 1, isRefusal: true }]);
  }
  return sortedBy(outcomes, ([failure]) => [
    failure.isRefusal ? -FILTER_ORDER.length : -FILTER_ORDER.indexOf(failure.filter),
  ])[0];
}

/** What keeps a pool from growing, unless its size says so already. */
function barToGrowth({ recipe, nodes }: NodeGroup, { cluster }: Simulation): string | undefined {
  if (recipe!.maxNodes === undefined) return 'one more node would take it';
  if (nodes.size >= recipe!.maxNodes) return undefined;
  return cluster.nodes.length >= MAX_SIMULATED_NODES
    ? `growth is not simulated past ${MAX_SIMULATED_NODES} nodes`
    : 'one more node would exceed its limits';
}

function sizeOf({ recipe, nodes: { size } }: NodeGroup): string {
  if (!recipe) return counted(size, 'node');
  if (recipe.maxNodes === undefined) return `${counted(size, 'node')}, maximum unknown`;
  if (recipe.maxNodes < Infinity) return `${size} of at most ${counted(recipe.maxNodes, 'node')}`;
  const limits = recipe.limits.map(({ name, amount }) => describeAmount(name, amount)).join(' and ');
  return `${counted(size, 'node')}, ${limits ? `at most ${limits}` : 'no maximum'}`;
}
