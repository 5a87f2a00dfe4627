import { subjectOf, Trial } from './trial';
import { Trials } from './work';
import { Analysis, Outcome } from '../../analysis/analysis';
import { Workload } from '../../input/workload';
import { groupBy, memo } from '../../kube/collections';
import { MOST_ALTERNATIVES } from '../../limits';
import { dynamicResources } from '../../scheduler/filters/dynamic-resources';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { Checked, Pending, Problem } from '../problem';
import { Proposal, rungOf } from '../proposal';
import { proposalsFor } from '../proposers';
import { changesOf, Step, TriedFix } from '../step';

type Picks = ReadonlyMap<Problem, Proposal>;

/** Proposals that were all applied in one check, cured their problems and did no harm. */
interface Success {
  readonly picks: Picks;
  readonly trial: Trial;
}

/**
 * Tries a proposal for every problem in one check, and in further rounds the next one for those that failed.
 * What is offered is exactly what was changed in a round that did no harm.
 */
export function fixTogether(batch: readonly Problem[], trials: Trials, rounds: number): Map<Problem, TriedFix> {
  const rivals = rivalsIn(batch);
  const queues = new Map(batch.map((problem) => [problem, queueFor({ ...problem, batch }, rivals.has(problem))]));
  const nextOf = (problems: readonly Problem[]) =>
    problems.flatMap((problem): [Problem, Proposal][] => {
      const { done, value } = queues.get(problem)!.next();
      return done ? [] : [[problem, value]];
    });

  let best: Success | undefined;
  let picks = withoutClashes(nextOf(batch));
  for (let left = rounds; left > 0 && picks.size > (best?.picks.size ?? 0); left--) {
    const trial = tryAll(picks.values(), trials);
    const winners = trial ? winnersOf(picks, trial, trials.checked) : new Map<Problem, Proposal>();
    if (trial?.harms.length === 0 && new Set(winners.values()).size === new Set(picks.values()).size) {
      best = { picks: winners, trial };
    }
    const losers = [...picks.keys()].filter((problem) => !winners.has(problem));
    const mustConfirm = left === 2 && winners.size > (best?.picks.size ?? 0);
    picks = withoutClashes([...winners, ...(mustConfirm ? [] : nextOf(losers))]);
  }
  return best ? fixesOf(withoutNeedless(best, trials)) : new Map();
}

function tryAll(proposals: Iterable<Proposal>, trials: Trials): Trial | undefined {
  return trials.of([...new Set(proposals)].flatMap(changesOf));
}

/** Whether it changes a pool or a quota, which others gain by too. */
function isShared({ finding }: Problem, { steps }: Proposal): boolean {
  return steps.every(({ objectIndex }) => objectIndex !== finding.index);
}

/**
 * The problems that are short of the same room only because of each other. A change to any one's workload may cure the
 * rest, and it would take a trial for each to tell which are needed.
 */
function rivalsIn(batch: readonly Problem[]): Set<Problem> {
  const crowded = batch.filter(
    ({ pending, outcome, finding, analysis }) =>
      pending &&
      (finding.underScenario || (pending.atRest && !failsAlone(outcome!) && !outcome!.workload.transient)) &&
      isStoppedByRoom(pending) &&
      analysis.eligibility.of(pending.set).length > 0,
  );
  const byPool = groupBy(crowded, ({ pending }) => pending!.diagnosis.pools[0]?.pool);
  return new Set([...byPool.values()].filter(({ length }) => length > 1).flat());
}

function failsAlone({ workload, shortage }: Outcome): boolean {
  return shortage?.proof?.workloads.every((each) => each === workload) ?? false;
}

function isStoppedByRoom({ diagnosis: { quota, pools } }: Pending): boolean {
  return (
    quota !== undefined ||
    pools.some(
      ({ filters, isCapped }) =>
        isCapped || filters.includes(nodeResourcesFit.name) || filters.includes(dynamicResources.name),
    )
  );
}

/** There is no bisecting here, so a size that is not enough is followed by one that is a quarter larger. */
function* queueFor(problem: Problem, isRival: boolean): Generator<Proposal, void> {
  for (const proposal of proposalsFor(problem)) {
    if (isRival && !isShared(problem, proposal)) continue;
    yield proposal;
    const { ladder } = proposal;
    if (ladder && ladder.most > ladder.estimate) {
      yield rungOf(ladder, Math.min(ladder.most, Math.ceil(ladder.estimate * 1.25)));
    }
  }
}

/**
 * More room for one workload may be all that another lacked. So this leaves out the changes to workloads, and then each
 * pool that is not its workloads' only one, and drops what turns out not to be needed.
 */
function withoutNeedless(success: Success, trials: Trials): Success {
  const proposalsOf = (test: (problem: Problem, proposal: Proposal) => boolean) =>
    new Set([...success.picks].filter((pick) => test(...pick)).map(([, proposal]) => proposal));
  const shared = proposalsOf(isShared);
  const own = proposalsOf((problem, proposal) => problem.pending !== undefined && !shared.has(proposal));
  const optional = proposalsOf(
    ({ pending }, proposal) =>
      shared.has(proposal) && (pending?.diagnosis.pools.filter(({ isCapped }) => isCapped).length ?? 0) > 1,
  );
  return [own, ...[...optional].slice(0, MOST_ALTERNATIVES).map((proposal) => new Set([proposal]))].reduce(
    (sofar, omitted) => without(omitted, shared, sofar, trials) ?? sofar,
    success,
  );
}

/** Gives the problems that are cured without their own proposal a shared one. Undefined if there are none. */
function without(
  omitted: ReadonlySet<Proposal>,
  shared: ReadonlySet<Proposal>,
  { picks }: Success,
  trials: Trials,
): Success | undefined {
  const kept = [...new Set(picks.values())].filter((proposal) => !omitted.has(proposal));
  const standIns = kept.filter((proposal) => shared.has(proposal));
  const bare = omitted.size > 0 && standIns.length > 0 ? tryAll(kept, trials) : undefined;
  if (!bare) return undefined;
  const standInFor = ({ workload }: Problem) => {
    const pools = poolsOf(workload, bare.after.analysis);
    const isForItsPool = ({ gist }: Step) => gist?.type === 'size-pool' && pools.includes(gist.pool);
    return standIns.find(({ steps }) => steps.some(isForItsPool)) ?? standIns[0];
  };
  const fewer = new Map(
    Array.from(picks, ([problem, proposal]) => [
      problem,
      omitted.has(proposal) && bare.cures(problem, proposal) ? standInFor(problem) : proposal,
    ]),
  );
  if ([...picks].every(([problem, proposal]) => fewer.get(problem) === proposal)) return undefined;
  const trial = tryAll([...kept, ...fewer.values()], trials);
  const holds = trial?.harms.length === 0 && [...fewer].every((pick) => trial.cures(...pick));
  return holds ? { picks: fewer, trial } : undefined;
}

/** Problems that would change the same workload, pool or quota share the first one's proposal. */
function withoutClashes(picks: readonly [Problem, Proposal][]): Picks {
  const byTarget = new Map<string, Proposal>();
  return new Map(
    picks.map(([problem, proposal]) => {
      const [{ objectIndex, path }] = changesOf(proposal);
      const place = path.slice(0, path.findIndex((key) => /^\d+$/.test(key)) + 1);
      return [
        problem,
        memo(byTarget, `${objectIndex} ${objectIndex === problem.finding.index ? '' : place}`, () => proposal),
      ];
    }),
  );
}

/** If the trial harms a workload that it did not change, every change that put pods in that one's pools is blamed. */
function winnersOf(picks: Picks, trial: Trial, before: Checked): Picks {
  const changed = new Set([...picks.keys()].map(({ finding }) => subjectOf(finding)));
  const harms = groupBy(trial.harms, subjectOf);
  const crowded = new Set(
    trial.harms
      .filter((harm) => !changed.has(subjectOf(harm)))
      .flatMap(({ workload }) => poolsOf(workload, before.analysis)),
  );
  return new Map(
    [...picks].filter(
      ([problem, proposal]) =>
        trial.cures(problem, proposal) &&
        !harms.has(subjectOf(problem.finding)) &&
        !poolsOf(problem.workload, trial.after.analysis).some((pool) => crowded.has(pool)),
    ),
  );
}

function poolsOf(workload: Workload | undefined, analysis: Analysis): string[] {
  return analysis.outcomeOf(workload)?.set?.running.map(({ node }) => node!.group.name) ?? [];
}

function fixesOf({ picks, trial }: Success): Map<Problem, TriedFix> {
  const company = new Set(picks.values()).size - 1;
  return new Map(Array.from(picks, ([problem, proposal]) => [problem, trial.fixFor(problem, proposal, company)]));
}
