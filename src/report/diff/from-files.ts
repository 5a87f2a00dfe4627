import { PlacementDiff } from '../../api/diff';
import { CheckOptions } from '../../api/options';
import { onSide, runDiff } from '../../engine/diff';
import { CheckHooks } from '../../engine/run';
import { FileObjects } from '../../input/files';
import { constructPhrasing } from '../construct-fixes';
import { lineFinder, refuseUncheckable } from '../from-files';

/** The diff of what was read from files. Each finding points at the line of its field, on the side that has it. */
export function diffOnFiles(
  before: FileObjects,
  after: FileObjects,
  options: CheckOptions,
  hooks: Omit<CheckHooks, 'phrase'> = {},
): PlacementDiff {
  onSide('before', () => refuseUncheckable(before));
  onSide('after', () => refuseUncheckable(after));
  const sideOf = ({ objects, origins }: FileObjects) => ({ objects, options: { ...options, origins } });
  const diff = runDiff(sideOf(before), sideOf(after), { ...hooks, phrase: constructPhrasing() });
  const [inBefore, inAfter] = [before, after].map(lineFinder);
  return {
    ...diff,
    newFindings: diff.newFindings.map(inAfter),
    goneFindings: diff.goneFindings.map((each) => (each.acknowledgement === undefined ? inBefore : inAfter)(each)),
    changedFindings: diff.changedFindings.map((each) => ({ ...each, finding: inAfter(each.finding) })),
  };
}
