/** Kubernetes matches with RE2. Most of its patterns mean the same to JavaScript. */

const LEADING_FLAGS = /^\(\?([ims]+)\)/;

/** RE2's own syntax: flags further in, named groups and classes, Unicode classes, and some escapes. */
const RE2_ONLY = /\(\?[imsUP-]|\[:|\\[pPQAzCa]|\\x\{/;

/** JavaScript's own: lookaround and references back. */
const NOT_RE2 = /\(\?<?[=!]|\\[1-9k]/;

/** Each further repetition multiplies the ways in which JavaScript may backtrack. RE2 never does. */
const MOST_REPETITIONS = 4;
const MOST_CHOICES = 16;
const REPEATED_GROUP = /\)[*+{]/;

/** Whether JavaScript is sure to give RE2's answer, and soon. */
export function isPortable(pattern: string): boolean {
  const body = pattern.replace(LEADING_FLAGS, '');
  const syntax = body.replace(/\\.|\[[^\]]*\]|(?<=\()\?:/g, 'x');
  const count = (signs: RegExp) => syntax.match(signs)?.length ?? 0;
  return (
    !RE2_ONLY.test(body) &&
    !REPEATED_GROUP.test(syntax) &&
    count(/[*+]|,\d*\}/g) <= MOST_REPETITIONS &&
    count(/[?(]/g) <= MOST_CHOICES
  );
}

/** Throws if RE2 would refuse it. */
export function toRegExp(pattern: string): RegExp {
  if (NOT_RE2.test(pattern.replace(/\\\\/g, ''))) throw new Error(`RE2 has no lookaround or backreference: ${pattern}`);
  return new RegExp(pattern.replace(LEADING_FLAGS, ''), LEADING_FLAGS.exec(pattern)?.[1]);
}
