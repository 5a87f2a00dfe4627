import { Chart } from 'cdk8s';
import { IValidation } from 'constructs';
import { clustersInApp, clustersOf, DeclaredCluster } from './cluster-charts';
import { CheckMode } from './cluster-props';
import { Rendering } from './rendering/render-pass';
import { Synthesis } from './rendering/synthesis';
import { checkForFiles, ReportFile } from './report-files';
import { Finding, Severity } from '../api/finding';
import { PlacementReport } from '../api/report';
import { counted } from '../kube/wording';
import { folded } from '../report/fold';
import { formatFindings, formatSkipped, formatStale, formatUnverified } from '../report/text';

/** Checks a cluster when cdk8s validates the app. */
export class ClusterValidation implements IValidation {
  private readonly printed = new Set<string>();

  public constructor(
    private readonly cluster: DeclaredCluster,
    private readonly mode: CheckMode,
    private readonly reportFiles: readonly ReportFile[],
    private readonly hasBaseline: boolean,
  ) {}

  public validate(): string[] {
    if (this.mode === CheckMode.OFF) return [];
    const check = (renderings: readonly Rendering[]): string[] => {
      const ambiguous = this.ambiguity(renderings);
      return ambiguous.length > 0 ? ambiguous : this.check(renderings);
    };
    return Synthesis.of(this.cluster).checkOnce(this, check, this.hasBaseline || this.reportFiles.length > 0);
  }

  private check(renderings: readonly Rendering[]): string[] {
    if (this.reportFiles.length === 0) return this.announce(this.cluster._check(renderings));
    const { report, write } = checkForFiles(this.cluster, renderings, this.reportFiles);
    const errors = this.announce(report);
    try {
      write();
      return errors;
    } catch (error) {
      return [...errors, (error as Error).message];
    }
  }

  /** Prints what does not fail the synth, and returns what does. */
  private announce(report: PlacementReport): string[] {
    const { findings, pools } = report;
    const fails = ({ severity }: Finding): boolean => severity === Severity.ERROR && this.mode === CheckMode.FAIL;
    const notes = findings.filter(({ severity }) => severity === Severity.INFO);
    this.printOnce([
      ...folded(findings.filter((finding) => finding.severity !== Severity.INFO && !fails(finding))).map((fold) =>
        formatFindings(fold.findings),
      ),
      formatUnverified(notes),
      formatStale(report),
      formatSkipped(report),
    ]);
    const errors = findings.filter(fails);
    if (errors.length === 0) return [];
    const cause = pools.length === 0 ? '. The cluster has no nodes: declare a NodePool in it, or give it files' : '';
    return [`${counted(errors.length, 'placement error')}${cause}\n\n${formatFindings(errors)}\n`];
  }

  /** cdk8s has no channel for warnings, and a test may synthesize one app many times. */
  private printOnce(texts: readonly (string | undefined)[]): void {
    const unseen = texts.filter((text): text is string => text !== undefined && !this.printed.has(text));
    unseen.forEach((text) => this.printed.add(text));
    if (unseen.length === 0) return;
    const heading = clustersInApp(this.cluster).length > 1 ? [`[${this.cluster.node.path}]`] : [];
    console.warn([...heading, unseen.join('\n\n')].join('\n'));
  }

  /** Of several clusters, the first that is on speaks for all. */
  private ambiguity(renderings: readonly Rendering[]): string[] {
    const clusters = clustersInApp(this.cluster);
    if (clusters.length === 1 || clusters.find(({ mode }) => mode !== CheckMode.OFF) !== this.cluster) return [];
    const charts = new Set<Chart>(renderings.map(({ object }) => object.chart));
    const names = clusters.map((cluster) => cluster.node.path).join(', ');
    return [...charts]
      .filter((chart) => clustersOf(chart).length === 0)
      .map(
        (chart) =>
          `the cluster of chart ${chart.node.path} is ambiguous: the app has ${names}. Call addChart on each that it is deployed to`,
      );
  }
}
