import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Rendering } from './render-pass';
import { StateWatch } from './state-watch';
import { groupBy } from '../../kube/collections';

/**
 * The checks that an app has passed, for a test that synthesizes its charts one by one. A pass holds while no construct
 * has changed, and the chart that is asked for renders as it did. A failure is never remembered.
 */
export class Passes {
  private readonly watch: StateWatch;
  private readonly checkers = new Set<object>();
  private manifests = new Map<Chart, string>();

  constructor(root: IConstruct) {
    this.watch = new StateWatch(root, Chart.isChart);
  }

  /** At the start of a synth. */
  public forgetIfChanged(): void {
    if (this.watch.catchUp()) this.checkers.clear();
  }

  /** At its end, since rendering leaves traces in the constructs of the chart, or of all. */
  public overlookChanges(chart?: Chart): void {
    this.watch.catchUp(chart);
  }

  /** @param asked The renderings of the chart that is asked for. */
  public holds(checker: object, asked: readonly Rendering[]): boolean {
    this.forgetUnlessSame(textsOf(asked));
    return this.checkers.has(checker);
  }

  public add(checker: object, all: readonly Rendering[]): void {
    const manifests = textsOf(all);
    // The other checkers have passed the earlier manifests, and not these.
    this.forgetUnlessSame(manifests);
    this.checkers.add(checker);
    this.manifests = manifests;
    this.overlookChanges();
  }

  private forgetUnlessSame(manifests: ReadonlyMap<Chart, string>): void {
    if ([...manifests].some(([chart, text]) => this.manifests.get(chart) !== text)) this.checkers.clear();
  }
}

function textsOf(renderings: readonly Rendering[]): Map<Chart, string> {
  const byChart = groupBy(renderings, ({ object }) => object.chart);
  return new Map(Array.from(byChart, ([chart, own]) => [chart, JSON.stringify(own.map(({ manifest }) => manifest))]));
}
