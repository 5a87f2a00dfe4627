import {
  apart,
  check,
  daemonSet,
  deployment,
  node,
  nodes,
  pod,
  recreated,
  verdicts,
  workloadOf,
  ZONE,
} from '../support/objects';

const dumped = <T extends { metadata: object }>(item: T, metadata = {}) => ({
  ...item,
  metadata: { ...item.metadata, uid: 'uid', ...metadata },
});
const runningPod = (app: string, number: number, fields: object) => ({
  ...dumped(pod(`${app}-abc-${number}`, { labels: { app, 'pod-template-hash': 'abc' }, ...fields }), {
    ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: `${app}-abc`, controller: true }],
  }),
  status: { phase: 'Running' },
});
const inPool = { labels: { 'eks.amazonaws.com/nodegroup': 'workers' } };
const partial = { partial: true };

test('a manifest replaces its own running pods, and the controller that the dump has for it', () => {
  const web = recreated('web', { replicas: 2, cpu: '2' });
  const report = check(
    [
      node('n1'),
      dumped(web),
      runningPod('web', 1, { nodeName: 'n1', cpu: '2' }),
      runningPod('web', 2, { nodeName: 'n1', cpu: '2' }),
      web,
    ],
    partial,
  );
  expect([report.workloads.length, workloadOf(report, 'web').placed, ...verdicts(report)]).toEqual([1, 2]);
});

test('in a dump alone, a controller keeps its pods where they are', () => {
  const report = check(
    [
      nodes(2),
      dumped(deployment('web', { replicas: 2 })),
      runningPod('web', 1, { nodeName: 'n2' }),
      runningPod('web', 2, { nodeName: 'n2' }),
    ],
    partial,
  );
  expect(report.workloads).toMatchObject([{ id: 'Deployment/default/web', nodes: ['n2', 'n2'], rollout: 'completes' }]);
});

test("a shortage that only other teams' pods cause is a warning in a snapshot, and an error in the whole truth", () => {
  const objects = [node('n1'), runningPod('theirs', 1, { nodeName: 'n1', cpu: '3' }), recreated('web', { cpu: '2' })];
  expect(verdicts(check(objects, partial))).toEqual(['warning unschedulable web']);
  expect(verdicts(check(objects))).toEqual(['error unschedulable web']);
});

test("a DaemonSet's pods are there for good, and are counted once", () => {
  const agent = dumped(daemonSet('agent', { cpu: '1' }));
  const agentPod = dumped(pod('agent-x', { nodeName: 'n1', cpu: '1' }), {
    ownerReferences: [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'agent', controller: true }],
  });
  expect(verdicts(check([node('n1'), agent, agentPod, recreated('web', { cpu: '3' })], partial))).toEqual([]);
  expect(verdicts(check([node('n1'), agent, agentPod, recreated('web', { cpu: '3100m' })], partial))).toEqual([
    'error unschedulable web',
  ]);
});

test.each<[string, object, object, string]>([
  [
    'that a pool of unknown maximum could cure is a warning',
    inPool,
    { replicas: 2, cpu: '3' },
    'warning replicas-pending web',
  ],
  ['that no number of its nodes could cure is an error', inPool, { cpu: '5' }, 'error unschedulable web'],
  ['on fixed nodes is an error', {}, { replicas: 2, cpu: '3' }, 'error replicas-pending web'],
])('a shortage %s', (_, nodeFields, fields, verdict) => {
  expect(verdicts(check([node('n1', nodeFields), recreated('web', fields)], partial))).toEqual([verdict]);
});

test("a drain moves other teams' pods too", () => {
  const { scenario } = check([nodes(2), runningPod('theirs', 1, { nodeName: 'n1' })], {
    partial: true,
    scenario: { drain: 'n1' },
  });
  expect(scenario!.timeline).toMatchObject([{ workload: 'Deployment/default/theirs', fate: 'moves', toNode: 'n2' }]);
});

test.each([
  ['v1.29.4-eks-1', '1.29'],
  [undefined, '1.37'],
])('kubelets of version %s make it Kubernetes %s', (kubeletVersion, version) => {
  const { status, ...rest } = node('n1');
  expect(check([{ ...rest, status: { ...status, nodeInfo: { kubeletVersion } } }]).kubernetesVersion).toBe(version);
});

test('a version that is too old is refused, and one that is too new is said to be unverified', () => {
  expect(() => check([node('n1')], { kubernetesVersion: '1.27' })).toThrow(/1.28 or later/);
  expect(verdicts(check([node('n1')], { kubernetesVersion: '1.40' }))).toEqual(['info unverified']);
});

test("a Deployment's old ReplicaSet in a dump is no workload", () => {
  const old = { ...deployment('web-old', { replicas: 0, cpu: '9' }), kind: 'ReplicaSet' };
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', controller: true }];
  expect(check([node('n1'), dumped(old, { ownerReferences })], partial)).toMatchObject({ findings: [], workloads: [] });
});

test('a version that is not modelled can be acknowledged on what describes the cluster', () => {
  const annotated = dumped(node('n1'), { annotations: { 'cdk8s-placement/acknowledge.unverified': 'we know' } });
  expect(check([annotated], { kubernetesVersion: '1.40' })).toMatchObject({
    findings: [],
    acknowledged: [{ rule: 'unverified' }],
  });
});

test.each<[string, object, object]>([
  ['in a whole zone', { affinity: apart('theirs', ZONE) }, {}],
  ['after a drain', { cpu: '2' }, { scenario: { drain: 'n3' } }],
])("other teams' pods that keep a workload out %s are only a warning", (_, fields, options) => {
  const theirs = ['n1', 'n2'].map((nodeName, number) => runningPod('theirs', number, { nodeName, cpu: '3' }));
  expect(
    verdicts(check([nodes(3, { zones: ['a'] }), theirs, recreated('web', fields)], { ...partial, ...options })),
  ).toEqual(['warning unschedulable web']);
});
