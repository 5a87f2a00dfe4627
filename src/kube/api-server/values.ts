/** JSON values, as Go's decoder sees them. */

import { Shape } from './shape';
import { parseMilli } from '../quantity';

export type Struct = Record<string, unknown>;

export function isStruct(value: unknown): value is Struct {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isScalar({ type }: Shape, value: unknown): boolean {
  if (typeof value === 'string') {
    return type === 'string' || type === 'intOrString' || (type === 'quantity' && parseMilli(value) !== undefined);
  }
  if (typeof value !== 'number') return type === 'boolean' && typeof value === 'boolean';
  if (type === 'quantity') return Number.isFinite(value);
  if (!Number.isInteger(value)) return false;
  if (type === 'int64') return Math.abs(value) < 2 ** 63;
  return (type === 'int32' || type === 'intOrString') && value >= -(2 ** 31) && value < 2 ** 31;
}

/** What Go makes of a null in a list or map. */
export function zeroValue({ type }: Shape): unknown {
  if (type === 'struct') return {};
  return type === 'quantity' ? '0' : '';
}

/**
 * Sets or deletes an entry that `original` has, copying first. The copy has the key as its own, so `__proto__` is safe.
 */
export function withEntry(current: Struct, original: Struct, key: string, value: unknown): Struct {
  const copy = current === original ? { ...original } : current;
  if (value === undefined) delete copy[key];
  else copy[key] = value;
  return copy;
}
