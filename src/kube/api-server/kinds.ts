import { NAMESPACE, NODE, PRIORITY_CLASS, RUNTIME_CLASS } from './schema/cluster';
import { DAEMON_SET, DEPLOYMENT, REPLICA_SET, REPLICATION_CONTROLLER, STATEFUL_SET } from './schema/controllers';
import { deviceShapeOf } from './schema/devices';
import { CRON_JOB, JOB } from './schema/jobs';
import { KUEUE_KINDS } from './schema/kueue';
import { LIMIT_RANGE } from './schema/limit-range';
import { POD } from './schema/pod';
import { POD_GROUP, POD_GROUP_LIST } from './schema/pod-groups';
import { RESOURCE_QUOTA } from './schema/resource-quota';
import { AUTOSCALER_V1, AUTOSCALER_V2, POD_DISRUPTION_BUDGET, SCALED_OBJECT } from './schema/scaling';
import { CSI_DRIVER, CSI_NODE, PERSISTENT_VOLUME, PERSISTENT_VOLUME_CLAIM, STORAGE_CLASS } from './schema/storage';
import { Shape } from './shape';
import { groupKindOf } from '../objects';
import { GateName } from '../releases';
import { KubeObject } from '../types';

export interface Kind {
  /** The version to use, which is not the object's own if that one is not served. */
  readonly apiVersion: string | undefined;
  readonly shape: Shape;
  readonly isCustom?: boolean;
  /** The feature gate without which it is not served. */
  readonly gate?: GateName;
}

/** Each kind's served versions, the preferred one first. */
const BUILT_IN = new Map<unknown, readonly Kind[]>(
  Object.entries<Record<string, Shape>>({
    Pod: { v1: POD },
    ReplicationController: { v1: REPLICATION_CONTROLLER },
    Node: { v1: NODE },
    Namespace: { v1: NAMESPACE },
    PersistentVolume: { v1: PERSISTENT_VOLUME },
    PersistentVolumeClaim: { v1: PERSISTENT_VOLUME_CLAIM },
    LimitRange: { v1: LIMIT_RANGE },
    ResourceQuota: { v1: RESOURCE_QUOTA },
    Deployment: { 'apps/v1': DEPLOYMENT },
    ReplicaSet: { 'apps/v1': REPLICA_SET },
    StatefulSet: { 'apps/v1': STATEFUL_SET },
    DaemonSet: { 'apps/v1': DAEMON_SET },
    Job: { 'batch/v1': JOB },
    CronJob: { 'batch/v1': CRON_JOB },
    StorageClass: { 'storage.k8s.io/v1': STORAGE_CLASS },
    CSINode: { 'storage.k8s.io/v1': CSI_NODE },
    CSIDriver: { 'storage.k8s.io/v1': CSI_DRIVER },
    PriorityClass: { 'scheduling.k8s.io/v1': PRIORITY_CLASS },
    RuntimeClass: { 'node.k8s.io/v1': RUNTIME_CLASS },
    PodDisruptionBudget: { 'policy/v1': POD_DISRUPTION_BUDGET },
    HorizontalPodAutoscaler: { 'autoscaling/v2': AUTOSCALER_V2, 'autoscaling/v1': AUTOSCALER_V1 },
  }).map(([kind, versions]) => [kind, Object.entries(versions).map(([apiVersion, shape]) => ({ apiVersion, shape }))]),
);

/** Custom resources have these names too, so they go by their group. Whoever reads them judges their versions. */
const OF_POD_GROUPS = new Map([
  ['PodGroup.scheduling.k8s.io', POD_GROUP],
  ['Workload.scheduling.k8s.io', POD_GROUP_LIST],
]);

const CUSTOM = new Map([['ScaledObject.keda.sh', SCALED_OBJECT], ...KUEUE_KINDS]);

/** Undefined for a kind that does not bear on scheduling. The object's fields may still be of any type. */
export function kindOf(object: KubeObject, customShape?: Shape): Kind | undefined {
  if (customShape) return { apiVersion: object.apiVersion, shape: customShape, isCustom: true };
  const versions = BUILT_IN.get(object.kind);
  if (!versions) {
    const ofDevices = deviceShapeOf(object);
    if (ofDevices) return { apiVersion: object.apiVersion, shape: ofDevices };
    const groupKind = groupKindOf(object);
    const ofPodGroups = OF_POD_GROUPS.get(groupKind);
    if (ofPodGroups) return { apiVersion: object.apiVersion, shape: ofPodGroups, gate: 'GenericWorkload' };
    const shape = CUSTOM.get(groupKind);
    return shape && { apiVersion: object.apiVersion, shape, isCustom: true };
  }
  for (const version of versions) {
    if (version.apiVersion === object.apiVersion) return version;
  }
  // A custom resource's group has a dot, so in any other group the built-in kind is meant.
  const groupKind = groupKindOf(object);
  const isCustom =
    groupKind.split('.').length > 2 &&
    groupKind !== groupKindOf({ apiVersion: versions[0].apiVersion, kind: object.kind });
  return isCustom ? undefined : versions[0];
}
