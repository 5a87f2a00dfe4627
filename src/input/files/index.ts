import { parseBlockYaml } from './block-yaml';
import { linesDownTo } from './field-lines';
import { parseJson } from './json';
import { Kustomizations } from './kustomize';
import { loadSource } from './load';
import { Located, looksLikeObject, objectsIn } from './objects';
import { patchesAmong } from './patches';
import { Exclusion, InputFile, listFiles, STDIN, STDIN_NAME } from './paths';
import { Document, fileError, Source } from './source';
import { UNRENDERED_TEMPLATE } from './syntax-errors';
import { isFromTerraform, readShown, terraformObjectIn } from './terraform';
import { describeUnrendered, Unrendered } from './unrendered';
import { parseYaml } from './yaml';
import { InputError } from '../../kube/errors';
import { printable } from '../../kube/printable';

export interface FileOrigin {
  readonly file: string;
  readonly line: number;
}

export interface FileObjects {
  readonly objects: unknown[];
  /** Where each object starts, in the same order. */
  readonly origins: FileOrigin[];
  /** YAML and JSON files in folders that hold no Kubernetes object. */
  readonly skipped: string[];
  /** What folders hold that has to be rendered before it can be read. */
  readonly unrendered: Unrendered[];
  /**
   * The line of a field, such as `spec.tolerations[0].effect`, of the object at an index; or that of its nearest parent
   * that is written.
   */
  lineOf(index: number, field: string): number;
}

export interface ReadOptions {
  readonly isExcluded?: Exclusion;
  readonly onLargeFile?: (file: string) => void;
  /** To find no object is no error, unless some were skipped for want of rendering. */
  readonly mayBeEmpty?: boolean;
}

/** Text of this length takes about a second to parse. */
const LARGE_FILE_CHARACTERS = 20_000_000;

/** Below this, the full parser is quick enough. */
const QUICK_YAML_CHARACTERS = 500_000;

/**
 * Reads the Kubernetes objects in files, folders and standard input (`-`). Throws an `InputError` that names the place
 * and the cause.
 */
export function readObjects(paths: readonly string[], options: ReadOptions = {}): FileObjects {
  const { files, charts } = listFiles(paths, options.isExcluded);
  const kustomizations = new Kustomizations(files.filter(({ named }) => !named).map(({ path }) => path));
  const readings = files.map((file) => ({ path: file.path, ...readFile(file, kustomizations, options) }));
  const located = readings.flatMap(({ objects = [] }) => objects);
  const unrendered = [
    ...charts.map((path): Unrendered => ({ path, tool: 'helm', input: path })),
    ...readings.flatMap(({ path, needs = [] }) => needs.map((need) => ({ path, ...need }))),
  ];
  if (located.length === 0 && !(options.mayBeEmpty && unrendered.length === 0)) {
    const { message } = fileError(
      paths.map((path) => (path === STDIN ? STDIN_NAME : path)).join(', '),
      'no Kubernetes objects found. Folders are searched for .yaml, .yml and .json files',
    );
    throw new InputError([message, ...describeUnrendered(unrendered).map(printable)].join('\n'));
  }
  const origins = located.map(({ source, span }) => ({ file: source.file, line: source.lineAt(span.start) }));
  return {
    objects: located.map(({ object }) => object),
    origins,
    skipped: readings.filter(({ objects, needs }) => !objects && !needs).map(({ path }) => path),
    unrendered,
    lineOf: (index, field) => origins[index].line + linesDownTo(field, located[index]),
  };
}

/** What needs a tool first: the whole file, unless a `path` names a place in it. */
type Need = Omit<Unrendered, 'path'> & Partial<Unrendered>;

/** A file's objects, and what of it has to be rendered. With neither, it is no manifest. */
function readFile(
  { path, named }: InputFile,
  kustomizations: Kustomizations,
  { onLargeFile }: ReadOptions,
): { objects?: Located[]; needs?: Need[] } {
  const patched = named ? undefined : kustomizations.overlayOfIngredient(path);
  if (patched) return { needs: [{ tool: 'kustomize', input: patched }] };
  const source = loadSource(path);
  if (source.text.length > LARGE_FILE_CHARACTERS) onLargeFile?.(source.file);
  try {
    const objects = objectsOfFile(source, named);
    if (named || !objects) return { objects };
    const completed = kustomizations.overlayThatCompletes(path, objects);
    if (completed) return { needs: [{ tool: 'kustomize', input: completed }] };
    const patches = new Set(patchesAmong(objects, source));
    if (patches.size === 0) return { objects };
    if (patches.size === objects.length) return { needs: [{ tool: 'patch', input: path }] };
    return {
      objects: objects.filter((each) => !patches.has(each)),
      needs: Array.from(patches, ({ span }) => ({
        path: `${path}:${source.lineAt(span.start)}`,
        tool: 'patchDocument',
        input: path,
      })),
    };
  } catch (error) {
    if (named || !(error instanceof InputError) || !error.message.includes(UNRENDERED_TEMPLATE)) throw error;
    return { needs: [{ tool: 'unknown', input: path }] };
  }
}

/** Undefined for a file in a folder that is something other than a manifest. */
function objectsOfFile(source: Source, named: boolean): Located[] | undefined {
  let documents: Document[];
  try {
    documents = parseJson(source) ?? parseLargeYaml(source) ?? parseYaml(source);
  } catch (error) {
    if (error instanceof InputError && !named && !mentionsType(source)) return undefined;
    throw error;
  }
  const isOfUse = ({ value }: Document): boolean =>
    isFromTerraform(value) ? typeof readShown(value) === 'object' : looksLikeObject(value);
  if (!named && !documents.some(isOfUse)) return undefined;
  return documents.flatMap((document) =>
    isFromTerraform(document.value)
      ? // Its fields are not where the file has them, so its findings point at its first line.
        [{ object: terraformObjectIn(source, document), source, span: { ...document.span, end: document.span.start } }]
      : objectsIn(source, document),
  );
}

function parseLargeYaml(source: Source): Document[] | undefined {
  return source.text.length > QUICK_YAML_CHARACTERS ? parseBlockYaml(source) : undefined;
}

function mentionsType({ text }: Source): boolean {
  return /\b(apiVersion|kind)["']?\s*:/.test(text);
}
