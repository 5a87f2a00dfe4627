import { IConstruct } from 'constructs';
import { objectsUnder, Rendering } from '../../constructs/rendering/render-pass';
import { draftOf } from '../../constructs/rendering/seam';
import { StateWatch } from '../../constructs/rendering/state-watch';
import { Synthesis } from '../../constructs/rendering/synthesis';

interface LastLook {
  readonly watch: StateWatch;
  readonly drafts: string | undefined;
  readonly renderings: readonly Rendering[];
}

const lastLooks = new WeakMap<IConstruct, LastLook>();

/**
 * The app as it is now. A lazy value or a resolver can change a manifest without a trace in any construct, so cdk8s
 * drafts each object every time. Intents are applied again only if a draft or a construct has changed.
 */
export function renderingsOf({ node: { root } }: IConstruct): readonly Rendering[] {
  const last = lastLooks.get(root);
  const drafts = draftsOf(root);
  if (last && !last.watch.catchUp() && drafts !== undefined && drafts === last.drafts) return last.renderings;
  // A rendering that throws must leave nothing to recall.
  lastLooks.delete(root);
  const renderings = Synthesis.of(root).preview();
  last?.watch.catchUp();
  lastLooks.set(root, { watch: last?.watch ?? new StateWatch(root), drafts, renderings });
  return renderings;
}

/** Undefined if an object is not finished, which the rendering reports. */
function draftsOf(root: IConstruct): string | undefined {
  try {
    return JSON.stringify(objectsUnder(root).map((object) => draftOf(object).manifest));
  } catch {
    return undefined;
  }
}
