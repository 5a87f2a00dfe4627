import { describePrices, dollars } from './facts';
import { paint, table, TextOptions } from './terminal';
import { PoolSize, SizeReport, WorkloadSize } from '../api/size-report';
import { sortedBy, sum } from '../kube/collections';
import { own } from '../kube/labels';
import { printable } from '../kube/printable';
import { counted } from '../kube/wording';

const MAX_WORKLOAD_ROWS = 40;

/** A sizing for a terminal. The pools come last, where they are still on the screen. */
export function formatSize(report: SizeReport, options: TextOptions = {}): string {
  const { pools, problems, notes } = report;
  const section = (rows: readonly string[][]): string[] => {
    const [heading, ...lines] = table(rows);
    return lines.length > 0 ? [paint('bold', heading, options), ...lines] : [];
  };
  const scalable = sortedBy(
    report.workloads.filter(({ moreReplicas, unbounded }) => moreReplicas !== undefined || unbounded),
    ({ moreReplicas = Infinity }) => [moreReplicas],
  );
  const hidden = scalable.length - MAX_WORKLOAD_ROWS;
  const total = counted(
    sum(pools, ({ nodesAtRest }) => nodesAtRest),
    'node',
  );
  return [
    [
      ...section([
        ['WORKLOAD', 'REPLICAS', "MORE THAT FIT IN TODAY'S BOUNDS"],
        ...scalable.slice(0, MAX_WORKLOAD_ROWS).map((each) => [each.id, `${each.replicas}`, headroomOf(each)]),
      ]),
      ...(hidden > 0 ? [`and ${hidden} more with as much room or more; --format json has them all`] : []),
    ],
    [...section(poolRows(pools)), describePrices(pools)],
    notes.map(printable),
    problems.map((problem) => paint('red', problem, options)),
    [
      report.ok
        ? paint('green', `Everything fits on ${total} at rest.`, options)
        : paint(
            'red',
            `The sizes are incomplete: ${counted(problems.length, 'problem')}. The rest fits on ${total}.`,
            options,
          ),
    ],
  ]
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

function headroomOf({ moreReplicas, atMost }: WorkloadSize): string {
  return moreReplicas === undefined ? 'no limit' : `${atMost ? 'at most ' : ''}${moreReplicas}`;
}

function poolRows(pools: readonly PoolSize[]): string[][] {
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
    MACHINES: ({ machines }) =>
      Object.entries(machines)
        .map(([name, count]) => `${count} x ${name}`)
        .join('; ') || undefined,
  };
  const shown = Object.entries(columns).filter(([, cellOf]) => pools.some((pool) => cellOf(pool) !== undefined));
  return [shown.map(([title]) => title), ...pools.map((pool) => shown.map(([, cellOf]) => cellOf(pool) ?? '-'))];
}

function bindingOf({ bindingResource: resource, bindingWorkload, nodes }: PoolSize): string | undefined {
  if (bindingWorkload) return `one pod a node of ${bindingWorkload}`;
  const total = (key: 'requested' | 'allocatable') => sum(nodes, (node) => own(node[key], resource!) ?? 0);
  return resource && `${resource} (${Math.round((100 * total('requested')) / total('allocatable'))}%)`;
}
