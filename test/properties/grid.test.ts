import { manifestsOf } from './manifests';
import { seeds } from './seeds';
import { variedCluster } from './tiny-cluster';
import { Finding } from '../../src/api/finding';
import { CheckOptions } from '../../src/api/options';
import { PlacementReport } from '../../src/api/report';
import { runCheck } from '../../src/engine/run';
import { withSurvey } from '../../src/engine/survey';
import { sum } from '../../src/kube/collections';
import { formatHtml } from '../../src/report/html';
import { FAMILY_NAMES, generate } from '../conformance/families';
import { Random } from '../conformance/random';

type Input = readonly [objects: unknown[], options: CheckOptions];

interface ShownCell {
  readonly tone: string;
  readonly label: string;
  readonly dialog: string;
}

const FAMILIES = FAMILY_NAMES.filter((name) => name !== 'loaded');
/** What a finding's note on a pool has to say somewhere, for a cell to give that obstacle. */
const NOTE_OF: Record<string, RegExp> = {
  'no room': /needs |pod slots/,
  taint: /tainted|cordoned/,
  selector: /not selected|cordoned|tainted/,
  cordon: /cordoned/,
  spread: /spread/,
  'pod affinity': /affinity/,
  port: /port/,
};

function generated(name: string): Input {
  const { objects, admissionPlugins, scenario } = generate(name, '1.34.3');
  return [objects, { admissionPlugins, scenario }];
}

/** Pools that grow, at rest or with a zone lost. */
function varied(seed: number): Input {
  const cluster = variedCluster(seed);
  const random = new Random(`grid-${seed}`);
  const loseZone = cluster.nodes.length > 0 && random.chance(0.4) ? random.pick(cluster.nodes).zone : undefined;
  return [manifestsOf(cluster), { partial: random.chance(0.5), scenario: loseZone ? { loseZone } : undefined }];
}

/** By workload id, each row's marks and cells as the page has them. */
function rowsIn(page: string): Map<string, { marks: string[]; cells: ShownCell[] }> {
  const plain = (source: string) =>
    source
      .replace(/<[^>]*>/g, ' ')
      .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
      .replace(/\s+/g, ' ')
      .trim();
  const dialogs: string[] = JSON.parse(/id="explanations">(.*?)<\/script>/s.exec(page)![1]);
  return new Map(
    Array.from(page.matchAll(/data-names="(\S+) (.*?)<\/tr>/gs), ([, id, row]) => [
      plain(id),
      {
        marks: Array.from(row.matchAll(/class="mark (\w+)"/g), ([, tone]) => tone),
        cells: Array.from(
          row.matchAll(/<button class="([^"]*)"[^>]*value="(\d+)"\s*>(.*?)<\/button/gs),
          ([, tone, at, label]) => ({
            tone,
            label: plain(label),
            dialog: plain(dialogs[Number(at)]),
          }),
        ),
      },
    ]),
  );
}

function contradictionsIn(report: PlacementReport, page: string): string[] {
  const rows = rowsIn(page);
  return report.workloads.flatMap(({ id, placed, replicas, eligiblePools }) => {
    const { marks, cells } = rows.get(id)!;
    const own = report.findings.filter(({ workload }) => workload === id);
    const isAboutNow = ({ rule, message }: Finding) =>
      ['unschedulable', 'replicas-pending'].includes(rule) &&
      placed < replicas &&
      (!report.scenario || /^Once .* running/.test(message));
    const faults = cells.flatMap(({ tone, label, dialog }, at) => {
      const pool = report.pools[at].name;
      const noteIn = ({ pools }: Finding) => pools?.find((note) => note.pool === pool)?.reason ?? [];
      const isGreen = label.startsWith('✓') || ['fits', 'placed'].includes(tone);
      const cause = NOTE_OF[/✕ (.*)/.exec(label)?.[1] ?? ''];
      return [
        isGreen && own.flatMap(noteIn).length > 0 && 'is green under a finding that says what stops it there',
        isGreen && placed < replicas && !id.startsWith('DaemonSet') && 'is green though pods are missing',
        /fits/.test(label) && !eligiblePools.includes(pool) && 'fits a pool that is closed to it',
        label.includes('✕') && (!dialog.includes('FAIL') || /would fit/.test(dialog)) && 'fails no filter',
        own.flatMap(noteIn).some((reason) => !dialog.includes(reason)) && "leaves out a finding's reason",
        cause &&
          own
            .filter(isAboutNow)
            .flatMap(noteIn)
            .some((reason) => !cause.test(reason)) &&
          'blames another cause',
      ].flatMap((fault) => (fault ? `on ${pool}, "${label}" ${fault}: ${dialog}` : []));
    });
    const counted = sum(cells, ({ label }) => Number(/(\d+) pods?/.exec(label)?.[1] ?? 0));
    if (cells.length > 0 && counted !== placed) faults.push(`its cells count ${counted} pods of ${placed}`);
    if (own.some(({ severity }) => !marks.includes(severity))) faults.push('its row lacks a mark');
    if (own[0]?.severity === 'error' && marks[0] !== 'error') faults.push('its worst finding is not first');
    return faults.map((fault) => `${id}: ${fault}`);
  });
}

function expectTruth(name: string, [objects, options]: Input): number {
  const { report, survey } = withSurvey((look) => runCheck(objects, options, { look }));
  if (report.workloads.length === 0) return 0;
  expect({ name, faults: contradictionsIn(report, formatHtml(report, survey, name)) }).toEqual({ name, faults: [] });
  return report.findings.filter(({ pools }) => pools).length;
}

describe('no cell contradicts a finding', () => {
  test('among generated manifests and scenarios', () => {
    const names = FAMILIES.flatMap((family) => seeds(6).map((seed) => `${family}-${seed}`));
    expect(sum(names, (name) => expectTruth(name, generated(name)))).toBeGreaterThan(30);
  });

  test('where pools grow', () => {
    expect(sum(seeds(60), (seed) => expectTruth(`varied-${seed}`, varied(seed)))).toBeGreaterThan(20);
  });
});

test('surveying the cluster leaves the report as it is', () => {
  for (const [objects, options] of seeds(20).flatMap((seed) => [varied(seed), generated(`outages-${seed}`)])) {
    expect(withSurvey((look) => runCheck(objects, options, { look })).report).toEqual(runCheck(objects, options));
  }
});
