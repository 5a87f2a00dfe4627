import { refuse, Review } from './plugin';
import { own } from '../../kube/labels';
import { parseMilli } from '../../kube/quantity';
import { clashingKeys } from '../../kube/selectors';
import { PodSpec, ResourceList, RuntimeClass } from '../../kube/types';
import { UNKNOWN_CLASS } from '../../kube/unknown';

/**
 * The RuntimeClass plugin: the class adds its overhead, node selector and tolerations, and the pod may not contradict
 * them.
 */
export function applyRuntimeClass(spec: PodSpec, classes: ReadonlyMap<string, RuntimeClass>, partial: boolean): Review {
  const name = spec.runtimeClassName;
  const hasOverhead = Object.keys(spec.overhead ?? {}).length > 0;
  if (!name) {
    return hasOverhead
      ? refuse(spec, 'overhead', 'It sets overhead, which only a RuntimeClass may. Leave the field out.')
      : { spec };
  }
  if (name === UNKNOWN_CLASS) {
    const ofAny = [...classes.values()].flatMap(({ scheduling }) => scheduling?.tolerations ?? []);
    return { spec: { ...spec, tolerations: [...(spec.tolerations ?? []), ...ofAny] } };
  }
  const found = classes.get(name);
  if (!found) {
    return partial
      ? {
          spec,
          assumption: {
            field: 'runtimeClassName',
            message: `The RuntimeClass ${name} is not declared. It is assumed to exist, with no overhead, selector or tolerations.`,
          },
        }
      : refuse(spec, 'runtimeClassName', `There is no RuntimeClass named ${name}.`);
  }
  const overhead = found.overhead?.podFixed;
  if (hasOverhead && !areEqual(spec.overhead!, overhead ?? {})) {
    return refuse(spec, 'overhead', `Its overhead differs from that of the RuntimeClass ${name}. Leave the field out.`);
  }

  const { nodeSelector = {}, tolerations = [] } = found.scheduling ?? {};
  const [conflict] = clashingKeys(nodeSelector, spec.nodeSelector);
  if (conflict) {
    return refuse(
      spec,
      'nodeSelector',
      `It selects ${conflict}=${spec.nodeSelector![conflict]}, but the RuntimeClass ${name} selects ${conflict}=${nodeSelector[conflict]}.`,
    );
  }
  return {
    spec: {
      ...spec,
      overhead,
      nodeSelector: { ...spec.nodeSelector, ...nodeSelector },
      tolerations: [...(spec.tolerations ?? []), ...tolerations],
    },
  };
}

function areEqual(left: ResourceList, right: ResourceList): boolean {
  return (
    Object.keys(left).length === Object.keys(right).length &&
    Object.entries(left).every(
      ([resource, quantity]) => parseMilli(quantity) === parseMilli(own(right, resource) ?? ''),
    )
  );
}
