import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Handover } from './handover';
import { Passes } from './passes';
import { objectsUnder, renderApp, Rendering, RenderPass } from './render-pass';
import { aroundMethods } from './seam';
import { sortedBy } from '../../kube/collections';

/** Gives its errors. */
export type Check = (renderings: readonly Rendering[]) => string[];

interface Renderings {
  /** Those that cdk8s may ask for in this synth. */
  readonly asked: readonly Rendering[];
  all(): readonly Rendering[];
}

/**
 * The synth of one chart, as `Testing.synth(chart)` runs it. cdk8s validates the whole app, and does not say for which
 * chart. That is learnt in two ways, and neither is enough alone. A wrapped `toJson` tells it in time to render just
 * that chart, but a chart with no intent is first seen, and wrapped, when a synth is already under way. Then only the
 * first object that cdk8s asks for tells.
 */
export class ChartSynthesis {
  private readonly wrapped = new Set<Chart>();
  /** The chart whose wrapped `toJson` is running. */
  private announced?: Chart;
  /** The chart of the last object that cdk8s asked for. */
  private revealed?: Chart;
  private renderings?: Renderings;
  private readonly checked = new Set<object>();
  private passes?: Passes;

  /** @param isWholeApp Whether the app's own synth is running, which calls each chart's `toJson` too. */
  constructor(
    private readonly root: IConstruct,
    private readonly handover: Handover,
    private readonly isWholeApp: () => boolean,
  ) {}

  /** Makes the chart announce each of its synths from now on. */
  public wrap(chart: Chart): void {
    if (this.wrapped.has(chart)) return;
    this.wrapped.add(chart);
    aroundMethods(chart, ['toJson'], (toJson) => {
      if (this.isWholeApp()) return toJson();
      this.reset();
      this.announced = chart;
      try {
        return toJson();
      } finally {
        this.announced = undefined;
        // Unless `render` has run, the changes are the user's, and no check has seen them.
        if (this.renderings) this.passes?.overlookChanges(chart);
        this.reset();
      }
    });
  }

  /**
   * Renders the chart that is asked for. The others are rendered only if a check needs them, and may be unfinished.
   * An object that fails is left out here, and throws when cdk8s asks for it.
   */
  public render(): void {
    const { announced, root, handover } = this;
    this.reset();
    this.passes?.forgetIfChanged();
    const charts = new Set(announced ? [announced] : this.possiblyAsked());
    const objects = objectsUnder(announced ?? root).filter(({ chart }) => charts.has(chart));
    const pass = new RenderPass();
    const asked = pass.renderAll(objects).renderings;
    handover.offer(objects, asked);
    // An empty chart asks for no object, so it would never be revealed.
    if (new Set(objects.map(({ chart }) => chart)).size < charts.size) handover.withdrawAll();

    let all: Rendering[] | undefined;
    const renderTheRest = () => {
      const places = new Map(objectsUnder(root).map((object, place) => [object, place]));
      const others = pass.renderAll([...places.keys()].filter(({ chart }) => !charts.has(chart))).renderings;
      return sortedBy([...asked, ...others], ({ object }) => [places.get(object) ?? Infinity]);
    };
    this.renderings = { asked, all: () => (all ??= renderTheRest()) };
  }

  /** cdk8s asks for an object of this chart, so the other charts' renderings would go stale. */
  public reveal(chart: Chart): void {
    if (this.revealed !== chart) this.handover.withdrawAllBut(chart);
    this.revealed = chart;
  }

  /** Runs a check unless it has passed the app as it still is. */
  public check(checker: object, check: Check, usesFiles: boolean): string[] {
    // A second call with no `render` between is a validation of the checker alone, and the app may have changed.
    const current = this.checked.has(checker) ? undefined : this.renderings;
    this.checked.add(checker);
    if (!current) return check(renderApp(this.root));
    if (usesFiles || this.wrapped.size < 2) return check(current.all());
    if (this.passes?.holds(checker, current.asked)) return [];
    const errors = check(current.all());
    if (errors.length === 0) (this.passes ??= new Passes(this.root)).add(checker, current.all());
    return errors;
  }

  public reset(): void {
    this.renderings = undefined;
    this.revealed = undefined;
    this.checked.clear();
    this.handover.withdrawAll();
  }

  /** When no chart is announced, the one that is asked for is among those that are not wrapped yet. They are now. */
  private possiblyAsked(): Chart[] {
    const charts = this.root.node.findAll().filter(Chart.isChart);
    const unwrapped = charts.filter((chart) => !this.wrapped.has(chart));
    unwrapped.forEach((chart) => this.wrap(chart));
    return unwrapped.length > 0 ? unwrapped : charts;
  }
}
