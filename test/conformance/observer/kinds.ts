import { Manifest, namespaceOf } from '../case';

const CORE = '/api/v1';
const APPS = '/apis/apps/v1';
const STORAGE = '/apis/storage.k8s.io/v1';
const DEVICES = '/apis/resource.k8s.io/v1';

const CLUSTER_WIDE: Record<string, [api: string, plural: string]> = {
  Namespace: [CORE, 'namespaces'],
  Node: [CORE, 'nodes'],
  PersistentVolume: [CORE, 'persistentvolumes'],
  PriorityClass: ['/apis/scheduling.k8s.io/v1', 'priorityclasses'],
  RuntimeClass: ['/apis/node.k8s.io/v1', 'runtimeclasses'],
  StorageClass: [STORAGE, 'storageclasses'],
  CSIDriver: [STORAGE, 'csidrivers'],
  CSINode: [STORAGE, 'csinodes'],
  DeviceClass: [DEVICES, 'deviceclasses'],
  ResourceSlice: [DEVICES, 'resourceslices'],
};

const NAMESPACED: typeof CLUSTER_WIDE = {
  LimitRange: [CORE, 'limitranges'],
  ResourceQuota: [CORE, 'resourcequotas'],
  PersistentVolumeClaim: [CORE, 'persistentvolumeclaims'],
  ResourceClaim: [DEVICES, 'resourceclaims'],
  ResourceClaimTemplate: [DEVICES, 'resourceclaimtemplates'],
  PodDisruptionBudget: ['/apis/policy/v1', 'poddisruptionbudgets'],
  PodGroup: ['/apis/scheduling.k8s.io/v1beta1', 'podgroups'],
  Workload: ['/apis/scheduling.k8s.io/v1beta1', 'workloads'],
  ControllerRevision: [APPS, 'controllerrevisions'],
  CronJob: ['/apis/batch/v1', 'cronjobs'],
  Job: ['/apis/batch/v1', 'jobs'],
  Deployment: [APPS, 'deployments'],
  StatefulSet: [APPS, 'statefulsets'],
  DaemonSet: [APPS, 'daemonsets'],
  ReplicaSet: [APPS, 'replicasets'],
  ReplicationController: [CORE, 'replicationcontrollers'],
  Pod: [CORE, 'pods'],
};

/** The kinds that are applied. None of them makes the API server call out. */
export const KINDS = Object.keys({ ...CLUSTER_WIDE, ...NAMESPACED });

export const CONTROLLER_KINDS = [
  'CronJob',
  'Job',
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
];

const isNamespaced = (kind: string): boolean => Object.hasOwn(NAMESPACED, kind);

export const isBoundPod = (object: Manifest): boolean => object.kind === 'Pod' && Boolean(object.spec?.nodeName);

export const isWorkload = (object: Manifest): boolean =>
  CONTROLLER_KINDS.includes(object.kind) || (object.kind === 'Pod' && !isBoundPod(object));

export function collectionPath(kind: string, namespace?: string): string {
  const [api, plural] = CLUSTER_WIDE[kind] ?? NAMESPACED[kind];
  return namespace && isNamespaced(kind) ? `${api}/namespaces/${namespace}/${plural}` : `${api}/${plural}`;
}

export const pathOf = (object: Manifest): string =>
  `${collectionPath(object.kind, namespaceOf(object))}/${object.metadata.name}`;
