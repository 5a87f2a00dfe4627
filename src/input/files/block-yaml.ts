/**
 * A quick reader for YAML as kubectl writes it: block style, mostly one value a line. It hands any entry that is not
 * that simple to js-yaml, and gives up on a file with anchors or mistakes, so it never decides what YAML means.
 */
import { YAMLException } from 'js-yaml';
import { BELOW, ContentReader, EMPTY_MAPPING, EMPTY_SEQUENCE, INTRICATE } from './block-lines';
import { MAX_NESTING } from './limits';
import { Document, Source, Span } from './source';
import { loadYaml, MAPPING_AS_KEY } from './yaml';
import { MergeKey } from './yaml-schema';
import { isStruct, Struct } from '../../kube/api-server/values';

const [NEWLINE, SPACE, HASH, DASH] = [...'\n #-'].map((character) => character.charCodeAt(0));

/** The column of the end of a document, which closes every block. */
const END = -1;

/** For this reader and for js-yaml each, so that together they stay within the limit. */
const MOST_LEVELS = MAX_NESTING / 4;

/** A line that starts so may read otherwise by itself than among its neighbours. */
const NO_KEY_START = '{[!?:\t';

/** Blocks are shared from this depth, which is below the fields of a List's items, up to this length and number. */
const SHARED_DEPTH = 4;
const LONGEST_SHARED = 500;
const MOST_SHARED = 5_000;

class NotPlain extends Error {}

/** What `parseYaml` gives, less the empty documents. Undefined if only that can read the file, or say what is wrong. */
export function parseBlockYaml({ text }: Source): Document[] | undefined {
  try {
    return new BlockReader(text).documents();
  } catch (error) {
    if (error instanceof NotPlain || error instanceof YAMLException) return undefined;
    throw error;
  }
}

class BlockReader {
  private readonly contents = new ContentReader();
  private blocks = new Map<string, { column: number; value: unknown }>();
  private readonly spans = new Map<unknown, Span>();
  /** Where the next thing to read starts, its column, and where its line ends. */
  private at = 0;
  private column = END;
  private lineEnd = -1;

  public constructor(private readonly text: string) {}

  public documents(): Document[] {
    const documents: Document[] = [];
    while (this.at < this.text.length) {
      this.nextLine();
      if (this.column === END) continue;
      const start = this.at;
      const value = this.block(0);
      if (this.column !== END) throw new NotPlain();
      documents.push({ value, span: { start, end: this.at }, spans: this.spans });
    }
    return documents;
  }

  /** Moves to the next line that is not blank or a comment. */
  private nextLine(): void {
    const { text } = this;
    for (let start = this.lineEnd + 1; start < text.length; start = this.lineEnd + 1) {
      let at = start;
      while (text.charCodeAt(at) === SPACE) at++;
      const end = text.indexOf('\n', at);
      this.lineEnd = end < 0 ? text.length : end;
      if (at === this.lineEnd || text.charCodeAt(at) === HASH) continue;
      this.at = at;
      this.column = at - start;
      if (at === start && (text.startsWith('---', at) || text.startsWith('...', at))) {
        if (text.slice(at, this.lineEnd) !== '---') throw new NotPlain();
        this.column = END;
      }
      return;
    }
    this.at = text.length;
    this.column = END;
  }

  private block(depth: number): unknown {
    if (depth > MOST_LEVELS) throw new NotPlain();
    const { at, column } = this;
    const value = this.isAtItem() ? this.sequence(depth) : this.mapping(depth);
    if (depth < SHARED_DEPTH || this.at - at > LONGEST_SHARED || this.spans.has(value)) return value;
    return this.shared(this.text.slice(at, this.at), column, value);
  }

  /** Pods repeat each other's tolerations, ports and volumes. Nothing changes an input object, so one copy serves all. */
  private shared(text: string, column: number, value: unknown): unknown {
    const earlier = this.blocks.get(text);
    if (earlier?.column === column) return earlier.value;
    if (this.blocks.size >= MOST_SHARED) this.blocks = new Map();
    this.blocks.set(text, { column, value });
    return value;
  }

  private isAtItem(): boolean {
    const { text, at } = this;
    const next = text.charCodeAt(at + 1);
    return text.charCodeAt(at) === DASH && (next === SPACE || next === NEWLINE || at + 1 === text.length);
  }

  private mapping(depth: number): Struct {
    const { column, at: start } = this;
    const mapping: Struct = {};
    while (this.column === column) {
      const { at } = this;
      const { key, value } = this.contents.read(this.text.slice(at, this.lineEnd));
      this.nextLine();
      if (key !== undefined && value === BELOW) {
        const hasBlock = this.column > column || (this.column === column && this.isAtItem());
        mapping[key] = hasBlock ? this.block(depth + 1) : null;
      } else if (key !== undefined && value !== INTRICATE && this.column <= column) {
        mapping[key] = fresh(value);
      } else {
        if (NO_KEY_START.includes(this.text[at])) throw new NotPlain();
        const entry = this.intricate(at, column);
        if (!isStruct(entry) || Object.hasOwn(entry, '__proto__')) throw new NotPlain();
        Object.assign(mapping, entry);
      }
    }
    if (this.column > column) throw new NotPlain();
    if (depth <= 2 || mapping.metadata !== undefined) this.spans.set(mapping, { start, end: this.at });
    return mapping;
  }

  private sequence(depth: number): unknown[] {
    const { column } = this;
    const items: unknown[] = [];
    while (this.column === column && this.isAtItem()) {
      const { at } = this;
      const { key, value } = this.contents.read(this.text.slice(at + 2, this.lineEnd));
      if (key !== undefined) {
        this.at += 2;
        this.column += 2;
        items.push(this.block(depth + 1));
      } else {
        this.nextLine();
        const isSimple = value !== INTRICATE && this.column <= column;
        items.push(isSimple ? fresh(value) : (this.intricate(at, column) as unknown[])[0]);
        // An object that js-yaml read has no span, and js-yaml refuses some empty items for what follows them.
        const item = items.at(-1);
        if ((depth <= 1 && isStruct(item)) || (Array.isArray(item) && item.at(-1) === null)) throw new NotPlain();
      }
    }
    if (this.column > column) throw new NotPlain();
    // An array that has grown keeps room to spare.
    return items.slice();
  }

  /** Has js-yaml read the entry that starts at an offset, with the lines that are indented under it. */
  private intricate(start: number, column: number): unknown {
    while (this.column > column) this.nextLine();
    const end = this.at - Math.max(this.column, 0);
    let depth = 0;
    const values = loadYaml(' '.repeat(column) + this.text.slice(start, end), (event, state) => {
      const { kind, result, anchor } = state as typeof state & { anchor: unknown };
      depth += event === 'open' ? 1 : -1;
      if (event === 'open') return;
      const isOdd = kind === 'mapping' && (Object.hasOwn(result, MAPPING_AS_KEY) || 'metadata' in result);
      if (isOdd || depth > MOST_LEVELS || anchor !== null || Number.isNaN(result) || result instanceof MergeKey) {
        throw new NotPlain();
      }
    });
    if (values.length !== 1) throw new NotPlain();
    return values[0];
  }
}

function fresh(value: unknown): unknown {
  return value === EMPTY_MAPPING ? {} : value === EMPTY_SEQUENCE ? [] : value;
}
