import { ARCH_LABEL, HOSTNAME_LABEL, OS_LABEL, ZONE_LABEL } from '../../../src/kube/labels';
import { Manifest, Setup } from '../case';
import { Random } from '../random';

/** Makes one case. It may leave fields undefined. */
export type Family = (random: Random, minor: number) => Setup;

export const ZONES = ['a', 'b', 'c'];
export const GPU = 'nvidia.com/gpu';

export interface NodeProps {
  zone?: string;
  labels?: Manifest;
  room?: Manifest;
  taints?: Manifest[];
  cordoned?: boolean;
}

export function node(name: string, { zone, labels, room, taints = [], cordoned }: NodeProps = {}): Manifest {
  const allocatable = { cpu: '4', memory: '8Gi', pods: '20', ...room };
  const all = cordoned ? [...taints, { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] : taints;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: { [HOSTNAME_LABEL]: name, [OS_LABEL]: 'linux', [ARCH_LABEL]: 'amd64', [ZONE_LABEL]: zone, ...labels },
    },
    spec: { taints: all.length > 0 ? all : undefined, unschedulable: cordoned || undefined },
    status: { capacity: allocatable, allocatable },
  };
}

/** Nodes `n0`, `n1`, …, dealt over the first `zones` zones. */
export function nodes(count: number, zones: number, props: (index: number) => NodeProps = () => ({})): Manifest[] {
  return Array.from({ length: count }, (_, index) =>
    node(`n${index}`, { zone: ZONES[index % zones], ...props(index) }),
  );
}

export const nameOf = (object: Manifest): string => object.metadata.name;

export const container = (fields: Manifest = {}, name = 'main'): Manifest => ({ name, image: 'app', ...fields });

/** The part of a pod spec that asks for these resources. */
export const asking = (requests: Manifest, limits?: Manifest): Manifest => ({
  containers: [container({ resources: { requests, limits } })],
});

export const onHostPort = (port: number): Manifest => ({
  containers: [container({ ports: [{ containerPort: port, hostPort: port }] })],
});

export const appIs = (app: string): Manifest => ({ matchLabels: { app } });

export const required = (terms: Manifest): Manifest => ({ requiredDuringSchedulingIgnoredDuringExecution: terms });

export const preferred = (terms: Manifest[]): Manifest => ({ preferredDuringSchedulingIgnoredDuringExecution: terms });

export function apartFrom(app: string, topologyKey: string, fields?: Manifest): Manifest {
  return { affinity: { podAntiAffinity: required([{ topologyKey, labelSelector: appIs(app), ...fields }]) } };
}

export function nextTo(app: string, topologyKey: string): Manifest {
  return { affinity: { podAffinity: required([{ topologyKey, labelSelector: appIs(app) }]) } };
}

export function spreadOver(app: string, topologyKey: string, fields?: Manifest): Manifest {
  return {
    topologySpreadConstraints: [
      { maxSkew: 1, topologyKey, whenUnsatisfiable: 'DoNotSchedule', labelSelector: appIs(app), ...fields },
    ],
  };
}

export function pod(name: string, spec: Manifest = {}, metadata: Manifest = {}): Manifest {
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, labels: { app: name }, ...metadata },
    spec: { containers: [container()], ...spec },
  };
}

/** It tolerates every taint, so that none evicts it. */
export function boundPod(name: string, nodeName: string, spec: Manifest = {}, metadata: Manifest = {}): Manifest {
  return pod(name, { nodeName, tolerations: [{ operator: 'Exists' }], ...spec }, metadata);
}

/** A workload of any kind, whose pods have the label `app=<name>`. `fields` go into the controller's spec. */
export function workload(
  kind: string,
  name: string,
  replicas: number,
  podSpec: Manifest = {},
  fields: Manifest = {},
): Manifest {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [container()], ...podSpec } };
  const job = {
    parallelism: replicas,
    template: { ...template, spec: { restartPolicy: 'Never', ...template.spec } },
    ...fields,
  };
  const object = (apiVersion: string, spec: Manifest) => ({ apiVersion, kind, metadata: { name }, spec });
  switch (kind) {
    case 'Pod':
      return pod(name, podSpec);
    case 'Job':
      return object('batch/v1', job);
    case 'CronJob':
      return object('batch/v1', { schedule: '0 0 * * *', jobTemplate: { spec: job } });
    case 'ReplicationController':
      return object('v1', { replicas, selector: labels, template, ...fields });
    case 'DaemonSet':
      return object('apps/v1', { selector: appIs(name), template, ...fields });
    case 'StatefulSet':
      return object('apps/v1', { replicas, serviceName: name, selector: appIs(name), template, ...fields });
    default:
      return object('apps/v1', { replicas, selector: appIs(name), template, ...fields });
  }
}

const API_VERSIONS: Record<string, string> = {
  CSIDriver: 'storage.k8s.io/v1',
  PodGroup: 'scheduling.k8s.io/v1beta1',
  CSINode: 'storage.k8s.io/v1',
  StorageClass: 'storage.k8s.io/v1',
  PodDisruptionBudget: 'policy/v1',
  PriorityClass: 'scheduling.k8s.io/v1',
  RuntimeClass: 'node.k8s.io/v1',
};

export function resource(kind: string, name: string, fields: Manifest = {}): Manifest {
  return { apiVersion: API_VERSIONS[kind] ?? 'v1', kind, ...fields, metadata: { name, ...fields.metadata } };
}
