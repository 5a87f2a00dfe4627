/**
 * Tells whether any data that can be reached from an object has changed, at a small part of the cost of rendering it.
 * It cannot see the variables that a function closes over, such as those of a `Lazy`.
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
      if (holds(object, before)) return;
      hasChanged = true;
      this.record(object);
    });
    return hasChanged;
  }

  private record(changed: object): void {
    const waiting = [changed];
    for (const object of waiting) {
      if (object !== changed && this.contents.has(object)) continue;
      const contents = contentsOf(object);
      this.contents.set(object, contents);
      for (const value of contents) if (isWatchable(value) && !this.contents.has(value)) waiting.push(value);
    }
  }
}

function isWatchable(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !ArrayBuffer.isView(value);
}

function holds(object: object, before: readonly unknown[]): boolean {
  const now = Array.isArray(object) ? object : contentsOf(object);
  if (now.length !== before.length) return false;
  for (let at = 0; at < now.length; at++) if (!Object.is(now[at], before[at])) return false;
  return true;
}

/** Keys and values alike. */
function contentsOf(object: object): unknown[] {
  if (Array.isArray(object) || object instanceof Set) return [...object];
  if (object instanceof Map) return [...object.keys(), ...object.values()];
  const contents: unknown[] = [];
  for (const key in object) contents.push(key, (object as Record<string, unknown>)[key]);
  return contents;
}
