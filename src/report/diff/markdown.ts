import { arrivals, goneRows, poolRows, pricesOf, summarize, workloadRows } from './facts';
import { PlacementDiff } from '../../api/diff';
import { Finding } from '../../api/finding';
import { sortedBy, sum } from '../../kube/collections';
import { printable } from '../../kube/printable';
import { listed } from '../../kube/wording';
import { Rows } from '../facts';
import { folded } from '../fold';
import { findingBody } from '../text';
import { describeSubject } from '../words';

/** GitHub refuses a comment of more than 65,536 characters. Bytes are never fewer, and a workflow may add a line. */
const MAX_BYTES = 60_000;

/** No one name or message may take the room of all the others. */
const MAX_TEXT_LENGTH = 1_000;
const MAX_FINDING_LINES = 12;
const MAX_SUBJECTS = 30;

interface Section {
  readonly heading: string;
  readonly lines: readonly string[];
}

/** A comment for a pull request. If it is too long, each section is cut and says how much it leaves out. */
export function formatDiffMarkdown(diff: PlacementDiff): string {
  const sections = [
    ...arrivals(diff).map(({ title, findings }) => ({ heading: `#### ${title}\n`, lines: findingItems(findings) })),
    tableOf('Findings that are gone', goneRows(diff)),
    tableOf('Workloads', workloadRows(diff)),
    tableOf('Pools', poolRows(diff)),
  ].filter(({ lines }) => lines.length > 0);
  const top = `### Placement${diff.ok ? '' : ': this change adds errors'}\n\n${escaped(summarize(diff))}`;
  const prices = escaped(pricesOf(diff));
  return [top, ...fitted(sections, MAX_BYTES - Buffer.byteLength(top + prices)), prices].filter(Boolean).join('\n\n');
}

/** Findings that say the same of several workloads share an item. */
function findingItems(findings: readonly Finding[]): string[] {
  return folded(findings).flatMap(({ variants }) => variants.map((variant) => findingItem(variant.findings)));
}

function findingItem(alike: readonly Finding[]): string {
  const [finding] = alike;
  const subjects = alike.map((each) => escaped(describeSubject(each, each.workload)));
  const { severity, rule, fix } = finding;
  const body = findingBody({ ...finding, fix: undefined }).slice(0, MAX_FINDING_LINES);
  const lines = [...body, ...findingBody({ fix })].map(withoutAlignment);
  const headline = `**${severity} ${escaped(rule)}** ${listed(subjects, MAX_SUBJECTS)}`;
  return `- ${[headline, ...lines.map(escaped)].join('<br>')}`;
}

/** Markdown collapses the spaces that make a terminal's columns. */
function withoutAlignment(line: string): string {
  return line.trim().replace(/ {3,}/g, ': ');
}

function tableOf(title: string, { header, rows }: Rows): Section {
  const line = (cells: readonly string[]) => `| ${cells.map(escaped).join(' | ')} |`;
  return { heading: `#### ${title}\n\n${line(header)}\n${'|---'.repeat(header.length)}|`, lines: rows.map(line) };
}

/** The sections share the room evenly, and what a short one does not need goes to the longer ones. */
function fitted(sections: readonly Section[], room: number): string[] {
  const bytesOf = (line: string) => Buffer.byteLength(line) + 1;
  const texts = new Map<Section, string>();
  for (const section of sortedBy(sections, ({ lines }) => [sum(lines, bytesOf)])) {
    const { heading, lines } = section;
    let share = room / (sections.length - texts.size);
    const shown = lines.filter((line) => (share -= bytesOf(line)) >= 0);
    const rest = lines.length - shown.length;
    const note = rest > 0 ? [`\nAnd ${rest} more, which \`--format text\` or \`json\` shows.`] : [];
    texts.set(section, [heading, ...shown, ...note].join('\n'));
    room -= sum(shown, bytesOf);
  }
  return sections.map((section) => texts.get(section)!);
}

/** What starts markup, HTML, a table's cell, maths, a link or an emoji. */
const MARKUP = /[&<>\\`*_~[\]|]|\$(?!\d)|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi;

/**
 * Text that GitHub shows as it is, within a line. It finds mentions and references after decoding entities, so a
 * zero-width space goes after `@` and `#`.
 */
function escaped(text: string): string {
  const short = text.length > MAX_TEXT_LENGTH ? `${[...text].slice(0, MAX_TEXT_LENGTH).join('')}…` : text;
  return printable(short)
    .replace(/[@#]/g, '$&\u200b')
    .replace(MARKUP, (character) => `&#${character.charCodeAt(0)};`);
}
