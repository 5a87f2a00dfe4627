import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { addBudgets } from './budgets';
import { addClaimTemplate, isGenerated, removeGenerated } from './generated';
import { Draft, draftOf } from './seam';
import { applyIntents, Placed } from '../placing/apply-intents';
import { ownerOf, Target, targetsIn } from '../placing/target';
import { Surroundings } from '../placing/wish';

/** An object's manifest with its intents applied. */
export interface Rendering extends Draft, Placed {
  readonly object: ApiObject;
  /** The construct that its author knows it by. */
  readonly path: string;
}

export interface RenderResult {
  /** Of the objects that could be rendered. */
  readonly renderings: readonly Rendering[];
  orThrow(): readonly Rendering[];
}

/** The objects that the user made. Nested ones too, which `chart.apiObjects` misses. */
export function objectsUnder(scope: IConstruct): ApiObject[] {
  return scope.node
    .findAll()
    .filter((construct): construct is ApiObject => ApiObject.isApiObject(construct) && !isGenerated(construct));
}

/** The app as it is now. It throws if some object cannot be rendered. */
export function renderApp(root: IConstruct): readonly Rendering[] {
  return new RenderPass().renderAll(objectsUnder(root)).orThrow();
}

/** One look at an app that does not change meanwhile. Each object is drafted once, however many intents read it. */
export class RenderPass implements Surroundings {
  private readonly drafts = new Map<ApiObject, Draft>();
  private readonly workloads = new Map<IConstruct, Target[]>();

  public render(object: ApiObject): Rendering {
    const { manifest, keep } = this.draft(object);
    return { object, path: ownerOf(object).node.path, keep, ...applyIntents(object, manifest, this) };
  }

  /** With the disruption budgets and claim templates that intents ask for. */
  public renderAll(objects: readonly ApiObject[]): RenderResult {
    const failures: unknown[] = [];
    const renderEach = (some: readonly ApiObject[]): Rendering[] =>
      some.flatMap((object) => {
        try {
          return [this.render(object)];
        } catch (error) {
          failures.push(error);
          return [];
        }
      });
    objects.forEach(removeGenerated);
    const written = renderEach(objects);
    const templates = written.flatMap(({ claimTemplates }) => claimTemplates).map(addClaimTemplate);
    const renderings = [...written, ...renderEach([...addBudgets(written), ...templates])];
    return {
      renderings,
      orThrow: () => {
        if (failures.length > 0) throw together(failures);
        return renderings;
      },
    };
  }

  public workloadsUnder(scope: IConstruct): readonly Target[] {
    if (!this.workloads.has(scope)) {
      const targets = objectsUnder(scope).flatMap((object) => targetsIn(object, this.draft(object).manifest));
      this.workloads.set(
        scope,
        targets.filter(({ role }) => role !== 'other'),
      );
    }
    return this.workloads.get(scope)!;
  }

  private draft(object: ApiObject): Draft {
    if (!this.drafts.has(object)) this.drafts.set(object, draftOf(object));
    return this.drafts.get(object)!;
  }
}

function together(failures: readonly unknown[]): unknown {
  const messages = new Set(failures.map((failure) => (failure as Error | undefined)?.message ?? String(failure)));
  return messages.size === 1
    ? failures[0]
    : new Error(`${messages.size} objects cannot be rendered:\n  ${[...messages].join('\n  ')}`);
}
