import { DNS_LABEL, DNS_SUBDOMAIN, uniqueBy } from './common';
import { eachContainer } from './containers';
import { METADATA_FIELDS } from './metadata';
import { QUANTITIES } from './resources';
import { LABEL_SELECTOR } from './selectors';
import { isKnown, parseMilli } from '../../quantity';
import { GATES, SINCE } from '../../releases';
import { ClaimSpec, Container, ObjectMeta, PersistentVolumeClaim, PodSpec, Quantity, Volume } from '../../types';
import {
  BOOLEAN,
  checked,
  gated,
  listOf,
  oneOf,
  OPAQUE,
  opaque,
  QUANTITY,
  required,
  STRING,
  struct,
  versioned,
} from '../shape';
import { Site } from '../site';
import { didYouMean, quote } from '../wording';

export const ACCESS_MODES = required(
  listOf<string>(oneOf('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod'), (modes, at) => {
    if (modes.includes('ReadWriteOncePod') && modes.some((mode) => mode !== 'ReadWriteOncePod')) {
      at.refuse('', 'ReadWriteOncePod must be the only access mode');
    }
  }),
);

export const VOLUME_MODE = oneOf('Filesystem', 'Block');

export function checkStorage(storage: Quantity | undefined, field: string, at: Site): void {
  if (storage === undefined) {
    at.refuse(field, 'is required, such as "10Gi"');
  } else if (isKnown(storage) && parseMilli(storage)! <= 0n) {
    at.refuse(field, `${quote(storage)} is not allowed: must be more than 0`);
  }
}

export const CLAIM_SPEC = struct<ClaimSpec>(
  {
    accessModes: ACCESS_MODES,
    storageClassName: DNS_SUBDOMAIN,
    volumeName: STRING,
    volumeMode: VOLUME_MODE,
    selector: LABEL_SELECTOR,
    resources: struct({
      requests: QUANTITIES,
      limits: QUANTITIES,
      claims: versioned(OPAQUE, { removed: SINCE.volumeResourcesHaveNoClaims }),
    }),
    volumeAttributesClassName: versioned(STRING, { added: GATES.VolumeAttributesClass.added }),
    ...opaque('dataSource dataSourceRef'),
  },
  ({ resources }, at) => checkStorage(resources?.requests?.storage, 'resources.requests[storage]', at),
);

const EPHEMERAL_METADATA = struct<ObjectMeta>(METADATA_FIELDS, (metadata, at) => {
  for (const field of ['name', 'generateName', 'namespace', 'uid'] as const) {
    if (metadata[field]) {
      at.refuse(
        field,
        'is not allowed: the claim is named after its pod and volume, and takes only labels and annotations',
      );
    }
  }
});

/** The sources that both a pod's volume and a PersistentVolume can have. */
export const SHARED_SOURCES =
  opaque(`awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker gcePersistentDisk glusterfs
  hostPath iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume`);

const SIZE_LIMIT = checked<Quantity>(QUANTITY, (size, at) => {
  if (parseMilli(size)! < 0n) at.refuse('', `${quote(size)} is not allowed: must not be negative`);
});

const VOLUME = struct<Volume>(
  {
    ...SHARED_SOURCES,
    ...opaque('configMap downwardAPI gitRepo projected secret'),
    name: required(DNS_LABEL),
    persistentVolumeClaim: struct({ claimName: required(STRING), readOnly: BOOLEAN }),
    ephemeral: struct({
      volumeClaimTemplate: required(struct({ metadata: EPHEMERAL_METADATA, spec: required(CLAIM_SPEC) })),
    }),
    emptyDir: struct({ medium: STRING, sizeLimit: SIZE_LIMIT, mode: gated('EmptyDirVolumeMode', OPAQUE) }),
    hostPath: struct({ path: required(STRING), type: STRING }),
    image: versioned(OPAQUE, { added: GATES.ImageVolume.added }),
  },
  (volume, at) => {
    let first: string | undefined;
    for (const source in volume) {
      // An image source is behind a feature gate, and is dropped before this is checked.
      if (source === 'name' || source === 'image') continue;
      if (first) at.refuse(source, `is not allowed beside ${first}: a volume has one source`);
      first ??= source;
    }
  },
);

export const VOLUMES = listOf(VOLUME, uniqueBy('name'));

interface MountingContainer extends Container {
  readonly volumeMounts?: readonly { readonly name?: string }[];
}

/** `claimTemplates` are a StatefulSet's, each of which becomes a volume. */
export function checkMounts(
  spec: PodSpec,
  claimTemplates: readonly PersistentVolumeClaim[] | undefined,
  at: Site,
): void {
  eachContainer(spec, at, ({ volumeMounts }: MountingContainer, list, index) =>
    volumeMounts?.forEach(({ name }, mountIndex) => {
      if (
        !name ||
        spec.volumes?.some((volume) => volume.name === name) ||
        claimTemplates?.some(({ metadata }) => metadata?.name === name)
      ) {
        return;
      }
      const names = [...(spec.volumes ?? []), ...(claimTemplates?.map(({ metadata }) => metadata) ?? [])].map(
        (volume) => volume?.name ?? '',
      );
      at.refuse(
        `${list}[${index}].volumeMounts[${mountIndex}].name`,
        `the pod has no volume named ${quote(name)}${didYouMean(name, names)}`,
      );
    }),
  );
}
