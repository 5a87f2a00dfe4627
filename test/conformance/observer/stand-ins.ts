import { collectionPath, pathOf } from './kinds';
import { isTerminating } from './pods';
import { ZONE_LABEL } from '../../../src/kube/labels';
import { Manifest } from '../case';
import { Client } from '../control-plane/client';

/** The object is gone, or has been replaced by another of its name. */
export const OVERTAKEN = [404, 409];

export const selectedNodeOf = (claim: Manifest): string | undefined =>
  claim.metadata.annotations?.['volume.kubernetes.io/selected-node'];

export async function forceDelete(api: Client, object: Manifest): Promise<void> {
  await api.must(
    'DELETE',
    pathOf(object),
    { gracePeriodSeconds: 0, preconditions: { uid: object.metadata.uid } },
    OVERTAKEN,
  );
}

/** Tells whether the eviction API let the pod go. */
export async function tryToEvict(api: Client, pod: Manifest): Promise<boolean> {
  const { name, uid } = pod.metadata;
  const eviction = {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { name },
    deleteOptions: { preconditions: { uid } },
  };
  // 429: a budget allows no disruption now. 500: the pod has two budgets.
  const { code } = await api.must('POST', `${pathOf(pod)}/eviction`, eviction, [...OVERTAKEN, 429, 500]);
  return code !== 429 && code !== 500;
}

export async function setReady(api: Client, pod: Manifest, ready: boolean): Promise<void> {
  const conditions = [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: '2020-01-01T00:00:00Z' }];
  const patch = { metadata: { uid: pod.metadata.uid }, status: { phase: 'Running', conditions } };
  await api.must('PATCH', `${pathOf(pod)}/status`, patch, [...OVERTAKEN, 422]);
}

/** A kubelet whose containers start and stop at once. */
export async function actAsKubelet(api: Client, pod: Manifest): Promise<void> {
  if (isTerminating(pod)) await forceDelete(api, pod);
  else if (pod.status.phase === 'Pending') await setReady(api, pod, true);
}

/** A CSI provisioner of zonal disks: it makes the volume in the zone of the node that the scheduler chose. */
export async function actAsProvisioner(api: Client, claim: Manifest, node: Manifest): Promise<void> {
  const { name, namespace, uid, annotations } = claim.metadata;
  const driver = annotations['volume.kubernetes.io/storage-provisioner'];
  if (!driver || claim.spec.volumeName) return;
  const zone = node.metadata.labels?.[ZONE_LABEL];
  const inZone = { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE_LABEL, operator: 'In', values: [zone] }] }] };
  await api.must(
    'POST',
    collectionPath('PersistentVolume'),
    {
      metadata: { name: `pvc-${uid}` },
      spec: {
        capacity: claim.spec.resources.requests,
        accessModes: claim.spec.accessModes,
        storageClassName: claim.spec.storageClassName,
        claimRef: { name, namespace, uid },
        csi: { driver, volumeHandle: uid },
        nodeAffinity: zone && { required: inZone },
      },
    },
    [409],
  );
}
