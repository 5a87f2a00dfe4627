import { UNKNOWN_AMOUNT } from '../../src/kube/unknown';
import {
  apart,
  check,
  daemonSet,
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
const mounting = (...claims: string[]) => ({
  volumes: claims.map((claimName, at) => ({ name: `v${at}`, persistentVolumeClaim: { claimName } })),
});
const volume = (name: string, storageClassName: string) =>
  object('v1', 'PersistentVolume', name, {
    spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '1Gi' }, storageClassName, hostPath: { path: '/a' } },
  });
const nodePool = (labels: Fields, cpu: string) =>
  object('karpenter.sh/v1', 'NodePool', 'grown', {
    spec: {
      limits: { cpu },
      template: {
        metadata: { labels },
        spec: { nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'any' }, requirements: [] },
      },
    },
  });
const requiring = (key: string, operator: string, value: string) => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key, operator, values: [value] }] }],
    },
  },
});
const agent = (fields: Fields) => daemonSet('agent', { cpu: '6', ...fields });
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
const BIG = node('big', { cpu: '16', labels: { size: 'big' } });
const SPOT = node('spot', { cpu: '64', labels: { 'karpenter.sh/capacity-type': 'spot' } });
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
      ...['a1', 'a2', 'a3'].map((name) => node(name, { zone: 'a', cpu: '64' })),
      web({
        replicas: 4,
        cpu: '3',
        topologySpreadConstraints: [spread('web', '${KEY}')],
        annotations: { 'cdk8s-placement/survive.zone': '2' },
      }),
    ],
  ],
  [
    'a selector that may keep it off spot',
    [SPOT, web({ cpu: '3', nodeSelector: { type: '${TYPE}' }, annotations: { 'cdk8s-placement/survive.spot': '1' } })],
  ],
  ["a daemon's selector", [BIG, agent({ nodeSelector: { size: '${SIZE}' } })]],
  ["a daemon's whole selector", [BIG, agent({ nodeSelector: '${SELECTOR}' })]],
  ["a daemon's affinity", [BIG, agent({ affinity: requiring('size', 'In', '${SIZE}') })]],
  ['the zones that a daemon avoids', [BIG, agent({ affinity: requiring(ZONE, 'NotIn', '${ZONES}') })]],
  ["a NodePool's label", [nodePool({ team: '${TEAM}' }, '64'), web({ cpu: '1', nodeSelector: { team: 'red' } })]],
  ["part of a claim's name", [storageClass('fast'), claim('data-${ENV}'), web(mounting('data-prod'))]],
  ['parts of two names', [storageClass('fast'), claim('data-${ENV}'), web(mounting('${APP}-prod'))]],
  ["a storage class's provisioner", [storageClass('fast', { provisioner: '${DRIVER}' }), database(claimSpec())]],
  ["a volume's class", [volume('disk', '${CLASS}'), database(claimSpec())]],
  ["a volume's name", [volume('${DISK}', ''), claim('data', claimSpec({ volumeName: 'disk' })), web(mounting('data'))]],
  [
    "a device claim's class",
    [
      object('resource.k8s.io/v1', 'ResourceClaimTemplate', 'gpu', {
        spec: { spec: { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: '${CLASS}' } }] } } },
      }),
      object('resource.k8s.io/v1', 'DeviceClass', 'gpu', { spec: {} }),
      web({ resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'gpu' }] }),
    ],
  ],
  ['an AppArmor profile', [enforcing('restricted'), web(hardened({ appArmorProfile: { type: '${TYPE}' } }))]],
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

describe('an error stays beside a placeholder that cannot cure it:', () => {
  const FAST = storageClass('fast');
  const TYPO = web(mounting('typo'));
  const CROWD = web({ cpu: '3', replicas: 5 });
  const IN_ONE_ZONE = { nodeSelector: { [ZONE]: 'a' }, ...SURVIVING };
  const relabelled = (target: Fields, labels: Fields) => ({ ...target, metadata: { ...target.metadata, labels } });

  test.each<[string, string, unknown[]]>([
    ["another claim's class", 'unschedulable', [claim('other', claimSpec({ storageClassName: '${CLASS}' })), TYPO]],
    ['its other claim', 'unschedulable', [FAST, claim('a-${ENV}'), web(mounting('a-${ENV}', 'typo'))]],
    ['one of two missing claims', 'unschedulable', [FAST, claim('data'), web(mounting('${CLAIM}', 'typo'))]],
    ['a claim that begins otherwise', 'unschedulable', [FAST, claim('logs-${ENV}'), TYPO]],
    ['a claim that ends otherwise', 'unschedulable', [FAST, claim('${APP}-logs'), web(mounting('${NAME}-data'))]],
    ['a claim with another middle', 'unschedulable', [FAST, claim('${APP}-logs-${ENV}'), TYPO]],
    ['the same variable in both names', 'unschedulable', [FAST, claim('a-${ENV}'), web(mounting('a-b-${ENV}'))]],
    [
      'a claim that is left out elsewhere',
      'unschedulable',
      [claim('typo', claimSpec({ accessModes: ['${MODE}'] }), 'elsewhere'), TYPO],
    ],
    [
      'a class that it does not use',
      'unschedulable',
      [storageClass('other', { provisioner: '${DRIVER}' }), database(claimSpec())],
    ],
    ['a volume of another class', 'unschedulable', [volume('${DISK}', 'slow'), database(claimSpec())]],
    [
      'a claim, where its affinity fails too',
      'unschedulable',
      [FAST, claim('data'), web({ ...mounting('${CLAIM}'), affinity: near('typo') })],
    ],
    [
      "a controller's own label",
      'unschedulable',
      [relabelled(recreated('db'), { app: '${APP}' }), web({ affinity: near('typo') })],
    ],
    [
      'a label that no term selects',
      'unschedulable',
      [recreated('db', { labels: { version: '${V}' } }), web({ affinity: near('typo') })],
    ],
    ['a label that begins otherwise', 'unschedulable', [recreated('db-${ENV}'), web({ affinity: near('typo') })]],
    [
      'a label in another namespace',
      'unschedulable',
      [recreated('${APP}', { namespace: 'elsewhere' }), web({ affinity: near('db') })],
    ],
    ["another workload's autoscaler", 'replicas-pending', [CROWD, autoscaler(1, 3, 'api-${ENV}')]],
    ['an autoscaler whose minimum does not fit', 'replicas-pending', [CROWD, autoscaler(4, 6, '${APP}')]],
    ['a minimum, where one replica is too few', 'outage-not-survived', [web(SURVIVING), autoscaler(1, 3, '${APP}')]],
    [
      'a priority class, with one replica',
      'outage-not-survived',
      [web({ priorityClassName: '${CLASS}', ...SURVIVING })],
    ],
    [
      'a toleration, with one replica',
      'outage-not-survived',
      [web({ tolerations: [{ key: '${KEY}', operator: 'Exists' }], ...SURVIVING })],
    ],
    [
      'a spread, with one replica',
      'outage-not-survived',
      [web({ topologySpreadConstraints: [spread('web', '${KEY}')], ...SURVIVING })],
    ],
    [
      'maxSurge, with none unavailable',
      'rollout-stalls',
      [
        deployment('web', {
          replicas: 2,
          cpu: '3',
          spec: { strategy: { rollingUpdate: { maxSurge: '${N}', maxUnavailable: 0 } } },
        }),
      ],
    ],
    ['replicas, with one zone', 'outage-not-survived', [web({ replicas: '${N}', ...IN_ONE_ZONE })]],
    [
      'replicas, with no room for a second',
      'rollout-stalls',
      [BIG, deployment('web', { replicas: '${N}', cpu: '12' })],
    ],
    [
      'the label of a pool whose limit is too low',
      'unschedulable',
      [nodePool({ team: '${TEAM}' }, '8'), web({ cpu: '64', nodeSelector: { team: 'red' } })],
    ],
    [
      'the label of a node that is too small',
      'unschedulable',
      [node('small', { labels: { size: '${SIZE}' } }), web({ cpu: '64', nodeSelector: { size: 'big' } })],
    ],
    [
      'one of two labels that a node lacks',
      'unschedulable',
      [node('other', { labels: { size: '${SIZE}' } }), web({ nodeSelector: { size: 'big', team: 'red' } })],
    ],
    ['the selector of a daemon that fits nowhere', 'unschedulable', [agent({ nodeSelector: { [ZONE]: '${ZONE}' } })]],
    [
      "a daemon's selector on what all nodes share",
      'replicas-pending',
      [BIG, agent({ nodeSelector: { 'kubernetes.io/os': '${OS}' } })],
    ],
    [
      "a daemon's affinity to what all nodes share",
      'replicas-pending',
      [BIG, agent({ affinity: requiring('kubernetes.io/os', 'In', '${OS}') })],
    ],
    [
      'a priority class that begins otherwise',
      'admission-refused',
      [priorityClass('low-${ENV}'), web({ priorityClassName: 'high' })],
    ],
    [
      "another priority class's value",
      'admission-refused',
      [priorityClass('high'), priorityClass('low', { value: '${N}' }), web({ priorityClassName: 'high', priority: 1 })],
    ],
    [
      'a queue that begins otherwise',
      'admission-refused',
      [...kueue({ local: 'team-${ENV}' }), queued({ cpu: '1' }, 'typo')],
    ],
    [
      "a queue's flavor, where the queue is misnamed",
      'admission-refused',
      [...kueue({ flavor: '${FLAVOR}' }), queued({ cpu: '1' }, 'typo')],
    ],
  ])('%s', (_, rule, objects) => {
    expect(errorsIn(objects)).toEqual([expect.stringMatching(`^${rule}:`)]);
  });
});

test.each([
  ['priority class', { schedulingPolicy: { gang: { minCount: 1 } }, priorityClassName: '${CLASS}' }],
  ['minCount', { schedulingPolicy: { gang: { minCount: '${N}' } }, priorityClassName: 'high' }],
])("a placeholder for a pod group's %s causes no error", (_, spec) => {
  const objects = [
    priorityClass('high'),
    object('scheduling.k8s.io/v1beta1', 'PodGroup', 'group', { spec }),
    web({ priorityClassName: 'high', schedulingGroup: { podGroupName: 'group' } }),
  ];
  const report = check([...NODES, ...objects], { kubernetesVersion: '1.37', featureGates: { GenericWorkload: true } });
  expect(report.findings).toMatchObject([{ rule: 'unverified' }]);
  expect(report.workloads[0].placed).toBe(1);
});

test.each([
  ['it requests no cpu, and there is a minimum.', { min: { cpu: '${MIN}' } }],
  ['it has no cpu limit, and there is a maximum.', { max: { cpu: '${MAX}' } }],
  ['as their ratio has a maximum.', { maxLimitRequestRatio: { cpu: '${RATIO}' } }],
])('"%s" leaves the unknown amount out', (text, item) => {
  expect(errorsIn([range('Pod', item), web()])).toEqual([expect.stringContaining(text)]);
});

test('the text of a stand-in is never taken for an amount', () => {
  expect(errorsIn([web({ cpu: '${?}' })])).toEqual([expect.stringMatching(/^invalid-spec:/)]);
  expect(reportOn([web({ cpu: UNKNOWN_AMOUNT })]).findings).toMatchObject([{ rule: 'unverified' }]);
});

test('a Rollout does not name a kind that is not known', () => {
  const workloadRef = { apiVersion: 'apps/v1', kind: '${KIND}', name: 'web' };
  const rollout = object('argoproj.io/v1alpha1', 'Rollout', 'web', { spec: { workloadRef, strategy: { canary: {} } } });
  expect(reportOn([rollout]).findings.map(({ message }) => message)).toContainEqual(
    expect.stringContaining('from a workload whose kind or name is not known'),
  );
});

describe('a fix', () => {
  const changesFor = (objects: unknown[]) =>
    reportOn(objects)
      .findings.flatMap(({ fix }) => fix?.changes ?? [])
      .map(({ path, value }) => `${path.slice(-2).join('.')}=${value}`);

  test('heeds only the bounds that are known', () => {
    const bounds = range('Container', { max: { cpu: '${MAX}', memory: '1Gi' } });
    const changes = changesFor([bounds, web({ cpu: '500m', memory: '2Gi', limits: { cpu: '1', memory: '2Gi' } })]);
    expect(changes).toEqual(['requests.memory=1Gi', 'limits.memory=1Gi']);
  });

  test.each([
    ['a quota', quota({ 'limits.cpu': '10' })],
    ['a ratio', range('Container', RATIO)],
  ])('sets no limit for %s beside a request that is not known', (_, policy) => {
    expect(changesFor([policy, web({ cpu: '${CPU}' })])).toEqual([]);
  });

  test('does not select by the stand-in of a label', () => {
    expect(changesFor([web(SURVIVING)])).not.toEqual([]);
    expect(changesFor([recreated('web-${ENV}', SURVIVING)])).toEqual([]);
  });

  test('does not take a placeholder away with its neighbour', () => {
    const requiringBoth = (zone: string) => {
      const affinity = requiring('team', 'In', 'nobody');
      const [term] = affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms;
      term.matchExpressions.push({ key: ZONE, operator: 'In', values: [zone] });
      return web({ affinity });
    };
    expect(changesFor([requiringBoth('a')])).not.toEqual([]);
    expect(changesFor([requiringBoth('${ZONE}')])).toEqual([]);
  });
});
