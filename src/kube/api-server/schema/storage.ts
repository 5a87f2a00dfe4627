import {
  allowingEmpty,
  COUNT,
  distinct,
  DNS_SUBDOMAIN,
  keyProblem,
  LABEL_KEY,
  subdomainProblem,
  textWith,
  uniqueBy,
} from './common';
import { clusterObject, namespacedObject, STATUS } from './metadata';
import { QUANTITIES } from './resources';
import { NODE_SELECTOR } from './selectors';
import { ACCESS_MODES, checkStorage, CLAIM_SPEC, SHARED_SOURCES, VOLUME_MODE } from './volumes';
import { GATES, SINCE } from '../../releases';
import { PersistentVolume, StorageClass } from '../../types';
import {
  BOOLEAN,
  essential,
  gated,
  listOf,
  mapOf,
  oneOf,
  OPAQUE,
  opaque,
  openStruct,
  required,
  STRING,
  struct,
  versioned,
} from '../shape';
import { quote } from '../wording';

export const PERSISTENT_VOLUME_CLAIM = namespacedObject({ spec: required(CLAIM_SPEC), ...STATUS });

const DRIVER_NAME = textWith(
  allowingEmpty((name) => (name.length > 63 ? 'must be at most 63 characters' : subdomainProblem(name.toLowerCase()))),
);

const SOURCES = [...Object.keys(SHARED_SOURCES), 'local'];

const VOLUME_SPEC = struct<NonNullable<PersistentVolume['spec']>>(
  {
    ...SHARED_SOURCES,
    ...opaque('local mountOptions persistentVolumeReclaimPolicy'),
    capacity: QUANTITIES,
    accessModes: ACCESS_MODES,
    storageClassName: DNS_SUBDOMAIN,
    volumeMode: VOLUME_MODE,
    claimRef: struct({ namespace: STRING, name: STRING, ...opaque('apiVersion kind uid resourceVersion fieldPath') }),
    nodeAffinity: struct({ required: required(NODE_SELECTOR) }),
    csi: openStruct({ driver: required(DRIVER_NAME) }),
    volumeAttributesClassName: versioned(OPAQUE, { added: GATES.VolumeAttributesClass.added }),
  },
  (spec, at) => {
    checkStorage(spec.capacity?.storage, 'capacity[storage]', at);
    for (const name in spec.capacity) {
      if (name !== 'storage') at.refuse(`capacity[${name}]`, 'is not allowed: a volume has only storage');
    }
    const [source, second] = SOURCES.filter((name) => name in spec);
    if (!source) at.refuse('', 'needs a source, such as csi, local, nfs or hostPath');
    if (second) at.refuse(second, `is not allowed beside ${source}: a volume has one source`);
    if (source === 'local' && !spec.nodeAffinity) {
      at.refuse('nodeAffinity', 'is required for a local volume, to say which node has it');
    }
  },
);

export const PERSISTENT_VOLUME = clusterObject({ spec: required(VOLUME_SPEC), status: openStruct({ phase: STRING }) });

const TOPOLOGY_REQUIREMENT = struct({
  key: essential(LABEL_KEY),
  values: required(listOf(STRING, distinct<string>(quote))),
});

function formatTopology({
  matchLabelExpressions = [],
}: NonNullable<StorageClass['allowedTopologies']>[number]): string {
  return matchLabelExpressions
    .map(({ key, values = [] }) => `${key} in (${[...values].sort().join(', ')})`)
    .sort()
    .join(',');
}

export const STORAGE_CLASS = clusterObject({
  provisioner: required(textWith(allowingEmpty((name) => keyProblem(name.toLowerCase())))),
  volumeBindingMode: oneOf('Immediate', 'WaitForFirstConsumer'),
  parameters: mapOf(STRING),
  allowedTopologies: listOf(
    struct({ matchLabelExpressions: required(listOf(TOPOLOGY_REQUIREMENT, uniqueBy('key'))) }),
    distinct(formatTopology),
  ),
  ...opaque('allowVolumeExpansion mountOptions reclaimPolicy'),
});

const INSTALLED_DRIVER = struct({
  name: essential(DRIVER_NAME),
  nodeID: required(STRING),
  allocatable: struct({ count: COUNT }),
  topologyKeys: OPAQUE,
});

export const CSI_NODE = clusterObject({
  spec: struct({ drivers: listOf(INSTALLED_DRIVER, uniqueBy('name')) }),
  status: versioned(OPAQUE, { added: SINCE.csiNodeStatus }),
});

export const CSI_DRIVER = clusterObject(
  {
    spec: openStruct({
      preventPodSchedulingIfMissing: versioned(gated('VolumeLimitScaling', BOOLEAN), {
        added: SINCE.csiDriverCanBeRequired,
      }),
    }),
  },
  undefined,
  (name) => subdomainProblem(name.toLowerCase()),
);
