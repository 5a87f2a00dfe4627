import { Chance } from './chance';
import { advise } from '../../advice';
import { Checked } from '../../advice/problem';
import { PlacementDiff } from '../../api/diff';
import { Severity } from '../../api/finding';
import { sortedBy } from '../../kube/collections';
import { Fingerprints } from '../../rules/fingerprint';
import { isError, Judged, toFinding } from '../../rules/judgement';
import { sift } from '../baseline';
import { findingWriter } from '../findings';
import { KnownFindings } from '../known-findings';
import { CheckHooks } from '../run';

type FindingChanges = Pick<PlacementDiff, 'newFindings' | 'goneFindings' | 'changedFindings'>;

const isOpen = ({ acknowledgement }: Judged): boolean => acknowledgement === undefined;

export function diffFindings(before: Checked, after: Checked, chance: Chance, hooks: CheckHooks): FindingChanges {
  const oldPrints = fingerprintsForPairing(before, after);
  const known = new KnownFindings(
    before.judged
      .filter(isOpen)
      .map((judged) => ({ ...toFinding(judged, before.options), fingerprint: oldPrints.of(judged), judged })),
    fingerprintsForPairing(after, before),
  );
  const fingerprints = new Fingerprints(after.judged, after.objects, after.options);
  const { held } = sift(after.judged, after.options.baseline, fingerprints);
  /** What is new or at another severity, with the severity that it had. */
  const changed = new Map<Judged, Severity | undefined>();
  for (const finding of after.judged.filter(isOpen)) {
    const severity = known.match(finding)?.severity;
    const isTipped = finding.rule === 'outage-not-survived' && chance.decides(finding.workload, finding.aspect);
    if (severity !== finding.severity && !isTipped && !held.has(finding)) changed.set(finding, severity);
  }
  const open = [...changed.keys()];
  if (open.some(isError)) hooks.onProgress?.('trying fixes');
  const write = findingWriter(after, fingerprints, advise(after, open), hooks.phrase);
  const writeOld = findingWriter(before, new Fingerprints(before.judged, before.objects, before.options));
  const gone = known.unmatched();
  const acknowledged = new Map(after.judged.filter((each) => !isOpen(each)).map((each) => [known.match(each), each]));
  return {
    newFindings: open.filter((each) => !changed.get(each)).map(write),
    goneFindings: gone.map((each) => (acknowledged.has(each) ? write(acknowledged.get(each)!) : writeOld(each.judged))),
    changedFindings: [...changed].flatMap(([each, was]) => (was ? [{ before: was, finding: write(each) }] : [])),
  };
}

/**
 * Findings that differ only in their words are told apart by number. Those that both sides have word for word are
 * numbered first, so that they pair up.
 */
function fingerprintsForPairing({ judged, objects, options }: Checked, other: Checked): Fingerprints {
  const messages = new Set(other.judged.map(({ message }) => message));
  return new Fingerprints(
    sortedBy(judged, ({ message }) => [Number(!messages.has(message))]),
    objects,
    options,
  );
}
