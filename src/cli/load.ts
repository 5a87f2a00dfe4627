import { basename, relative, resolve, sep } from 'node:path';
import type Picomatch from 'picomatch';
import { Invocation } from './command';
import { FlagSpecs } from './flags';
import { FileObjects, readObjects, ReadOptions } from '../input/files';
import { Exclusion } from '../input/files/paths';
import { describeUnrendered } from '../input/files/unrendered';
import { InputError } from '../kube/errors';
import { printable } from '../kube/printable';
import { counted, listed } from '../kube/wording';

export const LOAD_FLAGS: FlagSpecs = {
  exclude: {
    value: 'GLOB',
    repeatable: true,
    help: 'Leave out the files and folders that match, when a folder is searched: testdata, docs/**, *.tmpl.yaml',
  },
};

/** Reads the objects at the paths that the user gave, and says which files were passed over. */
export function loadObjects(
  paths: readonly string[],
  { flags, output }: Omit<Invocation, 'operands'>,
  { mayBeEmpty }: Pick<ReadOptions, 'mayBeEmpty'> = {},
): FileObjects {
  if (paths.length === 0) throw new InputError('No PATH given. Name a file or a folder, or - for standard input.');
  const globs = flags.values('exclude');
  const files = readObjects(paths, {
    mayBeEmpty,
    isExcluded: globs && exclusionBy(globs),
    onLargeFile: (file) => output.progress(`reading ${file}`, true),
  });
  for (const line of describeUnrendered(files.unrendered)) output.note(printable(line));
  if (files.skipped.length > 0) {
    output.note(
      printable(
        `Skipped ${counted(files.skipped.length, 'file')} with no Kubernetes objects: ${listed(files.skipped)}`,
      ),
    );
  }
  return files;
}

/** A glob may be a bare name, or a path from the folder that is searched, from the current one or from the root. */
function exclusionBy(globs: readonly string[]): Exclusion {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const picomatch: typeof Picomatch = require('picomatch');
  const patterns = globs.map((glob) => glob.replace(/(?<=.)\/+$/, ''));
  const matches = picomatch(patterns, { dot: true, nonegate: true });
  return (path, inFolder) =>
    [basename(path), inFolder, path, relative('.', path), resolve(path)].some((form) =>
      matches(form.replaceAll(sep, '/')),
    );
}
