import { Inventory } from './inventory';
import { Remarks } from './remarks';
import { placeholderProblem } from '../kube/names';
import { isGateOn } from '../kube/releases';
import { nodeNamesIn } from '../kube/selectors';
import { StorageObjects } from '../kube/storage';
import { CsiDriver, PersistentVolume, StorageClass } from '../kube/types';
import { UNKNOWN_CLASS } from '../kube/unknown';

/** The class that asks least: every node can reach the volumes that it makes. */
const ANY_CLASS: StorageClass = { metadata: { name: UNKNOWN_CLASS }, provisioner: 'nfs' };

export function readStorage(
  inventory: Inventory,
  mayBeUnseenNode: (name: string) => boolean,
  remarks: Remarks,
): StorageObjects {
  const claims = inventory.accepted('PersistentVolumeClaim');
  const volumes = inventory.accepted<PersistentVolume>('PersistentVolume');
  const classes = inventory.accepted<StorageClass>('StorageClass.storage.k8s.io');
  const requiredDrivers = inventory
    .accepted<CsiDriver>('CSIDriver.storage.k8s.io')
    .filter(
      ({ object }) => object.spec?.preventPodSchedulingIfMissing && isGateOn('VolumeLimitScaling', inventory.release),
    );
  return {
    claims: new Map(claims.map(({ namespace, name, object }) => [`${namespace}/${name}`, object])),
    volumes: new Map(
      volumes.map(({ name, object, index }) => [name, withReachableNode(object, index, mayBeUnseenNode, remarks)]),
    ),
    classes: new Map([
      ...classes.map(({ name, object, index }) => [name, withFilledTopology(object, index, remarks)] as const),
      ...(inventory.hasPlaceholders ? [[UNKNOWN_CLASS, ANY_CLASS] as const] : []),
    ]),
    csiNodes: inventory.byName('CSINode.storage.k8s.io'),
    requiredDrivers: new Set(requiredDrivers.map(({ name }) => name)),
  };
}

/** A local volume on a node that is not declared is taken to be within reach, since no modelled node has that name. */
function withReachableNode(
  volume: PersistentVolume,
  index: number,
  mayBeUnseenNode: (name: string) => boolean,
  remarks: Remarks,
): PersistentVolume {
  const unseen = nodeNamesIn(volume.spec?.nodeAffinity?.required).find(mayBeUnseenNode);
  if (unseen === undefined) return volume;
  remarks.unverified.push({
    index,
    field: 'spec.nodeAffinity',
    message: `PersistentVolume ${volume.metadata?.name} is on the node ${unseen}, which is not declared. It is assumed to be within reach.`,
  });
  return { ...volume, spec: { ...volume.spec, nodeAffinity: undefined } };
}

/** The API server takes any text as a StorageClass's zone, so a placeholder there would only show as pods that cannot land. */
function withFilledTopology(storageClass: StorageClass, index: number, remarks: Remarks): StorageClass {
  const unfilled = (storageClass.allowedTopologies ?? [])
    .flatMap(({ matchLabelExpressions = [] }) => matchLabelExpressions.flatMap(({ values = [] }) => values))
    .map(placeholderProblem)
    .find(Boolean);
  if (!unfilled) return storageClass;
  remarks.unverified.push({
    index,
    field: 'allowedTopologies',
    message: `allowedTopologies ${unfilled}. Its volumes are assumed to be allowed anywhere.`,
  });
  return { ...storageClass, allowedTopologies: undefined };
}
