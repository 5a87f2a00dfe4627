/** The lines of YAML in block style, each taken apart once. */
import { plainScalar } from './yaml-schema';

/** The value is on the lines below. */
export const BELOW = Symbol('below');
/** The value takes the full parser to read. */
export const INTRICATE = Symbol('intricate');
export const EMPTY_MAPPING = Symbol('{}');
export const EMPTY_SEQUENCE = Symbol('[]');

/** What follows a line's indentation and dashes. */
export interface Content {
  /** Undefined if the line is a scalar, or if its key takes the full parser to read. */
  readonly key?: string;
  /** A scalar, or one of the symbols above. */
  readonly value: unknown;
}

/** Printable ASCII that starts with no indicator, holds no comment and no `: `, and ends in no space or colon. */
const PLAIN = /^(?:[\w$()+./;=\\^~]|-(?=[!-~]))(?:(?!: | #)[ -~])*(?<![ :])$/;
const QUOTED = /^(?:"[ !#-[\]-~]*"|'[ -&(-~]*')$/;

/** A longer line is seldom repeated, and a regular expression needs stack to match it. */
const LONGEST_PLAIN_LINE = 1000;
const MOST_REMEMBERED = 5_000;

/** A dump repeats most of its lines. Remembering them saves the work, and lets equal values share one string. */
export class ContentReader {
  private known = new Map<string, Content>();

  public read(text: string): Content {
    if (text.length > LONGEST_PLAIN_LINE) return { value: INTRICATE };
    let content = this.known.get(text);
    if (!content) {
      // Unlike `clear`, a new map lets the old entries be collected while they are young.
      if (this.known.size >= MOST_REMEMBERED) this.known = new Map();
      this.known.set(text, (content = contentOf(text)));
    }
    return content;
  }
}

function contentOf(text: string): Content {
  const scalar = valueOf(text);
  if (scalar !== INTRICATE) return { value: scalar };
  const colon = `${text} `.indexOf(': ');
  const key = colon < 0 ? INTRICATE : valueOf(text.slice(0, colon));
  if (typeof key === 'symbol' || key === '__proto__') return { value: INTRICATE };
  return { key: String(key), value: colon === text.length - 1 ? BELOW : valueOf(text.slice(colon + 2)) };
}

function valueOf(text: string): unknown {
  if (PLAIN.test(text)) {
    const value = plainScalar(text);
    return Number.isNaN(value) ? INTRICATE : value;
  }
  if (QUOTED.test(text)) return text.slice(1, -1);
  return text === '{}' ? EMPTY_MAPPING : text === '[]' ? EMPTY_SEQUENCE : INTRICATE;
}
