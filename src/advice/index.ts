import { hintsFor } from './hints';
import { Checked, Problem, problemOf } from './problem';
import { TriedFix } from './step';
import { FEWEST_TRIALS_ALONE, MOST_TRIALS_ALONE, MOST_TRIALS_TOGETHER } from '../limits';
import { fixAlone } from './trials/alone';
import { fixTogether } from './trials/together';
import { Trials } from './trials/work';
import { isError, Judged } from '../rules/judgement';

export interface Advice {
  readonly fix?: TriedFix;
  readonly hints?: string[];
}

/**
 * For each finding, the near misses that point to its cause, and for an error a fix that was tried, or else what is
 * short.
 */
export function advise(checked: Checked, findings = checked.judged): Map<Judged, Advice> {
  const problems = findings
    .filter(({ acknowledgement }) => acknowledgement === undefined)
    .map((finding) => problemOf(finding, checked));
  const fixes = findFixes(
    checked,
    problems.filter(({ finding }) => isError(finding) && finding.index !== undefined),
  );
  return new Map(
    problems.map((problem) => {
      const fix = fixes.get(problem);
      const hints = [...(problem.finding.hints ?? []), ...hintsFor(problem, fix !== undefined)];
      return [problem.finding, { fix, hints: hints.length > 0 ? hints : undefined }];
    }),
  );
}

function findFixes(checked: Checked, errors: readonly Problem[]): ReadonlyMap<Problem, TriedFix | undefined> {
  if (errors.length === 0) return new Map();
  const trials = new Trials(checked);
  const { affordable } = trials;
  const each = Math.min(Math.floor(affordable / errors.length), MOST_TRIALS_ALONE);
  if (each < FEWEST_TRIALS_ALONE) return fixTogether(errors, trials, Math.min(affordable, MOST_TRIALS_TOGETHER));
  return new Map(errors.map((problem) => [problem, fixAlone(problem, trials, each)]));
}
