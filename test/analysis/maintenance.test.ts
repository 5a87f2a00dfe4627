import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { CheckMode, Cluster, HighlyAvailable, Machine, NodePool, Outage, Scenario, Survive } from '../../src';
import { formatReport } from '../../src/report/whole-text';
import {
  apart,
  check,
  clusterOf,
  daemonSet,
  HOSTNAME,
  node,
  nodes,
  object,
  recreated,
  spread,
  statefulSet,
  verdicts,
  workloadOf,
} from '../support/objects';

const budget = (app: string, spec: object) =>
  object('policy/v1', 'PodDisruptionBudget', app, { spec: { selector: { matchLabels: { app } }, ...spec } });
const errorsIn = (report) => verdicts(report).filter((verdict) => verdict.startsWith('error'));

describe('replacing a pool', () => {
  const full = [
    clusterOf(['a', 'b', 'c'], { name: 'general', minNodes: 3 }),
    recreated('web', { replicas: 6, cpu: '2' }),
  ];
  const replace = (objects: unknown[], surge?: number) =>
    check(objects, { scenario: { replacePool: 'general', surge } });

  test('with a surge, a full pool is replaced one pod at a time, past its maximum', () => {
    const report = replace([...full, budget('web', { maxUnavailable: 1 }), daemonSet('agent')]);
    expect(report.scenario!.replacement).toEqual({
      pool: 'general',
      surge: 1,
      nodes: 3,
      replaced: 3,
      completes: true,
      blockedBy: [],
      workloads: [{ workload: 'Deployment/default/web', replicas: 6, fewestReplicas: 5 }],
    });
    expect(errorsIn(report)).toEqual([]);
    expect(workloadOf(report, 'agent').nodes).toEqual(['general-1-new', 'general-2-new', 'general-3-new']);
    expect(report.pools[0]).toMatchObject({ nodes: 3, maxNodes: 3 });
    expect(formatReport(report)).toMatch(/The replacement finishes, with 3 of 3 nodes replaced[^]*web +5 of 6/);
  });

  test('with none, the budget blocks it, which is an error that names the budget and the cure', () => {
    const report = replace([...full, budget('web', { maxUnavailable: 1 })], 0);
    expect(report.scenario!.replacement).toMatchObject({
      completes: false,
      replaced: 0,
      blockedNode: 'general-1',
      blockedBy: ['Deployment/default/web'],
    });
    expect(report.findings.find(({ rule }) => rule === 'drain-blocked')).toMatchObject({
      severity: 'error',
      message: expect.stringMatching(
        /pool general stops at general-1, with 0 of 3 nodes done.*budget web has maxUnavailable 1/,
      ),
      hints: expect.arrayContaining(['With a surge of 1, the replacement finishes.']),
    });
  });

  test('with no budget and no surge, pods wait for the new node, and all come back', () => {
    const report = replace(full, 0);
    expect(report.scenario!.replacement!.workloads[0].fewestReplicas).toBe(4);
    expect([report.ok, workloadOf(report, 'web').placed]).toEqual([true, 6]);
  });

  test('a pool that may grow makes its own room', () => {
    const growing = clusterOf(['a'], { name: 'general', minNodes: 3, maxNodes: 4 });
    expect(replace([growing, full[1], budget('web', { maxUnavailable: 1 })], 0).ok).toBe(true);
  });

  test('a replica that moves several times has one line in the timeline', () => {
    const { scenario } = replace(
      [clusterOf([], { name: 'general', minNodes: 4 }), recreated('web', { replicas: 4 })],
      0,
    );
    expect(scenario!.timeline.map(({ fate, toNode }) => `${fate} ${toNode!.endsWith('-new')}`)).toEqual(
      Array(4).fill('moves true'),
    );
  });

  test('a pod that asks for a node by name is stranded, unless the node comes back under it', () => {
    const pinned = statefulSet('db', { nodeSelector: { [HOSTNAME]: 'metal' } });
    const declared = clusterOf([], { name: 'general', minNodes: 1, nodeNames: ['metal'] });
    expect(errorsIn(replace([declared, pinned], 1))).toEqual(['error unschedulable db']);
    expect(errorsIn(replace([declared, pinned], 0))).toEqual([]);
  });

  test('a dead node that is replaced lets go of its StatefulSet pod', () => {
    const objects = [
      clusterOf([], { name: 'general', minNodes: 2 }),
      statefulSet('db', { replicas: 2, affinity: apart('db') }),
    ];
    const report = check(objects, { scenario: { loseNode: 'general-1', replacePool: 'general' } });
    expect(workloadOf(report, 'db').placed).toBe(2);
  });

  test.each<[Scenario, string]>([
    [{ replacePool: 'genral' }, 'There is no pool "genral". Did you mean general?'],
    [{ replacePool: 'general', surge: 0.5 }, 'a whole number of nodes, 0 or more, not 0.5'],
    [{ surge: 1 }, 'A surge needs a pool'],
    [{ drainNodes: ['general-1', 'nope'] }, 'There is no node "nope"'],
    [{ loseNodes: 'general-1' as never }, 'loseNodes has to be a list'],
    [{ loseSpot: true }, 'There is no spot capacity'],
  ])('%j is refused', (scenario, message) => {
    expect(() => check(full, { scenario })).toThrow(message);
  });
});

describe('several nodes', () => {
  const objects = [nodes(4), recreated('web', { replicas: 3, affinity: apart('web') })];

  test.each<[Scenario, string]>([
    [{ drainNodes: ['n1', 'n2'] }, 'nodes n1 and n2 are drained'],
    [{ drain: 'n1', drainNodes: ['n2', 'n1'] }, 'nodes n1 and n2 are drained'],
    [{ loseNodes: ['n1', 'n2'] }, 'nodes n1 and n2 are lost'],
    [{ loseNode: 'n1', drain: 'n2' }, 'node n1 is lost and node n2 is drained'],
  ])('%j leaves two', (scenario, description) => {
    const report = check(objects, { scenario });
    expect([report.scenario!.description, workloadOf(report, 'web').nodes.sort()]).toEqual([description, ['n3', 'n4']]);
  });

  test('drains that each finish alone may block together', () => {
    const drain = (...drainNodes) =>
      check([...objects, budget('web', { maxUnavailable: 1 })], { scenario: { drainNodes } });
    expect([drain('n1'), drain('n1', 'n2', 'n3')].map(({ scenario }) => scenario!.drainCompletes)).toEqual([
      true,
      false,
    ]);
  });
});

describe('spot capacity', () => {
  const CAPACITY = 'karpenter.sh/capacity-type';
  const mixed = ['spot', 'on-demand'].map((type) => node(type, { labels: { [CAPACITY]: type } }));
  const goal = (kind: string, replicas: number, fields = {}) =>
    recreated('web', { replicas: 2, annotations: { [`cdk8s-placement/${kind}.spot`]: `${replicas}` }, ...fields });
  const goalIn = (...objects) => workloadOf(check(objects), 'web').goals![0];
  const karpenter = (...values) =>
    object('karpenter.sh/v1', 'NodePool', 'default', {
      spec: {
        template: {
          spec: {
            nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' },
            requirements: [
              { key: CAPACITY, operator: 'In', values },
              { key: 'node.kubernetes.io/instance-type', operator: 'In', values: ['m6i.large'] },
            ],
          },
        },
      },
    });

  test.each([
    ['eks.amazonaws.com/capacityType', 'SPOT'],
    ['cloud.google.com/gke-spot', 'true'],
    ['cloud.google.com/gke-preemptible', 'true'],
    ['kubernetes.azure.com/scalesetpriority', 'spot'],
  ])('nodes with %s=%s are deleted, so even a StatefulSet moves', (key, value) => {
    const objects = [
      node('cheap', { labels: { [key]: value } }),
      node('steady'),
      statefulSet('db', { replicas: 2, cpu: '1' }),
    ];
    expect(workloadOf(check(objects, { scenario: { loseSpot: true } }), 'db').nodes).toEqual(['steady', 'steady']);
  });

  test.each([
    [['on-demand', 'spot'], 1],
    [['spot', 'on-demand'], 1],
    [['spot'], 0],
  ])('Karpenter launches spot of %j, and after the loss places %i', (values, placed) => {
    const report = check([karpenter(...values), recreated('web')], { scenario: { loseSpot: true } });
    expect(report.scenario!.timeline.map(({ fate }) => fate)).toEqual([placed ? 'moves' : 'pending']);
    expect(goalIn(karpenter(...values), goal('survive', 1))).toMatchObject({ status: 'missed', running: 0 });
  });

  test.each([
    ['survive', 1, {}, 'by-luck'],
    ['survive', 2, {}, 'missed'],
    ['survive', 1, { topologySpreadConstraints: [spread('web', CAPACITY)] }, 'met'],
    ['survive', 1, { affinity: apart('web') }, 'met'],
    ['survive', 2, { nodeSelector: { [CAPACITY]: 'on-demand' } }, 'met'],
    ['recover', 2, { cpu: '2' }, 'met'],
    ['recover', 2, { cpu: '3' }, 'missed'],
  ])('a goal to %s with %i, given %j, is %s', (kind, replicas, fields, status) => {
    expect(goalIn(mixed, goal(kind, replicas, fields))).toMatchObject({ outage: 'spot', worstLoss: 'spot', status });
  });

  test('a spot pool with no platform to label it counts', () => {
    const app = new App();
    const cluster = new Cluster(app, 'prod', { mode: CheckMode.OFF });
    new NodePool(cluster, 'cheap', { machine: Machine.sized({ cpu: 8, memory: Size.gibibytes(32) }), spot: true });
    const web = new kplus.Deployment(new Chart(app, 'shop'), 'web', { containers: [{ image: 'web' }] });
    new Survive(web, 'Spot', { outage: Outage.SPOT });
    expect(cluster.report().findings[0].message).toContain(
      'the loss of all spot capacity. If it is lost, 0 keep running',
    );
    expect(() => new HighlyAvailable(web, 'HA', { outage: Outage.SPOT })).toThrow('Use Survive');
  });
});
