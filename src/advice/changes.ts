import { FieldChange } from '../api/finding';
import { valueAt } from '../kube/objects';

/** A change to one field, in an object that the context names. With no value, the field is removed. */
export interface Edit {
  readonly path: readonly string[];
  readonly value?: unknown;
}

/** The objects with the changes made. Only what lies on the way to a changed field is copied. */
export function withChanges(objects: readonly unknown[], changes: readonly FieldChange[]): unknown[] {
  const changed = [...objects];
  for (const { objectIndex, path, value } of changes) {
    changed[objectIndex] = withField(changed[objectIndex], path, value);
  }
  return changed;
}

export function withField(parent: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  const child = rest.length === 0 ? value : withField(valueAt(parent, [key]), rest, value);
  if (Array.isArray(parent)) return parent.map((item, at) => (`${at}` === key ? child : item));
  const copy = { ...(parent as object), [key]: child };
  if (child === undefined) delete copy[key];
  return copy;
}

/** The values are copied, so that a report shares nothing with the input. */
export function changesTo(objectIndex: number, edits: readonly Edit[]): FieldChange[] {
  return edits.map(({ path, value }) => ({
    objectIndex,
    path: [...path],
    ...(value !== undefined && { value: JSON.parse(JSON.stringify(value)) }),
  }));
}

/** Gives a field another name, or another place. */
export function moved(from: readonly string[], to: readonly string[], value: unknown): Edit[] {
  return [{ path: from }, { path: to, value }];
}
