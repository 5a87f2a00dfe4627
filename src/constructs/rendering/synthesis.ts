import { ApiObject, Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { objectsUnder, Rendering, RenderPass } from './render-pass';
import { aroundSynth, replaceToJson } from './seam';
import { uncheckedSkips } from './unchecked-skips';
import { KubeObject } from '../../kube/types';
import { markOnce, sharedSymbol } from '../identity';

const SYNTHESIS = sharedSymbol('Synthesis');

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
  private renderings?: readonly Rendering[];
  private readonly checked = new Set<object>();
  /** Renderings that cdk8s has yet to ask for. Each is handed over once. */
  private readonly waiting = new Map<ApiObject, Rendering>();
  /** The chart that cdk8s turned out to want, in the synth of one chart. */
  private chart?: Chart;
  /** A test may synthesize one app many times. */
  private readonly printed = new Set<string>();

  private constructor(private readonly root: IConstruct) {
    aroundSynth(root, (synth) => {
      this.reset(true);
      try {
        return synth();
      } finally {
        this.reset(false);
      }
    });
    root.node.addValidation({
      validate: () => {
        if (!(this.wholeApp && this.renderings)) this.renderAll();
        return [];
      },
    });
  }

  /** Makes intents show in a direct call of these objects' `toJson`. Objects that come later are caught at synth. */
  public adopt(objects: readonly ApiObject[]): void {
    for (const object of objects) replaceToJson(object, (asked) => this.handOver(asked));
  }

  /** The app as it is now. */
  public preview(): readonly Rendering[] {
    return new RenderPass().renderAll(objectsUnder(this.root)).orThrow();
  }

  /** The same without the objects that are not finished yet, which synth will complain of if they stay so. */
  public finished(): readonly Rendering[] {
    return new RenderPass().renderAll(objectsUnder(this.root)).renderings;
  }

  /** Runs a check unless it has already run in this synth. */
  public checkOnce(checker: object, check: (renderings: readonly Rendering[]) => string[]): string[] {
    if (this.checked.has(checker) && this.wholeApp) return [];
    const renderings = this.renderings && !this.checked.has(checker) ? this.renderings : this.preview();
    this.checked.add(checker);
    const errors = check(renderings);
    if (errors.length > 0) this.waiting.clear();
    return errors;
  }

  private renderAll(): void {
    this.reset(this.wholeApp);
    const objects = objectsUnder(this.root);
    const result = new RenderPass().renderAll(objects);
    // In the synth of one chart, others may be unfinished. If this one is, cdk8s' own call of `toJson` will say so.
    this.renderings = this.wholeApp ? result.orThrow() : result.renderings;
    for (const warning of uncheckedSkips(this.renderings)) {
      if (!this.printed.has(warning)) console.warn(warning);
      this.printed.add(warning);
    }
    this.adopt([...objects, ...this.renderings.map(({ object }) => object)]);
    if (!this.wholeApp && this.hasEmptyChart(objects)) return;
    for (const rendering of this.renderings) this.waiting.set(rendering.object, rendering);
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

  /** The synth of an empty chart asks for no object, so `keepOnly` would never run. */
  private hasEmptyChart(objects: readonly ApiObject[]): boolean {
    return new Set(objects.map(({ chart }) => chart)).size < this.root.node.findAll().filter(Chart.isChart).length;
  }

  private reset(wholeApp: boolean): void {
    this.wholeApp = wholeApp;
    this.renderings = undefined;
    this.chart = undefined;
    this.checked.clear();
    this.waiting.clear();
  }
}
