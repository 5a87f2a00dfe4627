/** A diff in words, the same for the terminal and for Markdown. */
import { PlacementDiff, PoolChange, WorkloadChange, WorkloadDifference } from '../../api/diff';
import { Finding, Severity } from '../../api/finding';
import { PoolReport, WorkloadReport } from '../../api/report';
import { groupBy, sortedBy, sum } from '../../kube/collections';
import { counted, listed } from '../../kube/wording';
import { describeGoal, describePrices, dollars, GOAL_WORDS, nameOf, Rows } from '../facts';
import { linesOf } from '../terminal';
import { fileAndLine } from '../words';

const MOST_POOL_NAMES = 8;

/** `1 new error, 2 workloads changed, 1 will restart. Nodes at rest: 3 → 6.` and the cost. */
export function summarize({
  empty,
  newFindings,
  goneFindings,
  changedFindings,
  workloads,
  pools,
}: PlacementDiff): string {
  if (empty) return 'No change to placement.';
  const [errors, warnings] = [Severity.ERROR, Severity.WARNING].map(
    (wanted) => newFindings.filter(({ severity }) => severity === wanted).length,
  );
  const allErrors = errors + changedFindings.filter(({ finding }) => finding.severity === Severity.ERROR).length;
  const restarts = workloads.filter((each) => each.restartsPods).length;
  const counts = [
    allErrors > 0 ? counted(allErrors, 'new error') : 'No new errors',
    warnings > 0 && counted(warnings, 'new warning'),
    goneFindings.length > 0 && `${counted(goneFindings.length, 'finding')} gone`,
    workloads.length > 0 && `${counted(workloads.length, 'workload')} changed`,
    restarts > 0 && `${restarts} will restart`,
  ];
  const total = (side: 'before' | 'after') => sum(pools, (pool) => pool[side]?.nodes ?? 0);
  const nodes = `Nodes at rest: ${fromTo(`${total('before')}`, `${total('after')}`)}.`;
  return [`${counts.filter(Boolean).join(', ')}.`, nodes, describeCost(pools)].filter(Boolean).join(' ');
}

/** A pool with no price on one side is left out of both, so that its absence does not pass for a saving. */
function describeCost(pools: readonly PoolChange[]): string | undefined {
  const unpriced = pools.filter(({ before, after }) =>
    [before, after].some((side) => side && side.nodes > 0 && side.hourlyCost === undefined),
  );
  const priced = pools.filter(
    (pool) => !unpriced.includes(pool) && (pool.before?.hourlyCost ?? pool.after?.hourlyCost) !== undefined,
  );
  if (priced.length === 0) return undefined;
  const [before, after] = (['before', 'after'] as const).map((side) =>
    sum(priced, (pool) => pool[side]?.hourlyCost ?? 0),
  );
  const step =
    dollars(before) === dollars(after) ? '' : ` (${after > before ? '+' : '-'}${dollars(Math.abs(after - before))})`;
  const without = unpriced.length > 0 ? `, without ${counted(unpriced.length, 'pool')} of unknown price` : '';
  return `Estimated cost an hour: ${fromTo(dollars(before), dollars(after))}${step}${without}.`;
}

function fromTo(before: string, after: string): string {
  return before === after ? before : `${before} → ${after}`;
}

/** The findings that are new, and those that have another severity, each kind under a title. */
export function arrivals({ newFindings, changedFindings }: PlacementDiff): { title: string; findings: Finding[] }[] {
  const changed = Array.from(
    groupBy(changedFindings, ({ before }) => before),
    ([before, some]) => ({
      title: `Changed in severity, from ${before}`,
      findings: some.map(({ finding }) => finding),
    }),
  );
  return [{ title: 'New findings', findings: newFindings }, ...changed].filter(({ findings }) => findings.length > 0);
}

/** A reason of several lines takes a row for each. */
export function goneRows({ goneFindings }: PlacementDiff): Rows {
  return {
    header: ['Finding gone', 'From', 'How'],
    rows: goneFindings.flatMap((finding) => {
      const { severity, rule, workload, constructPath, acknowledgement } = finding;
      const [how, ...rest] = linesOf(
        acknowledgement === undefined ? 'no longer found' : `acknowledged: ${acknowledgement}`,
      );
      return [
        [`${severity} ${rule}`, workload ?? constructPath ?? fileAndLine(finding) ?? '-', how],
        ...rest.map((line) => ['', '', line]),
      ];
    }),
  };
}

export function workloadRows({ workloads }: PlacementDiff): Rows {
  return {
    header: ['Workload', 'Change'],
    rows: workloads.map((change) => [nameOf((change.after ?? change.before)!), describeChange(change)]),
  };
}

function describeChange({ before, after, differences, placementFields, restartsPods }: WorkloadChange): string {
  if (!after) return 'removed';
  if (!before) return `added, may land on ${poolsOf(after)}`;
  if (after.rejected) return 'the API server now refuses it';
  if (before.rejected) return `the API server now accepts it, and it may land on ${poolsOf(after)}`;
  const both = (describe: (side: WorkloadReport) => string) => fromTo(describe(before), describe(after));
  const words: Record<WorkloadDifference, string> = {
    replicas: `replicas ${both(({ replicas }) => `${replicas}`)}`,
    placement: `${restartsPods ? 'pods restart for' : 'pods made from now on get'} new ${listed(placementFields, Infinity)}`,
    'eligible-pools': describePools(before.eligiblePools, after.eligiblePools),
    rollout: `rollout ${both(({ rollout }) => `${rollout}`)}`,
    goals: `goals ${both(goalsOf)}`,
  };
  return differences.map((aspect) => words[aspect]).join('; ');
}

function poolsOf({ eligiblePools }: WorkloadReport): string {
  return listed(eligiblePools, MOST_POOL_NAMES) || 'no pool';
}

function describePools(before: readonly string[], after: readonly string[]): string {
  const [lost, gained] = [lacking(before, after), lacking(after, before)].map((some) => listed(some, MOST_POOL_NAMES));
  return [lost && `can no longer land on ${lost}`, gained && `can now land on ${gained}`].filter(Boolean).join('; ');
}

function lacking(items: readonly string[], from: readonly string[]): string[] {
  return items.filter((item) => !from.includes(item));
}

function goalsOf({ goals = [] }: WorkloadReport): string {
  return goals.map((goal) => `${describeGoal(goal)} (${GOAL_WORDS[goal.status]})`).join(', ') || 'none';
}

/** Pools that differ come first. */
export function poolRows({ pools }: PlacementDiff): Rows {
  const hasPrices = pricesOf({ pools }) !== '';
  const hasNotes = pools.some((pool) => notesOn(pool) !== '');
  const price = (amount: number | undefined) => (amount === undefined ? 'unknown' : dollars(amount));
  return {
    header: [
      'Pool',
      'Nodes at rest',
      'At peak',
      ...(hasPrices ? ['Cost an hour', 'At peak'] : []),
      ...(hasNotes ? ['Change'] : []),
    ],
    rows: sortedBy(pools, ({ changed }) => [Number(!changed)]).map((pool) => {
      const both = (describe: (side: PoolReport) => string) =>
        fromTo(pool.before ? describe(pool.before) : 'none', pool.after ? describe(pool.after) : 'none');
      return [
        pool.name,
        both(({ nodes }) => `${nodes}`),
        both(({ peakNodes }) => `${peakNodes}`),
        ...(hasPrices
          ? [both(({ hourlyCost }) => price(hourlyCost)), both(({ peakHourlyCost }) => price(peakHourlyCost))]
          : []),
        ...(hasNotes ? [notesOn(pool) || '-'] : []),
      ];
    }),
  };
}

function notesOn({ before, after }: PoolChange): string {
  if (!before || !after) return after ? 'added' : 'removed';
  const traits = ({ taints, labels }: PoolReport) => [
    ...taints.map((taint) => `taint ${taint}`),
    ...Object.entries(labels).map(([key, value]) => `label ${key}=${value}`),
  ];
  const [lost, gained] = [lacking(traits(before), traits(after)), lacking(traits(after), traits(before))];
  return [
    before.maxNodes !== after.maxNodes &&
      `at most ${fromTo(`${before.maxNodes ?? 'any'}`, `${after.maxNodes ?? 'any'}`)} nodes`,
    gained.length > 0 && `gets ${listed(gained)}`,
    lost.length > 0 && `loses ${listed(lost)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Empty if no pool has a price. */
export function pricesOf({ pools }: Pick<PlacementDiff, 'pools'>): string {
  return describePrices(pools.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
}
