import { arrivals, goneRows, poolRows, pricesOf, summarize, workloadRows } from './facts';
import { PlacementDiff } from '../../api/diff';
import { printable } from '../../kube/printable';
import { paint, TextOptions } from '../terminal';
import { formatFindings } from '../text';
import { formatRows } from '../whole-text';

/** Nothing is cut short. What is new comes last, where it is still on the screen. */
export function formatDiff(diff: PlacementDiff, options: TextOptions = {}): string {
  return [
    formatRows(workloadRows(diff), options),
    [formatRows(poolRows(diff), options), printable(pricesOf(diff))].filter(Boolean).join('\n'),
    formatRows(goneRows(diff), options),
    ...arrivals(diff).map(
      ({ title, findings }) => `${paint('bold', title.toUpperCase(), options)}\n${formatFindings(findings, options)}`,
    ),
    paint(diff.ok ? 'green' : 'red', summarize(diff), options),
  ]
    .filter(Boolean)
    .join('\n\n');
}
