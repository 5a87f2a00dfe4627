import { partIdsOf, poolNamesOf, reportOf, workloadOf } from './subjects';
import { survivalOf } from './survival';
import { Checked, PoolsRef, SurvivalGoal, WorkloadRef } from './types';
import { GoalStatus, Outage, PlacementReport, RolloutOutcome, WorkloadReport } from '../../api/report';
import { isCustomRuleId, isRuleId, RuleId, RULES } from '../../api/rule-ids';
import { explainWorkload } from '../../report/explain';
import { goalRows, nameOf } from '../../report/facts';
import { table } from '../../report/terminal';
import { formatFindings } from '../../report/text';

interface Result {
  readonly pass: boolean;
  message(): string;
}

/** A workload of no replicas is checked for one pod, so its counts alone do not tell. */
const NOT_LANDING: readonly string[] = [
  'invalid-spec',
  'admission-refused',
  'unschedulable',
  'evicted-on-arrival',
] satisfies RuleId[];

/** jest shows the message only on a failure, so `pass` means that the test said `.not`. */
function result(pass: boolean, subject: string, claim: string, evidence: () => string): Result {
  return { pass, message: () => `Expected ${subject} ${pass ? 'not ' : ''}to ${claim}.\n\n${evidence()}`.trimEnd() };
}

function about(report: PlacementReport, workload: WorkloadReport, pass: boolean, claim: string): Result {
  return result(pass, nameOf(workload), claim, () => explainWorkload(report, workload));
}

function lands(
  { findings, acknowledged, baseline }: PlacementReport,
  { id, rejected, placed, replicas }: WorkloadReport,
): boolean {
  const refused = [...findings, ...acknowledged, ...(baseline?.held ?? [])].some(
    ({ workload, rule }) => workload === id && NOT_LANDING.includes(rule),
  );
  return !rejected && !refused && placed >= replicas;
}

function toSurvive(outage: Outage) {
  return (checked: Checked, ref: WorkloadRef, goal?: SurvivalGoal): Result => {
    const { report, workload, goals } = survivalOf(checked, ref, outage, goal);
    const { header, rows } = goalRows([{ ...workload, goals }]);
    const pass = goals.length > 0 && goals.every(({ status }) => status === GoalStatus.MET);
    const evidence = (): string =>
      [...(goals.length > 0 ? [...table([header, ...rows]), ''] : []), explainWorkload(report, workload)].join('\n');
    return result(pass, nameOf(workload), `survive the loss of any ${outage}`, evidence);
  };
}

/** Each takes one workload. */
const ofOne = {
  toLand(checked: Checked, ...refs: [WorkloadRef?]): Result {
    const report = reportOf(checked);
    // An argument that is undefined by mistake must not widen the claim.
    const workloads = refs.length > 0 ? [workloadOf(report, refs[0]!)] : report.workloads;
    if (workloads.length === 0) throw new Error('There are no workloads to check.');
    const stuck = workloads.filter((workload) => !lands(report, workload));
    const evidence = (): string =>
      (refs.length > 0 ? workloads : stuck).map((workload) => explainWorkload(report, workload)).join('\n\n');
    return result(stuck.length === 0, refs.length > 0 ? nameOf(workloads[0]) : 'every workload', 'land', evidence);
  },

  toLandOnlyOn(checked: Checked, ref: WorkloadRef, pools: PoolsRef): Result {
    const report = reportOf(checked);
    const [workload, names] = [workloadOf(report, ref), poolNamesOf(report, pools)];
    const confined = workload.eligiblePools.every((pool) => names.includes(pool));
    return about(report, workload, confined && lands(report, workload), `land, and only on ${names.join(' or ')}`);
  },

  toNeverLandOn(checked: Checked, ref: WorkloadRef, pools: PoolsRef): Result {
    const report = reportOf(checked);
    const [workload, names] = [workloadOf(report, ref), poolNamesOf(report, pools)];
    return about(
      report,
      workload,
      !workload.eligiblePools.some((pool) => names.includes(pool)),
      `be kept off ${names.join(' and ')}`,
    );
  },

  toRollOut(checked: Checked, ref: WorkloadRef): Result {
    const report = reportOf(checked);
    const workload = workloadOf(report, ref);
    if (!workload.rollout && lands(report, workload)) throw new Error(`${nameOf(workload)} has no rollout to check.`);
    return about(report, workload, workload.rollout === RolloutOutcome.COMPLETES, 'roll out');
  },

  toSurviveZoneLoss: toSurvive(Outage.ZONE),

  toSurviveNodeLoss: toSurvive(Outage.NODE),

  toHaveFinding(checked: Checked, rule: string, ...refs: [WorkloadRef?]): Result {
    if (!isRuleId(rule) && !isCustomRuleId(rule)) {
      throw new Error(`No rule has the id "${rule}". The rules are: ${Object.keys(RULES).join(', ')}.`);
    }
    const report = reportOf(checked);
    const ids = refs.length > 0 ? (partIdsOf(report, refs[0]!) ?? [workloadOf(report, refs[0]!).id]) : undefined;
    const workload = ids && workloadOf(report, ids[0]);
    const findings = report.findings.filter((finding) => !ids || ids.includes(finding.workload!));
    const matching = findings.filter((finding) => finding.rule === rule);
    const evidence = (): string =>
      formatFindings(matching.length > 0 ? matching : findings) || 'There are no findings.';
    return result(
      matching.length > 0,
      workload ? nameOf(workload) : 'the report',
      `have the finding ${rule}`,
      evidence,
    );
  },
};

/** What is claimed of an object with several groups of pods has to hold for each. */
function ofEachPart<Rest extends unknown[]>(
  matcher: (checked: Checked, ref: WorkloadRef, ...rest: Rest) => Result,
  needsCluster = false,
) {
  return (checked: Checked, ref: WorkloadRef, ...rest: Rest): Result => {
    const report = reportOf(checked);
    const results = (partIdsOf(report, ref) ?? [ref]).map((each) =>
      matcher(needsCluster ? checked : report, each, ...rest),
    );
    return results.find(({ pass }) => !pass) ?? results[0];
  };
}

/** For `expect.extend`. `PlacementMatchers` says what each asserts. */
export const matchers = {
  toLand: (checked: Checked, ...refs: [WorkloadRef?]): Result =>
    refs.length > 0 ? ofEachPart<[]>(ofOne.toLand)(checked, refs[0]!) : ofOne.toLand(checked),
  toLandOnlyOn: ofEachPart(ofOne.toLandOnlyOn),
  toNeverLandOn: ofEachPart(ofOne.toNeverLandOn),
  toRollOut: ofEachPart(ofOne.toRollOut),
  toSurviveZoneLoss: ofEachPart(ofOne.toSurviveZoneLoss, true),
  toSurviveNodeLoss: ofEachPart(ofOne.toSurviveNodeLoss, true),
  toHaveFinding: ofOne.toHaveFinding,
};
