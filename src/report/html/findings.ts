import { Links, toneOf } from './links';
import { html, lines, Markup } from './markup';
import { foldedAfter } from './page';
import { Finding } from '../../api/finding';
import { counted } from '../../kube/wording';
import { Details, Fold } from '../fold';
import { countSubjects, describeSubject, fileAndLine } from '../words';

/** Further findings, and further workloads of one, open on a click, so that the rest of the page stays within reach. */
const MOST_OPEN = 5;

export function findingsSection(links: Links): Markup {
  const cards = (folds: readonly Fold[]) => folds.map((fold) => card(fold, links));
  return html`${links.folds.length === 0 && html`<p>Nothing to report.</p>`}
  ${foldedAfter(MOST_OPEN, cards(links.folds), (rest) => counted(rest, 'more finding'))}
  ${foldedAfter(0, cards(links.acknowledged), (rest) => counted(rest, 'acknowledged finding'))}
  ${foldedAfter(0, cards(links.baselined), (rest) => `${counted(rest, 'finding')} in the baseline`)}`;
}

function card({ findings, shared, variants }: Fold, links: Links): Markup {
  const [first] = findings;
  const isFolded = findings.length > 1;
  const item = (finding: Finding) => html`<p class="item">${subjectOf(finding, links)}</p>`;
  const list = variants.map(
    (variant) =>
      html`<div class="variant">${foldedAfter(MOST_OPEN, variant.findings.map(item))}${body(variant.details)}</div>`,
  );
  const fellows = findings.flatMap((finding) => links.sufferersOf(finding).slice(1));
  return html` <article id="${links.cardOf(first)}" class="card finding ${toneOf(first)}">
    <h3>
      <span class="rule">${first.severity} ${first.rule}</span>
      ${isFolded ? countSubjects(findings) : subjectOf(first, links)}
    </h3>
    ${body(shared)} ${isFolded && foldedAfter(MOST_OPEN, list)}
    ${
      fellows.length > 0 &&
      html`<div class="names">
        <b>Also left short:</b>
        ${foldedAfter(
          MOST_OPEN,
          fellows.map((id) => html`${links.toRow(id)} `),
        )}
      </div>`
    }
  </article>`;
}

function subjectOf(finding: Finding, links: Links): Markup {
  const { workload, constructPath } = finding;
  if (workload === undefined) return html`${describeSubject(finding, undefined)}`;
  const others = [constructPath && workload, fileAndLine(finding)].filter(Boolean);
  return html`${links.toRow(workload)} <span class="muted">${others.join(', ')}</span>`;
}

function body({ message, field, pools = [], hints = [], fix, acknowledgement }: Details): Markup {
  const notes = pools.map(
    ({ pool, size, reason }) =>
      html`<dt>${pool} <span class="muted">${size}</span></dt>
        <dd>${lines(reason)}</dd>`,
  );
  return html`${message && html`<p>${lines(message)}</p>`}
  ${notes.length > 0 && html`<dl aria-label="Pools">${notes}</dl>`}
  ${field && !message?.includes(field) && html`<p><b>Field:</b> <code>${field}</code></p>`}
  ${hints.map((hint) => html`<p><b>Hint:</b> ${lines(hint)}</p>`)}
  ${fix && html`<p><b class="good">Fix:</b> ${fix.description} <span class="muted">(checked: ${fix.outcome})</span></p>`}
  ${acknowledgement && html`<p><b>Acknowledged:</b> ${lines(acknowledgement)}</p>`}`;
}
