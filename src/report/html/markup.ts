import { printable } from '../../kube/printable';

/** HTML that is safe as it stands. */
export class Markup {
  public constructor(public readonly source: string) {}
}

type Part = Markup | string | number | false | undefined | readonly Part[];

/**
 * A template whose values are escaped unless they are `Markup`, so that users' text cannot become HTML by an oversight.
 */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(literals.map((literal, index) => literal.replace(/\n\s+/g, '\n') + render(parts[index])).join(''));
}

function render(part: Part): string {
  if (part === undefined || part === false) return '';
  if (part instanceof Markup) return part.source;
  if (typeof part === 'object') return part.map(render).join('');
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
  const all = text.trim().replaceAll('\t', ' ').split(/\r?\n/);
  return html`${all.map((line, at) => html`${at > 0 && html`<br />`}${line}`)}`;
}
