import { Pricing } from './cost';
import { maxNodesOf } from './pool-report';
import { notesOf, problemsOf } from './size-caveats';
import { Progress } from '../analysis/analysis';
import { placeAll } from '../analysis/placement';
import { Figure, sizePools, Sizing } from '../analysis/sizing';
import { Headroom, headroomsIn } from '../analysis/sizing/headroom';
import { CheckOptions } from '../api/options';
import { PoolSize, SizedNode, SizeReport, WorkloadSize } from '../api/size-report';
import { readModel } from '../input/model';
import { isDaemon } from '../input/workload';
import { sortedBy, sum, tally } from '../kube/collections';
import { InputError } from '../kube/errors';
import { INSTANCE_TYPE_LABEL, own } from '../kube/labels';
import { describeAmount } from '../kube/quantity';
import { Prover } from '../proof/prover';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { CPU, MEMORY } from '../scheduler/resource-vector';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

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

  const cost = pricing.costOf(group, [...group.nodes]);
  return {
    name: group.name,
    nodesToday: today.nodes.size,
    maxNodes: maxNodesOf(today),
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
