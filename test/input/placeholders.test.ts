import { check, deployment, nodes, spread, workloadOf, ZONE } from '../support/objects';

const NODES = nodes(2, { zones: ['a', 'b'] });
const inZones = (...values: string[]) => ({ key: ZONE, operator: 'In', values });
const requiring = (...terms: object[][]) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
      },
    },
  },
});
const rulesOf = (objects: unknown[]) => check(objects).findings.map(({ rule }) => rule);

test.each([
  ['replicas', { replicas: '${REPLICAS:=2}' }],
  ['a request', { cpu: '${CPU}', limits: { cpu: '64' } }],
  ['a limit', { limits: { memory: '${MEMORY}Gi' } }],
  ['a node selector', { nodeSelector: { name: '${POOL}', '${DOMAIN}/role': 'web' } }],
  ['a label that is named like a field of free text', { labels: { env: '${ENV}' } }],
  ['a selector that is named so', { nodeSelector: { env: '${ENV}', image: '${IMAGE}' } }],
  ['one of the zones', requiring([inZones('c', '${ZONE}', '${OTHER}')])],
  ['one of two terms', requiring([inZones('c')], [inZones('${ZONE}')])],
  ['a topology key', { topologySpreadConstraints: [spread('web', '${KEY}')] }],
  ['a class', { priorityClassName: '${PRIORITY}' }],
  ['a namespace', { namespace: 'shop-${STAGE_NAME}' }],
])('a placeholder for %s is unverified, and the workload lands', (_, fields) => {
  const report = check([...NODES, deployment('web', fields)]);
  expect(report.findings).toMatchObject([{ rule: 'unverified', message: expect.stringContaining('${') }]);
  expect(report.workloads[0].placed).toBe(1);
});

test('a toleration with a placeholder may match the taint', () => {
  const tolerations = [{ key: 'team', value: '${TEAM}', effect: 'NoSchedule' }];
  const placedOn = (taint: string) =>
    workloadOf(check([...nodes(1, { taints: [taint] }), deployment('web', { tolerations })]), 'web').placed;
  expect(['team=shop:NoSchedule', 'other=shop:NoSchedule'].map(placedOn)).toEqual([1, 0]);
});

test('a name and the labels that repeat it still match', () => {
  expect(rulesOf([...NODES, deployment('${APP}')])).toEqual(['unverified']);
});

test('the rest of the object is still judged', () => {
  expect(rulesOf([...NODES, deployment('web', { replicas: '${N}', cpu: '64' })])).toContain('unschedulable');
  expect(rulesOf([...NODES, deployment('web', { replicas: '${N}', cpu: 'lots' })])).toContain('invalid-spec');
  expect(rulesOf([...NODES, deployment('web', requiring([inZones('c'), inZones('${Z}')]))])).toContain('unschedulable');
});

test('an object that cannot do without the value is left out, and says so', () => {
  const autoscaler = {
    kind: 'HorizontalPodAutoscaler',
    metadata: { name: 'web' },
    apiVersion: 'autoscaling/v2',
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }, maxReplicas: '${MAX}' },
  };
  expect(check([...NODES, deployment('web'), autoscaler]).findings).toMatchObject([
    { rule: 'unverified', field: 'spec.maxReplicas', message: expect.stringContaining('leaves the object out') },
  ]);
});

test('a list that held only a placeholder is not refused as empty', () => {
  const spec = { accessModes: ['${MODE}'], resources: { requests: { storage: '${SIZE}' } } };
  const claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name: 'data' }, spec };
  expect(rulesOf([...NODES, claim])).toEqual(['unverified']);
});

test("a shell's variables are nothing to report", () => {
  const containers = [{ name: 'web', image: 'web:${TAG}', args: ['echo ${HOME}'] }];
  expect(rulesOf([...NODES, deployment('web', { containers })])).toEqual([]);
});

test("a Karpenter NodePool's placeholders restrict nothing", () => {
  const pool = {
    apiVersion: 'karpenter.sh/v1',
    kind: 'NodePool',
    metadata: { name: 'general' },
    spec: {
      limits: { cpu: '${CPU_LIMIT}' },
      template: {
        spec: {
          nodeClassRef: { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' },
          requirements: [{ key: 'karpenter.k8s.aws/instance-family', operator: 'In', values: ['${FAMILY}'] }],
        },
      },
    },
  };
  const report = check([pool, deployment('web')]);
  expect(report.ok).toBe(true);
  expect(report.findings.map(({ field }) => field)).toContain('spec.limits.cpu');
});
