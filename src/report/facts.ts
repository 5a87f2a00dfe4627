/** The report's data in words, the same for the terminal and for HTML. */
import { folded } from './fold';
import { Finding, Severity } from '../api/finding';
import {
  GoalReport,
  GoalStatus,
  Outage,
  PlacementReport,
  PoolReport,
  SystemPodReport,
  WorkloadReport,
  ZoneUsage,
} from '../api/report';
import { RuleId } from '../api/rule-ids';
import { groupBy, sum } from '../kube/collections';
import { own } from '../kube/labels';
import { printable } from '../kube/printable';
import { describeAmount } from '../kube/quantity';
import { counted } from '../kube/wording';

/** The rules under which no pod of a workload lands. One of no replicas is checked for one pod, so its counts do not tell. */
export const NOT_LANDING: readonly RuleId[] = [
  'invalid-spec',
  'admission-refused',
  'unschedulable',
  'evicted-on-arrival',
];

/** Rows of cells under a header. */
export interface Rows<Cell = string> {
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

/** `2 errors, 1 warning. 14 of 16 pods land (5 workloads, Kubernetes 1.34).` */
export function verdict(report: PlacementReport): string {
  const { ok, findings, acknowledged, baseline, workloads, kubernetesVersion } = report;
  const found = (severity: Severity, noun: string): string | false => {
    const some = findings.filter((finding) => finding.severity === severity);
    const { length: causes } = folded(some);
    return causes > 0 && counted(causes, noun) + (causes < some.length ? ` (${some.length} findings)` : '');
  };
  const pods = (key: 'placed' | 'replicas'): number => sum(workloads, (workload) => workload[key]);
  const counts = [
    found(Severity.ERROR, 'error') || (workloads.length > 0 && `No ${baseline?.held.length ? 'new ' : ''}errors`),
    found(Severity.WARNING, 'warning'),
    found(Severity.INFO, 'note'),
    acknowledged.length > 0 && `${acknowledged.length} acknowledged`,
    baseline?.held.length && `${baseline.held.length} in the baseline`,
  ].filter(Boolean);
  if (workloads.length === 0) {
    return `${counts.length > 0 ? `${counts.join(', ')}. ` : ''}No workloads were checked (Kubernetes ${kubernetesVersion}).`;
  }
  const caveat = ok && !isAllPlaced({ workloads }) ? `, but ${describeUnplaced(report)}` : '';
  return `${counts.join(', ')}${caveat}. ${pods('placed')} of ${counted(pods('replicas'), 'pod')} placed (${counted(workloads.length, 'workload')}, Kubernetes ${kubernetesVersion}).`;
}

export function isAllPlaced({ workloads }: Pick<PlacementReport, 'workloads'>): boolean {
  return workloads.every(({ placed, replicas }) => placed >= replicas);
}

/** `3 pods are not placed: 2 waiting in a queue; 1 …`. */
function describeUnplaced({ workloads, baseline }: PlacementReport): string {
  const missing = (some: readonly WorkloadReport[]) => sum(some, ({ replicas, placed }) => replicas - placed);
  const short = workloads.filter(({ replicas, placed }) => placed < replicas);
  const reasons = groupBy(
    short,
    ({ allowance }) =>
      allowance ?? `under a finding that is acknowledged${baseline ? ', in the baseline' : ''} or made less severe`,
  );
  const total = missing(short);
  return `${counted(total, 'pod')} ${total === 1 ? 'is' : 'are'} not placed: ${Array.from(reasons, ([reason, some]) => `${missing(some)} ${reason}`).join('; ')}`;
}

/** The name that its author knows it by. */
export function nameOf({ id, origin }: WorkloadReport): string {
  return origin?.constructPath ?? id;
}

/** With those that are acknowledged or in the baseline, last. */
export function everyFindingIn({ findings, acknowledged, baseline }: PlacementReport): Finding[] {
  return [...findings, ...acknowledged, ...(baseline?.held ?? [])];
}

/** Its own, and those of a shortage that leaves it short along with the workload that they name. */
export function findingsAbout({ id, placed, replicas }: WorkloadReport, findings: readonly Finding[]): Finding[] {
  return findings.filter(
    ({ workload, workloads }) => workload === id || (placed < replicas && workloads?.includes(id)),
  );
}

export function placedOf({ placed, replicas, rejected }: WorkloadReport): string {
  return rejected ? 'rejected' : `${placed}/${replicas}`;
}

export function sizeOf({ nodes, peakNodes, maxNodes }: PoolReport): string {
  return `${counted(nodes, 'node')} at rest, ${peakNodes} at peak${maxNodes === undefined ? '' : `, at most ${maxNodes}`}`;
}

/** To the cent, or to two digits where that would show nothing. */
export function dollars(amount: number): string {
  return `$${amount > 0 && amount < 0.1 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}`;
}

/** Undefined if the pool has no price. */
export function costOf({ hourlyCost, peakHourlyCost }: PoolReport): string | undefined {
  if (hourlyCost === undefined) return undefined;
  const atPeak = peakHourlyCost === undefined ? 'unknown' : dollars(peakHourlyCost);
  return `${dollars(hourlyCost)}/h${peakHourlyCost === hourlyCost ? '' : `, ${atPeak} at peak`}`;
}

/** The sentence under a table of costs. Empty if no pool has a price. */
export function describePrices(pools: readonly { readonly priceSource?: string }[]): string {
  const sources = new Set(pools.flatMap(({ priceSource }) => priceSource?.split('; ') ?? []));
  return sources.size === 0 ? '' : `Costs are estimates in US dollars, from: ${[...sources].join('; ')}.`;
}

/** Each of its taints, with how many nodes have it unless all do: `on 2 of 3 nodes`. */
export function taintsOf({ taints, unevenTaints = {}, nodes }: PoolReport): { taint: string; extent?: string }[] {
  return [
    ...taints.filter((taint) => !Object.hasOwn(unevenTaints, taint)).map((taint) => ({ taint })),
    ...Object.entries(unevenTaints).map(([taint, count]) => ({
      taint,
      extent: `on ${count} of ${counted(nodes, 'node')}`,
    })),
  ];
}

/** Its taints and cordons on one line. */
export function describeTaints(pool: PoolReport): string {
  const taints = taintsOf(pool).map(({ taint, extent }) => (extent ? `${taint} ${extent}` : taint));
  return [...taints, ...(pool.cordonedNodes ? [`${counted(pool.cordonedNodes, 'node')} cordoned`] : [])].join(', ');
}

/** The share of a resource that pods request, in percent; undefined if the nodes offer none. */
export function percentRequested(zones: readonly ZoneUsage[], resource: string): number | undefined {
  const total = (key: 'requested' | 'allocatable'): number => sum(zones, (zone) => own(zone[key], resource) ?? 0);
  return total('allocatable') > 0 ? Math.round((100 * total('requested')) / total('allocatable')) : undefined;
}

export function systemPodRows(systemPods: readonly SystemPodReport[]): Rows {
  return {
    header: ['System pod', 'Pods', 'Each requests'],
    rows: systemPods.map(({ id, pods, requests, estimated }) => {
      const amounts = Object.entries(requests).map(([resource, amount]) => describeAmount(resource, amount));
      return [id, `${pods}`, `${amounts.join(', ') || '-'}${estimated ? ' (an estimate)' : ''}`];
    }),
  };
}

export const GOAL_WORDS: Record<GoalStatus, string> = { met: 'met', 'by-luck': 'only by luck', missed: 'missed' };

export function describeGoal({ required, afterRescheduling, outage }: GoalReport): string {
  return `${required} ${afterRescheduling ? 'back after' : 'running through'} the loss of ${outage === Outage.SPOT ? 'all spot capacity' : `a ${outage}`}`;
}

/** A sentence that starts with the verdict. */
export function describeGoalResult(goal: GoalReport): string {
  const { status, outage, worstLoss, running, recovered } = goal;
  const result = status === GoalStatus.BY_LUCK ? 'met only by luck of placement' : GOAL_WORDS[status];
  return printable(
    `The goal of ${describeGoal(goal)} is ${result}. The loss of ${outage} ${worstLoss} leaves ${running} running, and ${recovered} after rescheduling.`,
  );
}

export function goalRows(workloads: readonly WorkloadReport[]): Rows {
  return {
    header: ['Workload', 'Goal', 'Result', 'Worst loss', 'Keep running', 'After rescheduling'],
    rows: workloads.flatMap((workload) =>
      (workload.goals ?? []).map((goal) => [
        nameOf(workload),
        describeGoal(goal),
        GOAL_WORDS[goal.status],
        goal.worstLoss,
        `${goal.running}`,
        `${goal.recovered}`,
      ]),
    ),
  };
}
