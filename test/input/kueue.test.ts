import { readModel } from '../../src/input/model';
import {
  check,
  deployment,
  job,
  node,
  object,
  pod,
  podSpec,
  recreated,
  statefulSet,
  taint,
  verdicts,
  workloadOf,
} from '../support/objects';

const API = 'kueue.x-k8s.io/v1beta2';
const QUEUE = { 'kueue.x-k8s.io/queue-name': 'team' };
type Fields = Record<string, any>;

const flavor = (name: string, spec: Fields = {}) =>
  object(API, 'ResourceFlavor', name, { spec: { nodeLabels: { shape: name }, ...spec } });
/** CPU quota by flavor: a number, or the fields of the quota. */
const quotas = (byFlavor: Fields, resource = 'cpu') => ({
  coveredResources: [resource],
  flavors: Object.entries(byFlavor).map(([name, quota]) => ({
    name,
    resources: [{ name: resource, ...(typeof quota === 'object' ? quota : { nominalQuota: quota }) }],
  })),
});
const clusterQueue = (byFlavor: Fields, spec: Fields = {}, name = 'main') =>
  object(API, 'ClusterQueue', name, { spec: { namespaceSelector: {}, resourceGroups: [quotas(byFlavor)], ...spec } });
const localQueue = (name = 'team', spec = {}) =>
  object(API, 'LocalQueue', name, { spec: { clusterQueue: 'main', ...spec } });
const cohort = (name: string, spec: Fields) => object(API, 'Cohort', name, { spec });
const queued = <T extends { metadata: object }>(workload: T) => ({
  ...workload,
  metadata: { ...workload.metadata, labels: QUEUE },
});
const batch = (fields: Fields = {}, parallelism = 1) =>
  queued(job('work', { cpu: '1', ...fields, spec: { suspend: true, parallelism } }));

const NODES = [
  node('a', { cpu: '64', labels: { shape: 'fixed' } }),
  node('b', { cpu: '64', labels: { shape: 'spot' }, taints: ['spot=true:NoSchedule'] }),
];
const SPOT = { key: 'spot', value: 'true', effect: 'NoSchedule' };
const FLAVORS = [flavor('fixed'), flavor('spot', { tolerations: [SPOT] })];
const run = (...objects: unknown[]) => check([NODES, FLAVORS, localQueue(), ...objects]);
const runPartial = (...objects: unknown[]) => check([NODES, FLAVORS, localQueue(), ...objects], { partial: true });
const nodesOf = (...objects: unknown[]) => workloadOf(run(...objects), 'work').nodes;
const specOf = (...objects: unknown[]) =>
  readModel(JSON.parse(JSON.stringify([...NODES, ...FLAVORS, localQueue(), ...objects])), {}).workloads[0].spec;

describe('the choice of a flavor', () => {
  test('a suspended Job gets the labels and tolerations of the first that fits', () => {
    expect(nodesOf(clusterQueue({ spot: 4, fixed: 4 }), batch({}, 2))).toEqual(['b', 'b']);
    expect(nodesOf(clusterQueue({ spot: 1, fixed: 4 }), batch({}, 2))).toEqual(['a', 'a']);
  });

  test('a suspended Job with no queue still runs no pod', () => {
    expect(nodesOf(clusterQueue({ spot: 4 }), job('work', { spec: { suspend: true } }))).toEqual([]);
  });

  test('a selector rules a flavor out only by the keys that the flavor has', () => {
    const queue = clusterQueue({ spot: 4, fixed: 4 });
    expect(nodesOf(queue, batch({ nodeSelector: { shape: 'fixed' } }))).toEqual(['a']);
    expect(nodesOf(queue, batch({ nodeSelector: { 'kubernetes.io/os': 'linux' } }))).toEqual(['b']);
  });

  test('so does node affinity, where any term will do', () => {
    const requiring = (...terms: object[]) => {
      const nodeSelectorTerms = terms.map((term) => ({ matchExpressions: [term] }));
      return batch({
        affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
      });
    };
    const notSpot = { key: 'shape', operator: 'NotIn', values: ['spot'] };
    const queue = clusterQueue({ spot: 4, fixed: 4 });
    expect(nodesOf(queue, requiring(notSpot))).toEqual(['a']);
    expect(nodesOf(queue, requiring(notSpot, { key: 'kubernetes.io/os', operator: 'Exists' }))).toEqual(['b']);
  });

  test('each resource group gives one', () => {
    const resourceGroups = [quotas({ fixed: 4 }), quotas({ fast: '8Gi' }, 'memory')];
    const objects = [flavor('fast', { nodeLabels: { disk: 'ssd' } }), clusterQueue({}, { resourceGroups })];
    expect(specOf(...objects, batch({ memory: '1Gi' })).nodeSelector).toEqual({ shape: 'fixed', disk: 'ssd' });
    expect(specOf(...objects, batch()).nodeSelector).toEqual({ shape: 'fixed' });
  });

  test('it borrows before it tries the next, unless the queue says otherwise', () => {
    const lender = clusterQueue({ spot: 8 }, { cohortName: 'all' }, 'other');
    const queue = (spec = {}) => clusterQueue({ spot: 0, fixed: 4 }, { cohortName: 'all', ...spec });
    expect(nodesOf(lender, queue(), batch())).toEqual(['b']);
    expect(nodesOf(lender, queue({ flavorFungibility: { whenCanBorrow: 'TryNextFlavor' } }), batch())).toEqual(['a']);
  });

  test('a flavor whose nodes do not exist is named in the finding', () => {
    const [finding] = run(flavor('gone'), clusterQueue({ gone: 4, fixed: 4 }), batch()).findings;
    expect(finding.rule).toBe('unschedulable');
    expect(finding.message).toContain("The selector shape=gone comes from Kueue's flavor gone.");
  });

  test('a LocalQueue named default takes what has no label', () => {
    expect(nodesOf(localQueue('default'), clusterQueue({ spot: 4 }), job('work', { cpu: '1' }))).toEqual(['b']);
  });

  test("a CronJob's label is on its Job's template", () => {
    const { spec } = batch();
    const jobTemplate = { metadata: { labels: QUEUE }, spec };
    const cronJob = object('batch/v1', 'CronJob', 'work', { spec: { schedule: '0 * * * *', jobTemplate } });
    expect(nodesOf(clusterQueue({ spot: 4 }), cronJob)).toEqual(['b']);
  });
});

describe('what is never admitted', () => {
  const tainted = flavor('kept', { nodeTaints: [taint('kept=yes:NoSchedule')] });
  const topology = flavor('racked', { topologyName: 'racks' });

  test.each<[string, unknown[], RegExp, string?]>([
    [
      'a taint',
      [tainted, clusterQueue({ kept: 4 }), batch()],
      /taint kept=yes:NoSchedule/,
      'spec.template.spec.tolerations',
    ],
    [
      'a selector',
      [clusterQueue({ spot: 4 }), batch({ nodeSelector: { shape: 'fixed' } })],
      /is for shape=spot/,
      'spec.template.spec.nodeSelector',
    ],
    [
      'all its pods at once',
      [clusterQueue({ spot: 2, fixed: 2 }), batch({}, 3)],
      /spot has a quota of 2 CPU, and the pods need 3 .* fixed has/,
    ],
    [
      'a resource that is not covered',
      [clusterQueue({ spot: 4 }), batch({ memory: '1Gi' })],
      /requests memory, which the queue does not cover/,
    ],
    [
      'a quota of pods',
      [clusterQueue({}, { resourceGroups: [quotas({ spot: 2 }, 'pods')] }), batch({ cpu: '' }, 3)],
      /quota of 2 pods/,
    ],
    [
      'a flavor that does not exist',
      [clusterQueue({ spot: 4, fixd: 4 }), batch()],
      /inactive. There is no ResourceFlavor named fixd. Did you mean fixed/,
    ],
    [
      'a ClusterQueue that does not exist',
      [batch()],
      /no ClusterQueue named main/,
      'metadata.labels[kueue.x-k8s.io/queue-name]',
    ],
    [
      'no namespaceSelector',
      [clusterQueue({ spot: 4 }, { namespaceSelector: undefined }), batch()],
      /serves no namespace/,
    ],
    [
      'another namespace',
      [clusterQueue({ spot: 4 }, { namespaceSelector: { matchLabels: { team: 'x' } } }), batch()],
      /only namespaces with team=x/,
    ],
    [
      'cohorts in a cycle',
      [
        clusterQueue({ spot: 4 }, { cohortName: 'x' }),
        cohort('x', { parentName: 'y' }),
        cohort('y', { parentName: 'x' }),
        batch(),
      ],
      /form a cycle/,
    ],
    [
      'a flavor that needs a topology',
      [topology, clusterQueue({ racked: 4, spot: 0 }), batch()],
      /only for pods that ask for a topology/,
    ],
    [
      'a whole StatefulSet',
      [clusterQueue({ spot: 2 }), queued(statefulSet('work', { cpu: '1', replicas: 3 }))],
      /need 3 at once/,
    ],
    ['a Pod', [clusterQueue({ spot: 2 }), pod('work', { cpu: '3', labels: QUEUE })], /need 3 at once/],
  ])('%s', (_, objects, message, field = undefined) => {
    const report = run(...objects);
    expect(verdicts(report)).toEqual(['error admission-refused work']);
    expect(report.findings[0].message).toMatch(message);
    if (field) expect(report.findings[0].field).toBe(field);
    expect(workloadOf(report, 'work').placed).toBe(0);
  });

  test('a Job that may start with fewer pods gets as many as the quota allows', () => {
    const elastic = (least: string) => batch({ annotations: { 'kueue.x-k8s.io/job-min-parallelism': least } }, 20);
    expect(nodesOf(clusterQueue({ spot: 7 }), elastic('2'))).toHaveLength(7);
    expect(verdicts(run(clusterQueue({ spot: 7 }), elastic('8')))).toEqual(['error admission-refused work']);
  });
});

describe('borrowing', () => {
  /** The most CPUs that one Job is admitted with. */
  const most = (...objects: unknown[]) =>
    Array.from({ length: 24 }, (_, at) => at + 1).filter((cpu) => specOf(...objects, batch({ cpu })).nodeSelector)
      .length;
  const member = (name: string, quota: unknown, cohortName = 'all') =>
    clusterQueue({ spot: quota }, { cohortName }, name);

  test.each<[string, unknown[], number]>([
    ['all that the cohort has', [member('main', 2), member('other', 8)], 10],
    ['nothing of another cohort', [member('main', 2), member('other', 8, 'apart')], 2],
    ['up to its borrowing limit', [member('main', { nominalQuota: 2, borrowingLimit: 3 }), member('other', 8)], 5],
    ["up to the lender's limit", [member('main', 2), member('other', { nominalQuota: 8, lendingLimit: 1 })], 3],
    [
      'what it keeps back is still its own',
      [member('main', { nominalQuota: 4, lendingLimit: 0 }), member('other', 8)],
      12,
    ],
    ["the cohort's own quota", [member('main', 2), cohort('all', { resourceGroups: [quotas({ spot: 5 })] })], 7],
    [
      "through a parent, within the cohort's limit",
      [
        member('main', 2),
        member('other', 16, 'top'),
        cohort('all', {
          parentName: 'top',
          resourceGroups: [quotas({ spot: { nominalQuota: 1, borrowingLimit: 6 } })],
        }),
      ],
      9,
    ],
    [
      'in v1beta1',
      ['main', 'other'].map((name) => ({
        ...clusterQueue({ spot: 3 }, { cohort: 'all' }, name),
        apiVersion: 'kueue.x-k8s.io/v1beta1',
      })),
      6,
    ],
  ])('%s', (_, objects, expected) => expect(most(...objects)).toBe(expected));

  test('a partial input that has no lender may lack them all, but a borrowing limit holds', () => {
    expect(verdicts(runPartial(member('main', 2), member('other', 2), batch({ cpu: 5 })))).toEqual([
      'error admission-refused work',
    ]);
    expect(verdicts(runPartial(member('main', 2), batch({ cpu: 5 })))).toEqual(['info unverified work']);
    const limited = member('main', { nominalQuota: 2, borrowingLimit: 2 });
    expect(verdicts(runPartial(limited, batch({ cpu: 5 })))).toEqual(['error admission-refused work']);
  });
});

describe("a Deployment's pods, each of which is admitted alone", () => {
  const server = (replicas: number) => queued(recreated('work', { cpu: '1', replicas }));

  test('they spill over to the next flavor', () => {
    const report = run(clusterQueue({ fixed: 2, spot: 2 }), server(4));
    expect(verdicts(report)).toEqual([]);
    expect(new Set(workloadOf(report, 'work').nodes)).toEqual(new Set(['a', 'b']));
    expect(nodesOf(clusterQueue({ fixed: 2, spot: 2 }), server(2))).toEqual(['a', 'a']);
  });

  test('those past the quota never run', () => {
    const report = run(clusterQueue({ fixed: 3 }), server(5));
    expect(verdicts(report)).toEqual(['error admission-refused work']);
    expect(report.findings[0].message).toMatch(
      /^3 of 5 replicas land. ClusterQueue main has 0 of its 3 such pods left/,
    );
  });

  test('an update needs quota for its surge', () => {
    const rolling = queued(deployment('work', { cpu: '1', replicas: 2 }));
    expect(verdicts(run(clusterQueue({ fixed: 2 }), rolling))).toEqual(['error rollout-stalls work']);
    expect(verdicts(run(clusterQueue({ fixed: 3 }), rolling))).toEqual([]);
  });

  test("Kueue counts their sidecars, and not those of a Job's", () => {
    const meshed = [
      object('v1', 'Namespace', 'default', { labels: { 'istio-injection': 'enabled' } }),
      clusterQueue({ fixed: 1 }),
    ];
    expect(run(meshed, server(1)).findings[0].message).toMatch(/requests memory/);
    expect(verdicts(run(meshed, batch()))).toEqual([]);
  });
});

describe('what the input does not show', () => {
  test("an absent queue is unverified, and its flavor may tolerate a pool's taint", () => {
    const report = check([NODES, batch({ nodeSelector: { shape: 'spot' } })], { partial: true });
    expect(verdicts(report)).toEqual(['info unverified work']);
    expect(report.findings[0].message).toMatch(/^The LocalQueue team is not declared in namespace default/);
    expect(workloadOf(report, 'work').nodes).toEqual(['b']);
  });

  test('a quota of a device that no node has is a sign that requests are converted', () => {
    const gpus = node('g', { labels: { shape: 'fixed' }, 'example.com/gpu': 1, 'example.com/tpu': 1 });
    const covering = (resource: string) => clusterQueue({}, { resourceGroups: [quotas({ fixed: 8 }, resource)] });
    const work = batch({ cpu: '', limits: { 'example.com/gpu': 1 } });
    expect(verdicts(run(gpus, covering('example.com/credits'), work))).toEqual(['info unverified work']);
    expect(verdicts(run(gpus, covering('example.com/tpu'), work))).toEqual(['error admission-refused work']);
  });

  test('a pod that no node can hold is an error even so', () => {
    expect(verdicts(check([NODES, batch({ cpu: '100' })], { partial: true }))).toContain('error unschedulable work');
  });

  test.each<[string, unknown[], RegExp]>([
    ['an absent flavor', [clusterQueue({ other: 4 })], /ResourceFlavor other is not declared/],
    [
      'an absent Namespace',
      [clusterQueue({ spot: 4 }, { namespaceSelector: { matchLabels: { team: 'x' } } })],
      /assumed to be one/,
    ],
    [
      'an admission check',
      [clusterQueue({ spot: 4 }, { admissionChecksStrategy: { admissionChecks: [{ name: 'capacity' }] } })],
      /capacity .* assumed to pass/,
    ],
    ['a queue on hold', [clusterQueue({ spot: 4 }, { stopPolicy: 'Hold' })], /on hold/],
    [
      'a later version',
      [{ ...clusterQueue({ spot: 0 }), apiVersion: 'kueue.x-k8s.io/v2' }],
      /v2, which is not modelled/,
    ],
    [
      'another cluster',
      [
        clusterQueue({ spot: 4 }, { admissionChecks: ['away'] }),
        object(API, 'AdmissionCheck', 'away', { spec: { controllerName: 'kueue.x-k8s.io/multikueue' } }),
      ],
      /to another cluster/,
    ],
  ])('%s', (_, objects, message) => {
    const report = runPartial(...objects, batch());
    expect(verdicts(report)).toEqual(['info unverified work']);
    expect(report.findings[0].message).toMatch(message);
  });

  test.each<[unknown, string]>([
    [clusterQueue({ spot: 'lots' }), 'spec.resourceGroups[0].flavors[0].resources[0].nominalQuota'],
    [clusterQueue({ spot: -1 }), 'spec.resourceGroups[0].flavors[0].resources[0].nominalQuota'],
    [clusterQueue({}, { resourceGroups: 'cpu' }), 'spec.resourceGroups'],
    [clusterQueue({}, { resourceGroups: [{ coveredResources: ['cpu'] }] }), 'spec.resourceGroups[0].flavors'],
  ])('a malformed queue is reported by its path (%#)', (queue, field) => {
    const report = run(queue, batch());
    expect(verdicts(report)).toEqual(['error invalid-spec', 'info unverified work']);
    expect(report.findings[0].field).toBe(field);
  });
});

describe('fixes', () => {
  const changesFor = (...objects: unknown[]) =>
    run(...objects).findings[0].fix?.changes.map(({ path, value }) => [path.join('.'), value]);
  const NOMINAL = 'spec.resourceGroups.0.flavors.0.resources.0.nominalQuota';

  test("the toleration for a flavor's taint", () => {
    const kept = flavor('kept', { nodeLabels: { shape: 'spot' }, nodeTaints: [SPOT] });
    expect(changesFor(kept, clusterQueue({ kept: 4 }), batch())).toEqual([
      ['spec.template.spec.tolerations', [{ ...SPOT, operator: 'Equal' }]],
    ]);
  });

  test.each<[string, unknown, string]>([
    ['a Job', batch({}, 5), '5'],
    ['replicas past the quota', queued(recreated('work', { cpu: '1', replicas: 6 })), '6'],
    ['replicas that are each too large', queued(recreated('work', { cpu: '3', replicas: 3 })), '9'],
    ['an update too', queued(deployment('work', { cpu: '1', replicas: 3 })), '4'],
  ])('the least quota for %s', (_, workload, quota) => {
    expect(changesFor(clusterQueue({ fixed: 2 }), workload)).toEqual([[NOMINAL, quota]]);
  });
});

describe('the parts of one object', () => {
  const template = (cpu: string) => ({ spec: podSpec({ cpu }) });
  const jobSet = (...cpus: string[]) =>
    object('jobset.x-k8s.io/v1alpha2', 'JobSet', 'work', {
      labels: QUEUE,
      spec: {
        suspend: true,
        replicatedJobs: cpus.map((cpu, at) => ({ name: `step${at}`, template: { spec: { template: template(cpu) } } })),
      },
    });
  const groups = (replicas: number) =>
    object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', 'work', {
      labels: QUEUE,
      spec: {
        replicas,
        leaderWorkerTemplate: { size: 3, leaderTemplate: template('1'), workerTemplate: template('2') },
      },
    });
  const landings = (...objects: unknown[]) => run(...objects).workloads.map(({ nodes }) => nodes.join(''));

  test('they share the quota, and each gets its own flavor', () => {
    expect(landings(clusterQueue({ fixed: 4, spot: 4 }), jobSet('3', '2'))).toEqual(['a', 'b']);
  });

  test('none is admitted unless all are', () => {
    const objects = [clusterQueue({ fixed: 4 }), jobSet('3', '2')];
    expect(landings(...objects)).toEqual(['', '']);
    expect(run(...objects).findings).toMatchObject([
      {
        rule: 'admission-refused',
        workload: 'JobSet/default/work/step1',
        message: expect.stringContaining('need 5 at once'),
      },
    ]);
  });

  test('a LeaderWorkerSet is admitted a group at a time', () => {
    expect(landings(clusterQueue({ fixed: 12 }), groups(3))).toEqual(['aa', 'aaaa']);
    expect(landings(clusterQueue({ fixed: 4 }), groups(1))).toEqual(['', '']);
  });
});

test.each([
  [{ resourceClaimTemplateName: 'gpu' }, 'deviceClassMappings'],
  [{ resourceClaimName: 'gpu' }, 'only claims that come from a ResourceClaimTemplate'],
])('what a queue makes of the claim %j is unverified', (use, words) => {
  const { findings } = runPartial(clusterQueue({ fixed: 4 }), batch({ resourceClaims: [{ name: 'gpu', ...use }] }));
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'unverified', message: expect.stringContaining(words) }),
  );
});
