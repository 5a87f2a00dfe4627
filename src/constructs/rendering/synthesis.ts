import { ApiObject, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { Passes } from './passes';
import { objectsUnder, Rendering, RenderPass } from './render-pass';
import { APP_SYNTHS, aroundMethods, replaceToJson } from './seam';
import { uncheckedSkips } from './unchecked-skips';
import { sortedBy } from '../../kube/collections';
import { KubeObject } from '../../kube/types';
import { markOnce, sharedSymbol } from '../identity';

const SYNTHESIS = sharedSymbol('Synthesis');

interface Renderings {
  /** Those that cdk8s may ask for in this synth. */
  readonly asked: readonly Rendering[];
  all(): readonly Rendering[];
}

/**
 * Renders an app's objects once a synth, with their intents, for the checks and for cdk8s alike.
 * It does so in the app's own validation, which cdk8s runs before any other and before it writes a file.
 */
export class Synthesis {
  public static of(construct: IConstruct): Synthesis {
    const { root } = construct.node;
    return markOnce(root, SYNTHESIS, () => new Synthesis(root));
  }

  /** Whether this is `app.synth()` or `app.synthYaml()`, and not the synth of one chart. */
  private wholeApp = false;
  private renderings?: Renderings;
  private readonly checked = new Set<object>();
  /** Renderings that cdk8s has yet to ask for. Each is handed over once. */
  private readonly waiting = new Map<ApiObject, Rendering>();
  /** The chart that cdk8s turned out to want, in the synth of one chart. */
  private chart?: Chart;
  /** The chart whose `toJson` is running. */
  private announced?: Chart;
  /** The charts whose `toJson` is wrapped, so that it sets `announced`. */
  private readonly wrapped = new Set<Chart>();
  private passes?: Passes;
  /** A test may synthesize one app many times. */
  private readonly printed = new Set<string>();

  private constructor(private readonly root: IConstruct) {
    aroundMethods(root, APP_SYNTHS, (synth) => {
      this.reset(true);
      try {
        return synth();
      } finally {
        this.reset(false);
      }
    });
    root.node.addValidation({
      validate: () => {
        if (!this.wholeApp) this.renderChart();
        else this.renderings ??= this.renderApp();
        return [];
      },
    });
  }

  /** Makes intents show in a direct call of these objects' `toJson`. Objects that come later are caught at synth. */
  public adopt(objects: readonly ApiObject[]): void {
    this.intercept(objects);
    for (const { chart } of objects) if (!this.wrapped.has(chart)) this.wrapToJson(chart);
  }

  /** The app as it is now. */
  public preview(): readonly Rendering[] {
    return new RenderPass().renderAll(objectsUnder(this.root)).orThrow();
  }

  /** The same without the objects that are not finished yet, which synth will complain of if they stay so. */
  public finished(): readonly Rendering[] {
    return new RenderPass().renderAll(objectsUnder(this.root)).renderings;
  }

  /**
   * Runs a check unless it has already run in this synth, or has passed the app as it still is.
   * @param usesFiles It reads or writes files, so one pass says nothing of the next synth.
   */
  public checkOnce(
    checker: object,
    check: (renderings: readonly Rendering[]) => string[],
    usesFiles: boolean,
  ): string[] {
    if (this.checked.has(checker) && this.wholeApp) return [];
    const current = this.checked.has(checker) ? undefined : this.renderings;
    this.checked.add(checker);
    const isChartByChart = current && !this.wholeApp && this.wrapped.size > 1 && !usesFiles;
    if (isChartByChart && this.passes?.holds(checker, current.asked)) return [];
    const renderings = current?.all() ?? this.preview();
    const errors = check(renderings);
    if (errors.length > 0) this.waiting.clear();
    else if (isChartByChart) (this.passes ??= new Passes(this.root)).add(checker, renderings);
    return errors;
  }

  private renderApp(): Renderings {
    const objects = objectsUnder(this.root);
    const all = new RenderPass().renderAll(objects).orThrow();
    this.offer(objects, all);
    return { asked: all, all: () => all };
  }

  /**
   * Renders the chart that is asked for. The others are rendered only if a check needs them, and may be unfinished.
   * An object that fails is left out here, and throws when cdk8s asks for it.
   */
  private renderChart(): void {
    const { announced } = this;
    this.reset(false);
    this.passes?.forgetIfChanged();
    const charts = new Set(announced ? [announced] : this.possiblyAsked());
    const objects = objectsUnder(announced ?? this.root).filter(({ chart }) => charts.has(chart));
    const pass = new RenderPass();
    const asked = pass.renderAll(objects).renderings;
    this.offer(objects, asked);
    // An empty chart asks for no object, so `keepOnly` would never run.
    if (new Set(objects.map(({ chart }) => chart)).size < charts.size) this.waiting.clear();

    let all: Rendering[] | undefined;
    const renderTheRest = () => {
      const places = new Map(objectsUnder(this.root).map((object, place) => [object, place]));
      const others = pass.renderAll([...places.keys()].filter(({ chart }) => !charts.has(chart))).renderings;
      return sortedBy([...asked, ...others], ({ object }) => [places.get(object) ?? Infinity]);
    };
    this.renderings = { asked, all: () => (all ??= renderTheRest()) };
  }

  /** When no chart is announced, the one that is asked for is among those that are not wrapped yet. They are now. */
  private possiblyAsked(): Chart[] {
    const charts = this.root.node.findAll().filter(Chart.isChart);
    const unwrapped = charts.filter((chart) => !this.wrapped.has(chart));
    unwrapped.forEach((chart) => this.wrapToJson(chart));
    return unwrapped.length > 0 ? unwrapped : charts;
  }

  private wrapToJson(chart: Chart): void {
    this.wrapped.add(chart);
    aroundMethods(chart, ['toJson'], (toJson) => {
      if (this.wholeApp) return toJson();
      this.reset(false);
      this.announced = chart;
      try {
        return toJson();
      } finally {
        this.announced = undefined;
        // Unless `renderChart` has run, the changes are the user's, and no check has seen them.
        if (this.renderings) this.passes?.overlookChanges(chart);
        this.reset(false);
      }
    });
  }

  private offer(objects: readonly ApiObject[], renderings: readonly Rendering[]): void {
    for (const warning of uncheckedSkips(renderings)) {
      if (!this.printed.has(warning)) console.warn(warning);
      this.printed.add(warning);
    }
    this.intercept([...objects, ...renderings.map(({ object }) => object)]);
    for (const rendering of renderings) this.waiting.set(rendering.object, rendering);
  }

  private intercept(objects: readonly ApiObject[]): void {
    for (const object of objects) replaceToJson(object, (asked) => this.handOver(asked));
  }

  private handOver(object: ApiObject): KubeObject {
    if (!this.wholeApp) this.keepOnly(object.chart);
    const { manifest, keep } = this.waiting.get(object) ?? new RenderPass().render(object);
    this.waiting.delete(object);
    keep();
    return manifest;
  }

  /** The first object that cdk8s asks for tells which chart it wants. The others' renderings would go stale. */
  private keepOnly(chart: Chart): void {
    if (this.chart === chart) return;
    this.chart = chart;
    for (const object of this.waiting.keys()) {
      if (object.chart !== chart) this.waiting.delete(object);
    }
  }

  private reset(wholeApp: boolean): void {
    this.wholeApp = wholeApp;
    this.renderings = undefined;
    this.chart = undefined;
    this.checked.clear();
    this.waiting.clear();
  }
}
