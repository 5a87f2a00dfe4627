import { db, general, GPU, limitRange, onDb, requiring, surviving, ZONES } from './cases';
import { apart, check, clusterOf, deployment, node, nodes, recreated, statefulSet } from '../support/objects';

const hintsOf = (objects: unknown[]) =>
  check(objects)
    .findings.filter(({ severity }) => severity === 'error')
    .flatMap(({ hints = [] }) => hints);

const [MASTER, CONTROL_PLANE] = ['node-role.kubernetes.io/master', 'node-role.kubernetes.io/control-plane'];
const controlPlane = node('cp', { labels: { [CONTROL_PLANE]: '' }, taints: [`${CONTROL_PLANE}:NoSchedule`] });
const ssd = node('ssd1', { labels: { disktype: 'ssd' } });
const reserving = clusterOf(ZONES, {
  name: 'general',
  minNodes: 3,
  machines: [
    { labels: {}, capacity: { cpu: '8', memory: '32Gi' }, allocatable: { cpu: '7910m', memory: '29Gi', pods: '110' } },
  ],
});
const PLUS_DEFAULTS = { cpu: '1000m', memory: '512Mi', limits: { cpu: '1500m', memory: '2048Mi' } };
const PLUS_HINT =
  "Container main has cdk8s-plus' default resources: a request of 1 CPU and 512Mi, and a limit of 1.5 CPU and 2Gi. Set resources to what it needs.";

describe('near misses', () => {
  test.each([
    [
      'a label key',
      [ssd, deployment('web', { nodeSelector: { disktyp: 'ssd' } })],
      'No node has the label disktyp=ssd. Did you mean disktype=ssd?',
    ],
    [
      'a label value',
      [ssd, deployment('web', { nodeSelector: { disktype: 'sdd' } })],
      'No node has the label disktype=sdd. Did you mean disktype=ssd?',
    ],
    [
      'both at once',
      [ssd, deployment('web', { nodeSelector: { diskType: 'SSD' } })],
      'No node has the label diskType=SSD. Did you mean disktype=ssd?',
    ],
    [
      'a label in node affinity',
      [ssd, deployment('web', { affinity: requiring({ key: 'disk-type', operator: 'Exists' }) })],
      'No node has the label disk-type. Did you mean disktype?',
    ],
    [
      'a label of a pool that has no node yet',
      [clusterOf(ZONES, { name: 'batch', maxNodes: 3 }), deployment('web', { nodeSelector: { 'node-pool': 'bacth' } })],
      'No node has the label node-pool=bacth. Did you mean node-pool=batch?',
    ],
    [
      'a value that is like none gets the list',
      [ssd, deployment('web', { nodeSelector: { disktype: 'tape' } })],
      'No node has the label disktype=tape. The values of disktype are ssd.',
    ],
    [
      "a toleration's value",
      [
        general,
        db,
        deployment('web', { ...onDb, tolerations: [{ key: 'dedicated', value: 'data', effect: 'NoSchedule' }] }),
      ],
      'Its toleration dedicated=data:NoSchedule differs from the taint dedicated=db:NoSchedule only in its value.',
    ],
    [
      "a toleration's effect",
      [db, deployment('web', { tolerations: [{ key: 'dedicated', operator: 'Exists', effect: 'NoExecute' }] })],
      'Its toleration dedicated=*:NoExecute differs from the taint dedicated=db:NoSchedule only in its effect.',
    ],
    [
      'master in a toleration',
      [controlPlane, deployment('web', { tolerations: [{ key: MASTER, effect: 'NoSchedule' }] })],
      `Its toleration ${MASTER}:NoSchedule differs from the taint ${CONTROL_PLANE}:NoSchedule only in its key.`,
    ],
    [
      'master in a selector',
      [controlPlane, deployment('web', { nodeSelector: { [MASTER]: '' } })],
      `No node has the label ${MASTER}=. Did you mean ${CONTROL_PLANE}=?`,
    ],
    [
      'm for Mi',
      [general, limitRange({ min: { memory: '64Mi' } }), deployment('web', { memory: '512m' })],
      'In container main, memory: 512m is 0.512 bytes, as m means a thousandth. Did you mean 512Mi?',
    ],
    [
      'cores for millicores',
      [general, deployment('web', { cpu: '500' })],
      'In container main, cpu: 500 is 125 times what its largest node has. Did you mean 500m?',
    ],
    [
      'the nominal size of a machine',
      [reserving, deployment('web', { memory: '32Gi' })],
      'A node of pool general has 32Gi memory, but the system keeps some: only 29Gi is allocatable to pods, and it requests 32Gi.',
    ],
    [
      "a device's name",
      [node('gpu1', { [GPU]: '2' }), deployment('web', { limits: { 'nvidia.com/gpus': 1 } })],
      'None of its nodes offers nvidia.com/gpus. Did you mean nvidia.com/gpu?',
    ],
    ["cdk8s-plus' default request", [general, statefulSet('web', { replicas: 13, ...PLUS_DEFAULTS })], PLUS_HINT],
    [
      "cdk8s-plus' default limit",
      [general, limitRange({ max: { cpu: '1' } }), deployment('web', PLUS_DEFAULTS)],
      PLUS_HINT,
    ],
  ])('%s', (_, objects, hint) => {
    expect(hintsOf(objects)[0]).toBe(hint);
  });

  test.each([
    ['a request of one CPU that was chosen', [general, statefulSet('web', { replicas: 13, cpu: '1' })]],
    [
      "cdk8s-plus' default, where room is not the cause",
      [general, statefulSet('web', { replicas: 4, affinity: apart('web'), ...PLUS_DEFAULTS })],
    ],
    [
      'the toleration for another pool',
      [general, db, statefulSet('web', { replicas: 4, cpu: '3', tolerations: [{ key: 'dedicated', value: 'cache' }] })],
    ],
    ['a large request that is no slip', [general, deployment('web', { memory: '20Gi' })]],
  ])('%s is none', (_, objects) => {
    expect(check(objects).ok).toBe(false);
    expect(hintsOf(objects)).toEqual([]);
  });
});

describe('with no fix, what is short', () => {
  const hostPort = { ports: [{ containerPort: 80, hostPort: 80 }] };
  const scaled = { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', metadata: { name: 'web' } };
  const atLeast = (minReplicas: number) => ({
    ...scaled,
    spec: {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web' },
      minReplicas,
      maxReplicas: minReplicas,
    },
  });

  test.each([
    [
      'a device',
      [general, deployment('web', { limits: { [GPU]: 2 } })],
      'One pod needs 2 nvidia.com/gpu, and the largest node that it may use has none: 2 short.',
    ],
    [
      'devices for some replicas',
      [nodes(2, { [GPU]: '1' }), statefulSet('web', { cpu: '1', limits: { [GPU]: 1 } }), atLeast(5)],
      'The nodes that it may use are short of a place for 3 pods, or 3 nvidia.com/gpu.',
    ],
    [
      'nodes',
      [general, statefulSet('web', hostPort), atLeast(5)],
      'Each of its pods needs a node of its own, and it is 2 nodes short.',
    ],
    [
      'another zone',
      [nodes(3, { zones: ['a'] }), deployment('web', { replicas: 3, ...surviving('survive.zone', 2) })],
      'It is 2 replicas short outside zone a.',
    ],
  ])('%s', (_, objects, hint) => {
    expect(hintsOf(objects)).toEqual([hint]);
  });

  test('each of two goals is told its own', () => {
    const annotations = { ...surviving('survive.zone', 3).annotations, ...surviving('survive.node', 3).annotations };
    expect(hintsOf([nodes(3, { zones: ['a'] }), deployment('web', { replicas: 3, annotations })]).sort()).toEqual([
      expect.stringContaining('It is 1 replica short outside node '),
      'It is 3 replicas short outside zone a.',
    ]);
  });

  test('each goal of recovery is told the room that its own outage lacks', () => {
    const goals = [surviving('survive.zone', 2), surviving('recover.node', 3), surviving('recover.zone', 3)];
    const annotations = Object.assign({}, ...goals.map((goal) => goal.annotations));
    const web = recreated('web', { ...hostPort, replicas: 3, annotations });
    expect(hintsOf([nodes(3, { zones: ['a', 'a', 'b'] }), web]).sort()).toEqual([
      'Each of its pods needs a node of its own, and it is 1 node short.',
      'Each of its pods needs a node of its own, and it is 2 nodes short.',
      'It is 1 replica short outside zone a.',
    ]);
  });
});

test('where every pool is tainted, the hint says how to ask for one, and no fix opens one', () => {
  const [{ hints, fix }] = check([db, deployment('web', { replicas: 2 })]).findings;
  expect(hints).toEqual([
    'It needs a place for 2 pods, and its selectors and tolerations leave it no node.',
    expect.stringContaining('with RunOn, on it or its chart'),
  ]);
  expect(fix).toBeUndefined();
});
