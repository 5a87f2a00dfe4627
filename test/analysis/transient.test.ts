import { claimant, fromTemplate, gpuClass, gpuNode, gpus } from '../support/devices';
import { check, job, nodes, object, recreated, verdicts, workloadOf } from '../support/objects';

const urgent = object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', { value: 100 });
const urgentJob = (fields: object) => job('train', { priorityClassName: 'urgent', ...fields });

describe('a Job that outranks a workload', () => {
  test('takes its room', () => {
    const report = check([nodes(1), urgent, recreated('web', { cpu: '3' }), urgentJob({ cpu: '3' })]);
    expect(workloadOf(report, 'train').placed).toBe(1);
  });

  test.each([
    [
      'quota',
      [
        nodes(2),
        object('v1', 'ResourceQuota', 'team', { spec: { hard: { pods: '2' } } }),
        recreated('web', { replicas: 2 }),
        urgentJob({}),
      ],
      'ResourceQuota team',
      'admission-refused',
    ],
    [
      'devices',
      [gpuClass(), gpuNode('n1', gpus(2)), claimant('web', 2), urgentJob(fromTemplate('web'))],
      'devices',
      'unschedulable',
    ],
  ])('cannot take its %s', (_, objects, text, rule) => {
    const report = check([urgent, ...objects], { kubernetesVersion: '1.34' });
    expect(verdicts(report)).toEqual([`error ${rule} train`]);
    expect(report.findings[0].message).toContain(text);
    expect(report.findings[0].message).not.toContain('not proved');
  });
});
