import { Outcome } from '../../analysis/analysis';
import { FieldChange } from '../../api/finding';
import { isDaemon, Workload } from '../../input/workload';
import { isControlPlane } from '../../kube/control-plane';
import { InputError } from '../../kube/errors';
import { counted } from '../../kube/wording';
import { TRIAL_EFFORT } from '../../limits';
import { isError, Judged } from '../../rules/judgement';
import { withChanges } from '../changes';
import { Checked, Problem } from '../problem';
import { Proposal } from '../proposal';
import { trespasses } from '../reserved';
import { picksMachinesUnderLimits } from '../room';
import { TriedFix } from '../step';

/** The check of an input with some changes made, held against the check without them. */
export class Trial {
  /** Undefined if the options no longer make sense, as when the node to drain is no longer launched. */
  public static of(before: Checked, changes: readonly FieldChange[]): Trial | undefined {
    const objects = withChanges(before.objects, changes);
    try {
      return new Trial(before, before.recheck(objects, TRIAL_EFFORT));
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** The errors that are new, and the findings of workloads that used to land for sure and no longer do. */
  public readonly harms: readonly Judged[];
  private readonly remaining: ReadonlyMap<string, Judged>;

  private constructor(
    before: Checked,
    public readonly after: Checked,
  ) {
    const known = new Set(before.judged.filter(isError).flatMap(identitiesOf));
    const isNewlyShort = ({ rule, workload }: Judged) =>
      rule === 'order-dependent' && !before.analysis.outcomeOf(workload)?.shortage && !this.lands(workload);
    this.harms = after.judged.filter((each) =>
      isError(each) ? !identitiesOf(each).every((key) => known.has(key)) : isNewlyShort(each),
    );
    // A warning that stood beside an error, as for another goal of the workload, is not what remains of that error.
    const warned = new Set(before.judged.filter((each) => !isError(each)).map(detailedIdentityOf));
    const left = after.judged.filter((each) => isError(each) || !warned.has(detailedIdentityOf(each)));
    this.remaining = new Map(left.reverse().flatMap((each) => identitiesOf(each).map((key) => [key, each] as const)));
  }

  /** Whether the finding is gone at every severity, without the workload having got onto nodes that are not for it. */
  public removes(problem: Problem): boolean {
    return !this.remainderOf(problem) && !this.opensReservedNodes(problem);
  }

  public remainderOf({ finding }: Problem): Judged | undefined {
    return identitiesOf(finding)
      .map((key) => this.remaining.get(key))
      .find(Boolean);
  }

  /** Whether the finding is gone, and every workload that the proposal is meant for lands whatever the order. */
  public cures(problem: Problem, { serves = [] }: Proposal): boolean {
    const { fellows = [] } = problem.finding;
    return this.removes(problem) && [problem.workload, ...fellows, ...serves].every((workload) => this.lands(workload));
  }

  /** Which machines a pool launches is the autoscaler's to get right, so a placement within its limits is enough. */
  private lands(workload: Workload | undefined): boolean {
    const { analysis } = this.after;
    const shortage = analysis.outcomeOf(workload)?.shortage;
    if (shortage?.certainty !== 'order') return !shortage || shortage.certainty === 'queued';
    return shortage.diagnosis.pools.some(
      ({ pool, isCapped }) =>
        isCapped && picksMachinesUnderLimits(analysis.simulation.groups.find(({ name }) => name === pool)!),
    );
  }

  /** @param company The other fixes that were tried with it. */
  public fixFor(problem: Problem, { steps, isEstimate }: Proposal, company = 0): TriedFix {
    const others = company === 1 ? 'the other fix' : `the ${company} other fixes`;
    const caveats = `${company > 0 ? `, together with ${others}` : ''}${isEstimate ? '; the size is an estimate' : ''}`;
    return { steps, outcome: this.outcomeFor(problem) + caveats };
  }

  /** What the check showed, such as `all 4 land`. */
  private outcomeFor({ finding: { rule, underScenario, fellows = [] }, workload }: Problem): string {
    const { analysis } = this.after;
    const outcome = analysis.outcomeOf(workload);
    if (rule === 'drain-blocked') {
      return analysis.scenario?.report.drainCompletes ? 'the drain finishes' : 'its pods can be evicted';
    }
    if (rule === 'rollout-stalls') return 'its update finishes';
    if (rule === 'outage-not-survived') return 'its goal is met';
    if (!outcome?.set) return rule === 'invalid-spec' ? 'the field is accepted' : 'its pods are admitted';
    if (underScenario) return `none is stranded once ${analysis.scenario!.report.description}`;
    const isLuck = [workload, ...fellows].some((each) => analysis.outcomeOf(each)?.shortage?.certainty === 'order');
    const others = fellows.length > 0 ? `, as do the pods of ${counted(fellows.length, 'other workload')}` : '';
    return `${describeLanding(outcome)}${others}${isLuck ? ', if the pool picks its machines well' : ''}`;
  }

  private opensReservedNodes({ finding, workload }: Problem): boolean {
    const { analysis } = this.after;
    const set = analysis.outcomeOf(workload)?.set;
    // What is written in a workload that is refused says nothing sure about where it could go.
    if (!set || workload?.status !== 'admitted') return false;
    const named = analysis.model.namedPools.get(workload.index) ?? [];
    const opened = analysis.eligibility
      .of(set)
      .filter(({ group }) => !named.some(({ name, isAvoided }) => name === group.name && !isAvoided))
      .map(({ node }) => node)
      .filter((node) => trespasses(workload.spec, node));
    return finding.rule === 'device-plugin-blocked' ? opened.some(isControlPlane) : opened.length > 0;
  }
}

/** What a finding is about, in a form that holds from one check to the next. */
export function subjectOf({ workload, index }: Judged): string {
  return workload?.id ?? `${index}`;
}

/** An object has one finding for each field that is refused, and otherwise counts as having one for each rule. */
function identityOf(finding: Judged): string {
  return `${finding.rule} ${subjectOf(finding)} ${finding.rule === 'invalid-spec' ? finding.field : ''}`;
}

function detailedIdentityOf(finding: Judged): string {
  return [identityOf(finding), finding.field, finding.aspect, finding.underScenario].join();
}

/** A shortage is the same one whichever of its workloads it happens to leave short. */
function identitiesOf(finding: Judged): string[] {
  const { workload, fellows = [], shared } = finding;
  const involved = shared ? new Set([workload!, ...fellows, ...shared.workloads]) : undefined;
  return involved && involved.size > 1 ? Array.from(involved, ({ id }) => `shortage ${id}`) : [identityOf(finding)];
}

function describeLanding({ workload, wanted, nodes: { length: placed } }: Outcome): string {
  if (isDaemon(workload)) return `it runs on ${placed === 1 ? 'its node' : `all ${placed} of its nodes`}`;
  if (placed < wanted) return `${placed} of its ${wanted} pods can run at once`;
  return placed > 1 ? `all ${placed} land` : 'it lands';
}
