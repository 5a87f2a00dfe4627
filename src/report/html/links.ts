import { html, Markup } from './markup';
import { Finding } from '../../api/finding';
import { PlacementReport, WorkloadReport } from '../../api/report';
import { memo } from '../../kube/collections';
import { nameOf } from '../facts';
import { Fold, folded } from '../fold';

/** Which findings go with which rows of the grid, and the anchors of both. */
export class Links {
  public readonly folds: readonly Fold[];
  public readonly acknowledged: readonly Fold[];
  public readonly baselined: readonly Fold[];
  private readonly cards = new Map<Finding, string>();
  private readonly rows: ReadonlyMap<string, { anchor: string; workload: WorkloadReport }>;
  private readonly byWorkload = new Map<string, Finding[]>();

  constructor({ findings, acknowledged, baseline, workloads }: PlacementReport) {
    const held = (baseline?.held ?? []).map((finding) => ({ ...finding, acknowledgement: 'The baseline holds it.' }));
    this.folds = folded(findings);
    this.acknowledged = folded(acknowledged);
    this.baselined = folded(held);
    [...this.folds, ...this.acknowledged, ...this.baselined].forEach((fold, at) => {
      for (const finding of fold.findings) this.cards.set(finding, `finding-${at + 1}`);
    });
    this.rows = new Map(workloads.map((workload, at) => [workload.id, { anchor: `workload-${at + 1}`, workload }]));
    for (const finding of [...findings, ...acknowledged, ...held]) {
      for (const id of this.sufferersOf(finding)) memo(this.byWorkload, id, () => []).push(finding);
    }
  }

  /** The workload that a finding is about, and the others that the same shortage leaves short. */
  public sufferersOf({ workload, workloads = [] }: Finding): string[] {
    const isShort = (id: string) => {
      const other = this.rows.get(id)?.workload;
      return other !== undefined && other.placed < other.replicas;
    };
    return workload === undefined ? [] : [workload, ...workloads.filter((id) => id !== workload && isShort(id))];
  }

  /** The gravest first, and those that are acknowledged last. */
  public findingsOf(id: string): readonly Finding[] {
    return this.byWorkload.get(id) ?? [];
  }

  public cardOf(finding: Finding): string {
    return this.cards.get(finding)!;
  }

  public rowOf(id: string): string {
    return this.rows.get(id)!.anchor;
  }

  /** The workload's name, as its row has it. Other teams' workloads have no row. */
  public toRow(id: string): Markup {
    const row = this.rows.get(id);
    return row ? html`<a href="#${row.anchor}">${nameOf(row.workload)}</a>` : html`${id}`;
  }
}

/** The class that colours what a finding is about. */
export function toneOf(finding: Finding): string {
  return finding.acknowledgement === undefined ? finding.severity : 'accepted';
}
