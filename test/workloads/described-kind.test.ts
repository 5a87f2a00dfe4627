import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { ApiObject, App, Chart, Testing } from 'cdk8s';
import { Cluster, CustomWorkloadKind, NodePool, RunOn, SpreadAcrossZones, UseGpus, WorkloadKind } from '../../src';
import { withChanges } from '../../src/advice/changes';
import { CHECK_FLAGS, checkOptionsFrom } from '../../src/cli/check-flags';
import { parseFlags } from '../../src/cli/flags';
import {
  captureWarnings,
  machine,
  newChart,
  rendered,
  scratchFolder,
  shop,
  ssd,
  SSD_TOLERATION,
} from '../constructs/builders';
import { check, clusterOf, nodes, object, podSpec } from '../support/objects';

const warnings = captureWarnings();
const kind = 'Grid.example.com';
const template = (fields = {}) => ({ metadata: { labels: { app: 'grid' } }, spec: podSpec(fields) });
const grid = (spec: object) => object('example.com/v1', 'Grid', 'grid', { spec });
const GRID: WorkloadKind = {
  kind,
  podSets: [
    { templatePath: 'spec.headTemplate' },
    { templatePath: 'spec.workers[*].template', replicasPath: 'spec.workers[*].size' },
    {
      replicasPath: 'spec.store.instances',
      fieldPaths: {
        nodeSelector: 'spec.store.on',
        tolerations: 'spec.store.tolerations',
        resources: 'spec.store.resources',
      },
      podLabels: { store: '{name}' },
    },
  ],
};
const SPEC = {
  headTemplate: template(),
  workers: [
    { name: 'small', size: 2, template: template() },
    { size: 3, template: template() },
  ],
  store: { instances: 4 },
};
const ALL = { head: 1, small: 2, 'workers-1': 3, store: 4 };

const run = (spec: object, ...workloadKinds: WorkloadKind[]) => check([nodes(2), grid(spec)], { workloadKinds });
const placed = ({ workloads }) => Object.fromEntries(workloads.map((each) => [each.id.split('/').pop(), each.placed]));
const serious = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');

test('each group is checked: a template, the items of a list, and fields with no template', () => {
  const report = run(SPEC, GRID);
  expect([placed(report), serious(report)]).toEqual([ALL, []]);
});

test('a wildcard goes through a map too', () => {
  const roles = { Master: { n: 1, pod: template() }, Worker: { n: 2, pod: template() } };
  const report = run({ roles }, { kind, templatePath: 'spec.roles.*.pod', replicasPath: 'spec.roles.*.n' });
  expect(placed(report)).toEqual({ master: 1, worker: 2 });
});

test("a fix is in the user's own field, and works", () => {
  const objects = [...nodes(2), grid({ store: { resources: { requests: { cpu: '500' } } } })];
  const [{ fix }] = serious(check(objects, { workloadKinds: [GRID] }));
  expect(fix.description).toBe('set spec.store.resources.requests.cpu: 500m');
  expect(check(withChanges(objects, fix.changes) as unknown[], { workloadKinds: [GRID] }).ok).toBe(true);
});

test.each([
  [{ store: { tolerations: 'all' } }, 'spec.store.tolerations'],
  [{ store: { resources: { requests: { cpu: 'lots' } } } }, 'spec.store.resources.requests[cpu]'],
  [{ workers: [{ template: template({ nodeSelector: [] }) }] }, 'spec.workers[0].template.spec.nodeSelector'],
  [{}, 'spec.headTemplate'],
])('%j is invalid at %s', (spec, field) => {
  expect(serious(run(spec, GRID))).toMatchObject([{ rule: 'invalid-spec', field }]);
});

test('an absent template is invalid only if it is needed, or the resource has no pods without it', () => {
  const spec = { a: template() };
  const withB = (optional?: boolean) => ({ kind, podSets: [{ templatePath: 'spec.b', optional }] });
  const a = { kind, templatePath: 'spec.a' };
  expect([run(spec, a, withB()).ok, run(spec, a, withB(false)).ok]).toEqual([true, false]);
  expect([run({}, withB(true)).ok, run({}, withB()).ok]).toEqual([true, false]);
});

test('pods that the paths do not lead to are unverified', () => {
  const { findings } = run({ a: template(), b: template() }, { kind, templatePath: 'spec.a' });
  expect(findings.map(({ field }) => field)).toContain('spec.b.spec.containers');
  expect(findings.map(({ message }) => message).join()).not.toContain('spec.a');
});

test('a kind that is registered twice has both groups, and may not be given two counts for one', () => {
  const [a, b] = ['spec.a', 'spec.b'].map((templatePath) => ({ kind, templatePath }));
  const spec = { a: template(), b: template(), n: 2 };
  expect(placed(run(spec, a, b, { ...a, replicasPath: 'spec.n' }))).toEqual({ a: 2, b: 1 });
  expect(() => run(spec, { ...a, replicasPath: 'spec.n' }, { ...a, replicasPath: 'spec.m' })).toThrow(
    'The pods of Grid.example.com at spec.a are described twice',
  );
});

describe.each<[object, string]>([
  [{ templatePth: 'spec.a' }, 'did you mean "templatePath"?'],
  [{ replicasPath: 'spec.n' }, 'podSets[0]: needs a templatePath or fieldPaths'],
  [{ templatePath: '/spec/a' }, 'must be keys joined by dots'],
  [{ fieldPaths: { nodeSelectors: 'spec.on' } }, 'did you mean "nodeSelector"?'],
  [{ templatePath: 'spec.a[*].t', replicasPath: 'spec.b[*].n' }, 'spec.b[*].n goes through a list'],
  [{ templatePath: 'spec.a', optional: 'yes' }, 'podSets[0].optional: '],
])('the group %j', (group, message) => {
  const described = { kind, podSets: [group] };
  const messages = (objects: unknown[]) => serious(check(objects)).map((finding) => finding.message);

  test('is refused in options and constructs', () => {
    expect(() => run({}, described)).toThrow(message);
    expect(() => new CustomWorkloadKind(newChart(), 'Kind', described)).toThrow(message);
    expect(() => new Cluster(new App(), 'prod', { workloadKinds: [described] })).toThrow(message);
  });

  test('is an error in a cluster file and in an annotation', () => {
    const file: any = clusterOf([], { name: 'p' });
    file.spec.workloadKinds = [described];
    const annotations = { 'cdk8s-placement/pod-sets': JSON.stringify([group]) };
    for (const faulty of [file, object('example.com/v1', 'Grid', 'grid', { annotations })]) {
      expect(messages([faulty])).toEqual([expect.stringContaining(message)]);
    }
  });
});

test('the flag gives groups, lists and fields', () => {
  const flags = [
    'spec.headTemplate',
    'spec.workers[*].template,spec.workers[*].size',
    'replicas:spec.store.instances,nodeSelector:spec.store.on,optional:true',
  ].flatMap((paths) => ['--workload-kind', `${kind}=${paths}`]);
  const { workloadKinds } = checkOptionsFrom(parseFlags(flags, CHECK_FLAGS).flags);
  expect(placed(run(SPEC, ...workloadKinds!))).toEqual(ALL);
});

describe('in constructs', () => {
  test("a chart's intent reaches every group that is there, and the output is checked with no options", () => {
    const chart = newChart();
    new CustomWorkloadKind(chart, 'Kind', GRID);
    new ApiObject(chart, 'grid', grid({ ...SPEC, headTemplate: undefined }));
    new RunOn(chart, 'Pool', { pools: [ssd] });
    const output = rendered(chart, 'grid');
    expect(output.spec.headTemplate).toBeUndefined();
    expect(output.spec.store).toEqual({ instances: 4, on: ssd.selector, tolerations: [SSD_TOLERATION] });
    const cluster = clusterOf([], { name: 'ssd', minNodes: 1, taints: ['dedicated=ssd:NoSchedule'] });
    expect(placed(check([cluster, output]))).toEqual({ small: 2, 'workers-1': 3, store: 4 });
  });

  test('fields with no template take GPUs, and refuse what they have no place for', () => {
    const { chart } = shop();
    new CustomWorkloadKind(chart, 'Kind', GRID);
    const store = new ApiObject(chart, 'grid', grid({ store: {} }));
    new UseGpus(store, 'Gpu');
    expect(rendered(chart, 'grid').spec.store.resources).toEqual({ limits: { 'nvidia.com/gpu': 1 } });
    new SpreadAcrossZones(store, 'Spread');
    expect(() => Testing.synth(chart)).toThrow('Grid has no field for the topologySpreadConstraints');
  });

  test("a cluster's file carries its kinds to another app, whose chart has to ask for them", () => {
    const file = join(scratchFolder(), 'cluster.json');
    const platform = new Cluster(new App(), 'prod', { workloadKinds: [GRID] });
    new NodePool(platform, 'general', { machine, minNodes: 1 });
    platform.exportFile(file);
    const [schema, written] = [join(__dirname, '../../schemas/cluster-file.v1.schema.json'), file].map((path) =>
      JSON.parse(readFileSync(path, 'utf8')),
    );
    expect(new Ajv({ strictRequired: false }).validate(schema, written)).toBe(true);

    const app = new App();
    const cluster = new Cluster(app, 'prod', { files: [file] });
    const chart = new Chart(app, 'shop');
    const resource = new ApiObject(chart, 'grid', grid(SPEC));
    const pools = [cluster.pool('general')];
    new RunOn(chart, 'Pool', { pools });
    expect([placed(cluster.report()), rendered(chart, 'grid').spec.store.on]).toEqual([ALL, undefined]);
    expect(warnings()).toContain('intent-skipped');
    new RunOn(resource, 'Pool', { pools });
    expect(rendered(chart, 'grid').spec.store.on).toEqual({ 'node-pool': 'general' });
  });
});
