import { PoolRole } from '../../catalog';
import { PoolDescription } from '../../input/cluster/description';
import { DEFAULT_POOL_LABEL } from '../../input/cluster/file/format';
import { Labels, NodeTaint } from '../../kube/types';
import { gpuOffersOf } from '../gpus';
import { mark, markOf, sharedSymbol } from '../identity';
import { MachineChoice } from '../machine';
import { checkLabels, checkNotEmpty, Place, refuse, show } from '../props';
import { Taint } from '../taint';

const FACTS = sharedSymbol('PoolFacts');

/** Nodes that an intent can send a workload to. */
export interface INodePool {
  /** The pool's name. */
  readonly name: string;

  /** The labels that identify its nodes. */
  readonly selector: Record<string, string>;

  /** Its nodes' taints, with those that the platform adds. */
  readonly taints: Taint[];
}

/** All that is known of a pool in a cluster. */
export interface PoolFacts {
  /** As its nodes will be, with what the platform adds. */
  readonly description: PoolDescription;
  /** In the order of `description.machines`. */
  readonly machines: readonly MachineChoice[];
  /** Absent for a pool that was read from a file. */
  readonly declared?: Declared;
}

/** What its author wrote, and so what a provisioner has to ask for. The labels include the selector's. */
export interface Declared extends PoolRole {
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
}

/** Undefined for a pool that is known only by its attributes. */
export function factsOf(pool: object): PoolFacts | undefined {
  return markOf<() => PoolFacts>(pool, FACTS)?.();
}

export function recordFacts(pool: INodePool, currentFacts: () => PoolFacts): void {
  mark(pool, FACTS, currentFacts);
}

export function poolFromDescription(description: PoolDescription): INodePool {
  const pool = {
    name: description.name,
    selector: { ...description.selector },
    taints: [...description.taints] as Taint[],
  };
  const machines = description.machines.map((machine) => ({
    description: machine,
    gpus: gpuOffersOf(machine, description.labels),
  }));
  recordFacts(pool, () => ({ description, machines }));
  return pool;
}

export function defaultSelector(name: string): Labels {
  return { [DEFAULT_POOL_LABEL]: name };
}

export function checkSelector(place: Place, selector: Labels): Labels {
  if (Object.keys(selector).length === 0) {
    refuse(place, 'selector must have at least one label, or it would select every node');
  }
  return checkLabels(place, 'selector', selector);
}

export function checkPools(place: Place, prop: string, pools: readonly INodePool[] | undefined): INodePool[] {
  return checkNotEmpty(place, prop, pools).map((pool) => {
    if (!pool?.selector || !Array.isArray(pool.taints)) {
      refuse(place, `${prop} must hold pools, not ${show(pool)}. Get one by name with cluster.pool(name)`);
    }
    checkSelector(place, pool.selector);
    return pool;
  });
}
