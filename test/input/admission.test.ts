import {
  check,
  clusterOf,
  daemonSet,
  deployment,
  node,
  object,
  pod,
  recreated,
  statefulSet,
  verdicts,
  workloadOf,
} from '../support/objects';

const limitRange = (item: object) =>
  object('v1', 'LimitRange', 'limits', { spec: { limits: [{ type: 'Container', ...item }] } });
const quota = (hard: object, extra = {}) => object('v1', 'ResourceQuota', 'cap', { spec: { hard, ...extra } });
const runtimeClass = (extra: object) =>
  object('node.k8s.io/v1', 'RuntimeClass', 'sandbox', { handler: 'runsc', ...extra });
const placed = (...objects: unknown[]) => workloadOf(check([node('n1'), objects]), 'web').placed;

test.each<[string, unknown, object, RegExp]>([
  [
    'a default limit below the request',
    limitRange({ default: { cpu: '1' } }),
    { cpu: '2' },
    /requests 2 cpu, above its limit of 1/,
  ],
  [
    'a request below the minimum',
    limitRange({ min: { cpu: '1' } }),
    { cpu: '500m' },
    /request of 0.5 is below the minimum of 1/,
  ],
  [
    'a limit above the maximum',
    limitRange({ max: { cpu: '1' } }),
    { limits: { cpu: '2' } },
    /limit of 2 is above the maximum of 1/,
  ],
  [
    'a ratio',
    limitRange({ maxLimitRequestRatio: { cpu: '2' } }),
    { cpu: '1', limits: { cpu: '3' } },
    /more than 2 times/,
  ],
  ['a maximum for the pod', limitRange({ type: 'Pod', max: { cpu: '1' } }), {}, /refuses the pod: it has no cpu limit/],
  [
    'a quota on what the container does not state',
    quota({ 'limits.memory': '8Gi' }),
    {},
    /has to set resources.limits.memory/,
  ],
  [
    'a quota that is used up',
    quota({ 'requests.cpu': '1' }),
    { cpu: '2' },
    /has 1 of its 1 requests.cpu left, and a pod takes 2/,
  ],
  [
    'a selector that the RuntimeClass contradicts',
    runtimeClass({ scheduling: { nodeSelector: { a: 'x' } } }),
    { runtimeClassName: 'sandbox', nodeSelector: { a: 'y' } },
    /selects a=x/,
  ],
])('pods are refused for %s', (_, policy, fields, message) => {
  const { findings, workloads } = check([node('n1'), policy, deployment('web', fields)]);
  expect(findings).toMatchObject([{ rule: 'admission-refused', message: expect.stringMatching(message) }]);
  expect(workloads).toMatchObject([{ placed: 0, rejected: false }]);
});

test('a bare Pod that admission refuses is rejected itself', () => {
  expect(
    workloadOf(check([node('n1'), limitRange({ min: { cpu: '1' } }), pod('web', { cpu: '1m' })]), 'web').rejected,
  ).toBe(true);
});

const machine = (disk: string) => ({ labels: { disk }, allocatable: { cpu: '4', memory: '8Gi' } });
const growing = (...machines: object[]) => clusterOf(['a'], { name: 'p', minNodes: 0, maxNodes: 3, machines });

test.each([
  ['a node suits', node('n1', { labels: { disk: 'ssd' } }), 'error'],
  ['a pool may add a node for', growing(machine('hdd'), machine('ssd')), 'error'],
  ['no node suits', node('n1', { labels: { disk: 'ssd' }, taints: ['gpu:NoSchedule'] }), 'warning'],
  ['no pool suits', growing(machine('hdd')), 'warning'],
])('the refusal of a DaemonSet that %s', (_, cluster, severity) => {
  const agent = daemonSet('agent', { cpu: '2', nodeSelector: { disk: 'ssd' } });
  const { findings } = check([cluster, limitRange({ type: 'Container', max: { cpu: '1' } }), agent]);
  expect(findings.filter(({ rule }) => rule === 'admission-refused')).toMatchObject([{ severity }]);
});

test("a LimitRange's maximum becomes the default limit, and that the default request", () => {
  expect(placed(limitRange({ max: { cpu: '2' } }), recreated('web', { replicas: 3 }))).toBe(2);
});

test('policies apply in their own namespace only', () => {
  expect(placed(quota({ pods: '0' }), recreated('web', { namespace: 'other' }))).toBe(1);
});

test.each([
  ['BestEffort', 3],
  ['NotBestEffort', 1],
  ['Terminating', 3],
])('a quota of one pod with scope %s lets %i sized pods land', (scope, count) => {
  expect(placed(quota({ pods: '1' }, { scopes: [scope] }), recreated('web', { replicas: 3, cpu: '1' }))).toBe(count);
});

test('workloads share a quota', () => {
  const report = check([
    node('n1'),
    quota({ pods: '3' }),
    recreated('a', { replicas: 2 }),
    recreated('b', { replicas: 2 }),
  ]);
  expect(verdicts(report)).toEqual(['error admission-refused b']);
  expect(report.findings[0].message).toContain('Together with Deployment/default/a, its pods need 4 pods');
});

test("a StatefulSet's claims count against a storage quota", () => {
  const volumeClaimTemplates = [
    {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } },
    },
  ];
  const report = check(
    [
      node('n1'),
      quota({ 'requests.storage': '25Gi' }),
      statefulSet('web', { replicas: 3, spec: { volumeClaimTemplates } }),
    ],
    { partial: true },
  );
  expect(workloadOf(report, 'web').placed).toBe(2);
});

test('a RuntimeClass adds its overhead', () => {
  expect(
    placed(
      runtimeClass({ overhead: { podFixed: { cpu: '1' } } }),
      recreated('web', { replicas: 4, cpu: '1', runtimeClassName: 'sandbox' }),
    ),
  ).toBe(2);
});

test('ExtendedResourceToleration lets a GPU pod past the GPU taint', () => {
  const objects = [
    node('n1', { 'nvidia.com/gpu': '1', taints: ['nvidia.com/gpu=present:NoSchedule'] }),
    recreated('web', { limits: { 'nvidia.com/gpu': 1 } }),
  ];
  expect([check(objects).ok, check(objects, { admissionPlugins: ['ExtendedResourceToleration'] }).ok]).toEqual([
    false,
    true,
  ]);
});

describe('a LimitRange for claims', () => {
  const bounds = limitRange({ type: 'PersistentVolumeClaim', min: { storage: '1Gi' }, max: { storage: '10Gi' } });
  const fast = object('storage.k8s.io/v1', 'StorageClass', 'fast', {
    provisioner: 'disks.example.com',
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  const sized = (storage: string) => ({
    spec: { storageClassName: 'fast', accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } },
  });
  const claim = (name: string, storage: string, metadata = {}) => ({
    ...object('v1', 'PersistentVolumeClaim', name, sized(storage)),
    metadata: { name, ...metadata },
  });
  const db = (storage: string) => {
    const set = statefulSet('db', { replicas: 2 });
    return { ...set, spec: { ...set.spec, volumeClaimTemplates: [{ metadata: { name: 'data' }, ...sized(storage) }] } };
  };
  const web = (volume: object) => deployment('web', { volumes: [{ name: 'data', ...volume }] });
  const checked = (...objects: unknown[]) => check([node('n1'), bounds, fast, objects]);
  const refusals = (...objects: unknown[]) =>
    checked(...objects)
      .findings.filter(({ severity }) => severity === 'error')
      .map(({ rule, field, message }) => `${rule} ${field} ${message}`);

  test.each(['1Gi', '10240Mi', '${SIZE}'])('allows %s', (size) => {
    expect(refusals(db(size), claim('lone', size))).toEqual([]);
  });

  test('refuses a claim template, and none of its pods is placed', () => {
    expect(refusals(db('11Gi'))).toEqual([
      'admission-refused spec.volumeClaimTemplates[0] LimitRange limits refuses PersistentVolumeClaim data-db-0: ' +
        'its storage request of 11Gi is above the maximum of 10Gi. No pod that needs the claim can start.',
    ]);
    expect(workloadOf(checked(db('11Gi')), 'db').placed).toBe(0);
  });

  test('refuses an ephemeral volume', () => {
    expect(refusals(web({ ephemeral: { volumeClaimTemplate: sized('1G') } }))).toEqual([
      expect.stringMatching(/spec.template.spec.volumes\[0\] .* 1G is below the minimum of 1Gi/),
    ]);
  });

  test('refuses a claim, and stops the pods that name it', () => {
    expect(refusals(claim('big', '1Ti'), web({ persistentVolumeClaim: { claimName: 'big' } })).sort()).toEqual([
      expect.stringMatching(/^admission-refused spec.resources.requests.storage .* PersistentVolumeClaim big/),
      expect.stringMatching(/^admission-refused spec.template.spec.volumes\[0\] .* PersistentVolumeClaim big/),
    ]);
  });

  test('leaves alone the claims of another namespace, and those that exist', () => {
    const existing = [0, 1].map((ordinal) => claim(`data-db-${ordinal}`, '1Ti', { uid: `${ordinal}` }));
    expect(refusals(claim('big', '1Ti', { namespace: 'other' }), db('1Ti'), ...existing)).toEqual([]);
    expect(refusals(db('1Ti'), existing[0])).toEqual([expect.stringContaining('data-db-1')]);
  });
});
