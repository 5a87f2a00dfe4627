import { Check } from './checks';
import { ofGoals, ofLanding, ofPools, ofRollout } from './evidence';
import { checkFor, partsOf, poolNamesOf } from './subjects';
import { survivalOf } from './survival';
import { Checked, PoolsRef, SurvivalGoal, WorkloadRef } from './types';
import { GoalStatus, Outage, RolloutOutcome, WorkloadReport } from '../../api/report';
import { isCustomRuleId, isRuleId, RULES } from '../../api/rule-ids';
import { everyFindingIn, findingsAbout, nameOf, NOT_LANDING } from '../../report/facts';
import { formatFindings } from '../../report/text';

interface Result {
  readonly pass: boolean;
  message(): string;
}

/** jest shows the message only on a failure, so `pass` means that the test said `.not`. */
function result(pass: boolean, subject: string, claim: string, evidence: () => string): Result {
  return { pass, message: () => `Expected ${subject} ${pass ? 'not ' : ''}to ${claim}.\n\n${evidence()}`.trimEnd() };
}

function lands({ report }: Check, { id, rejected, placed, replicas }: WorkloadReport): boolean {
  const refused = everyFindingIn(report).some(
    ({ workload, rule }) => workload === id && NOT_LANDING.some((each) => each === rule),
  );
  return !rejected && !refused && placed >= replicas;
}

/** What is claimed of an object with several groups of pods has to hold for each. */
function ofEachPart<Rest extends unknown[]>(
  matcher: (check: Check, workload: WorkloadReport, ...rest: Rest) => Result,
) {
  return (checked: Checked, ref: WorkloadRef, ...rest: Rest): Result => {
    const check = checkFor(checked);
    const results = partsOf(check.report, ref).map((workload) => matcher(check, workload, ...rest));
    return results.find(({ pass }) => !pass) ?? results[0];
  };
}

const toLand = ofEachPart((check, workload) =>
  result(lands(check, workload), nameOf(workload), 'land', () => ofLanding(check, workload)),
);

function toLandAll(check: Check): Result {
  const { workloads } = check.report;
  if (workloads.length === 0) throw new Error('There are no workloads to check.');
  const stuck = workloads.filter((workload) => !lands(check, workload));
  const evidence = (): string => stuck.map((workload) => ofLanding(check, workload)).join('\n\n');
  return result(stuck.length === 0, 'every workload', 'land', evidence);
}

function toSurvive(lost: Outage) {
  return ofEachPart((check, workload, asked?: SurvivalGoal & { readonly spot?: boolean }) => {
    const { spot, ...rest } = asked ?? {};
    if (spot && lost !== Outage.NODE) throw new Error('Spot nodes are lost in every zone. Use toSurviveNodeLoss.');
    const outage = spot ? Outage.SPOT : lost;
    // `spot` alone only says what is lost, and leaves the declared goals to count.
    const goal = spot !== undefined && Object.keys(rest).length === 0 ? undefined : asked;
    const { goals, evidence } = survivalOf(check, workload, outage, goal);
    const pass = goals.length > 0 && goals.every(({ status }) => status === GoalStatus.MET);
    return result(pass, nameOf(workload), `survive the loss of ${spot ? 'all spot nodes' : `any ${outage}`}`, () =>
      goals.length > 0 ? ofGoals(evidence(), workload, goals) : ofLanding(check, workload),
    );
  });
}

/** For `expect.extend`. `PlacementMatchers` says what each asserts. */
export const matchers = {
  // An argument that is undefined by mistake must not widen the claim.
  toLand: (checked: Checked, ...refs: [WorkloadRef?]): Result =>
    refs.length > 0 ? toLand(checked, refs[0]!) : toLandAll(checkFor(checked)),

  toLandOnlyOn: ofEachPart((check, workload, pools: PoolsRef) => {
    const names = poolNamesOf(check.report, pools);
    const others = workload.eligiblePools.filter((pool) => !names.includes(pool));
    const closed = names.filter((pool) => !workload.eligiblePools.includes(pool));
    const isLanding = lands(check, workload);
    return result(isLanding && others.length === 0, nameOf(workload), `land, and only on ${names.join(' or ')}`, () =>
      isLanding ? ofPools(check, workload, [...others, ...closed]) : ofLanding(check, workload),
    );
  }),

  toNeverLandOn: ofEachPart((check, workload, pools: PoolsRef) => {
    const names = poolNamesOf(check.report, pools);
    const open = names.filter((pool) => workload.eligiblePools.includes(pool));
    return result(open.length === 0, nameOf(workload), `be kept off ${names.join(' and ')}`, () =>
      ofPools(check, workload, open.length > 0 ? open : names),
    );
  }),

  toRollOut: ofEachPart((check, workload) => {
    const { rollout } = workload;
    if (!rollout && lands(check, workload)) throw new Error(`${nameOf(workload)} has no rollout to check.`);
    return result(rollout === RolloutOutcome.COMPLETES, nameOf(workload), 'roll out', () =>
      rollout ? ofRollout(check, workload) : ofLanding(check, workload),
    );
  }),

  toSurviveZoneLoss: toSurvive(Outage.ZONE),

  toSurviveNodeLoss: toSurvive(Outage.NODE),

  toHaveFinding(checked: Checked, rule: string, ...refs: [WorkloadRef?]): Result {
    if (!isRuleId(rule) && !isCustomRuleId(rule)) {
      throw new Error(`No rule has the id "${rule}". The rules are: ${Object.keys(RULES).join(', ')}.`);
    }
    const { report } = checkFor(checked);
    const parts = refs.length > 0 ? partsOf(report, refs[0]!) : undefined;
    const findings = parts
      ? [...new Set(parts.flatMap((part) => findingsAbout(part, report.findings)))]
      : report.findings;
    const matching = findings.filter((finding) => finding.rule === rule);
    const evidence = (): string =>
      formatFindings(matching.length > 0 ? matching : findings) || 'There are no findings.';
    return result(matching.length > 0, parts ? nameOf(parts[0]) : 'the report', `have the finding ${rule}`, evidence);
  },
};
