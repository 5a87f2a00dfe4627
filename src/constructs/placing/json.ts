import { compareText, groupBy, sortedBy } from '../../kube/collections';
import { withValue } from '../../kube/objects';
import { KubeObject, Labels } from '../../kube/types';

/**
 * A deep copy with sorted keys and nothing undefined, as cdk8s renders. It shares no object, which YAML would write as
 * an alias.
 */
export function canonical<T>(value: T): T {
  if (Array.isArray(value)) return value.map(canonical) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([left], [right]) => compareText(left, right));
  return Object.fromEntries(entries.map(([key, item]) => [key, canonical(item)])) as T;
}

/** Equal for equal values. */
export function keyOf(value: unknown): string {
  return JSON.stringify(canonical(value));
}

/** Without repeats, in an order that depends on the values alone. */
export function distinct<T>(values: readonly T[]): T[] {
  if (values.length < 2) return values.map(canonical);
  return sortedBy(new Map(values.map((value) => [keyOf(value), value])), ([key]) => [key]).map(([, value]) =>
    canonical(value),
  );
}

/** What was written, untouched, then what it lacks. */
export function appended<T>(written: readonly T[], added: readonly T[]): T[] {
  if (written.length === 0) return distinct(added);
  const present = new Set(written.map(keyOf));
  return [...written, ...distinct(added).filter((value) => !present.has(keyOf(value)))];
}

export function withAnnotations(manifest: KubeObject, annotations: Labels): KubeObject {
  return Object.entries(annotations).reduce(
    (result, [key, value]) => withValue(result, ['metadata', 'annotations', key], value),
    manifest,
  );
}

export function groupsOf<T>(items: readonly T[], keyFor: (item: T) => unknown): T[][] {
  return [...groupBy(items, keyFor).values()];
}
