import { involvedIn } from './estimates';
import { evaluate } from './evaluate';
import { describeSteps, StepPhrasing } from './fix-text';
import { reportPools, reportSystemPods } from './pool-report';
import { reportWorkloads } from './workload-report';
import { advise } from '../advice';
import { Evidence } from '../advice/evidence';
import { Checked } from '../advice/problem';
import { changesOf } from '../advice/step';
import { Pacing, Progress } from '../analysis/analysis';
import { Finding } from '../api/finding';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
import { objectIdOf } from '../input/inventory';
import { unlessEmpty } from '../kube/collections';
import { withFingerprints } from '../rules/fingerprint';
import { isError, toFinding } from '../rules/judgement';

/** What the library's own callers may add to a check. */
export interface CheckHooks {
  readonly onProgress?: Progress;
  readonly phrase?: StepPhrasing;
}

export function runCheck(
  objects: readonly unknown[],
  options: CheckOptions = {},
  { onProgress, phrase }: CheckHooks = {},
): PlacementReport {
  const checked = check(objects, options, { onProgress });
  const { analysis, judged } = checked;
  if (judged.some(isError)) onProgress?.('trying fixes');
  const advice = advise(checked);
  const defaultNamespace = options.defaultNamespace || 'default';
  const findings = withFingerprints(judged, objects, defaultNamespace).map((each, at): Finding => {
    const { fix, hints } = advice.get(judged[at]) ?? { hints: each.hints };
    const context = { objects, origins: options.origins, index: each.index };
    return {
      ...toFinding(each, options),
      fingerprint: each.fingerprint,
      hints: unlessEmpty(hints),
      fix: fix && {
        description: describeSteps(fix.steps, context, phrase),
        outcome: fix.outcome,
        changes: changesOf(fix).map((change) => ({
          ...change,
          objectId: objectIdOf(objects[change.objectIndex], defaultNamespace),
        })),
      },
    };
  });
  return {
    ok: !judged.some(isError),
    kubernetesVersion: `1.${analysis.model.minor}`,
    findings: findings.filter(({ acknowledgement }) => acknowledgement === undefined),
    acknowledged: findings.filter(({ acknowledgement }) => acknowledgement !== undefined),
    workloads: reportWorkloads(
      analysis,
      options,
      new Set(judged.filter(({ restsOnEstimate }) => restsOnEstimate).flatMap(involvedIn)),
    ),
    pools: reportPools(analysis.simulation),
    systemPods: reportSystemPods(analysis.simulation),
    scenario: analysis.scenario?.report,
    skippedChecks: unlessEmpty([...analysis.skippedChecks]),
  };
}

function check(objects: readonly unknown[], options: CheckOptions, pacing: Pacing): Checked {
  const { analysis, judged } = evaluate(objects, options, pacing);
  return {
    objects,
    options,
    analysis,
    judged,
    evidence: new Evidence(analysis),
    recheck: (changed, effort) => check(changed, options, { effort }),
  };
}
