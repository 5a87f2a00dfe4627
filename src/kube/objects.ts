import { compareText } from './collections';
import { own } from './labels';
import { KubeObject } from './types';

/** The keys that lead to a field. A list's indexes are digits. */
export type FieldPath = readonly string[];

/**
 * `Deployment.apps`, or `Pod` in the core group, so that another group's `Job` or `Node` is not taken for the built-in
 * one.
 */
export function groupKindOf({ apiVersion, kind }: KubeObject): string {
  const slash = typeof apiVersion === 'string' ? apiVersion.indexOf('/') : -1;
  const name = typeof kind === 'string' ? kind : '';
  return slash < 0 ? name : `${name}.${apiVersion!.slice(0, slash)}`;
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = own(value as Record<string, unknown>, key);
  }
  return value ?? undefined;
}

/** Objects of one age keep their order. One that has yet to be applied is newer than any that a cluster holds. */
export function newestFirst<T>(items: readonly T[], objectOf: (item: T) => unknown = (item) => item): T[] {
  const createdAt = (item: T) => `${valueAt(objectOf(item), ['metadata', 'creationTimestamp']) ?? 'now'}`;
  return [...items].sort((left, right) => compareText(createdAt(right), createdAt(left)));
}

/**
 * A copy of `root` with one value set. A new key goes where sorting would put it, and the other keys keep their order.
 */
export function withValue<T>(root: T, [key, ...rest]: readonly string[], value: unknown): T {
  const child = rest.length === 0 ? value : withValue(valueAt(root, [key]), rest, value);
  if (Array.isArray(root)) return root.map((item, index) => (`${index}` === key ? child : item)) as T;
  const entries = Object.entries((root ?? {}) as Record<string, unknown>);
  const present = entries.findIndex(([other]) => other === key);
  const next = entries.findIndex(([other]) => other > key);
  if (present >= 0) entries[present] = [key, child];
  else entries.splice(next < 0 ? entries.length : next, 0, [key, child]);
  return Object.fromEntries(entries) as T;
}

/** As Kubernetes writes it: `containers[0].resources.limits[nvidia.com/gpu]`. */
export function formatField(path: FieldPath): string {
  return path.map((key, at) => (/^[a-z][\w-]*$/i.test(key) ? `${at > 0 ? '.' : ''}${key}` : `[${key}]`)).join('');
}

export function parseField(field: string): string[] {
  return Array.from(field.matchAll(/\[([^\]]*)\]|[^.[]+/g), ([name, inBrackets]) => inBrackets ?? name);
}
