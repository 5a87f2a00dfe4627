import { applyBaseline } from './baseline';
import { involvedIn } from './estimates';
import { evaluate } from './evaluate';
import { findingWriter, withHint } from './findings';
import { StepPhrasing } from './fix-text';
import { reportPools, reportSystemPods } from './pool-report';
import { reportWorkloads } from './workload-report';
import { advise } from '../advice';
import { Evidence } from '../advice/evidence';
import { Checked } from '../advice/problem';
import { Look, Pacing, Progress } from '../analysis/analysis';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
import { ClusterReading } from '../input/cluster';
import { unlessEmpty } from '../kube/collections';
import { Fingerprints } from '../rules/fingerprint';
import { isError } from '../rules/judgement';

/** What the library's own callers may add to a check. */
export interface CheckHooks {
  readonly onProgress?: Progress;
  readonly phrase?: StepPhrasing;
  readonly look?: Look;
  /** The cluster that the objects describe, if the caller has read it already. */
  readonly reading?: ClusterReading;
}

export function runCheck(
  objects: readonly unknown[],
  options: CheckOptions = {},
  { onProgress, phrase, look, reading }: CheckHooks = {},
): PlacementReport {
  const checked = check(objects, options, { onProgress, look }, reading);
  const { analysis, judged } = checked;
  const fingerprints = new Fingerprints(judged, objects, options);
  const { held, stale, hints } = applyBaseline(judged, options.baseline, fingerprints);
  const open = judged.filter((each) => each.acknowledgement === undefined && !held.has(each));
  if (open.some(isError)) onProgress?.('trying fixes');
  // There is no advice for any other finding, so its code need not be loaded.
  const advisable = open.filter((each) => isError(each) || each.workload);
  const advice = advisable.length > 0 ? advise(checked, advisable) : undefined;
  const write = findingWriter(checked, fingerprints, advice, phrase);
  return {
    ok: !open.some(isError),
    kubernetesVersion: `1.${analysis.model.minor}`,
    findings: open.map((each) => withHint(write(each), hints.get(each))),
    acknowledged: judged.filter(({ acknowledgement }) => acknowledgement !== undefined).map(write),
    baseline: options.baseline && { held: [...held].map(write), stale },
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

export function check(
  objects: readonly unknown[],
  options: CheckOptions,
  pacing: Pacing,
  reading?: ClusterReading,
): Checked {
  const { analysis, judged } = evaluate(objects, options, pacing, reading);
  return {
    objects,
    options,
    analysis,
    judged,
    evidence: new Evidence(analysis),
    recheck: (changed, effort) => check(changed, options, { effort }),
  };
}
