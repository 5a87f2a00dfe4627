import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

export interface Block {
  readonly language: string;
  readonly code: string;
  readonly line: number;
  /** The `text` block after it, which has to occur in what it prints. */
  output?: string;
}

/** A page's code blocks. A `diff` block comes back as the program before it, with the change made. */
export function blocksOf(page: string): Block[] {
  const text = readFileSync(join(ROOT, page), 'utf8');
  const blocks: Block[] = [];
  for (const { 1: language, 2: code, index } of text.matchAll(/^ *```(\w*)\n(.*?)^ *```$/gms)) {
    const line = text.slice(0, index).split('\n').length;
    const last = blocks[blocks.length - 1];
    if (language === 'text' && last && last.output === undefined && last.language !== 'yaml') {
      last.output = code.trimEnd();
    } else {
      blocks.push({ language, line, code: language === 'diff' ? patched(last.code, code) : code });
    }
  }
  return blocks;
}

function patched(program: string, diff: string): string {
  const side = (sign: string) =>
    diff
      .split('\n')
      .filter((line) => line.startsWith(sign))
      .map((line) => line.slice(1))
      .join('\n');
  if (!program.includes(side('-'))) throw new Error(`the program before this diff does not have: ${side('-')}`);
  return program.replace(side('-'), () => side('+'));
}
