import { join } from 'node:path';
import { PlacementCheck } from '../../src/engine/placement-check';
import { PlacementValidation } from '../../src/integrations/plugin';
import { deployment, FITS, NODES, TOO_BIG, yamlOf } from '../cli/manifests';
import { file, folder } from '../input/files/scratch';
import { nodeGroup } from '../input/platform/builders';
import { pod } from '../support/objects';

const files = [file(yamlOf(...NODES), 'nodes.yaml')];

function validate(objects: object[], properties: object, metadata = {}) {
  const manifest = join(folder({ 'app.yaml': yamlOf(...objects) }), 'app.yaml');
  const report = { addViolation: jest.fn(), submit: jest.fn() };
  new PlacementValidation({ files, ...properties }).validate({ manifests: [manifest], metadata, report });
  expect(report.submit).toHaveBeenCalledTimes(1);
  return {
    status: report.submit.mock.calls[0][0],
    metadata: report.submit.mock.calls[0][1],
    violations: report.addViolation.mock.calls.map(([violation]) => violation),
  };
}

test.each<[string, object[], object, string, string[]]>([
  ['everything lands', [FITS], {}, 'success', []],
  ['the app is empty', [], {}, 'success', []],
  ['the app holds its own Nodes', [...NODES, FITS], { files: undefined }, 'success', []],
  ['there is a warning', [FITS, FITS], {}, 'success', ['warning duplicate-object']],
  ['there is an error', [TOO_BIG], {}, 'failure', ['error unschedulable']],
  ['there is an error in warn mode', [TOO_BIG], { mode: 'warn' }, 'success', ['error unschedulable']],
  ['it is off', [TOO_BIG], { mode: 'off' }, 'success', []],
  [
    'a rule has another severity',
    [TOO_BIG],
    { severities: { unschedulable: 'warning' } },
    'success',
    ['warning unschedulable'],
  ],
])('when %s', (_, objects, properties, status, rules) => {
  const outcome = validate(objects, properties);
  expect([outcome.status, outcome.violations.map(({ ruleName }) => ruleName)]).toEqual([status, rules]);
});

test.each([
  [{ files: [] }, 'no Nodes and no pools'],
  [{ files: ['nope.yaml'], mode: 'warn' }, 'nope.yaml: no such file or folder'],
  [{ files: 'cluster.yaml' }, 'must be a list of paths'],
  [{ file: ['cluster.yaml'] }, 'Did you mean files?'],
  [{ baseline: 'nope.json' }, 'nope.json: there is no such baseline file'],
  [{ mode: false }, 'must be one of fail, warn, off'],
  [{ platformPods: 'no' }, 'must be true or false'],
  [{ kubernetesVersion: 1.3 }, 'must be in quotes'],
  [{ severities: { nope: 'info' } }, 'nope'],
  [{ severities: { unschedulable: 'fatal' } }, 'fatal'],
  [{ workloadKinds: [{ kind: 'X.a.io' }] }, 'with kind and templatePath'],
])('the properties %j fail the synth, and it says: %s', (properties, message) => {
  expect(validate([FITS], properties)).toMatchObject({
    status: 'failure',
    violations: [{ recommendation: expect.stringContaining(message) }],
  });
});

test("platformPods: false leaves a node's slots to the app", () => {
  const cluster = [file(yamlOf(nodeGroup('t3.micro', 1)), 'cluster.yaml')];
  const pods = ['a', 'b', 'c'].map((name) => pod(name));
  const statusWith = (properties: object) => validate(pods, { files: cluster, ...properties }).status;
  expect([statusWith({}), statusWith({ platformPods: false })]).toEqual(['failure', 'success']);
});

test('a baseline leaves only new findings, and its entries that no longer match are named', () => {
  const baseline = file(JSON.stringify(PlacementCheck.baseline([...NODES, TOO_BIG])), 'b.json');
  expect(validate([TOO_BIG], { baseline })).toMatchObject({ status: 'success', violations: [] });
  expect(validate([deployment('huge', { requests: { cpu: '9' } })], { baseline })).toMatchObject({
    status: 'failure',
    violations: [{ ruleName: 'error unschedulable' }],
    metadata: { Baseline: expect.stringContaining('Deployment default/big') },
  });
});

describe('cdk8s-cli finds a construct by the resource name', () => {
  const metadata = { big: { path: 'shop/Config/Resource' } };
  const nameGiven = (...objects: object[]) =>
    validate(objects, {}, metadata).violations[0].violatingResources[0].resourceName;

  test('which is given if it is unique', () => {
    expect(nameGiven(TOO_BIG)).toBe('big');
  });

  test('so the id is given if another object has that name', () => {
    expect(nameGiven(TOO_BIG, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'big' } })).toBe(
      'Deployment/default/big',
    );
  });
});

test("users' control characters do not reach cdk8s-cli's report", () => {
  const { violations } = validate([deployment('a\x1b[2J')], {});
  expect(JSON.stringify(violations)).toContain('a\\\\u001b');
  expect(JSON.stringify(violations)).not.toContain('a\\u001b');
});
