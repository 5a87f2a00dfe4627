import { App } from 'cdk8s';
import { check, daemonSet, karpenter, nodeGroup, placed, raised } from './builders';
import { Cluster, Machine, NodePool, Platform } from '../../../src';
import { toClusterFile } from '../../../src/input/cluster';
import { readModel } from '../../../src/input/model';
import { withDaemonOverhead } from '../../../src/input/platform/daemon-overhead';
import { formatReport } from '../../../src/report/whole-text';
import { clusterFile, deployment, GROUP, node, poolsIn, problemsIn, req, TYPE } from '../cluster/builders';

function web(replicas, requests = {}, spec = {}) {
  const object = deployment('web', replicas, requests, spec);
  return { ...object, spec: { ...object.spec, strategy: { type: 'Recreate' } } };
}
const counts = (objects, options = {}) =>
  Object.fromEntries((check(objects, options).systemPods ?? []).map(({ id, pods }) => [id.split('/')[1], pods]));
const file = (spec, pool = {}) => clusterFile([{ name: 'a', minNodes: 2, ...pool }], spec);

describe('on two nodes of four slots', () => {
  const cluster = nodeGroup('t3.micro', 2);

  test.each([
    [2, []],
    [4, ['warning replicas-pending']],
    [5, ['error replicas-pending']],
  ])('%i pods get %j: only where DNS runs is an estimate', (replicas, findings) => {
    expect(raised([cluster, web(replicas)])).toEqual(findings);
  });

  test('a shortage that rests on an estimate says so', () => {
    const { findings, workloads } = check([cluster, web(4)]);
    expect(findings[0]).toMatchObject({
      proved: false,
      message: expect.stringContaining('does not happen without coredns'),
    });
    expect(workloads[0]).toMatchObject({ placed: 2, allowance: expect.stringContaining('estimated') });
  });

  test('a severity that the user sets stands', () => {
    expect(raised([cluster, web(4)], { severities: { 'replicas-pending': 'error' } })).toEqual([
      'error replicas-pending',
    ]);
  });

  test('they can be turned off', () => {
    expect(raised([cluster, web(8)], { platformPods: false })).toEqual([]);
    expect(raised([cluster, clusterFile([], { platformPods: false }), web(8)])).toEqual([]);
  });
});

test("they are listed apart, and count in the pools' usage but not in the totals", () => {
  const report = check([nodeGroup('m5.large', 1), web(1, { cpu: '1' })]);
  expect(report.workloads.map(({ id }) => id)).toEqual(['Deployment/default/web']);
  expect(report.pools[0].zones[0]).toMatchObject({
    allocatable: { cpu: 1930, pods: 29 },
    requested: { cpu: 1350, pods: 5 },
  });
  expect(formatReport(report)).toMatch(
    /kube-system\/coredns +2 +0.1 CPU, 70Mi memory \(an estimate\)[^]*1 of 1 pod placed/,
  );
});

test('a node that Karpenter launches has them, and none is launched for DNS', () => {
  const cluster = karpenter('aws', [req(TYPE, 'In', 'm5.large')]);
  expect([placed(...cluster, web(1, { cpu: '1780m' })), placed(...cluster, web(1, { cpu: '1781m' }))]).toEqual([1, 0]);
  expect(counts([...cluster, web(3, { cpu: '1' })])).toEqual({ 'aws-node': 3, 'kube-proxy': 3 });
});

test.each([
  ['a cluster with no platform', [file({})]],
  ['a dump', [node('n', { [GROUP]: 'g' })]],
  ['Auto Mode', karpenter('auto')],
  ['a Windows pool', [file({ platform: 'eks' }, { labels: { 'kubernetes.io/os': 'windows' } })]],
])('%s has none', (_, cluster) => {
  expect(check([...cluster, web(1)])).toMatchObject({ workloads: [{ placed: 1 }], systemPods: undefined });
});

test("a shortage on a dump's nodes is not put down to them", () => {
  const { findings } = check([node('n', { 'cloud.google.com/gke-nodepool': 'g' }), web(1, { cpu: '5' })]);
  expect(findings).toMatchObject([{ rule: 'unschedulable', message: expect.not.stringContaining('kube-proxy') }]);
});

test('one that is in the input counts once', () => {
  expect(counts([nodeGroup('m5.large', 2), daemonSet('aws-node', 'kube-system', { cpu: '25m' })])).toEqual({
    coredns: 2,
    'kube-proxy': 2,
  });
});

test('DNS keeps off a tainted pool, and the others do not', () => {
  expect(counts([file({ platform: 'eks' }, { taints: ['gpu:NoSchedule'] })])).toEqual({
    'aws-node': 2,
    'kube-proxy': 2,
  });
});

test.each(['gke', 'aks'])('on %s all are estimates', (platform) => {
  expect(raised([file({ platform }), web(2, { cpu: '3900m' })])).toEqual(['warning unschedulable']);
  expect(raised([file({ platform }), web(2, { cpu: '4100m' })])).toEqual(['error unschedulable']);
});

test("a declared one replaces the platform's, and is no estimate", () => {
  const cluster = file({
    platform: 'eks',
    systemPods: [
      { name: 'aws-node', replicas: 0 },
      { name: 'coredns', replicas: 3, requests: { cpu: 1 } },
    ],
  });
  expect(counts([cluster])).toEqual({ coredns: 3, 'kube-proxy': 2 });
  expect(raised([cluster, web(1, { cpu: '3' })])).toEqual(['error unschedulable']);
});

test('a Cluster counts, replaces and turns them off', () => {
  const idsWith = (props) => {
    const cluster = new Cluster(new App(), 'c', { platform: Platform.EKS, ...props });
    new NodePool(cluster, 'a', { machine: Machine.named('m5.large') });
    return cluster.report().systemPods?.map(({ id }) => id);
  };
  expect(idsWith({})).toEqual(['kube-system/aws-node', 'kube-system/coredns', 'kube-system/kube-proxy']);
  expect(idsWith({ platformPods: false, systemPods: [{ name: 'logs', namespace: 'ops' }] })).toEqual(['ops/logs']);
  expect(() => idsWith({ systemPods: [{ name: 'logs', requests: { cpu: 'lots' } }] })).toThrow(
    'systemPods[0].requests.cpu: must be a quantity',
  );
});

test.each([
  [[{ name: 'a', request: {} }], 'spec.systemPods[0].request: unknown field; did you mean requests?'],
  [[{ name: 'a' }, { name: 'a' }], 'spec.systemPods[1].name: another system pod is kube-system/a too'],
  [
    [{ name: 'a', requests: { pods: 2 } }],
    'spec.systemPods[0].requests.pods: cannot be requested: each pod takes one slot',
  ],
])('%j is refused', (systemPods, problem) => {
  expect(problemsIn(file({ systemPods }))).toEqual([problem]);
});

describe("a cluster file that carries the DaemonSets' overhead", () => {
  const pools = clusterFile([
    { name: 'plain', minNodes: 1, maxNodes: 2 },
    { name: 'tainted', minNodes: 1, taints: ['db:NoSchedule'] },
    { name: 'other', minNodes: 1, labels: { disk: 'ssd' } },
  ]);
  const daemons = [
    daemonSet('logs', 'ops', { cpu: '500m' }),
    daemonSet('disks', 'ops', { cpu: '1' }, { nodeSelector: { disk: 'ssd' } }),
    daemonSet('probe', 'ops', { cpu: '1' }, { tolerations: [{ operator: 'Exists' }] }),
  ];
  const { cluster, workloads } = readModel([pools, ...daemons], {});
  const carried = toClusterFile(withDaemonOverhead(cluster, workloads));
  const app = web(40, { cpu: '500m' }, { tolerations: [{ key: 'db', operator: 'Exists' }] });
  const placedOfApp = (...objects) => check([...objects, app]).workloads.find(({ id }) => id.endsWith('/web'))!.placed;

  test('places what their manifests would, with or without them', () => {
    expect([placedOfApp(pools, ...daemons), placedOfApp(carried), placedOfApp(carried, ...daemons)]).toEqual([
      19, 19, 19,
    ]);
  });

  test('counts on a Node too', () => {
    expect(counts([carried, node('n', { 'node-pool': 'plain' })])).toEqual({ disks: 1, logs: 2, probe: 3 });
  });

  test('holds nothing else of them', () => {
    expect(poolsIn(carried)).toHaveLength(3);
    expect(JSON.stringify(carried)).not.toMatch(/hush|TOKEN|image/);
  });
});

test('a label with an empty value is told from none, among the machines of one pool', () => {
  const allocatable = { cpu: '2', memory: '8Gi' };
  const machines = [{ allocatable, labels: { agent: '' } }, { allocatable }];
  const systemPods = [{ name: 'agent', requests: { cpu: '1' }, nodeSelector: { agent: '' } }];
  const cluster = file({ systemPods }, { minNodes: 0, maxNodes: 1, machines });
  expect(raised([cluster, web(1, { cpu: '1500m' })])).toEqual([]);
});

describe('one that selects by what a node gets at launch', () => {
  const ZONE = 'topology.kubernetes.io/zone';
  const agent = (...matchExpressions) => [
    { name: 'agent', requests: { cpu: '1' }, nodeSelectorTerms: [{ matchExpressions }] },
  ];
  const cluster = (requirement, pool = {}) =>
    file(
      { zones: ['a', 'b'], systemPods: agent(requirement) },
      { minNodes: 0, maxNodes: 2, openLabels: [req('tier', 'In', 'x', 'y'), req('team', 'Exists')], ...pool },
    );
  const large = web(1, { cpu: '3500m' });

  test.each([
    [req(ZONE, 'In', 'a', 'b'), ['error unschedulable']],
    [req(ZONE, 'In', 'a'), ['warning unschedulable']],
    [req(ZONE, 'NotIn', 'a'), ['warning unschedulable']],
    [req(ZONE, 'NotIn', 'a', 'b'), []],
    [req('failure-domain.beta.kubernetes.io/zone', 'Exists'), ['error unschedulable']],
    [req('tier', 'In', 'x', 'y', 'z'), ['error unschedulable']],
    [req('tier', 'In', 'y'), ['warning unschedulable']],
    [req('tier', 'In', 'z'), []],
    [req('team', 'Exists'), ['error unschedulable']],
    [req('team', 'NotIn', 'ml'), ['warning unschedulable']],
    [req('team', 'DoesNotExist'), []],
  ])('%j leaves a large pod %j', (requirement, findings) => {
    expect(raised([cluster(requirement), large])).toEqual(findings);
  });

  test('the warning says why, with or without the pods of the platform', () => {
    const [{ message }] = check([cluster(req(ZONE, 'In', 'a')), large], { platformPods: false }).findings;
    expect(message).toContain('it does not happen without agent. Every new node of a pool is given agent');
  });

  test('is exact on standing nodes, and listed once', () => {
    const standing = cluster(req(ZONE, 'In', 'a'), { minNodes: 2, maxNodes: 3 });
    expect(check([standing]).systemPods).toMatchObject([{ pods: 1, estimated: false }]);
    const grown = check([standing, web(3, { cpu: '2500m' })]);
    expect(grown.systemPods).toMatchObject([{ pods: 2, estimated: true }]);
    expect(grown.pools[0].zones.map(({ nodes, allocatable }) => allocatable.cpu / nodes)).toEqual([4000, 4000]);
  });
});
