import { valueAt } from './objects';

/** An object, and the keys that lead to it from the List that it was in. */
export interface ListItem {
  readonly object: unknown;
  readonly path: readonly string[];
}

export function isList(value: unknown): value is { apiVersion?: unknown; kind: string; items: unknown[] } {
  const kind = valueAt(value, ['kind']);
  return typeof kind === 'string' && kind.endsWith('List') && Array.isArray(valueAt(value, ['items']));
}

/** The API server leaves the type off the items of a typed list, such as a NodeList. Undefined for a plain List. */
export function itemTypeOf<Version>({ apiVersion, kind }: { apiVersion?: Version; kind: string }) {
  return kind === 'List' ? undefined : { apiVersion, kind: kind.slice(0, -'List'.length) };
}

/** A List with each item mapped, or any other value mapped itself. `map` gets each item with its type. */
export function mapItems(value: unknown, map: (item: ListItem) => unknown, path: readonly string[] = []): unknown {
  if (!isList(value)) return map({ object: value, path });
  const type = itemTypeOf(value);
  const items = value.items.map((item, at) => {
    const typed = type && typeof item === 'object' && item !== null ? { ...type, ...item } : item;
    const mapped = mapItems(typed, map, [...path, 'items', `${at}`]);
    return mapped === typed ? item : mapped;
  });
  return { ...value, items };
}

/** A List's items, or any other value itself. */
export function listItems(value: unknown): ListItem[] {
  const items: ListItem[] = [];
  mapItems(value, (item) => items.push(item));
  return items;
}
