import { deviceMisses } from './devices';
import { handleMisses } from './handles';
import { labelMisses } from './labels';
import { nameMisses } from './names';
import { NearMiss } from './near-miss';
import { podTermMisses } from './pod-terms';
import { quantityMisses } from './quantities';
import { shortfallOf } from './shortfall';
import { tolerationMisses } from './tolerations';
import { isError } from '../../rules/judgement';
import { isAboutWorkload, Problem, WorkloadProblem } from '../problem';

const MOST_HINTS = 5;
const FINDERS = [handleMisses, labelMisses, tolerationMisses, podTermMisses, nameMisses, quantityMisses, deviceMisses];

export function nearMissesOf(problem: WorkloadProblem): NearMiss[] {
  return FINDERS.flatMap((find) => find(problem));
}

/** The near misses, and for an error that has no fix, what is short and by how much. */
export function hintsFor(problem: Problem, isFixed: boolean): string[] {
  if (!isAboutWorkload(problem)) return [];
  const misses = new Set(nearMissesOf(problem).map(({ hint }) => hint));
  return [...[...misses].slice(0, MOST_HINTS), ...(isFixed || !isError(problem.finding) ? [] : shortfallOf(problem))];
}
