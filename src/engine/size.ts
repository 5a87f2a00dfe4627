import { Pricing } from './cost';
import { Progress } from '../analysis/analysis';
import { placeAll, Placement } from '../analysis/placement';
import { Figure, Occasion, podsAtRest, sizePools, Sizing } from '../analysis/sizing';
import { isSystemPod } from '../analysis/sizing/empty-cluster';
import { Headroom, headroomsIn } from '../analysis/sizing/headroom';
import { CheckOptions } from '../api/options';
import { PoolSize, SizedNode, SizeReport, WorkloadSize } from '../api/size-report';
import { Model, readModel } from '../input/model';
import { isDaemon, Workload } from '../input/workload';
import { sortedBy, sum, tally } from '../kube/collections';
import { InputError } from '../kube/errors';
import { INSTANCE_TYPE_LABEL, own } from '../kube/labels';
import { describeAmount } from '../kube/quantity';
import { counted, listed } from '../kube/wording';
import { Prover } from '../proof/prover';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { CPU, MEMORY } from '../scheduler/resource-vector';
import { causeOf } from '../simulation/diagnosis';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

const LEFT_OUT: Record<Occasion, (workloads: string) => string> = {
  throughUpdate: (workloads) =>
    `More nodes do not let the update or the run of ${workloads} go through, so the sizes through an update leave that out.`,
  atMaximum: (workloads) =>
    `More nodes do not let ${workloads} scale all the way, so the sizes at maximum hold only the pods that can land.`,
  throughZoneLoss: (workloads) =>
    `Some pods of ${workloads} cannot leave their zone, so the sizes through the loss of a zone keep no room for those.`,
};

export function runSize(objects: readonly unknown[], options: CheckOptions = {}, onProgress?: Progress): SizeReport {
  if (!Array.isArray(objects)) throw new InputError('The objects to size have to be an array of Kubernetes objects');
  if (options.scenario) throw new InputError('A sizing takes no scenario. It has a figure for the loss of a zone');
  onProgress?.('reading objects');
  const model = readModel(objects, options);
  const sizing = sizePools(model, onProgress);
  onProgress?.('placing pods');
  const today = placeAll(model, new Prover(model), new Set());
  const problems = problemsOf(model, sizing, today);
  const { simulation, witness } = sizing;
  const zones = new Set([
    ...model.cluster.pools.flatMap((pool) => pool.zones),
    ...simulation.formerNodes.flatMap(({ zone }) => zone ?? []),
  ]);
  const pricing = new Pricing(simulation);
  return {
    ok: problems.length === 0,
    kubernetesVersion: `1.${model.minor}`,
    pools: today.simulation.groups.map((pool) => reportPool(pool, sizing, pricing, zones.size > 1)),
    workloads: reportWorkloads(simulation, headroomsIn(today.simulation)),
    witness: witness.map(({ template, ordinal, node }) => ({ workload: template.owner, ordinal, node: node!.name })),
    problems,
    notes: notesOf(model, sizing, zones.size > 1),
  };
}

function reportPool(today: NodeGroup, { simulation, pools }: Sizing, pricing: Pricing, hasZones: boolean): PoolSize {
  const group = simulation.groups.find(({ name }) => name === today.name)!;
  const { atRest, throughUpdate, atMaximum, throughZoneLoss, bindingWorkload } = pools.get(group)!;
  const boundOf = ({ nodes, lowerBound }: Figure) => (lowerBound < nodes ? lowerBound : undefined);
  const nodes = Array.from(group.nodes, (node) => reportNode(node, simulation));
  const machines = new Map<string, number>();
  for (const { machine } of nodes) tally(machines, machine, 1);
  const fullness = (resource: string) =>
    sum(nodes, ({ requested }) => own(requested, resource) ?? 0) /
    sum(nodes, ({ allocatable }) => own(allocatable, resource) ?? 0);
  const resources = new Set(nodes.flatMap(({ allocatable }) => Object.keys(allocatable)));
  const maxNodes = today.recipe ? today.recipe.maxNodes : today.nodes.size;
  const cost = pricing.costOf(group, [...group.nodes]);
  return {
    name: group.name,
    nodesToday: today.nodes.size,
    maxNodes: maxNodes === Infinity ? undefined : maxNodes,
    nodesAtRest: atRest.nodes,
    nodesThroughUpdate: throughUpdate.nodes,
    nodesAtMaximum: atMaximum.nodes,
    nodesThroughZoneLoss: hasZones ? throughZoneLoss.nodes : undefined,
    lowerBoundAtRest: boundOf(atRest),
    lowerBoundThroughUpdate: boundOf(throughUpdate),
    lowerBoundAtMaximum: boundOf(atMaximum),
    lowerBoundThroughZoneLoss: hasZones ? boundOf(throughZoneLoss) : undefined,
    bindingResource: sortedBy(resources, (resource) => [-fullness(resource)])[0],
    bindingWorkload,
    machines: Object.fromEntries(machines),
    hourlyCost: cost?.hourly,
    priceSource: cost?.source,
    nodes,
  };
}

function reportNode(node: NodeInfo, { cluster, model }: Simulation): SizedNode {
  const { name, zone, labels, allocatable, capacity, free, group } = node;
  const offered = cluster.resources.names
    .map((resource, at) => ({ resource, at }))
    .filter(({ at }) => allocatable[at] > 0);
  const pods = new Map<string, number>();
  for (const { template } of node.pods) tally(pods, template.owner, 1);
  const pool = model.order.pools.find((each) => each.name === group.name);
  const machine = pool?.machines[group.recipe!.machines.findIndex((each) => each.allocatable === allocatable)];
  const size = `${describeAmount('cpu', capacity[CPU])}, ${describeAmount('memory', capacity[MEMORY])}`;
  return {
    name,
    zone,
    machine: own(labels, INSTANCE_TYPE_LABEL) ?? machine?.name ?? size,
    labels: { ...labels },
    allocatable: Object.fromEntries(offered.map(({ resource, at }) => [resource, allocatable[at]])),
    requested: Object.fromEntries(offered.map(({ resource, at }) => [resource, allocatable[at] - free[at]])),
    pods: Object.fromEntries(pods),
  };
}

function reportWorkloads({ sets }: Simulation, headrooms: ReadonlyMap<PodSet, Headroom>): WorkloadSize[] {
  const byId = new Map(Array.from(headrooms, ([{ workload }, headroom]) => [workload.id, headroom]));
  return sortedBy(sets.values(), ({ workload }) => [workload.id]).map(({ workload, template }) => {
    const { replicas, isUntried } = byId.get(workload.id) ?? {};
    return {
      id: workload.id,
      replicas: isDaemon(workload) ? template.bound : workload.replicas,
      requests: Object.fromEntries(template.demands.map(({ name, amount }) => [name, amount])),
      moreReplicas: replicas === Infinity ? undefined : replicas,
      unbounded: replicas === Infinity || undefined,
      atMost: (isUntried && replicas !== Infinity) || undefined,
    };
  });
}

/** What is in the input and not on the nodes at rest. */
function problemsOf({ remarks, workloads, inventory }: Model, { simulation }: Sizing, today: Placement): string[] {
  const idOf = (index: number | undefined) => {
    const entry = inventory.entries.find((each) => each.index === index);
    return workloads.find((each) => index !== undefined && each.index === index)?.id ?? entry?.name;
  };
  const refusals = [...remarks.invalid, ...remarks.refused].map(({ index, message }) =>
    [idOf(index), message].filter(Boolean).join(': '),
  );
  const causeFor = (workload: Workload, placed: number) => {
    const diagnosis = today.shortages.get(workload)?.diagnosis;
    return diagnosis && (placed === 0 || diagnosis.quota) ? ` Today: ${causeOf(diagnosis)}` : '';
  };
  const shortages = simulation.tenants
    .filter((set) => !isSystemPod(set.workload))
    .map((set) => ({
      workload: set.workload,
      wanted: podsAtRest(set),
      placed: sum(new Set(set.pods.map(({ template }) => template)), ({ bound }) => bound),
    }))
    .filter(({ wanted, placed }) => placed < wanted)
    .map(
      ({ workload, wanted, placed }) =>
        `${workload.id}: no number of nodes was found that takes ${placed === 0 ? 'any' : `more than ${placed}`} of its ${counted(wanted, 'pod')}.${causeFor(workload, placed)}`,
    );
  const { nodesByName } = simulation.cluster;
  const gaps = [...simulation.daemons.keys()].flatMap((set) => {
    const pools = set.pods
      .filter(
        (pod) => !pod.node && nodesByName.get(pod.target!.name) === pod.target && !simulation.scheduler.schedule(pod),
      )
      .map(({ target }) => target!.group.name);
    return pools.length > 0 ? [`${set.workload.id}: its pod does not land on the nodes of ${listed(pools)}.`] : [];
  });
  return [...refusals, ...shortages, ...gaps];
}

function notesOf({ workloads, remarks }: Model, { leftOut, pools }: Sizing, hasZones: boolean): string[] {
  const idsOf = (some: readonly { id: string }[]) => listed(some.map(({ id }) => id).sort());
  const unmodelled = workloads.filter(({ status, running }) => status === 'unmodelled' && running.length === 0);
  const downsized = [...pools].filter(([, { isDownsized }]) => isDownsized).map(([{ name }]) => name);
  const occasions = (Object.keys(LEFT_OUT) as Occasion[]).filter((each) => hasZones || each !== 'throughZoneLoss');
  return [
    ...occasions.map((occasion) => {
      const some = leftOut[occasion].map(({ workload }) => workload).filter((workload) => !isSystemPod(workload));
      return some.length > 0 && LEFT_OUT[occasion](idsOf(some));
    }),
    unmodelled.length > 0 && `No size holds ${idsOf(unmodelled)}, whose placement is not modelled.`,
    downsized.length > 0 &&
      `In ${listed(downsized)}, the machines are the smallest that do at rest. The other sizes may take larger ones.`,
    remarks.unverified.length > 0 &&
      `The sizes rest on ${counted(remarks.unverified.length, 'assumption')}, which a check lists as unverified.`,
  ].filter((note) => typeof note === 'string');
}
