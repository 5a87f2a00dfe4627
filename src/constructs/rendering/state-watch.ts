import { memo } from '../../kube/collections';

/** Stands for the value of a property with a getter. That is the user's code, which may throw or make new objects. */
const UNREAD = Symbol('unread');

interface Watched {
  readonly object: object;
  contents: readonly unknown[];
}

/**
 * Tells whether any data that can be reached from an object has changed, at a small part of the cost of rendering it.
 * It cannot see `#private` fields, nor the variables that a function closes over, such as those of a `Lazy`.
 */
export class StateWatch {
  private readonly seen = new Set<object>();
  private readonly sections = new Map<object, Watched[]>();

  /** @param startsSection Whether all that is first reached through an object can be looked at by itself. */
  constructor(
    root: object,
    private readonly startsSection: (object: object) => boolean = () => false,
  ) {
    this.watch([root], root);
  }

  /** Whether anything has changed since it was last looked at: anywhere, or in one section. */
  public catchUp(only?: object): boolean {
    let hasChanged = false;
    for (const section of only ? [only] : this.sections.keys()) {
      for (const watched of this.sections.get(section) ?? []) {
        if (isUnchanged(watched.object, watched.contents)) continue;
        hasChanged = true;
        watched.contents = contentsOf(watched.object);
        this.watch(watched.contents, section);
      }
    }
    return hasChanged;
  }

  /** Watches the objects among these values, and all that they lead to. */
  private watch(values: readonly unknown[], start: object): void {
    const waiting = [{ values, from: start }];
    for (const { values: found, from } of waiting) {
      for (const object of found) {
        if (!isWatchable(object) || this.seen.has(object)) continue;
        this.seen.add(object);
        const section = this.startsSection(object) ? object : from;
        const contents = contentsOf(object);
        memo(this.sections, section, () => []).push({ object, contents });
        waiting.push({ values: contents, from: section });
      }
    }
  }
}

function isWatchable(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

function isUnchanged(object: object, before: readonly unknown[]): boolean {
  const items = itemsOf(object);
  if (items) {
    if (items.length !== before.length) return false;
    for (let at = 0; at < items.length; at++) if (!Object.is(items[at], before[at])) return false;
    return true;
  }
  let at = 0;
  for (const key in object) {
    if (key !== before[at++]) return false;
    const value = before[at++];
    if (value !== UNREAD && !Object.is((object as Record<string, unknown>)[key], value)) return false;
  }
  return at === before.length;
}

/** A collection's items, or else each key followed by its value. */
function contentsOf(object: object): unknown[] {
  const items = itemsOf(object);
  if (items) return [...items];
  const contents: unknown[] = [];
  for (const key in object) {
    const property = Object.getOwnPropertyDescriptor(object, key);
    contents.push(key, property && 'value' in property ? property.value : UNREAD);
  }
  return contents;
}

/** Undefined unless it is an array, a Set or a Map. */
function itemsOf(object: object): readonly unknown[] | undefined {
  if (Array.isArray(object)) return object;
  if (object instanceof Set) return [...object];
  return object instanceof Map ? [...object.keys(), ...object.values()] : undefined;
}
