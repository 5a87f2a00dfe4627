/** Loading some hundreds of modules one by one takes several times as long as checking a small input. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BuildOptions, buildSync } from 'esbuild';

const SHARED: BuildOptions = { absWorkingDir: join(__dirname, '..'), bundle: true, platform: 'node', target: 'node20' };

// This replaces the compiled `main.js`. Plain `tsc` undoes that, so a stale bundle never runs.
buildSync({
  ...SHARED,
  entryPoints: ['src/cli/main.ts'],
  outfile: 'lib/cli/main.js',
  // The same build of js-yaml as the library loads.
  external: ['../cel'],
  alias: { 'js-yaml': require.resolve('js-yaml') },
});

// What `require('cdk8s-placement')` loads. It is made from jsii's output, whose classes carry their run-time type.
buildSync({
  ...SHARED,
  entryPoints: ['lib/index.js'],
  outfile: 'lib/bundle/index.js',
  packages: 'external',
  external: ['../cel'],
  // esbuild renames a class that refers to itself. Its `keepNames` would hide the exports from ES modules.
  footer: {
    js: "for (const name in exports) if (exports[name].prototype) Object.defineProperty(exports[name], 'name', { value: name });",
  },
});

// Both bundles load this only for an input with a device selector. It holds the CEL library, which is an ES module.
const licence = readFileSync(join(__dirname, '../node_modules/@marcbachmann/cel-js/LICENSE'), 'utf8');
buildSync({
  ...SHARED,
  entryPoints: ['src/cel/index.ts'],
  outfile: 'lib/cel/index.js',
  banner: { js: `/*! Includes @marcbachmann/cel-js.\n\n${licence}*/` },
});
