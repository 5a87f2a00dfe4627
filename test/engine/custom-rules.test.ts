import { CheckedWorkload, GoalStatus, IPlacementRule, PlacementCheck, Severity } from '../../src';
import { formatSarif } from '../../src/report/sarif';
import { check, clusterOf, deployment, nodes, spread, taint, verdicts } from '../support/objects';

const survivesZone: IPlacementRule = {
  id: 'acme.survives-zone',
  check: ({ namespace, report: { goals = [] } }) =>
    namespace !== 'shop' || goals.some(({ outage, status }) => outage === 'zone' && status === GoalStatus.MET)
      ? []
      : [{ message: 'It has to survive a zone.' }],
};
const rules = [survivesZone];
const cluster = nodes(2, { zones: ['a', 'b'] });
const web = (annotations = {}) => deployment('web', { namespace: 'shop', annotations });

test('a rule raises errors under its own id', () => {
  const safe = deployment('safe', {
    namespace: 'shop',
    replicas: 2,
    annotations: { 'cdk8s-placement/survive.zone': '1' },
    topologySpreadConstraints: [spread('safe')],
  });
  const report = check([cluster, web(), safe, deployment('other')], { rules });
  expect([report.ok, verdicts(report)]).toEqual([false, ['error acme.survives-zone web']]);
  const { tool, results } = JSON.parse(formatSarif(report, { root: '/', defaultFile: 'a.yaml' })).runs[0];
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('acme.survives-zone');
});

test('it is given copies of the object and the pod spec, and the report', () => {
  const given: CheckedWorkload[] = [];
  const objects = [...cluster, deployment('web', { cpu: '1' }), deployment('invalid', { replicas: -1 })];
  const rule = { id: 'acme.spy', check: (workload: CheckedWorkload) => (given.push(workload), []) };
  const report = PlacementCheck.run(objects, { rules: [rule], defaultNamespace: 'shop' });
  expect(given).toMatchObject([
    { namespace: 'shop', podSpec: { containers: [{ resources: { requests: { cpu: '1' } } }] } },
  ]);
  expect([given[0].manifest, given[0].report]).toEqual([objects[2], report.workloads[1]]);
  expect(given[0].manifest).not.toBe(objects[2]);
});

test('its findings are acknowledged, given another severity, and baselined', () => {
  const acknowledged = web({ 'cdk8s-placement/acknowledge.acme.survives-zone': 'a demo' });
  expect(check([cluster, acknowledged], { rules })).toMatchObject({
    findings: [],
    acknowledged: [{ acknowledgement: 'a demo' }],
  });
  const lenient = web({ 'cdk8s-placement/severity.acme.survives-zone': 'info' });
  expect(verdicts(check([cluster, lenient], { rules }))).toEqual(['info acme.survives-zone web']);
  expect(check([cluster, web()], { rules, severities: { 'acme.survives-zone': Severity.WARNING } }).ok).toBe(true);
  const baseline = PlacementCheck.baseline([...cluster, web()], { rules });
  expect(baseline.findings.map(({ fingerprint }) => fingerprint)).toEqual(['48abd2162584bbac']);
  const later = [cluster, web(), deployment('api', { namespace: 'shop' })];
  expect(verdicts(check(later, { rules, baseline }))).toEqual(['error acme.survives-zone api']);
});

test('its acknowledgement is unused only in a check that runs it', () => {
  const objects = [
    cluster,
    deployment('web', { annotations: { 'cdk8s-placement/acknowledge.acme.survives-zone': 'a demo' } }),
  ];
  expect([verdicts(check(objects)), verdicts(check(objects, { rules }))]).toEqual([
    [],
    ['warning unused-acknowledgement web'],
  ]);
});

test('no fix is offered that breaks it', () => {
  const objects = [
    clusterOf(['a'], { name: 'spot', minNodes: 2, taints: ['spot:NoSchedule'] }),
    deployment('web', { nodeSelector: { 'node-pool': 'spot' } }),
  ];
  const noSpot: IPlacementRule = {
    id: 'acme.no-spot',
    check: ({ podSpec }) => (podSpec.tolerations ? [{ message: 'It may not tolerate spot.' }] : []),
  };
  expect(check(objects).findings[0].fix!.description).toContain(taint('spot:NoSchedule').key);
  expect(check(objects, { rules: [noSpot] }).findings[0].fix?.description ?? '').not.toContain('toleration');
});

test('what one rule changes, the next does not see', () => {
  const two: IPlacementRule[] = [
    {
      id: 'acme.careless',
      check: ({ manifest }) => {
        delete manifest.spec;
        return [];
      },
    },
    { id: 'acme.has-spec', check: ({ manifest }) => (manifest.spec ? [] : [{ message: 'It has no spec.' }]) },
  ];
  expect(check([cluster, web()], { rules: two }).findings).toEqual([]);
});

const returning = (value: unknown) => [{ id: 'acme.odd', check: () => value }];

test.each<[unknown, string]>([
  [survivesZone, 'The rules have to be a list'],
  [[{ id: 'acme.lazy' }], 'Rule 1 of 1 needs an id and a method check'],
  [[{ ...survivesZone, id: 'unschedulable' }], '"unschedulable" has to be a prefix, a dot and a name'],
  [[survivesZone, survivesZone], 'Two rules have the id acme.survives-zone'],
  [[{ id: 'acme.odd', check: () => JSON.parse('{') }], 'The rule acme.odd failed on Deployment/shop/web: SyntaxError'],
  [returning(undefined), 'check has to return a list'],
  [returning(['text']), 'It returned ["text"]'],
  [returning(Promise.resolve([])), 'It returned a promise, and a rule cannot be async'],
  [returning([{ message: BigInt(1) }]), 'It returned a value that is not plain data'],
  [returning([{ message: 'text', severity: 'fatal' }]), '"severity":"fatal"'],
])('the rules %j give no verdict', (given, message) => {
  expect(() => check([cluster, web()], { rules: given as IPlacementRule[] })).toThrow(message);
});
