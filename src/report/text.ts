import { Details, Fold, folded } from './fold';
import { labelled, paint, Style, table, TextOptions } from './terminal';
import { countSubjects, describeSubject, describeWorkload } from './words';
import { Finding, Severity } from '../api/finding';
import { PlacementReport } from '../api/report';
import { printable } from '../kube/printable';
import { counted, listed } from '../kube/wording';

const SEVERITY_STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };

/** Each finding as a headline, the numbers and the fix, with a blank line between. Those with one cause share one. */
export function formatFindings(findings: readonly Finding[], options: TextOptions = {}): string {
  return folded(findings)
    .map((fold) => formatFold(fold, options))
    .join('\n\n');
}

function formatFold({ findings, shared, variants }: Fold, options: TextOptions): string {
  const [finding] = findings;
  const rule = paint(SEVERITY_STYLES[finding.severity], `${finding.severity} ${finding.rule}`, options);
  const subject = findings.length > 1 ? countSubjects(findings) : describeSubject(finding, finding.workload);
  const headline = subject ? `${rule}  ${paint('bold', subject, options)}` : rule;
  const list = (findings.length > 1 ? variants : []).flatMap((variant) => [
    ...variant.findings.map((each) => `- ${printable(describeSubject(each, each.workload))}`),
    ...findingBody(variant.details, options).map((line) => `    ${line}`),
  ]);
  return [headline, ...[...findingBody(shared, options), ...list].map((line) => `  ${line}`)].join('\n');
}

/** The lines under a finding's headline. */
export function findingBody(
  { message, field, pools = [], hints = [], fix, acknowledgement }: Details,
  options: TextOptions = {},
): string[] {
  return [
    ...(message ? labelled('', message) : []),
    ...table(
      pools.map(({ pool, size, reason }) => [`pool ${pool}`, size, reason]),
      '  ',
    ),
    ...(field && !message?.includes(field) ? [`field: ${printable(field)}`] : []),
    ...hints.flatMap((hint) => labelled('hint: ', hint)),
    ...(fix ? [`${paint('green', 'fix:', options)} ${printable(`${fix.description} (checked: ${fix.outcome})`)}`] : []),
    ...(acknowledgement ? labelled('acknowledged: ', acknowledgement) : []),
  ];
}

/** One line that counts the `unverified` findings; undefined if there are none. */
export function formatUnverified(findings: readonly Finding[]): string | undefined {
  const unverified = findings.filter(({ rule }) => rule === 'unverified');
  if (unverified.length === 0) return undefined;
  const subjects = new Set(unverified.flatMap(({ constructPath, workload }) => constructPath ?? workload ?? []));
  const about = subjects.size > 0 ? ` (${listed([...subjects])})` : '';
  return printable(
    `info unverified  ${counted(unverified.length, 'thing')} could not be verified${about}. The report's findings say why.`,
  );
}

/** The baseline's entries that match no finding; undefined if there are none. */
export function formatStale({ baseline }: PlacementReport): string | undefined {
  if (!baseline?.stale.length) return undefined;
  const rows = baseline.stale.map(({ fingerprint, rule, workload = '' }) => [
    fingerprint,
    rule,
    describeWorkload(workload),
  ]);
  const subject =
    rows.length === 1
      ? '1 entry of the baseline no longer matches'
      : `${rows.length} entries of the baseline no longer match`;
  return [
    `${subject} a finding. Update the baseline, or it will hide a fault that comes back:`,
    ...table(rows, '  '),
  ].join('\n');
}

/** Undefined if nothing was left out. */
export function formatSkipped({ skippedChecks }: PlacementReport): string | undefined {
  return skippedChecks && `Skipped for size: ${skippedChecks.join(' ')}`;
}
