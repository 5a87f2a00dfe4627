import { poolFinder } from './cluster';
import { MachineDescription, PoolDescription } from './cluster/description';
import { Entry } from './inventory';
import { Remarks } from './remarks';
import { groupBy, sortedBy, tally } from '../kube/collections';
import { ARCH_LABEL, OS_LABEL, own, registeredLabels, tellsWhereNodeIs, ZONE_LABEL } from '../kube/labels';
import { amountOf } from '../kube/quantity';
import { formatTaint } from '../kube/taints';
import { Labels, Node, NodeTaint, ResourceList } from '../kube/types';
import { MAX_STANDING_NODES } from '../limits';

/** A node that is there before any pod asks for one: a Node object, or one of a pool's `minNodes`. */
export interface StandingNode {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  readonly unschedulable: boolean;
  readonly allocatable: ResourceList;
  readonly capacity: ResourceList;
  /** Its pool's name, or the name that it shares with like Nodes that are in no pool. */
  readonly group: string;
  /** The index of its Node object, if it has one. */
  readonly index?: number;
  readonly status?: Node['status'];
}

/** With more kinds of node than this, a line for each is no help, and they are told apart only by what matters most. */
const MAX_GROUPS = 50;
const GIBIBYTE = 2 ** 30;

/**
 * Sorted by name.
 * @param devicesOn By node name, a text that is equal for nodes with like devices.
 */
export function standingNodes(
  entries: readonly Entry<Node>[],
  pools: readonly PoolDescription[],
  remarks: Remarks,
  devicesOn: ReadonlyMap<string, string> = new Map(),
): StandingNode[] {
  const poolOf = poolFinder(pools);
  const seen = entries.map(({ name, index, object: { metadata, spec, status } }): StandingNode => {
    const labels = metadata?.labels ?? {};
    // The API server fills in a missing allocatable from the capacity.
    const allocatable = status?.allocatable ?? status?.capacity ?? {};
    const group = poolOf({ name, labels })?.name ?? '';
    return {
      name,
      labels,
      taints: spec?.taints ?? [],
      unschedulable: spec?.unschedulable ?? false,
      allocatable,
      capacity: status?.capacity ?? allocatable,
      group,
      index,
      status,
    };
  });
  const byPool = groupBy(seen, ({ group }) => group);
  const names = new Set(seen.map(({ name }) => name));
  const made = pools.flatMap((pool) => {
    const members = byPool.get(pool.name) ?? [];
    const size = members.length > 0 ? pool.minNodes : startingSize(pool);
    if (names.size + size - members.length <= MAX_STANDING_NODES) return topUp(pool, size, members, names);
    remarks.invalid.push({
      index: pool.source?.index,
      message: `The ${size} nodes of pool ${pool.name} are past the limit of ${MAX_STANDING_NODES} in a cluster that can be checked.`,
    });
    return [];
  });
  const unpooled = grouped(byPool.get('') ?? [], new Set(pools.map(({ name }) => name)), devicesOn);
  return sortedBy([...seen.filter(({ group }) => group), ...made, ...unpooled], ({ name }) => [name]);
}

function startingSize({ minNodes, desiredNodes = 0, maxNodes = Infinity }: PoolDescription): number {
  return Math.max(minNodes, Math.min(desiredNodes, maxNodes));
}

/** The nodes that a pool lacks for a size, each dealt to its emptiest zone. */
function topUp(
  pool: PoolDescription,
  size: number,
  members: readonly StandingNode[],
  names: Set<string>,
): StandingNode[] {
  const byZone = new Map<string | undefined, number>();
  members.forEach(({ labels }) => tally(byZone, own(labels, ZONE_LABEL), 1));
  const declaredNames = (pool.nodeNames ?? []).filter((name) => !names.has(name));
  let number = members.length;
  return Array.from({ length: Math.max(0, size - members.length) }, (_, at) => {
    let name = declaredNames[at];
    while (name === undefined || names.has(name)) name = `${pool.name}-${++number}`;
    names.add(name);
    const [zone] = sortedBy(pool.zones, (each) => [byZone.get(each) ?? 0]);
    tally(byZone, zone, 1);
    return poolNode(pool, pool.machines[0], name, zone);
  });
}

function poolNode(
  pool: PoolDescription,
  { labels, allocatable, capacity = allocatable }: MachineDescription,
  name: string,
  zone?: string,
): StandingNode {
  const chosen = (pool.openLabels ?? []).flatMap(({ key, operator, values = [] }) =>
    operator === 'In' ? [[key, values[0]] as const] : [],
  );
  return {
    name,
    labels: registeredLabels(name, {
      ...labels,
      ...Object.fromEntries(chosen),
      ...pool.labels,
      ...pool.zoneLabels?.get(zone),
      ...(zone === undefined ? {} : { [ZONE_LABEL]: zone }),
    }),
    taints: pool.taints,
    unschedulable: false,
    allocatable,
    capacity,
    group: pool.name,
  };
}

/** Like nodes go by their `node-pool` label if no other group has that name, else by the name of the first. */
function grouped(
  nodes: readonly StandingNode[],
  taken: Set<string>,
  devicesOn: ReadonlyMap<string, string>,
): StandingNode[] {
  const likeness =
    (keeps: (key: string) => boolean) =>
    ({ name, labels, taints, allocatable }: StandingNode) =>
      JSON.stringify([
        Object.entries(labels)
          .filter(([key]) => keeps(key))
          .sort(),
        taints.map(formatTaint).sort(),
        Object.keys(allocatable).sort(),
        amountOf('cpu', allocatable.cpu),
        Math.round(amountOf('memory', allocatable.memory) / GIBIBYTE),
        devicesOn.get(name),
      ]);
  const fine = groupBy(
    nodes,
    likeness((key) => !tellsWhereNodeIs(key)),
  );
  const groups =
    fine.size <= MAX_GROUPS
      ? fine
      : groupBy(
          nodes,
          likeness((key) => [OS_LABEL, ARCH_LABEL, 'node-pool'].includes(key)),
        );
  return [...groups.values()].flatMap((members) => {
    const { name, labels } = members[0];
    const group = [own(labels, 'node-pool'), name].find((each) => each && !taken.has(each)) ?? `node/${name}`;
    taken.add(group);
    return members.map((node) => ({ ...node, group }));
  });
}
