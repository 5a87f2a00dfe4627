/** The map's value for a key, made on first use. */
export function memo<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

function emptyList<T>(): T[] {
  return [];
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) memo(groups, keyOf(item), emptyList<T>).push(item);
  return groups;
}

/** Adds to a count, and forgets the key at zero, so that the map's size is the number of keys in use. */
export function tally<K>(counts: Map<K, number>, key: K, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count === 0) counts.delete(key);
  else counts.set(key, count);
}

export function sum<T>(items: Iterable<T>, valueOf: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

type Rank = readonly (number | string)[];

/** Element by element, lowest first. */
export function compareRanks(left: Rank, right: Rank): number {
  for (let at = 0; at < left.length; at++) {
    if (left[at] !== right[at]) return left[at] < right[at] ? -1 : 1;
  }
  return 0;
}

/** A sorted copy, in which equal items keep their order. */
export function sortedBy<T>(items: Iterable<T>, rankOf: (item: T) => Rank): T[] {
  const all = [...items];
  if (all.length < 2) return all;
  return all
    .map((item) => ({ item, rank: rankOf(item) }))
    .sort((left, right) => compareRanks(left.rank, right.rank))
    .map(({ item }) => item);
}

/** The same order, for a caller that seldom wants more than the first. */
export function* lowestFirst<T>(items: readonly T[], rankOf: (item: T) => Rank): Generator<T> {
  if (items.length === 0) return;
  const ranks = items.map(rankOf);
  const lowest = ranks.reduce((best, rank, at) => (compareRanks(rank, ranks[best]) < 0 ? at : best), 0);
  yield items[lowest];
  for (const at of sortedBy(ranks.keys(), (each) => ranks[each]).slice(1)) yield items[at];
}

/** Leaves an empty list or map out of a manifest. */
export function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  return value !== undefined && Object.keys(value).length > 0 ? value : undefined;
}
