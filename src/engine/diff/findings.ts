import { Chance } from './chance';
import { advise } from '../../advice';
import { Checked } from '../../advice/problem';
import { PlacementDiff } from '../../api/diff';
import { sortedBy } from '../../kube/collections';
import { Fingerprints } from '../../rules/fingerprint';
import { isError, Judged, toFinding } from '../../rules/judgement';
import { applyBaseline } from '../baseline';
import { findingWriter, withHint } from '../findings';
import { KnownFindings } from '../known-findings';
import { CheckHooks } from '../run';

type FindingChanges = Pick<PlacementDiff, 'newFindings' | 'goneFindings' | 'changedFindings'>;

const isOpen = ({ acknowledgement }: Judged): boolean => acknowledgement === undefined;

export function diffFindings(before: Checked, after: Checked, chance: Chance, hooks: CheckHooks): FindingChanges {
  const oldPrints = fingerprintsForPairing(before, after);
  const earlier = new KnownFindings(
    before.judged
      .filter(isOpen)
      .map((judged) => ({ ...toFinding(judged, before.options), fingerprint: oldPrints.of(judged), judged })),
    fingerprintsForPairing(after, before),
  );
  const fingerprints = new Fingerprints(after.judged, after.objects, after.options);
  const { held } = applyBaseline(after.judged, after.options.baseline, fingerprints);
  const isTipped = ({ rule, workload, aspect }: Judged) =>
    rule === 'outage-not-survived' && chance.decides(workload, aspect);
  const changed = after.judged
    .filter(isOpen)
    .map((judged) => ({ judged, ...earlier.recognise(judged) }))
    .filter(({ judged, known }) => known?.severity !== judged.severity && !isTipped(judged) && !held.has(judged));
  const open = changed.map(({ judged }) => judged);
  if (open.some(isError)) hooks.onProgress?.('trying fixes');
  const write = findingWriter(after, fingerprints, advise(after, open), hooks.phrase);
  const writeOld = findingWriter(before, new Fingerprints(before.judged, before.objects, before.options));
  const gone = earlier.unmatched();
  const acknowledged = new Map(
    after.judged.filter((each) => !isOpen(each)).map((each) => [earlier.recognise(each).known, each]),
  );
  return {
    newFindings: changed.flatMap(({ judged, known, hint }) => (known ? [] : withHint(write(judged), hint))),
    goneFindings: gone.map((each) => (acknowledged.has(each) ? write(acknowledged.get(each)!) : writeOld(each.judged))),
    changedFindings: changed.flatMap(({ judged, known }) =>
      known ? { before: known.severity, finding: write(judged) } : [],
    ),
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
