import { Links } from './links';
import { html, Markup } from './markup';
import { foldedAfter, tableOf } from './page';
import { PlacementReport, PoolReport, ZoneUsage } from '../../api/report';
import { formatYaml } from '../../engine/fix-text';
import { Survey, Tenant } from '../../engine/survey';
import { groupBy, sortedBy } from '../../kube/collections';
import { own } from '../../kube/labels';
import { formatAmount } from '../../kube/quantity';
import { Toleration } from '../../kube/types';
import { counted } from '../../kube/wording';
import { costOf, describePrices, percentRequested, sizeOf, systemPodRows, taintsOf } from '../facts';

const ALWAYS_SHOWN = ['cpu', 'memory'];
const MOST_OPEN_LABELS = 5;
const MOST_OPEN_TENANTS = 6;
/** Hundreds of pools may each be open to thousands of workloads. */
const MOST_TENANTS = 200;

export function poolsSection({ pools, systemPods }: PlacementReport, { tenants }: Survey, links: Links): Markup {
  return html`${pools.map((pool) => card(pool, tenants.get(pool.name) ?? [], links))}
    <p class="muted">${describePrices(pools)}</p>
    ${systemPods && tableOf('System pods', systemPodRows(systemPods))}`;
}

function card(pool: PoolReport, tenants: readonly Tenant[], links: Links): Markup {
  const taints = taintsOf(pool).map(({ taint, extent }) => html`<code>${taint}</code> ${extent} `);
  const zones = pool.zones.filter(({ nodes }) => nodes > 0);
  const inUse = zones.flatMap(({ requested }) => Object.keys(requested).filter((name) => requested[name] > 0));
  const resources = [...new Set([...ALWAYS_SHOWN, ...inUse])];
  const row = (usage: ZoneUsage): Markup =>
    html`<tr>
      <th scope="row" data-title="Zone">${usage.zone ?? 'no zone'}</th>
      <td data-title="Nodes">${usage.nodes}</td>
      ${resources.map((resource) => gauge(usage, resource))}
    </tr>`;
  return html` <article class="card pool-card">
    <div>
      <h3>${pool.name} <span class="muted">${sizeOf(pool)}</span></h3>
      ${costOf(pool) && html`<p><b>Estimated cost:</b> ${costOf(pool)}</p>`}
      <p><b>Taints:</b> ${taints.length > 0 ? taints : 'none'}</p>
      ${pool.cordonedNodes && html`<p><b>Cordoned:</b> ${pool.cordonedNodes} of ${counted(pool.nodes, 'node')}</p>`}
      ${labels(pool)} ${tenantsOf(pool, tenants, links)}
    </div>
    ${
      zones.length > 0 &&
      html` <div class="usage">
        <table class="wraps">
          <caption>
            Requested / allocatable, by zone
          </caption>
          <thead>
            <tr>
              ${['Zone', 'Nodes', ...resources].map((title) => html`<th scope="col">${title}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${zones.map(row)}
          </tbody>
        </table>
      </div>`
    }
  </article>`;
}

/**
 * A cloud puts a dozen labels on each node. People's own seldom have a prefix, so those come first, and the tail is
 * folded away.
 */
function labels(pool: PoolReport): Markup {
  const texts = sortedBy(Object.entries(pool.labels), ([key]) => [Number(key.includes('/'))]).map(
    ([key, value]) => `${key}=${value}`,
  );
  const chips = texts.map((text) => html`<code>${text}</code> `);
  return html`<div class="names">
    <b>Labels:</b> ${chips.length > 0 ? foldedAfter(MOST_OPEN_LABELS, chips) : 'none'}
  </div>`;
}

/** Who may land there, by the tolerations that let them. */
function tenantsOf(pool: PoolReport, tenants: readonly Tenant[], links: Links): Markup {
  if (tenants.length === 0) return html`<p><b>May land here:</b> no workload</p>`;
  const isTainted = pool.taints.length > 0 || pool.unevenTaints !== undefined;
  return html`${Array.from(
    groupBy(tenants, ({ tolerations }) => tolerations.map(asInManifest).join()).values(),
    (alike) => {
      const through = alike[0].tolerations.map(
        (toleration, at) => html`${at > 0 && 'and'} <code>${asInManifest(toleration)}</code> `,
      );
      const names = alike.slice(0, MOST_TENANTS).map(({ workload }) => html`${links.toRow(workload)} `);
      return html`<div class="names tenants">
        <b>May land here${through.length > 0 ? ' through' : isTainted && ' with no toleration'}:</b> ${through}
        <div>
          ${foldedAfter(MOST_OPEN_TENANTS, names)}
          ${alike.length > names.length && html`<p class="muted">and ${alike.length - names.length} others, which "cdk8s-placement explain pool/${pool.name}" lists</p>`}
        </div>
      </div>`;
    },
  )}`;
}

function asInManifest({ key, operator, value, effect, tolerationSeconds }: Toleration): string {
  return formatYaml({ key, operator, value, effect, tolerationSeconds });
}

function gauge(usage: ZoneUsage, resource: string): Markup {
  const percent = percentRequested([usage], resource);
  if (percent === undefined) return html`<td data-title="${resource}">-</td>`;
  const [requested, allocatable] = [usage.requested, usage.allocatable].map((amounts) =>
    formatAmount(resource, own(amounts, resource) ?? 0),
  );
  return html`<td data-title="${resource}">
    ${requested} / ${allocatable}<meter
      max="100"
      high="90"
      optimum="0"
      value="${percent}"
      aria-label="${resource} requested"
    >
      ${percent}%
    </meter>
  </td>`;
}
