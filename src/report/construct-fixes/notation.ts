/**
 * How a fix quotes code. It gives classes and props by their names in API.md, and no language's syntax for making an
 * object, so that it reads the same in TypeScript, Python, Go and Java.
 */

/** Only double quotes make a string in all of them. */
export function literal(text: string): string {
  return JSON.stringify(text);
}

/** `the intent SeparateReplicas (soft: true, weight: 100)`. */
export function intentWith(intent: string, props: readonly (string | false)[]): string {
  const given = props.filter(Boolean);
  return `the intent ${intent}${given.length > 0 ? ` (${given.join(', ')})` : ''}`;
}

export function sizeCall(bytes: number): string {
  const mebibytes = Math.ceil(bytes / 2 ** 20);
  return mebibytes % 1024 === 0 ? `Size.gibibytes(${mebibytes / 1024})` : `Size.mebibytes(${mebibytes})`;
}
