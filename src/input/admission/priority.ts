import { refuse, Review } from './plugin';
import { SYSTEM_PRIORITIES } from '../../kube/priorities';
import { PodSpec, PriorityClass } from '../../kube/types';
import { UNKNOWN_CLASS } from '../../kube/unknown';

const DEFAULT_POLICY = 'PreemptLowerPriority';

/** The Priority plugin: a pod's priority and preemption policy come from its class, and it may not claim others. */
export function resolvePriority(spec: PodSpec, classes: ReadonlyMap<string, PriorityClass>, partial: boolean): Review {
  const name = spec.priorityClassName;
  if (name === UNKNOWN_CLASS) return { spec };
  const found = classOf(name, classes);
  if (name && !found) {
    return partial
      ? {
          spec,
          assumption: {
            field: 'priorityClassName',
            message: `The PriorityClass ${name} is not declared. It is assumed to exist, with priority ${spec.priority ?? 0}.`,
          },
        }
      : refuse(spec, 'priorityClassName', `There is no PriorityClass named ${name}.`);
  }
  // The cluster's default class may be one that an app repo does not see.
  if (!found && (partial || (spec.priority === undefined && spec.preemptionPolicy === undefined))) return { spec };

  const { value: priority = 0, preemptionPolicy = DEFAULT_POLICY } = found ?? {};
  const priorityClassName = name || found?.metadata?.name;
  const source = priorityClassName ? `the PriorityClass ${priorityClassName} gives` : 'a pod with no PriorityClass has';
  if ((spec.priority ?? priority) !== priority) {
    return refuse(
      spec,
      'priority',
      `It sets priority ${spec.priority}, but ${source} ${priority}. Leave the field out.`,
    );
  }
  if ((spec.preemptionPolicy ?? preemptionPolicy) !== preemptionPolicy) {
    return refuse(
      spec,
      'preemptionPolicy',
      `It sets preemptionPolicy ${spec.preemptionPolicy}, but ${source} ${preemptionPolicy}. Set it on a PriorityClass instead.`,
    );
  }
  return { spec: { ...spec, priority, preemptionPolicy, priorityClassName } };
}

function classOf(name: string | undefined, classes: ReadonlyMap<string, PriorityClass>): PriorityClass | undefined {
  if (!name) return classes.size > 0 ? [...classes.values()].find(({ globalDefault }) => globalDefault) : undefined;
  const value = SYSTEM_PRIORITIES.get(name);
  return value === undefined ? classes.get(name) : { value };
}
