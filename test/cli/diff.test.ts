import { join } from 'node:path';
import { cli } from './cli';
import { deployment, FITS, node, NODES, TOO_BIG, yamlOf } from './manifests';
import { file, folder } from '../input/files/scratch';

const nodes = file(yamlOf(...NODES), 'nodes.yaml');
const manifests = (...objects: object[]) => file(yamlOf(...objects));
const diff = (before: object[], after: object[], ...flags: string[]) =>
  cli(['diff', '--before', manifests(...before), '--after', manifests(...after), nodes, ...flags]);
const markdown = (before: object[], after: object[], ...flags: string[]) =>
  diff(before, after, '--format', 'markdown', ...flags).stdout;

test.each<[number, string, object[], object[]]>([
  [0, 'No change to placement.', [FITS, TOO_BIG], [TOO_BIG, FITS]],
  [0, 'No new errors, 1 finding gone, 1 workload changed. Nodes at rest: 2.', [FITS, TOO_BIG], [FITS]],
  [0, 'No new errors, 1 new warning. Nodes at rest: 2.', [FITS], [FITS, FITS]],
  [1, '1 new error, 1 workload changed. Nodes at rest: 2.', [FITS], [FITS, TOO_BIG]],
])('it exits %i and ends with: %s', (code, last, before, after) => {
  const result = diff(before, after);
  expect([result.code, result.stdout.trimEnd().split('\n').at(-1)]).toEqual([code, last]);
});

test('both flags repeat, the pools may differ, and a finding has its line on the side that has it', () => {
  const invalid = deployment('odd', { spec: { tolerations: [{ key: 'a', effect: 'Never' }] } });
  const [old, fresh] = [manifests(invalid), manifests(FITS)];
  const tainted = manifests(node('n1', 'a', { taints: [{ key: 'new', effect: 'NoSchedule' }] }));
  const { stdout } = cli([
    'diff',
    '--before',
    old,
    '--before',
    nodes,
    '--after',
    fresh,
    '--after',
    tainted,
    '-o',
    'json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    newFindings: [{ rule: 'unschedulable', file: fresh }],
    goneFindings: [{ rule: 'invalid-spec', file: old, line: 23 }],
  });
});

test('a file that is in one side and in a shared folder belongs to that side, unless it is named', () => {
  const root = folder({
    'old.yaml': yamlOf(FITS),
    'new/app.yaml': yamlOf(FITS),
    'new/nodes.yaml': yamlOf(...NODES),
    'nodes.yaml': yamlOf(...NODES),
  });
  const run = (after: string, shared: string) =>
    cli(['diff', '--before', join(root, 'old.yaml'), '--after', join(root, after), join(root, shared)]).stdout;
  expect(run('new', 'new/nodes.yaml')).toBe('No change to placement.\n');
  expect(run('new/app.yaml', '.')).toBe('No change to placement.\n');
});

test('an object that the API server refuses is not said to lose its pools', () => {
  const invalid = deployment('web', { replicas: -1 });
  expect(diff([FITS], [invalid]).stdout).toMatch(/web +the API server now refuses it\n/);
  expect(diff([invalid], [FITS]).stdout).toMatch(/web +the API server now accepts it, and it may land on n1\n/);
});

test('a fix names a cluster file that has no name by its kind and place', () => {
  const pools = (maxNodes: number) => [
    { name: 'general', minNodes: 1, maxNodes, machines: [{ allocatable: { cpu: 1, memory: '1Gi' } }] },
  ];
  const [before, after] = [3, 1].map((most) =>
    manifests({ apiVersion: 'cdk8s-placement/v1', kind: 'ClusterDescription', spec: { pools: pools(most) } }),
  );
  expect(cli(['diff', '--before', before, '--after', after, manifests(FITS)]).stdout).toContain(
    `in ClusterDescription (${after}:1)`,
  );
});

test('a new app has nothing before it', () => {
  expect(cli(['diff', '--before', folder({}), '--after', manifests(FITS), nodes])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('added, may land on n1'),
    stderr: '--before holds no objects, so all of --after is new.\n',
  });
});

test.each([
  [['--after', nodes], '--before is missing'],
  [['--before', nodes], '--after is missing'],
  [['--before', 'nope', '--after', nodes], 'nope: no such file or folder'],
  [['--before', nodes, '--after', file('', 'empty.yaml'), nodes], 'empty.yaml: no Kubernetes objects'],
  [['--before', '-', '--after', '-'], 'can be read only once'],
  [['--before', nodes, '--after', manifests(FITS)], 'after the change: The input has no Nodes'],
])('%j exits 2', (args, message) => {
  expect(cli(['diff', ...args])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

describe('markdown', () => {
  test('has the verdict, the findings with their fixes, the workloads and the pools', () => {
    expect(markdown([FITS], [deployment('web', { requests: { cpu: '5' } })])).toMatch(
      /^### Placement: this change adds errors\n\n1 new error.*#### New findings\n\n- \*\*error unschedulable\*\* .*<br>fix: .*\| Deployment\/default\/web \| pods restart for new resources; can no longer land on n1 \|.*\| n1 \| 2 \| 2 \|/s,
    );
  });

  test("shows users' text as text", () => {
    const message = '<img src=x> | `a` *b* _c_ [d](https://e.io) www.f.io @team #1 :tada: $x$ &amp; \\\n# g';
    const rules = file(
      `exports.rules = [{ id: 'acme.odd', check: ({ report }) => report.id.endsWith('odd') ? [{ message: ${JSON.stringify(message)} }] : [] }];`,
      'rules.js',
    );
    const shown = /<br>(.*)/.exec(markdown([FITS], [deployment('odd')], '--rules', rules))![1];
    expect(shown.replace(/&#\d+;|<br>/g, '')).not.toMatch(/[<>|`*_[\]$&\\]|:\/\/|www\.|:\w+:|[@#]\w/);
    const decoded = shown.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)).replaceAll('\u200b', '');
    expect(decoded).toBe(message.replace('\n', '<br>'));
  });

  test("stays within GitHub's limit, keeps every section, and counts what it leaves out", () => {
    const many = (prefix: string) =>
      Array.from({ length: 400 }, (_, at) => deployment(`${prefix}-${'x'.repeat(50)}-${at}`, { replicas: 0 }));
    const rules = file(
      "exports.rules = [{ id: 'acme.long', check: ({ report }) => [{ message: report.id + '🙂<'.repeat(900) }] }];",
      'rules.js',
    );
    const text = markdown(many('old'), many('new'), '--rules', rules);
    expect(Buffer.byteLength(text)).toBeLessThan(65_536);
    const sections = text.split('\n#### ').slice(1);
    const totals = sections.map(
      (section) =>
        (section.match(/^(- |\| (?!Workload|Finding|Pool))/gm) ?? []).length +
        Number(/And (\d+) more/.exec(section)?.[1] ?? 0),
    );
    expect(totals).toEqual([400, 400, 800, 1]);
  });
});

test('it says so if neither side has a workload', () => {
  const compare = (...apps: string[]) => cli(['diff', '--before', nodes, '--after', nodes, ...apps]).stderr;
  expect(compare()).toContain('Neither side holds a workload');
  expect(compare(manifests(FITS))).not.toContain('Neither side');
});

test('the reason for a new acknowledgement keeps its lines', () => {
  const annotations = { 'cdk8s-placement/acknowledge.unschedulable': 'Known.\nFixed in May.\n' };
  const { stdout } = diff([TOO_BIG], [{ ...TOO_BIG, metadata: { ...TOO_BIG.metadata, annotations } }]);
  expect(stdout).toMatch(/acknowledged: Known\.\n +Fixed in May\.\n\n/);
});
