import { clusterFile, eksctl, GROUP, node, nodePool, poolsIn, req, TYPE, ZONE } from './builders';
import { readCluster, readWholeCluster } from '../../../src/input/cluster';
import { formatClusterFile } from '../../../src/input/cluster/file/write';

const dumped = node('a', { 'karpenter.sh/nodepool': 'web' });
const declared = nodePool('web', [req(TYPE, 'In', 'm5.large')], { spec: { limits: { nodes: 5 } } });
const file = clusterFile([{ name: 'web', maxNodes: 9, selector: { 'karpenter.sh/nodepool': 'web' } }]);

test.each([
  ['the cluster file wins over all', [dumped, declared, file], 9],
  ['the declaration wins over the dump', [dumped, declared], 5],
  ['a declaration given twice is one pool', [declared, declared], 5],
])('%s', (_, objects, maxNodes) => {
  expect(poolsIn(...objects)).toMatchObject([{ name: 'web', maxNodes }]);
});

test("nodes that a declared pool selects make no pool under their provider's name", () => {
  expect(poolsIn(node('a', { [GROUP]: 'web-2024', 'node-pool': 'web' }), clusterFile([{ name: 'web' }]))).toMatchObject(
    [{ name: 'web' }],
  );
});

test('a node group and a NodePool of one name stay two pools', () => {
  expect(poolsIn(declared, eksctl({ managedNodeGroups: [{ name: 'web' }] })).map(({ name }) => name)).toEqual([
    'web',
    'web-2',
  ]);
});

test("another group's NodePool, Node or Cluster is passed over", () => {
  expect(
    poolsIn(
      ...['NodePool', 'Node', 'ClusterConfig', 'ClusterDescription'].map((kind) => ({
        ...dumped,
        apiVersion: 'example.com/v1',
        kind,
      })),
    ),
  ).toEqual([]);
});

test.each([
  [dumped, 'node', 'Node'],
  [declared, 'Nodepool', 'NodePool'],
  [eksctl({}), 'ClusterConfig.', 'ClusterConfig'],
])('a misspelt kind is refused, and not passed over (%#)', (object, kind, meant) => {
  expect(readWholeCluster([{ ...object, kind }]).problems).toEqual([
    { index: 0, field: 'kind', message: `must be ${meant}, not "${kind}"` },
  ]);
});

test('a broken pool leaves the others standing', () => {
  const { cluster, problems } = readCluster([null, clusterFile([{ name: 'a', minNodes: -1 }, { name: 'b' }])]);
  expect(cluster.pools).toMatchObject([{ name: 'b' }]);
  expect(problems).toMatchObject([{ index: 1, field: 'spec.pools[0].minNodes' }]);
});

test('no value in any field makes it throw, and what it accepts of a declaration can be written', () => {
  const samples = [
    clusterFile(
      [
        {
          name: 'a',
          taints: ['a:NoSchedule'],
          nodeNames: ['n'],
          openLabels: [req('a', 'Gt', '1')],
          limits: { cpu: 1 },
        },
      ],
      { zones: ['z'] },
    ),
    nodePool('p', [req(TYPE, 'In', 'm5.large'), req(ZONE, 'In', 'z')], {
      labels: { a: 'b' },
      spec: { limits: { nodes: 1 }, weight: 1 },
    }),
    eksctl({
      vpc: { subnets: { private: { a: { az: 'z' } } } },
      nodeGroups: [{ name: 'a', taints: { a: 'b:NoSchedule' }, subnets: ['a'], instanceType: 'm5.large' }],
    }),
    node('a', { [GROUP]: 'web' }, { taints: ['a:NoSchedule'] }),
  ];
  const junk = [null, '', 'x y', -1, NaN, true, [], [null], {}, JSON.parse('{"__proto__": 1, "toString": 1}')];
  const mutants = (value): any[] =>
    typeof value !== 'object'
      ? junk
      : [
          ...junk,
          ...Object.keys(value).flatMap((key) =>
            mutants(value[key]).map((mutant) =>
              Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: mutant }),
            ),
          ),
        ];
  const readings = samples.flatMap(mutants).map((object) => ({ object, ...readWholeCluster([object]) }));
  const accepted = readings.filter(({ object, problems }) => problems.length === 0 && object?.kind !== 'Node');
  expect(accepted.length).toBeLessThan(readings.length / 2);
  accepted.forEach(({ cluster }) => formatClusterFile(cluster));
});

test('the machine tables load only for a pool that needs them', () => {
  const loaded: string[] = [];
  jest.isolateModules(() => {
    for (const cloud of ['aws', 'gcp', 'azure']) {
      jest.doMock(
        `../../../src/catalog/tables/${cloud}`,
        () => loaded.push(cloud) && jest.requireActual(`../../../src/catalog/tables/${cloud}`),
      );
    }
    const read = jest.requireActual('../../../src/input/cluster').readCluster;
    read([dumped, declared, file]);
    expect(loaded).toEqual([]);
    read([declared]);
    expect(loaded).toEqual(['aws']);
  });
});
