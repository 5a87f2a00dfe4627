import {
  apart,
  check,
  clusterOf,
  daemonSet,
  deployment,
  HOSTNAME,
  job,
  near,
  node,
  nodes,
  object,
  pod,
  recreated,
  spread,
  statefulSet,
  verdicts,
  workloadOf,
  ZONE,
} from '../support/objects';

const ZONES = ['a', 'b', 'c'];

describe('an error is a proof', () => {
  test("the message has the headline, the scheduler's line, and the numbers for each pool", () => {
    const cluster = clusterOf(
      ZONES,
      { name: 'general', minNodes: 3 },
      { name: 'redis', minNodes: 3, allocatable: { cpu: '7900m' } },
    );
    const [finding] = check([
      cluster,
      statefulSet('redis', { replicas: 4, cpu: '6', nodeSelector: { 'node-pool': 'redis' } }),
    ]).findings;
    expect(finding.message).toBe(
      "3 of 4 replicas land. 0/6 nodes are available: 3 Insufficient cpu, 3 node(s) didn't match Pod's node affinity/selector.",
    );
    expect(finding.pools).toEqual([
      { pool: 'redis', size: '3 of at most 3 nodes', reason: 'needs 6 CPU, 1.9 free on each' },
      { pool: 'general', size: '3 of at most 3 nodes', reason: 'not selected: the workload requires node-pool=redis' },
    ]);
  });

  test.each<[string, unknown[], RegExp]>([
    [
      'the sum',
      [nodes(200), recreated('a', { replicas: 500, cpu: '1' }), recreated('b', { replicas: 301, cpu: '1' })],
      /need 801 CPU, and their nodes have at most 800/,
    ],
    [
      'leftovers that do not add up',
      [nodes(200), recreated('a', { replicas: 150, cpu: '2500m' }), recreated('b', { replicas: 51, cpu: '2500m' })],
      /2.5 CPU in one piece 201 times/,
    ],
    [
      'a host port',
      [
        nodes(200),
        ...['a', 'b'].map((name) => recreated(name, { replicas: 101, ports: [{ containerPort: 80, hostPort: 80 }] })),
      ],
      /host port 80/,
    ],
    [
      'search',
      [nodes(2), recreated('a', { replicas: 2, cpu: '3', memory: '1Gi' }), recreated('b', { cpu: '2' })],
      /Together with Deployment\/default\/\w, its pods/,
    ],
  ])('workloads that do not fit together are shown not to by %s', (_, objects, message) => {
    const { findings } = check(objects);
    expect(findings.map(({ severity }) => severity)).toEqual(['error']);
    expect(findings[0].message).toMatch(message);
  });

  test.each<[string, object]>([
    ['anti-affinity by zone', { replicas: 4, affinity: apart('web', ZONE) }],
    ['anti-affinity by node', { replicas: 301, affinity: apart('web') }],
    ['affinity to itself', { replicas: 401, cpu: '1', affinity: near('web', ZONE) }],
    ['minDomains', { replicas: 4, topologySpreadConstraints: [spread('web', ZONE, { minDomains: 4 })] }],
  ])('in a cluster too large to search, %s is counted', (_, fields) => {
    expect(verdicts(check([nodes(300, { zones: ZONES }), recreated('web', fields)]))).toEqual([
      'error replicas-pending web',
    ]);
  });

  test('one follower for each cache is all that fits, even in a large cluster', () => {
    const web = recreated('web', { replicas: 4, affinity: { ...near('cache'), ...apart('web') } });
    expect(verdicts(check([nodes(300), recreated('cache', { replicas: 3 }), web]))).toEqual([
      'error replicas-pending web',
    ]);
  });

  test('a workload that fails even alone is not held against the others', () => {
    const report = check([
      nodes(2),
      recreated('greedy', { replicas: 100, cpu: '1' }),
      recreated('modest', { cpu: '2' }),
    ]);
    expect(verdicts(report)).toEqual(['error replicas-pending greedy', 'warning order-dependent modest']);
  });
});

describe('a pass has a witness', () => {
  test('small pods that could strand a large one are a warning, and the report shows the order that works', () => {
    const report = check([nodes(2), recreated('small', { replicas: 2, cpu: '1' }), recreated('large', { cpu: '4' })]);
    expect(verdicts(report)).toEqual(['warning order-dependent large']);
    expect(workloadOf(report, 'small').nodes).not.toContain(workloadOf(report, 'large').nodes[0]);
    expect(report.workloads.map(({ placed }) => placed)).toEqual([1, 2]);
  });

  test('a packing that no greedy order finds is found by search', () => {
    const sizes = [5, 4, 4, 3, 2, 2].map((cpu, at) => recreated(`w${at}`, { cpu: `${cpu}` }));
    const report = check([nodes(2, { cpu: '10' }), sizes]);
    expect([report.ok, report.workloads.every(({ placed }) => placed === 1)]).toEqual([true, true]);
  });

  test('a roomy cluster gives no finding', () => {
    expect(
      verdicts(check([nodes(3), deployment('small', { replicas: 2, cpu: '1' }), deployment('large', { cpu: '2' })])),
    ).toEqual([]);
  });
});

describe('controllers', () => {
  test('a StatefulSet starts in order, unless it is parallel', () => {
    const placed = (podManagementPolicy: string) => {
      const blocker = pod('blocker', {
        nodeName: 'n1',
        affinity: {
          podAntiAffinity: {
            requiredDuringSchedulingIgnoredDuringExecution: [
              { topologyKey: HOSTNAME, labelSelector: { matchLabels: { 'apps.kubernetes.io/pod-index': '1' } } },
            ],
          },
        },
      });
      return workloadOf(
        check([node('n1'), blocker, statefulSet('db', { replicas: 3, spec: { podManagementPolicy } })]),
        'db',
      ).placed;
    };
    expect([placed('OrderedReady'), placed('Parallel')]).toEqual([1, 2]);
  });

  test('a bound Pod runs even where it overfills the node, and a finished one takes no room', () => {
    const done = { ...pod('done', { nodeName: 'n2', cpu: '4' }), status: { phase: 'Succeeded' } };
    const report = check([nodes(2), pod('huge', { nodeName: 'n1', cpu: '9' }), done, pod('new', { cpu: '4' })]);
    expect(report.workloads.map(({ id, nodes: on }) => [id, on])).toEqual([
      ['Pod/default/huge', ['n1']],
      ['Pod/default/new', ['n2']],
    ]);
  });

  test('a DaemonSet that does not fit one of its nodes is an error there', () => {
    const report = check([node('n1'), node('tiny', { cpu: '1' }), daemonSet('agent', { cpu: '2' })]);
    expect(report.findings).toMatchObject([
      { rule: 'replicas-pending', severity: 'error', pools: [{ size: 'node tiny' }] },
    ]);
  });

  test('a DaemonSet waits for the pods that it follows', () => {
    expect(
      workloadOf(check([node('n1'), daemonSet('agent', { affinity: near('web') }), recreated('web')]), 'agent').placed,
    ).toBe(1);
  });

  test("a template with nodeName passes NoSchedule taints, but not the kubelet's check for room", () => {
    const report = check([
      node('n1', { taints: ['a:NoSchedule'] }),
      recreated('web', { replicas: 2, cpu: '3', nodeName: 'n1' }),
    ]);
    expect(workloadOf(report, 'web').placed).toBe(1);
    expect(report.findings[0].message).toContain('the kubelet refuses it');
  });
});

describe('Jobs queue', () => {
  test.each<[string, unknown[], string[]]>([
    ['Jobs do not compete with each other', [job('a', { cpu: '3' }), job('b', { cpu: '3' })], []],
    [
      'short parallelism is a warning',
      [job('a', { cpu: '3', spec: { parallelism: 2 } })],
      ['warning replicas-pending a'],
    ],
    [
      'one pod has to fit beside the long-running workloads',
      [job('a', { cpu: '3' }), recreated('web', { cpu: '2' })],
      ['error unschedulable a'],
    ],
    [
      'a suspended Job is checked for one pod',
      [job('a', { cpu: '5', spec: { suspend: true } })],
      ['error unschedulable a'],
    ],
    [
      'so is a workload that is scaled to zero',
      [deployment('a', { replicas: 0, cpu: '5' })],
      ['error unschedulable a'],
    ],
    [
      'which takes no room',
      [deployment('a', { replicas: 0, cpu: '3' }), deployment('b', { replicas: 0, cpu: '3' })],
      [],
    ],
    [
      'nor does a Helm hook',
      [pod('a', { cpu: '3', annotations: { 'helm.sh/hook': 'test' } }), job('b', { cpu: '3' })],
      [],
    ],
  ])('%s', (_, objects, expected) => {
    expect(verdicts(check([node('n1'), objects]))).toEqual(expected);
  });
});

describe('what is not modelled is unverified', () => {
  test.each<[string, unknown]>([
    ['another scheduler', deployment('web', { cpu: '99', schedulerName: 'volcano' })],
    ['a scheduling gate', deployment('web', { cpu: '99', schedulingGates: [{ name: 'example.com/wait' }] })],
  ])('%s', (_, workload) => {
    expect(verdicts(check([node('n1'), workload]))).toEqual(['info unverified web']);
  });

  test('a custom resource with a pod template is unverified until its kind is registered', () => {
    const custom = object('example.com/v1', 'Fleet', 'web', {
      spec: { size: 2, pods: deployment('web', { cpu: '3' }).spec.template },
    });
    expect(verdicts(check([node('n1'), custom]))).toEqual(['info unverified']);
    const workloadKinds = [{ kind: 'Fleet.example.com', templatePath: 'spec.pods', replicasPath: 'spec.size' }];
    expect(verdicts(check([node('n1'), custom], { workloadKinds }))).toContain('error replicas-pending web');
  });

  test.each<[string, object]>([
    ['an affinity target', { affinity: near('theirs') }],
    ['a PriorityClass', { priorityClassName: 'theirs' }],
    ['a RuntimeClass', { runtimeClassName: 'theirs' }],
    ['a node of a declared pool', { nodeSelector: { [HOSTNAME]: 'ip-10-0-0-1' } }],
  ])('%s that is absent is assumed only under partial', (_, fields) => {
    const objects = [clusterOf(ZONES, { name: 'p', minNodes: 1 }), deployment('web', fields)];
    expect(verdicts(check(objects, { partial: true }))).toEqual(['info unverified web']);
    expect(check(objects).ok).toBe(false);
  });
});

test('labels named like the members of an object are ordinary labels', () => {
  const labelled = JSON.parse('{"__proto__": "x", "constructor": "y"}');
  const selecting = (name: string, nodeSelector: object) => pod(name, { nodeSelector });
  const report = check([
    node('plain'),
    node('odd', { labels: labelled }),
    selecting('a', { constructor: 'y' }),
    selecting('b', { toString: 'y' }),
  ]);
  expect(report.workloads.map(({ nodes: on }) => on)).toEqual([['odd'], []]);
});

test('the items of a List are checked, and a typed list gives them their kind', () => {
  const { apiVersion, kind, ...untyped } = node('n1');
  const lists = [
    { apiVersion, kind: `${kind}List`, items: [untyped] },
    { apiVersion, kind: 'List', items: [pod('fits'), pod('huge', { cpu: '9' })] },
  ];
  expect(verdicts(check(lists))).toEqual(['error unschedulable huge']);
});

test('the pool that a workload selects is listed first, even where a taint stops it before its selector is looked at', () => {
  const cluster = clusterOf(
    ZONES,
    { name: 'general', minNodes: 1 },
    { name: 'redis', minNodes: 1, taints: ['dedicated=redis:NoSchedule'] },
  );
  const [{ pools }] = check([cluster, deployment('db', { nodeSelector: { 'node-pool': 'redis' } })]).findings;
  expect(pools!.map(({ pool }) => pool)).toEqual(['redis', 'general']);
});

test('a misspelt built-in kind does not drop out of the check unseen', () => {
  expect(check([node('n1'), { ...deployment('web'), kind: 'Deploymnet' }]).findings).toMatchObject([
    { rule: 'invalid-spec', message: 'apps/v1 has no kind "Deploymnet". Write Deployment.' },
  ]);
});

test("a parallel StatefulSet's first pod may wait for its second, and an ordered one's cannot", () => {
  const toSecond = { topologyKey: HOSTNAME, labelSelector: { matchLabels: { 'apps.kubernetes.io/pod-index': '1' } } };
  const affinity = { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [toSecond] } };
  const isOk = (podManagementPolicy: string) =>
    check([nodes(2), statefulSet('db', { replicas: 2, affinity, spec: { podManagementPolicy } })]).ok;
  expect([isOk('Parallel'), isOk('OrderedReady')]).toEqual([true, false]);
});
