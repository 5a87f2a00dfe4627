import { Finding } from '../api/finding';
import { GoalStatus, PlacementReport, WorkloadReport } from '../api/report';
import { groupBy } from '../kube/collections';
import { printable } from '../kube/printable';

/** What cdk8s appends to the names that it makes up. */
const NAME_HASH = /-c8[0-9a-f]{6}$/;

/**
 * A line for each workload, made for snapshots. It leaves out all that an unrelated change can move:
 * hashes, nodes, counts, lines and the wording of messages.
 */
export function formatSummary({ workloads, findings }: PlacementReport): string {
  const byWorkload = groupBy(findings, ({ workload }) => workload);
  const rulesOf = (id?: string): string[] => [...new Set(byWorkload.get(id)?.map(describeRule))].sort();
  const lines = workloads
    .map((workload) => `${stableName(workload)}: ${[...stateOf(workload), ...rulesOf(workload.id)].join('; ')}`)
    .sort();
  return [...lines, ...rulesOf(undefined)].map(printable).join('\n');
}

function describeRule({ severity, rule }: Finding): string {
  return `${severity} ${rule}`;
}

function stableName({ id, origin }: WorkloadReport): string {
  const [kind, namespace, name, ...part] = id.split('/');
  return origin?.constructPath
    ? `${origin.constructPath} (${[kind, ...part].join(' ')})`
    : [kind, namespace, name.replace(NAME_HASH, ''), ...part].join('/');
}

function stateOf({ rejected, placed, replicas, eligiblePools, rollout, goals = [] }: WorkloadReport): string[] {
  if (rejected) return ['rejected'];
  const landing = `${placed < replicas ? 'does not fully land' : 'lands'} on ${eligiblePools.join(', ')}`;
  return [
    eligiblePools.length > 0 ? landing : 'cannot land on any pool',
    ...(rollout ? [`rollout ${rollout}`] : []),
    // Whether an unmet goal holds by luck is a tie-break.
    ...goals
      .map(
        ({ status, outage, afterRescheduling }) =>
          `${outage} ${afterRescheduling ? 'recovery' : 'survival'} ${status === GoalStatus.MET ? 'met' : 'not met'}`,
      )
      .sort(),
  ];
}
