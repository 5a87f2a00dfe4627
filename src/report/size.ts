import { describePrices, dollars, Rows } from './facts';
import { paint, TextOptions } from './terminal';
import { formatRows } from './whole-text';
import { PoolSize, SizeReport, WorkloadSize } from '../api/size-report';
import { sortedBy, sum } from '../kube/collections';
import { own } from '../kube/labels';
import { printable } from '../kube/printable';
import { counted, listed } from '../kube/wording';

const MAX_WORKLOAD_ROWS = 40;

/** A sizing for a terminal. The pools come last, where they are still on the screen. */
export function formatSize(report: SizeReport, options: TextOptions = {}): string {
  const { pools, problems, notes } = report;
  const { header, rows } = headroomRows(report);
  const hidden = rows.length - MAX_WORKLOAD_ROWS;
  return [
    [
      formatRows({ header, rows: rows.slice(0, MAX_WORKLOAD_ROWS) }, options),
      ...(hidden > 0 ? [`and ${hidden} more with as much room or more; --format json has them all`] : []),
    ],
    [formatRows(poolRows(pools), options), describePrices(pools)],
    notes.map(printable),
    problems.map((problem) => paint('red', problem, options)),
    [paint(report.ok ? 'green' : 'red', sizeVerdict(report), options)],
  ]
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

export function sizeVerdict({ ok, pools, workloads, problems }: SizeReport): string {
  const total = counted(
    sum(pools, ({ nodesAtRest }) => nodesAtRest),
    'node',
  );
  if (!ok) return `The sizes are incomplete: ${counted(problems.length, 'problem')}. The rest fits on ${total}.`;
  if (workloads.length === 0) return 'No workloads were sized.';
  const outgrown = pools.filter(({ nodesAtRest, maxNodes = Infinity }) => nodesAtRest > maxNodes);
  const caveat =
    outgrown.length > 0
      ? ` That takes more nodes than ${listed(outgrown.map(({ name }) => name))} may have today.`
      : '';
  return `Everything fits on ${total} at rest.${caveat}`;
}

/** Those with the least room first. */
export function headroomRows({ workloads }: SizeReport): Rows {
  const scalable = workloads.filter(({ moreReplicas, unbounded }) => moreReplicas !== undefined || unbounded);
  return {
    header: ['Workload', 'Replicas', "More that fit in today's bounds"],
    rows: sortedBy(scalable, ({ moreReplicas = Infinity }) => [moreReplicas]).map((each) => [
      each.id,
      `${each.replicas}`,
      headroomOf(each),
    ]),
  };
}

function headroomOf({ moreReplicas, atMost }: WorkloadSize): string {
  return moreReplicas === undefined ? 'no limit' : `${atMost ? 'at most ' : ''}${moreReplicas}`;
}

function poolRows(pools: readonly PoolSize[]): Rows {
  const figure = (nodes?: number, bound?: number) =>
    nodes === undefined ? undefined : `${nodes}${bound === undefined ? '' : ` (at least ${bound})`}`;
  const columns: Record<string, (pool: PoolSize) => string | undefined> = {
    POOL: ({ name }) => name,
    TODAY: ({ nodesToday, maxNodes = nodesToday }) =>
      `${nodesToday}${maxNodes === nodesToday ? '' : `, up to ${maxNodes}`}`,
    'AT REST': (pool) => figure(pool.nodesAtRest, pool.lowerBoundAtRest),
    UPDATE: (pool) => figure(pool.nodesThroughUpdate, pool.lowerBoundThroughUpdate),
    'AT MAXIMUM': (pool) => figure(pool.nodesAtMaximum, pool.lowerBoundAtMaximum),
    'ZONE LOSS': (pool) => figure(pool.nodesThroughZoneLoss, pool.lowerBoundThroughZoneLoss),
    'BOUND BY': bindingOf,
    'COST AT REST': ({ hourlyCost }) => (hourlyCost === undefined ? undefined : `${dollars(hourlyCost)}/h`),
    MACHINES: machinesOf,
  };
  const shown = Object.entries(columns).filter(([, cellOf]) => pools.some((pool) => cellOf(pool) !== undefined));
  return {
    header: shown.map(([title]) => title),
    rows: pools.map((pool) => shown.map(([, cellOf]) => cellOf(pool) ?? '-')),
  };
}

export function machinesOf({ machines }: PoolSize): string | undefined {
  return (
    Object.entries(machines)
      .map(([name, count]) => `${count} x ${name}`)
      .join('; ') || undefined
  );
}

export function bindingOf({ bindingResource: resource, bindingWorkload, nodes }: PoolSize): string | undefined {
  if (bindingWorkload) return `one pod a node of ${bindingWorkload}`;
  const total = (key: 'requested' | 'allocatable') => sum(nodes, (node) => own(node[key], resource!) ?? 0);
  return resource && `${resource} (${Math.round((100 * total('requested')) / total('allocatable'))}%)`;
}
