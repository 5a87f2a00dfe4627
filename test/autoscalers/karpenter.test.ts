import { PlacementReport } from '../../src/api/report';
import { nodePool, poolsIn, req, TYPE } from '../input/cluster/builders';
import {
  check,
  clusterOf,
  daemonSet,
  HOSTNAME,
  near,
  object,
  recreated,
  spread,
  verdicts,
  workloadOf,
  ZONE,
} from '../support/objects';

const ZONES = ['a', 'b', 'c'];
const FAMILY = 'example.com/family';
const machine = (cpu: number, family = 'm', memory = 4 * cpu) => ({
  labels: { [FAMILY]: family },
  allocatable: { cpu, memory: `${memory}Gi`, pods: 110 },
});
const pool = (name: string, fields = {}) => ({
  name,
  autoscaler: 'karpenter',
  maxNodes: Infinity,
  machines: [2, 4, 8, 16].map((cpu) => machine(cpu)),
  ...fields,
});
const open = clusterOf(ZONES, pool('p'));

const zonesOf = ({ pools }: PlacementReport) => pools.flatMap(({ zones }) => zones).filter(({ nodes }) => nodes > 0);
const cpusIn = (report: PlacementReport) => zonesOf(report).map(({ allocatable }) => allocatable.cpu / 1000);
const poolsUsed = ({ pools }: PlacementReport) => pools.filter(({ nodes }) => nodes > 0).map(({ name }) => name);
const preferring = (...terms: [weight: number, pool: string][]) => ({
  nodeAffinity: {
    preferredDuringSchedulingIgnoredDuringExecution: terms.map(([weight, name]) => ({
      weight,
      preference: { matchExpressions: [req('node-pool', 'In', name)] },
    })),
  },
});

describe('a batch', () => {
  test('pods that select differently share a node, in the zone that one of them needs', () => {
    const report = check([
      open,
      recreated('big', { cpu: '5' }),
      recreated('small', { cpu: '1', nodeSelector: { [ZONE]: 'c' } }),
    ]);
    expect(zonesOf(report)).toMatchObject([{ zone: 'c', nodes: 1, allocatable: { cpu: 8000 } }]);
  });

  test('a node is sized for a pod that has to follow another', () => {
    const report = check([open, recreated('db', { cpu: '1' }), recreated('web', { cpu: '5', affinity: near('db') })]);
    expect([cpusIn(report), verdicts(report)]).toEqual([[8], []]);
  });

  test('the cheapest machine is not always the one with the fewest CPUs', () => {
    const pools = clusterOf(ZONES, pool('p', { machines: [machine(2, 'x', 64), machine(4, 'c', 8)] }));
    expect(cpusIn(check([pools, recreated('web', { cpu: '1' })]))).toEqual([4]);
  });

  test('one node that uses up a limit which three were to share is luck, and no error', () => {
    const report = check([
      clusterOf(ZONES, pool('p', { limits: { cpu: '16' } })),
      recreated('api', { replicas: 8, cpu: '1' }),
      recreated('web', {
        replicas: 3,
        cpu: '500m',
        topologySpreadConstraints: [spread('web', ZONE, { minDomains: 3 })],
      }),
    ]);
    expect(verdicts(report)).toEqual(['warning order-dependent web']);
  });

  test("spread over a machine's label takes a machine of each value", () => {
    const pools = clusterOf(ZONES, pool('p', { machines: [machine(2, 'c'), machine(4, 'm')] }));
    const web = recreated('web', { replicas: 2, topologySpreadConstraints: [spread('web', FAMILY)] });
    expect(check([pools, web]).pools[0].nodes).toBe(2);
  });

  test('more pods than one batch takes all land', () => {
    const web = recreated('web', { replicas: 250, topologySpreadConstraints: [spread('web', HOSTNAME)], cpu: '2' });
    expect(workloadOf(check([open, web]), 'web').placed).toBe(250);
  });
});

describe('preferences', () => {
  test('soft spread opens every zone', () => {
    const soft = spread('web', ZONE, { whenUnsatisfiable: 'ScheduleAnyway' });
    const web = recreated('web', { replicas: 6, cpu: '1', topologySpreadConstraints: [soft] });
    expect(cpusIn(check([open, web]))).toEqual([2, 2, 2]);
  });

  test.each<[string, object, string]>([
    ['none: the weight decides', {}, 'heavy'],
    ['one outranks the weight', preferring([1, 'light']), 'light'],
    ['only the heaviest counts', preferring([5, 'heavy'], [5, 'heavy'], [6, 'light']), 'light'],
    ['one that cannot be met gives way to the next', preferring([9, 'absent'], [1, 'light']), 'light'],
  ])('%s', (_, affinity, expected) => {
    const pools = clusterOf(ZONES, pool('heavy', { weight: 50 }), pool('light'));
    expect(poolsUsed(check([pools, recreated('web', { affinity })]))).toEqual([expected]);
  });

  test('the first node selector term is tried before the second', () => {
    const pools = clusterOf(ZONES, pool('heavy', { weight: 50 }), pool('light'));
    const nodeSelectorTerms = ['light', 'heavy'].map((name) => ({ matchExpressions: [req('node-pool', 'In', name)] }));
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
    expect(poolsUsed(check([pools, recreated('web', { affinity })]))).toEqual(['light']);
  });

  test('a PreferNoSchedule taint is put up with last', () => {
    const soft = pool('soft', { weight: 50, taints: ['soft:PreferNoSchedule'] });
    expect(poolsUsed(check([clusterOf(ZONES, soft, pool('plain')), recreated('web')]))).toEqual(['plain']);
    expect(poolsUsed(check([clusterOf(ZONES, soft), recreated('web')]))).toEqual(['soft']);
  });
});

describe('a term that it misreads', () => {
  const anyOf = (...terms: object[][]) =>
    recreated('web', {
      affinity: {
        nodeAffinity: {
          requiredDuringSchedulingIgnoredDuringExecution: {
            nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
          },
        },
      },
    });
  const red = pool('red', { labels: { team: 'red' } });
  const contradiction = [req('team', 'In', 'red'), req('team', 'In', 'blue')];
  const hasOther = (key: string) => [req(key, 'Exists'), req(key, 'NotIn', 'green')];

  test('one that no node can meet is a warning, where a pool lacks the label', () => {
    const web = anyOf(contradiction, [req('team', 'In', 'red')]);
    expect(check([clusterOf(ZONES, red, pool('plain')), web]).findings).toMatchObject([
      {
        rule: 'order-dependent',
        message: expect.stringMatching(/term 1 has team=red and team=blue.* pool plain may launch/),
        hints: ['No node can meet node selector term 1. Remove it.'],
      },
    ]);
  });

  test.each([
    ['every pool has the label', [red], contradiction],
    ['the other pool is tainted', [red, pool('plain', { taints: ['gpu:NoSchedule'] })], contradiction],
    ['the rest of the term rules it out', [red, pool('plain')], [...contradiction, req(FAMILY, 'In', 'x')]],
    ['the other pool is not its own', [red, pool('plain', { autoscaler: undefined })], contradiction],
  ])('and nothing where %s', (_, pools, term) => {
    expect(verdicts(check([clusterOf(ZONES, ...pools), anyOf(term, [req('team', 'In', 'red')])]))).toEqual([]);
  });

  test('NotIn beside Exists gets a made-up value of a custom label', () => {
    const report = check([open, anyOf(hasOther('team'))]);
    expect(workloadOf(report, 'web').placed).toBe(1);
    expect(report.findings).toMatchObject([{ rule: 'order-dependent', hints: [expect.stringContaining('with In')] }]);
  });

  test.each([
    ['a well-known label', open, 'karpenter.k8s.aws/instance-gpu-name'],
    ['a label that the pool has', clusterOf(ZONES, pool('p', { labels: { team: 'green' } })), 'team'],
    ['a pool that is not its own', clusterOf(ZONES, pool('p', { autoscaler: undefined })), 'team'],
  ])('but none of %s', (_, cluster, key) => {
    expect(check([cluster, anyOf(hasOther(key))]).findings).toMatchObject([{ rule: 'unschedulable' }]);
  });
});

describe('what it refuses', () => {
  const pools = clusterOf(
    ZONES,
    pool('cpu', { zones: ['a', 'b'], machines: [machine(2)] }),
    pool('gpu', { taints: ['gpu:NoSchedule'] }),
  );
  const web = (policies = {}, fields = {}) =>
    recreated('web', { replicas: 4, cpu: '2', topologySpreadConstraints: [spread('web', ZONE, policies)], ...fields });

  test('spread counts the zone of a pool that the pod does not tolerate, and the fix is to honour taints', () => {
    const report = check([pools, web()]);
    expect(workloadOf(report, 'web').placed).toBe(2);
    expect(report.findings).toMatchObject([{ rule: 'replicas-pending', proved: true }]);
    expect(report.findings[0].pools![0].reason).toContain('Karpenter counts c as empty, since pool gpu');
    expect(JSON.stringify(report.findings[0])).toContain('nodeTaintsPolicy: Honor');
    expect(verdicts(check([pools, web({ nodeTaintsPolicy: 'Honor' })]))).toEqual([]);
  });

  test('a refusal is no proof where another workload could have the nodes launched', () => {
    const { findings } = check([pools, web(), recreated('other', { cpu: '2' })]);
    expect(findings).toMatchObject([{ rule: 'replicas-pending', proved: false }]);
  });

  test.each([
    ['a selector', { nodeSelector: { [FAMILY]: 'm' } }, 0],
    ['a request', { cpu: '3' }, 0],
    ['nothing', {}, 1],
  ])('minValues is held against what %s leaves', (_, fields, placed) => {
    const varied = pool('p', { machines: [machine(2, 'c'), machine(4, 'm')], minValues: { [FAMILY]: 2 } });
    const report = check([clusterOf(ZONES, varied), recreated('web', fields)]);
    expect(workloadOf(report, 'web').placed).toBe(placed);
    expect(report.findings.map(({ proved, pools: notes }) => [proved, notes![0].reason])).toEqual(
      placed ? [] : [[true, expect.stringContaining('minValues asks for 2 values')]],
    );
  });

  test('no machine is launched that does not hold the DaemonSets', () => {
    const report = check([open, daemonSet('logs', { memory: '100Gi' }), recreated('web', { cpu: '1' })]);
    expect(report.findings.filter(({ rule }) => rule === 'unschedulable')).toMatchObject([{ proved: true }]);
    expect(poolsUsed(report)).toEqual([]);
  });
});

test.each([
  ['two bounds and an exclusion', [req('tier', 'Gt', '4'), req('tier', 'NotIn', '5'), req('tier', 'Lt', '7')], 1],
  ['any value but the made-up one', [req('tier', 'Exists'), req('tier', 'NotIn', 'any')], 1],
  ['nothing', [req('tier', 'Gt', '4'), req('tier', 'NotIn', '5'), req('tier', 'Lt', '6')], 0],
])("an open label takes a value that meets all of a pod's requirements: %s", (_, matchExpressions, placed) => {
  const pools = clusterOf(ZONES, pool('p', { openLabels: [{ key: 'tier', operator: 'Exists' }] }));
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] },
  };
  expect(workloadOf(check([pools, recreated('web', { affinity: { nodeAffinity } })]), 'web').placed).toBe(placed);
});

describe('a goal on an empty pool', () => {
  const web = (outage: string, required: number, constraints: object[]) =>
    recreated('web', {
      replicas: 6,
      topologySpreadConstraints: constraints,
      annotations: { [`cdk8s-placement/survive.${outage}`]: `${required}` },
    });

  test.each([
    ['zone', ZONE, 3, 2],
    ['zone', ZONE, 4, 3],
    ['node', HOSTNAME, 5, 6],
  ])(
    'through a %s (%s), %i replicas take minDomains %i, and then nothing more',
    (outage, key, required, minDomains) => {
      const { findings } = check([open, web(outage, required, [spread('web', key)])]);
      expect(findings.map(({ hints }) => hints)).toEqual([
        [expect.stringMatching(`Set minDomains: ${minDomains} on its spread, or on HighlyAvailable.$`)],
      ]);
      expect(verdicts(check([open, web(outage, required, [spread('web', key, { minDomains })])]))).toEqual([]);
    },
  );

  test('with no spread, the fix has minDomains from the start', () => {
    const [finding] = check([open, web('zone', 4, [])]).findings;
    expect(finding).toMatchObject({
      severity: 'error',
      fix: { description: expect.stringContaining('minDomains: 3') },
    });
  });

  test('to be back after rescheduling takes soft spread, and then nothing more', () => {
    const recovering = (whenUnsatisfiable: string) =>
      recreated('web', {
        replicas: 6,
        cpu: '1',
        topologySpreadConstraints: [spread('web', ZONE, { whenUnsatisfiable, nodeTaintsPolicy: 'Honor' })],
        annotations: { 'cdk8s-placement/recover.zone': '100%' },
      });
    const [finding] = check([open, recovering('DoNotSchedule')]).findings;
    expect(finding.hints).toEqual([expect.stringContaining('Karpenter adds no node')]);
    expect(finding.fix!.description).toContain('ScheduleAnyway');
    expect(verdicts(check([open, recovering('ScheduleAnyway')]))).toEqual([]);
  });

  test('a goal gets its fix though another holds only by luck, before and after', () => {
    const twoGoals = recreated('web', {
      replicas: 6,
      cpu: '1',
      topologySpreadConstraints: [spread('web', ZONE, { nodeTaintsPolicy: 'Honor' })],
      annotations: { 'cdk8s-placement/recover.zone': '100%', 'cdk8s-placement/survive.zone': '1' },
    });
    expect(check([open, twoGoals]).findings).toMatchObject([
      { severity: 'error', fix: { description: expect.stringContaining('ScheduleAnyway') } },
      { severity: 'warning' },
    ]);
  });
});

test.each([
  ['one pool tries only the zone that is down', [pool('p')], 4],
  ['a pool for each zone tries the others', ZONES.map((zone) => pool(zone, { zones: [zone] })), 6],
])('after the loss of a zone under a wide hard spread, %s', (_, pools, placed) => {
  const topologySpreadConstraints = [
    spread('web', ZONE, { maxSkew: 3, minDomains: 2, nodeTaintsPolicy: 'Honor' }),
    spread('web', ZONE, { whenUnsatisfiable: 'ScheduleAnyway' }),
  ];
  const web = recreated('web', { replicas: 6, cpu: '2', topologySpreadConstraints });
  expect(workloadOf(check([clusterOf(ZONES, ...pools), web], { scenario: { loseZone: 'a' } }), 'web').placed).toBe(
    placed,
  );
});

describe('a NodePool', () => {
  const inZones = req(ZONE, 'In', ...ZONES);
  const small = req(TYPE, 'In', 'm5.large', 'c5.large');

  test.each<[string, object[], object, string]>([
    ['a weight above 100', [], { spec: { weight: 101 } }, 'spec.weight: must be from 1 to 100'],
    ['a weight and replicas', [], { spec: { weight: 1, replicas: 1 } }, 'together with replicas'],
    ["a label in Karpenter's domain", [], { labels: { 'karpenter.sh/team': 'a' } }, 'karpenter.sh/team is restricted'],
    ['a hostname', [req(HOSTNAME, 'Exists')], {}, 'kubernetes.io/hostname is restricted'],
    ['too few values', [{ ...small, minValues: 3 }], {}, 'minValues: must be at most the number of its values, 2'],
    ['a negative bound', [req('tier', 'Gt', '-1')], {}, 'must be 0 or more'],
    ['no known capacity type', [req('karpenter.sh/capacity-type', 'In', 'Spot')], {}, 'never becomes Ready'],
  ])('with %s is invalid', (_, requirements, fields, message) => {
    const { findings } = check([nodePool('p', [inZones, ...requirements], fields)]);
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'invalid-spec', message: expect.stringContaining(message) },
    ]);
  });

  test('keeps its minValues', () => {
    expect(poolsIn(nodePool('p', [inZones, { ...small, minValues: 2 }]))[0].minValues).toEqual({ [TYPE]: 2 });
  });

  test('gets the resources of the heaviest overlay that selects each machine', () => {
    const overlay = (name: string, weight: number, fuses: number, ...requirements: object[]) =>
      object('karpenter.sh/v1alpha1', 'NodeOverlay', name, {
        spec: { weight, requirements, capacity: { 'example.com/fuse': fuses } },
      });
    const [{ machines }] = poolsIn(
      nodePool('p', [inZones, small]),
      overlay('m5', 9, 2, req(TYPE, 'In', 'm5.large')),
      overlay('all', 1, 1, req('karpenter.sh/capacity-type', 'In', 'spot')),
      overlay('other', 99, 3, req('karpenter.sh/nodepool', 'In', 'other')),
    );
    expect(machines.map(({ name, allocatable }) => `${name} ${allocatable['example.com/fuse']}`)).toEqual([
      'c5.large 1',
      'm5.large 2',
    ]);
  });
});
