import { Look } from '../analysis/analysis';
import { Candidate, FilterResult, ToleratedTaint } from '../api/explanation';
import { PlacementReport, WorkloadReport } from '../api/report';
import { AUTOSCALER } from '../autoscalers/autoscaler';
import { roomiestIn } from '../autoscalers/sizing';
import { Model } from '../input/model';
import { groupBy, sortedBy, sum } from '../kube/collections';
import { formatTaint, formatToleration, tolerates } from '../kube/taints';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { FilterVerdict, PodFit } from '../scheduler/pod-fit';
import { PodInfo } from '../scheduler/pod-info';
import { nominees } from '../scheduler/preemption';
import { scorersFor } from '../scheduler/scores';
import { Simulation } from '../simulation/simulation';

export interface Explanation {
  readonly feasibleNodes: string[];
  readonly candidates: Candidate[];
}

/** Gives a workload its `candidates` and `feasibleNodes`, on every pool or on the one that is named. */
export type Explainer = (workload: WorkloadReport, pool?: string) => WorkloadReport;

/** Runs a check, and explains only what is asked for afterwards. Explaining all can cost several checks. */
export function withExplainer(check: (look: Look) => PlacementReport): {
  report: PlacementReport;
  explained: Explainer;
} {
  let model: Model;
  let unplaced: Simulation | undefined;
  const report = check(({ simulation }) => (model = simulation.model));
  return {
    report,
    explained: (workload, pool) => ({
      ...workload,
      ...explain(workload.id, (unplaced ??= new Simulation(model)), pool),
    }),
  };
}

type Scores = Record<string, number>;

/**
 * Every node's verdict on a workload's first pod.
 * @param simulation One in which only the bound Pods and the DaemonSets' pods are placed.
 */
export function explain(id: string, simulation: Simulation, pool?: string): Explanation {
  const { cluster } = simulation;
  const set = simulation.sets.get(id);
  if (!set) return { feasibleNodes: [], candidates: [] };
  const isAsked = ({ name }: NodeGroup) => pool === undefined || name === pool;
  return cluster.journal.tentatively(() => {
    set.running.forEach((own) => cluster.unbind(own));
    const pod = set.newPod(0, 'current');
    const fit = new PodFit(pod, cluster);
    const feasible = cluster.nodes.filter((node) => isAsked(node.group) && fit.passes(node));
    const scores = scoresOn(feasible, pod, simulation);
    const reached = feasible.length > 0 ? feasible : nominees(pod, cluster);
    return {
      feasibleNodes: cluster.quotas.exceeded(pod.template.charges) ? [] : reached.map(({ name }) => name).sort(),
      candidates: simulation.groups
        .filter(isAsked)
        .flatMap((group) => [
          ...standingCandidates(group, pod, scores, simulation),
          ...newCandidate(group, pod, simulation),
        ]),
    };
  });
}

function scoresOn(
  feasible: readonly NodeInfo[],
  { template }: PodInfo,
  { cluster }: Simulation,
): Map<NodeInfo, Scores> {
  const byNode = new Map(feasible.map((node): [NodeInfo, Scores] => [node, {}]));
  const scores = new Float64Array(feasible.length);
  for (const scorer of scorersFor(template, cluster)) {
    if (!scorer.score(scores, template, feasible, cluster)) continue;
    feasible.forEach((node, at) => {
      byNode.get(node)![scorer.name] = scorer.weight * scores[at];
    });
  }
  return byNode;
}

function standingCandidates(
  group: NodeGroup,
  pod: PodInfo,
  scores: ReadonlyMap<NodeInfo, Scores>,
  { cluster }: Simulation,
): Candidate[] {
  const fit = new PodFit(pod, cluster);
  const total = (node: NodeInfo) => sum(Object.values(scores.get(node) ?? {}), (score) => score);
  const verdictOf = (node: NodeInfo) =>
    `${node.classId} ${scores.has(node) || fit.verdicts(node).map(({ rejection }) => Boolean(rejection))}`;
  const candidates = [...groupBy(group.nodes, verdictOf).values()].map((nodes) => {
    const [best] = sortedBy(nodes, (node) => [-total(node)]);
    return {
      ...candidateFor(best, pod, fit),
      nodes: nodes.map(({ name }) => name),
      scores: scores.get(best) ?? {},
      total: total(best),
    };
  });
  // Classes differ by what any workload asks, which is often nothing that this one cares about.
  return [
    ...groupBy(candidates, ({ filters, toleratedTaints }) => JSON.stringify([filters, toleratedTaints])).values(),
  ].map((alike) => {
    const [{ pool, feasible, filters, toleratedTaints, scores: bestScores }] = sortedBy(alike, (candidate) => [
      -candidate.total,
    ]);
    return {
      pool,
      nodes: alike.flatMap(({ nodes }) => nodes).sort(),
      feasible,
      filters,
      scores: bestScores,
      toleratedTaints,
    };
  });
}

/** The most promising node that the pool could add, if it may grow. */
function newCandidate(group: NodeGroup, pod: PodInfo, { cluster, scaleUp }: Simulation): Candidate[] {
  if (group.nodes.size >= (group.recipe?.maxNodes ?? 0)) return [];
  const { nodeTest } = cluster.rulesOf(pod.template);
  const offers = scaleUp.catalog.of(group, pod.template);
  const allowed = offers.filter(({ sample }) => nodeTest.passes(sample));
  const candidates = (allowed.length > 0 ? allowed : offers.slice(0, 1)).map((offer) =>
    cluster.journal.tentatively(() => {
      const refusal = scaleUp.refusalOf(pod, offer);
      const node = scaleUp.launch(offer, roomiestIn(offer, pod.template));
      node.pods.filter(({ template }) => template.owner === pod.template.owner).forEach((own) => cluster.unbind(own));
      const candidate = candidateFor(node, pod, new PodFit(pod, cluster));
      if (!refusal || !candidate.feasible) return candidate;
      const filters = [...candidate.filters, { filter: AUTOSCALER, passed: false, reason: refusal.reason }];
      return { ...candidate, feasible: false, filters };
    }),
  );
  return sortedBy(candidates, ({ filters }) => [filters.filter(({ passed }) => !passed).length]).slice(0, 1);
}

export function resultOf({ filter, rejection }: FilterVerdict): FilterResult {
  return rejection ? { filter, passed: false, reason: rejection.detail() } : { filter, passed: true };
}

function candidateFor(node: NodeInfo, { template: { spec } }: PodInfo, fit: PodFit): Candidate {
  const filters = fit.verdicts(node).map(resultOf);
  const toleratedTaints = node.taints.flatMap((taint): ToleratedTaint[] => {
    const toleration = spec.tolerations?.find((each) => tolerates(each, taint));
    return toleration ? [{ taint: formatTaint(taint), toleration: formatToleration(toleration) }] : [];
  });
  return {
    pool: node.group.name,
    nodes: [],
    feasible: filters.every(({ passed }) => passed),
    filters,
    scores: {},
    toleratedTaints,
  };
}
