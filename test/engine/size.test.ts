import { PlacementCheck } from '../../src';
import { cli } from '../cli/cli';
import { folder } from '../input/files/scratch';
import {
  apart,
  clusterOf,
  daemonSet,
  deployment,
  HOSTNAME,
  job,
  near,
  nodes,
  object,
  pod,
  recreated,
  spread,
  statefulSet,
  ZONE,
} from '../support/objects';

const ZONES = ['a', 'b', 'c'];
const size = (...objects: unknown[]) => PlacementCheck.size(JSON.parse(JSON.stringify(objects.flat())));
const general = (fields = {}, zones = ZONES) => clusterOf(zones, { name: 'general', minNodes: 9, ...fields });
const poolFor = (...objects: unknown[]) => size(general(), ...objects).pools[0];
const surging = (name: string, fields: object) =>
  deployment(name, { ...fields, spec: { strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } } });
const autoscaler = (name: string, maxReplicas: number) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', name, {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, minReplicas: 1, maxReplicas },
  });
const machine = (name: string, cpu: string, more = {}) => ({
  name,
  labels: {},
  allocatable: { cpu, memory: '64Gi', pods: '110', ...more },
});

describe('at rest', () => {
  test.each([{ minNodes: 9 }, { minNodes: 0 }, { minNodes: 1, maxNodes: 9, limits: { cpu: '4' } }])(
    'the bounds %j are no matter',
    (bounds) => {
      const [pool] = size(general(bounds), recreated('web', { replicas: 6, cpu: '2' })).pools;
      expect(pool).toMatchObject({
        name: 'general',
        nodesAtRest: 3,
        bindingResource: 'cpu',
        lowerBoundAtRest: undefined,
      });
      expect(pool.nodes.map(({ zone }) => zone)).toEqual(ZONES);
    },
  );

  test('it packs where the largest first does not', () => {
    const sizes = ['1600m', '1600m', '1200m', '1200m', '1200m', '1200m'];
    expect(poolFor(sizes.map((cpu, at) => recreated(`w${at}`, { cpu }))).nodesAtRest).toBe(2);
  });

  test('DaemonSets take room on each node, and ask for none', () => {
    const agent = daemonSet('agent', { cpu: '1' });
    expect([
      poolFor(agent).nodesAtRest,
      poolFor(agent, recreated('web', { replicas: 6, cpu: '2' })).nodesAtRest,
    ]).toEqual([0, 6]);
  });

  test('no pod is preempted to save a node', () => {
    const high = object('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 100 });
    expect(
      poolFor(high, recreated('a', { cpu: '3' }), recreated('b', { cpu: '3', priorityClassName: 'high' })).nodesAtRest,
    ).toBe(2);
  });

  test('it names what binds', () => {
    expect(poolFor(recreated('web', { replicas: 4, cpu: '100m', memory: '7Gi' })).bindingResource).toBe('memory');
    expect(poolFor(recreated('web', { replicas: 4, affinity: apart('web') }))).toMatchObject({
      nodesAtRest: 4,
      bindingWorkload: 'Deployment/default/web',
    });
  });

  test('spread is not met by leaving zones empty', () => {
    const web = recreated('web', { replicas: 3, cpu: '100m', topologySpreadConstraints: [spread('web')] });
    const { nodes: sized } = poolFor(web, recreated('db', { replicas: 2, cpu: '3', nodeSelector: { [ZONE]: 'b' } }));
    expect(sized.map(({ zone }) => zone).sort()).toEqual(['a', 'b', 'b', 'c']);
  });

  test('pods that follow others find room beside them', () => {
    const cache = recreated('cache', { replicas: 60, cpu: '1', affinity: apart('cache') });
    const web = recreated('web', { replicas: 60, cpu: '2', affinity: { ...near('cache'), ...apart('web') } });
    const report = size(general(), cache, web, recreated('other', { replicas: 20, cpu: '2' }));
    expect([report.ok, report.pools[0].nodesAtRest]).toEqual([true, 70]);
  });

  test('a pool gets its largest machine, and then the smallest that does', () => {
    const machines = [machine('small', '4'), machine('large', '16')];
    const { pools, notes } = size(
      general({ machines }),
      recreated('big', { cpu: '15' }),
      recreated('little', { cpu: '3' }),
    );
    expect(pools[0].machines).toEqual({ large: 1, small: 1 });
    expect(notes.join()).toContain('The other sizes may take larger ones');
  });

  test('no GPU node is added for pods that need none', () => {
    const gpu = { name: 'gpu', machines: [machine('huge', '64', { 'nvidia.com/gpu': '8' })] };
    const { pools } = size(clusterOf([], { name: 'general' }, gpu), recreated('web', { replicas: 4, cpu: '3' }));
    expect(pools.map(({ nodesAtRest }) => nodesAtRest)).toEqual([4, 0]);
  });

  test("the cluster's system pods are held too", () => {
    const cluster: any = general({ minNodes: 0 });
    cluster.spec.systemPods = [{ name: 'dns', replicas: 2, requests: { cpu: '1' } }];
    expect(size(cluster, recreated('web', { cpu: '3' })).pools[0].nodesAtRest).toBe(2);
  });

  test('Nodes in no pool are copied, and those that pods name are kept', () => {
    const named = [
      pod('bound', { nodeName: 'n3', cpu: '3' }),
      recreated('pinned', { cpu: '3', nodeSelector: { [HOSTNAME]: 'n4' } }),
    ];
    const [{ nodes: sized }] = size(nodes(5), named, recreated('web', { replicas: 5, cpu: '1' })).pools;
    expect(sized.map(({ name }) => name)).toEqual(expect.arrayContaining(['n3', 'n4']));
    expect(sized).toHaveLength(3);
  });

  test("a snapshot's pods may move, and its DaemonSets follow", () => {
    const running = (owner: string, kind: string, at: number, cpu: string) => {
      const { metadata, ...rest } = pod(`${owner}-${at}`, { nodeName: `n${at}`, cpu, labels: { app: owner } });
      const ownerReferences = [{ apiVersion: 'apps/v1', kind, name: owner, uid: 'u', controller: true }];
      return {
        ...rest,
        metadata: { ...metadata, uid: metadata.name, resourceVersion: '1', ownerReferences },
        status: { phase: 'Running' },
      };
    };
    const pods = [1, 2, 3, 4, 5, 6].flatMap((at) => [
      running('web', 'ReplicaSet', at, '1'),
      running('agent', 'DaemonSet', at, '2'),
    ]);
    const report = size(nodes(6), pods);
    expect([report.ok, report.pools[0].nodesToday, report.pools[0].nodesAtRest]).toEqual([true, 6, 3]);
  });

  test('a large size that is not proved comes with its lower bound', () => {
    const pool = poolFor(
      recreated('a', { replicas: 100, cpu: '1700m' }),
      recreated('b', { replicas: 100, cpu: '1300m' }),
    );
    expect(pool.lowerBoundAtRest).toBeLessThan(pool.nodesAtRest);
    expect(pool.lowerBoundAtRest).toBeGreaterThanOrEqual(75);
  });
});

describe('beyond rest', () => {
  test.each([
    ['a surge on full nodes', [surging('web', { replicas: 4, cpu: '2' })], 3],
    ['a surge with room to spare', [surging('web', { replicas: 3, cpu: '2' })], 2],
    [
      'a surge that fits if the rest are packed',
      [surging('web', { cpu: '2' }), recreated('a', { replicas: 4, cpu: '1' })],
      2,
    ],
    ['pods that may be unavailable', [deployment('web', { replicas: 4, cpu: '2' })], 2],
    ['two surges, one at a time', [surging('a', { cpu: '4' }), surging('b', { cpu: '4' })], 3],
    ['a Job', [job('batch', { cpu: '3' })], 1],
    [
      'a DaemonSet that surges',
      [
        daemonSet('agent', {
          cpu: '1',
          spec: { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } },
        }),
        recreated('a', { replicas: 6, cpu: '1' }),
      ],
      3,
    ],
  ])('through an update: %s', (_, objects, nodesThroughUpdate) => {
    expect(poolFor(objects)).toMatchObject({ nodesThroughUpdate });
  });

  test('at maximum, all autoscalers count together', () => {
    const apps = ['a', 'b'].flatMap((name) => [recreated(name, { cpu: '1' }), autoscaler(name, 10)]);
    expect(poolFor(apps)).toMatchObject({ nodesAtRest: 1, nodesAtMaximum: 5, lowerBoundAtMaximum: undefined });
  });

  test.each([
    [3, 1, 2],
    [3, 4, 6],
    [3, 6, 9],
    [2, 3, 6],
    [1, 3, undefined],
  ])('over %i zones, %i full nodes become %s through the loss of one', (zones, replicas, nodesThroughZoneLoss) => {
    const [pool] = size(general({}, ZONES.slice(0, zones)), statefulSet('db', { replicas, cpu: '4' })).pools;
    expect(pool).toMatchObject({ nodesThroughZoneLoss, lowerBoundThroughZoneLoss: undefined });
  });

  test('what more nodes do not help is named', () => {
    const { notes, ok, pools } = size(
      general(),
      surging('web', { replicas: 3, affinity: apart('web', ZONE) }),
      autoscaler('web', 5),
    );
    expect(ok).toBe(true);
    expect(notes.join()).toMatch(/Deployment\/default\/web scale all the way/);
    expect(pools[0].nodesAtMaximum).toBe(3);
  });
});

describe('more replicas', () => {
  const moreOf = (...objects: unknown[]) => size(...objects).workloads.find(({ id }) => id.endsWith('/web'));
  const cluster = general({ minNodes: 2, maxNodes: 3 });
  const quota = object('v1', 'ResourceQuota', 'pods', { spec: { hard: { pods: '4' } } });

  test.each([
    ['room and growth', [recreated('web', { replicas: 2, cpu: '1' })], 10],
    ['the others', [recreated('web', { cpu: '1' }), recreated('other', { cpu: '3' })], 8],
    ['anti-affinity', [recreated('web', { affinity: apart('web') })], 2],
    ['a quota', [recreated('web'), quota], 3],
    ['a shortage', [recreated('web', { replicas: 4, cpu: '3' })], 0],
  ])('are bounded by %s', (_, objects, moreReplicas) => {
    expect(moreOf(cluster, objects)).toMatchObject({ moreReplicas, atMost: undefined });
  });

  test('have no bound in a pool that has none', () => {
    expect(moreOf(general({ maxNodes: Infinity }), recreated('web'))).toMatchObject({
      unbounded: true,
      moreReplicas: undefined,
    });
  });
});

describe('the command', () => {
  const run = (objects: unknown[], ...flags: string[]) =>
    cli(['size', ...flags, folder({ 'in.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }) })]);

  test('writes JSON', () => {
    const { code, stdout } = run([general(), recreated('web', { replicas: 3, cpu: '3' })], '--format', 'json');
    expect([code, JSON.parse(stdout).pools]).toMatchObject([0, [{ name: 'general', nodesAtRest: 3 }]]);
  });

  test.each([
    [recreated('web', { cpu: '5' }), /web: no number of nodes was found that takes any of its 1 pod.*Insufficient cpu/],
    [recreated('web', { replicas: 4, affinity: apart('web', ZONE) }), /takes more than 3 of its 4 pods/],
    [recreated('web', { replicas: -1 }), /Deployment\/default\/web: .*replicas/],
    [daemonSet('agent', { memory: '17Gi' }), /agent: its pod does not land on the nodes of general/],
  ])('exits 1 on what no size holds, and sizes the rest (%#)', (broken, message) => {
    const { code, stdout } = run([general(), broken, recreated('fine', { cpu: '1' })]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(message)]);
  });

  test('exits 2 with no cluster', () => {
    expect(run([recreated('web')])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no Nodes and no pools'),
    });
  });
});

test.each([
  [4, 4],
  [3, 3],
])('a Job in a pod group of minCount %i starts on %i nodes', (minCount, expected) => {
  const objects = [
    general(),
    object('scheduling.k8s.io/v1beta1', 'PodGroup', 'train', { spec: { schedulingPolicy: { gang: { minCount } } } }),
    job('train', { cpu: '3', schedulingGroup: { podGroupName: 'train' }, spec: { parallelism: 4 } }),
  ];
  const { pools } = PlacementCheck.size(JSON.parse(JSON.stringify(objects)), {
    featureGates: { GenericWorkload: true },
  });
  expect(pools[0].nodesThroughUpdate).toBe(expected);
});
