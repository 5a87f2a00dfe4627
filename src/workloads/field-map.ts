import { joinFields } from '../kube/api-server/wording';
import { own } from '../kube/labels';
import { FieldPath, formatField, parseField } from '../kube/objects';

/** Where in its object the user writes each thing about a part. What is left out cannot be written. */
export interface FieldMap {
  /**
   * By the dotted path of a field in a pod template, such as `spec.tolerations` or `spec.containers.0.resources`; `''`
   * is the whole template. The longest key that leads to a field decides, and `null` says that there is no such place.
   */
  readonly pod: Readonly<Record<string, FieldPath | null>>;
  readonly replicas?: FieldPath;
  /** The list of them, or else where a field of the one at an index is. */
  readonly claimTemplates?: FieldPath | ((at: number, keys: FieldPath) => FieldPath | undefined);
  /** The object that holds `maxSurge` and `maxUnavailable`. */
  readonly updateLimits?: FieldPath;
  /** What to write so that an update stops every pod first. */
  readonly recreate?: { readonly path: FieldPath; readonly value: unknown };
  /** What an absent template needs before any of its fields can be written. */
  readonly scaffold?: readonly FieldValue[];
  /** The operator's defaults that a written value replaces whole. An intent writes one out before it adds to it. */
  readonly defaults?: readonly FieldValue[];
}

interface FieldValue {
  readonly path: FieldPath;
  readonly value: unknown;
}

interface HasPart {
  readonly part: { readonly fields: FieldMap };
}

/** The path in the object of a field of the pod spec; undefined if the kind has no such field. */
export function podPath({ part }: HasPart, ...keys: readonly (string | number)[]): FieldPath | undefined {
  return templatePath({ part }, ['spec', ...keys.map(String)]);
}

/** The same for any field of the pod template. */
export function templatePath({ part }: HasPart, inTemplate: FieldPath): FieldPath | undefined {
  const { path, covered } = nearestEntry(part.fields, inTemplate);
  return path && [...path, ...inTemplate.slice(covered)];
}

/** The same for a field as Kubernetes writes it, such as `tolerations[0].effect`. */
export function podField({ part }: HasPart, field: string): string | undefined {
  const inTemplate = `spec.${field}`;
  const keys = parseField(inTemplate);
  const { path, covered } = nearestEntry(part.fields, keys);
  if (!path) return undefined;
  // The rest is kept as it was given, since a resource's name has dots of its own.
  const rest = inTemplate.slice(formatField(keys.slice(0, covered)).length).replace(/^\./, '');
  return joinFields(formatField(path), rest);
}

export function claimTemplateField({ part }: HasPart, at: number, ...keys: readonly string[]): string | undefined {
  const place = part.fields.claimTemplates;
  const path = typeof place === 'function' ? place(at, keys) : place && [...place, `${at}`, ...keys];
  return path && formatField(path);
}

/** Whether a field of the object, as Kubernetes writes it, is about this part's pods. */
export function holdsField({ pod }: FieldMap, field: string | undefined): boolean {
  const keys = parseField(field ?? '');
  return Object.values(pod).some((path) => path?.every((key, at) => key === keys[at]));
}

function nearestEntry({ pod }: FieldMap, keys: FieldPath): { path?: FieldPath; covered: number } {
  for (let covered = keys.length; covered >= 0; covered--) {
    const path = own(pod, keys.slice(0, covered).join('.'));
    if (path !== undefined) return { path: path ?? undefined, covered };
  }
  return { covered: 0 };
}
