import { HOSTNAME_LABEL, own } from './labels';
import { newestFirst } from './objects';
import { amountOf } from './quantity';
import { selects } from './selectors';
import { ClaimSpec, CsiNode, NodeSelector, PersistentVolume, PersistentVolumeClaim, StorageClass } from './types';

/** The storage objects of a cluster. Claims are keyed `namespace/name`, the rest by name. */
export interface StorageObjects {
  readonly claims: ReadonlyMap<string, PersistentVolumeClaim>;
  readonly volumes: ReadonlyMap<string, PersistentVolume>;
  readonly classes: ReadonlyMap<string, StorageClass>;
  readonly csiNodes: ReadonlyMap<string, CsiNode>;
  /** The CSI drivers that keep a pod off the nodes where they are not installed. */
  readonly requiredDrivers: ReadonlySet<string>;
}

const NO_PROVISIONER = 'kubernetes.io/no-provisioner';
const DEFAULT_CLASS_ANNOTATIONS = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/**
 * A claim's class: its own, else the newest default one. Empty if it asks for none, undefined if there is no default
 * to give it.
 */
export function classNameOf(claim: ClaimSpec, classes: StorageObjects['classes']): string | undefined {
  if (claim.storageClassName !== undefined) return claim.storageClassName;
  const isDefault = ({ metadata }: StorageClass) =>
    DEFAULT_CLASS_ANNOTATIONS.some((key) => own(metadata?.annotations, key) === 'true');
  return newestFirst([...classes.values()].filter(isDefault))[0]?.metadata?.name;
}

export function waitsForConsumer(storageClass: StorageClass | undefined): boolean {
  return storageClass?.volumeBindingMode === 'WaitForFirstConsumer';
}

export function provisions(storageClass: StorageClass | undefined): boolean {
  return storageClass !== undefined && storageClass.provisioner !== NO_PROVISIONER;
}

export function allowedTopologiesOf(storageClass: StorageClass | undefined): NodeSelector | undefined {
  const nodeSelectorTerms = storageClass?.allowedTopologies?.map(({ matchLabelExpressions = [] }) => ({
    matchExpressions: matchLabelExpressions.map(({ key, values }) => ({ key, operator: 'In', values })),
  }));
  return nodeSelectorTerms?.length ? { nodeSelectorTerms } : undefined;
}

/**
 * From where a new volume can be reached. No object says so, so this goes by the provisioner; a disk is taken to be
 * zonal.
 */
export function reachOf(
  claim: ClaimSpec,
  { provisioner = '', parameters = {} }: StorageClass,
): 'node' | 'zone' | 'cluster' {
  if (/local|topolvm|hostpath|zfs/i.test(provisioner)) return 'node';
  const isShared =
    claim.accessModes?.includes('ReadWriteMany') || /efs|nfs|file|smb|ceph|longhorn|s3|blob|gcsfuse/i.test(provisioner);
  const isReplicated = Object.values(parameters).some((value) => /^regional-pd$|_ZRS$|high-availability$/i.test(value));
  return isShared || isReplicated ? 'cluster' : 'zone';
}

export function sizeOf(volume: PersistentVolume): number {
  return amountOf('storage', volume.spec?.capacity?.storage);
}

/**
 * Whether the volume is large enough and of the right modes. Class and selector apply only where the claim has a
 * choice.
 */
export function volumeSuits(volume: PersistentVolume, claim: ClaimSpec): boolean {
  return (
    sizeOf(volume) >= amountOf('storage', claim.resources?.requests?.storage) &&
    (volume.spec?.volumeMode ?? 'Filesystem') === (claim.volumeMode ?? 'Filesystem') &&
    (claim.accessModes ?? []).every((mode) => volume.spec?.accessModes?.includes(mode))
  );
}

export function claimSelects(claim: ClaimSpec, volume: PersistentVolume): boolean {
  return claim.selector === undefined || selects(claim.selector, volume.metadata?.labels ?? {});
}

export function isOnOneNode(volume: PersistentVolume | undefined): boolean {
  const [term, other] = volume?.spec?.nodeAffinity?.required?.nodeSelectorTerms ?? [];
  const names = [
    ...(term?.matchExpressions?.filter(({ key }) => key === HOSTNAME_LABEL) ?? []),
    ...(term?.matchFields ?? []),
  ];
  return !other && names.some(({ operator, values }) => operator === 'In' && values?.length === 1);
}
