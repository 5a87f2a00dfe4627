import { nodeCounter } from './membership';
import { DumpedNode, poolLabelOf } from './node';
import { KARPENTER_POOL_LABEL } from '../../../catalog';
import { groupBy } from '../../../kube/collections';
import { CONTROL_PLANE_LABEL, HOSTNAME_LABEL, INSTANCE_TYPE_LABEL, own, ZONE_LABEL } from '../../../kube/labels';
import { amountOf } from '../../../kube/quantity';
import { formatTaint } from '../../../kube/taints';
import { Labels, ResourceList } from '../../../kube/types';
import { MachineDescription, PoolDescription } from '../description';

/** Keys that follow the zone, such as a storage driver's. */
const ZONAL_KEY = /\/zone(-id)?$/;
const PER_NODE_KEY = /\/(hostname|instance-id)$/;

/** A pool for each value of a provider's pool label. A dump cannot show how far one may grow. */
export function providerPools(nodes: readonly DumpedNode[]): PoolDescription[] {
  const groups = groupBy(
    nodes.filter(poolLabelOf),
    (node) => `${poolLabelOf(node)}=${node.labels[poolLabelOf(node)!]}`,
  );
  return [...groups.values()].map((members) => {
    const key = poolLabelOf(members[0])!;
    const name = members[0].labels[key];
    return {
      name,
      selector: { [key]: name },
      ...summarise(members),
      minNodes: members.length,
      maxNodes: undefined,
      // Its nodes show only the machines and zones that pods have needed so far.
      ...(key === KARPENTER_POOL_LABEL && { undescribed: ['machines'] }),
    };
  });
}

/**
 * Pools that cannot grow, for nodes that are in no other: one for each set of nodes that are alike in all but their
 * names.
 */
export function fixedPools(nodes: readonly DumpedNode[], everyNode: readonly DumpedNode[]): PoolDescription[] {
  const sharedLabels = ({ name, labels }: DumpedNode): Labels =>
    pick(labels, (key, value) => key !== HOSTNAME_LABEL || value !== name);
  const likeness = (node: DumpedNode): string =>
    JSON.stringify([sorted(sharedLabels(node)), node.taints.map(formatTaint).sort(), sorted(node.allocatable)]);
  const describe = (members: readonly DumpedNode[], name: string, selector: Labels): PoolDescription => ({
    name,
    selector,
    labels: { ...selector, ...pick(sharedLabels(members[0]), (key) => key !== ZONE_LABEL) },
    taints: members[0].taints,
    zones: valuesOf(members, ZONE_LABEL),
    machines: [{ labels: {}, allocatable: withoutZeros(members[0].allocatable) }],
    minNodes: members.length,
    maxNodes: members.length,
    nodeNames: members.map((node) => node.name),
  });
  const countNodes = nodeCounter(everyNode);
  return [...groupBy(nodes, likeness).values()].flatMap((members) => {
    const selector = sharedLabels(members[0]);
    const isSelectable = members.length > 1 && countNodes(selector) === members.length;
    if (isSelectable) {
      return [describe(members, Object.hasOwn(selector, CONTROL_PLANE_LABEL) ? 'control-plane' : 'fixed', selector)];
    }
    return members.map((node) =>
      describe([node], node.name, { [HOSTNAME_LABEL]: own(node.labels, HOSTNAME_LABEL) ?? node.name }),
    );
  });
}

/**
 * What all of a pool's nodes share is the pool's. What only some have makes another of its machines, the commonest
 * first.
 */
function summarise(
  nodes: readonly DumpedNode[],
): Pick<PoolDescription, 'labels' | 'openLabels' | 'taints' | 'zones' | 'machines'> {
  const [first] = nodes;
  const isOfPlace = (key: string): boolean => PER_NODE_KEY.test(key) || ZONAL_KEY.test(key);
  const labels = pick(
    first.labels,
    (key, value) => !isOfPlace(key) && nodes.every((node) => own(node.labels, key) === value),
  );
  const values = new Map(
    [
      ...groupBy(
        nodes.flatMap((node) => Object.entries(node.labels)),
        ([key]) => key,
      ),
    ].map(([key, entries]) => [key, [...new Set(entries.map(([, value]) => value))].sort()]),
  );
  // More values than machines and zones can explain: a serial number or the like.
  const mostValues = Math.max(values.get(INSTANCE_TYPE_LABEL)?.length ?? 0, nodes.length / 2, 8);
  const isMachineKey = (key: string): boolean =>
    !Object.hasOwn(labels, key) && !isOfPlace(key) && values.get(key)!.length <= mostValues;
  const machines = nodes.map((node): MachineDescription => ({
    name: own(node.labels, INSTANCE_TYPE_LABEL),
    labels: pick(node.labels, isMachineKey),
    allocatable: withoutZeros(node.allocatable),
    capacity: Object.keys(node.capacity).length > 0 ? withoutZeros(node.capacity) : undefined,
  }));
  return {
    labels,
    openLabels: [...values]
      .filter(([key]) => key !== ZONE_LABEL && ZONAL_KEY.test(key))
      .map(([key, list]) => ({ key, operator: 'In', values: list })),
    taints: first.taints.filter((taint) =>
      nodes.every(({ taints }) => taints.some((other) => formatTaint(other) === formatTaint(taint))),
    ),
    zones: values.get(ZONE_LABEL)?.filter((zone) => zone !== '') ?? [],
    machines: [...groupBy(machines, machineKey).values()]
      .sort((left, right) => right.length - left.length)
      .map(([machine]) => machine),
  };
}

/** Nodes of one machine type differ by a few kibibytes, so three digits of each amount decide. */
function machineKey({ labels, allocatable }: MachineDescription): string {
  return JSON.stringify([
    sorted(labels),
    sorted(allocatable).map(([resource, quantity]) => [resource, amountOf(resource, quantity).toPrecision(3)]),
  ]);
}

function valuesOf(nodes: readonly DumpedNode[], key: string): string[] {
  return [...new Set(nodes.flatMap(({ labels }) => own(labels, key) || []))];
}

function withoutZeros(resources: ResourceList): ResourceList {
  return pick(resources, (resource, quantity) => resource === 'pods' || amountOf(resource, quantity) > 0);
}

function pick<T>(map: Readonly<Record<string, T>>, keep: (key: string, value: T) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(map).filter(([key, value]) => keep(key, value)));
}

function sorted<T>(map: Readonly<Record<string, T>>): [string, T][] {
  return Object.entries(map).sort(([left], [right]) => (left < right ? -1 : 1));
}
