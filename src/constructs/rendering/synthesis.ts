import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { ChartSynthesis, Check } from './chart-synthesis';
import { Handover } from './handover';
import { objectsUnder, renderApp, Rendering, RenderPass } from './render-pass';
import { APP_SYNTHS, aroundMethods } from './seam';
import { markOnce, sharedSymbol } from '../identity';

const SYNTHESIS = sharedSymbol('Synthesis');

/** One run of `app.synth()` or `app.synthYaml()`. cdk8s validates the app several times in it. */
interface AppSynth {
  renderings?: readonly Rendering[];
  readonly checked: Set<object>;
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

  /** While it is unset, any synth is that of one chart. */
  private wholeApp?: AppSynth;
  private readonly oneChart: ChartSynthesis;
  private readonly handover: Handover;

  private constructor(private readonly root: IConstruct) {
    this.handover = new Handover(({ chart }) => {
      if (!this.wholeApp) this.oneChart.reveal(chart);
    });
    this.oneChart = new ChartSynthesis(root, this.handover, () => this.wholeApp !== undefined);
    aroundMethods(root, APP_SYNTHS, (synth) => {
      this.oneChart.reset();
      this.wholeApp = { checked: new Set() };
      try {
        return synth();
      } finally {
        this.wholeApp = undefined;
        this.handover.withdrawAll();
      }
    });
    root.node.addValidation({
      validate: () => {
        if (this.wholeApp) this.wholeApp.renderings ??= this.offerApp();
        else this.oneChart.render();
        return [];
      },
    });
  }

  /** Makes intents show in a direct call of these objects' `toJson`. Objects that come later are caught at synth. */
  public adopt(objects: readonly ApiObject[]): void {
    this.handover.intercept(objects);
    for (const { chart } of objects) this.oneChart.wrap(chart);
  }

  /** The app as it is now. */
  public preview(): readonly Rendering[] {
    return renderApp(this.root);
  }

  /** The same without the objects that are not finished yet, which synth will complain of if they stay so. */
  public finished(): readonly Rendering[] {
    return new RenderPass().renderAll(objectsUnder(this.root)).renderings;
  }

  /**
   * Runs a check unless it has already run in this synth, or has passed the app as it still is.
   * @param usesFiles It reads or writes files, so one pass says nothing of the next synth.
   */
  public checkOnce(checker: object, check: Check, usesFiles: boolean): string[] {
    const { wholeApp } = this;
    if (wholeApp?.checked.has(checker)) return [];
    wholeApp?.checked.add(checker);
    const errors = wholeApp
      ? check(wholeApp.renderings ?? this.preview())
      : this.oneChart.check(checker, check, usesFiles);
    if (errors.length > 0) this.handover.withdrawAll();
    return errors;
  }

  private offerApp(): readonly Rendering[] {
    const objects = objectsUnder(this.root);
    const renderings = new RenderPass().renderAll(objects).orThrow();
    this.handover.offer(objects, renderings);
    return renderings;
  }
}
