/** Stands for the value of a property with a getter. That is the user's code, which may throw or make new objects. */
const UNREAD = Symbol('unread');

/**
 * Tells whether any data that can be reached from an object has changed, at a small part of the cost of rendering it.
 * It cannot see `#private` fields, nor the variables that a function closes over, such as those of a `Lazy`.
 */
export class StateWatch {
  private readonly contents = new Map<object, readonly unknown[]>();

  constructor(root: object) {
    this.record(root);
  }

  /** Whether anything has changed since this was last asked. */
  public catchUp(): boolean {
    let hasChanged = false;
    this.contents.forEach((before, object) => {
      if (isUnchanged(object, before)) return;
      hasChanged = true;
      this.record(object);
    });
    return hasChanged;
  }

  /** Records an object, and all that it leads to and that is not watched yet. */
  private record(changed: object): void {
    const waiting = new Set([changed]);
    for (const object of waiting) {
      const contents = contentsOf(object);
      this.contents.set(object, contents);
      for (const value of contents) if (isWatchable(value) && !this.contents.has(value)) waiting.add(value);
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
