/** Selector requirements on one label as a set of values, so that they can be combined with no node to test them on. */

import { parseInteger } from './selectors';
import { Requirement } from './types';

export interface ValueSet {
  /** Whether `values` lists what is left out, and not what is in. */
  readonly complement: boolean;
  readonly values: ReadonlySet<string>;
  /** Exclusive bounds, which only a complement has. With either, only integers are in the set. */
  readonly above?: bigint;
  readonly below?: bigint;
  /** Whether the label may be left off. */
  readonly mayBeAbsent: boolean;
}

const ANYTHING: ValueSet = { complement: true, values: new Set(), mayBeAbsent: true };
const NOTHING: ValueSet = { complement: false, values: new Set(), mayBeAbsent: false };

function valueSetOf({ operator, values = [] }: Requirement): ValueSet {
  switch (operator) {
    case 'In':
      return { ...NOTHING, values: new Set(values) };
    case 'NotIn':
      return { ...ANYTHING, values: new Set(values) };
    case 'Exists':
      return { ...ANYTHING, mayBeAbsent: false };
    case 'DoesNotExist':
      return { ...NOTHING, mayBeAbsent: true };
    case 'Gt':
    case 'Lt': {
      const bound = parseInteger(values[0]);
      if (bound === undefined) return NOTHING;
      return { ...ANYTHING, mayBeAbsent: false, ...(operator === 'Gt' ? { above: bound } : { below: bound }) };
    }
    default:
      return NOTHING;
  }
}

/** The values that meet all of these requirements, which are on one key. */
export function valuesMeeting(requirements: readonly Requirement[]): ValueSet {
  return requirements.map(valueSetOf).reduce(intersection, ANYTHING);
}

/** Listed values keep their order: that of `left`, if both list some. */
export function intersection(left: ValueSet, right: ValueSet): ValueSet {
  const mayBeAbsent = left.mayBeAbsent && right.mayBeAbsent;
  if (left.complement && right.complement) {
    return {
      complement: true,
      values: new Set([...left.values, ...right.values]),
      above: left.above === undefined || (right.above ?? left.above) > left.above ? right.above : left.above,
      below: left.below === undefined || (right.below ?? left.below) < left.below ? right.below : left.below,
      mayBeAbsent,
    };
  }
  const [listed, other] = left.complement ? [right, left] : [left, right];
  const values = new Set([...listed.values].filter((value) => contains(other, value)));
  return { complement: false, values, mayBeAbsent };
}

/** Whether all that is in `set` is in `other` too. */
export function isSubset(set: ValueSet, other: ValueSet): boolean {
  if (set.mayBeAbsent && !other.mayBeAbsent) return false;
  if (!set.complement) return [...set.values].every((value) => contains(other, value));
  const { above, below } = intersection(set, other);
  return (
    other.complement &&
    above === set.above &&
    below === set.below &&
    ![...other.values].some((value) => contains(set, value))
  );
}

/** Undefined stands for the label's absence. */
export function contains(set: ValueSet, value: string | undefined): boolean {
  if (value === undefined) return set.mayBeAbsent;
  return set.values.has(value) !== set.complement && isWithinBounds(set, value);
}

/** Whether neither a value nor the label's absence is in the set. */
export function isEmpty(set: ValueSet): boolean {
  if (set.mayBeAbsent) return false;
  if (!set.complement) return set.values.size === 0;
  if (set.above !== undefined) return integerNextTo('above', set) === undefined;
  return set.below !== undefined && integerNextTo('below', set) === undefined;
}

/**
 * The set's integer that is nearest to one of its bounds, if it has that bound. Only plain spellings count: `05` is not
 * offered where `5` is left out.
 */
export function integerNextTo(side: 'above' | 'below', set: ValueSet): string | undefined {
  const bound = set[side];
  if (bound === undefined) return undefined;
  const step = side === 'above' ? 1n : -1n;
  let nearest = bound + step;
  while (set.values.has(`${nearest}`)) nearest += step;
  return isWithinBounds(set, `${nearest}`) ? `${nearest}` : undefined;
}

function isWithinBounds({ above, below }: ValueSet, value: string): boolean {
  if (above === undefined && below === undefined) return true;
  const integer = parseInteger(value);
  return integer !== undefined && (above === undefined || integer > above) && (below === undefined || integer < below);
}
