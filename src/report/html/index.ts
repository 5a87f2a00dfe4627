import { findingsSection } from './findings';
import { gridSection } from './grid';
import { Links } from './links';
import { html, lines, Markup } from './markup';
import { formatPage, Section, tableOf } from './page';
import { poolsSection } from './pools';
import { scenarioSection } from './scenario';
import { SCRIPT } from './script';
import { Severity } from '../../api/finding';
import { GoalStatus, PlacementReport, WorkloadReport } from '../../api/report';
import { Survey } from '../../engine/survey';
import { goalRows, isAllPlaced, verdict } from '../facts';
import { describeScenario } from '../scenario-facts';
import { formatSkipped, formatStale } from '../text';

/** The page of a check. Under a scenario, each section says whether it shows the cluster before or after. */
export function formatHtml(report: PlacementReport, survey: Survey, clusterName: string): string {
  const { scenario, workloads } = report;
  const links = new Links(report);
  const stale = formatStale(report);
  const [before, after] = scenario ? ['before the event', 'after the event'] : [];
  const sections: (Section | false | undefined)[] = [
    scenario && {
      id: 'scenario',
      title: 'Scenario',
      state: after,
      body: scenarioSection(scenario, report, survey, links),
    },
    {
      id: 'findings',
      title: 'Findings',
      state: after,
      body: html`${findingsSection(links)}${stale && html`<p class="muted">${lines(stale)}</p>`}`,
    },
    workloads.length > 0 && {
      id: 'workloads',
      title: 'Workloads',
      state: after,
      body: gridSection(report, survey, links),
    },
    workloads.some(({ goals }) => goals?.length) && {
      id: 'goals',
      title: 'Survival goals',
      state: after,
      body: goalsSection(workloads, links),
    },
    { id: 'pools', title: 'Pools', state: before, body: poolsSection(report, survey, links) },
  ];
  return formatPage({
    title: 'Placement report',
    clusterName,
    summary: summaryOf(report),
    sections: sections.filter((section) => !!section),
    script: workloads.length > 0 ? SCRIPT : undefined,
  });
}

function summaryOf(report: PlacementReport): Markup {
  const { ok, findings, workloads, scenario, skippedChecks } = report;
  const isClean =
    workloads.length > 0 && isAllPlaced(report) && !findings.some(({ severity }) => severity === Severity.WARNING);
  return html`${scenario && html`<p class="scenario"><b>Scenario:</b> ${describeScenario(scenario)}</p>`}
    <p id="verdict" class="${!ok ? 'bad' : isClean ? 'good' : 'doubtful'}">${verdict(report)}</p>
    ${skippedChecks && html`<p class="muted">${formatSkipped(report)}</p>`}`;
}

const GOAL_TONES: Record<GoalStatus, string> = { met: 'good', 'by-luck': 'doubtful', missed: 'bad' };

function goalsSection(workloads: readonly WorkloadReport[], links: Links): Markup {
  const rows = workloads.flatMap((workload) =>
    goalRows([workload]).rows.map(([, goal, result, ...rest], at) => [
      links.toRow(workload.id),
      goal,
      html`<span class="${GOAL_TONES[workload.goals![at].status]}">${result}</span>`,
      ...rest,
    ]),
  );
  return tableOf('Survival goals', { header: goalRows([]).header, rows });
}
