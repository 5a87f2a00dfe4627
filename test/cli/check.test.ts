import { cli } from './cli';
import { deployment, FITS, node, NODES, TOO_BIG, yamlOf } from './manifests';
import { PlacementCheck } from '../../src/engine/placement-check';
import { file, folder } from '../input/files/scratch';

const nodes = file(yamlOf(...NODES), 'nodes.yaml');
const check = (objects: object[], flags = '', terminal = {}) =>
  cli(['check', ...flags.split(' ').filter(Boolean), file(yamlOf(...objects)), nodes], terminal);
const reportOf = (objects: object[], flags = '') => JSON.parse(check(objects, `--format json ${flags}`).stdout);
const budget = {
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name: 'web' },
  spec: { maxUnavailable: 0, selector: FITS.spec.selector },
};
const inZoneA = deployment('web', { spec: { nodeSelector: { 'topology.kubernetes.io/zone': 'a' } } });

describe('the exit code', () => {
  test.each<[number, string, object[], string]>([
    [0, 'everything lands', [FITS], ''],
    [0, 'there are no workloads', [], ''],
    [0, 'there are only warnings', [FITS, FITS], ''],
    [0, 'there is no warning to fail on', [FITS], '--fail-on-warnings'],
    [1, 'there is a warning to fail on', [FITS, FITS], '--fail-on-warnings'],
    [1, 'a workload cannot land', [TOO_BIG], ''],
    [0, 'that error is made a warning', [TOO_BIG], '--severity unschedulable=warning'],
    [0, 'the loss of a zone is survived', [inZoneA], '--lose-zone b'],
    [1, 'the loss of a zone strands a pod', [inZoneA], '--lose-zone a'],
    [1, 'the loss of a node strands a pod', [inZoneA], '--lose-node n1'],
    [0, 'a drain completes', [FITS], '--drain n1'],
    [1, 'a budget blocks a drain', [inZoneA, budget], '--drain n1'],
    [1, 'every node gets a NoExecute taint', [FITS], '--change add-taint=oops:NoExecute'],
    [2, 'the zone is unknown', [FITS], '--lose-zone c'],
    [2, 'the node is unknown', [FITS], '--drain n3'],
    [2, 'the pool is unknown', [FITS], '--change pool=gpu,cordon'],
    [2, 'the taint is malformed', [FITS], '--change add-taint=a:Never'],
    [2, 'the rule is unknown', [FITS], '--severity nope=info'],
    [2, 'the version is too old', [FITS], '--kubernetes-version 1.20'],
  ])('is %i when %s', (expected, _, objects, flags) => {
    const { code, stdout, stderr } = check(objects, flags);
    expect(code).toBe(expected);
    expect(stdout === '').toBe(expected === 2);
    expect(stderr).not.toContain('this is a bug');
  });

  test.each(['text', 'json', 'sarif', 'html'])('is the same in %s', (format) => {
    expect([FITS, TOO_BIG].map((object) => check([object], `--format ${format}`).code)).toEqual([0, 1]);
  });
});

test('with no Nodes and no pools, it says how to supply them', () => {
  expect(cli(['check', file(yamlOf(FITS))])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/no Nodes and no pools.*kubectl get nodes -o yaml/s),
  });
});

test('a broken cluster source is refused with its file and line', () => {
  const path = file(
    'apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a, region: eu-west-1}\nmanagedNodeGroups:\n- name: a\n  minSize: many\n',
  );
  expect(cli(['check', path, nodes])).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(`${path}:6: `) });
});

test('a replica count past the limit fails, and the limit is named', () => {
  const { code, stdout, stderr } = check([deployment('web', { replicas: 2_000_000 })]);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/:\d+: 2000000 replicas are past the limit of 1000000/);
});

test('the JSON is the report itself', () => {
  const path = file([...NODES, FITS, TOO_BIG].map((object) => JSON.stringify(object)).join('\n'));
  const origins = [1, 2, 3, 4].map((line) => ({ file: path, line }));
  expect(JSON.parse(cli(['check', '-o', 'json', path]).stdout)).toEqual(
    PlacementCheck.run([...NODES, FITS, TOO_BIG], { partial: true, origins }),
  );
});

test('--explain adds the feasible nodes', () => {
  expect(reportOf([inZoneA]).workloads[0].feasibleNodes).toBeUndefined();
  expect(reportOf([inZoneA], '--explain').workloads[0].feasibleNodes).toEqual(['n1']);
});

test('input is partial unless --no-partial says otherwise', () => {
  const term = { labelSelector: { matchLabels: { app: 'elsewhere' } }, topologyKey: 'kubernetes.io/hostname' };
  const near = deployment('web', {
    spec: { affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
  });
  expect([check([near]).code, check([near], '--no-partial').code]).toEqual([0, 1]);
});

test('a finding points at the line of its field, in text and in SARIF', () => {
  const text = yamlOf(FITS, deployment('bad', { spec: { tolerations: [{ key: 'a', effect: 'Never' }] } }));
  const line = text.split('\n').findIndex((each) => each.includes('Never')) + 1;
  const path = file(text);
  expect(cli(['check', path, nodes]).stdout).toContain(`error invalid-spec  ${path}:${line} (Deployment default/bad)`);
  const [result] = JSON.parse(cli(['check', '--format', 'sarif', path, nodes]).stdout).runs[0].results;
  expect(result.locations[0].physicalLocation.region.startLine).toBe(line);
});

test('the HTML says why without being asked to explain', () => {
  expect(check([TOO_BIG], '--format html').stdout).toMatch(/<title>[^<]* the cluster in nodes.yaml<.*✕ no room/s);
});

describe('files as people save them', () => {
  const verdictOf = (text: string) => {
    const { workloads, findings } = JSON.parse(cli(['check', '-o', 'json', file(text)]).stdout);
    return { placed: workloads.map((each: any) => each.placed), rules: findings.map((each: any) => each.rule) };
  };
  const clean = yamlOf(...NODES, FITS);

  test.each([
    ['numbers as quantities', clean.replaceAll("'", '')],
    [
      'null fields',
      `${clean.replaceAll('taints: []', 'taints:')}      tolerations: null\n      affinity:\n      nodeSelector: ~\nstatus: null\n`,
    ],
    [
      'labels named constructor and toString',
      `${clean.replaceAll('topology.kubernetes.io/zone: a', 'constructor: a\n    toString: b')}      nodeSelector: {constructor: a}\n`,
    ],
  ])('%s change no verdict', (_, text) => {
    expect(verdictOf(text)).toEqual({ placed: [2], rules: [] });
  });

  test('__proto__ is refused as a label key, like any other that starts with an underscore', () => {
    expect(verdictOf(`${clean}      nodeSelector: {__proto__: a}\n`)).toEqual(
      verdictOf(`${clean}      nodeSelector: {__other__: a}\n`),
    );
    expect(verdictOf(`${clean}      nodeSelector: {__proto__: a}\n`).rules).toEqual(['invalid-spec']);
  });

  test('two definitions of one object are reported', () => {
    expect(verdictOf(yamlOf(...NODES, FITS, FITS))).toEqual({ placed: [2], rules: ['duplicate-object'] });
  });

  test('files that a folder holds besides are named on stderr, and the JSON stays clean', () => {
    const { stdout, stderr } = cli([
      'check',
      '-o',
      'json',
      folder({ 'app.yaml': clean, 'values.yaml': 'replicas: 2' }),
    ]);
    expect(JSON.parse(stdout).ok).toBe(true);
    expect(stderr).toMatch(/^Skipped 1 file with no Kubernetes objects: .*values\.yaml\n$/);
  });
});

describe('the terminal', () => {
  test.each([
    [{ isTTY: true }, true],
    [{ isTTY: false }, false],
    [{ isTTY: true, env: { NO_COLOR: '1' } }, false],
    [{ isTTY: true, env: { TERM: 'dumb' } }, false],
  ])('%j gets colour: %s', (terminal, coloured) => {
    expect(check([TOO_BIG], '', terminal).stdout.includes('\x1b[')).toBe(coloured);
  });

  test('shows progress on stderr, once a run is long', () => {
    expect(check([FITS]).stderr).toBe('');
    const { stdout, stderr } = check([FITS], '--format json', { seconds: 5 });
    expect(stderr).toMatch(/^\[5\.0s\] \S/);
    expect(JSON.parse(stdout).ok).toBe(true);
  });

  test("is not sent users' control characters", () => {
    const hostile = deployment('web\x1b[2J', { spec: { nodeSelector: { 'a\x9b': 'b\x07' } } });
    const { stdout, stderr } = check([hostile]);
    expect(stdout + stderr + check([FITS], '--lose-zone \x1b[2J').stderr).not.toMatch(/[^\n\P{Cc}]/u);
  });
});

describe('explain', () => {
  const gpuNode = node('g1', 'a', { pool: 'gpu', taints: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule' }] });
  const llm = deployment('llm', { spec: { tolerations: [{ key: 'gpu', operator: 'Exists' }] } });
  const path = file(yamlOf(node('n1', 'a', { pool: 'general' }), gpuNode, FITS, TOO_BIG, llm));

  test("gives a workload's verdict on each pool, with the scores", () => {
    const { code, stdout } = cli(['explain', 'deployment/web', path]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /pool general \(n1\): fits.*score \d+: .*pool gpu \(g1\): does not fit.*FAIL +TaintToleration +.*gpu/s,
    );
  });

  test('says who may land on a pool, and through which toleration', () => {
    expect(cli(['explain', 'pool/gpu', path]).stdout).toMatch(
      /May land here\n.*llm +tolerates gpu=yes:NoSchedule through \{ key: gpu, operator: Exists \}\n\nKept off\n.*big .*\n.*web /,
    );
  });

  test('gives both as JSON', () => {
    const jsonOf = (subject: string) => JSON.parse(cli(['explain', '-o', 'json', subject, path]).stdout);
    expect(jsonOf('big')).toMatchObject({
      workload: { id: 'Deployment/default/big', feasibleNodes: [] },
      findings: [{ rule: 'unschedulable' }],
    });
    expect(jsonOf('pool/gpu')).toMatchObject({
      pool: { name: 'gpu' },
      workloads: [{ eligible: false }, { eligible: true }, { eligible: false }],
    });
  });

  test.each([
    ['nope', 'Deployment/default/web'],
    ['pool/nope', 'general and gpu'],
  ])('lists the known names for %s, and exits 2', (subject, known) => {
    expect(cli(['explain', subject, path])).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(known) });
  });
});

test('an empty file of manifests does not pass in silence', () => {
  expect(cli(['check', file(''), nodes]).stderr).toContain('no workloads');
  expect(check([FITS]).stderr).toBe('');
});
