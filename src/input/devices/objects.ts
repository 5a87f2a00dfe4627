import { deviceShapeOf } from '../../kube/api-server/schema/devices';
import { DEVICE_GROUP } from '../../kube/devices';
import { KubeObject } from '../../kube/types';
import { Entry, Inventory } from '../inventory';
import { Remarks } from '../remarks';

/** The accepted objects of one kind of `resource.k8s.io`. One in a version that is not read is remarked on. */
export function readDeviceObjects<T extends KubeObject>(
  inventory: Inventory,
  kind: string,
  remarks: Remarks,
): Entry<T>[] {
  return inventory.accepted<T>(`${kind}.${DEVICE_GROUP}`).filter(({ object, index }) => {
    if (deviceShapeOf(object)) return true;
    const message = `A ${kind} of ${object.apiVersion} is not read. Use ${DEVICE_GROUP}/v1.`;
    remarks.unverified.push({ index, field: 'apiVersion', message });
    return false;
  });
}
