import { KnownFindings } from './known-findings';
import { Baseline, BaselineEntry } from '../api/baseline';
import { Severity } from '../api/finding';
import { PlacementReport } from '../api/report';
import { BASELINE_VERSION, writeBaseline } from '../input/baseline-file';
import { fileError } from '../input/files/source';
import { sortedBy } from '../kube/collections';
import { Fingerprints } from '../rules/fingerprint';
import { isError, Judged } from '../rules/judgement';

/** A baseline of a report's errors and warnings. A note fails nothing, so it stays in sight. */
export function baselineOf({ findings, baseline }: PlacementReport): Baseline {
  const entries = [...findings, ...(baseline?.held ?? [])]
    .filter(({ severity }) => severity !== Severity.INFO)
    .map(({ workload, rule, severity, fingerprint, workloads }): BaselineEntry => ({
      ...(workload && { workload }),
      rule,
      severity,
      fingerprint: fingerprint!,
      ...(workloads && { workloads }),
    }));
  return {
    version: BASELINE_VERSION,
    findings: sortedBy(entries, ({ workload = '', rule, fingerprint }) => [workload, rule, fingerprint]),
  };
}

/** @param report Of a check against the baseline that is at the path now, if there is one. */
export function replaceBaseline(path: string, report: PlacementReport): Baseline {
  // A `helm template` that failed leaves no workloads, and says nothing of their findings.
  if (report.workloads.length === 0 && report.baseline?.stale.length) {
    throw fileError(
      path,
      'the input holds no workloads, so the baseline is left as it is. To empty it, delete it first',
    );
  }
  const baseline = baselineOf(report);
  writeBaseline(path, baseline);
  return baseline;
}

interface BaselineEffect {
  readonly held: ReadonlySet<Judged>;
  readonly stale: BaselineEntry[];
  /** Why it does not hold a finding that it has an entry for. */
  readonly hints: ReadonlyMap<Judged, string>;
}

/** Which of a check's findings a baseline holds, and which of its entries match none. */
export function applyBaseline(
  judged: readonly Judged[],
  baseline: Baseline | undefined,
  fingerprints: Fingerprints,
): BaselineEffect {
  const entries = new KnownFindings(baseline?.findings ?? [], fingerprints);
  const held = new Set<Judged>();
  const hints = new Map<Judged, string>();
  for (const finding of baseline ? judged : []) {
    if (finding.acknowledgement !== undefined || finding.severity === Severity.INFO) continue;
    const { known, hint } = entries.recognise(finding);
    if (hint) {
      hints.set(finding, hint);
    } else if (isError(finding) && known?.severity === Severity.WARNING) {
      hints.set(finding, 'The baseline holds it only as a warning.');
    } else if (known) {
      held.add(finding);
    }
  }
  return { held, hints, stale: entries.unmatched() };
}

/** The report as it would be with the baseline that `baselineOf` makes of it. */
export function withAllHeld(report: PlacementReport): PlacementReport {
  const { findings, baseline } = report;
  const held = [...findings.filter(({ severity }) => severity !== Severity.INFO), ...(baseline?.held ?? [])];
  const notes = findings.filter(({ severity }) => severity === Severity.INFO);
  return { ...report, ok: true, findings: notes, baseline: { held, stale: [] } };
}
