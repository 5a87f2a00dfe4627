import { CheckOptions } from '../../src/api/options';
import { check, clusterOf, job, nodes, object, pod, recreated, statefulSet, verdicts } from '../support/objects';

const ON = { featureGates: { GenericWorkload: true, WorkloadWithJob: true } };
const three = nodes(3);
/** A node holds one such pod. */
const member = { cpu: '3', schedulingGroup: { podGroupName: 'train' } };
const group = (minCount: number, spec = {}, apiVersion = 'scheduling.k8s.io/v1beta1') =>
  object(apiVersion, 'PodGroup', 'train', { spec: { schedulingPolicy: { gang: { minCount } }, ...spec } });
const workers = (replicas: number) => recreated('workers', { replicas, ...member });
const batch = (parallelism: number) => job('workers', { ...member, spec: { parallelism } });

function outcome(objects: unknown[], options: CheckOptions = ON) {
  const report = check(objects, options);
  return {
    placed: report.workloads.map(({ placed }) => placed),
    verdicts: verdicts(report),
    message: report.findings[0]?.message,
  };
}

test.each([
  ['a Deployment that fits', [group(3), workers(3)], [3], []],
  ['a Deployment that does not', [group(4), workers(4)], [0], ['error unschedulable workers']],
  ['a Deployment of which enough fit', [group(3), workers(4)], [3], ['error replicas-pending workers']],
  ['a Job that does not fit', [group(4), batch(4)], [0], ['error unschedulable workers']],
  ['a Job of which too few fit', [group(4), batch(5)], [0], ['error unschedulable workers']],
  ['a Job of which enough fit', [group(3), batch(5)], [3], ['warning replicas-pending workers']],
])('a gang: %s', (_, objects, placed, expected) => {
  expect(outcome([three, ...objects])).toMatchObject({ placed, verdicts: expected });
});

test('the finding says how many fit, and why no more do', () => {
  expect(outcome([three, group(4), workers(4)]).message).toContain(
    'The pod group train starts only when 4 of its pods fit at once, and 3 do. 0/3 nodes are available: 3 Insufficient cpu.',
  );
});

test('a member that would fit waits with the others, and the room goes to other workloads', () => {
  const leader = pod('leader', { schedulingGroup: member.schedulingGroup });
  expect(outcome([three, group(5), workers(4), leader, recreated('other', { cpu: '3', replicas: 3 })])).toMatchObject({
    placed: [3, 0, 0],
    verdicts: ['error unschedulable workers', 'error unschedulable leader'],
  });
});

test('the fix makes room for the whole gang', () => {
  const { findings } = check([clusterOf([], { name: 'general', minNodes: 2 }), group(4), workers(4)], ON);
  expect(findings[0].fix?.changes).toMatchObject([{ value: 4 }]);
});

test.each([
  ['too few pods', [group(3), workers(2)], 'gets only 2 pods'],
  ['pods that start in order', [group(2), statefulSet('db', { replicas: 2, ...member })], 'podManagementPolicy'],
  ['no PodGroup', [{ ...group(2), metadata: { name: 'trains' } }, workers(2)], 'There is one named trains'],
  ['another priority', [group(2, { priorityClassName: 'system-node-critical' }), workers(2)], 'priorityClassName'],
])('a group with %s never starts', (_, objects, text) => {
  expect(outcome([three, ...objects])).toMatchObject({ placed: [0], message: expect.stringContaining(text) });
});

test('in a partial input, a PodGroup that is absent is assumed to exist', () => {
  expect(outcome([three, workers(3)], { ...ON, partial: true }).verdicts).toEqual(['info unverified workers']);
});

test('without the gate, both the field and the PodGroup are remarked on', () => {
  expect(outcome([three, group(3), workers(3)], {}).verdicts.sort()).toEqual([
    'warning field-dropped',
    'warning field-dropped workers',
  ]);
});

test('a PodGroup in a dump shows that the gate is on', () => {
  const stored = { ...group(4), metadata: { name: 'train', uid: 'u' } };
  expect(outcome([three, stored, workers(4)], {}).placed).toEqual([0]);
});

test('each release has its own API', () => {
  const on = (kubernetesVersion: string, ...objects: unknown[]) =>
    outcome([three, ...objects], { ...ON, kubernetesVersion });
  const podGroups = [{ name: 'all', policy: { gang: { minCount: 4 } } }];
  const list = object('scheduling.k8s.io/v1alpha1', 'Workload', 'train', { spec: { podGroups } });
  const referring = recreated('workers', { replicas: 4, cpu: '3', workloadRef: { name: 'train', podGroup: 'all' } });
  expect(on('1.35', list, referring).placed).toEqual([0]);
  expect(on('1.36', group(4, {}, 'scheduling.k8s.io/v1alpha2'), workers(4)).placed).toEqual([0]);
  expect(on('1.36', group(3), workers(3)).message).toContain('use scheduling.k8s.io/v1alpha2');
});

test("a Job's own gang is as large as its parallelism", () => {
  const scheduling = { schedulingPolicy: { gang: {} } };
  expect(outcome([three, job('workers', { cpu: '3', spec: { parallelism: 4, scheduling } })]).placed).toEqual([0]);
});

test('a topology constraint is said not to be modelled', () => {
  const constrained = group(3, { schedulingConstraints: { topology: [{ key: 'rack' }] } });
  const featureGates = { ...ON.featureGates, TopologyAwareWorkloadScheduling: true };
  expect(outcome([three, constrained, workers(3)], { featureGates }).verdicts).toEqual(['info unverified workers']);
});

test.each(['early', 'young'])('the gang %s starts in the room that a more important one cannot use', (name) => {
  const urgent = object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', { value: 100 });
  const priorityClassName = 'urgent';
  const report = check(
    [
      three,
      urgent,
      group(4, { priorityClassName }),
      recreated('workers', { replicas: 4, ...member, priorityClassName }),
      { ...group(2), metadata: { name } },
      recreated(name, { replicas: 2, cpu: '3', schedulingGroup: { podGroupName: name } }),
    ],
    ON,
  );
  expect(verdicts(report)).toEqual(['error unschedulable workers']);
});

test('of gangs that compete, as many start as fit', () => {
  const gangs = ['a', 'b', 'c', 'd', 'e', 'f'].flatMap((name, at) => [
    { ...group(2), metadata: { name } },
    recreated(`${name}-leader`, { cpu: '3', schedulingGroup: { podGroupName: name } }),
    recreated(`${name}-worker`, { cpu: `${3100 + at}m`, schedulingGroup: { podGroupName: name } }),
  ]);
  expect(outcome([nodes(8), ...gangs]).placed.filter(Boolean)).toHaveLength(8);
});
