import { Observation, Rule } from './rule';
import { Acknowledgement, annotationField, Annotations } from '../analysis/annotations';
import { AnyRuleId, isRuleId } from '../api/rule-ids';
import { groupBy } from '../kube/collections';

/** An acknowledgement on a chart is written on each of its objects, so those with one rule and reason count as one. */
export function unusedAcknowledgements(
  { byIndex }: Annotations,
  used: ReadonlySet<Acknowledgement>,
  rules: readonly Rule[],
): Observation[] {
  const hasRun = (rule: AnyRuleId) => isRuleId(rule) || rules.some(({ id }) => id === rule);
  const all = [...byIndex].flatMap(([index, { acknowledgements }]) =>
    // Only synth can find a skipped intent, so in a check of its output that acknowledgement would always seem unused.
    acknowledgements
      .filter(({ intended, rule }) => !intended && hasRun(rule) && rule !== 'intent-skipped')
      .map((each) => ({ index, each })),
  );
  return [...groupBy(all, ({ each }) => `${each.rule} ${each.reason}`).values()]
    .filter((copies) => !copies.some(({ each }) => used.has(each)))
    .map(([{ index, each }]) => ({
      index,
      cause: `${each.rule} ${each.reason}`,
      field: annotationField(each.key),
      message: `${each.rule} is acknowledged (${JSON.stringify(each.reason)}), but there is no such finding. Remove the acknowledgement.`,
    }));
}
