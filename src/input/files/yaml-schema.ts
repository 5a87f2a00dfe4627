/** Scalars as kubectl reads them: the YAML 1.1 of sigs.k8s.io/yaml, in which timestamps and `1:30` stay strings. */
import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

const NULL = /^(~|null|Null|NULL)$/;
const TRUE = /^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;

/** The number that a plain scalar stands for, if any. NaN is for those that JSON cannot hold. */
function numberOf(scalar: string): number | undefined {
  if (!/^[-+.\d]/.test(scalar)) return undefined;
  if (NOT_FINITE.test(scalar)) return NaN;
  // Underscores may go anywhere, except in a number that starts with its point.
  if (scalar.startsWith('.') && /\D_|_(?!\d)/.test(scalar)) return undefined;
  const digits = scalar.replaceAll('_', '').replace(/^0b([-+])/, (_, sign) => `${sign}0b`);
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  // Adding zero turns -0 into 0.
  const integer = magnitude && Number(magnitude.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1 : 1) + 0;
  if (typeof integer === 'number' && Math.abs(integer) <= 2 ** 64) return integer;
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : undefined;
}

/**
 * A plain `<<`. js-yaml lets a key win over a merge that follows it, and kubectl does not,
 * so each merge is kept under a key of its own until `AliasExpander` applies them in order.
 */
export class MergeKey {
  /** No file holds a NUL unless it is escaped. */
  public static readonly PREFIX = '\0<<';
  private static made = 0;

  /** Without a tag of its own, js-yaml would not call `toString`. */
  public readonly [Symbol.toStringTag] = 'MergeKey';

  public toString(): string {
    return `${MergeKey.PREFIX}${MergeKey.made++}`;
  }
}

/** What a scalar with no quotes and no tag stands for, unless it is a merge key. */
export function plainScalar(text: string): unknown {
  if (NULL.test(text)) return null;
  return TRUE.test(text) || (FALSE.test(text) ? false : (numberOf(text) ?? text));
}

function scalarType(name: string, matches: (text: string) => boolean, construct: (text: string) => unknown): Type {
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: 'scalar',
    resolve: (text: string | null) => matches(text ?? ''),
    construct,
  });
}

const isNumber = (text: string): boolean => numberOf(text) !== undefined;

export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalarType(
      'null',
      (text) => text === '' || NULL.test(text),
      () => null,
    ),
    scalarType(
      'bool',
      (text) => text.length <= 5 && (TRUE.test(text) || FALSE.test(text)),
      (text) => TRUE.test(text),
    ),
    scalarType('float', isNumber, numberOf),
    scalarType(
      '<<',
      (text) => text === '<<',
      () => new MergeKey(),
    ),
  ],
  explicit: [
    scalarType('int', (text) => Number.isInteger(numberOf(text)), numberOf),
    scalarType(
      'binary',
      () => true,
      (text) => Buffer.from(text ?? '', 'base64').toString(),
    ),
    // Any other tag is ignored.
    ...(['scalar', 'sequence', 'mapping'] as const).map((kind) => new Type('', { kind, multi: true })),
  ],
});
