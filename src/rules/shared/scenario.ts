import { SNAPSHOT_CAVEAT } from './shortages';
import { Analysis, Outcome } from '../../analysis/analysis';
import { Severity } from '../../api/finding';
import { paragraph } from '../../kube/wording';
import { causeOf, notesOf } from '../../simulation/diagnosis';
import { Observation } from '../rule';

/** Says of a sentence that it holds after the scenario. */
export function onceItHappens({ scenario }: Analysis, sentence: string): string {
  return `Once ${scenario!.report.description}, ${sentence[0].toLowerCase()}${sentence.slice(1)}`;
}

/** Whether the scenario leaves it short of pods, which makes any other finding about the event a repeat. */
export function isStranded({ workload }: Outcome, { scenario }: Analysis): boolean {
  return scenario?.workloads.get(workload)?.stranding !== undefined;
}

/**
 * The workloads of which the scenario lets no new pod land. For one that is updated that is a stall, and for any other
 * it falls to `unschedulable`.
 */
export function lockouts(rule: 'rollout-stalls' | 'unschedulable', analysis: Analysis): Observation[] {
  return analysis.outcomes.flatMap(({ workload, lockout, update }) => {
    if (!lockout || (update?.stall !== undefined) !== (rule === 'rollout-stalls')) return [];
    const { diagnosis, isLasting, mayBeCured } = lockout;
    const sentences = [
      onceItHappens(analysis, `No new pod of it can land${update?.stall ? ', so its next update stalls' : ''}.`),
      causeOf(diagnosis),
      mayBeCured ? SNAPSHOT_CAVEAT : !isLasting && 'That ends when the event does.',
    ];
    return [
      {
        workload,
        message: paragraph(sentences),
        severity: isLasting && !mayBeCured ? undefined : Severity.WARNING,
        pools: notesOf(diagnosis),
      },
    ];
  });
}
