import {
  errorsOf,
  fixed,
  fixedPaths,
  jobSet,
  leaderWorkerSet,
  monitoring,
  pooler,
  postgres,
  ray,
  rayClusterSpec,
  replicatedJob,
  rollout,
  template,
} from './operator-objects';
import { withField } from '../../src/advice/changes';
import { readModel } from '../../src/input/model';
import { check as checkWith, deployment, nodes, object, verdicts, workloadOf } from '../support/objects';

/** With no StorageClass in the input, one has to be assumed. */
const check = (objects: unknown[]) => checkWith(objects, { partial: true });

const DEDICATED = nodes(1, { labels: { db: 'yes' }, taints: ['db=yes:NoSchedule'] });
const BIG = { cpu: '3' };
const rulesOf = (objects: unknown[]) => errorsOf(check(objects)).map(({ rule }) => rule);

describe('the Prometheus operator', () => {
  test('the config reloader counts against a node', () => {
    const asking = (cpu: string) => [...nodes(1), monitoring('Prometheus', { resources: { requests: { cpu } } })];
    expect(rulesOf(asking('3990m'))).toEqual([]);
    expect(rulesOf(asking('4'))).toEqual(['unschedulable']);
  });

  test.each([
    ['spec.resources', { resources: { requests: { cpu: '64' } } }],
    ['spec.thanos.resources', { thanos: { resources: { requests: { cpu: '64' } } } }],
    ['spec.containers.0.resources', { containers: [{ name: 'prometheus', resources: { requests: { cpu: '64' } } }] }],
  ])('a fix changes %s', (path, spec) => {
    expect(fixedPaths(check([...nodes(1), monitoring('Prometheus', spec)]))).toEqual([`${path}.requests.cpu`]);
  });

  test('each shard is a workload, and one by topology needs its zone', () => {
    const shardingStrategy = { mode: 'Topology', topology: { values: ['a', 'z'] } };
    const report = check([
      ...nodes(2, { zones: ['a', 'b'] }),
      monitoring('Prometheus', { shards: 2, shardingStrategy }),
    ]);
    expect(report.workloads.map(({ id, placed }) => [id, placed])).toEqual([
      ['Prometheus/default/main/shard-0', 1],
      ['Prometheus/default/main/shard-1', 0],
    ]);
  });

  test('an agent in DaemonSet mode has a pod on each node', () => {
    expect(check([...nodes(3), monitoring('PrometheusAgent', { mode: 'DaemonSet' })]).workloads[0].placed).toBe(3);
  });
});

describe('CloudNativePG', () => {
  const blocksDrains = (spec: Record<string, unknown>) =>
    verdicts(check([...nodes(3), postgres(spec)])).includes('warning drain-blocked orders');

  test('only a lone instance blocks drains', () => {
    expect([1, 2, 3].map((instances) => blocksDrains({ instances }))).toEqual([true, false, false]);
    expect(blocksDrains({ instances: 1, enablePDB: false })).toBe(false);
  });

  test('required anti-affinity needs a node for each instance', () => {
    const cluster = postgres({ instances: 3, affinity: { podAntiAffinityType: 'required' } });
    const report = check([...nodes(2), cluster]);
    expect([report.ok, report.workloads[0].placed]).toEqual([false, 2]);
    expect(check([...nodes(2), postgres({ instances: 3 })]).ok).toBe(true);
  });

  test('a fix puts a toleration under affinity', () => {
    const report = check([...DEDICATED, postgres({ affinity: { nodeSelector: { db: 'yes' } } })]);
    expect(fixedPaths(report)).toEqual(['spec.affinity.tolerations']);
  });

  test("a spread that overlooks the operator's Jobs is unverified", () => {
    const fieldsOf = (matchLabels: Record<string, string>) => {
      const spread = { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule' };
      const cluster = postgres({
        instances: 2,
        topologySpreadConstraints: [{ ...spread, labelSelector: { matchLabels } }],
      });
      return check([...nodes(2), cluster]).findings.map(({ field }) => field);
    };
    expect(fieldsOf({ 'cnpg.io/podRole': 'instance' })).toContain('spec.topologySpreadConstraints[0]');
    expect(fieldsOf({ 'cnpg.io/cluster': 'orders' })).not.toContain('spec.topologySpreadConstraints[0]');
  });

  test('a hibernated cluster has no pods', () => {
    const report = check([...nodes(1), postgres({ instances: 3 }, { 'cnpg.io/hibernation': 'on' })]);
    expect(report.workloads[0].replicas).toBe(0);
  });

  test('a fix to a Pooler with no containers writes the list that the schema wants', () => {
    const objects = [pooler({ template: { spec: { nodeSelector: { db: 'yes' } } } }), ...DEDICATED];
    expect(fixed(objects, check(objects))[0]).toMatchObject({
      spec: { template: { spec: { containers: [], tolerations: [{ key: 'db' }] } } },
    });
  });
});

describe('KubeRay', () => {
  test("a fix names the worker group's own template", () => {
    const report = check([...nodes(3), ray('RayCluster', rayClusterSpec({}, { cpu: '64' }))]);
    expect(errorsOf(report).map(({ workload }) => workload)).toEqual(['RayCluster/default/train/cpu']);
    expect(fixedPaths(report)).toEqual(['spec.workerGroupSpecs.0.template.spec.containers.0.resources.requests.cpu']);
  });

  test("the autoscaler's maximum is tried", () => {
    const spec = { ...rayClusterSpec({}, BIG, { maxReplicas: 5 }), enableInTreeAutoscaling: true };
    expect(workloadOf(check([...nodes(3), ray('RayCluster', spec)]), 'cpu').autoscale).toEqual({
      maxReplicas: 5,
      placed: 3,
    });
  });

  test("a RayJob's cluster has to land whole", () => {
    const job = ray('RayJob', { rayClusterSpec: rayClusterSpec(BIG, BIG) });
    expect([2, 3].map((count) => check([...nodes(count), job]).ok)).toEqual([false, true]);
  });

  test("a RayService's upgrade needs room for a second head and its workers together", () => {
    const service = (type?: string) =>
      ray('RayService', { rayClusterConfig: rayClusterSpec(BIG, BIG), upgradeStrategy: { type } });
    expect(rulesOf([...nodes(5), service()])).toEqual(['rollout-stalls']);
    expect(rulesOf([...nodes(6), service()])).toEqual([]);
    expect(rulesOf([...nodes(3), service('None')])).toEqual([]);
  });
});

describe('LeaderWorkerSet', () => {
  const group = { size: 2, workerTemplate: template(BIG) };

  test('an exclusive group needs a domain that holds all of it', () => {
    const annotations = { 'leaderworkerset.sigs.k8s.io/exclusive-topology': 'topology.kubernetes.io/zone' };
    const set = leaderWorkerSet(group, { replicas: 2 }, annotations);
    expect(check([...nodes(4, { zones: ['a', 'b'] }), set]).ok).toBe(true);
    expect(check([...nodes(4, { zones: ['a', 'b', 'c', 'd'] }), set]).ok).toBe(false);
    expect(check([...nodes(4, { zones: ['a'] }), set]).ok).toBe(false);
  });

  test('a surge needs room for a whole group', () => {
    const rolloutStrategy = { rollingUpdateConfiguration: { maxSurge: 1, maxUnavailable: 1 } };
    const set = leaderWorkerSet({ ...group, leaderTemplate: template(BIG) }, { replicas: 2, rolloutStrategy });
    expect([5, 6].map((count) => rulesOf([...nodes(count), set]))).toEqual([['rollout-stalls'], []]);
  });

  test('groups of one have no workers to place', () => {
    const set = leaderWorkerSet({ leaderTemplate: template(), workerTemplate: template({ cpu: '64' }) });
    expect(verdicts(check([...nodes(1), set]))).toEqual([]);
  });

  test('an autoscaler counts groups', () => {
    const spec = {
      scaleTargetRef: { apiVersion: 'leaderworkerset.x-k8s.io/v1', kind: 'LeaderWorkerSet', name: 'llm' },
      minReplicas: 2,
      maxReplicas: 3,
    };
    const scaler = object('autoscaling/v2', 'HorizontalPodAutoscaler', 'llm', { spec });
    const [workload] = check([...nodes(5), leaderWorkerSet(group), scaler]).workloads;
    expect([workload.replicas, workload.autoscale]).toEqual([4, { maxReplicas: 6, placed: 5 }]);
  });
});

describe('JobSet', () => {
  const driver = replicatedJob('driver', 1, BIG);

  test('its Jobs have to land together', () => {
    const set = jobSet([driver, replicatedJob('workers', 2, BIG)]);
    expect([2, 3].map((count) => check([...nodes(count), set]).ok)).toEqual([false, true]);
  });

  test('one that waits for another to end needs no room beside it', () => {
    const dependsOn = [{ name: 'driver', status: 'Complete' }];
    expect(check([...nodes(2), jobSet([driver, replicatedJob('workers', 2, BIG, { dependsOn })])]).ok).toBe(true);
  });
});

describe('Argo Rollouts', () => {
  test('blue-green needs room for both sets', () => {
    const blueGreen = rollout(3, { blueGreen: {} }, BIG);
    expect([5, 6].map((count) => rulesOf([...nodes(count), blueGreen]))).toEqual([['rollout-stalls'], []]);
  });

  test("a fix to a canary's limits keeps its steps", () => {
    const steps = [{ setWeight: 50 }, { pause: {} }];
    const objects = [rollout(2, { canary: { steps } }, BIG), ...nodes(2)];
    expect(fixed(objects, check(objects))[0]).toMatchObject({ spec: { strategy: { canary: { steps, maxSurge: 0 } } } });
  });

  test('required anti-affinity needs a node with no stable pod', () => {
    const antiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: {} };
    const apart = rollout(1, { blueGreen: { antiAffinity } });
    expect([1, 2].map((count) => verdicts(check([...nodes(count), apart])))).toEqual([
      ['error rollout-stalls web'],
      [],
    ]);
  });

  test('workloadRef takes the template, and may scale its Deployment down', () => {
    const referring = (scaleDown?: string) =>
      object('argoproj.io/v1alpha1', 'Rollout', 'web', {
        spec: { replicas: 2, workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'old', scaleDown } },
      });
    const counts = (scaleDown?: string) =>
      check([...nodes(5), deployment('old', { replicas: 3 }), referring(scaleDown)]).workloads.map(
        ({ replicas }) => replicas,
      );
    expect([counts(), counts('onsuccess')]).toEqual([[3, 2], [2]]);
    const scaledDown = deployment('old', { replicas: 0 });
    expect(check([...nodes(2), scaledDown, referring()]).workloads.map(({ id }) => id)).toEqual([
      'Rollout/default/web',
    ]);
    expect(check([...nodes(1), referring()]).findings).toMatchObject([
      { rule: 'unverified', field: 'spec.workloadRef' },
    ]);
  });
});

describe('bad input', () => {
  const cluster = rayClusterSpec({}, {});
  const claim = { spec: { resources: { requests: { storage: '1Gi' } } } };
  const EXAMPLES = [
    monitoring('Prometheus', {
      shards: 2,
      storage: { volumeClaimTemplate: claim },
      thanos: {},
      containers: [{ name: 'a' }],
    }),
    monitoring('Alertmanager', { replicas: 2, podMetadata: { labels: { a: 'b' } }, shards: 2, thanos: {} }),
    ray('RayCluster', cluster),
    ray('RayJob', { rayClusterSpec: cluster, submitterPodTemplate: template() }),
    ray('RayService', { rayClusterConfig: cluster, upgradeStrategy: { type: 'None' } }),
    leaderWorkerSet({ size: 2, leaderTemplate: template(), workerTemplate: template() }, { replicas: 1 }),
    jobSet([replicatedJob('a', 1, {}, { replicas: 2, dependsOn: [{ name: 'b', status: 'Ready' }] })]),
    postgres({ instances: 2, tablespaces: [{ name: 'a', storage: { size: '1Gi' } }], affinity: { topologyKey: 'a' } }),
    pooler({ instances: 2, template: template(), deploymentStrategy: { type: 'Recreate' } }),
    rollout(2, { canary: { steps: [{ setWeight: 10 }], trafficRouting: {}, dynamicStableScale: true } }),
  ];

  const pathsIn = (value: unknown, path: string[]): string[][] =>
    typeof value === 'object' && value !== null
      ? [path, ...Object.entries(value).flatMap(([key, item]) => pathsIn(item, [...path, key]))]
      : [path];

  test.each(EXAMPLES.map((example) => [example.kind, example] as const))(
    'no value in a %s makes reading it throw',
    (_, example) => {
      expect(errorsOf(check([...nodes(3), example]))).toEqual([]);
      for (const path of pathsIn((example as { spec?: unknown }).spec, ['spec'])) {
        for (const value of [undefined, null, 'text', -1, [7], {}]) {
          expect(() => readModel([withField(example, path, value)], {})).not.toThrow();
        }
      }
    },
  );

  test.each([
    ['spec.replicas', monitoring('Alertmanager', { replicas: 'two' })],
    ['spec.storage.volumeClaimTemplate.spec.resources.requests[storage]', monitoring('Prometheus', { storage: {} })],
    ['spec.affinity.tolerations', postgres({ affinity: { tolerations: {} } })],
    ['spec.storage.size', postgres({ storage: {} })],
    ['spec.headGroupSpec', ray('RayCluster', {})],
    ['spec.rayClusterSpec', ray('RayJob', {})],
    ['spec.leaderWorkerTemplate.workerTemplate', leaderWorkerSet({})],
    ['spec.replicatedJobs[0].template', jobSet([{ name: 'a' }])],
    ['spec.strategy', rollout(1, { canary: {}, blueGreen: {} })],
  ])('a fault in %s is reported there', (field, example) => {
    expect(errorsOf(check([...nodes(1), example]))).toMatchObject([{ rule: 'invalid-spec', field }]);
  });

  test.each(EXAMPLES.map((example) => [example.kind, example] as const))(
    'a %s of an unknown version is unverified',
    (_, example) => {
      const report = check([...nodes(1), { ...example, apiVersion: example.apiVersion.replace(/\/.*/, '/v9') }]);
      expect(report.findings.map(({ rule }) => rule)).toEqual(['unverified']);
    },
  );
});
