import { printable } from '../kube/printable';

export interface TextOptions {
  /** Whether to use ANSI colours. */
  readonly color?: boolean;
}

const ANSI_CODES = { bold: 1, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Style = keyof typeof ANSI_CODES;

/** Makes text safe for a terminal, and styles it if colour is on. */
export function paint(style: Style, text: string, { color }: TextOptions): string {
  return color ? `\x1b[${ANSI_CODES[style]}m${printable(text)}\x1b[0m` : printable(text);
}

/** Prose that a user wrote, as its lines. They have yet to be made `printable`. */
export function linesOf(text: string): string[] {
  return text.trim().split(/\r?\n/);
}

/** Prose after a label, safe for a terminal. Its further lines are indented, so that none can pass for the report's own. */
export function labelled(label: string, text: string): string[] {
  const [first, ...rest] = linesOf(text).map(printable);
  const indent = ' '.repeat(Math.max(label.length, 2));
  return [label + first, ...rest.map((line) => (indent + line).trimEnd())];
}

/** A cell wider than this overflows, so that one long name does not push every row off the screen. */
const MAX_COLUMN_WIDTH = 64;

/** Lines with their cells aligned, and safe for a terminal. A row's last cell runs on and widens no column. */
export function table(rows: readonly (readonly string[])[], indent = ''): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) {
    row.slice(0, -1).forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(cell.length, MAX_COLUMN_WIDTH));
    });
  }
  return cells.map((row) =>
    (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('   ')).trimEnd(),
  );
}
