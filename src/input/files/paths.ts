import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fileError } from './source';

export const STDIN = '-';
export const STDIN_NAME = '<stdin>';

const MANIFEST_NAME = /\.(ya?ml|json)$/i;
const BARE_KUSTOMIZATION = 'Kustomization';
const CHART_FILE = /^Chart\.yaml$/i;

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  ELOOP: 'its symbolic links form a loop',
};

export interface InputFile {
  readonly path: string;
  /** The user named it. A file that was only found in a folder may turn out to be no manifest. */
  readonly named: boolean;
}

export interface Listing {
  readonly files: readonly InputFile[];
  /** The folders of Helm charts, which are not searched. */
  readonly charts: readonly string[];
}

/** Whether to leave out what was found in a folder. `inFolder` is its path from the folder that the user named. */
export type Exclusion = (path: string, inFolder: string) => boolean;

/** The files that the paths stand for, each once. Folders are searched at any depth, in the order of their names. */
export function listFiles(paths: readonly string[], isExcluded?: Exclusion): Listing {
  const files = new Map<string, InputFile>();
  const folders = new Set<string>();
  const charts: string[] = [];

  const visit = (path: string, root: string): void => {
    const named = path === root;
    if (!named && isExcluded?.(path, relative(root, path))) return;
    const stats = accessing(path, () => statSync(path));
    // A pipe, as from the shell's `<(command)`, has no real path.
    const identity = stats.isFile() || stats.isDirectory() ? realpathSync.native(path) : path;
    if (!stats.isDirectory()) {
      const isOfUse = MANIFEST_NAME.test(path) || basename(path) === BARE_KUSTOMIZATION;
      if (named || (stats.isFile() && isOfUse && !files.has(identity))) files.set(identity, { path, named });
    } else if (!folders.has(identity)) {
      folders.add(identity);
      const names = accessing(path, () => entriesOf(path));
      if (isChart(path, names)) charts.push(path);
      else for (const name of names) visit(join(path, name), root);
    }
  };

  for (const path of paths) {
    if (path === STDIN) files.set(STDIN, { path, named: true });
    else visit(path, path);
  }
  return { files: [...files.values()], charts };
}

/** A chart that only gathers others has no templates. Helm takes no chart without a version. */
function isChart(folder: string, names: readonly string[]): boolean {
  const name = names.find((each) => CHART_FILE.test(each));
  if (name === undefined) return false;
  const file = join(folder, name);
  return names.includes('templates') || /^version *:/m.test(accessing(file, () => readFileSync(file, 'utf8')));
}

function entriesOf(folder: string): string[] {
  const exists = (name: string): boolean => statSync(join(folder, name), { throwIfNoEntry: false }) !== undefined;
  return (
    readdirSync(folder)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      // A dangling link matters only if it was meant to be a manifest.
      .filter((name) => MANIFEST_NAME.test(name) || exists(name))
      .sort()
  );
}

/** Runs a file system call, and words its failure for the user. */
export function accessing<T>(path: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw fileError(path, CAUSES[code] ?? message);
  }
}
