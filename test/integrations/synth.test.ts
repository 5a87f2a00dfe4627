/** Runs the real `cdk8s synth` with the compiled library. */
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Finding } from '../../src/api/finding';
import { folder } from '../input/files/scratch';

const PROJECT = join(__dirname, '../..');

const APP = `
const { App, Chart, Size } = require('cdk8s');
const kplus = require('cdk8s-plus-28');
const { Acknowledge, Cluster, DedicatedNodePool, Machine, NodePool, RunOn, Survive } = require(${JSON.stringify(PROJECT)});

const app = new App();
const cluster = new Cluster(app, 'prod', { zones: ['a', 'b'], mode: 'off' });
const machine = Machine.sized({ cpu: 4, memory: Size.gibibytes(16) });
new NodePool(cluster, 'general', { machine, minNodes: 2 });
const cache = new DedicatedNodePool(cluster, 'cache', { machine, minNodes: 1 });

const shop = new Chart(app, 'shop');
const deployment = (id, replicas, props) => new kplus.Deployment(shop, id, { replicas, containers: [{ image: id }], ...props });
new RunOn(deployment('redis', 5), 'Pool', { pools: [cache] });
new Survive(deployment('web', 1, { metadata: { name: 'web' } }), 'Zone');
new kplus.ConfigMap(shop, 'settings', { metadata: { name: 'web' } });
new Acknowledge(deployment('api', 1), 'Old', { rule: 'node-name-pin', reason: 'it used to be pinned' });

app.synth();
cluster.exportFile('cluster.yaml');
require('fs').writeFileSync('synth.json', JSON.stringify(cluster.report()));
`;

const CONFIG = `
app: node main.js
validations:
  - package: ${JSON.stringify(PROJECT)}
    class: PlacementValidation
    version: 1.0.0
    properties:
      files: [cluster.yaml]
`;

const root = folder({ 'main.js': APP, 'cdk8s.yaml': CONFIG });
const jsonIn = (name: string) => JSON.parse(readFileSync(join(root, name), 'utf8'));
let synth: { status: number | null; stdout: string; stderr: string };
let violations: any[];

beforeAll(() => {
  symlinkSync(join(PROJECT, 'node_modules'), join(root, 'node_modules'));
  const args = [
    join(PROJECT, 'node_modules/cdk8s-cli/bin/cdk8s'),
    'synth',
    '--validation-reports-output-file',
    'plugin.json',
  ];
  synth = spawnSync(process.execPath, args, {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, CDK8S_CHECK_UPGRADE: 'false' },
  });
  expect(synth.stderr).toContain('Validation failed');
  violations = jsonIn('plugin.json').reports[0].violations;
}, 120_000);

test('the plugin fails the synth, and names the construct, the line and the numbers', () => {
  expect(synth.status).toBe(2);
  expect(synth.stdout).toMatch(
    /error replicas-pending.*Construct Path: shop\/redis.*> dist\/shop\.k8s\.yaml:\d+.*3 of 5 replicas land/s,
  );
});

test('the plugin names no construct for a Deployment that shares its name with a ConfigMap', () => {
  const { violatingConstructs } = violations.find(({ ruleName }) => ruleName === 'error outage-not-survived');
  expect(violatingConstructs).toEqual([expect.objectContaining({ resourceName: 'Deployment/default/web' })]);
  expect(synth.stdout).not.toContain('shop/settings');
});

test('synth, plugin and CLI give the same findings', () => {
  const ofSynth: Finding[] = jsonIn('synth.json').findings;
  const args = [join(PROJECT, 'bin/cdk8s-placement'), 'check', '-o', 'json', 'cluster.yaml', 'dist'];
  const ofCli: Finding[] = JSON.parse(
    spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' }).stdout,
  ).findings;
  expect(ofSynth.map(({ rule }) => rule).sort()).toEqual([
    'outage-not-survived',
    'replicas-pending',
    'unused-acknowledgement',
  ]);

  // A fix is worded for the place that it is made in, and so is a hint about cdk8s-plus.
  const essence = ({ severity, rule, workload, message, pools, fix }: Finding) => ({
    severity,
    rule,
    workload,
    message,
    pools,
    fixed: fix?.outcome,
  });
  expect(ofCli.map(essence)).toEqual(ofSynth.map(essence));
  expect(
    violations.map(({ ruleName, recommendation, fix }) => [
      ruleName,
      recommendation.split('\n')[0],
      /\(checked: (.*)\)$/.exec(fix)?.[1],
    ]),
  ).toEqual(ofSynth.map(({ severity, rule, message, fix }) => [`${severity} ${rule}`, message, fix?.outcome]));
});
