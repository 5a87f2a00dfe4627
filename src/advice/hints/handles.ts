import { NearMiss } from './near-miss';
import { hasLabels } from '../../kube/selectors';
import { tolerationFor } from '../../kube/taints';
import { PoolMismatch, poolMismatchesOf } from '../../rules/shared/pool-mismatches';
import { podPath } from '../../workloads/field-map';
import { WorkloadProblem, writtenList } from '../problem';
import { editing, Proposal } from '../proposal';

/** Intents whose pool handle is out of date. The author cannot edit the fields that an intent writes, only the handle. */
export function handleMisses(problem: WorkloadProblem): NearMiss[] {
  if (!problem.pending) return [];
  return poolMismatchesOf(problem.workload, problem.analysis.model)
    .filter(({ named }) => !named.isAvoided)
    .map((mismatch) => ({ hint: mismatch.message, correction: renewing(problem, mismatch) }));
}

function renewing(problem: WorkloadProblem, { named, pool, isFound, taints }: PoolMismatch): Proposal | undefined {
  const { workload } = problem;
  const { nodeSelector = {} } = workload.written;
  const [selectorPath, tolerationsPath] = [podPath(workload, 'nodeSelector'), podPath(workload, 'tolerations')];
  // A selector that went into node affinity is merged with other terms there, and cannot be told from them.
  const canReselect = isFound || hasLabels(named.selector, nodeSelector);
  if (!pool || !selectorPath || !tolerationsPath || !canReselect) return undefined;
  const others = Object.entries(nodeSelector).filter(([key]) => !Object.hasOwn(named.selector, key));
  const tolerations = [...writtenList(problem, 'tolerations'), ...taints.map(tolerationFor)];
  const edits = [
    ...(isFound ? [] : [{ path: selectorPath, value: { ...Object.fromEntries(others), ...pool.selector } }]),
    ...(taints.length > 0 ? [{ path: tolerationsPath, value: tolerations }] : []),
  ];
  return editing(problem, edits, { type: 'renew-handle', pool: pool.name, intent: named.intent });
}
