import { seeds } from './seeds';
import { PlacementCheck, PlacementDiff, PlacementReport } from '../../src';
import { cli } from '../cli/cli';
import { yamlOf } from '../cli/manifests';
import { Random } from '../conformance/random';
import { folder } from '../input/files/scratch';
import {
  apart,
  clusterOf,
  daemonSet,
  deployment,
  HOSTNAME,
  job,
  object,
  spread,
  statefulSet,
  ZONE,
} from '../support/objects';

type Fields = Record<string, any>;

const plain = (objects: unknown[]): any[] => JSON.parse(JSON.stringify(objects));
const on = (pool: string) => ({ nodeSelector: { 'node-pool': pool } });

/** A workload that may be short, stall, miss a goal, or have a fault that is only a warning. */
function workloadFields(random: Random, name: string): Fields {
  const goal = `cdk8s-placement/${random.pick(['survive', 'recover'])}.${random.pick(['zone', 'node'])}`;
  return {
    replicas: random.int(1, 4),
    cpu: random.pick(['250m', '500m', '1', '1500m']),
    memory: random.pick(['1Gi', '1Gi', '2Gi', '512m']),
    annotations: random.maybe(0.6, () => ({ [goal]: `${random.int(1, 2)}` })),
    affinity: random.maybe(0.15, () => apart(name)),
    topologySpreadConstraints: random.maybe(0.3, () => [spread(name, random.pick([ZONE, HOSTNAME]))]),
    tolerations: random.maybe(0.15, () => [{ operator: 'Exists' }]),
  };
}

function workloadsOn(random: Random, pool: string): object[] {
  return random
    .times(2, 5, (at) => {
      const name = `${pool}-${at}`;
      const make = random.pick([deployment, deployment, statefulSet, job]);
      const { replicas, ...fields } = workloadFields(random, name);
      const budget = { spec: { minAvailable: 1, selector: { matchLabels: { app: name } } } };
      return [
        make(name, { replicas, ...fields, ...on(pool) }),
        ...random.times(0, 1, () => object('policy/v1', 'PodDisruptionBudget', name, budget)),
      ];
    })
    .flat();
}

function twoPools(random: Random) {
  const pool = (name: string, minNodes = random.int(1, 3)) => ({
    name,
    minNodes,
    maxNodes: minNodes + random.pick([0, 2, 8]),
  });
  return [
    clusterOf(['a', 'b'], pool('left'), pool('right')),
    daemonSet('logs', { cpu: '100m' }),
    ...workloadsOn(random, 'left'),
    ...workloadsOn(random, 'right'),
  ];
}

/** The names of the workloads and pools that a diff shows a change to. */
function named({ newFindings, goneFindings, changedFindings, workloads, pools }: PlacementDiff): string[] {
  const findings = [...newFindings, ...goneFindings, ...changedFindings.map(({ finding }) => finding)];
  const ids = [...findings.map(({ workload }) => workload!), ...workloads.map(({ id }) => id)];
  return [...ids.map((id) => id.split('/')[2]), ...pools.filter(({ changed }) => changed).map(({ name }) => name)];
}

test.each(seeds(10))('equal inputs give an empty diff, in any order and however they are split: %i', (seed) => {
  const random = new Random(`equal ${seed}`);
  const objects = plain(twoPools(random));
  const scattered = () => {
    const files = [[], [], []] as object[][];
    random.shuffle(objects).forEach((each, at) => files[at < 3 ? at : random.int(0, 2)].push(each));
    const [first, second, items] = files;
    return folder({
      'a.yaml': yamlOf(...first),
      'b.yaml': `# a comment\n${yamlOf(...second)}`,
      'c.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    });
  };
  const { code, stdout } = cli(['diff', '--before', scattered(), '--after', scattered(), '--format', 'json']);
  expect([code, JSON.parse(stdout)]).toEqual([
    0,
    { ok: true, empty: true, newFindings: [], goneFindings: [], changedFindings: [], workloads: [], pools: [] },
  ]);
});

test.each(seeds(15))('a change to a workload shows on no other pool, however full either is: %i', (seed) => {
  const random = new Random(`pools ${seed}`);
  const rest = twoPools(random);
  const version = () =>
    random.times(0, 1, () => deployment('left-x', { ...workloadFields(random, 'left-x'), ...on('left') }));
  const diff = PlacementCheck.diff(
    plain([...rest, ...version()]),
    plain([...rest, deployment('left-x', { replicas: 7, cpu: '1', ...on('left') })]),
  );
  expect(named(diff)).toContain('left-x');
  expect(named(diff).filter((name) => !name.startsWith('left'))).toEqual([]);
});

test.each(seeds(15))('a change to a workload shows on no neighbour while there is room for all: %i', (seed) => {
  const random = new Random(`neighbours ${seed}`);
  const pool = { name: 'shared', minNodes: random.int(4, 5), allocatable: { cpu: '24', memory: '64Gi' } };
  const rest = [clusterOf(['a', 'b', 'c'], pool), daemonSet('logs'), ...workloadsOn(random, 'shared')];
  const [before, after] = ['100m', '5'].map((cpu) =>
    plain([...rest, deployment('x', { replicas: random.int(1, 3), cpu })]),
  );
  expect([...new Set(named(PlacementCheck.diff(before, after)))]).toEqual(['x']);
});

describe('fingerprints', () => {
  const fingerprintsOf = ({ findings }: PlacementReport) => findings.map(({ fingerprint }) => fingerprint).sort();

  /** The same faults each time, with other numbers, in another order, on other lines. */
  function faulty(random: Random): PlacementReport {
    const replicas = () => random.int(6, 12);
    const some = (...items: Fields[]) =>
      random.shuffle([...items, ...random.times(0, 2, (at) => ({ key: `spare-${at}`, operator: 'Exists' }))]);
    const soft = (app: string, key: string) => spread(app, key, { whenUnsatisfiable: 'ScheduleAnyway' });
    const objects = plain(
      random.shuffle([
        clusterOf(
          ['a', 'b'],
          { name: 'general', minNodes: random.int(2, 5) },
          { name: 'spot', minNodes: random.int(1, 3), taints: ['spot:NoSchedule'] },
        ),
        daemonSet('gap'),
        deployment('too-big', { replicas: replicas(), cpu: `${random.int(5, 50)}` }),
        deployment('too-many', { replicas: replicas(), affinity: apart('too-many') }),
        deployment('invalid', {
          tolerations: some({ key: 'one', effect: 'Never' }, { key: 'two', effect: random.pick(['No', 'Nope']) }),
        }),
        deployment('stray', {
          replicas: replicas(),
          memory: `${random.int(100, 900)}m`,
          tolerations: some({ key: 'spot', operator: 'Exists' }),
        }),
        deployment('idle', {
          replicas: replicas(),
          topologySpreadConstraints: random.shuffle([soft('nobody', 'rack'), soft('no-one', 'row')]),
        }),
        deployment('lone', {
          annotations: { 'cdk8s-placement/survive.zone': `${random.int(1, 3)}`, 'cdk8s-placement/survive.node': '1' },
        }),
      ]),
    );
    return PlacementCheck.run(objects, {
      origins: objects.map(() => ({ file: `${random.int(1, 9)}.yaml`, line: random.int(1, 500) })),
    });
  }

  test.each(seeds(6))('do not move with lines, wording, counts or order: %i', (seed) => {
    const random = new Random(`fingerprints ${seed}`);
    const [first, second] = [faulty(random), faulty(random)];
    expect(second.findings.map(({ message }) => message)).not.toEqual(first.findings.map(({ message }) => message));
    expect(fingerprintsOf(second)).toEqual(fingerprintsOf(first));
    expect(new Set(fingerprintsOf(first)).size).toBe(13);
  });

  test.each(seeds(8))('let a baseline hold all of the check that it was made from: %i', (seed) => {
    const random = new Random(`baseline ${seed}`);
    const objects = plain(twoPools(random));
    const baseline = PlacementCheck.baseline(objects);
    expect(PlacementCheck.run(random.shuffle(objects), { baseline })).toMatchObject({
      findings: [],
      baseline: { stale: [] },
    });
  });
});
