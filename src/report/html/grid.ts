import { explanationOf, faceOf } from './cell';
import { Links, toneOf } from './links';
import { html, jsonScript, Markup } from './markup';
import { Finding, Severity } from '../../api/finding';
import { PlacementReport, WorkloadReport } from '../../api/report';
import { RuleId } from '../../api/rule-ids';
import { Survey } from '../../engine/survey';
import { Cell } from '../../engine/survey/grid';
import { memo, sortedBy } from '../../kube/collections';
import { listed } from '../../kube/wording';
import { MAX_GRID_CELLS } from '../../limits';
import { nameOf, NOT_LANDING, placedOf } from '../facts';
import { fileAndLine } from '../words';

const TONES = [Severity.ERROR, Severity.WARNING, Severity.INFO, 'accepted'];
const SIGNS: Record<string, string> = { error: '✕', warning: '!', info: 'i', accepted: '–' };
const SHORT: readonly string[] = [
  ...NOT_LANDING,
  'replicas-pending',
  'order-dependent',
  'preempted',
] satisfies RuleId[];

/** Workloads against pools, with the worst first. Each cell is a button that shows why. */
export function gridSection(report: PlacementReport, survey: Survey, links: Links): Markup {
  const { workloads, pools } = report;
  const grid = new Grid(report, survey, links);
  const rows = sortedBy(workloads, ({ id }) => {
    const [worst] = links.findingsOf(id);
    return [worst ? TONES.indexOf(toneOf(worst)) : TONES.length];
  }).map((workload) => grid.row(workload));
  return html` <p class="tools">
      <label>Filter <input id="filter" type="search" autocomplete="off" /></label>
      <label><input id="flagged" type="checkbox" autocomplete="off" /> Only rows with findings</label>
      <span class="muted">Click a cell to see why, or use the arrow keys and Enter.</span>
    </p>
    <div class="scroll">
      <table id="grid" aria-label="Workloads against pools">
        <thead>
          <tr>
            <th scope="col">Workload</th>
            <th scope="col">Worst finding</th>
            <th scope="col">Placed</th>
            <th scope="col">Rollout</th>
            ${grid.showsPeaks && html`<th scope="col">At peak</th>`}
            ${pools.map(({ name }) => html`<th scope="col" class="pool">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows}
        </tbody>
      </table>
    </div>
    <p id="matches" class="muted" role="status"></p>
    <p class="muted">
      A cell counts the pods that probably land on the pool, or else says whether one would fit there beside all the
      others.
    </p>
    <dialog id="why" aria-labelledby="why-title">
      <form method="dialog">
        <h3 id="why-title"></h3>
        <button>Close</button>
      </form>
      <div id="why-text"></div>
    </dialog>
    ${jsonScript('explanations', [...grid.explanations.keys()])}`;
}

class Grid {
  public readonly showsPeaks: boolean;
  /** The HTML of each distinct dialog, and its number. */
  public readonly explanations = new Map<string, number>();
  /** Most cells of a large grid are of pools that are closed to the workload, and share their verdicts. */
  private readonly plainCells = new Map<Cell['verdicts'], Markup>();

  constructor(
    private readonly report: PlacementReport,
    private readonly survey: Survey,
    private readonly links: Links,
  ) {
    this.showsPeaks = report.workloads.some(({ autoscale }) => autoscale);
  }

  public row(workload: WorkloadReport): Markup {
    const { id, origin = {}, placed, replicas, rejected, autoscale } = workload;
    const findings = this.links.findingsOf(id);
    const toneAmong = (rules: readonly string[]) => {
      const finding = findings.find(({ rule }) => rules.includes(rule));
      return finding ? toneOf(finding) : 'accepted';
    };
    const shortTone = toneAmong(SHORT);
    const names = [id, origin.constructPath].join(' ');
    const places = new Set([origin, ...findings.filter((finding) => finding.workload === id)].map(fileAndLine));
    const peak =
      autoscale &&
      html`<span class="${autoscale.placed < autoscale.maxReplicas && toneAmong(['autoscale-pending'])}"
        >${autoscale.placed}/${autoscale.maxReplicas}</span
      >`;
    return html` <tr id="${this.links.rowOf(id)}" data-names="${names}" data-places="${[...places].join(' ')}">
      <th scope="row" class="${findings.length > 0 && `flagged ${toneOf(findings[0])}`}">
        ${breakable(nameOf(workload))}${origin.constructPath && html` <small class="muted">${breakable(id)}</small>`}
      </th>
      <td>${findings.length > 0 && this.mark(findings)}</td>
      <td><span class="${(rejected || placed < replicas) && shortTone}">${placedOf(workload)}</span></td>
      <td>${rolloutOf(workload, findings)}</td>
      ${this.showsPeaks && html`<td>${peak}</td>`} ${this.cells(workload, findings, shortTone)}
    </tr>`;
  }

  private mark([worst, ...rest]: readonly Finding[]): Markup {
    const tone = toneOf(worst);
    const title = worst.acknowledgement === undefined ? worst.severity : 'acknowledged';
    return html`<a class="mark ${tone}" tabindex="-1" href="#${this.links.cardOf(worst)}" title="${title}"
        ><i role="img" aria-label="${title}">${SIGNS[tone]}</i> <span>${worst.rule}</span></a
      >${rest.map(
        (finding, at) =>
          html` <a
            class="mark ${toneOf(finding)}"
            tabindex="-1"
            href="#${this.links.cardOf(finding)}"
            title="${finding.severity} ${finding.rule}"
            aria-label="finding ${at + 2}: ${finding.severity} ${finding.rule}"
            ><i>${SIGNS[toneOf(finding)]}</i></a
          >`,
      )}`;
  }

  private cells(workload: WorkloadReport, findings: readonly Finding[], shortTone: string): Markup {
    const { pools } = this.report;
    const cells = this.survey.cells.get(workload.id);
    if (!cells) {
      const isGridFull = this.survey.cells.size * pools.length >= MAX_GRID_CELLS;
      return html`<td class="muted" colspan="${Math.max(1, pools.length)}">
        ${insteadOfCells(workload, isGridFull)}
      </td>`;
    }
    const own = findings.filter((finding) => finding.workload === workload.id);
    return html`${cells.map((cell, at) => {
      const { name } = pools[at];
      const notes = own.filter((finding) => finding.pools?.some(({ pool }) => pool === name));
      const draw = () => {
        const { tone, label, remark } = faceOf(cell, notes, shortTone);
        const { source } = explanationOf(cell, name, notes, this.links);
        const number = memo(this.explanations, source, () => this.explanations.size);
        return html`<td>
          <button class="${tone}" tabindex="-1" value="${number}">
            ${label}${remark && html` <small>${remark}</small>`}
          </button>
        </td>`;
      };
      return notes.length > 0 || cell.isShort || cell.nodes.length > 0
        ? draw()
        : memo(this.plainCells, cell.verdicts, draw);
    })}`;
  }
}

/** A narrow column breaks a name after a slash, and not in a word. */
function breakable(name: string): Markup {
  return html`${name.split(/(?<=\/)/).map((part) => html`${part}<wbr />`)}`;
}

function rolloutOf({ rollout }: WorkloadReport, findings: readonly Finding[]): Markup {
  const stall = findings.find(({ rule }) => rule === 'rollout-stalls');
  return stall
    ? html`<span class="${toneOf(stall)}">${stall.proved === false ? 'may stall' : 'stalls'}</span>`
    : html`${rollout}`;
}

function insteadOfCells({ rejected, allowance, eligiblePools }: WorkloadReport, isGridFull: boolean): string {
  if (rejected) return 'The API server refuses it.';
  if (isGridFull && eligiblePools.length > 0) {
    return `It may land on ${listed(eligiblePools)}. The grid is too large for its cells, which "cdk8s-placement explain" shows.`;
  }
  return allowance ? `Its pods are ${allowance}.` : 'Not tried on the pools. Its findings say why.';
}
