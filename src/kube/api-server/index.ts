/** What the API server does to an object before admission: strict decoding, feature gates and validation. */

import { Decoded } from './decoded';
import { conform, decode } from './decoder';
import { Kind, kindOf } from './kinds';
import { asReplicaSet, REPLICATION_CONTROLLER } from './schema/controllers';
import { ANY_OBJECT_FIELDS } from './schema/metadata';
import { customTemplate } from './schema/pod';
import { inCustomResource, openStruct, Shape } from './shape';
import { isStruct } from './values';
import { formatPath, Path, quote } from './wording';
import { valueAt } from '../objects';
import { GateName, Release } from '../releases';
import { KubeObject, PodTemplateSpec } from '../types';

export type { Decoded, DroppedField, FieldError } from './decoded';

const ANY_OBJECT = openStruct(ANY_OBJECT_FIELDS);
const CUSTOM_TEMPLATE = customTemplate([]);

/**
 * Judges an object as `kubectl apply` on that version would. It never throws, and never changes `raw`.
 * A built-in kind under a version that is not served comes back under the served one, so that it is still recognised.
 * @param customShape That of a custom resource, if its adapter has one.
 */
export function decodeObject(raw: unknown, release: Release, customShape?: Shape): Decoded<KubeObject> {
  const kind = isStruct(raw) ? kindOf(raw, customShape) : undefined;
  if (!kind) return { object: conform(ANY_OBJECT, raw), errors: [], podErrors: [], dropped: [] };
  const { apiVersion, kind: name } = raw as Record<string, unknown>;
  if (apiVersion !== kind.apiVersion) {
    const problem =
      typeof apiVersion === 'string' && apiVersion
        ? `${quote(apiVersion)} has no ${name} in Kubernetes 1.${release.minor}`
        : 'is required';
    const errors = [{ field: 'apiVersion', message: `${problem}: use ${kind.apiVersion}` }];
    return { object: { ...decodeSnapshot(raw), apiVersion: kind.apiVersion }, errors, podErrors: [], dropped: [] };
  }
  const decoded = decode<KubeObject>(kind.shape, raw, release);
  const object = converted(decoded.object, kind);
  return object === decoded.object ? decoded : { ...decoded, object };
}

/**
 * Makes an object that a cluster already holds true to `types.ts`, with no validation and no feature gates.
 * @param gatesShown Gets the feature gates that the object shows to be on. A custom resource may hold anything, so it shows none.
 */
export function decodeSnapshot(raw: unknown, customShape?: Shape, gatesShown?: Set<GateName>): KubeObject {
  const kind = isStruct(raw) ? kindOf(raw, customShape) : undefined;
  if (kind?.gate) gatesShown?.add(kind.gate);
  return kind
    ? converted(conform(kind.shape, raw, kind.isCustom ? undefined : gatesShown), kind)
    : conform(ANY_OBJECT, raw);
}

/** Decodes the pod template at `path` in the custom resource `raw`. All its problems are `podErrors`. */
export function decodeTemplate(raw: unknown, path: readonly string[], release: Release): Decoded<PodTemplateSpec> {
  const template = valueAt(raw, path);
  if (template !== undefined) return decode(CUSTOM_TEMPLATE, template, release, withIndexes(path));
  return {
    object: {},
    errors: [],
    podErrors: [{ field: formatPath(withIndexes(path)), message: 'there is no pod template here' }],
    dropped: [],
  };
}

/** The same for one field of a pod, which may be absent. */
export function decodeField(raw: unknown, path: readonly string[], shape: Shape, release: Release): Decoded<unknown> {
  const name = path[path.length - 1];
  const holder = inCustomResource(openStruct({ [name]: shape }));
  const decoded = decode(holder, { [name]: valueAt(raw, path) }, release, withIndexes(path.slice(0, -1)));
  return { ...decoded, object: valueAt(decoded.object, [name]) };
}

function withIndexes(path: readonly string[]): Path {
  return path.map((key) => (/^\d+$/.test(key) ? Number(key) : key));
}

function converted(object: KubeObject, { shape }: Kind): KubeObject {
  return shape === REPLICATION_CONTROLLER ? asReplicaSet(object) : object;
}
