import { memo } from '../../kube/collections';

/** Stands for the value of a property with a getter. That is the user's code, which may throw or make new objects. */
const UNREAD = Symbol('unread');
const END = Symbol('end');
const CHANGED = -1;

interface Section {
  readonly objects: object[];
  /** The contents of each object in turn, each followed by `END`. One list is much quicker to go through than many. */
  contents: unknown[];
}

/**
 * Tells whether any data that can be reached from an object has changed, at a small part of the cost of rendering it.
 * It cannot see `#private` fields, nor the variables that a function closes over, such as those of a `Lazy`.
 */
export class StateWatch {
  private readonly seen = new Set<object>();
  private readonly sections = new Map<object, Section>();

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
    for (const start of only ? [only] : this.sections.keys()) {
      const section = this.sections.get(start);
      if (!section || isUnchanged(section)) continue;
      hasChanged = true;
      const contents = section.objects.flatMap(contentsOf);
      section.contents = [...contents];
      this.watch(contents, start);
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
        const owner = this.startsSection(object) ? object : from;
        const section = memo(this.sections, owner, () => ({ objects: [], contents: [] }));
        const contents = contentsOf(object);
        section.objects.push(object);
        for (const each of contents) section.contents.push(each);
        waiting.push({ values: contents, from: owner });
      }
    }
  }
}

function isWatchable(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

function isUnchanged({ objects, contents }: Section): boolean {
  for (let next = 0, at = 0; next < objects.length; next++) {
    const end = endOf(objects[next], contents, at);
    if (end === CHANGED || contents[end] !== END) return false;
    at = end + 1;
  }
  return true;
}

/** Where the object's contents end in the list, if they are there from `start` on. */
function endOf(object: object, contents: readonly unknown[], start: number): number {
  let at = start;
  const items = itemsOf(object);
  if (items) {
    for (let next = 0; next < items.length; next++) if (!Object.is(items[next], contents[at++])) return CHANGED;
    return at;
  }
  for (const key in object) {
    if (key !== contents[at++]) return CHANGED;
    const value = contents[at++];
    if (value !== UNREAD && !Object.is((object as Record<string, unknown>)[key], value)) return CHANGED;
  }
  return at;
}

/** A collection's items, or else each key followed by its value. Then `END`. */
function contentsOf(object: object): unknown[] {
  const items = itemsOf(object);
  if (items) return [...items, END];
  const contents: unknown[] = [];
  for (const key in object) {
    const property = Object.getOwnPropertyDescriptor(object, key);
    contents.push(key, property && 'value' in property ? property.value : UNREAD);
  }
  contents.push(END);
  return contents;
}

/** Undefined unless it is an array, a Set or a Map. */
function itemsOf(object: object): readonly unknown[] | undefined {
  if (Array.isArray(object)) return object;
  if (object instanceof Set) return [...object];
  return object instanceof Map ? [...object.keys(), ...object.values()] : undefined;
}
