import { html, Markup } from './markup';
import { formatPage, Section, tableOf } from './page';
import { PoolSize, SizedNode, SizeReport } from '../../api/size-report';
import { groupBy } from '../../kube/collections';
import { own } from '../../kube/labels';
import { counted } from '../../kube/wording';
import { describePrices, dollars } from '../facts';
import { bindingOf, headroomRows, machinesOf, sizeVerdict } from '../size';

/** Past this many, a zone's nodes are only counted. */
const MOST_NODES_DRAWN = 60;

/** The page of a sizing: for each pool, what each state takes against today's nodes and bounds. */
export function formatSizeHtml(report: SizeReport, clusterName: string): string {
  const { ok, pools, workloads, problems, notes } = report;
  const headroom = headroomRows(report);
  const paragraphs = (texts: readonly string[], tone: string) =>
    html`${texts.map((text) => html`<p class="${tone}">${text}</p>`)}`;
  const sections: (Section | false)[] = [
    problems.length > 0 && { id: 'problems', title: 'Problems', body: paragraphs(problems, 'card finding error') },
    {
      id: 'pools',
      title: 'Pools',
      body: html`${pools.map(card)}${paragraphs([describePrices(pools), ...notes], 'muted')}`,
    },
    headroom.rows.length > 0 && { id: 'workloads', title: 'Workloads', body: tableOf('Room to grow', headroom) },
  ];
  return formatPage({
    title: 'Pool sizes',
    clusterName,
    summary: html`<p id="verdict" class="${!ok ? 'bad' : workloads.length > 0 ? 'good' : 'doubtful'}">
      ${sizeVerdict(report)}
    </p>`,
    sections: sections.filter((section) => !!section),
  });
}

function card(pool: PoolSize): Markup {
  const facts = Object.entries({
    Machines: machinesOf(pool),
    'Bound by': bindingOf(pool),
    'Estimated cost at rest': pool.hourlyCost !== undefined && `${dollars(pool.hourlyCost)}/h`,
  });
  return html`<article class="card">
    <h3>
      ${pool.name}
      ${pool.maxNodes !== undefined && html`<span class="muted">at most ${counted(pool.maxNodes, 'node')} today</span>`}
    </h3>
    <div class="pictures">${bars(pool)}${packing(pool)}</div>
    ${facts.map(([title, text]) => text && html`<p><b>${title}:</b> ${text}</p>`)}
  </article>`;
}

function bars(pool: PoolSize): Markup {
  const { nodesToday, maxNodes = Infinity } = pool;
  const needs: [title: string, nodes?: number, lowerBound?: number][] = [
    ['At rest', pool.nodesAtRest, pool.lowerBoundAtRest],
    ['Through an update or Job', pool.nodesThroughUpdate, pool.lowerBoundThroughUpdate],
    ["At autoscalers' maximum", pool.nodesAtMaximum, pool.lowerBoundAtMaximum],
    ['Through a zone loss', pool.nodesThroughZoneLoss, pool.lowerBoundThroughZoneLoss],
  ];
  const longest = Math.max(nodesToday, ...needs.map(([, nodes = 0]) => nodes));
  if (longest === 0) return html`<p class="muted">It has no node, and needs none.</p>`;
  const row = (title: string, tone: string, nodes: number, lowerBound?: number) => {
    const over = Math.max(0, nodes - maxNodes);
    const parts = Object.entries({ [tone]: nodes - over, down: over, none: longest - nodes });
    return html`<div class="bar-row">
      <span>${title}</span>
      <span class="bar" aria-hidden="true"
        >${parts.map(([part, length]) => length > 0 && html`<i class="${part}" style="flex: ${length}"></i>`)}</span
      >
      <span>
        <b>${nodes}</b>
        ${over > 0 && html`<span class="bad">${over} over</span>`}
        ${lowerBound !== undefined && html`<span class="muted">(at least ${lowerBound})</span>`}
      </span>
    </div>`;
  };
  return html`<figure class="sizes">
    <figcaption class="muted">Nodes today, and the fewest found</figcaption>
    ${row('Today', 'up', nodesToday)}
    ${needs.map(([title, nodes, lowerBound]) => nodes !== undefined && row(title, 'added', nodes, lowerBound))}
  </figure>`;
}

/** Each node at rest as a column that fills with the resource that binds. */
function packing({ nodes, bindingResource: resource }: PoolSize): Markup | false {
  if (resource === undefined) return false;
  const column = ({ name, machine, requested, allocatable }: SizedNode) => {
    const percent = Math.round((100 * (own(requested, resource) ?? 0)) / (own(allocatable, resource) || Infinity));
    return html`<i
      class="column"
      role="img"
      style="--full: ${percent}%"
      title="${name} (${machine}): ${percent}%"
    ></i>`;
  };
  const zones = Array.from(
    groupBy(nodes, ({ zone }) => zone),
    ([zone, inZone]) =>
      html`<div>
        ${inZone.slice(0, MOST_NODES_DRAWN).map(column)}
        <p class="muted">
          ${zone === undefined ? '' : `zone ${zone}: `}${counted(inZone.length, 'node')}${inZone.length > MOST_NODES_DRAWN && `, of which ${MOST_NODES_DRAWN} are drawn`}
        </p>
      </div>`,
  );
  return html`<figure>
    <figcaption class="muted">Each node at rest: ${resource} requested, of what is allocatable</figcaption>
    <div class="zones">${zones}</div>
  </figure>`;
}
