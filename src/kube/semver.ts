import { memo } from './collections';

/** A version under semver.org 2.0.0, as a device's attribute holds one. Build metadata has no bearing on order. */
export interface SemanticVersion {
  /** Major, minor and patch. */
  readonly numbers: readonly bigint[];
  readonly prerelease: readonly (bigint | string)[];
}

const VERSION = /^(\d+\.\d+\.\d+)(?:-([\w.-]+))?(?:\+([\w.-]+))?$/;
const IDENTIFIER = /^(?!0\d+$)[0-9A-Za-z-]+$/;

/** A fleet's thousands of devices have a few versions between them. */
const parsed = new Map<string, SemanticVersion | undefined>();
const MAX_REMEMBERED = 1000;

export function parseSemver(text: string): SemanticVersion | undefined {
  if (parsed.size > MAX_REMEMBERED) parsed.clear();
  return memo(parsed, text, () => parse(text));
}

function parse(text: string): SemanticVersion | undefined {
  const [, core, prerelease, build] = VERSION.exec(text) ?? [];
  if (core === undefined || build?.split('.').some((part) => !/^[0-9A-Za-z-]+$/.test(part))) return undefined;
  const [numbers, labels] = [core.split('.'), prerelease?.split('.') ?? []];
  if (![...numbers, ...labels].every((part) => IDENTIFIER.test(part))) return undefined;
  return { numbers: numbers.map(BigInt), prerelease: labels.map((part) => (/^\d+$/.test(part) ? BigInt(part) : part)) };
}

/** -1, 0 or 1. */
export function compareSemver(left: SemanticVersion, right: SemanticVersion): number {
  const isRelease = ({ prerelease }: SemanticVersion) => Number(prerelease.length === 0);
  return (
    compareParts(left.numbers, right.numbers) ||
    isRelease(left) - isRelease(right) ||
    compareParts(left.prerelease, right.prerelease)
  );
}

/** Numbers come before words, and a list before a longer one that begins with it. */
function compareParts(left: SemanticVersion['prerelease'], right: SemanticVersion['prerelease']): number {
  for (let at = 0; at < Math.min(left.length, right.length); at++) {
    if (typeof left[at] !== typeof right[at]) return typeof left[at] === 'bigint' ? -1 : 1;
    if (left[at] !== right[at]) return left[at] < right[at] ? -1 : 1;
  }
  return Math.sign(left.length - right.length);
}
