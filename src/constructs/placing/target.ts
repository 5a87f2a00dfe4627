import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { withAnnotations } from './json';
import { kindsOfClusters, registeredAnnotations } from './registered-kinds';
import { listItems, mapItems } from '../../kube/lists';
import { groupKindOf } from '../../kube/objects';
import { KubeObject, Labels, LabelSelector } from '../../kube/types';
import { Part, Role } from '../../workloads/adapter';
import { selectorOf, withLoneUnnamed } from '../../workloads/parts';
import { partsAsWritten, readingOf, versionProblem } from '../../workloads/registry';

/** `other` is the role of an object that holds no pods. */
export type TargetRole = Role | 'other';

/** What an intent may reach: one part of an `ApiObject`'s manifest, or of an item of the List that it is. */
export interface Target {
  readonly object: ApiObject;
  readonly manifest: KubeObject;
  readonly listed: boolean;
  readonly role: TargetRole;
  /** Undefined for an object that has none. */
  readonly part?: Part;
  /** An operator makes its pods, and the app itself has not described the kind. */
  readonly ofOperator?: boolean;
  /** Why its pods cannot be found. */
  readonly unreadable?: string;
}

const isObject = (item: unknown): item is KubeObject => typeof item === 'object' && item !== null;

/** A List with each of its objects mapped, or any other object mapped itself. */
export function mapObjects(manifest: KubeObject, map: (item: KubeObject) => KubeObject): KubeObject {
  return mapItems(manifest, ({ object }) => (isObject(object) ? map(object) : object)) as KubeObject;
}

export function itemsOf(manifest: KubeObject): KubeObject[] {
  return listItems(manifest)
    .map(({ object }) => object)
    .filter(isObject);
}

export function targetsIn(object: ApiObject, manifest: KubeObject): Target[] {
  return itemsOf(manifest).flatMap((item) => targetsOf(object, item, item !== manifest));
}

/** One for each part, or one for the object if it has none. */
export function targetsOf(object: ApiObject, written: KubeObject, listed: boolean): Target[] {
  const manifest = withRegisteredKind(object, written);
  const reading = readingOf(manifest, kindsOfClusters(object));
  if (!reading) return [{ object, manifest, listed, role: 'other' }];
  const { adapter, source } = reading;
  // A kind that someone adds to a cluster file must not move the app's pods either.
  const ofOperator = source === 'operator' || source === 'described';
  const unreadable = ofOperator ? versionProblem(manifest, adapter) : undefined;
  const parts = unreadable ? [] : partsAsWritten(manifest, adapter);
  if (parts.length === 0) return [{ object, manifest, listed, ofOperator, unreadable, role: adapter.role }];
  return withLoneUnnamed(parts).map((part) => ({
    object,
    manifest,
    listed,
    ofOperator,
    role: part.role,
    part,
  }));
}

/** With the annotations of the nearest `CustomWorkloadKind`, unless it is built in or has its own. */
export function withRegisteredKind(object: ApiObject, manifest: KubeObject): KubeObject {
  const registered = registeredAnnotations(object, groupKindOf(manifest));
  const isOpen = registered && (readingOf(manifest)?.source ?? 'operator') === 'operator';
  return isOpen ? withAnnotations(manifest, registered) : manifest;
}

/** The outermost construct that stands for just this object, as a cdk8s-plus Deployment does for its `Resource`. */
export function ownerOf(object: ApiObject): IConstruct {
  let owner: IConstruct = object;
  while (owner !== object.chart && owner.node.scope !== object.chart && isDefaultChild(owner)) {
    owner = owner.node.scope!;
  }
  return owner;
}

function isDefaultChild(construct: IConstruct): boolean {
  const { node } = construct.node.scope!;
  // `defaultChild` throws for a scope that has both.
  return !(node.tryFindChild('Resource') && node.tryFindChild('Default')) && node.defaultChild === construct;
}

/** Whether an intent on this scope was put on the object itself, and not on something that holds it among others. */
export function standsFor(scope: IConstruct, object: ApiObject): boolean {
  const { scopes } = object.node;
  return scopes.indexOf(scope) >= scopes.indexOf(ownerOf(object));
}

export function hasPodSpec(target: Target): target is Target & { readonly part: Part } {
  const spec = target.part?.template.spec;
  return typeof spec === 'object' && spec !== null;
}

export function describeTarget({ object, manifest, listed, part }: Target): string {
  const path = listed ? `${object.node.path} (${manifest.kind} ${manifest.metadata?.name})` : ownerOf(object).node.path;
  return part?.name ? `${path} (${part.name})` : path;
}

export function podLabelsOf({ part }: Target): Labels {
  return part?.template.metadata?.labels ?? {};
}

/** Undefined if nothing selects its pods. */
export function podSelectorOf({ part }: Target): LabelSelector | undefined {
  return part && selectorOf(part);
}
