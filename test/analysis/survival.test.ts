import {
  apart,
  check,
  clusterOf,
  deployment,
  HOSTNAME,
  node,
  nodes,
  recreated,
  spread,
  statefulSet,
  verdicts,
  workloadOf,
  ZONE,
} from '../support/objects';

const ZONES = ['a', 'b', 'c'];
const six = nodes(6, { zones: ZONES });
const goal = (key: string, value: string) => ({ annotations: { [`cdk8s-placement/${key}`]: value } });
const spreadOver = (key: string, extra = {}) => ({
  topologySpreadConstraints: [spread('web', key, { nodeTaintsPolicy: 'Honor', ...extra })],
});

test.each<[string, unknown[], string]>([
  [
    'hard zone spread keeps 4 of 6',
    [six, deployment('web', { replicas: 6, ...spreadOver(ZONE), ...goal('survive.zone', '4') })],
    'met',
  ],
  ['but not 5', [six, deployment('web', { replicas: 6, ...spreadOver(ZONE), ...goal('survive.zone', '5') })], 'missed'],
  [
    'a percentage rounds up',
    [six, deployment('web', { replicas: 6, ...spreadOver(ZONE), ...goal('survive.zone', '67%') })],
    'missed',
  ],
  [
    'a skew of 2 allows 3 in a zone',
    [six, deployment('web', { replicas: 6, ...spreadOver(ZONE, { maxSkew: 2 }), ...goal('survive.zone', '4') })],
    'by-luck',
  ],
  [
    "the scheduler's own spreading promises nothing",
    [six, deployment('web', { replicas: 3, ...goal('survive.zone', '2') })],
    'by-luck',
  ],
  [
    'anti-affinity by zone does',
    [six, recreated('web', { replicas: 3, affinity: apart('web', ZONE), ...goal('survive.zone', '2') })],
    'met',
  ],
  [
    'so does spread over nodes, if each zone has few',
    [six, deployment('web', { replicas: 6, ...spreadOver(HOSTNAME), ...goal('survive.zone', '4') })],
    'met',
  ],
  [
    'and so does the size of the nodes',
    [six, recreated('web', { replicas: 3, cpu: '3', ...goal('survive.node', '2') })],
    'met',
  ],
  [
    'spread over zones covers the loss of a node',
    [six, deployment('web', { replicas: 3, ...spreadOver(ZONE), ...goal('survive.node', '2') })],
    'met',
  ],
  [
    'an empty pool has no zones to spread over',
    [
      clusterOf(ZONES, { name: 'p', maxNodes: 9 }),
      deployment('web', { replicas: 3, ...spreadOver(ZONE), ...goal('survive.zone', '1') }),
    ],
    'missed',
  ],
  [
    'a Deployment recovers where there is room',
    [six, deployment('web', { replicas: 3, ...goal('recover.zone', '100%') })],
    'met',
  ],
  [
    'but not where there is none',
    [six, recreated('web', { replicas: 5, cpu: '3', ...goal('recover.zone', '100%') })],
    'missed',
  ],
  [
    'a StatefulSet does not recover',
    [six, statefulSet('web', { replicas: 3, ...spreadOver(ZONE), ...goal('recover.zone', '3') })],
    'missed',
  ],
  [
    'room that another workload may take first is luck',
    [
      node('n1', { cpu: '40' }),
      node('n2'),
      recreated('web', { cpu: '3', ...goal('recover.node', '1') }),
      recreated('worker', { cpu: '3' }),
    ],
    'by-luck',
  ],
])('%s', (_, objects, status) => {
  const report = check(objects);
  expect(workloadOf(report, 'web').goals).toMatchObject([{ status }]);
  expect(verdicts(report)).toEqual(
    { met: [], 'by-luck': ['warning outage-not-survived web'], missed: ['error outage-not-survived web'] }[status],
  );
});

test('the report names the worst loss, and tells what keeps running from what is back later', () => {
  const cluster = [node('a1', { zone: 'a', cpu: '2' }), node('b1', { zone: 'b', cpu: '16' })];
  expect(
    workloadOf(check([cluster, recreated('web', { replicas: 4, cpu: '2', ...goal('survive.zone', '2') })]), 'web')
      .goals,
  ).toEqual([
    {
      outage: 'zone',
      required: 2,
      afterRescheduling: false,
      status: 'missed',
      worstLoss: 'b',
      running: 1,
      recovered: 1,
    },
  ]);
});

test('a zone goal on nodes without zones is unverified', () => {
  expect(verdicts(check([nodes(2), deployment('web', goal('survive.zone', '1'))]))).toEqual(['info unverified web']);
});

test.each([
  ['a', 'z'],
  ['z', 'a'],
])('a goal that depends on who is rescheduled first is luck, whatever the names (%s, %s)', (small, large) => {
  const cluster = [
    node('home', { zone: 'a', cpu: '100' }),
    node('three', { zone: 'b', cpu: '3' }),
    node('two', { zone: 'b', cpu: '2' }),
  ];
  const report = check([
    cluster,
    recreated(small, { cpu: '2' }),
    recreated(large, { cpu: '3', ...goal('recover.zone', '1') }),
  ]);
  expect(workloadOf(report, large).goals).toMatchObject([{ status: 'by-luck' }]);
});

describe('nodes with the same pods are not lost alike', () => {
  const recovering = (fields: object) => recreated('web', { replicas: 2, ...fields, ...goal('recover.node', '2') });
  const statusOf = (...objects: unknown[]) => workloadOf(check(objects), 'web').goals![0].status;

  test.each([
    ['a', 'b'],
    ['b', 'a'],
  ])('in racks %s and %s, of which one has a spare node', (...racks) => {
    const inRacks = [...racks, 'a'].map((rack, at) =>
      node(`n${at}`, { labels: { rack, 'karpenter.sh/nodepool': 'general' } }),
    );
    expect(statusOf(inRacks, recovering({ topologySpreadConstraints: [spread('web', 'rack')] }))).toBe('missed');
  });

  test('if one is larger', () => {
    const machines = ['4', '6'].map((cpu) =>
      node(`cpu${cpu}`, { cpu, labels: { 'karpenter.sh/nodepool': 'general' } }),
    );
    const preference = { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['cpu4'] }] };
    const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }] };
    expect(statusOf(machines, recovering({ cpu: '3', affinity: { nodeAffinity } }))).toBe('missed');
  });
});
