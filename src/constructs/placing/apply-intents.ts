import { ApiObject } from 'cdk8s';
import { PlacingProblem } from './contradiction';
import { Editor } from './editor';
import { describeSkip, skippingIntents, wishesFor } from './reach';
import { hasRegisteredKinds } from './registered-kinds';
import { settlePools } from './settle-pools';
import { describeTarget, hasPodSpec, mapObjects, Target, targetsOf } from './target';
import { declarationsOn, StatedWish, Surroundings } from './wish';
import { withWishedAnnotations } from './write-annotations';
import { writeGpus, writePriority, writeStrategy } from './write-fields';
import { WantedClaimTemplate } from './write-gpu-claim';
import { writeNeighbours, writeSpread } from './write-neighbours';
import { writeNodeSelection } from './write-node-selection';
import { writeTolerations } from './write-tolerations';
import { KubeObject } from '../../kube/types';
import { refuse } from '../props';

const POD_WRITERS = [
  writeNodeSelection,
  writeTolerations,
  writeSpread,
  writeNeighbours,
  writePriority,
  writeGpus,
  writeStrategy,
];

export interface Placed {
  readonly manifest: KubeObject;
  /** Its workloads that an intent wants a disruption budget for. */
  readonly wantBudgets: readonly Target[];
  readonly claimTemplates: readonly WantedClaimTemplate[];
  /** For each item that intents passed by unasked, by its place among the items: the warning. */
  readonly skips: ReadonlyMap<number, string>;
  /** For each item, the wishes that were granted. */
  readonly grants: readonly (readonly StatedWish[])[];
}

/**
 * An object's manifest with every intent over it applied. The result does not depend on the order in which they were
 * made.
 */
export function applyIntents(object: ApiObject, draft: KubeObject, app: Surroundings): Placed {
  const wantBudgets: Target[] = [];
  const claimTemplates: WantedClaimTemplate[] = [];
  const skips = new Map<number, string>();
  const grants: StatedWish[][] = [];
  if (!object.node.scopes.some((scope) => declarationsOn(scope).length > 0 || hasRegisteredKinds(scope))) {
    return { manifest: draft, wantBudgets, claimTemplates, skips, grants };
  }
  let place = 0;
  const manifest = mapObjects(draft, (item) => {
    const targets = targetsOf(object, item, item !== draft);
    const skipping = targets.flatMap((target) => skippingIntents(target, app));
    if (skipping.length > 0) skips.set(place, describeSkip(targets[0], skipping));
    place++;
    const granted: StatedWish[] = [];
    grants.push(granted);
    let edited = targets[0].manifest;
    for (const target of targets) {
      const wishes = blaming(target, () => settlePools(wishesFor(target, app)));
      if (hasPodSpec(target)) {
        const editor = new Editor(target, edited);
        blaming(target, () => POD_WRITERS.forEach((write) => write(editor, wishes)));
        edited = editor.manifest;
        claimTemplates.push(...editor.claimTemplates);
      }
      if (wishes.some(({ budget }) => budget)) wantBudgets.push(target);
      granted.push(...wishes);
    }
    return blaming(targets[0], () => withWishedAnnotations(edited, granted));
  });
  return { manifest, wantBudgets, claimTemplates, skips, grants };
}

/** Does the work, and puts the target's path before any problem that it finds. */
function blaming<T>(target: Target, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof PlacingProblem) refuse(describeTarget(target), error.message);
    throw error;
  }
}
