import { html, Markup } from './markup';
import { STYLE } from './style';
import { Rows } from '../facts';

export interface Section {
  readonly id: string;
  readonly title: string;
  /** Which state of the cluster it shows, on a page that has several. */
  readonly state?: string;
  readonly body: Markup;
}

export interface Page {
  readonly title: string;
  readonly clusterName: string;
  /** What stands under the title. */
  readonly summary: Markup;
  readonly sections: readonly Section[];
  readonly script?: string;
}

/** One file that needs no network. */
export function formatPage({ title, clusterName, summary, sections, script }: Page): string {
  return html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <meta
        http-equiv="Content-Security-Policy"
        content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
      />
      <title>${title} for ${clusterName}</title>
      <style>
        ${new Markup(STYLE)}
      </style>
      <header>
        <h1>${title} <span class="muted">for</span> ${clusterName}</h1>
        <nav>${sections.map((section) => html`<a href="#${section.id}">${section.title}</a>`)}</nav>
        ${summary}
      </header>
      <main>
        ${sections.map(
          (section) =>
            html`<section id="${section.id}">
              <h2>${section.title} ${section.state && html`<span class="state">${section.state}</span>`}</h2>
              ${section.body}
            </section>`,
        )}
      </main>
      ${
        script &&
        html`<script>
          ${new Markup(script)};
        </script>`
      }
    </html>`.source;
}

export function tableOf(label: string, { header, rows }: Rows<string | Markup>): Markup {
  return html` <div class="scroll" tabindex="0" role="region" aria-label="${label}">
    <table class="wraps">
      <thead>
        <tr>
          ${header.map((title) => html`<th scope="col">${title}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (cells) =>
            html`<tr>
              ${cells.map((cell, at) => html`<td data-title="${header[at]}">${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/** The first few items, and the rest on a click. */
export function foldedAfter(
  most: number,
  items: readonly Markup[],
  summary = (rest: number) => `${rest} more`,
): Markup {
  const rest = items.slice(most);
  return html`${items.slice(0, most)}${
    rest.length > 0 &&
    html`<details>
      <summary>${summary(rest.length)}</summary>
      ${rest}
    </details>`
  }`;
}
