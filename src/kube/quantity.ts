import { Quantity } from './types';
import { UNKNOWN_AMOUNT } from './unknown';

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const DECIMAL_EXPONENTS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const BINARY_SUFFIXES = ['Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

/** Far beyond any node, and small enough that `1e999999999` costs nothing. */
const MAX_EXPONENT = 40;

/** A fleet's thousands of quantities are a few dozen texts. */
const parsed = new Map<Quantity, bigint | undefined>();
const MAX_REMEMBERED = 1000;

/**
 * A quantity in exact thousandths, rounded away from zero as the API server rounds it; undefined if it is no quantity.
 * Like upstream's parser, this reads a missing number, as in `Mi` or `.`, as zero.
 */
export function parseMilli(quantity: Quantity): bigint | undefined {
  let milli = parsed.get(quantity);
  if (milli === undefined) {
    if (parsed.size > MAX_REMEMBERED) parsed.clear();
    parsed.set(quantity, (milli = parse(quantity)));
  }
  return milli;
}

function parse(quantity: Quantity): bigint | undefined {
  if (quantity === UNKNOWN_AMOUNT) return 0n;
  const text = String(quantity).replace(/^ +|(?<! ) +$/g, '');
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', binary, decimal, exponent] = match;
  const digits = whole + fraction;
  // Only its fast path is that lenient.
  if (digits === '' && (binary === 'Pi' || binary === 'Ei' || Number(exponent) < -9)) return undefined;
  const scaled = BigInt(digits || 0) * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary) + 1);
  const shift = (decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent ?? 0)) + 3 - fraction.length;
  const magnitude =
    shift >= 0
      ? scaled * 10n ** BigInt(Math.min(shift, MAX_EXPONENT))
      : divideUp(scaled, 10n ** BigInt(Math.min(-shift, digits.length + MAX_EXPONENT)));
  return sign === '-' ? -magnitude : magnitude;
}

/** Whether both are known and the first is the larger. Neither may be malformed. */
export function exceeds(left: Quantity | undefined, right: Quantity | undefined): boolean {
  return left !== right && isKnown(left) && isKnown(right) && parseMilli(left)! > parseMilli(right)!;
}

/** The same for whether they are other than equal. */
export function differ(left: Quantity | undefined, right: Quantity | undefined): boolean {
  return exceeds(left, right) || exceeds(right, left);
}

export function isKnown(quantity: Quantity | undefined): quantity is Quantity {
  return quantity !== undefined && quantity !== UNKNOWN_AMOUNT;
}

function divideUp(dividend: bigint, divisor: bigint): bigint {
  return (dividend + divisor - 1n) / divisor;
}

/** Thousandths in the unit that the scheduler counts in: millicores for CPU, whole units, rounded up, for the rest. */
export function toAmount(resource: string, milli: bigint): number {
  return Number(isCpu(resource) ? milli : divideUp(milli, 1000n));
}

/** A quantity in the scheduler's unit; one that is absent or malformed counts as zero. */
export function amountOf(resource: string, quantity: Quantity | undefined): number {
  return toAmount(resource, parseMilli(quantity ?? 0) ?? 0n);
}

/** The exact quantity for an amount in the scheduler's unit, as a person would write it. */
export function toQuantity(resource: string, amount: number): string {
  if (isCpu(resource)) return amount % 1000 === 0 ? `${amount / 1000}` : `${amount}m`;
  let power = 0;
  while (isBytes(resource) && amount > 0 && power < BINARY_SUFFIXES.length && amount % 1024 ** (power + 1) === 0) {
    power++;
  }
  return `${amount / 1024 ** power}${BINARY_SUFFIXES[power - 1] ?? ''}`;
}

/** An amount in the scheduler's unit for a message, without its resource's name: `1.9`, `29.3Gi`, `2`. */
export function formatAmount(resource: string, amount: number): string {
  if (isCpu(resource)) return `${amount / 1000}`;
  if (!isBytes(resource) || Math.abs(amount) < 1024) return `${amount}`;
  const power = Math.min(Math.floor(Math.log2(Math.abs(amount)) / 10), BINARY_SUFFIXES.length);
  return `${Number((amount / 1024 ** power).toFixed(2))}${BINARY_SUFFIXES[power - 1]}`;
}

/** With its resource's name: `1.9 CPU`, `29.3Gi memory`, `2 nvidia.com/gpu`. */
export function describeAmount(resource: string, amount: number): string {
  return `${formatAmount(resource, amount)} ${resource === 'cpu' ? 'CPU' : resource}`;
}

/** Quotas name a resource with a prefix. */
function isCpu(resource: string): boolean {
  return resource === 'cpu' || resource === 'requests.cpu' || resource === 'limits.cpu';
}

/** Also as a quota names it, for one StorageClass or for all. */
const BYTE_RESOURCE =
  /^(requests\.|limits\.)?(memory$|storage$|ephemeral-storage$|hugepages-)|\.storageclass\.storage\.k8s\.io\/requests\.storage$/;

export function isBytes(resource: string): boolean {
  return BYTE_RESOURCE.test(resource);
}
