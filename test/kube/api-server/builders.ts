import { decodeObject } from '../../../src/kube/api-server';
import { groupKindOf } from '../../../src/kube/objects';
import { registeredAdapter } from '../../../src/workloads/registry';

export const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
export const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

export function frozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export const decode = (raw: unknown, minor = 34, featureGates = {}) =>
  decodeObject(frozen(raw), { minor, featureGates }, shapeOf(raw)) as Omit<
    ReturnType<typeof decodeObject>,
    'object'
  > & { object: any };

/** The refused fields, with `pods:` before those that only a Pod is refused for. */
export function refused(raw: unknown, minor = 34, featureGates = {}) {
  const { errors, podErrors } = decode(raw, minor, featureGates);
  return [...errors.map(({ field }) => field), ...podErrors.map(({ field }) => `pods:${field}`)];
}

export const object = (apiVersion: string | undefined, kind: string, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name: 'web' },
  ...rest,
});
export const named = (name: string, raw: object) => ({ ...raw, metadata: { name } });
export const container = (rest = {}) => ({ name: 'main', image: 'web', ...rest });
export const main = (rest: object) => ({ containers: [container(rest)] });
export const template = (spec = {}) => ({
  metadata: { labels: { app: 'web' } },
  spec: { containers: [container()], ...spec },
});
export const pod = (spec = {}) =>
  object('v1', 'Pod', { spec: template(spec).spec, metadata: { name: 'web', labels: { app: 'web' } } });
export const claim = (rest = {}) => ({
  accessModes: ['ReadWriteOnce'],
  resources: { requests: { storage: '1Gi' } },
  ...rest,
});

const controller =
  (kind: string) =>
  (spec = {}, podSpec = {}) =>
    object('apps/v1', kind, {
      spec: { selector: { matchLabels: { app: 'web' } }, template: template(podSpec), ...spec },
    });

export const deployment = controller('Deployment');
export const replicaSet = controller('ReplicaSet');
export const statefulSet = controller('StatefulSet');
export const daemonSet = controller('DaemonSet');
export const replicationController = (spec = {}) =>
  object('v1', 'ReplicationController', { spec: { template: template(), ...spec } });

const jobSpec = (spec: object, podSpec: object) => ({
  template: template({ restartPolicy: 'Never', ...podSpec }),
  ...spec,
});

export const job = (spec = {}, podSpec = {}) => object('batch/v1', 'Job', { spec: jobSpec(spec, podSpec) });
export const cronJob = (spec = {}, podSpec = {}) =>
  object('batch/v1', 'CronJob', { spec: { schedule: '@daily', jobTemplate: { spec: jobSpec(spec, podSpec) } } });

export const nodeTerm = (term: object) => ({
  affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [term] } } },
});
export const antiAffinity = (term: object) => ({
  affinity: { podAntiAffinity: { [REQUIRED]: [{ topologyKey: 'zone', ...term }] } },
});
export const spread = (...constraints: object[]) => ({
  topologySpreadConstraints: constraints.map((rest) => ({
    maxSkew: 1,
    topologyKey: 'zone',
    whenUnsatisfiable: 'DoNotSchedule',
    ...rest,
  })),
});

/** A name, an object, the fields refused, and the version if it is not 1.34. */
export type Row = [string, object, string[], number?];

export function testRows(rows: Row[]) {
  for (const [name, raw, fields, minor] of rows) test(name, () => expect(refused(raw, minor)).toEqual(fields));
}

export const shapeOf = (raw: unknown) => registeredAdapter(groupKindOf(raw ?? {}))?.shape;
