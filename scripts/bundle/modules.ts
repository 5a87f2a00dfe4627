import { existsSync, readdirSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { build } from 'esbuild';

export const PROJECT = join(__dirname, '..', '..');
export const SOURCE = join(PROJECT, 'src');

export const INDEX = 'index.ts';

/** By their paths under `src`. */
export type Modules = ReadonlyMap<string, Module>;

interface Module {
  readonly exports: readonly string[];
  /** The modules whose values it uses. */
  readonly imports: readonly string[];
}

export async function readModules(): Promise<Modules> {
  const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const { metafile } = await build({
    absWorkingDir: SOURCE,
    entryPoints: files.map((file) => `.${sep}${file}`),
    bundle: true,
    external: ['*'],
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  return new Map(
    Object.values(metafile.outputs).map(({ entryPoint, exports, imports }) => [
      entryPoint!,
      { exports, imports: imports.flatMap(({ path }) => (path.startsWith('.') ? resolved(path, entryPoint!) : [])) },
    ]),
  );
}

/** The package's exports that are more than types, each with the module that defines it. */
export function publicValuesOf(modules: Modules): Map<string, string> {
  const { exports, imports } = modules.get(INDEX)!;
  return new Map(
    imports.flatMap((module) =>
      modules
        .get(module)!
        .exports.filter((name) => exports.includes(name))
        .map((name) => [name, module] as const),
    ),
  );
}

export function moduleAt(file: string): string {
  return relative(SOURCE, file).replaceAll(sep, '/');
}

/** The module that a relative import names. */
export function resolved(specifier: string, importer: string): string {
  const path = posix.join(posix.dirname(importer), specifier);
  return existsSync(join(SOURCE, `${path}.ts`)) ? `${path}.ts` : posix.join(path, 'index.ts');
}
