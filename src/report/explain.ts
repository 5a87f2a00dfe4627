import { describeTaints, findingsAbout, nameOf, sizeOf } from './facts';
import { paint, table, TextOptions } from './terminal';
import { formatFindings } from './text';
import { describeSubject } from './words';
import { Candidate, ToleratedTaint } from '../api/explanation';
import { PlacementReport, PoolReport, WorkloadReport } from '../api/report';
import { formatYaml } from '../engine/fix-text';
import { sum } from '../kube/collections';
import { formatLabels } from '../kube/labels';
import { printable } from '../kube/printable';
import { counted, listed } from '../kube/wording';

/**
 * Every pool's verdict on a workload's first pod, and its findings. The report must have been made with `explain` for
 * the verdicts.
 */
export function explainWorkload(report: PlacementReport, workload: WorkloadReport, options: TextOptions = {}): string {
  const { placed, schedulerMessage, candidates = [] } = workload;
  const summary = [
    describeState(workload, options),
    `  may land on: ${printable(workload.eligiblePools.join(', ')) || 'no pool'}`,
    ...(placed > 0 ? [`  probably on: ${printable(listed([...new Set(workload.nodes)], 6))}`] : []),
    ...(schedulerMessage ? [`  scheduler: ${printable(schedulerMessage)}`] : []),
  ];
  return [
    summary.join('\n'),
    candidates.length > 0 && 'Its first pod, with only bound Pods and DaemonSets in place:',
    ...candidates.map((candidate) => explainCandidate(candidate, options)),
    formatFindings(findingsAbout(workload, report.findings), options),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** `shop/web (Deployment default/web): 2 of 3 replicas placed`. */
export function describeState(workload: WorkloadReport, options: TextOptions = {}): string {
  const { id, origin = {}, placed, replicas, rejected, rollout, allowance } = workload;
  const state = rejected
    ? 'the API server refuses it'
    : `${placed} of ${counted(replicas, 'replica')} placed${rollout ? `, and its rollout ${rollout}` : ''}`;
  return `${paint('bold', describeSubject(origin, id), options)}: ${state}${allowance ? `; the rest are ${allowance}` : ''}`;
}

export function explainCandidate(candidate: Candidate, options: TextOptions = {}): string {
  const { pool, feasible, filters, toleratedTaints } = candidate;
  const scores = Object.entries(candidate.scores);
  const total = sum(scores, ([, score]) => score);
  const verdict = feasible ? paint('green', 'fits', options) : paint('red', 'does not fit', options);
  return [
    `${paint('bold', `pool ${pool}`, options)} (${printable(nodesOf(candidate))}): ${verdict}`,
    ...table(
      filters.map(({ filter, passed, reason = '' }) => [passed ? 'pass' : 'FAIL', filter, reason]),
      '  ',
    ),
    ...toleratedTaints.map((tolerated) => `  ${printable(describeToleration(tolerated))}`),
    ...(scores.length > 0
      ? [`  score ${total}: ${scores.map(([plugin, score]) => `${plugin} ${score}`).join(', ')}`]
      : []),
  ].join('\n');
}

function nodesOf({ nodes }: Candidate): string {
  return nodes.length === 0 ? 'a new node' : listed(nodes);
}

function describeToleration({ taint, toleration }: ToleratedTaint): string {
  return taint === toleration ? `tolerates ${taint}` : `tolerates ${taint} through ${spelledOut(toleration)}`;
}

/** `{ key: gpu, operator: Exists }` for `gpu=*:*`. */
function spelledOut(toleration: string): string {
  const [key, value, effect] = /^([^=]*)(?:=(.*))?:([^:]*)$/s.exec(toleration)?.slice(1) ?? [toleration];
  const unlessAny = (part?: string) => (part === '*' ? undefined : part);
  const operator = key === '*' || value === '*' ? 'Exists' : undefined;
  return formatYaml({ key: unlessAny(key), operator, value: unlessAny(value), effect: unlessAny(effect) });
}

/** How one workload stands toward one pool. */
export interface PoolAccess {
  readonly workload: string;
  /** Its labels, taints and machines allow the workload's pods. */
  readonly eligible: boolean;
  /** One of its nodes, or one that it could add, takes the first pod now. */
  readonly feasible: boolean;
  readonly toleratedTaints: ToleratedTaint[];
  /** Why it is not feasible. */
  readonly reasons: string[];
}

export function accessTo(pool: string, workload: WorkloadReport): PoolAccess {
  const candidates = (workload.candidates ?? []).filter((candidate) => candidate.pool === pool);
  const feasible = candidates.some((candidate) => candidate.feasible);
  const failures = feasible ? [] : candidates.flatMap(({ filters }) => filters.find(({ passed }) => !passed) ?? []);
  return {
    workload: workload.id,
    eligible: workload.eligiblePools.includes(pool),
    feasible,
    toleratedTaints: [
      ...new Map(
        candidates.flatMap(({ toleratedTaints }) => toleratedTaints).map((each) => [each.taint, each]),
      ).values(),
    ],
    reasons: workload.rejected
      ? ['the API server refuses it']
      : [...new Set(failures.map(({ filter, reason }) => reason ?? filter))],
  };
}

/** Who can land on a pool and through which toleration, and what keeps the others off. */
export function explainPool(report: PlacementReport, pool: PoolReport, options: TextOptions = {}): string {
  const accesses = report.workloads.map((workload) => ({ name: nameOf(workload), ...accessTo(pool.name, workload) }));
  const list = (title: string, eligible: boolean): string => {
    const rows = accesses
      .filter((access) => access.eligible === eligible)
      .map(({ name, toleratedTaints, reasons }) => {
        const why = listed(reasons, 2);
        return [
          name,
          eligible ? [...toleratedTaints.map(describeToleration), ...(why ? [`not now: ${why}`] : [])].join('; ') : why,
        ];
      });
    return [paint('bold', title, options), ...(rows.length > 0 ? table(rows, '  ') : ['  none'])].join('\n');
  };
  const summary = [
    `${paint('bold', `pool ${pool.name}`, options)}: ${sizeOf(pool)}`,
    `  labels: ${printable(formatLabels(pool.labels)) || 'none'}`,
    `  taints: ${printable(describeTaints(pool)) || 'none'}`,
  ];
  return [summary.join('\n'), list('May land here', true), list('Kept off', false)].join('\n\n');
}
