import { asking, container, Family, GPU, nodes, resource, workload } from './builders';
import { withValue } from '../../../src/kube/objects';
import { Manifest } from '../case';
import { Random } from '../random';

const NAMESPACE = 'shop';
const ANNOTATION = 'scheduler.alpha.kubernetes.io';
const CONTROLLERS = ['Deployment', 'Deployment', 'StatefulSet', 'DaemonSet', 'Job'];
const PINNED_MINORS = [0, 7, 8, 18, 19, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 99];

/** It meets `restricted`. */
const HARDENED: Manifest = {
  securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
  ...Object.fromEntries(
    ['containers', 'initContainers'].map((list) => [
      list,
      [
        container(
          { securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } },
          list.toLowerCase(),
        ),
      ],
    ]),
  ),
};

const SYSCTLS = `kernel.shm_rmid_forced kernel.msgmax net.ipv4.ip_local_reserved_ports net.ipv4.tcp_keepalive_time
  net.ipv4.tcp_fin_timeout net.ipv4.tcp_rmem net.ipv4.tcp_notsent_lowat net.core.somaxconn`.split(/\s+/);

/** Values by their dotted path in a pod template, on both sides of what some level allows. */
function deviation(random: Random, minor: number): Manifest {
  const inContainer = `spec.${random.pick(['containers', 'initContainers'])}.0`;
  const own = `${inContainer}.securityContext`;
  const either = random.pick([own, 'spec.securityContext']);
  const handler = { [random.pick(['httpGet', 'tcpSocket'])]: { port: 80, host: random.pick(['', 'example.com']) } };
  return random.pick<Manifest>([
    { [own]: undefined },
    { 'spec.securityContext': undefined },
    {
      'spec.securityContext': undefined,
      [`${own}.runAsNonRoot`]: true,
      [`${own}.seccompProfile.type`]: 'RuntimeDefault',
    },
    { [`${own}.allowPrivilegeEscalation`]: random.pick([true, undefined]) },
    {
      [`${own}.allowPrivilegeEscalation`]: random.pick([undefined, undefined, false]),
      [`${own}.privileged`]: random.chance(0.7),
    },
    { [`${own}.capabilities.drop`]: random.pick([[], ['all'], ['NET_RAW'], ['NET_RAW', 'ALL']]) },
    { [`${own}.capabilities.add`]: [random.pick(['NET_BIND_SERVICE', 'CHOWN', 'NET_RAW', 'SYS_TIME', 'CAP_CHOWN'])] },
    { [`${either}.runAsNonRoot`]: random.pick([false, undefined]) },
    { [`${either}.runAsUser`]: random.pick([0, 0, 1000]) },
    { [`${either}.runAsUser`]: 0, 'spec.hostUsers': false },
    { [`${own}.procMount`]: random.pick(['Default', 'Unmasked', 'Unmasked']), 'spec.hostUsers': false },
    {
      [`${either}.seccompProfile`]: random.pick([
        undefined,
        { type: 'Unconfined' },
        { type: 'Localhost', localhostProfile: 'mine' },
      ]),
    },
    {
      [`${either}.seLinuxOptions`]: random.pick([
        { type: random.pick(['container_t', 'container_engine_t', 'spc_t']) },
        { [random.pick(['user', 'role', 'level'])]: 'some' },
      ]),
    },
    minor >= 30 ? { [`${either}.appArmorProfile.type`]: random.pick(['Unconfined', 'RuntimeDefault']) } : {},
    {
      'metadata.annotations': {
        'container.apparmor.security.beta.kubernetes.io/containers': random.pick(['unconfined', 'runtime/default']),
      },
    },
    {
      'spec.securityContext': undefined,
      'metadata.annotations': { 'seccomp.security.alpha.kubernetes.io/pod': 'unconfined' },
    },
    { 'spec.securityContext.sysctls': [{ name: random.pick(SYSCTLS), value: '1' }] },
    { [`spec.${random.pick(['hostNetwork', 'hostPID', 'hostIPC'])}`]: random.chance(0.8) },
    { [`${inContainer}.ports`]: [{ containerPort: 80, hostPort: random.pick([0, 80]) }] },
    { [`spec.containers.0.${random.pick(['livenessProbe', 'startupProbe', 'lifecycle.preStop'])}`]: handler },
    {
      'spec.volumes': [
        {
          name: 'data',
          ...random.pick([
            {},
            { emptyDir: {} },
            { configMap: { name: 'settings' } },
            { hostPath: { path: '/data' } },
            { nfs: { server: 'files', path: '/' } },
          ]),
        },
      ],
    },
    {
      'spec.os.name': 'windows',
      'spec.securityContext': { runAsNonRoot: random.chance(0.8) },
      'spec.containers.0.securityContext': undefined,
      'spec.initContainers': undefined,
    },
  ]);
}

function podSecurity(random: Random, minor: number): { metadata: Manifest; subject: Manifest } {
  const mode = `pod-security.kubernetes.io/${random.chance(0.95) ? 'enforce' : 'warn'}`;
  const labels = {
    [mode]: random.chance(0.95) ? random.pick(['baseline', 'restricted']) : 'privileged',
    [`${mode}-version`]: random.pick([
      undefined,
      'latest',
      ...random.times(3, 3, () => `v1.${random.pick(PINNED_MINORS)}`),
    ]),
  };
  const kind = random.pick([...CONTROLLERS, 'Pod']);
  const template = kind === 'Pod' ? [] : ['spec', 'template'];
  const subject = Object.entries(deviation(random, minor)).reduce(
    (object, [path, value]) => withValue(object, [...template, ...path.split('.')], value),
    workload(kind, 'web', random.int(1, 2), HARDENED),
  );
  return { metadata: { labels }, subject };
}

function namespaceDefaults(random: Random): { metadata: Manifest; subject: Manifest } {
  const toleration = () =>
    random.pick([
      { key: 'team', operator: 'Exists' },
      { key: 'team', operator: 'Exists', effect: 'NoSchedule' },
      { key: 'team', operator: 'Equal', value: random.pick(['red', 'blue']), effect: 'NoSchedule' },
      { key: 'team', value: 'blue', effect: 'NoSchedule' },
      { operator: 'Exists', effect: random.pick([undefined, 'NoSchedule']) },
    ]);
  const ofAdmission = () =>
    [
      { operator: 'Exists', effect: 'NoExecute', tolerationSeconds: random.pick([undefined, undefined, 300, 60]) },
      { key: 'node.kubernetes.io/memory-pressure', operator: 'Exists' },
      { key: GPU, operator: 'Exists' },
    ].filter(() => random.chance(0.8));
  const annotations = {
    [`${ANNOTATION}/node-selector`]: random.maybe(0.5, () =>
      random.pick(['team=red', 'team=blue', 'team = red, kubernetes.io/os=linux', 'team=red,team=blue', '', 'team']),
    ),
    [`${ANNOTATION}/defaultTolerations`]: random.maybe(0.5, () =>
      random.chance(0.85)
        ? JSON.stringify(random.times(0, 2, toleration))
        : random.pick(['', 'team', '[{"Key":"team","Operator":"Exists","note":"all"}]', '[{"value":"blue"}]']),
    ),
    [`${ANNOTATION}/tolerationsWhitelist`]: random.maybe(0.5, () =>
      JSON.stringify([...ofAdmission(), ...random.times(0, 2, toleration)]),
    ),
  };
  // A bare Pod is left out, since these plugins refuse one with a status of 500.
  const subject = workload(random.pick(CONTROLLERS), 'web', random.int(1, 2), {
    ...random.pick([{}, asking({ cpu: '100m' }), asking({ cpu: '100m' }), asking({}, { [GPU]: 1 })]),
    nodeSelector: random.maybe(0.3, () => ({ team: random.pick(['red', 'blue']) })),
    tolerations: random.maybe(0.4, () => random.times(1, 2, toleration)),
  });
  return { metadata: { annotations }, subject };
}

/** One workload in a Namespace that has a Pod Security level, or a node selector and tolerations. */
export const policies: Family = (random, minor) => {
  const cluster = nodes(3, 3, (index) => ({
    room: { [GPU]: '2' },
    ...[
      { labels: { team: 'red' } },
      { labels: { team: 'blue' }, taints: [{ key: 'team', value: 'blue', effect: 'NoSchedule' }] },
    ][index],
  }));
  const { metadata, subject } = random.chance(0.6) ? podSecurity(random, minor) : namespaceDefaults(random);
  return {
    objects: [
      resource('Namespace', NAMESPACE, { metadata }),
      ...cluster,
      withValue(subject, ['metadata', 'namespace'], NAMESPACE),
    ],
    admissionPlugins: ['ExtendedResourceToleration', 'PodNodeSelector', 'PodTolerationRestriction'],
  };
};
