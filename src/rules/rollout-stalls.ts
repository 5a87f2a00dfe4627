import { Observation, Rule } from './rule';
import { lockouts, onceItHappens } from './shared/scenario';
import { SNAPSHOT_CAVEAT } from './shared/shortages';
import { Analysis, Outcome } from '../analysis/analysis';
import { Severity } from '../api/finding';
import { paragraph } from '../kube/wording';
import { causeOf, notesOf } from '../simulation/diagnosis';

export const rolloutStalls: Rule = {
  id: 'rollout-stalls',
  check: (analysis) => [
    ...analysis.outcomes.flatMap((outcome) => stallOf(outcome, analysis) ?? []),
    ...lockouts('rollout-stalls', analysis),
  ],
};

function stallOf(outcome: Outcome, analysis: Analysis): Observation | undefined {
  const { workload, wanted, update, beforeEvent, lockout } = outcome;
  if (!update?.stall) return undefined;
  const { updated, pace, blockedOn, diagnosis, certainty } = update.stall;
  const isProved = certainty === 'proved';
  if (lockout && !isProved) return undefined;
  const isNew = beforeEvent !== undefined && !beforeEvent.update?.stall;
  const headline = isProved ? 'Its next update never finishes.' : 'Its next update may never finish.';
  const sentences = [
    isNew ? onceItHappens(analysis, headline) : headline,
    `With ${pace.description}, new pod ${updated + 1} of ${wanted} has to start before ${pace.unavailable > 0 ? 'another' : 'an'} old one may go,`,
    blockedOn ? `and it needs the place of the old pod on ${blockedOn}.` : 'and it cannot.',
    causeOf(diagnosis),
    certainty === 'snapshot' ? SNAPSHOT_CAVEAT : !isProved && 'It depends on where the pods happen to be.',
  ];
  return {
    workload,
    message: paragraph(sentences),
    severity: isProved ? undefined : Severity.WARNING,
    pools: notesOf(diagnosis),
    proved: isProved,
  };
}
