import { Analysis } from '../analysis/analysis';
import { Severity } from '../api/finding';
import { CheckOptions } from '../api/options';
import { isRuleId } from '../api/rule-ids';
import { namesOf } from '../input/platform/system-pods';
import { sortedBy } from '../kube/collections';
import { own } from '../kube/labels';
import { listed } from '../kube/wording';
import { isError, Judged } from '../rules/judgement';

/**
 * Makes a warning of each error that goes away once the estimated system pods are left out.
 * @param judgeWithout The findings of the same check without those pods.
 */
export function allowForEstimates(
  { model, annotations }: Analysis,
  judged: readonly Judged[],
  { severities }: CheckOptions,
  judgeWithout: () => readonly Judged[],
): readonly Judged[] {
  const estimates = [...model.systemPods.counted].filter(({ isEstimate }) => isEstimate);
  const mayYield = (finding: Judged) =>
    isError(finding) &&
    isRuleId(finding.rule) &&
    finding.workload?.status === 'admitted' &&
    (annotations.of(finding.index)?.severities.get(finding.rule) ?? own(severities, finding.rule)) === undefined;
  if (estimates.length === 0 || !judged.some(mayYield)) return judged;
  const failing = new Set(judgeWithout().filter(isError).flatMap(involvedIn));
  const overcounted = namesOf(estimates.filter(({ isOvercounted }) => isOvercounted));
  const without = `it does not happen without ${listed(namesOf(estimates))}.`;
  const caveat =
    overcounted.length === 0
      ? `This rests on an estimate of the platform's own pods: ${without}`
      : `This rests on an estimate of the system pods: ${without} Every new node of a pool is given ${listed(overcounted)}, ` +
        'though the zone or a label chosen at launch decides what runs there.';
  const softened = judged.map((finding) =>
    mayYield(finding) && !involvedIn(finding).some((id) => failing.has(id))
      ? {
          ...finding,
          severity: Severity.WARNING,
          proved: finding.proved && false,
          restsOnEstimate: true,
          message: `${finding.message} ${caveat}`,
        }
      : finding,
  );
  return sortedBy(softened, ({ severity }) => [Number(severity !== Severity.ERROR)]);
}

/** The ids of the workloads that a finding speaks for. */
export function involvedIn({ workload, fellows = [], shared }: Judged): string[] {
  return [...(workload ? [workload] : []), ...fellows, ...(shared?.workloads ?? [])].map(({ id }) => id);
}
