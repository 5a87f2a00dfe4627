import { CheckOptions } from '../../src/api/options';
import { readCluster, toClusterFile } from '../../src/input/cluster';
import {
  check,
  deployment,
  node,
  nodes,
  object,
  pod,
  recreated,
  statefulSet,
  verdicts,
  workloadOf,
  ZONE,
} from '../support/objects';

const dumped = <T extends { metadata: object }>(item: T) => ({ ...item, metadata: { ...item.metadata, uid: 'u' } });
const clusterFile = (spec: object) => object('cdk8s-placement/v1', 'ClusterDescription', 'prod', { spec });
const messageOf = (objects: unknown[], options?: CheckOptions) => check(objects, options).findings[0].message;

describe('feature gates', () => {
  const sized = recreated('web', { resources: { requests: { cpu: '5' } } });
  const on133 = (objects: unknown[], featureGates?: Record<string, boolean>) =>
    verdicts(check([node('n1'), ...objects], { kubernetesVersion: '1.33', featureGates }));

  test('a field counts only while its gate is on', () => {
    expect(on133([sized])).toEqual(['warning field-dropped web']);
    expect(on133([sized], { PodLevelResources: true })).toEqual(['error unschedulable web']);
  });

  test('a gate that is on by default can be turned off', () => {
    expect(messageOf([node('n1'), sized], { featureGates: { PodLevelResources: false } })).toContain(
      'the feature gate PodLevelResources, which this cluster turns off',
    );
  });

  test('an option wins over a cluster file, and that over a dump', () => {
    const shown = dumped(pod('old', { nodeName: 'n1', resources: { requests: { cpu: '1m' } } }));
    const off = clusterFile({ featureGates: { PodLevelResources: false } });
    expect(on133([sized, shown])).toEqual(['error unschedulable web']);
    expect(on133([sized, shown, off])).toEqual(['warning field-dropped web']);
    expect(on133([sized, shown, off], { PodLevelResources: true })).toEqual(['error unschedulable web']);
  });

  test('a custom resource in a dump shows no gate, since it may hold anything', () => {
    const rollout = dumped({ ...sized, apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout', metadata: { name: 'r' } });
    expect(on133([sized, rollout])).toContain('warning field-dropped web');
  });

  test('a cluster file keeps them when it is written again', () => {
    const spec = { featureGates: { GenericWorkload: true, PodLevelResources: false } };
    expect(toClusterFile(readCluster([clusterFile(spec)]).cluster)).toMatchObject({ spec });
  });

  test('one that is not modelled is said to be so', () => {
    expect(on133([], { GracefulNodeShutdown: true })).toEqual(['info unverified']);
  });

  test.each([
    [{ GenericWorkload: 'true' }, 'true or false'],
    [{ 'GenericWorkload=true': true }, 'letters and digits'],
    [['GenericWorkload'], 'map'],
  ])('%j is refused', (featureGates: any, text) => {
    expect(() => check([], { featureGates })).toThrow(text);
    expect(messageOf([clusterFile({ featureGates })])).toContain(text);
  });
});

describe('the tolerations Gt and Lt', () => {
  const featureGates = { TaintTolerationComparisonOperators: true };
  const cluster = ['900', '950', '0990', 'gold'].map((value) =>
    node(`n${value}`, { taints: [`sla=${value}:NoSchedule`] }),
  );
  const tolerating = (operator: string, value: string) =>
    pod('web', { tolerations: [{ key: 'sla', operator, value }] });

  test.each([
    ['Gt', '900', ['n950']],
    ['Gt', '-1', ['n900', 'n950']],
    ['Lt', '950', ['n900']],
    ['Lt', '900', []],
  ])('%s %s allows %j', (operator, value, allowed) => {
    const report = check([cluster, tolerating(operator, value)], { featureGates, explain: true });
    expect(workloadOf(report, 'web').feasibleNodes).toEqual(allowed);
  });

  test.each(['+5', '05', '', '9223372036854775808'])('%j is no bound', (value) => {
    expect(messageOf([cluster, tolerating('Gt', value)], { featureGates })).toContain('must be a whole number');
  });

  test('without the gate, the finding names it', () => {
    expect(messageOf([cluster, tolerating('Gt', '900')])).toContain(
      '"Gt" is not allowed without the feature gate TaintTolerationComparisonOperators, which is off by default',
    );
  });

  test('one in a dump works, unless the gate is declared to be off', () => {
    const objects = [cluster, dumped(tolerating('Gt', '900'))];
    expect(check(objects).ok).toBe(true);
    expect(check(objects, { featureGates: { TaintTolerationComparisonOperators: false } }).ok).toBe(false);
  });
});

describe('an autoscaler with minReplicas: 0', () => {
  const scaled = (type: string) => [
    node('n1'),
    recreated('web'),
    object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
        minReplicas: 0,
        maxReplicas: 3,
        metrics: [{ type }],
      },
    }),
  ];

  test('is accepted from 1.37', () => {
    expect(workloadOf(check(scaled('External')), 'web')).toMatchObject({ replicas: 0, autoscale: { placed: 3 } });
    expect(messageOf(scaled('External'), { kubernetesVersion: '1.36' })).toContain('HPAScaleToZero');
  });

  test('needs a metric that does not come from pods', () => {
    expect(messageOf(scaled('Resource'))).toContain('needs an Object or External metric');
  });
});

describe("a StatefulSet's update", () => {
  const labelSelector = { matchLabels: { app: 'db' } };
  const apartFromOld = { topologyKey: ZONE, labelSelector, mismatchLabelKeys: ['controller-revision-hash'] };
  const rolloutWith = (updateStrategy: object, options?: CheckOptions) => {
    const affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apartFromOld] } };
    const db = statefulSet('db', { replicas: 3, affinity, spec: { updateStrategy } });
    return workloadOf(check([nodes(3, { zones: ['a'] }), db], options), 'db').rollout;
  };

  test.each([
    [2, 'stalls'],
    ['99%', 'stalls'],
    [3, 'completes'],
    ['100%', 'completes'],
  ])('that needs all old pods gone, with maxUnavailable %s, %s', (maxUnavailable, outcome) => {
    expect(rolloutWith({ rollingUpdate: { maxUnavailable } })).toBe(outcome);
  });

  test('goes one pod at a time before 1.37', () => {
    expect(rolloutWith({ rollingUpdate: { maxUnavailable: 3 } }, { kubernetesVersion: '1.36' })).toBe('stalls');
  });

  test('may be Recreate, with its gate', () => {
    expect(rolloutWith({ type: 'Recreate' }, { featureGates: { StatefulSetRecreateStrategy: true } })).toBe(
      'completes',
    );
  });

  test('may not have maxUnavailable: 0', () => {
    const db = statefulSet('db', { spec: { updateStrategy: { rollingUpdate: { maxUnavailable: 0 } } } });
    expect(verdicts(check([node('n1'), db]))).toEqual(['error invalid-spec db']);
  });
});

test.each([
  ['1.33', 'untolerated taint {db: }'],
  ['1.35', 'untolerated taint(s)'],
])('the scheduler of %s says %s', (kubernetesVersion, text) => {
  expect(messageOf([node('n1', { taints: ['db:NoSchedule'] }), pod('web')], { kubernetesVersion })).toContain(text);
});

test('from 1.35, affinity can ask for the zone label that a pod gets from its node', () => {
  const term = { topologyKey: ZONE, labelSelector: { matchLabels: { app: 'db', [ZONE]: 'b' } } };
  const affinity = { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } };
  const objects = [nodes(2, { zones: ['a', 'b'] }), deployment('db', { replicas: 2 }), pod('web', { affinity })];
  expect(workloadOf(check(objects), 'web').nodes).toEqual(['n2']);
  expect(check([objects[0], pod('db', { affinity })]).ok).toBe(false);
  const inOtherZone = [objects[0], pod('db', { nodeName: 'n1' }), objects[2]];
  expect(messageOf(inOtherZone)).toContain("2 node(s) didn't match pod affinity rules.");
  expect(verdicts(check(objects, { kubernetesVersion: '1.34' }))).toEqual(['error unschedulable web']);
});

test('a Node that was written by hand is taken to have every feature', () => {
  const rule = { action: 'RestartAllContainers', exitCodes: { operator: 'In', values: [1] } };
  const web = pod('web', {
    containers: [{ name: 'main', image: 'app', restartPolicy: 'Never', restartPolicyRules: [rule] }],
  });
  const { status, ...rest } = node('n1');
  expect(check([node('n1'), web]).ok).toBe(true);
  expect(messageOf([{ ...rest, status: { ...status, nodeInfo: { kubeletVersion: 'v1.36.0' } } }, web])).toContain(
    "didn't match Pod's required features",
  );
});
