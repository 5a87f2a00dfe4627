import { memo } from '../../kube/collections';
import { printable } from '../../kube/printable';
import { linesOf } from '../terminal';

/** HTML that is safe as it stands. */
export class Markup {
  public constructor(public readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

const withoutIndents = new WeakMap<TemplateStringsArray, readonly string[]>();

/**
 * A template whose values are escaped unless they are `Markup`, so that users' text cannot become HTML by an oversight.
 */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  const bare = memo(withoutIndents, literals, () => literals.map((literal) => literal.replace(/\n\s+/g, '\n')));
  return new Markup(bare.reduce((source, literal, index) => source + literal + render(parts[index]), ''));
}

function render(part: Part): string {
  if (part === undefined || part === false) return '';
  if (part instanceof Markup) return part.source;
  // Adding strings copies nothing until the page is written, where `join` would copy it at each level.
  if (typeof part === 'object') return part.reduce((source: string, each) => source + render(each), '');
  return printable(String(part)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Data for the page's script. With `<` escaped, nothing in it can close the element. */
export function jsonScript(id: string, data: unknown): Markup {
  return html`<script type="application/json" id="${id}">
    ${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}
  </script>`;
}

/** Text whose line breaks show as such. */
export function lines(text: string): Markup {
  const all = linesOf(text.replaceAll('\t', ' '));
  return html`${all.map((line, at) => html`${at > 0 && html`<br />`}${line}`)}`;
}
