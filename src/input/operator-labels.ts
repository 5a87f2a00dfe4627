import { ClusterDescription } from './cluster/description';
import { Inventory } from './inventory';
import { StandingNode } from './standing-nodes';
import { amountOf } from '../kube/quantity';
import { Labels, ResourceList } from '../kube/types';

export interface Machines {
  readonly cluster: ClusterDescription;
  readonly nodes: readonly StandingNode[];
}

/** The nodes, and the machines of nodes to come, as the operators in the input will label them. */
export function withOperatorLabels(declared: Machines, inventory: Inventory): Machines {
  const rules = inventory.entries.flatMap(({ adapter, rejected }) => (!rejected && adapter?.nodeLabels) || []);
  if (rules.length === 0) return declared;
  const labelled = <
    T extends { readonly labels: Labels; readonly allocatable: ResourceList; readonly capacity?: ResourceList },
  >(
    machine: T,
  ): T => {
    // GPUs that come through DRA are in a declared machine's capacity alone.
    const amounts = { ...machine.capacity, ...machine.allocatable };
    const offered = Object.keys(amounts).filter((name) => amountOf(name, amounts[name]) > 0);
    return rules
      .filter(({ resources }) => offered.some((name) => resources.test(name)))
      .reduce((result, { labels }) => ({ ...result, labels: { ...labels, ...result.labels } }), machine);
  };
  const { cluster, nodes } = declared;
  return {
    cluster: { ...cluster, pools: cluster.pools.map((pool) => ({ ...pool, machines: pool.machines.map(labelled) })) },
    nodes: nodes.map(labelled),
  };
}
