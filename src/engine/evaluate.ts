import { checkCustomRules, customRules } from './custom-rules';
import { allowForEstimates } from './estimates';
import { analyse, Analysis, Pacing } from '../analysis/analysis';
import { isSeverity, unknownRule } from '../analysis/annotations';
import { Severity } from '../api/finding';
import { CheckOptions } from '../api/options';
import { isRuleId } from '../api/rule-ids';
import { checkBaseline } from '../input/baseline-file';
import { ClusterReading } from '../input/cluster';
import { ModelOptions, readModel } from '../input/model';
import { InputError } from '../kube/errors';
import { judge, Judged } from '../rules/judgement';

export interface Evaluation {
  readonly analysis: Analysis;
  readonly judged: readonly Judged[];
}

/** The whole check, short of looking for fixes and writing the report. */
export function evaluate(
  objects: readonly unknown[],
  options: CheckOptions & Pick<ModelOptions, 'skippedIntents' | 'namedPools'>,
  pacing: Pacing = {},
  reading?: ClusterReading,
): Evaluation {
  if (!Array.isArray(objects)) throw new InputError('The objects to check have to be an array of Kubernetes objects');
  checkRuleOptions(options);
  pacing.onProgress?.('reading objects');
  const model = readModel(objects, options, reading);
  const analysis = analyse(model, options.scenario, pacing);
  const judgeWithoutEstimates = () =>
    judge(
      analyse(readModel(objects, { ...options, omitsEstimates: true }), options.scenario, { effort: pacing.effort }),
      options,
    );
  const judged = judge(analysis, options, customRules(objects, analysis, options));
  return { analysis, judged: allowForEstimates(analysis, judged, options, judgeWithoutEstimates) };
}

/** Throws an `InputError` for a mistake in the options that bear on findings. */
function checkRuleOptions({ baseline, rules, severities }: CheckOptions): void {
  if (baseline) checkBaseline(baseline, 'options.baseline');
  checkCustomRules(rules);
  const customIds = rules?.map(({ id }) => id) ?? [];
  for (const [rule, severity] of Object.entries(severities ?? {})) {
    if (!isRuleId(rule) && !customIds.includes(rule)) {
      throw new InputError(`Cannot set a severity: ${unknownRule(rule, customIds)}`);
    }
    if (!isSeverity(severity)) {
      throw new InputError(
        `The severity of ${rule} is ${JSON.stringify(severity)}. Give one of ${Object.values(Severity).join(', ')}`,
      );
    }
  }
}
