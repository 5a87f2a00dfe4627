import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli } from './cli';
import { deployment, FITS, NODES, TOO_BIG, yamlOf } from './manifests';
import { file, folder } from '../input/files/scratch';

const nodes = file(yamlOf(...NODES), 'nodes.yaml');
const check = (objects: object[], ...flags: string[]) => cli(['check', ...flags, file(yamlOf(...objects)), nodes]);
const update = (objects: object[], path: string, ...flags: string[]) =>
  check(objects, '--baseline', path, '--update-baseline', ...flags);
const newPath = () => join(folder({}), 'baseline.json');
const HUGE = deployment('huge', { requests: { cpu: '9' } });

test('--update-baseline writes a line for each finding, and then only a new one fails', () => {
  const path = newPath();
  expect(update([TOO_BIG], path)).toMatchObject({ code: 0, stderr: `Wrote 1 finding to ${path}: 1 new, 0 dropped.\n` });
  expect(readFileSync(path, 'utf8')).toMatch(
    /^{\n {2}"version": 1,\n {2}"findings": \[\n {4}{"workload":"Deployment\/default\/big",.*}\n {2}]\n}\n$/,
  );
  const same = check([FITS, TOO_BIG], '--baseline', path, '--fail-on-warnings');
  expect(same).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No new errors, 1 in the baseline, but 2 pods'),
  });
  const worse = check([TOO_BIG, HUGE], '--baseline', path, '--format', 'sarif');
  expect([worse.code, JSON.parse(worse.stdout).runs[0].results.length]).toEqual([1, 1]);
});

test('an entry that no longer matches is named, and the next update drops it', () => {
  const path = newPath();
  update([TOO_BIG], path);
  const { code, stdout } = check([FITS], '--baseline', path);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /1 entry of the baseline no longer matches.*\n +\w{16} +unschedulable +Deployment default\/big/,
  );
  expect(update([FITS], path).stderr).toContain('0 new, 1 dropped');
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ version: 1, findings: [] });
});

test.each([
  ['{"version": 2, "entries": {}}', ': the baseline has format version 2, and this release reads version 1'],
  ['{\n"version": 1,\n"findings": [{"rule": "a"\n', ':3: this is not a baseline, which is JSON'],
  ['{\n<<<<<<< HEAD\n', ':2: the baseline has a merge conflict'],
  [
    '{"version": 1, "findings": [{"fingerprint": "0123456789abcdef", "rule": "a"}]}',
    ": the baseline's findings[0].severity",
  ],
  ['null', ': this is not a baseline'],
  [yamlOf(FITS), ': this is not a baseline'],
])('the file %j is neither read nor replaced', (text, message) => {
  const path = file(text, 'baseline.json');
  for (const result of [check([FITS], '--baseline', path), update([FITS], path)]) {
    expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(path + message) });
  }
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test.each([
  [['--baseline', 'nope.json'], 'nope.json: there is no such baseline file'],
  [['--baseline', dirname(nodes)], dirname(nodes)],
  [['--baseline', '-'], 'not standard input'],
  [['--update-baseline'], 'needs the file to write'],
  [['--rules', 'nope.js'], 'nope.js: there is no such file of rules'],
  [['--rules', file('exports.rule = [];', 'rules.js')], 'no export named "rules"'],
  [['--rules', file('exports.rules = [{}];', 'rules.js')], 'rules.js: the rules cannot be loaded: Rule 1 of 1'],
])('%j exits 2', (flags, message) => {
  expect(check([FITS], ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('a run with no verdict, or with no workloads, leaves the baseline as it is', () => {
  const path = newPath();
  expect([update([TOO_BIG], path, '--lose-zone', 'nowhere').code, existsSync(path)]).toEqual([2, false]);
  update([TOO_BIG], path);
  const written = readFileSync(path, 'utf8');
  const broken = file("exports.rules = [{ id: 'acme.broken', check() { throw new Error('oops'); } }];", 'rules.js');
  const runs = [update([HUGE], path, 'nope.yaml'), update([HUGE], path, '--rules', broken), update([], path)];
  expect(runs.map(({ code }) => code)).toEqual([2, 2, 2]);
  expect([readFileSync(path, 'utf8'), readdirSync(dirname(path))]).toEqual([written, ['baseline.json']]);
});

test("--rules runs a module's rules, and a finding has the line of its field", () => {
  const rules = file(
    "exports.rules = [{ id: 'acme.three', check: () => [{ message: 'Too few.', field: 'spec.replicas' }] }];",
    'rules.js',
  );
  const { code, stdout } = check([FITS], '--rules', rules, '--format', 'json');
  expect([code, JSON.parse(stdout).findings]).toMatchObject([1, [{ rule: 'acme.three', line: 6 }]]);
});
