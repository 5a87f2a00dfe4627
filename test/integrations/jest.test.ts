import { ApiObject, App, Chart, JsonPatch, Lazy, Size, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Cluster, DedicatedNodePool, Machine, NodePool, Outage, RunOn, SpreadAcrossZones, Survive } from '../../src';
import { matchers, placementSummary } from '../../src/integrations/jest';

function shop() {
  const app = new App();
  const cluster = new Cluster(app, 'prod', { zones: ['a', 'b', 'c'] });
  const machine = Machine.sized({ cpu: 8, memory: Size.gibibytes(32) });
  const general = new NodePool(cluster, 'general', { machine, minNodes: 3, maxNodes: 6 });
  const cache = new DedicatedNodePool(cluster, 'cache', { machine, minNodes: 1 });
  const chart = new Chart(app, 'shop');
  const add = (id: string, replicas: number, props = {}) =>
    new kplus.Deployment(chart, id, { replicas, containers: [{ image: id }], ...props });
  const web = add('web', 3);
  new SpreadAcrossZones(web, 'Zones');
  const redis = add('redis', 1);
  new RunOn(redis, 'Pool', { pools: [cache] });
  return { cluster, general, cache, chart, add, web, redis };
}

const TOO_BIG = { containers: [{ image: 'big', resources: { cpu: { request: kplus.Cpu.units(9) } } }] };

describe.each([
  ['a Cluster', (cluster: Cluster) => cluster],
  ['a report', (cluster: Cluster) => cluster.report()],
])('over %s', (_, checked) => {
  test('toLand takes a construct, its ApiObject, a path, an id or nothing', () => {
    const { cluster, web } = shop();
    for (const ref of [web, web.node.defaultChild!, 'shop/web', `Deployment/default/${web.name}`]) {
      expect(checked(cluster)).toLand(ref);
    }
    expect(checked(cluster)).toLand();
  });

  test.each([1, 0])('toLand fails with the explanation, for %i replicas that do not fit', (replicas) => {
    const { cluster, add, web } = shop();
    const big = add('big', replicas, TOO_BIG);
    expect(checked(cluster)).not.toLand(big);
    expect(checked(cluster)).toLand(web);
    expect(() => expect(checked(cluster)).toLand()).toThrow(
      /^Expected every workload to land\.\n\nshop\/big .*error unschedulable/s,
    );
    expect(() => expect(checked(cluster)).not.toLand(web)).toThrow(
      /^Expected shop\/web not to land\..*3 of 3 replicas placed/s,
    );
  });

  test('toLandOnlyOn needs it to land, and no other pool to be open to it', () => {
    const { cluster, cache, general, redis, web, add } = shop();
    expect(checked(cluster)).toLandOnlyOn(redis, cache);
    expect(checked(cluster)).toLandOnlyOn(redis, [general, 'cache']);
    expect(() => expect(checked(cluster)).toLandOnlyOn(web, cache)).toThrow(
      /to land, and only on cache.*may land on general/s,
    );
    const big = add('big', 1, TOO_BIG);
    expect(checked(cluster)).not.toLandOnlyOn(big, general);
  });

  test('toNeverLandOn fails if any of the pools is open to it', () => {
    const { cluster, cache, general, web } = shop();
    expect(checked(cluster)).toNeverLandOn(web, cache);
    expect(() => expect(checked(cluster)).toNeverLandOn(web, [cache, general])).toThrow(
      'to be kept off cache and general',
    );
  });

  test('toRollOut fails with the finding', () => {
    const { cluster, cache, web, add } = shop();
    const strategy = kplus.DeploymentStrategy.rollingUpdate({ maxUnavailable: kplus.PercentOrAbsolute.absolute(0) });
    const full = add('full', 6, { strategy });
    new RunOn(full, 'Pool', { pools: [cache] });
    expect(checked(cluster)).toRollOut(web);
    expect(() => expect(checked(cluster)).toRollOut(full)).toThrow(/to roll out.*its rollout stalls.*rollout-stalls/s);
  });

  test('toSurviveZoneLoss goes by the declared goal', () => {
    const { cluster, web, redis } = shop();
    new Survive(web, 'Goal', { replicas: 2 });
    new Survive(redis, 'Goal');
    expect(checked(cluster)).toSurviveZoneLoss(web);
    expect(() => expect(checked(cluster)).toSurviveZoneLoss(redis)).toThrow(
      /to survive the loss of any zone.*missed.*outage-not-survived/s,
    );
  });

  test('toHaveFinding goes by rule, and by workload', () => {
    const { cluster, add, web } = shop();
    expect(() => expect(checked(cluster)).toHaveFinding('unschedulable')).toThrow('There are no findings');
    const big = add('big', 1, TOO_BIG);
    expect(checked(cluster)).toHaveFinding('unschedulable');
    expect(checked(cluster)).toHaveFinding('unschedulable', big);
    expect(checked(cluster)).not.toHaveFinding('unschedulable', web);
  });
});

test("a Cluster's explanation has each pool's filters", () => {
  const { cluster, web, cache } = shop();
  expect(() => expect(cluster).toLandOnlyOn(web, cache)).toThrow(/pool cache .*does not fit.*FAIL +TaintToleration/s);
});

test('a Cluster can be held to a goal that the app does not declare, and the app stays as it is', () => {
  const { cluster, chart, web, redis, add } = shop();
  const single = add('single', 1);
  expect(cluster).toSurviveZoneLoss(web);
  expect(cluster).toSurviveZoneLoss(web, { replicas: 2 });
  expect(cluster).not.toSurviveZoneLoss(web, { replicas: 3 });
  expect(cluster).toSurviveNodeLoss(web);
  expect(cluster).not.toSurviveNodeLoss(redis);
  expect(cluster).not.toSurviveZoneLoss(single);
  expect(cluster).toSurviveZoneLoss(single, { afterRescheduling: true });
  expect(JSON.stringify(Testing.synth(chart))).not.toMatch(/survive|recover/);
});

test('toSurviveNodeLoss can ask about all spot nodes at once', () => {
  const { cluster, add, general, redis } = shop();
  const machine = Machine.sized({ cpu: 8, memory: Size.gibibytes(32) });
  const spot = new DedicatedNodePool(cluster, 'spot', { machine, minNodes: 3, spot: true });
  const [cheap, mixed] = [add('cheap', 3), add('mixed', 2)];
  new RunOn(cheap, 'Pool', { pools: [spot] });
  new SpreadAcrossZones(cheap, 'Zones');
  new RunOn(mixed, 'Pool', { pools: [spot, general] });
  expect(cluster).toSurviveNodeLoss(cheap, { spot: false });
  expect(() => expect(cluster).toSurviveNodeLoss(cheap, { spot: true })).toThrow(
    /^Expected shop\/cheap to survive the loss of all spot nodes\..*outage-not-survived/s,
  );
  expect(cluster).toSurviveNodeLoss(redis, { spot: true });
  expect(cluster).not.toSurviveNodeLoss(redis, { spot: true, replicas: 2 });
  expect(cluster).not.toSurviveNodeLoss(mixed, { spot: true });
  expect(cluster).toSurviveNodeLoss(mixed, { spot: true, replicas: 2, afterRescheduling: true });
  expect(() => matchers.toSurviveZoneLoss(cluster, cheap, { spot: true })).toThrow('Use toSurviveNodeLoss');

  new Survive(redis, 'Goal', { outage: Outage.SPOT });
  expect(cluster.report()).toSurviveNodeLoss(redis, { spot: true });
});

test.each<[string, (app: ReturnType<typeof shop>) => void, string]>([
  ['a workload', ({ cluster }) => expect(cluster).not.toLand('shop/wbe'), 'Did you mean shop/web?'],
  ['a pool', ({ cluster, web }) => expect(cluster).toNeverLandOn(web, 'cahce'), 'Did you mean cache?'],
  ['the list of pools', ({ cluster, web }) => expect(cluster).toNeverLandOn(web, []), 'at least one pool'],
  ['a rule', ({ cluster }) => expect(cluster).not.toHaveFinding('pending'), 'No rule has the id "pending"'],
  [
    'a construct with no workload',
    ({ cluster, cache }) => expect(cluster).not.toLand(cache),
    'no workload that comes from prod/cache',
  ],
  [
    'a construct with several',
    ({ cluster, chart }) => expect(cluster).not.toLand(chart),
    'shop holds several workloads',
  ],
  ['an undefined workload', ({ cluster }) => expect(cluster).toLand(undefined), 'but received undefined'],
  ['what is checked', ({ chart }) => expect(chart).not.toLand(), 'Expected a Cluster or a PlacementReport'],
  [
    'a goal that a report lacks',
    ({ cluster, web }) => expect(cluster.report()).not.toSurviveZoneLoss(web),
    'or pass the Cluster',
  ],
  [
    "a goal's replicas",
    ({ cluster, web }) => expect(cluster).toSurviveZoneLoss(web, { replicas: 0 }),
    'whole number from 1',
  ],
])('a mistake in %s cannot pass', (_, assert, message) => {
  expect(() => assert(shop())).toThrow(message);
});

test('the summary keeps its lines when an unrelated workload makes a pool grow', () => {
  const { cluster, add } = shop();
  const lines = [
    'shop/redis (Deployment): lands on cache; rollout completes',
    'shop/web (Deployment): lands on general; rollout completes',
  ];
  expect(placementSummary(cluster).split('\n')).toEqual(lines);
  add('api', 22);
  expect(placementSummary(cluster).split('\n').slice(1)).toEqual(lines);
});

test('a failed matcher leads with its reason', () => {
  const { cluster, add } = shop();
  const [lone, big] = [add('lone', 1), add('big', 1, TOO_BIG)];
  const linesOf = ({ message }: { message(): string }) => message().split('\n').filter(Boolean);

  const survival = linesOf(matchers.toSurviveZoneLoss(cluster, lone));
  expect(survival[1]).toMatch(
    /^The goal of 1 running through the loss of a zone is missed\. The loss of zone \w leaves 0/,
  );
  expect(survival[2]).toMatch(/^error outage-not-survived {2}shop\/lone/);
  expect(survival.join('\n')).toMatch(/fix: /);
  expect(survival.join('\n')).not.toContain('NodeResourcesFit');

  for (const result of [
    matchers.toLand(cluster, big),
    matchers.toRollOut(cluster, big),
    matchers.toSurviveNodeLoss(cluster, big),
  ]) {
    expect(linesOf(result).slice(1, 3)).toEqual([
      expect.stringContaining('0 of 1 replica placed'),
      expect.stringMatching(/^error unschedulable/),
    ]);
  }
});

describe('many assertions on one Cluster', () => {
  test('are not checked again, whichever workload they ask about', () => {
    const { cluster, add } = shop();
    const apps = [1, 2, 3, 4].map((at) => add(`app${at}`, 3, { spread: true }));
    let checks = 0;
    cluster.addRule({
      id: 'test.counts',
      check: ({ report }) => {
        if (report.origin?.constructPath === 'shop/web') checks++;
        return [];
      },
    });
    const checksSoFar = apps.map((app) => {
      expect(cluster).toLand(app);
      expect(cluster).toLandOnlyOn(app, 'general');
      expect(cluster).toSurviveNodeLoss(app);
      return checks;
    });
    expect(checks).toBeGreaterThan(0);
    expect(checksSoFar).toEqual(apps.map(() => checks));
  });

  test('see every change between them', () => {
    const { cluster, chart, web } = shop();
    let cpu = '1';
    const resources = { requests: { cpu: Lazy.any({ produce: () => cpu }) } };
    const lazy = new ApiObject(chart, 'lazy', {
      apiVersion: 'v1',
      kind: 'Pod',
      spec: { containers: [{ name: 'c', image: 'x', resources }] },
    });
    expect(cluster).toLand(lazy);
    cpu = '20';
    expect(cluster).not.toLand(lazy);
    new NodePool(cluster, 'large', { machine: Machine.sized({ cpu: 32, memory: Size.gibibytes(64) }), minNodes: 1 });
    expect(cluster).toLand(lazy);

    expect(cluster).toSurviveZoneLoss(web);
    ApiObject.of(web).addJsonPatch(JsonPatch.replace('/spec/replicas', 1));
    expect(cluster).not.toSurviveZoneLoss(web);

    expect(cluster).not.toHaveFinding('test.always');
    cluster.addRule({ id: 'test.always', check: () => [{ message: 'No.' }] });
    expect(cluster).toHaveFinding('test.always');
  });
});
