import * as fs from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { clusterFile, eksctl, GROUP, node, nodePool, poolsIn, problemsIn, req, ZONE } from './builders';
import { readCluster, readWholeCluster, toClusterFile } from '../../../src/input/cluster';
import { formatClusterFile, writeClusterFile } from '../../../src/input/cluster/file/write';
import { folder } from '../files/scratch';

const stored = fs.readFileSync(join(__dirname, 'fixtures/format-1.yaml'), 'utf8');
const { cluster } = readCluster([load(stored)]);
const schema = JSON.parse(fs.readFileSync(join(__dirname, '../../../schemas/cluster-file.v1.schema.json'), 'utf8'));
const meetsSchema = new Ajv({ strictRequired: false }).compile(schema);

describe('format 1', () => {
  test('a stored file keeps its meaning', () => {
    expect(cluster).toMatchObject({
      name: 'prod',
      kubernetesVersion: '1.31',
      zones: ['a', 'b'],
      admissionPlugins: ['ExtendedResourceToleration'],
      toleratesSelectedArm: true,
      pools: [
        {
          selector: { 'node-pool': 'general' },
          labels: { 'node-pool': 'general', spot: 'no' },
          zones: ['a', 'b'],
          maxNodes: Infinity,
          weight: 10,
        },
        {
          labels: { role: 'db' },
          zones: ['b'],
          nodeNames: ['db-1'],
          maxNodes: 1,
          taints: [{ key: 'dedicated', value: 'db', effect: 'NoSchedule' }],
        },
        {
          zones: [],
          maxNodes: undefined,
          machines: [{ name: 'm5.large', allocatable: { pods: '20' } }],
          assumptions: ['its disk is a guess'],
        },
      ],
    });
  });

  test('it is written again to the same bytes, and meets the schema', () => {
    expect(formatClusterFile(cluster)).toBe(stored.slice(stored.indexOf('\n') + 1));
    expect(meetsSchema(load(stored))).toBe(true);
  });

  test('injections meet the schema, are written again as they are, and the first of a name counts', () => {
    const injection = {
      name: 'agent',
      namespaces: ['shop'],
      podAnnotations: { inject: 'true' },
      initContainers: [{ name: 'agent', resources: { requests: { cpu: 0.5 } }, restartPolicy: 'Always' }],
      tolerations: [{ key: 'spot', operator: 'Exists' }],
    };
    const fileWith = (fields: object) => ({ ...clusterFile([]), spec: { injections: [{ ...injection, ...fields }] } });
    const written: any = load(formatClusterFile(readCluster([fileWith({}), fileWith({ namespaces: ['b'] })]).cluster));
    expect(written.spec.injections).toEqual([injection]);
    expect(meetsSchema(written)).toBe(true);
    expect(meetsSchema(fileWith({ containers: [{ name: 'a', image: 'a' }] }))).toBe(false);
  });

  test('a later format is refused before its fields are read', () => {
    expect(problemsIn({ apiVersion: 'cdk8s-placement/v2', kind: 'Other', spec: { novelty: 1 } })).toEqual([
      expect.stringMatching(/^apiVersion: this cluster file is in format 2, .* Upgrade cdk8s-placement/),
    ]);
  });

  test('a pool needs only a name and a machine', () => {
    const [sized, named] = poolsIn(
      clusterFile([
        { name: 'a', minNodes: 2 },
        { name: 'b', machines: [{ name: 'm5.large' }], limits: { cpu: 8 } },
      ]),
    );
    expect(sized).toMatchObject({
      labels: { 'node-pool': 'a', 'kubernetes.io/os': 'linux' },
      machines: [{ labels: { 'kubernetes.io/arch': 'amd64' }, allocatable: { pods: '110' } }],
      maxNodes: 2,
      source: { index: 0, maxNodesPath: ['spec', 'pools', '0', 'maxNodes'] },
    });
    expect(named).toMatchObject({ machines: [{ allocatable: { cpu: '1930m' } }], minNodes: 0, maxNodes: Infinity });
  });

  test.each([
    [{ maxNode: 3 }, '.maxNode: unknown field; did you mean maxNodes?'],
    [{ maxNodes: 'many' }, '.maxNodes: must be a whole number, unbounded or unknown, not "many"'],
    [{ minNodes: 1.5 }, '.minNodes: must be a whole number, 0 or more, not 1.5'],
    [{ minNodes: 1e9 }, '.minNodes: must be at most 130000'],
    [{ labels: { spot: true } }, '.labels.spot: must be a string, in quotes, not true'],
    [{ labels: { 'a b': 'c' } }, '.labels: illegal key "a b"'],
    [{ selector: {} }, '.selector: must have at least one label'],
    [{ taints: ['a=b:Noschedule'] }, '.taints[0]: taint "a=b:Noschedule" has an illegal effect'],
    [{ machines: [] }, '.machines: must list at least one machine'],
    [{ machines: [{ allocatable: { memory: '16GB' } }] }, '.machines[0].allocatable.memory: must be a quantity'],
    [{ karpenter: { provider: 'aws' } }, '.karpenter: cannot be given together with machines'],
  ])('the reader and the schema both refuse a pool with %j', (fields, message) => {
    const file = clusterFile([{ name: 'a', ...fields }]);
    expect(problemsIn(file)).toEqual([expect.stringContaining(`spec.pools[0]${message}`)]);
    expect(meetsSchema(file)).toBe(false);
  });

  test.each([
    [[{ name: 'a', minNodes: 3, maxNodes: 2 }], 'maxNodes: must be at least minNodes, 3, not 2'],
    [[{ name: 'a', labels: { 'node-pool': 'b' } }], 'must be "a", as in the pool\'s selector'],
    [[{ name: 'a', machines: [{ name: 'm5.larg' }] }], 'Did you mean m5.large (EC2)? If not, give its allocatable'],
    [[{ name: 'a' }, { name: 'a' }], 'two pools named "a"'],
  ])('the reader refuses %j', (pools, message) => {
    expect(problemsIn(clusterFile(pools))).toEqual([expect.stringContaining(message)]);
  });

  test('constructor is an ordinary label', () => {
    expect(
      poolsIn(toClusterFile(readCluster([clusterFile([{ name: 'a', labels: { constructor: 'x' } }])]).cluster))[0]
        .labels.constructor,
    ).toBe('x');
  });
});

test.each([
  ['a dump', [node('a', { [GROUP]: 'web', [ZONE]: 'z' }), node('b', {}, { taints: ['x:NoSchedule'] })]],
  ['a NodePool', [nodePool('any', [req('team', 'Exists'), req('karpenter.k8s.aws/instance-generation', 'Gt', '5')])]],
  ['an eksctl config', [eksctl({ managedNodeGroups: [{ name: 'web' }] })]],
])('the file written from %s is small, meets the schema, and gives the same pools', (_, objects) => {
  const essence = ({ name, selector, labels, taints, zones, minNodes, maxNodes, machines }: any) => ({
    name,
    selector,
    labels,
    taints,
    zones,
    minNodes,
    maxNodes,
    machines: machines.map((machine) => machine.allocatable),
  });
  const original = readWholeCluster(objects).cluster;
  const text = formatClusterFile(original);
  expect(text.split('\n').length).toBeLessThan(100);
  expect(meetsSchema(load(text))).toBe(true);
  expect(poolsIn(load(text)).map(essence)).toEqual(original.pools.map(essence));
});

describe('writing', () => {
  test.each([
    'no',
    'on',
    'y',
    'Off',
    'null',
    '012',
    '0x1F',
    '0X1F',
    '0o17',
    '0b11',
    '1_000',
    '1e3',
    '1.30',
    '2024-01-01',
  ])('the value %s is quoted for YAML 1.1', (value) => {
    expect(formatClusterFile(readCluster([clusterFile([{ name: 'a', labels: { key: value } }])]).cluster)).toContain(
      `key: '${value}'`,
    );
  });

  test('it makes the folder, writes JSON for that ending, and leaves nothing else', () => {
    const root = join(folder(), 'new');
    writeClusterFile(join(root, 'cluster.json'), cluster);
    expect(fs.readdirSync(root)).toEqual(['cluster.json']);
    expect(JSON.parse(fs.readFileSync(join(root, 'cluster.json'), 'utf8'))).toEqual(load(stored));
  });

  test('it replaces the file behind a link whole, with its mode, while a reader keeps the old one', () => {
    const root = folder({ 'real.yaml': 'old' });
    const [real, link] = ['real.yaml', 'link.yaml'].map((name) => join(root, name));
    fs.chmodSync(real, 0o600);
    fs.symlinkSync(real, link);
    const reader = fs.openSync(real, 'r');
    writeClusterFile(link, cluster);
    expect([
      fs.readFileSync(reader, 'utf8'),
      fs.readFileSync(real, 'utf8'),
      fs.statSync(real).mode.toString(8),
    ]).toEqual(['old', formatClusterFile(cluster), '100600']);
    fs.closeSync(reader);
  });

  test('a cluster that could not be read back leaves the old file', () => {
    const path = join(folder({ 'cluster.yaml': 'old' }), 'cluster.yaml');
    expect(() => writeClusterFile(path, { ...cluster, zones: ['not a zone'] })).toThrow(
      'cannot be written as a cluster file: spec.zones[0]',
    );
    expect(fs.readFileSync(path, 'utf8')).toBe('old');
  });

  test('a folder is refused by name', () => {
    const root = folder();
    expect(() => writeClusterFile(root, cluster)).toThrow(`cannot write ${root}: it is a folder`);
  });
});
