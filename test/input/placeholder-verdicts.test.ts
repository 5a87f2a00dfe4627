import {
  apart,
  check,
  deployment,
  job,
  near,
  node,
  nodes,
  object,
  recreated,
  spread,
  statefulSet,
  ZONE,
} from '../support/objects';

type Fields = Record<string, any>;

const NODES = nodes(2, { zones: ['a', 'b'] });
const web = (fields?: Fields) => recreated('web', fields);
const containers = (...all: Fields[]) => ({
  containers: all.map((fields, at) => ({ name: `c${at}`, image: 'app', ...fields })),
});
const asking = (requests?: Fields, limits?: Fields) => ({ resources: { requests, limits } });
const range = (type: string, item: Fields) =>
  object('v1', 'LimitRange', 'range', { spec: { limits: [{ type, ...item }] } });
const quota = (hard: Fields, more?: Fields) => object('v1', 'ResourceQuota', 'quota', { spec: { hard, ...more } });
const priorityClass = (name: string, more?: Fields) =>
  object('scheduling.k8s.io/v1', 'PriorityClass', name, { value: 100, ...more });
const runtimeClass = (name: string, more?: Fields) =>
  object('node.k8s.io/v1', 'RuntimeClass', name, { handler: 'runsc', ...more });
const storageClass = (name: string, more?: Fields) =>
  object('storage.k8s.io/v1', 'StorageClass', name, { provisioner: 'ebs.csi.aws.com', ...more });
const claimSpec = (more?: Fields, storage = '1Gi') => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage } },
  storageClassName: 'fast',
  ...more,
});
const claim = (name: string, spec = claimSpec(), namespace?: string) =>
  object('v1', 'PersistentVolumeClaim', name, { spec, namespace });
const mounting = (claimName: string) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const database = (spec: Fields, fields?: Fields) =>
  statefulSet('db', { ...fields, spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] } });
const autoscaler = (minReplicas: unknown, maxReplicas: unknown, name = 'web') =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, minReplicas, maxReplicas },
  });
const enforcing = (level: string, more?: Fields) =>
  object('v1', 'Namespace', 'default', { labels: { 'pod-security.kubernetes.io/enforce': level, ...more } });
const hardened = (more?: Fields) =>
  containers({
    securityContext: {
      runAsNonRoot: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      seccompProfile: { type: 'RuntimeDefault' },
      ...more,
    },
  });
const kueue = ({
  nominalQuota = '2',
  local = 'team',
  cluster = 'shared',
  flavor = 'plain',
  namespace,
}: Fields = {}) => [
  object('kueue.x-k8s.io/v1beta1', 'ResourceFlavor', 'plain'),
  object('kueue.x-k8s.io/v1beta1', 'ClusterQueue', 'shared', {
    spec: {
      namespaceSelector: {},
      resourceGroups: [
        { coveredResources: ['cpu'], flavors: [{ name: flavor, resources: [{ name: 'cpu', nominalQuota }] }] },
      ],
    },
  }),
  object('kueue.x-k8s.io/v1beta1', 'LocalQueue', local, { namespace, spec: { clusterQueue: cluster } }),
];
const queued = (fields: Fields, queue = 'team') => {
  const { metadata, ...rest } = job('train', fields);
  return { ...rest, metadata: { ...metadata, labels: { 'kueue.x-k8s.io/queue-name': queue } } };
};
const SURVIVING = { annotations: { 'cdk8s-placement/survive.zone': '1' } };
const SPREAD = { topologySpreadConstraints: [spread('web')] };
const SANDBOX = node('sandbox', { labels: { sandbox: 'yes' }, taints: ['sandbox=yes:NoSchedule'] });
const [MIN, MAX, RATIO] = [{ min: { cpu: '100m' } }, { max: { cpu: '2' } }, { maxLimitRequestRatio: { cpu: '2' } }];

const reportOn = (objects: unknown[]) => check([...NODES, ...objects]);
const errorsIn = (objects: unknown[]) =>
  reportOn(objects)
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule, message, field }) => `${rule}: ${message} @${field}`);

describe.each(['Container', 'Pod'])('under a LimitRange for each %s', (type) => {
  test.each([
    ['a request and a minimum', MIN, { cpu: '${CPU}' }],
    ['a lone limit and a minimum', MIN, { limits: { cpu: '${CPU}' } }],
    ['a limit and a minimum', MIN, { cpu: '1', limits: { cpu: '${CPU}' } }],
    ['a limit and a maximum', MAX, { cpu: '1', limits: { cpu: '${CPU}' } }],
    ['a request and a ratio', RATIO, { cpu: '${CPU}', limits: { cpu: '1' } }],
    ['a limit and a ratio', RATIO, { cpu: '1', limits: { cpu: '${CPU}' } }],
    ['the minimum', { min: { cpu: '${MIN}' }, ...MAX }, { cpu: '1m', limits: { cpu: '1' } }],
    ['the maximum', { ...MIN, max: { cpu: '${MAX}' } }, { cpu: '1', limits: { cpu: '64' } }],
    ['the ratio', { maxLimitRequestRatio: { cpu: '${RATIO}' } }, { cpu: '1m', limits: { cpu: '64' } }],
  ])('%s fit', (_, item, fields) => {
    const report = reportOn([range(type, item), web(fields)]);
    expect(report.findings).toMatchObject([{ rule: 'unverified' }]);
    expect(report.workloads[0].placed).toBe(1);
  });

  test.each([
    ['limit of 0.05 is below', MIN, { cpu: '${CPU}', limits: { cpu: '50m' } }],
    ['limit of 3 is above', MAX, { cpu: '${CPU}', limits: { cpu: '3' } }],
    ['request of 3 is above', MAX, { cpu: '3', limits: { cpu: '${CPU}' } }],
    ['request of 0.05 is below', MIN, { cpu: '50m', limits: { cpu: '${CPU}' } }],
    ['memory request', { min: { cpu: '1', memory: '1Gi' } }, { cpu: '${CPU}', memory: '1Mi' }],
    ['needs both', RATIO, { cpu: '${CPU}' }],
    ['request of 0.05 is below', { ...MIN, max: { cpu: '${MAX}' } }, { cpu: '50m', limits: { cpu: '1' } }],
  ])('"%s" holds whatever the value', (text, item, fields) => {
    expect(errorsIn([range(type, item), web(fields)])).toEqual([expect.stringContaining(text)]);
  });
});

test.each<[string, unknown[]]>([
  [
    'a limit above the default',
    [range('Container', { default: { cpu: '1' } }), web(containers(asking({ cpu: '2' }, { cpu: '${CPU}' })))],
  ],
  [
    'a lone limit beside a large default',
    [range('Container', { default: { cpu: '64' } }), web({ limits: { cpu: '${CPU}' } })],
  ],
  [
    "one container's share of the pod's minimum",
    [range('Pod', MIN), web(containers(asking({ cpu: '1m' }), asking({ cpu: '${CPU}' })))],
  ],
  ['a default limit', [range('Container', { default: { cpu: '${CPU}' }, ...RATIO }), web({ cpu: '1' })]],
  [
    'a default request',
    [range('Container', { defaultRequest: { cpu: '${CPU}' }, default: { cpu: '64' }, ...MIN }), web()],
  ],
  [
    'a default that a quota needs',
    [range('Container', { default: { cpu: '${CPU}' } }), quota({ 'limits.cpu': '1' }), web()],
  ],
  [
    'a maximum that serves as the default',
    [range('Container', { max: { cpu: '${CPU}' } }), quota({ cpu: '1' }), web()],
  ],
  ['a request that a quota counts', [quota({ cpu: '1' }), web({ cpu: '${CPU}' })]],
  ['a limit that a quota counts', [quota({ cpu: '1', 'limits.cpu': '1' }), web({ limits: { cpu: '${CPU}' } })]],
  ["the quota's amount", [quota({ cpu: '${CPU}', pods: '${PODS}' }), web({ cpu: '1', replicas: 3 })]],
  [
    'a request, where BestEffort pods are barred',
    [quota({ pods: '0' }, { scopes: ['BestEffort'] }), web({ cpu: '${CPU}' })],
  ],
  [
    'a deadline, where it sets the scope',
    [quota({ pods: '0' }, { scopes: ['NotTerminating'] }), job('once', { activeDeadlineSeconds: '${SECONDS}' })],
  ],
  ["the quota's scope", [quota({ pods: '0' }, { scopes: ['${SCOPE}'] }), web()]],
  [
    "the class in a quota's scope",
    [
      quota(
        { pods: '0' },
        { scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['${CLASS}'] }] } },
      ),
      web(),
    ],
  ],
  [
    'a priority class that a scope may spare',
    [
      priorityClass('high'),
      quota(
        { pods: '0' },
        { scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'NotIn', values: ['high'] }] } },
      ),
      web({ priorityClassName: '${CLASS}' }),
    ],
  ],
  [
    'a priority class beside its priority',
    [priorityClass('high'), web({ priorityClassName: '${CLASS}', priority: 100 })],
  ],
  [
    "a priority class's value",
    [priorityClass('high', { value: '${VALUE}' }), web({ priorityClassName: 'high', priority: 100 })],
  ],
  ["a priority class's name", [priorityClass('${CLASS}'), web({ priorityClassName: 'high' })]],
  ['a runtime class beside its overhead', [web({ runtimeClassName: '${CLASS}', overhead: { cpu: '1' } })]],
  [
    'a runtime class that may bring a toleration',
    [
      SANDBOX,
      runtimeClass('gvisor', { scheduling: { tolerations: [{ key: 'sandbox', operator: 'Exists' }] } }),
      web({ runtimeClassName: '${CLASS}', nodeSelector: { sandbox: 'yes' } }),
    ],
  ],
  [
    "a runtime class's handler",
    [runtimeClass('gvisor', { handler: '${HANDLER}' }), web({ runtimeClassName: 'gvisor' })],
  ],
  [
    "a toleration's key",
    [SANDBOX, web({ nodeSelector: { sandbox: 'yes' }, tolerations: [{ key: '${KEY}', value: 'yes' }] })],
  ],
  ['a whole toleration list', [SANDBOX, web({ nodeSelector: { sandbox: 'yes' }, tolerations: '${TOLERATIONS}' })]],
  ["a node's label", [node('big', { labels: { size: '${SIZE}' } }), web({ nodeSelector: { size: 'big' } })]],
  [
    'a GPU limit beside its request',
    [
      node('gpu', { 'nvidia.com/gpu': '1' }),
      web(containers(asking({ 'nvidia.com/gpu': '1' }, { 'nvidia.com/gpu': '${GPUS}' }))),
    ],
  ],
  [
    'a GPU request beside its limit',
    [
      node('gpu', { 'nvidia.com/gpu': '1' }),
      web(containers(asking({ 'nvidia.com/gpu': '${GPUS}' }, { 'nvidia.com/gpu': '1' }))),
    ],
  ],
  ['all the resources', [quota({ cpu: '1' }), web(containers({ resources: '${RESOURCES}' }))]],
  ['all the limits', [quota({ 'limits.cpu': '1' }), web(containers({ resources: { limits: '${LIMITS}' } }))]],
  ["a pod's own limit", [web({ resources: { limits: { cpu: '${CPU}' } }, cpu: '1' })]],
  ["a pod's own request", [web({ resources: { requests: { cpu: '${CPU}' } }, cpu: '1' })]],
  ["a claim template's class", [storageClass('fast'), database(claimSpec({ storageClassName: '${CLASS}' }))]],
  ["a claim's class", [claim('data', claimSpec({ storageClassName: '${CLASS}' })), web(mounting('data'))]],
  [
    "a claim's size",
    [
      storageClass('fast'),
      range('PersistentVolumeClaim', { min: { storage: '1Gi' } }),
      database(claimSpec({}, '${SIZE}')),
    ],
  ],
  [
    "the bound on a claim's size",
    [storageClass('fast'), range('PersistentVolumeClaim', { max: { storage: '${SIZE}' } }), database(claimSpec())],
  ],
  [
    "a claim's access mode",
    [storageClass('fast'), claim('data', claimSpec({ accessModes: ['${MODE}'] })), web(mounting('data'))],
  ],
  ["a storage class's name", [storageClass('${CLASS}'), database(claimSpec())]],
  ['the claim that is mounted', [storageClass('fast'), claim('data'), web(mounting('${CLAIM}'))]],
  [
    "the namespace of a claim's user",
    [storageClass('fast'), claim('data'), web({ namespace: '${NS}', ...mounting('data') })],
  ],
  ["a claim's namespace", [storageClass('fast'), claim('data', claimSpec(), '${NS}'), web(mounting('data'))]],
  ['the target of an affinity', [recreated('db'), web({ affinity: near('${APP}') })]],
  ["the namespace of an affinity's target", [recreated('db', { namespace: '${NS}' }), web({ affinity: near('db') })]],
  ["a label of an affinity's target", [recreated('${APP}'), web({ affinity: near('db') })]],
  ['a selector that has to match the template', [web({ spec: { selector: { matchLabels: { app: '${APP}' } } } })]],
  ['a label that the selector has to match', [web({ labels: { app: '${APP}' } })]],
  ['a request in a queue', [...kueue(), queued({ cpu: '${CPU}' })]],
  ["a queue's quota", [...kueue({ nominalQuota: '${CPU}' }), queued({ cpu: '3' })]],
  ["a Job's queue", [...kueue(), queued({ cpu: '1' }, '${QUEUE}')]],
  ["a queued Job's namespace", [...kueue(), queued({ cpu: '1', namespace: '${NS}' })]],
  ["a LocalQueue's name", [...kueue({ local: '${QUEUE}' }), queued({ cpu: '1' })]],
  ["a LocalQueue's ClusterQueue", [...kueue({ cluster: '${QUEUE}' }), queued({ cpu: '1' })]],
  ["a ClusterQueue's flavor", [...kueue({ flavor: '${FLAVOR}' }), queued({ cpu: '1' })]],
  ['the Pod Security level', [enforcing('${LEVEL}'), web()]],
  [
    'the Pod Security version',
    [enforcing('baseline', { 'pod-security.kubernetes.io/enforce-version': '${VERSION}' }), web()],
  ],
  ['runAsNonRoot', [enforcing('restricted'), web(hardened({ runAsNonRoot: '${YES}' }))]],
  ['allowPrivilegeEscalation', [enforcing('restricted'), web(hardened({ allowPrivilegeEscalation: '${NO}' }))]],
  ['the capabilities to drop', [enforcing('restricted'), web(hardened({ capabilities: { drop: ['${DROP}'] } }))]],
  ['a seccomp profile', [enforcing('restricted'), web(hardened({ seccompProfile: { type: '${TYPE}' } }))]],
  ['replicas with a goal', [web({ replicas: '${N}', ...SPREAD, ...SURVIVING })]],
  [
    'a spread with a goal',
    [
      web({
        replicas: 2,
        topologySpreadConstraints: [spread('web', '${KEY}')],
        nodeSelector: { [ZONE]: '${Z}' },
        annotations: { 'cdk8s-placement/survive.zone': '2' },
      }),
    ],
  ],
  ["an autoscaler's minimum with a goal", [web({ ...SPREAD, ...SURVIVING }), autoscaler('${MIN}', 4)]],
  ["an autoscaler's maximum, which leaves it out", [web({ cpu: '3', replicas: 5 }), autoscaler(1, '${MAX}')]],
  ["an autoscaler's target", [web({ cpu: '3', replicas: 5 }), autoscaler(1, 2, '${APP}')]],
  ['a goal', [web({ annotations: { 'cdk8s-placement/survive.zone': '${N}' } })]],
  [
    'maxUnavailable',
    [
      deployment('web', {
        replicas: 2,
        affinity: apart('web'),
        spec: { strategy: { rollingUpdate: { maxUnavailable: '${N}' } } },
      }),
    ],
  ],
  [
    'the strategy',
    [deployment('web', { replicas: 2, affinity: apart('web'), spec: { strategy: { type: '${TYPE}' } } })],
  ],
])('a placeholder for %s causes no error', (_, objects) => {
  expect(errorsIn(objects)).toEqual([]);
  expect(reportOn(objects).findings.map(({ message }) => message)).toContainEqual(expect.stringContaining('${'));
});

test('an error that some value may cure is a warning that names the placeholder', () => {
  const { findings } = reportOn([storageClass('fast'), claim('data'), web(mounting('${CLAIM}'))]);
  expect(findings[0]).toMatchObject({
    rule: 'unschedulable',
    severity: 'warning',
    proved: false,
    message: expect.stringContaining('That may change once ${CLAIM} is filled in.'),
  });
});

test.each<[string, unknown[]]>([
  [
    'not found',
    [storageClass('fast'), claim('other', claimSpec(), '${NS}'), web({ namespace: '${NS}', ...mounting('data') })],
  ],
  ['not found', [web(mounting('${CLAIM}'))]],
  ['outage-not-survived', [web(SURVIVING), recreated('db'), autoscaler('${MIN}', 4, 'db')]],
  ['Insufficient cpu', [recreated('db'), web({ cpu: '64', affinity: near('${APP}') })]],
  [
    'refuses container c1',
    [range('Container', MIN), web(containers(asking({ cpu: '${CPU}' }), asking({ cpu: '1m' })))],
  ],
  [
    'limit of 3 is above',
    [range('Pod', MAX), web(containers(asking({}, { cpu: '${CPU}' }), asking({}, { cpu: '3' })))],
  ],
  ['unschedulable', [range('Container', MIN), web({ cpu: '${CPU}', memory: '1Ti' })]],
  ['has to set resources.requests.memory', [quota({ cpu: '1', memory: '1Gi' }), web({ cpu: '${CPU}' })]],
  ['has to set resources.requests.cpu', [quota({ cpu: '${CPU}' }), web()]],
  ['ResourceQuota quota', [quota({ cpu: '${CPU}', pods: '1' }), web({ cpu: '${CPU}', replicas: 2 })]],
  ['no PriorityClass named high', [web({ namespace: '${NS}', priorityClassName: 'high' })]],
  ['unschedulable', [web({ priorityClassName: '${CLASS}', runtimeClassName: '${CLASS}', cpu: '64' })]],
  ['unschedulable', [database(claimSpec({ storageClassName: '${CLASS}' }), { cpu: '64' })]],
  ['unschedulable', [web({ replicas: '${N}', ...mounting('data') })]],
  ['unschedulable', [storageClass('fast'), claim('other', claimSpec({}, '${SIZE}')), web(mounting('data'))]],
  ['has a quota of 2 CPU', [...kueue(), queued({ cpu: '3', priorityClassName: '${CLASS}' })]],
  ['does not cover', [...kueue({ nominalQuota: '${CPU}' }), queued({ cpu: '1', memory: '1Gi' })]],
  [
    'privileged',
    [
      enforcing('restricted'),
      web(hardened({ runAsNonRoot: '${YES}', privileged: true, allowPrivilegeEscalation: undefined })),
    ],
  ],
  ['outage-not-survived', [web({ cpu: '${CPU}', ...SURVIVING })]],
  ['rollout-stalls', [deployment('web', { replicas: 2, cpu: '${CPU}', affinity: apart('web') })]],
])('the error "%s" holds whatever the value', (text, objects) => {
  expect(errorsIn(objects)).toEqual([expect.stringContaining(text)]);
});
