import { Links } from './links';
import { html, Markup } from './markup';
import { foldedAfter, tableOf } from './page';
import { PlacementReport, WorkloadReport } from '../../api/report';
import { PodEvent, PodFate, ScenarioReport } from '../../api/scenario-report';
import { NodeFate, Survey } from '../../engine/survey';
import { groupBy, sortedBy } from '../../kube/collections';
import { counted } from '../../kube/wording';
import { dipRows, timelineRows } from '../scenario-facts';

/** The worst first. */
const FATES = [PodFate.PENDING, PodFate.LOST, PodFate.BLOCKED, PodFate.MOVES, PodFate.STAYS];
const STRANDED = [PodFate.PENDING, PodFate.LOST];
const NODE_FATES: Record<NodeFate['fate'], string> = {
  down: 'down',
  removed: 'removed',
  changed: 'cordoned or tainted',
  added: 'added',
  up: 'untouched',
};
const MOST_OPEN_BARS = 10;
/** More nodes of one fate than this are one square with a number. */
const MOST_SQUARES = 12;

/** Totals, pictures of the pods and the nodes, and then every pod that is touched, the stranded first. */
export function scenarioSection(
  scenario: ScenarioReport,
  { workloads }: PlacementReport,
  survey: Survey,
  links: Links,
): Markup {
  const isDaemons = ({ workload }: PodEvent) => survey.daemons.has(workload);
  const timeline = sortedBy(scenario.timeline, (event) => [Number(isDaemons(event)), FATES.indexOf(event.fate)]);
  const events = groupBy(
    timeline.filter((event) => !isDaemons(event)),
    ({ workload }) => workload,
  );
  const dips = dipRows(scenario);
  const byId = new Map(workloads.map((workload) => [workload.id, workload]));
  const fewest = new Map(scenario.replacement?.workloads.map((dip) => [dip.workload, dip.fewestReplicas]));
  const bars = [...events].flatMap(([id, own]) => (byId.has(id) ? bar(byId.get(id)!, own, links, fewest.get(id)) : []));
  return html`${totals([...events.values()].flat(), timeline.filter(isDaemons))}
    <div class="pictures">
      ${
        bars.length > 0 &&
        html`<figure>
          <figcaption><b>Pods</b> ${legend({ down: 'not running', added: 'moved', up: 'not moved' })}</figcaption>
          ${foldedAfter(MOST_OPEN_BARS, bars)}
        </figure>`
      }
      ${nodeMap(survey.nodeFates)}
    </div>
    ${dips.rows.length > 0 && tableOf('Fewest replicas', dips)}
    ${timeline.length > 0 ? tableOf('Timeline', timelineRows({ ...scenario, timeline })) : html`<p>No pod is touched.</p>`}`;
}

/** A DaemonSet's pod belongs to its node, so it is not stranded when that goes. */
function totals(events: readonly PodEvent[], ofDaemons: readonly PodEvent[]): Markup {
  const count = (some: readonly PodEvent[], ...fates: PodFate[]) =>
    some.filter(({ fate }) => fates.includes(fate)).length;
  const tile = (tone: string, number: number, label: string) =>
    html`<li class="${number > 0 && tone}"><b>${number}</b> ${label}</li>`;
  const [stranded, blocked, daemons] = [
    count(events, ...STRANDED),
    count(events, PodFate.BLOCKED),
    count(ofDaemons, ...STRANDED),
  ];
  const kinds = `: ${count(events, PodFate.PENDING)} left Pending, ${count(events, PodFate.LOST)} lost`;
  return html`<ul class="totals" aria-label="Pods in all">
    ${tile('error', stranded, `stranded${stranded > 0 ? kinds : ''}`)}
    ${blocked > 0 && tile('error', blocked, 'not evicted, for a disruption budget')}
    ${tile('info', count(events, PodFate.MOVES), 'moved')}
    ${daemons > 0 && tile('accepted', daemons, `of DaemonSets, down with ${daemons === 1 ? 'its node' : 'their nodes'}`)}
  </ul>`;
}

function bar(
  { id, replicas, placed }: WorkloadReport,
  events: readonly PodEvent[],
  links: Links,
  fewest = placed,
): Markup {
  const moved = Math.min(placed, events.filter(({ fate }) => fate === PodFate.MOVES).length);
  const parts = Object.entries({ up: placed - moved, added: moved, down: replicas - placed });
  return html`<div class="bar-row">
    <span>${links.toRow(id)}</span>
    <span class="bar" aria-hidden="true"
      >${parts.map(([tone, pods]) => pods > 0 && html`<i class="${tone}" style="flex: ${pods}">${pods}</i>`)}</span
    >
    <span
      >${placed} of ${replicas}
      running${fewest < placed && html`, <span class="doubtful">${fewest} at the worst</span>`}</span
    >
  </div>`;
}

function nodeMap(nodes: readonly NodeFate[]): Markup {
  const zones = [...new Set(nodes.map(({ zone }) => zone))].sort();
  const squares = (some: readonly NodeFate[]) =>
    Array.from(
      groupBy(some, ({ fate }) => fate),
      ([fate, alike]) =>
        (alike.length > MOST_SQUARES ? [counted(alike.length, 'node')] : alike.map(({ name }) => name)).map(
          (name) =>
            html`<i class="square ${fate}" role="img" title="${name}: ${NODE_FATES[fate]}"
              >${alike.length > MOST_SQUARES && alike.length}</i
            >`,
        ),
    );
  const rows = Array.from(
    groupBy(nodes, ({ pool }) => pool),
    ([pool, own]) =>
      html`<tr>
        <th scope="row">${pool}</th>
        ${zones.map((zone) => html`<td>${squares(own.filter((node) => node.zone === zone))}</td>`)}
      </tr>`,
  );
  const shown = Object.entries(NODE_FATES).filter(([fate]) => nodes.some((node) => node.fate === fate));
  return html`<figure>
    <figcaption><b>Nodes</b> ${legend(Object.fromEntries(shown))}</figcaption>
    <div class="scroll" tabindex="0" role="region" aria-label="Nodes by pool and zone">
      <table>
        <thead>
          <tr>
            <th scope="col">Pool</th>
            ${zones.map((zone) => html`<th scope="col">${zone === undefined ? 'no zone' : `zone ${zone}`}</th>`)}
          </tr>
        </thead>
        ${rows}
      </table>
    </div>
  </figure>`;
}

function legend(meanings: Record<string, string>): Markup {
  return html`${Object.entries(meanings).map(([tone, meaning]) => html`<span class="key"><i class="square ${tone}"></i> ${meaning}</span> `)}`;
}
