import { realpathSync, statSync } from 'node:fs';
import { Invocation } from './command';
import { FlagSpecs } from './flags';
import { loadObjects } from './load';
import { FileObjects } from '../input/files';
import { InputError } from '../kube/errors';

export const SIDE_FLAGS: FlagSpecs = {
  before: { value: 'PATH', repeatable: true, help: 'A file or folder as it is before the change' },
  after: { value: 'PATH', repeatable: true, help: 'A file or folder as it is after the change' },
};

/** The input before a change and after it. The operands go to both, and are read once, since one may be a pipe. */
export function loadSides({ operands, flags, output }: Invocation): FileObjects[] {
  const sides = Object.keys(SIDE_FLAGS).map((side) => {
    const paths = flags.values(side);
    if (!paths) throw new InputError(`--${side} is missing. A diff needs both --before PATH and --after PATH.`);
    return paths;
  });
  if ([operands, ...sides].filter((paths) => paths.includes('-')).length > 1) {
    throw new InputError('Standard input (-) can be read only once.');
  }
  // A new app has nothing before it. Nothing after it is more likely a render that failed, and must not pass.
  const own = [
    loadObjects(sides[0], { flags, output }, { mayBeEmpty: true }),
    loadObjects(sides[1], { flags, output }),
  ];
  if (own[0].objects.length === 0) output.note('--before holds no objects, so all of --after is new.');
  if (operands.length === 0) return own;
  const shared = loadObjects(operands, { flags, output });
  const [inBefore, inAfter] = own.map((side) => new Set(filesOf(side).map(realPathOf)));
  const sharedWith = (inSide: Set<string>, inOther: Set<string>) =>
    filesOf(shared).filter((file) => {
      const path = realPathOf(file);
      // In `--before old.yaml --after new.yaml .`, neither file goes to the other side.
      return !inSide.has(path) && (!inOther.has(path) || operands.includes(file));
    });
  return [joined(shared, sharedWith(inBefore, inAfter), own[0]), joined(shared, sharedWith(inAfter, inBefore), own[1])];
}

/** A side's own objects come last, so that its definition of one is that which is checked. */
function joined(shared: FileObjects, files: readonly string[], own: FileObjects): FileObjects {
  const wanted = new Set(files);
  const kept = [...shared.origins.keys()].filter((index) => wanted.has(shared.origins[index].file));
  return {
    objects: [...kept.map((index) => shared.objects[index]), ...own.objects],
    origins: [...kept.map((index) => shared.origins[index]), ...own.origins],
    skipped: [],
    unrendered: [],
    lineOf: (at, field) => (at < kept.length ? shared.lineOf(kept[at], field) : own.lineOf(at - kept.length, field)),
  };
}

function filesOf({ origins }: FileObjects): string[] {
  return [...new Set(origins.map(({ file }) => file))];
}

/** A pipe has no real path, and keeps its name. */
function realPathOf(file: string): string {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? realpathSync.native(file) : file;
}
