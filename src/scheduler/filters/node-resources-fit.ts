import { Filter, NodeTest } from './filter';
import { readsOwnNode } from './reads';
import { describeAmount, formatAmount } from '../../kube/quantity';
import { NodeInfo } from '../node-info';
import { Demand, hasRoom, PODS } from '../resource-vector';

export const nodeResourcesFit: Filter = {
  name: 'NodeResourcesFit',
  reads: readsOwnNode({ room: ({ free }) => free }),
  prepare({ template: { demands, devices } }, cluster) {
    if (!devices) return testOf(() => demands);
    // DynamicResources judges the counts of devices, and the resources that a class serves on a node.
    const listed = demands.filter((demand) => !devices.counted.includes(demand));
    if (devices.needs.served.size === 0) return testOf(() => listed);
    return testOf((node) => listed.filter(({ name }) => !cluster.devices!.servedOn(node).includes(name)));
  },
};

function testOf(demandsOn: (node: NodeInfo) => readonly Demand[]): NodeTest {
  const passes = (node: NodeInfo) => hasRoom(node.free, demandsOn(node));
  return {
    passes,
    mayYetPass: passes,
    reject: (node) => ({
      reasons: unmet(demandsOn(node), node).map(({ name, resource }) =>
        resource === PODS ? 'Too many pods' : `Insufficient ${name}`,
      ),
      detail: () => describeLack(demandsOn(node), [node]),
    }),
  };
}

function unmet(demands: readonly Demand[], node: NodeInfo): Demand[] {
  return demands.filter(({ resource, amount }) => amount > (node.free[resource] ?? 0));
}

/** What some nodes lack for a pod, such as `needs 6 CPU, 1.9 free on each`. */
export function describeLack(demands: readonly Demand[], nodes: readonly NodeInfo[]): string {
  return demands
    .flatMap(({ name, resource, amount }) => {
      const short = nodes.filter((node) => amount > (node.free[resource] ?? 0));
      if (short.length === 0) return [];
      const where = short.length < nodes.length ? ` on ${short.length} of them` : nodes.length > 1 ? ' on each' : '';
      if (resource === PODS) return [`all ${short[0].allocatable[PODS]} pod slots are taken${where}`];
      if (short.every((node) => !node.allocatable[resource])) {
        return [`needs ${describeAmount(name, amount)}, and there is none${where}`];
      }
      const free = short.map((node) => Math.max(0, node.free[resource] ?? 0));
      const most = free.reduce((left, right) => Math.max(left, right));
      return [
        `needs ${describeAmount(name, amount)}, ${free.some((each) => each < most) ? 'at most ' : ''}${formatAmount(name, most)} free${where}`,
      ];
    })
    .join('; ');
}
