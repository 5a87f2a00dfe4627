import { DiffOptions, PlacementCheck, PlacementDiff } from '../../src';
import {
  check,
  clusterOf,
  daemonSet,
  deployment,
  job,
  nodes,
  object,
  pod,
  recreated,
  spread,
  statefulSet,
  taint,
  verdicts,
} from '../support/objects';

const plain = (objects: unknown[]) => JSON.parse(JSON.stringify(objects.flat()));
const diff = (before: unknown[], after: unknown[], options?: DiffOptions) =>
  PlacementCheck.diff(plain(before), plain(after), options);
const general = (fields = {}) => clusterOf(['a', 'b'], { name: 'general', minNodes: 2, ...fields });

/** Each finding as `new rule name`, `gone rule name` or `warning>error rule name`. */
function findingsOf({ newFindings, goneFindings, changedFindings }: PlacementDiff): string[] {
  return [
    ...newFindings.map((finding) => ['new', finding] as const),
    ...goneFindings.map((finding) => ['gone', finding] as const),
    ...changedFindings.map(({ before, finding }) => [`${before}>${finding.severity}`, finding] as const),
  ].map(([how, { rule, workload }]) => `${how} ${rule} ${workload?.split('/')[2]}`);
}

describe('findings', () => {
  const big = (name: string, annotations = {}) => deployment(name, { cpu: '5', annotations });

  test('only an error that is added fails, and only that gets a fix', () => {
    expect(diff([general(), big('old')], [general(), big('old'), deployment('web')]).ok).toBe(true);
    const result = diff(
      [general(), big('old'), big('mended')],
      [general(), big('old'), deployment('mended'), big('fresh')],
    );
    expect([result.ok, findingsOf(result)]).toEqual([false, ['new unschedulable fresh', 'gone unschedulable mended']]);
    expect([result.newFindings[0].fix?.outcome, result.goneFindings[0].fix]).toEqual([
      expect.stringContaining('it lands'),
      undefined,
    ]);
  });

  test('a warning that becomes an error is an added error, and the reverse is not', () => {
    const lenient = [general(), big('web', { 'cdk8s-placement/severity.unschedulable': 'warning' })];
    const [worse, better] = [diff(lenient, [general(), big('web')]), diff([general(), big('web')], lenient)];
    expect([worse.ok, findingsOf(worse)]).toEqual([false, ['warning>error unschedulable web']]);
    expect([better.ok, findingsOf(better)]).toEqual([true, ['error>warning unschedulable web']]);
  });

  test('one that is acknowledged is gone with its reason, and new again without it', () => {
    const accepted = [general(), big('web', { 'cdk8s-placement/acknowledge.unschedulable': 'for now' })];
    expect(diff([general(), big('web')], accepted).goneFindings).toMatchObject([{ acknowledgement: 'for now' }]);
    expect(findingsOf(diff(accepted, [general(), big('web')]))).toEqual(['new unschedulable web']);
  });

  test('of two that differ only in their words, the right one is gone', () => {
    const rule = {
      id: 'acme.hosts',
      check: ({ manifest }: any) => Object.keys(manifest.metadata.annotations).map((message) => ({ message })),
    };
    const web = (annotations: object) => [general(), deployment('web', { annotations })];
    expect(diff(web({ a: '', b: '' }), web({ b: '' }), { rules: [rule] })).toMatchObject({
      newFindings: [],
      goneFindings: [{ message: 'a' }],
    });
  });

  test('a shortage that only changes its counts is not new, and one that spreads is', () => {
    const sharing = (...counts: number[]) => [
      general(),
      counts.map((replicas, at) => recreated(`w${at}`, { replicas, cpu: '1' })),
    ];
    expect(findingsOf(diff(sharing(8, 2), sharing(2, 8)))).toEqual([]);
    expect(diff(sharing(8, 2), sharing(8, 2, 9))).toMatchObject({ ok: false, goneFindings: [] });
  });

  test('one that a baseline holds is not new', () => {
    const baseline = PlacementCheck.baseline(plain([general(), big('web')]));
    expect(diff([general()], [general(), big('web')], { baseline })).toMatchObject({ ok: true, newFindings: [] });
  });

  test('a fix points into the List that was given', () => {
    const list = { apiVersion: 'v1', kind: 'List', items: [big('web')] };
    const { newFindings } = diff([general()], [list, general({ maxNodes: 2 })], {
      origins: [{ file: 'list.yaml' }, {}],
    });
    expect(newFindings[0].file).toBe('list.yaml');
    expect(newFindings[0].fix!.changes[0]).toMatchObject({
      objectIndex: 0,
      objectId: 'Deployment/default/web',
      path: expect.arrayContaining(['items']),
    });
  });
});

describe('workloads', () => {
  const changes = (before: unknown, after: unknown) => diff([general(), before], [general(), after]).workloads;
  const tolerations = [taint('spot:NoSchedule')];

  test.each<[string, object, object, string[]]>([
    ['a toleration', {}, { tolerations }, ['tolerations']],
    [
      'a request and a selector',
      { cpu: '1' },
      { cpu: '2', nodeSelector: { 'node-pool': 'general' } },
      ['nodeSelector', 'resources'],
    ],
    ['a host port', {}, { ports: [{ containerPort: 80, hostPort: 80 }] }, ['hostPorts']],
  ])('pods restart for %s', (_, before, after, placementFields) => {
    expect(changes(deployment('web', before), deployment('web', after))).toMatchObject([
      { differences: ['placement'], placementFields, restartsPods: true },
    ]);
  });

  test.each<[string, object, object]>([
    ['another spelling of a quantity', { cpu: 0.5, memory: '1Gi' }, { cpu: '500m', memory: '1024Mi' }],
    [
      'empty and default fields',
      {},
      { tolerations: [], nodeSelector: {}, affinity: {}, schedulerName: 'default-scheduler' },
    ],
    [
      'another order of keys',
      { tolerations: [{ key: 'a', effect: 'NoSchedule' }] },
      { tolerations: [{ effect: 'NoSchedule', key: 'a' }] },
    ],
    ['another image', {}, { containers: [{ name: 'main', image: 'app:2' }] }],
  ])('%s is no change', (_, before, after) => {
    expect(diff([general(), deployment('web', before)], [general(), deployment('web', after)]).empty).toBe(true);
  });

  test.each<[string, (fields: object) => object]>([
    ['a Job', (fields) => job('web', fields)],
    [
      'a StatefulSet under OnDelete',
      (fields) => statefulSet('web', { ...fields, spec: { updateStrategy: { type: 'OnDelete' } } }),
    ],
    ['a Deployment with no replicas', (fields) => deployment('web', { ...fields, replicas: 0 })],
  ])('%s does not restart', (_, make) => {
    expect(changes(make({}), make({ tolerations }))).toMatchObject([
      { placementFields: ['tolerations'], restartsPods: false },
    ]);
  });

  test('what admission adds restarts nothing', () => {
    const limits = object('v1', 'LimitRange', 'defaults', {
      spec: { limits: [{ type: 'Container', defaultRequest: { cpu: '1' } }] },
    });
    expect(changes(deployment('web'), [deployment('web'), limits])).toEqual([]);
  });

  test('a rollout that comes to stall, a goal that comes to be met, and more replicas', () => {
    const web = (replicas: number) => deployment('web', { replicas, cpu: '3' });
    expect(changes(web(1), web(2))).toMatchObject([
      { differences: ['replicas', 'rollout'], restartsPods: false, after: { rollout: 'stalls' } },
    ]);
    const goal = { replicas: 2, annotations: { 'cdk8s-placement/survive.zone': '1' } };
    expect(
      changes(deployment('web', goal), deployment('web', { ...goal, topologySpreadConstraints: [spread('web')] })),
    ).toMatchObject([
      {
        differences: ['placement', 'goals'],
        before: { goals: [{ status: 'by-luck' }] },
        after: { goals: [{ status: 'met' }] },
      },
    ]);
  });

  test('one that is renamed is removed and added', () => {
    const sides = changes(deployment('old'), deployment('new')).map(({ id, before, after }) => [id, !!before, !!after]);
    expect(sides).toEqual([
      ['Deployment/default/new', false, true],
      ['Deployment/default/old', true, false],
    ]);
  });

  describe('a goal that is left to luck', () => {
    const web = deployment('web', { replicas: 2, cpu: '1', annotations: { 'cdk8s-placement/survive.zone': '1' } });
    const neighbour = (cpu: string) => pod('other', { cpu, nodeName: 'n1' });
    const before = [nodes(2, { zones: ['a', 'b'] }), web, neighbour('100m')];

    test('does not change when a neighbour tips the prediction', () => {
      const after = [nodes(2, { zones: ['a', 'b'] }), web, neighbour('3500m')];
      expect(verdicts(check(after))).toContain('error outage-not-survived web');
      const result = diff(before, after);
      expect([findingsOf(result), result.workloads.map(({ id }) => id)]).toEqual([[], ['Pod/default/other']]);
    });

    test('changes when the cluster loses a zone', () => {
      expect(findingsOf(diff(before, [nodes(2, { zones: ['a'] }), web, neighbour('100m')]))).toEqual([
        'warning>error outage-not-survived web',
      ]);
    });
  });
});

describe('pools', () => {
  test('a larger request grows a pool, and the DaemonSet that follows it has not changed', () => {
    const machines = [{ labels: {}, allocatable: { cpu: '4', memory: '16Gi', pods: '110' }, hourlyPrice: 0.25 }];
    const cluster = clusterOf(
      ['a'],
      { name: 'general', minNodes: 2, maxNodes: 9, machines },
      { name: 'idle', taints: ['idle:NoSchedule'] },
    );
    const side = (cpu: string) => [
      cluster,
      daemonSet('logs', { nodeSelector: { 'node-pool': 'general' } }),
      deployment('web', { replicas: 4, cpu }),
    ];
    expect(diff(side('500m'), side('3'))).toMatchObject({
      ok: true,
      workloads: [{ id: 'Deployment/default/web' }],
      pools: [
        {
          changed: true,
          before: { nodes: 2, peakNodes: 2, hourlyCost: 0.5 },
          after: { nodes: 4, peakNodes: 5, hourlyCost: 1, peakHourlyCost: 1.25 },
        },
        { name: 'idle', changed: false },
      ],
    });
  });

  test('a new taint takes the pool from those that do not tolerate it', () => {
    const apps = [
      deployment('web'),
      deployment('ready', { tolerations: [taint('new:NoSchedule')], nodeSelector: { 'node-pool': 'general' } }),
    ];
    const result = diff([general(), apps], [general({ taints: ['new:NoSchedule'] }), apps]);
    expect(findingsOf(result)).toEqual(['new unschedulable web']);
    expect(result).toMatchObject({
      workloads: [{ differences: ['eligible-pools'], restartsPods: false }],
      pools: [{ changed: true }],
    });
  });

  test('an option that one side cannot take names the side', () => {
    expect(() =>
      diff([general()], [clusterOf(['a'], { name: 'general', minNodes: 1 })], { scenario: { loseZone: 'b' } }),
    ).toThrow(/^after the change: .*"?b"?/);
  });
});
