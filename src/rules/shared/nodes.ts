import { Outcome } from '../../analysis/analysis';
import { NodeKind } from '../../analysis/eligibility';
import { isBoundPod, Workload } from '../../input/workload';
import { sum } from '../../kube/collections';
import { blockingTaints } from '../../kube/taints';
import { NodeTaint } from '../../kube/types';
import { counted, listed } from '../../kube/wording';
import { PodSet } from '../../simulation/pod-set';

/** Whether it makes sense to ask where its pods could go: some do land, and they are not bound already. */
export function isLanding(outcome: Outcome): outcome is Outcome & { set: PodSet } {
  return outcome.set !== undefined && outcome.shortage?.placed !== 0 && !isBoundPod(outcome.workload);
}

/** The taints that keep a DaemonSet away. Its controller goes by the template, to which admission has added nothing yet. */
export function untolerated(taints: readonly NodeTaint[], { written }: Workload): NodeTaint[] {
  return blockingTaints(taints, written.tolerations);
}

/** `pool gpu and node lab-1`: pools by name, and nodes that are in none by theirs. */
export function describeNodes(kinds: readonly NodeKind[]): string {
  const pools = new Set(kinds.filter(({ group }) => group.recipe).map(({ group }) => group.name));
  const loose = kinds.filter(({ group }) => !group.recipe);
  const count = sum(loose, ({ members }) => members.length);
  const names = loose
    .slice(0, 3)
    .flatMap(({ members }) => members.slice(0, 3).map(({ name }) => name))
    .sort();
  return [
    pools.size > 0 && `${pools.size > 1 ? 'pools' : 'pool'} ${listed([...pools].sort())}`,
    count > 3
      ? `${counted(count, 'node')} such as ${names[0]}`
      : count > 0 && `${count > 1 ? 'nodes' : 'node'} ${listed(names)}`,
  ]
    .filter(Boolean)
    .join(' and ');
}
