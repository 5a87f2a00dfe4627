import { PoolDescription } from '../../input/cluster/description';
import { Model } from '../../input/model';
import { NamedPool } from '../../input/named-pool';
import { Workload } from '../../input/workload';
import { formatLabels, own, ZONE_LABEL } from '../../kube/labels';
import { hasLabels, selects } from '../../kube/selectors';
import { blockingTaints, formatTaint } from '../../kube/taints';
import { Labels, NodeTaint } from '../../kube/types';
import { listed } from '../../kube/wording';

/** A pool that an intent names, and that the cluster lacks or has otherwise. */
export interface PoolMismatch {
  readonly named: NamedPool;
  /** The cluster's pool that it stands for. Undefined if there is none. */
  readonly pool?: PoolDescription;
  /** Whether its selector finds any node. */
  readonly isFound: boolean;
  /** The pool's taints that keep the workload off. */
  readonly taints: readonly NodeTaint[];
  readonly message: string;
}

export function poolMismatchesOf({ index, spec }: Workload, model: Model): PoolMismatch[] {
  const { pools } = model.cluster;
  return (model.namedPools.get(index) ?? []).flatMap((named): PoolMismatch[] => {
    const { intent, name, selector, isAvoided } = named;
    const selected = pools.filter((each) => mayHaveLabels(each, selector));
    const isFound = selected.length > 0 || model.nodes.some(({ labels }) => hasLabels(selector, labels));
    const pool =
      (isFound ? selected : pools).find((each) => each.name === name) ??
      (selected.length === 1 ? selected[0] : undefined);
    const taints = pool && !isAvoided ? blockingTaints(pool.taints, spec.tolerations) : [];
    if (isFound && taints.length === 0) return [];
    const differences = [
      !isFound && `selects ${formatLabels(selector)} where the pool has ${formatLabels(pool?.selector ?? {})}`,
      taints.length > 0 && `lacks the taint ${listed(taints.map(formatTaint))}`,
    ];
    const message = pool
      ? `${intent} has a handle that no longer matches pool ${pool.name}: it ${differences.filter(Boolean).join(', and ')}.`
      : `${intent} names pool ${name}, which the cluster lacks: no node has ${formatLabels(selector)}.`;
    return [{ named, pool, isFound, taints, message }];
  });
}

function mayHaveLabels({ labels, machines, zones, openLabels = [] }: PoolDescription, wanted: Labels): boolean {
  return Object.entries(wanted).every(([key, value]) => {
    const open = openLabels.filter((each) => each.key === key);
    return (
      own(labels, key) === value ||
      (key === ZONE_LABEL && zones.includes(value)) ||
      machines.some((machine) => own(machine.labels, key) === value) ||
      (open.length > 0 && selects({ matchExpressions: open }, { [key]: value }))
    );
  });
}
