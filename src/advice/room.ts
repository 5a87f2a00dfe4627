import { tally } from '../kube/collections';
import { requiredAntiAffinity, selectsOnSameNode } from '../kube/pod-terms';
import { MachineType, NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { Demand, ResourceVector } from '../scheduler/resource-vector';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/**
 * Nodes that a workload's selectors and tolerations allow: one that stands, or as many of one machine as its pool may
 * add.
 */
export interface Host {
  readonly pool: string;
  readonly count: number;
  readonly capacity: Readonly<ResourceVector>;
  readonly allocatable: Readonly<ResourceVector>;
  /** What other workloads leave of a resource on each. */
  room(demand: Demand): number;
}

export function findHosts(set: PodSet, { cluster, scaleUp }: Simulation): Host[] {
  const { nodeTest } = cluster.rulesOf(set.template);
  const ownPods = new Map<NodeInfo | undefined, number>();
  for (const { node } of set.running) tally(ownPods, node, 1);
  const standing = cluster.nodes
    .filter((node) => nodeTest.passes(node))
    .map((node): Host => ({
      pool: node.group.name,
      count: 1,
      capacity: node.capacity,
      allocatable: node.allocatable,
      room: ({ resource, amount }) => Math.max(0, (node.free[resource] ?? 0) + amount * (ownPods.get(node) ?? 0)),
    }));
  // A machine that is on offer in several zones counts once, since they share the pool's maximum.
  const launches = new Map<MachineType, Host>();
  for (const offer of scaleUp.offersFor(set.template)) {
    for (const { machine, room } of scaleUp.machinesOf(offer)) {
      const { capacity, allocatable } = machine;
      const count = offer.group.spareNodes(machine, false);
      launches.set(machine, {
        pool: offer.group.name,
        count,
        capacity,
        allocatable,
        room: ({ resource }) => Math.max(0, room[resource] ?? 0),
      });
    }
  }
  return [...standing, ...launches.values()];
}

/** The most that any of them has allocatable of a resource, given by its number. */
export function mostAllocatable(hosts: readonly Host[], resource: number): number {
  return hosts.reduce((most, { allocatable }) => Math.max(most, allocatable[resource] ?? 0), 0);
}

/** How many pods such a pool holds depends on the machines that it happens to launch. */
export function picksMachinesUnderLimits({ recipe }: NodeGroup): boolean {
  return recipe !== undefined && recipe.machines.length > 1 && recipe.limits.length > 0;
}

export function takesANodeEach({ template: { spec, labels, hostPorts } }: PodSet): boolean {
  return hostPorts.length > 0 || selectsOnSameNode(requiredAntiAffinity(spec), labels);
}
