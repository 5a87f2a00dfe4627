/** The Pod Security Standards, under the ids that upstream's k8s.io/pod-security-admission gives its checks. */

import { valueAt } from '../../../kube/objects';
import { PodSecurityLevel } from '../../../kube/pod-security';
import { GateName } from '../../../kube/releases';

/** One field that a level limits. A check that has several fields, or has changed, takes several rows. */
export interface Check {
  readonly id: string;
  /** The first and the last policy version that have it, by their minor numbers. */
  readonly since?: number;
  readonly until?: number;
  /** A restricted check that leaves nothing for this baseline one to add. */
  readonly overrides?: string;
  /** The pods that it lets off, from some policy version on. */
  readonly exempts?: { readonly pods: 'windows' | 'user-namespace'; readonly since: number };
  /** What holds the field. `either`: the pod and each container, whose own value comes before the pod's. */
  readonly on: 'pod' | 'container' | 'either' | 'annotations';
  /** Dotted, with `*` for each item of a list. For annotations, what their keys start with. */
  readonly fields: readonly string[];
  /** Without this gate, the API server has dropped the field before admission sees it. */
  readonly gate?: GateName;
  /** Set if the field may not be left out. */
  readonly isRequired?: boolean;
  /** What is wrong with a value, to follow the field's name. */
  fault(value: unknown, version: number): string | false;
  /** The nearest value that is allowed, where undefined removes the field. Absent if the pod cannot do without it. */
  mended?(value: unknown, version: number): unknown;
}

type Limit = Pick<Check, 'fault' | 'mended' | 'isRequired' | 'gate'>;

/** The names that a policy version allows. */
type Allowed = (version: number) => readonly unknown[];

/** @param namesSince Names, separated by spaces, under the first policy version that allows them. */
function allowed(namesSince: Readonly<Record<number, string>>): Allowed {
  return (version) =>
    Object.entries(namesSince).flatMap(([since, names]) => (Number(since) <= version ? names.split(/\s+/) : []));
}

const CAPABILITIES = allowed({
  0: 'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT',
});
const SYSCTLS = allowed({
  0: `kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range
      net.ipv4.tcp_syncookies`,
  27: 'net.ipv4.ip_local_reserved_ports',
  29: 'net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time',
  32: 'net.ipv4.tcp_rmem net.ipv4.tcp_wmem',
  37: 'net.ipv4.tcp_notsent_lowat net.ipv4.tcp_slow_start_after_idle',
});
const SELINUX_TYPES = allowed({ 0: 'container_t container_init_t container_kvm_t', 31: 'container_engine_t' });
const RESTRICTED_VOLUMES = allowed({
  0: 'configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret',
});

const removed = () => undefined;
const itemsOf = (list: unknown): readonly unknown[] => (Array.isArray(list) ? list : []);

function forbidding(isForbidden: (value: unknown, version: number) => boolean): Limit {
  return {
    fault: (value, version) => isForbidden(value, version) && `must not be ${JSON.stringify(value)}`,
    mended: removed,
  };
}

function requiring(wanted: boolean): Limit {
  return { isRequired: true, fault: (value) => value !== wanted && `must be ${wanted}`, mended: () => wanted };
}

function holdingOnly(names: Allowed, nameOf = (item: unknown) => item): Limit {
  const those = (list: unknown, version: number, areAllowed: boolean) =>
    itemsOf(list).filter((item) => names(version).includes(nameOf(item)) === areAllowed);
  return {
    fault(list, version) {
      const others = those(list, version, false).map((item) => JSON.stringify(nameOf(item)));
      return others.length > 0 && `must not have ${others.join(' or ')}`;
    },
    mended(list, version) {
      const kept = those(list, version, true);
      return kept.length > 0 ? kept : undefined;
    },
  };
}

const NOT_TRUE = forbidding((value) => value === true);
const UNSET = forbidding(Boolean);
const UNMASKED_PROC: Limit = { gate: 'ProcMountType', ...forbidding((value) => value !== 'Default') };
const CONFINED: Limit = {
  fault: (profile) =>
    !['RuntimeDefault', 'Localhost'].includes(valueAt(profile, ['type']) as string) &&
    'must have the type RuntimeDefault or Localhost',
  mended: () => ({ type: 'RuntimeDefault' }),
};

const WINDOWS = { pods: 'windows', since: 25 } as const;
const USER_NAMESPACE = { pods: 'user-namespace', since: 35 } as const;

const HANDLERS = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle.postStart', 'lifecycle.preStop'];

const BASELINE: readonly Check[] = [
  { id: 'hostNamespaces', on: 'pod', fields: ['hostNetwork', 'hostPID', 'hostIPC'], ...NOT_TRUE },
  { id: 'privileged', on: 'container', fields: ['securityContext.privileged'], ...NOT_TRUE },
  { id: 'windowsHostProcess', on: 'either', fields: ['securityContext.windowsOptions.hostProcess'], ...NOT_TRUE },
  {
    id: 'capabilities_baseline',
    on: 'container',
    fields: ['securityContext.capabilities.add'],
    ...holdingOnly(CAPABILITIES),
  },
  { id: 'hostPathVolumes', on: 'pod', fields: ['volumes.*.hostPath'], fault: () => 'is not allowed' },
  { id: 'hostPorts', on: 'container', fields: ['ports.*.hostPort'], ...UNSET },
  {
    id: 'hostProbesAndHostLifecycle',
    since: 34,
    on: 'container',
    fields: HANDLERS.flatMap((handler) => [`${handler}.httpGet.host`, `${handler}.tcpSocket.host`]),
    ...UNSET,
  },
  { id: 'appArmorProfile', on: 'either', fields: ['securityContext.appArmorProfile'], ...CONFINED },
  {
    id: 'appArmorProfile',
    on: 'annotations',
    fields: ['container.apparmor.security.beta.kubernetes.io/'],
    ...forbidding((value) => !/^($|runtime\/default$|localhost\/)/.test(`${value}`)),
  },
  {
    id: 'seLinuxOptions',
    on: 'either',
    fields: ['securityContext.seLinuxOptions.type'],
    ...forbidding((type, version) => type !== '' && !SELINUX_TYPES(version).includes(type)),
  },
  {
    id: 'seLinuxOptions',
    on: 'either',
    fields: ['securityContext.seLinuxOptions.user', 'securityContext.seLinuxOptions.role'],
    ...UNSET,
  },
  {
    id: 'procMount',
    exempts: USER_NAMESPACE,
    on: 'container',
    fields: ['securityContext.procMount'],
    ...UNMASKED_PROC,
  },
  {
    id: 'seccompProfile_baseline',
    until: 18,
    on: 'annotations',
    fields: ['seccomp.security.alpha.kubernetes.io/pod', 'container.seccomp.security.alpha.kubernetes.io/'],
    ...forbidding((value) => !/^((runtime|docker)\/default$|localhost\/)/.test(`${value}`)),
  },
  { id: 'seccompProfile_baseline', since: 19, on: 'either', fields: ['securityContext.seccompProfile'], ...CONFINED },
  {
    id: 'sysctls',
    on: 'pod',
    fields: ['securityContext.sysctls'],
    ...holdingOnly(SYSCTLS, (sysctl) => valueAt(sysctl, ['name'])),
  },
];

const RESTRICTED: readonly Check[] = [
  {
    id: 'restrictedVolumes',
    overrides: 'hostPathVolumes',
    on: 'pod',
    fields: ['volumes.*'],
    fault(volume, version) {
      // A volume that has no source becomes an emptyDir.
      const source = Object.keys(volume as object).find((key) => key !== 'name');
      return source !== undefined && !RESTRICTED_VOLUMES(version).includes(source) && `must not be of type ${source}`;
    },
  },
  {
    id: 'allowPrivilegeEscalation',
    since: 8,
    exempts: WINDOWS,
    on: 'container',
    fields: ['securityContext.allowPrivilegeEscalation'],
    ...requiring(false),
  },
  {
    id: 'capabilities_restricted',
    since: 22,
    exempts: WINDOWS,
    on: 'container',
    fields: ['securityContext.capabilities.drop'],
    isRequired: true,
    fault: (list) => !itemsOf(list).includes('ALL') && 'must have "ALL"',
    mended: () => ['ALL'],
  },
  {
    id: 'capabilities_restricted',
    since: 22,
    overrides: 'capabilities_baseline',
    exempts: WINDOWS,
    on: 'container',
    fields: ['securityContext.capabilities.add'],
    ...holdingOnly(() => ['NET_BIND_SERVICE']),
  },
  {
    id: 'procMount_restricted',
    since: 35,
    overrides: 'procMount',
    on: 'container',
    fields: ['securityContext.procMount'],
    ...UNMASKED_PROC,
  },
  {
    id: 'runAsNonRoot',
    exempts: USER_NAMESPACE,
    on: 'either',
    fields: ['securityContext.runAsNonRoot'],
    ...requiring(true),
  },
  {
    id: 'runAsUser',
    since: 23,
    exempts: USER_NAMESPACE,
    on: 'either',
    fields: ['securityContext.runAsUser'],
    ...forbidding((user) => user === 0),
  },
  {
    id: 'seccompProfile_restricted',
    since: 19,
    overrides: 'seccompProfile_baseline',
    exempts: WINDOWS,
    on: 'either',
    fields: ['securityContext.seccompProfile'],
    isRequired: true,
    ...CONFINED,
  },
];

/** The checks of one level in one policy version. */
export function checksOf(level: PodSecurityLevel, version: number): Check[] {
  const all = { privileged: [], baseline: BASELINE, restricted: [...BASELINE, ...RESTRICTED] }[level];
  const current = all.filter(({ since = 0, until = Infinity }) => since <= version && version <= until);
  return current.filter(({ id }) => !current.some(({ overrides }) => overrides === id));
}
