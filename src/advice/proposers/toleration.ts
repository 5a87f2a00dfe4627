import { groupBy } from '../../kube/collections';
import { isControlPlane } from '../../kube/control-plane';
import { formatLabels } from '../../kube/labels';
import { podSelectsNode } from '../../kube/selectors';
import { blockingTaints, distinctTaints, formatTaint, isTolerated, tolerationFor } from '../../kube/taints';
import { NodeTaint, PodSpec } from '../../kube/types';
import { MOST_ALTERNATIVES } from '../../limits';
import { asDevicePlugin } from '../../rules/shared/device-plugins';
import { NodeInfo } from '../../scheduler/node-info';
import { isNearMiss } from '../hints/tolerations';
import { isFromConstruct, WorkloadProblem, writtenList } from '../problem';
import { editingPod, Proposal } from '../proposal';
import { mayOffer } from '../reserved';

/** Kubernetes' own taints tell of a node's state. Tolerating one would only hide it. */
const STATE_TAINT = /^node\.(cloudprovider\.)?kubernetes\.io\//;

/**
 * For a workload that taints keep off all the nodes that it could use, or a device plugin that they keep from its
 * devices.
 */
export function tolerateSelected(problem: WorkloadProblem): Proposal[] {
  const { finding, pending, analysis } = problem;
  if (finding.rule === 'device-plugin-blocked') return tolerating(problem, nodesWithDevices(problem));
  return pending && analysis.eligibility.of(pending.set).length === 0 ? tolerateWhatItSelects(problem) : [];
}

/** For a workload that has some nodes, and selects tainted ones too. */
export function tolerateOtherPools(problem: WorkloadProblem): Proposal[] {
  const { pending, analysis } = problem;
  return pending && analysis.eligibility.of(pending.set).length > 0 ? tolerateWhatItSelects(problem) : [];
}

/** The nodes with one set of taints, then with another, and last all of them. */
function tolerateWhatItSelects(problem: WorkloadProblem): Proposal[] {
  const {
    workload: { spec },
    pending,
    analysis,
  } = problem;
  const nodes = analysis.eligibility
    .all(pending!.set)
    .map(({ node }) => node)
    .filter((node) => taintsAgainst(spec, node).length > 0 && podSelectsNode(spec, node) && mayOffer(spec, node))
    .filter((node) => !taintsAgainst(spec, node).some(({ key }) => STATE_TAINT.test(key)));
  const alike = [...groupBy(nodes, (node) => taintsAgainst(spec, node).map(formatTaint).join()).values()];
  return [...alike.slice(0, MOST_ALTERNATIVES), ...(alike.length > 1 ? [nodes] : [])].flatMap((some) =>
    tolerating(problem, some),
  );
}

/** Those that it selects. If it selects none, that is by a label that they get only once they are up. */
function nodesWithDevices({ workload, outcome, analysis: { eligibility, simulation } }: WorkloadProblem): NodeInfo[] {
  const { names } = simulation.cluster.resources;
  const devices = asDevicePlugin(workload)!.resources!;
  const equipped = eligibility
    .all(outcome!.set!)
    .filter(
      ({ node, sizes }) =>
        !isControlPlane(node) && sizes.some((size) => size.some((amount, at) => amount > 0 && devices.test(names[at]))),
    )
    .map(({ node }) => node);
  const selected = equipped.filter((node) => podSelectsNode(workload.spec, node));
  return selected.length > 0 ? selected : equipped;
}

function taintsAgainst({ tolerations, nodeName }: PodSpec, { taints }: NodeInfo): NodeTaint[] {
  return blockingTaints(nodeName ? taints.filter(({ effect }) => effect === 'NoExecute') : taints, tolerations);
}

/** A toleration that just misses one of the taints, and is of use on no node, makes way for the right one. */
function tolerating(problem: WorkloadProblem, nodes: readonly NodeInfo[]): Proposal[] {
  const { workload, analysis } = problem;
  const blocking = nodes
    .flatMap((node) => taintsAgainst(workload.spec, node))
    .filter(({ key }) => !STATE_TAINT.test(key));
  const taints = distinctTaints(blocking);
  if (taints.length === 0) return [];
  const inUse = [
    ...analysis.eligibility.standing.flatMap(({ node }) => node.taints),
    ...analysis.model.cluster.pools.flatMap((pool) => pool.taints),
  ];
  const slip = (workload.written.tolerations ?? []).findIndex(
    (toleration) =>
      taints.length === 1 &&
      isNearMiss(toleration, taints[0]) &&
      !inUse.some((taint) => isTolerated(taint, [toleration])),
  );
  const added = taints.map(tolerationFor);
  if (slip >= 0 && !isFromConstruct(problem, workload.index!)) {
    return editingPod(problem, ['tolerations', slip], added[0]);
  }
  const gist = { type: 'tolerate', taints, pool: poolWith(taints, problem) } as const;
  return editingPod(problem, ['tolerations'], [...writtenList(problem, 'tolerations'), ...added], gist);
}

/** The pool in a `Cluster` that the workload selects, if these are just its taints. */
function poolWith(taints: readonly NodeTaint[], problem: WorkloadProblem): string | undefined {
  const { workload, analysis } = problem;
  return analysis.model.cluster.pools.find(
    ({ selector, source, taints: own }) =>
      source &&
      isFromConstruct(problem, source.index) &&
      formatLabels(selector) === formatLabels(workload.written.nodeSelector ?? {}) &&
      `${own.map(formatTaint)}` === `${taints.map(formatTaint)}`,
  )?.name;
}
