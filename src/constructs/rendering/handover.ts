import { ApiObject, Chart } from 'cdk8s';
import { Rendering, RenderPass } from './render-pass';
import { replaceToJson } from './seam';
import { uncheckedSkips } from './unchecked-skips';
import { KubeObject } from '../../kube/types';

/** Gives cdk8s the manifests that the checks have seen. An object that has none waiting is rendered afresh. */
export class Handover {
  /** Renderings that cdk8s has yet to ask for. Each is handed over once. */
  private readonly waiting = new Map<ApiObject, Rendering>();
  /** A test may synthesize one app many times. */
  private readonly printed = new Set<string>();

  /** @param onAsk Runs before each object is handed over. */
  constructor(private readonly onAsk: (object: ApiObject) => void) {}

  public intercept(objects: readonly ApiObject[]): void {
    for (const object of objects) replaceToJson(object, (asked) => this.handOver(asked));
  }

  public offer(objects: readonly ApiObject[], renderings: readonly Rendering[]): void {
    for (const warning of uncheckedSkips(renderings)) {
      if (!this.printed.has(warning)) console.warn(warning);
      this.printed.add(warning);
    }
    this.intercept([...objects, ...renderings.map(({ object }) => object)]);
    for (const rendering of renderings) this.waiting.set(rendering.object, rendering);
  }

  public withdrawAll(): void {
    this.waiting.clear();
  }

  public withdrawAllBut(chart: Chart): void {
    for (const object of this.waiting.keys()) {
      if (object.chart !== chart) this.waiting.delete(object);
    }
  }

  private handOver(object: ApiObject): KubeObject {
    this.onAsk(object);
    const { manifest, keep } = this.waiting.get(object) ?? new RenderPass().render(object);
    this.waiting.delete(object);
    keep();
    return manifest;
  }
}
