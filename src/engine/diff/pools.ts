import { isSame, paired } from './compare';
import { Checked } from '../../advice/problem';
import { PoolChange } from '../../api/diff';
import { PoolReport } from '../../api/report';
import { reportPools } from '../pool-report';

export function diffPools(earlier: Checked, later: Checked): PoolChange[] {
  const [old, fresh] = [earlier, later].map(({ analysis }) => reportPools(analysis.simulation));
  return paired(old, fresh, ({ name }) => name).map(([name, before, after]) => ({
    name,
    changed: !isSame(before && factsOf(before), after && factsOf(after)),
    before,
    after,
  }));
}

/** How full each zone is moves with every pod, and is left out. */
function factsOf({ nodes, peakNodes, maxNodes, hourlyCost, peakHourlyCost, labels, taints }: PoolReport): unknown {
  return [nodes, peakNodes, maxNodes, hourlyCost, peakHourlyCost, labels, [...taints].sort()];
}
