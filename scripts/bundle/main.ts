/**
 * Builds `lib/bundle`, which is the code that the package runs. Loading some hundreds of modules one by one takes several
 * times as long as checking a small input, and compiling one file that holds them all takes about as long.
 */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { lazyExports, linker, loaderOf } from './linker';
import { INDEX, Modules, PROJECT, publicValuesOf, readModules, SOURCE } from './modules';
import { INCLUDED_PACKAGES, partOf } from './parts';
import { runTimeTypes } from './run-time-types';

const OUTPUT = join(PROJECT, 'lib', 'bundle');
const CLI = 'cli/main.ts';
const JEST = 'integrations/jest/index.ts';

async function main(): Promise<void> {
  const modules = await readModules();
  const crossing = [...modules].flatMap(([importer, { imports }]) =>
    imports.filter((module) => importer === INDEX || partOf(module) !== partOf(importer)),
  );
  const shared = [...new Set([...crossing, CLI, JEST])].sort();
  rmSync(OUTPUT, { recursive: true, force: true });
  for (const part of new Set(shared.map(partOf))) {
    await buildPart(
      part,
      shared.filter((module) => partOf(module) === part),
      modules,
    );
  }
  writeFileSync(join(OUTPUT, 'index.js'), entryFor(publicValuesOf(modules)));
  // Loading it adds the matchers, so it cannot wait until an export is used.
  const ofJest = new Map(modules.get(JEST)!.exports.map((name) => [name, JEST]));
  writeFileSync(join(OUTPUT, 'jest.js'), `${loaderOf(JEST)};\n${entryFor(ofJest)}`);
}

/** @param shared Those of its modules that other parts use. */
async function buildPart(part: string, shared: readonly string[], modules: Modules): Promise<void> {
  const contents = shared.map((module) => `export * as "${module}" from "./${module}";`).join('\n');
  await build({
    absWorkingDir: PROJECT,
    stdin: { contents, resolveDir: SOURCE, loader: 'ts' },
    outfile: join(OUTPUT, `${part}.js`),
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['cdk8s', 'cdk8s-plus-28', 'constructs', 'picomatch', 'yalps'],
    // The same build of js-yaml as the tests load.
    alias: { 'js-yaml': require.resolve('js-yaml') },
    banner: { js: Object.hasOwn(INCLUDED_PACKAGES, part) ? licenceOf(INCLUDED_PACKAGES[part]) : '' },
    plugins: [linker(part, modules), runTimeTypes(modules)],
  });
}

function licenceOf(name: string): string {
  return `/*! Includes ${name}.\n\n${readFileSync(join(PROJECT, 'node_modules', name, 'LICENSE'), 'utf8')}*/`;
}

/** Node finds the names for an ES module's imports in the last line, which never runs. */
function entryFor(values: ReadonlyMap<string, string>): string {
  return `${lazyExports(values)}\n0 && (module.exports = { ${[...values.keys()].join(', ')} });\n`;
}

void main();
