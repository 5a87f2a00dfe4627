import { effectOf, NodeEvent, spotLoss } from './events';
import { Replacement } from './replacement';
import { NodeChange, NodeCondition, Scenario } from '../../api/options';
import { isMarkedSpot } from '../../catalog';
import { InputError } from '../../kube/errors';
import { nearest } from '../../kube/nearest';
import { formatTaint } from '../../kube/taints';
import { listed } from '../../kube/wording';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { Simulation } from '../../simulation/simulation';

const MAX_NAMES_LISTED = 30;

/** As in GKE and AKS. */
const DEFAULT_SURGE = 1;

export interface ResolvedScenario {
  readonly events: readonly NodeEvent[];
  readonly drained: readonly NodeInfo[];
  readonly replacement?: Replacement;
  readonly description: string;
}

/** Finds the nodes that a scenario names. A name that the cluster does not have is the caller's mistake, and throws. */
export function resolveScenario(scenario: Scenario, simulation: Simulation): ResolvedScenario | undefined {
  const { loseZone, loseSpot, changes = [] } = scenario;
  const lost = namesIn(scenario, 'loseNode', 'loseNodes');
  const drained = namesIn(scenario, 'drain', 'drainNodes');
  const zoneLost = loseZone === undefined ? [] : [{ zone: loseZone, condition: NodeCondition.UNREACHABLE }];
  const all: NodeChange[] = [
    ...zoneLost,
    ...lost.map((node) => ({ node, condition: NodeCondition.UNREACHABLE })),
    ...changes,
    ...drained.map((node) => ({ node, cordon: true })),
  ];
  const events = [...all.map((change) => eventFor(change, simulation)), ...(loseSpot ? [spotLossIn(simulation)] : [])];
  const replacement = replacementIn(scenario, simulation);
  if (events.length === 0 && !replacement) return undefined;
  const phrases = [
    ...zoneLost.map(describe),
    describeNodes(lost, 'lost'),
    loseSpot && 'all spot capacity is lost',
    ...changes.map(describe),
    describeNodes(drained, 'drained'),
    replacement && `pool ${replacement.pool.name} is replaced with a surge of ${replacement.surge}`,
  ];
  return {
    events,
    drained: drained.map((name) => simulation.cluster.nodesByName.get(name)!),
    replacement,
    description: listed(
      phrases.filter((phrase) => typeof phrase === 'string'),
      Infinity,
    ),
  };
}

function namesIn(scenario: Scenario, one: 'loseNode' | 'drain', several: 'loseNodes' | 'drainNodes'): string[] {
  const { [one]: name, [several]: names = [] } = scenario;
  if (!Array.isArray(names)) throw new InputError(`${several} has to be a list of names, not ${JSON.stringify(names)}`);
  return [...new Set([...(name === undefined ? [] : [name]), ...names])];
}

/** With no spot capacity in sight nothing would be lost, which would pass for survival. */
function spotLossIn({ cluster, groups }: Simulation): NodeEvent {
  const event = spotLoss(cluster.nodes);
  const mayAddSpot = ({ recipe }: NodeGroup) =>
    recipe?.isSpot ||
    recipe?.machines.some(({ labels }) => isMarkedSpot({ ...labels, ...recipe.labels })) ||
    recipe?.openLabels.some(({ key, values }) => values?.some((value) => isMarkedSpot({ [key]: value })));
  if (event.nodes.length > 0 || groups.some(mayAddSpot)) return event;
  throw new InputError(
    'There is no spot capacity to lose. No pool has spot: true, and no node has a label such as karpenter.sh/capacity-type=spot',
  );
}

function replacementIn({ replacePool, surge }: Scenario, { groups }: Simulation): Replacement | undefined {
  if (replacePool === undefined) {
    if (surge === undefined) return undefined;
    throw new InputError('A surge needs a pool to replace');
  }
  requireKnown(
    'pool',
    replacePool,
    groups.map(({ name }) => name),
  );
  if (surge !== undefined && !(Number.isInteger(surge) && surge >= 0)) {
    throw new InputError(`The surge has to be a whole number of nodes, 0 or more, not ${JSON.stringify(surge)}`);
  }
  return { pool: groups.find(({ name }) => name === replacePool)!, surge: surge ?? DEFAULT_SURGE };
}

function describeNodes(names: readonly string[], fate: string): string | undefined {
  if (names.length === 0) return undefined;
  return names.length === 1 ? `node ${names[0]} is ${fate}` : `nodes ${listed(names)} are ${fate}`;
}

function eventFor(change: NodeChange, { cluster, groups, model }: Simulation): NodeEvent {
  const { node, pool, zone } = change;
  requireKnown(
    'node',
    node,
    cluster.nodes.map(({ name }) => name),
  );
  requireKnown(
    'pool',
    pool,
    groups.map(({ name }) => name),
  );
  requireKnown('zone', zone, [...model.cluster.zones, ...cluster.nodes.flatMap((each) => each.zone ?? [])]);
  const matches = (each: NodeInfo) =>
    (node ?? each.name) === each.name &&
    (pool ?? each.group.name) === each.group.name &&
    (zone ?? each.zone) === each.zone;
  const nodes = cluster.nodes.filter(matches);
  const effect = effectOf(change);
  const taints = nodes.flatMap((each) => each.taints);
  if (node !== undefined && nodes.length === 0) {
    throw new InputError(`Node ${node} is not in ${subjectOf({ pool, zone })}`);
  }
  if (effect.lifts && nodes.length > 0 && !taints.some(effect.lifts)) {
    const known =
      taints.length > 0
        ? `The taints there are ${listed(taints.map(formatTaint), MAX_NAMES_LISTED)}`
        : 'There are no taints there';
    throw new InputError(`There is no taint ${JSON.stringify(change.removeTaint)} on ${subjectOf(change)}. ${known}`);
  }
  return { nodes, covers: node === undefined ? matches : undefined, effect };
}

function requireKnown(what: string, name: string | undefined, known: readonly string[]): void {
  if (name === undefined || known.includes(name)) return;
  const guess = nearest(String(name), known);
  const choices =
    known.length > 0
      ? `The ${what}s are ${listed([...known].sort(), MAX_NAMES_LISTED)}`
      : `The cluster has no ${what}s`;
  throw new InputError(
    `There is no ${what} ${JSON.stringify(name)}. ${guess ? `Did you mean ${guess}? ` : ''}${choices}`,
  );
}

function subjectOf({ node, pool, zone }: NodeChange): string {
  if (node !== undefined) return `node ${node}`;
  return [pool && `pool ${pool}`, zone && `zone ${zone}`].filter(Boolean).join(' in ') || 'every node';
}

function describe(change: NodeChange): string {
  const { cordon, remove, addTaint, removeTaint, condition } = change;
  const conditions: Record<NodeCondition, string> = {
    unreachable: 'is lost',
    'not-ready': 'is not ready',
    'memory-pressure': 'is under memory pressure',
    'disk-pressure': 'is under disk pressure',
  };
  const predicates = [
    cordon && 'is cordoned',
    addTaint && `is tainted ${addTaint}`,
    removeTaint && `loses the taint ${removeTaint}`,
    condition && conditions[condition],
    remove && 'is removed',
  ];
  return `${subjectOf(change)} ${predicates.filter(Boolean).join(' and ')}`;
}
