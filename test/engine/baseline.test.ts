import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { loadAll } from 'js-yaml';
import { CheckOptions, PlacementCheck, Severity } from '../../src';
import { readBaseline } from '../../src/input/baseline-file';
import { apart, check, clusterOf, deployment, nodes, object, recreated, verdicts } from '../support/objects';

const baselineOf = (objects: unknown[], options?: CheckOptions) =>
  PlacementCheck.baseline(JSON.parse(JSON.stringify(objects.flat())), options);
/** What is left to report of `later`, under a baseline of `earlier`. */
const left = (earlier: unknown[], later: unknown[], options?: CheckOptions) =>
  verdicts(check(later, { ...options, baseline: baselineOf(earlier) }));

describe('format 1', () => {
  const stored = readBaseline(join(__dirname, 'fixtures/baseline-1.json'));
  const objects = loadAll(readFileSync(join(__dirname, 'fixtures/baseline-1.objects.yaml'), 'utf8'));
  const schema = JSON.parse(readFileSync(join(__dirname, '../../schemas/baseline.v1.schema.json'), 'utf8'));

  test('each finding keeps the fingerprint that a stored file has for it', () => {
    const pinned = ({ rule, fingerprint }: { rule: string; fingerprint?: string }) => `${rule} ${fingerprint}`;
    const { ok, baseline } = check(objects, { baseline: stored });
    expect({ ok, stale: baseline!.stale }).toEqual({ ok: true, stale: [] });
    expect(baseline!.held.map(pinned).sort()).toEqual(stored.findings.map(pinned).sort());
  });

  test('the stored file and a new one meet the schema', () => {
    const meetsSchema = new Ajv().compile(schema);
    expect([stored, baselineOf(objects), { ...stored, version: 2 }].map((each) => meetsSchema(each))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('a new one does not depend on the order of the input', () => {
    const [cluster, { items }] = objects as [unknown, { items: unknown[] }];
    expect(baselineOf([[...items].reverse(), cluster])).toEqual(baselineOf(objects));
  });
});

const big = deployment('big', { cpu: '5' });

test('it holds the old faults and no new one', () => {
  const [later, baseline] = [[nodes(2), big, deployment('huge', { cpu: '6' })], baselineOf([nodes(2), big])];
  const report = check(later, { baseline });
  expect([report.ok, verdicts(report)]).toEqual([false, ['error unschedulable huge']]);
  expect(report.findings[0].fix).toBeDefined();
  expect(report.baseline).toMatchObject({ held: [{ workload: 'Deployment/default/big' }], stale: [] });
  expect(baselineOf(later, { baseline }).findings).toHaveLength(2);
});

test('an entry whose finding is gone, or acknowledged, is pointed out and fails nothing', () => {
  const baseline = baselineOf([nodes(2), big]);
  const annotations = { 'cdk8s-placement/acknowledge.unschedulable': 'known' };
  for (const later of [deployment('big'), deployment('big', { cpu: '5', annotations })]) {
    expect(check([nodes(2), later], { baseline })).toMatchObject({
      ok: true,
      baseline: { held: [], stale: baseline.findings },
    });
  }
});

test('a warning that becomes an error is not hidden, and an error that becomes a warning is', () => {
  const objects = [nodes(2), deployment('web', { memory: '512m' })];
  const strict = { severities: { 'suspicious-quantity': Severity.ERROR } };
  expect(check(objects, { ...strict, baseline: baselineOf(objects) })).toMatchObject({
    ok: false,
    findings: [{ hints: ['The baseline holds it only as a warning.'] }],
    baseline: { held: [], stale: [] },
  });
  expect(check(objects, { baseline: baselineOf(objects, strict) }).findings).toEqual([]);
});

test('notes are not held', () => {
  const objects = [nodes(2), deployment('web', { schedulerName: 'other' })];
  expect([baselineOf(objects).findings, left(objects, objects)]).toEqual([[], ['info unverified web']]);
});

test('one of two goals, or one of two invalid fields, does not stand for the other', () => {
  const surviving = (...outages: string[]) => [
    nodes(2, { zones: ['a', 'b'] }),
    deployment('web', {
      annotations: Object.fromEntries(outages.map((each) => [`cdk8s-placement/survive.${each}`, '1'])),
    }),
  ];
  expect(left(surviving('zone'), surviving('node'))).toEqual(['error outage-not-survived web']);
  const invalid = (...keys: string[]) => [
    nodes(1),
    deployment('web', { tolerations: keys.map((key) => ({ key, effect: 'Never' })) }),
  ];
  const { findings } = check(invalid('new', 'old'), { baseline: baselineOf(invalid('old')) });
  expect(findings.map(({ field }) => field)).toEqual(['spec.template.spec.tolerations[0].effect']);
});

test('a shortage at rest does not stand for one after an event', () => {
  const web = (replicas: number) => [nodes(2, { zones: ['a', 'b'] }), recreated('web', { replicas, cpu: '3' })];
  expect(left(web(3), web(2), { scenario: { loseZone: 'a' } })).toEqual(['error replicas-pending web']);
});

test('a finding with one cause stays held when it moves to another workload', () => {
  const budget = object('policy/v1', 'PodDisruptionBudget', 'all', { spec: { maxUnavailable: 0, selector: {} } });
  const earlier = [nodes(2), budget, deployment('web')];
  expect(left(earlier, [...earlier, deployment('api')])).toEqual([]);
});

describe('a shortage', () => {
  const pool = clusterOf(['a'], { name: 'general', minNodes: 2 });
  const sharing = (a: number, b: number) => [
    pool,
    recreated('a', { replicas: a, cpu: '1' }),
    recreated('b', { replicas: b, cpu: '1' }),
  ];

  test.each([
    [8, 1],
    [1, 8],
    [8, 8],
    [30, 4],
    [4, 30],
    [30, 30],
  ])('stays held with %i and %i replicas', (a, b) => {
    expect(check(sharing(a, b)).ok).toBe(false);
    expect(left(sharing(5, 4), sharing(a, b))).toEqual([]);
  });

  test.each(['100m', '1', '2'])('is new once a pod of %s CPU joins it, whichever pods are left Pending', (cpu) => {
    const { findings } = check([...sharing(5, 4), recreated('c', { cpu })], { baseline: baselineOf(sharing(5, 4)) });
    expect(findings.map(({ hints }) => hints![0])).toEqual([
      'The shortage is not new, but did not involve Deployment/default/c.',
    ]);
  });

  test('stays held when it shrinks from one workload too many to a pool that is shared', () => {
    expect(left(sharing(30, 2), sharing(7, 2))).toEqual([]);
  });

  test("of one workload alone does not hide a later one of its neighbours'", () => {
    const lonely = recreated('lonely', { replicas: 3, cpu: '100m', affinity: apart('lonely') });
    expect(check([...sharing(5, 4), lonely], { baseline: baselineOf([...sharing(1, 1), lonely]) }).ok).toBe(false);
    expect(check(sharing(30, 9), { baseline: baselineOf(sharing(30, 2)) }).ok).toBe(false);
  });

  test("does not hide a fault of one workload's own", () => {
    const later = [pool, recreated('a', { replicas: 5, cpu: '1' }), recreated('b', { nodeSelector: { no: 'such' } })];
    expect(left(sharing(5, 4), later)).toEqual(['error unschedulable b']);
  });

  test('stays held when some pods come to land, and is new when the last stop', () => {
    const none = [pool, recreated('a', { replicas: 3, cpu: '5' })];
    const some = [pool, recreated('a', { replicas: 3, affinity: apart('a') })];
    expect([left(none, some), left(some, none)]).toEqual([[], ['error unschedulable a']]);
  });
});

test.each([
  [{ version: 2, findings: [] }, 'options.baseline: the baseline has format version 2'],
  ['baseline.json', 'this is not a baseline'],
  [{ version: 1, findings: [null] }, 'findings[0].fingerprint has to be'],
])('the baseline %j is refused', (baseline, message) => {
  expect(() => check([nodes(1)], { baseline } as CheckOptions)).toThrow(message);
});
