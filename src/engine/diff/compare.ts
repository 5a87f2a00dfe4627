import { isStruct } from '../../kube/api-server/values';
import { sortedBy } from '../../kube/collections';

/** The items of two lists, paired by a key and sorted by it. */
export function paired<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string,
): [key: string, before: T | undefined, after: T | undefined][] {
  const [earlier, later] = [before, after].map((items) => new Map(items.map((item) => [keyOf(item), item])));
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .sort()
    .map((key) => [key, earlier.get(key), later.get(key)]);
}

/** Whether two JSON values are equal, whatever the order of their keys. An empty list counts as none. */
export function isSame(left: unknown, right: unknown): boolean {
  return (
    JSON.stringify(left) === JSON.stringify(right) || JSON.stringify(left, ordered) === JSON.stringify(right, ordered)
  );
}

function ordered(_: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  return isStruct(value) ? Object.fromEntries(sortedBy(Object.entries(value), ([key]) => [key])) : value;
}
