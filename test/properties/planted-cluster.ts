import { countOf, landings, startOf } from './naive-scheduler';
import { Machine, PlainCluster, PlainNode, PlainPool, PlainWorkload, Topology } from './plain-cluster';
import { Random } from '../conformance/random';

/** With the full budget, a search that gives out on one of these takes seconds. No property may depend on the budget. */
export const PLANTED_EFFORT = 0.08;

const ZONES = ['zone0', 'zone1', 'zone2'];

/**
 * A cluster of up to some tens of nodes in which every pod is known to land. The naive scheduler adds pods at random,
 * often until no more fit, and each workload then asks for as many as it got.
 */
export function plantedCluster(seed: number): PlainCluster {
  const random = new Random(`planted-${seed}`);
  const mostPerPool = random.pick([3, 6, 12]);
  const names = random.times(1, 4, (index) => `pool${index}`);
  const growing = random.chance(0.5) ? random.some(1, 2, names) : [];
  const priorities = random.pick([[0], [0, 10, 20]]);
  const apps = random.times(3, 9, (index) => `app${index}`);
  const empty: PlainCluster = {
    nodes: names
      .filter((name) => !growing.includes(name))
      .flatMap((name) => fixedNodes(random, name, mostPerPool))
      .map((node, index) => ({ ...node, name: `n${index}` })),
    pools: growing.map((name) => growingPool(random, name, mostPerPool)),
    daemons: random.times(0, 2, (index) => ({
      app: `agent${index}`,
      cpu: 1,
      memory: random.int(1, 2),
      tolerant: random.chance(0.7),
      hostPort: false,
      priority: random.pick(priorities),
      pools: random.maybe(0.3, () => random.some(1, 2, names)),
    })),
    workloads: [],
  };
  const candidates = apps.map((app) => ({
    ...workloadOf(random, app, apps, names),
    priority: random.pick(priorities),
  }));

  let state = startOf(empty)!;
  const open = [...candidates];
  const oddsOfStopping = random.pick([0, 0, 0.2 / mostPerPool]);
  while (open.length > 0) {
    const workload = random.pick(open);
    const next = landings(empty, state, workload);
    if (next.length > 0) state = random.pick(next);
    if (next.length === 0 || random.chance(oddsOfStopping)) open.splice(open.indexOf(workload), 1);
  }
  return {
    ...empty,
    workloads: candidates
      .map((workload) => ({ ...workload, replicas: countOf(state, workload) }))
      .filter(({ replicas }) => replicas > 0),
  };
}

function machine(random: Random): Machine {
  const cpu = random.pick([8, 12, 16]);
  return { cpu, memory: cpu * random.pick([1, 2, 4]), slots: random.pick([5, 110, 110]) };
}

function fixedNodes(random: Random, pool: string, most: number): Omit<PlainNode, 'name'>[] {
  const shared = { ...machine(random), pool, tainted: random.chance(0.15), disks: random.pick([0, 0, 1]) };
  return random.times(2, most, (index) => ({
    ...shared,
    zone: random.chance(0.2) ? random.pick(ZONES) : ZONES[index % ZONES.length],
  }));
}

function growingPool(random: Random, name: string, most: number): PlainPool {
  const maxNodes = random.int(2, most);
  const isUniform = random.chance(0.5);
  const minNodes = random.pick([0, random.int(0, maxNodes)]);
  const machines = random.times(1, isUniform ? 1 : 2, () => machine(random));
  return {
    name,
    zones: random.some(1, isUniform ? 1 : 3, ZONES),
    machines,
    tainted: random.chance(0.15),
    minNodes,
    maxNodes,
    cpuLimit: random.maybe(0.4, () => machines[0].cpu * random.int(Math.max(1, minNodes), maxNodes) + random.int(0, 4)),
  };
}

function workloadOf(random: Random, app: string, apps: string[], pools: string[]): PlainWorkload {
  const topology = (oddsOfZone: number): Topology => (random.chance(oddsOfZone) ? 'zone' : 'name');
  const cpu = random.pick([1, 2, 2, 3, 3, 4, 5, 7]);
  return {
    app,
    cpu,
    memory: cpu * random.pick([1, 2, 4]) - random.int(0, cpu - 1),
    tolerant: random.chance(0.4),
    hostPort: random.chance(0.15),
    zone: random.maybe(0.1, () => random.pick(ZONES)),
    pools: random.maybe(0.4, () => random.some(1, pools.length, pools)),
    near: random.maybe(0.05, () => ({ app: random.pick(apps), over: topology(0.5) })),
    apart: random.maybe(0.3, () => ({ app: random.pick([app, random.pick(apps)]), over: topology(0.15) })),
    spread: random.maybe(0.35, () => ({ over: topology(0.75), maxSkew: random.pick([1, 1, 2]) })),
    claim: random.maybe(0.1, () => random.pick(['shared', 'local'] as const)),
  };
}
