/** What a failed matcher prints after its claim. The reason comes first, and the filters last if at all. */
import { Check } from './checks';
import { GoalReport, WorkloadReport } from '../../api/report';
import { RuleId } from '../../api/rule-ids';
import { listed } from '../../kube/wording';
import { describeState, explainCandidate } from '../../report/explain';
import { describeGoalResult, everyFindingIn, findingsAbout, NOT_LANDING } from '../../report/facts';
import { formatFindings } from '../../report/text';

/** Where no pool would take a pod of it even in an empty cluster, the filters show every obstacle and not just the first. */
export function ofLanding(check: Check, workload: WorkloadReport): string {
  const { candidates = [] } = check.explained(workload);
  const filters = candidates.some(({ feasible }) => feasible) ? [] : candidates;
  return paragraphs(
    describeState(workload),
    findingsOn(check, workload, [...NOT_LANDING, 'replicas-pending', 'order-dependent']),
    ...filters.map((candidate) => explainCandidate(candidate)),
  );
}

/** @param pools Those on which the claim turns. */
export function ofPools(check: Check, workload: WorkloadReport, pools: readonly string[]): string {
  const { eligiblePools, candidates = [] } = check.explained(workload);
  return paragraphs(
    `It may land on ${listed(eligiblePools, Infinity) || 'no pool'}.`,
    findingsOn(check, workload, ['toleration-without-selector', 'broad-toleration']),
    ...candidates.filter(({ pool }) => pools.includes(pool)).map((candidate) => explainCandidate(candidate)),
  );
}

export function ofRollout(check: Check, workload: WorkloadReport): string {
  return paragraphs(describeState(workload), findingsOn(check, workload, ['rollout-stalls']));
}

export function ofGoals(check: Check, workload: WorkloadReport, goals: readonly GoalReport[]): string {
  return paragraphs(goals.map(describeGoalResult).join('\n'), findingsOn(check, workload, ['outage-not-survived']));
}

/** Those of these rules first. */
function findingsOn({ report }: Check, workload: WorkloadReport, rules: readonly RuleId[]): string {
  const all = findingsAbout(workload, everyFindingIn(report));
  const bearing = all.filter(({ rule }) => rules.some((each) => each === rule));
  return formatFindings([...new Set([...bearing, ...all])]);
}

function paragraphs(...texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
