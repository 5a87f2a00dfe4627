import { countUpTo } from './validation';
import { sortedBy } from '../../../kube/collections';
import { Requirement, ResourceList } from '../../../kube/types';
import { listed } from '../../../kube/wording';
import { PoolDescription } from '../description';
import { Field } from '../field';
import { mayMeet } from '../may-meet';

const STANDARD_RESOURCES = ['cpu', 'memory', 'ephemeral-storage', 'pods'];
const MOST_WEIGHT = 10_000;

/** Extended resources that Karpenter expects of some machines. What an overlay does to prices is not read. */
export interface NodeOverlay {
  readonly name: string;
  readonly weight: number;
  readonly requirements: readonly Requirement[];
  readonly capacity: ResourceList;
}

export function readNodeOverlay(object: Field): NodeOverlay {
  const spec = object.at('spec');
  for (const [resource, amount] of spec.at('capacity').entries()) {
    if (STANDARD_RESOURCES.includes(resource)) amount.refuse('is restricted: an overlay adds only extended resources');
  }
  return {
    name: object.at('metadata', 'name').string(),
    weight: countUpTo(MOST_WEIGHT, spec.at('weight')) ?? 0,
    requirements: spec.at('requirements').requirements(),
    capacity: spec.at('capacity').resources(),
  };
}

/** The pool with what the overlays add to its machines. Of two that give one resource, the heavier counts. */
export function withOverlays(pool: PoolDescription, overlays: readonly NodeOverlay[]): PoolDescription {
  const lightestFirst = sortedBy(
    overlays.filter(({ capacity }) => Object.keys(capacity).length > 0),
    ({ weight }) => [weight],
  );
  const applied = new Set<string>();
  // An overlay's resources go to a machine wherever it is launched, if any one of its offerings matches.
  const machines = pool.machines.map((machine) =>
    lightestFirst
      .filter(({ requirements }) => requirements.every((requirement) => mayMeet(requirement, machine.labels, pool)))
      .reduce((before, { name, capacity }) => {
        applied.add(name);
        return {
          ...before,
          allocatable: { ...before.allocatable, ...capacity },
          capacity: before.capacity && { ...before.capacity, ...capacity },
        };
      }, machine),
  );
  if (applied.size === 0) return pool;
  const assumption = `its nodes are assumed to get the resources of NodeOverlay ${listed([...applied].sort())}, which takes the feature gate NodeOverlay, and something on the node that offers them`;
  // The query alone no longer gives these machines.
  return { ...pool, machines, machineQuery: undefined, assumptions: [...(pool.assumptions ?? []), assumption] };
}
