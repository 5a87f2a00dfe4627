/**
 * A small language for the API's types. A shape says how a value is decoded, and carries the rule that validates it.
 */

import { Rule } from './site';
import { GateName, GATES, Release } from '../releases';

export interface Shape {
  readonly type:
    'string' | 'boolean' | 'int32' | 'int64' | 'intOrString' | 'quantity' | 'list' | 'map' | 'struct' | 'opaque';
  readonly rule?: Rule<never>;
  /** A string's only legal values. */
  readonly allowed?: readonly string[];
  /** What a list or map holds. */
  readonly item?: Shape;
  readonly fields?: ReadonlyMap<string, Shape>;
  /** The names of those `fields` that have a `need`. */
  readonly needed?: readonly string[];
  /** What becomes of a field that is not among `fields`. */
  readonly others?: 'refuse' | 'keep' | 'drop';
  readonly need?: 'required' | 'essential';
  /** The first version that has the field. */
  readonly added: number;
  /** The first version that no longer has it. */
  readonly removed?: number;
  /** The feature gate without which it is dropped. A function stands for one that covers only some values or versions. */
  readonly gate?: GateName | ((value: unknown, release: Release) => GateName | undefined);
  /** Values that only a feature gate makes legal. */
  readonly gatedValues?: ReadonlyMap<unknown, GateName>;
  /** The first version that validates it as part of its controller; before that, only the Pods are refused. */
  readonly validatedFrom: number;
  /** Whether it is held by a custom resource, so that the API server first sees it in a Pod. */
  readonly seenInPods: boolean;
  /** Whether it is treated alike in every version and place. Derived, so that the decoder can skip those tests. */
  readonly ordinary?: boolean;
}

/** A minor version beyond all others. */
export const NEVER = 9999;

export type Fields = Readonly<Record<string, Shape>>;

/** Every shape is made by this one literal and so has one layout, which keeps the decoder's reads fast. */
export function derive(base: Shape, changes: Partial<Shape>): Shape {
  const {
    type,
    rule,
    allowed,
    item,
    fields,
    needed,
    others,
    need,
    added,
    removed,
    gate,
    gatedValues,
    validatedFrom,
    seenInPods,
  } = { ...base, ...changes };
  const ordinary = !(added || removed || gate || gatedValues || validatedFrom || seenInPods);
  return {
    type,
    rule,
    allowed,
    item,
    fields,
    needed,
    others,
    need,
    added,
    removed,
    gate,
    gatedValues,
    validatedFrom,
    seenInPods,
    ordinary,
  };
}

export const OPAQUE = derive({ type: 'opaque', added: 0, validatedFrom: 0, seenInPods: false }, {});
export const STRING = derive(OPAQUE, { type: 'string' });
export const BOOLEAN = derive(OPAQUE, { type: 'boolean' });
export const INT32 = derive(OPAQUE, { type: 'int32' });
export const INT64 = derive(OPAQUE, { type: 'int64' });
export const INT_OR_STRING = derive(OPAQUE, { type: 'intOrString' });
export const QUANTITY = derive(OPAQUE, { type: 'quantity' });

/** List `''` where the API server reads an empty string as unset. */
export function oneOf(...allowed: readonly string[]): Shape {
  return derive(STRING, { allowed });
}

export function listOf<T>(item: Shape, rule?: Rule<readonly T[]>): Shape {
  return derive(OPAQUE, { type: 'list', item, rule });
}

export function mapOf<T>(item: Shape, rule?: Rule<Readonly<Record<string, T>>>): Shape {
  return derive(OPAQUE, { type: 'map', item, rule });
}

export function struct<T>(fields: Fields, rule?: Rule<T>): Shape {
  const needed = Object.keys(fields).filter((name) => fields[name].need);
  return derive(OPAQUE, { type: 'struct', fields: new Map(Object.entries(fields)), needed, others: 'refuse', rule });
}

/** A struct of which only some fields are described; the others pass through. */
export function openStruct<T>(fields: Fields, rule?: Rule<T>): Shape {
  return derive(struct(fields, rule), { others: 'keep' });
}

/** Fields, separated by spaces, that exist but do not bear on scheduling. */
export function opaque(names: string): Fields {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, OPAQUE]),
  );
}

export function checked<T>(shape: Shape, rule: Rule<T>): Shape {
  return derive(shape, { rule });
}

/** A field that may be neither absent nor empty. */
export function required(shape: Shape): Shape {
  return derive(shape, { need: 'required' });
}

/** A required field that is not optional in `types.ts` either, so that a struct without it is left out whole. */
export function essential(shape: Shape): Shape {
  return derive(shape, { need: 'essential' });
}

export function versioned(
  shape: Shape,
  versions: Partial<Pick<Shape, 'added' | 'removed' | 'gate' | 'validatedFrom'>>,
): Shape {
  return derive(shape, versions);
}

/** A field that comes with a feature gate, and that the API server drops while the gate is off. */
export function gated(name: GateName, shape: Shape): Shape {
  return derive(shape, { added: GATES[name].added, gate: name });
}

/** A field that takes these values too while a feature gate is on. The API server refuses them while it is off. */
export function widenedBy(name: GateName, values: readonly unknown[], shape: Shape): Shape {
  return derive(shape, { gatedValues: new Map(values.map((value) => [value, name])) });
}

export function inCustomResource(shape: Shape): Shape {
  return derive(shape, { seenInPods: true });
}

export function existsIn({ added, removed }: Shape, minor: number): boolean {
  return minor >= added && (removed === undefined || minor < removed);
}
