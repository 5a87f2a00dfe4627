import { Links, toneOf } from './links';
import { html, lines, Markup } from './markup';
import { Finding } from '../../api/finding';
import { Cell } from '../../engine/survey/grid';
import { isByDesign, NodeVerdict } from '../../engine/survey/probe';
import { counted, listed } from '../../kube/wording';

/** A word for what each filter objects to. */
const OBSTACLES: Record<string, string> = {
  NodeReady: 'node down',
  NodeUnschedulable: 'cordon',
  NodeName: 'node name',
  TaintToleration: 'taint',
  NodeAffinity: 'selector',
  NodePorts: 'port',
  NodeResourcesFit: 'no room',
  PodTopologySpread: 'spread',
  InterPodAffinity: 'pod affinity',
  VolumeBinding: 'volume',
  VolumeZone: 'volume',
  VolumeRestrictions: 'volume',
  NodeVolumeLimits: 'volume',
  DynamicResources: 'devices',
  Autoscaler: 'no new node',
  ResourceQuota: 'quota',
};

export interface CellFace {
  /** Its class. */
  readonly tone: string;
  readonly label: string;
  /** A second line. */
  readonly remark?: string;
}

/**
 * @param notes The workload's findings that say what stops a pod on this pool.
 * @param shortTone The tone of the pods that the workload lacks.
 */
export function faceOf({ nodes, isShort, verdicts }: Cell, notes: readonly Finding[], shortTone: string): CellFace {
  const pods = nodes.length > 0 && counted(nodes.length, 'pod');
  const obstacle = verdicts[0]?.obstacle;
  const word = obstacle && (OBSTACLES[obstacle] ?? obstacle);
  if (isShort && pods) return { tone: `stopped ${shortTone}`, label: pods, remark: word ? `✕ ${word}` : 'not all' };
  if (obstacle) return { tone: isShort && !isByDesign(obstacle) ? `stopped ${shortTone}` : 'off', label: `✕ ${word}` };
  if (isShort) return { tone: 'off', label: 'not tried' };
  if (notes.length > 0) {
    return { tone: `stopped ${toneOf(notes[0])}`, label: pods || 'fits now', remark: 'see finding' };
  }
  return pods ? { tone: 'placed', label: `✓ ${pods}` } : { tone: 'fits', label: '✓ fits' };
}

/** What the dialog says of a cell. */
export function explanationOf(cell: Cell, pool: string, notes: readonly Finding[], links: Links): Markup {
  const { nodes, verdicts } = cell;
  const noteOf = (finding: Finding) => {
    const { size, reason } = finding.pools!.find((note) => note.pool === pool)!;
    return html`<p>
      <a class="rule ${toneOf(finding)}" href="#${links.cardOf(finding)}">${finding.severity} ${finding.rule}</a>
      ${lines(reason)} <span class="muted">(${size})</span>
    </p>`;
  };
  return html`${nodes.length > 0 && html`<p>It has ${counted(nodes.length, 'pod')} here, probably on ${listed([...nodes].sort())}.</p>`}
  ${headlineOf(cell)} ${notes.map(noteOf)} ${verdicts.filter(({ obstacle }) => obstacle).map(filtersOf)}`;
}

function headlineOf({ nodes, isShort, verdicts: [nearest] }: Cell): Markup | false {
  if (!nearest) {
    return isShort && html`<p>No filter stops its missing pods here. Its findings, or the timeline, say what does.</p>`;
  }
  const pod = isShort ? `Its ${nodes.length > 0 ? 'next' : 'Pending'} pod` : 'One of its pods';
  return nearest.obstacle
    ? html`<p>${pod} cannot land here, with the other workloads in place.</p>`
    : html`<p>
        It has no pod here. One would fit on ${nearest.nodes[0] ?? 'a new node'}, with the other workloads in place.
      </p>`;
}

function filtersOf({ nodes, filters }: NodeVerdict): Markup {
  const passing = filters.filter(({ passed }) => passed).map(({ filter }) => filter);
  const failures = filters
    .filter(({ passed }) => !passed)
    .map(
      ({ filter, reason = '' }) =>
        html`<dt><b class="bad">FAIL</b> ${filter}</dt>
          <dd>${lines(reason)}</dd>`,
    );
  return html`<h4>${nodes.length > 0 ? listed([...nodes].sort()) : 'A new node'}</h4>
    <dl>
      ${failures}${
        passing.length > 0 &&
        html`<dt class="muted">pass</dt>
          <dd class="muted">${passing.join(', ')}</dd>`
      }
    </dl>`;
}
