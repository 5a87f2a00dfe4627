import { withChanges } from '../../src/advice/changes';
import {
  check,
  daemonSet,
  deployment,
  node,
  nodes,
  object,
  pod,
  recreated,
  verdicts,
  workloadOf,
} from '../support/objects';

const ENFORCE = 'pod-security.kubernetes.io/enforce';
const HARDENED = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  runAsNonRoot: true,
  seccompProfile: { type: 'RuntimeDefault' },
};

function namespace(policy: string, labels = {}, annotations = {}) {
  const [level, version] = policy.split(':');
  const all = { [ENFORCE]: level, ...(version && { [`${ENFORCE}-version`]: version }), ...labels };
  return object('v1', 'Namespace', 'default', { labels: all, annotations });
}

const secured = (context = {}, fields = {}) => ({
  containers: [{ name: 'main', image: 'app', securityContext: { ...HARDENED, ...context }, ...fields }],
});
const sysctl = (name: string) => ({ ...secured(), securityContext: { sysctls: [{ name, value: '1' }] } });
const errorsIn = (objects: unknown[], kubernetesVersion = '1.34') =>
  check([node('n1'), ...objects], { kubernetesVersion }).findings.filter(({ severity }) => severity === 'error');

describe('a check applies from its own level and version on', () => {
  const probed = secured({}, { livenessProbe: { tcpSocket: { port: 80, host: 'example.com' } } });
  const unmasked = { ...secured({ procMount: 'Unmasked' }), hostUsers: false };
  const hostProcess = secured({ windowsOptions: { hostProcess: true } });
  test.each<[field: string, spec: object, refusedBy: string, admittedBy: string]>([
    ['hostPID', { ...secured(), hostPID: true }, 'baseline:v1.0', 'privileged'],
    ['hostProcess', hostProcess, 'baseline', 'privileged'],
    ['hostPort', secured({}, { ports: [{ containerPort: 80, hostPort: 80 }] }), 'baseline', 'privileged'],
    ['tcpSocket.host', probed, 'baseline:v1.34', 'restricted:v1.33'],
    [
      'seLinuxOptions.type',
      secured({ seLinuxOptions: { type: 'container_engine_t' } }),
      'baseline:v1.30',
      'baseline:v1.31',
    ],
    ['tcp_rmem', sysctl('net.ipv4.tcp_rmem'), 'baseline:v1.31', 'baseline:v1.32'],
    ['tcp_notsent_lowat', sysctl('net.ipv4.tcp_notsent_lowat'), 'baseline:v1.36', 'baseline:v1.37'],
    ['procMount', unmasked, 'baseline:v1.34', 'baseline:v1.35'],
    ['procMount', unmasked, 'restricted', 'baseline'],
    ['runAsUser', secured({ runAsUser: 0 }), 'restricted:v1.23', 'restricted:v1.22'],
    ['runAsUser', { ...secured({ runAsUser: 0 }), hostUsers: false }, 'restricted:v1.34', 'restricted:v1.35'],
    ['CHOWN', secured({ capabilities: { drop: ['ALL'], add: ['CHOWN'] } }), 'restricted:v1.22', 'restricted:v1.21'],
    ['seccompProfile', secured({ seccompProfile: undefined }), 'restricted:v1.19', 'restricted:v1.18'],
    ['nfs', { ...secured(), volumes: [{ name: 'data', nfs: { server: 'a', path: '/' } }] }, 'restricted', 'baseline'],
    [
      'capabilities.drop',
      { os: { name: 'windows' }, securityContext: { runAsNonRoot: true } },
      'restricted:v1.24',
      'restricted:v1.25',
    ],
  ])('%s', (field, spec, refusedBy, admittedBy) => {
    const under = (policy: string) => errorsIn([namespace(policy), recreated('web', spec)], '1.37');
    expect(under(refusedBy)).toMatchObject([{ rule: 'admission-refused', message: expect.stringContaining(field) }]);
    expect(under(admittedBy)).toEqual([]);
  });

  test('a version past the cluster is the cluster’s own', () => {
    const objects = [namespace('baseline:v1.99'), deployment('web', probed)];
    expect([errorsIn(objects, '1.33').length, errorsIn(objects, '1.34').length]).toEqual([0, 1]);
  });
});

test('the finding names every field, and its fix mends them all', () => {
  const web = deployment('web', {
    ...secured({ capabilities: { add: ['NET_BIND_SERVICE', 'NET_ADMIN'] } }),
    initContainers: [{ name: 'setup', image: 'app', securityContext: { ...HARDENED, runAsUser: 0 } }],
    hostIPC: true,
  });
  const objects = [node('n1'), namespace('restricted'), web];
  const [{ message, field, fix }] = check(objects).findings;
  expect(message).toBe(
    'Namespace default enforces the Pod Security level restricted, so its pods are refused. In the pod: hostIPC must not be true. ' +
      'In container main: securityContext.capabilities.drop must have "ALL"; securityContext.capabilities.add must not have "NET_ADMIN". ' +
      'In container setup: securityContext.runAsUser must not be 0.',
  );
  expect(field).toBe('spec.template.spec.hostIPC');
  expect(fix!.description).toContain('capabilities.add: [NET_BIND_SERVICE]');
  expect(verdicts(check(withChanges(objects, fix!.changes)))).toEqual([]);
});

test('for a volume, the fix is the strictest level that admits it', () => {
  const web = deployment('web', { ...secured(), volumes: [{ name: 'data', nfs: { server: 'a', path: '/' } }] });
  const [{ fix }] = check([node('n1'), namespace('restricted'), web]).findings;
  expect(fix!.changes).toMatchObject([{ objectIndex: 1, path: ['metadata', 'labels', ENFORCE], value: 'baseline' }]);
});

test('a refused DaemonSet still wants a pod on each of its nodes', () => {
  const report = check([nodes(3), namespace('baseline'), daemonSet('agent', { hostPID: true })]);
  expect(workloadOf(report, 'agent')).toMatchObject({ replicas: 3, placed: 0 });
});

test('a Pod that runs already is not judged again, and warn refuses nothing', () => {
  const running = { ...pod('old', { nodeName: 'n1' }), status: { phase: 'Running' } };
  const warning = namespace('privileged', { 'pod-security.kubernetes.io/warn': 'restricted' });
  expect(errorsIn([namespace('restricted'), running])).toEqual([]);
  expect(errorsIn([warning, deployment('web')])).toEqual([]);
});

test.each(['Restricted', 'baseline:1.30'])('the API server refuses a Namespace at %s', (policy) => {
  expect(errorsIn([namespace(policy)])).toMatchObject([
    { rule: 'invalid-spec', field: expect.stringContaining(ENFORCE) },
  ]);
});

test('a privileged container may not forbid escalation, at any level', () => {
  expect(errorsIn([deployment('web', secured({ privileged: true }))])).toMatchObject([
    { rule: 'invalid-spec', field: 'spec.template.spec.containers[0].securityContext.privileged' },
  ]);
});

describe('what someone else fills in', () => {
  const prometheus = (spec = {}) => object('monitoring.coreos.com/v1', 'Prometheus', 'main', { spec });
  const meshed = (level: string) => namespace(level, { 'istio-injection': 'enabled' });
  const openShift = namespace('restricted', {}, { 'openshift.io/sa.scc.uid-range': '1000/10000' });
  test.each<[string, unknown[]]>([
    ['its operator', [namespace('restricted'), prometheus()]],
    ['the CNI plugin of Istio', [meshed('baseline'), deployment('web')]],
    ['left to Istio', [meshed('restricted'), deployment('web', secured())]],
    ['OpenShift', [openShift, deployment('web')]],
  ])('is unverified: %s', (text, objects) => {
    const { ok, findings } = check([node('n1'), objects]);
    expect(ok).toBe(true);
    expect(findings).toContainEqual(
      expect.objectContaining({ rule: 'unverified', message: expect.stringContaining(text) }),
    );
  });

  test('does not excuse what the user wrote', () => {
    expect(errorsIn([namespace('baseline'), prometheus({ hostNetwork: true })])).toMatchObject([
      { field: 'spec.hostNetwork' },
    ]);
    expect(errorsIn([meshed('restricted'), deployment('web', secured({ runAsUser: 0 }))])).toMatchObject([
      { field: 'spec.template.spec.containers[0].securityContext.runAsUser' },
    ]);
  });

  test('is nothing, where the operator passes the template on', () => {
    const jobTargetRef = { template: { spec: { containers: [{ name: 'main', image: 'app' }] } } };
    const scaled = object('keda.sh/v1alpha1', 'ScaledJob', 'work', { spec: { jobTargetRef } });
    expect(errorsIn([namespace('restricted'), scaled])).toMatchObject([{ rule: 'admission-refused' }]);
  });
});

describe('a toleration whitelist', () => {
  const KEY = 'scheduler.alpha.kubernetes.io/tolerationsWhitelist';
  const run = (objects: unknown[]) => check(objects, { admissionPlugins: ['PodTolerationRestriction'] });
  const allowing = (...list: object[]) => namespace('privileged', {}, { [KEY]: JSON.stringify(list) });
  const team = { key: 'team', operator: 'Exists' };

  test.each([
    ['its own toleration is dropped', allowing({ operator: 'Exists', effect: 'NoExecute' }), 2],
    ['those that Kubernetes adds are allowed', allowing(team), 1],
  ])('refuses a pod until %s', (_, home, objectIndex) => {
    const objects = [node('n1'), home, deployment('web', { tolerations: [team] })];
    const [{ rule, fix }] = run(objects).findings;
    expect([rule, fix!.changes[0].objectIndex]).toEqual(['admission-refused', objectIndex]);
    expect(run(withChanges(objects, fix!.changes)).ok).toBe(true);
  });
});
