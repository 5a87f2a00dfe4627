import { Flags, FlagSpecs } from './flags';
import { Output } from './output';
import { Baseline } from '../api/baseline';
import { PlacementReport } from '../api/report';
import { replaceBaseline, withAllHeld } from '../engine/baseline';
import { readBaseline, readOldBaseline } from '../input/baseline-file';
import { InputError } from '../kube/errors';
import { counted } from '../kube/wording';

export const BASELINE_FLAGS: FlagSpecs = {
  baseline: { value: 'FILE', help: 'Fail only on findings that this file does not hold' },
  'update-baseline': {
    help: 'Write the errors and warnings to the file of --baseline, whole or not at all, and exit 0',
  },
};

export function baselineFrom(flags: Flags): Baseline | undefined {
  const path = flags.value('baseline');
  if (path === '-') throw new InputError('--baseline takes a file, and not standard input.');
  if (!flags.has('update-baseline')) return path === undefined ? undefined : readBaseline(path);
  if (path === undefined) throw new InputError('--update-baseline needs the file to write: --baseline FILE');
  return readOldBaseline(path);
}

/** Writes the baseline if the flags ask for that. Returns the report as it then stands. */
export function updateBaseline(report: PlacementReport, flags: Flags, output: Output): PlacementReport {
  if (!flags.has('update-baseline')) return report;
  const path = flags.value('baseline')!;
  const dropped = report.baseline?.stale.length ?? 0;
  const baseline = replaceBaseline(path, report);
  const added = baseline.findings.length - (report.baseline?.held.length ?? 0);
  output.note(`Wrote ${counted(baseline.findings.length, 'finding')} to ${path}: ${added} new, ${dropped} dropped.`);
  return withAllHeld(report);
}
