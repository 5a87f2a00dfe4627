import {
  costOf,
  describePrices,
  describeTaints,
  goalRows,
  isAllPlaced,
  nameOf,
  percentRequested,
  placedOf,
  Rows,
  sizeOf,
  systemPodRows,
  verdict,
} from './facts';
import { describeScenario, dipRows, timelineRows } from './scenario-facts';
import { paint, table, TextOptions } from './terminal';
import { formatFindings, formatSkipped, formatStale } from './text';
import { PlacementReport, PoolReport, RolloutOutcome, WorkloadReport } from '../api/report';
import { listed } from '../kube/wording';

/** An overview stops here; findings and the timeline are never cut short. */
const MAX_OVERVIEW_ROWS = 40;

/** The whole report for a terminal. Findings come last, where they are still on the screen. */
export function formatReport(report: PlacementReport, options: TextOptions = {}): string {
  const section = (rows: Rows, most = MAX_OVERVIEW_ROWS): string => formatRows(rows, options, most);
  const { scenario } = report;
  return [
    section(workloadRows(report.workloads)),
    section(systemPodRows(report.systemPods ?? [])),
    [section(poolRows(report.pools)), describePrices(report.pools)].filter(Boolean).join('\n'),
    section(goalRows(report.workloads)),
    scenario &&
      `${paint('bold', `Scenario: ${describeScenario(scenario)}`, options)}\n${section(timelineRows(scenario), Infinity) || 'No pod is touched.'}`,
    scenario && section(dipRows(scenario)),
    formatFindings(report.findings, options),
    formatStale(report),
    formatSkipped(report),
    paint(!report.ok ? 'red' : isAllPlaced(report) ? 'green' : 'yellow', verdict(report), options),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A table under a bold header; empty if it has no rows. */
export function formatRows({ header, rows }: Rows, options: TextOptions, most = Infinity): string {
  if (rows.length === 0) return '';
  const [heading, ...lines] = table([header.map((title) => title.toUpperCase()), ...rows.slice(0, most)]);
  const rest = rows.length > most ? [`and ${rows.length - most} more; --format json or html has them all`] : [];
  return [paint('bold', heading, options), ...lines, ...rest].join('\n');
}

function workloadRows(workloads: readonly WorkloadReport[]): Rows {
  const troubled = ({ placed, replicas, rejected, rollout }: WorkloadReport): number =>
    Number(rejected || placed < replicas || rollout === RolloutOutcome.STALLS);
  const scales = workloads.some(({ autoscale }) => autoscale);
  return {
    // eslint-disable-next-line no-restricted-syntax -- a column's title, not the kind
    header: ['Workload', 'Placed', 'Rollout', ...(scales ? ['At peak'] : []), 'May land on'],
    rows: [...workloads]
      .sort((left, right) => troubled(right) - troubled(left))
      .map((workload) => [
        nameOf(workload),
        placedOf(workload),
        workload.rollout ?? '-',
        ...(scales
          ? [workload.autoscale ? `${workload.autoscale.placed}/${workload.autoscale.maxReplicas}` : '-']
          : []),
        listed(workload.eligiblePools) || '-',
      ]),
  };
}

function poolRows(pools: readonly PoolReport[]): Rows {
  const requested = ({ zones }: PoolReport, resource: string): string => {
    const percent = percentRequested(zones, resource);
    return percent === undefined ? '-' : `${percent}%`;
  };
  const isPriced = pools.some(costOf);
  return {
    header: ['Pool', 'Size', 'CPU', 'Memory', ...(isPriced ? ['Estimated cost'] : []), 'Taints'],
    rows: pools.map((pool) => [
      pool.name,
      sizeOf(pool),
      requested(pool, 'cpu'),
      requested(pool, 'memory'),
      ...(isPriced ? [costOf(pool) ?? 'no price'] : []),
      describeTaints(pool) || '-',
    ]),
  };
}
