/** The files that the package runs. Each test is a process of its own, since it asks what gets loaded. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as source from '../../src';
import { claimant, gpuClass, gpuNode, gpus } from '../support/devices';

const PROJECT = join(__dirname, '..', '..');
const BUNDLE = join(PROJECT, 'lib', 'bundle');

const run = (script: string, ...flags: string[]) =>
  JSON.parse(execFileSync(process.execPath, [...flags, '-e', script], { cwd: PROJECT, encoding: 'utf8' }));

test('a synth that passes loads the core and the constructs, and no other package than cdk8s does', () => {
  const loaded: string[] = run(`
    const { ApiObject, App, Chart, Size } = require('cdk8s');
    const before = new Set(Object.keys(require.cache));
    const { Cluster, Machine, NodePool, RunOn } = require('cdk8s-placement');
    const app = new App();
    const machine = Machine.sized({ cpu: 4, memory: Size.gibibytes(16) });
    const pool = new NodePool(new Cluster(app, 'prod', { zones: ['a'] }), 'general', { machine, minNodes: 2 });
    const chart = new Chart(app, 'shop');
    new ApiObject(chart, 'web', { apiVersion: 'v1', kind: 'Pod', spec: { containers: [{ name: 'web', image: 'web' }] } });
    new RunOn(chart, 'Pool', { pools: [pool] });
    app.synthYaml();
    console.log(JSON.stringify(Object.keys(require.cache).filter((file) => !before.has(file))));
  `);
  expect(loaded.map((file) => basename(file)).sort()).toEqual(['constructs.js', 'core.js', 'index.js']);
});

test('the CEL library is loaded only for an input that has a selector', () => {
  const loadsCel = (deviceClass: object) =>
    run(`
      const objects = ${JSON.stringify([deviceClass, gpuNode('n1', gpus(1)), claimant('web', 1)].flat())};
      require('cdk8s-placement').PlacementCheck.run(objects);
      console.log(require.resolve('./lib/bundle/cel.js') in require.cache);
    `);
  expect([gpuClass({ selectors: undefined }), gpuClass()].map(loadsCel)).toEqual([false, true]);
});

test('the CLI loads no cdk8s to explain or size, though the plugin needs it', () => {
  const script = `
    for (const module of Object.values(require('./lib/bundle/planning.js'))) Object.values(module);
    console.log(require.resolve('cdk8s') in require.cache);
  `;
  expect(run(script)).toBe(false);
});

test('one part holds js-yaml', () => {
  const holds = (part: string) => readFileSync(join(BUNDLE, part), 'utf8').includes('node_modules/js-yaml/');
  expect(readdirSync(BUNDLE).filter(holds)).toEqual(['yaml.js']);
});

test('every part can be the first to be loaded', () => {
  const parts = readdirSync(BUNDLE).filter((file) => file !== 'cli.js');
  const script = `
    for (const part of ${JSON.stringify(parts)}) {
      for (const file in require.cache) if (file.startsWith(${JSON.stringify(BUNDLE)})) delete require.cache[file];
      for (const module of Object.values(require('./lib/bundle/' + part))) Object.values(module);
    }
    console.log(true);
  `;
  expect(run(script)).toBe(true);
});

test("an ES module gets every export, and each class has its name and jsii's type", () => {
  const script = `
    import * as library from 'cdk8s-placement';
    const typeOf = (value) => value.prototype ? [value.name, value[Symbol.for('jsii.rtti')].fqn] : value;
    const exported = Object.entries(library).filter(([name]) => /^[A-Z]/.test(name));
    console.log(JSON.stringify(Object.fromEntries(exported.map(([name, value]) => [name, typeOf(value)]))));
  `;
  const expected = Object.entries(source)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, typeof value === 'function' ? [name, `cdk8s-placement.${name}`] : value]);
  expect(run(script, '--input-type=module')).toEqual(Object.fromEntries(expected));
});
