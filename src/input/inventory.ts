import { sourceKindOf } from './cluster/sources';
import { excusing } from './placeholders/excuse';
import { Placeholder, placeholdersIn } from './placeholders/find';
import { withoutPlaceholders } from './placeholders/replace';
import { Remarks } from './remarks';
import { Decoded, decodeObject, decodeSnapshot } from '../kube/api-server';
import { kindOf } from '../kube/api-server/kinds';
import { isStruct } from '../kube/api-server/values';
import { compareText, groupBy, memo } from '../kube/collections';
import { DEVICE_GROUP } from '../kube/devices';
import { KUEUE_GROUP } from '../kube/kueue';
import { kindMeant } from '../kube/misspelt-kind';
import { groupKindOf, valueAt } from '../kube/objects';
import { GateName, Release } from '../kube/releases';
import { KubeObject } from '../kube/types';
import { KindAdapter } from '../workloads/adapter';
import { isOperatorKind, Reading, readingOf, versionProblem } from '../workloads/registry';

/** One input object, made safe to read. */
export interface Entry<T extends KubeObject = KubeObject> {
  readonly index: number;
  readonly groupKind: string;
  readonly name: string;
  /** Meaningless for a kind that has none. */
  readonly namespace: string;
  readonly object: T;
  /** As it is written, and so not safe to read. */
  readonly raw: unknown;
  /** Undefined if it is not known to hold pods, or has an API version that its adapter does not read. */
  readonly adapter?: KindAdapter;
  /** Its adapter goes by paths that a user gave. */
  readonly isDescribed: boolean;
  /** It was read from a cluster, not written for one. */
  readonly snapshot: boolean;
  /** The API server refuses it. */
  readonly rejected: boolean;
  /** The API server takes it, but refuses the Pods that it makes. */
  readonly podsRejected: boolean;
  /** The fields whose values in `object` only stand in for those that are filled in later. */
  readonly placeholders: readonly Placeholder[];
  /** It is rejected only for want of such a value. */
  readonly isLeftOut: boolean;
}

export interface InventoryOptions extends Release {
  readonly defaultNamespace: string;
  /** By kind and API group. */
  readonly describedKinds: ReadonlyMap<string, KindAdapter>;
}

/** An object before it is judged. Those from a cluster are read first, since they show which gates the others meet. */
interface Arrival {
  readonly raw: unknown;
  readonly index: number;
  readonly reading?: Reading;
  /** What a cluster holds, if it was read from one. */
  readonly stored?: KubeObject;
}

export const CLUSTER_SCOPED = new Set([
  'Node',
  'Namespace',
  'PersistentVolume',
  'StorageClass.storage.k8s.io',
  'CSINode.storage.k8s.io',
  'CSIDriver.storage.k8s.io',
  'PriorityClass.scheduling.k8s.io',
  'RuntimeClass.node.k8s.io',
  ...['DeviceClass', 'DeviceTaintRule', 'ResourceSlice'].map((kind) => `${kind}.${DEVICE_GROUP}`),
  ...['ClusterQueue', 'Cohort', 'ResourceFlavor', 'AdmissionCheck'].map((kind) => `${kind}.${KUEUE_GROUP}`),
]);

/** The input's objects by kind: decoded, each once, and in an order that does not depend on the input's. */
export class Inventory {
  public readonly entries: readonly Entry[];
  /** With the gates that are declared, and those that objects from the cluster show to be on. */
  public readonly release: Release;
  public readonly hasPlaceholders: boolean;
  private readonly namespacesByKind = new Map<string, Map<string, Entry[]>>();
  private readonly sortedByKind = new Map<string, Entry[]>();
  private readonly byKind: ReadonlyMap<string, Entry[]>;
  private byIndex?: ReadonlyMap<number | undefined, Entry>;

  constructor(objects: readonly unknown[], options: InventoryOptions, remarks: Remarks) {
    const gatesShown = new Set<GateName>();
    const arrivals = objects.map((raw, index): Arrival => {
      const reading = usableReading(raw ?? {}, index, options, remarks);
      const adapter = reading?.adapter;
      const stored = isSnapshot(raw, adapter) ? decodeSnapshot(raw, adapter?.shape, gatesShown) : undefined;
      return { raw, index, reading, stored };
    });
    const shown = Object.fromEntries(Array.from(gatesShown, (name) => [name, true]));
    this.release = { minor: options.minor, featureGates: { ...shown, ...options.featureGates } };

    const byIdentity = new Map<string, Entry>();
    arrivals.forEach((arrival, index) => {
      const entry = entryFor(arrival, this.release, options.defaultNamespace, remarks);
      const { groupKind, namespace, name, object } = entry;
      const identity = `${groupKind}/${CLUSTER_SCOPED.has(groupKind) ? '' : namespace}/${name}${object.metadata?.name ? '' : `/${index}`}`;
      const earlier = byIdentity.get(identity);
      if (earlier && !earlier.snapshot && !entry.snapshot) {
        remarks.duplicates.push({
          index,
          message: `${object.kind} ${name} is defined twice. The later definition is the one that is checked.`,
        });
      }
      // A manifest replaces the running object that it is about to be applied over.
      if (!earlier || earlier.snapshot || !entry.snapshot) byIdentity.set(identity, entry);
    });
    this.entries = [...byIdentity.values()];
    this.hasPlaceholders = this.entries.some(({ placeholders }) => placeholders.length > 0);
    this.byKind = groupBy(this.entries, ({ groupKind }) => groupKind);
  }

  /** By its place in the input. An object that a later one replaces has none. */
  public at(index: number | undefined): Entry | undefined {
    this.byIndex ??= new Map(this.entries.map((entry) => [entry.index, entry]));
    return this.byIndex.get(index);
  }

  /** By namespace and name. It includes those that the API server refuses. */
  public all<T extends KubeObject>(groupKind: string): readonly Entry<T>[] {
    return memo(this.sortedByKind, groupKind, () =>
      (this.byKind.get(groupKind) ?? []).sort(
        (left, right) => compareText(left.namespace, right.namespace) || compareText(left.name, right.name),
      ),
    ) as Entry<T>[];
  }

  public accepted<T extends KubeObject>(groupKind: string): Entry<T>[] {
    return this.all<T>(groupKind).filter(({ rejected }) => !rejected);
  }

  public byName<T extends KubeObject>(groupKind: string): Map<string, T> {
    return new Map(this.accepted<T>(groupKind).map(({ name, object }) => [name, object]));
  }

  public byNamespace<T extends KubeObject>(groupKind: string): Map<string, Entry<T>[]> {
    const grouped = memo(this.namespacesByKind, groupKind, () =>
      groupBy(this.accepted(groupKind), ({ namespace }) => namespace),
    );
    return grouped as Map<string, Entry<T>[]>;
  }
}

/** `Kind/namespace/name`, or `Kind/name` for an object that is in no namespace. */
export function objectIdOf(raw: unknown, defaultNamespace: string): string {
  const { kind, metadata } = decodeSnapshot(raw);
  const isNamespaced = !CLUSTER_SCOPED.has(groupKindOf(raw ?? {})) && sourceKindOf(raw) === undefined;
  return [kind, ...(isNamespaced ? [metadata?.namespace || defaultNamespace] : []), nameOf(metadata)].join('/');
}

function nameOf(metadata: KubeObject['metadata']): string {
  return metadata?.name || metadata?.generateName || '(unnamed)';
}

function entryFor(
  { raw, index, reading, stored }: Arrival,
  release: Release,
  defaultNamespace: string,
  remarks: Remarks,
): Entry {
  const { adapter, source } = reading ?? {};
  const placeholders = !stored && (adapter || isJudged(raw)) ? placeholdersIn(raw) : [];
  const decoded = stored
    ? { object: stored, errors: [], podErrors: [], dropped: [] }
    : decodeObject(withoutPlaceholders(raw, placeholders), release, adapter?.shape);
  const excused = excusing(placeholders, decoded, index, remarks);
  remarkOn(excused, index, release, remarks);
  const { object, errors, podErrors } = decoded;
  const meant = kindMeant(object.apiVersion ?? '', object.kind ?? '');
  if (meant) {
    remarks.invalid.push({
      index,
      field: 'kind',
      message: `${object.apiVersion} has no kind ${JSON.stringify(object.kind)}. Write ${meant}.`,
    });
  }
  return {
    index,
    groupKind: groupKindOf(object),
    name: nameOf(object.metadata),
    namespace: object.metadata?.namespace || defaultNamespace,
    object,
    raw,
    adapter,
    isDescribed: source === 'annotated' || source === 'described',
    snapshot: stored !== undefined,
    rejected: errors.length > 0,
    podsRejected: podErrors.length > 0,
    placeholders,
    isLeftOut: errors.length > 0 && excused.errors.length === 0,
  };
}

function isJudged(raw: unknown): boolean {
  return isStruct(raw) && (kindOf(raw) !== undefined || sourceKindOf(raw) === 'karpenter');
}

function usableReading(
  raw: KubeObject,
  index: number,
  { describedKinds }: InventoryOptions,
  { unverified }: Remarks,
): Reading | undefined {
  const reading = readingOf(raw, describedKinds);
  if (!reading) return undefined;
  const problem = versionProblem(raw, reading.adapter);
  if (problem) {
    unverified.push({ index, field: 'apiVersion', message: `${problem}, so its pods are not placed.` });
    return undefined;
  }
  if (reading.source !== 'operator' && isOperatorKind(groupKindOf(raw))) {
    unverified.push({
      index,
      message: `It is read by the paths that were given for it. Without them, the library's own adapter for ${raw.kind} would check all the pods that its operator makes.`,
    });
  }
  return reading;
}

export function remarkOn(
  { errors, podErrors, dropped, unread = [] }: Decoded<unknown>,
  index: number,
  { minor }: Release,
  remarks: Remarks,
): void {
  for (const { field, message } of errors) remarks.invalid.push({ index, field, message: `${field}: ${message}` });
  for (const { field, message } of errors.length > 0 ? [] : podErrors) {
    remarks.invalid.push({
      index,
      field,
      message: `The object is accepted, but its pods are refused. ${field}: ${message}`,
    });
  }
  for (const { field, message, isMisplaced } of unread) {
    (isMisplaced ? remarks.dropped : remarks.unverified).push({
      index,
      field,
      message: `${field}: ${message}. The check goes on without it. Unless Kubernetes 1.${minor} has added it, the API server refuses it.`,
    });
  }
  for (const { field, needs } of dropped) {
    remarks.dropped.push({
      index,
      field,
      message: `Kubernetes 1.${minor} drops ${field} without a word, so it has no effect. It needs ${needs}.`,
    });
  }
}

function isSnapshot(raw: unknown, adapter: KindAdapter | undefined): boolean {
  return (
    valueAt(raw, ['metadata', 'uid']) !== undefined ||
    (adapter?.role === 'pod' &&
      (valueAt(raw, ['status', 'phase']) ?? valueAt(raw, ['metadata', 'ownerReferences', '0'])) !== undefined &&
      valueAt(raw, ['spec', 'nodeName']) !== undefined)
  );
}
