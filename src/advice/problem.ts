import { Evidence } from './evidence';
import { Analysis, Outcome } from '../analysis/analysis';
import { goalWithKey } from '../analysis/survival';
import { CheckOptions } from '../api/options';
import { GoalStatus } from '../api/report';
import { Workload } from '../input/workload';
import { valueAt } from '../kube/objects';
import { Judged } from '../rules/judgement';
import { Diagnosis } from '../simulation/diagnosis';
import { PodSet } from '../simulation/pod-set';
import { podPath } from '../workloads/field-map';

/** An input, with what the check made of it. */
export interface Checked {
  readonly objects: readonly unknown[];
  readonly options: CheckOptions;
  readonly analysis: Analysis;
  readonly judged: readonly Judged[];
  readonly evidence: Evidence;
  /** Checks other objects under the same options, with a share of the budget for proofs. */
  recheck(objects: readonly unknown[], effort: number): Checked;
}

/** A finding, with the facts that hints and fixes are made from. */
export interface Problem extends Checked {
  readonly finding: Judged;
  /** Undefined unless it is about a workload that is written in the input. */
  readonly workload?: Workload;
  readonly outcome?: Outcome;
  /** Set if it comes down to pods that find no place. */
  readonly pending?: Pending;
  /** The problems whose fixes are tried at the same time, and so want the same room. It is one of them itself. */
  readonly batch?: readonly Problem[];
}

export interface Pending {
  readonly set: PodSet;
  readonly diagnosis: Diagnosis;
  readonly count: number;
  /** They are Pending with no update, outage or scenario under way. */
  readonly atRest: boolean;
}

export type WorkloadProblem = Problem & { readonly workload: Workload };

export function problemOf(finding: Judged, checked: Checked): Problem {
  const outcome = checked.analysis.outcomeOf(finding.workload);
  const workload = finding.workload?.index === undefined ? undefined : finding.workload;
  return { ...checked, finding, workload, outcome, pending: outcome && pendingOf(finding, outcome, checked.analysis) };
}

function pendingOf(
  { rule, aspect, underScenario }: Judged,
  { workload, set, wanted, shortage, update, scale, goals, lockout }: Outcome,
  { scenario }: Analysis,
) {
  const pending = (diagnosis: Diagnosis | undefined, count: number, atRest = false): Pending | undefined =>
    set && diagnosis && { set, diagnosis, count, atRest };
  const aftermath = underScenario ? scenario?.workloads.get(workload) : undefined;
  if (aftermath) return pending(aftermath.stranding?.diagnosis, wanted - aftermath.nodes.length);
  if (lockout && rule === 'unschedulable') return pending(lockout.diagnosis, 1);
  switch (rule) {
    case 'admission-refused':
    case 'evicted-on-arrival':
    case 'order-dependent':
    case 'replicas-pending':
    case 'unschedulable':
      return shortage && pending(shortage.diagnosis, workload.transient ? 1 : shortage.wanted - shortage.placed, true);
    case 'rollout-stalls':
      return pending(update?.stall?.diagnosis, 1);
    case 'autoscale-pending':
      return scale && pending(scale.diagnosis, scale.maxReplicas - scale.placed);
    case 'outage-not-survived': {
      const { report, recovery } = goalWithKey(goals, aspect) ?? {};
      if (!report?.afterRescheduling || report.status !== GoalStatus.MISSED) return undefined;
      return pending(recovery?.diagnosis, report.required - report.recovered);
    }
    default:
      return undefined;
  }
}

export function isAboutWorkload(problem: Problem): problem is WorkloadProblem {
  return problem.workload !== undefined;
}

/** Whether a filter is the first to stop its Pending pods on some node. */
export function isStoppedBy({ pending }: Problem, filter: { readonly name: string }): boolean {
  return pending?.diagnosis.pools.some(({ filters }) => filters.includes(filter.name)) ?? false;
}

/** Whether the object was made by a construct, whose author writes intents and props rather than fields. */
export function isFromConstruct({ options }: Checked, index: number): boolean {
  return options.origins?.[index]?.constructPath !== undefined;
}

/** A list in the workload's pod spec exactly as it is written, with the fields that decoding leaves out. */
export function writtenList({ objects, workload }: WorkloadProblem, ...keys: readonly string[]): unknown[] {
  const path = podPath(workload, ...keys);
  const list = path && valueAt(objects[workload.index!], path);
  return Array.isArray(list) ? list : [];
}
