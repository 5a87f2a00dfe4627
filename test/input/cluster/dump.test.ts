import { GROUP, node, poolsIn, TYPE, ZONE } from './builders';
import { readCluster, readWholeCluster } from '../../../src/input/cluster';
import { formatTaint } from '../../../src/kube/taints';

const web = (name, labels = {}, options = {}) => node(name, { [GROUP]: 'web', ...labels }, options);

test.each([
  [GROUP, ['ExtendedResourceToleration'], undefined],
  ['alpha.eksctl.io/nodegroup-name', ['ExtendedResourceToleration'], undefined],
  ['cloud.google.com/gke-nodepool', ['ExtendedResourceToleration'], true],
  [
    'kubernetes.azure.com/agentpool',
    ['ExtendedResourceToleration', 'PodNodeSelector', 'PodTolerationRestriction'],
    undefined,
  ],
  ['karpenter.sh/nodepool', [], undefined],
])(
  'nodes with the label %s make a pool of unknown maximum, on its platform',
  (key, admissionPlugins, toleratesSelectedArm) => {
    expect(
      readCluster([node('a', { [key]: 'web', [ZONE]: 'z2' }), node('b', { [key]: 'web', [ZONE]: 'z1' })]).cluster,
    ).toMatchObject({
      admissionPlugins,
      toleratesSelectedArm,
      zones: ['z1', 'z2'],
      pools: [{ name: 'web', selector: { [key]: 'web' }, zones: ['z1', 'z2'], minNodes: 2, maxNodes: undefined }],
    });
  },
);

test("nodes with no provider's label get no pool", () => {
  expect(poolsIn(node('a', { 'node-pool': 'web' }))).toEqual([]);
});

test.each([
  'node.kubernetes.io/unschedulable:NoSchedule',
  'node.kubernetes.io/not-ready:NoExecute',
  'ToBeDeletedByClusterAutoscaler=1700000000:NoSchedule',
  'karpenter.sh/disrupted:NoSchedule',
  'node.cilium.io/agent-not-ready=true:NoExecute',
])("%s is not the pool's, even on its only node", (temporary) => {
  const standing = 'node.kubernetes.io/os=windows:NoSchedule';
  expect(poolsIn(web('a', {}, { taints: [temporary, standing] }))[0].taints.map(formatTaint)).toEqual([standing]);
});

test("what only some nodes have is not the pool's", () => {
  const [pool] = poolsIn(
    web('a', { team: 'x', disk: 'ssd' }, { taints: ['debug:NoSchedule'] }),
    web('b', { team: 'x' }),
    web('c', { team: 'x' }),
  );
  expect(pool.labels).toEqual({
    [GROUP]: 'web',
    team: 'x',
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
  });
  expect(pool.taints).toEqual([]);
  expect(pool.machines.map(({ labels }) => labels)).toEqual([{}, { disk: 'ssd' }]);
});

test('nodes that differ by a few kibibytes, or by a serial number, are one machine', () => {
  const small = Array.from({ length: 20 }, (_, n) =>
    web(`s${n}`, { [TYPE]: 'small', serial: `${n}` }, { allocatable: { memory: `${15896240 + n}Ki` } }),
  );
  const [pool] = poolsIn(web('large', { [TYPE]: 'large' }, { allocatable: { cpu: '8' } }), ...small);
  expect(pool.machines.map(({ name }) => name)).toEqual(['small', 'large']);
});

test("a storage driver's zone label stays open, so that a new node can have it", () => {
  const key = 'topology.ebs.csi.aws.com/zone';
  expect(poolsIn(web('a', { [key]: 'z1' }), web('b', { [key]: 'z2' }))[0].openLabels).toEqual([
    { key, operator: 'In', values: ['z1', 'z2'] },
  ]);
});

test('a node in two dumps counts once', () => {
  expect(poolsIn(web('a'), web('a'))[0].minNodes).toBe(1);
});

describe('a description that stands without the dump', () => {
  const whole = (...nodes) => readWholeCluster(nodes).cluster;

  test('keeps like fixed nodes as one pool that cannot grow, and the version', () => {
    expect(whole(node('a', { rack: '1' }), node('b', { rack: '1' }), web('c'))).toMatchObject({
      kubernetesVersion: '1.31',
      pools: [
        { name: 'web', maxNodes: undefined },
        { name: 'fixed', selector: { rack: '1' }, nodeNames: ['a', 'b'], minNodes: 2, maxNodes: 2 },
      ],
    });
  });

  test('gives nodes a pool each where no labels tell them from others', () => {
    const { pools } = whole(node('a'), node('b'), node('c', {}, { taints: ['x:NoSchedule'] }));
    expect(pools.map(({ selector, taints }) => [selector['kubernetes.io/hostname'], taints.length])).toEqual([
      ['a', 0],
      ['b', 0],
      ['c', 1],
    ]);
  });

  test('reports a Node that cannot be read, which the engine reads for itself', () => {
    const broken = [node('a', {}, { allocatable: { cpu: 'four' } })];
    expect(readWholeCluster(broken).problems).toMatchObject([{ index: 0, field: 'status.allocatable.cpu' }]);
    expect(readCluster(broken).problems).toEqual([]);
  });
});
