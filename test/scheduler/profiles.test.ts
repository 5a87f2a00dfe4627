import { App } from 'cdk8s';
import { Cluster, ScoringStrategy } from '../../src';
import { readCluster, toClusterFile } from '../../src/input/cluster';
import { check, clusterOf, deployment, job, node, nodes, object, verdicts, workloadOf, ZONE } from '../support/objects';

const configuration = (...profiles: object[]) => ({
  apiVersion: 'kubescheduler.config.k8s.io/v1',
  kind: 'KubeSchedulerConfiguration',
  profiles,
});
const withArguments = (byPlugin: object, fields = {}) => ({
  pluginConfig: Object.entries(byPlugin).map(([name, args]) => ({ name, args })),
  ...fields,
});
const requiring = (key: string, value: string) => ({
  requiredDuringSchedulingIgnoredDuringExecution: {
    nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }],
  },
});

const PACKING = {
  NodeResourcesFit: { scoringStrategy: { type: 'MostAllocated' } },
  PodTopologySpread: { defaultingType: 'List' },
};
const ZONAL = {
  PodTopologySpread: {
    defaultingType: 'List',
    defaultConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule' }],
  },
};
const web = (fields = {}) => deployment('web', { replicas: 3, cpu: '500m', memory: '2Gi', ...fields });
const nodesUsed = (...objects: unknown[]) => new Set(workloadOf(check([nodes(3), ...objects]), 'web').nodes).size;

test('MostAllocated packs the pods of its own scheduler name only', () => {
  const second = configuration(withArguments(PACKING, { schedulerName: 'packer' }));
  expect(nodesUsed(configuration(withArguments(PACKING)), web())).toBe(1);
  expect(nodesUsed(second, web({ schedulerName: 'packer' }))).toBe(1);
  expect(nodesUsed(second, web())).toBe(3);
});

test('addedAffinity decides which pool grows, and is named when none suits', () => {
  const pools = clusterOf(['a'], { name: 'one', maxNodes: 3 }, { name: 'two', maxNodes: 3 });
  const on = (pool: string) =>
    check([
      pools,
      configuration(withArguments({ NodeAffinity: { addedAffinity: requiring('node-pool', pool) } })),
      web(),
    ]);
  expect(workloadOf(on('two'), 'web')).toMatchObject({ placed: 3, eligiblePools: ['two'] });
  expect(on('three').findings[0].pools![0].reason).toContain(
    'the addedAffinity of default-scheduler requires node-pool',
  );
});

test('a Job gets the default spread only through a Service', () => {
  const work = job('work', { labels: { app: 'work' } });
  const service = object('v1', 'Service', 'work', { spec: { selector: { app: 'work' } } });
  const setting = [node('no-zone'), configuration(withArguments(ZONAL)), work];
  expect(check(setting).ok).toBe(true);
  expect(check([...setting, service]).findings[0].pools![0].reason).toContain(
    'the default spread of default-scheduler',
  );
});

test.each<[string, object, number]>([
  ['Coscheduling', { plugins: { multiPoint: { enabled: [{ name: 'Coscheduling' }] } } }, 3],
  ['hardPodAffinityWeight', withArguments({ InterPodAffinity: { hardPodAffinityWeight: 50 } }), 3],
  ['TaintToleration', { plugins: { filter: { disabled: [{ name: 'TaintToleration' }] } } }, 0],
  ['example.com/card', withArguments({ NodeResourcesFit: { ignoredResourceGroups: ['example.com'] } }), 0],
])('what is not modelled is unverified: %s', (text, profile, placed) => {
  const report = check([
    nodes(3, { 'example.com/card': '4' }),
    configuration(profile),
    web({ limits: { 'example.com/card': 1 } }),
  ]);
  expect(report.findings).toMatchObject([{ rule: 'unverified', message: expect.stringContaining(text) }]);
  expect(workloadOf(report, 'web').placed).toBe(placed);
});

test.each<[string, object]>([
  ['apiVersion', { ...configuration(), apiVersion: 'kubescheduler.config.k8s.io/v1beta2' }],
  ['profile', { ...configuration(), profile: [] }],
  ['profiles[1]', configuration({ schedulerName: 'a' }, { schedulerName: 'a' })],
  ['profiles[1].schedulerName', configuration({ schedulerName: 'a' }, {})],
  [
    'profiles[0].pluginConfig[0].args.scoringStrategy.type',
    configuration(withArguments({ NodeResourcesFit: { scoringStrategy: { type: 'Most' } } })),
  ],
  [
    'profiles[0].pluginConfig[0].args.defaultConstraints',
    configuration(withArguments({ PodTopologySpread: { ...ZONAL.PodTopologySpread, defaultingType: undefined } })),
  ],
])('a configuration is refused at %s', (field, refused) => {
  const report = check([node('n1'), refused]);
  expect(verdicts(report)).toEqual(['error invalid-spec']);
  expect(report.findings[0].field).toBe(field);
});

test('a cluster file keeps all that a configuration says', () => {
  const shaped = {
    type: 'RequestedToCapacityRatio',
    requestedToCapacityRatio: { shape: [{ utilization: 50, score: 10 }] },
  };
  const { cluster } = readCluster([
    configuration(
      withArguments(PACKING, {
        schedulerName: 'a',
        plugins: { multiPoint: { disabled: [{ name: '*' }], enabled: [{ name: 'Mine' }] } },
      }),
      withArguments(
        {
          ...ZONAL,
          NodeResourcesFit: { scoringStrategy: shaped },
          NodeAffinity: { addedAffinity: requiring(ZONE, 'a') },
        },
        { schedulerName: 'b' },
      ),
    ),
  ]);
  expect(cluster.schedulerProfiles).toHaveLength(2);
  expect(readCluster([toClusterFile(cluster)]).cluster.schedulerProfiles).toEqual(cluster.schedulerProfiles);
});

describe('the prop', () => {
  test('comes to the same as a configuration', () => {
    const schedulerProfiles = [
      { scoringStrategy: ScoringStrategy.MOST_ALLOCATED, defaultSpread: [{ topologyKey: ZONE }] },
    ];
    expect(new Cluster(new App(), 'prod', { schedulerProfiles })._description.schedulerProfiles).toEqual(
      readCluster([configuration(withArguments({ ...PACKING, ...ZONAL }))]).cluster.schedulerProfiles,
    );
  });

  test('is refused with the place of its fault', () => {
    expect(() => new Cluster(new App(), 'prod', { schedulerProfiles: [{ resourceWeights: { cpu: 0 } }] })).toThrow(
      'schedulerProfiles[0].resourceWeights.cpu: must be a whole number from 1 to 100',
    );
  });
});

test('addedAffinity can choose the value of a label that a pool leaves open', () => {
  const pools = clusterOf(['a'], { name: 'one', maxNodes: 9, openLabels: [{ key: 'team', operator: 'Exists' }] });
  const profile = configuration(withArguments({ NodeAffinity: { addedAffinity: requiring('team', 'shop') } }));
  expect(workloadOf(check([pools, profile, web()]), 'web').placed).toBe(3);
});
