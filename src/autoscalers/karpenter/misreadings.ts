/**
 * Karpenter merges a term's requirements on one label into one, and forgets that the label has to be there. Those that
 * no value meets become `DoesNotExist`, and `NotIn` beside `Exists` or a bound becomes `NotIn` alone.
 */

import { groupBy } from '../../kube/collections';
import { requirementsByTerm } from '../../kube/selectors';
import { PodSpec, Requirement } from '../../kube/types';
import { isEmpty, ValueSet, valuesMeeting } from '../../kube/value-set';
import { NodeRecipe } from '../../scheduler/node-group';

/** A label that a term needs, and that Karpenter takes a node to be fine without. */
export interface Misreading {
  readonly key: string;
  /** The term's place among the pod's node selector terms. */
  readonly term: number;
  readonly written: readonly Requirement[];
  readonly values: ValueSet;
  /** What the term and the node selector require of other labels. */
  readonly others: readonly Requirement[];
}

const WELL_KNOWN = /(kubernetes\.io|k8s\.io|k8s\.aws|karpenter\.sh|amazonaws\.com|azure\.com)\//;

export function misreadingsOf(spec: PodSpec): Misreading[] {
  return requirementsByTerm(spec).flatMap((all, term) =>
    [...groupBy(all, ({ key }) => key)].flatMap(([key, written]) => {
      const values = valuesMeeting(written);
      const isMisread = !values.mayBeAbsent && (isEmpty(values) || (values.complement && values.values.size > 0));
      return isMisread ? [{ key, term, written, values, others: all.filter((each) => each.key !== key) }] : [];
    }),
  );
}

/** Karpenter makes up a value for a custom label that the pool does not mention, so the pod lands after all. */
export function madeUpLabels({ labels, openLabels, machines }: NodeRecipe, spec: PodSpec): Misreading[] {
  const isMentioned = (key: string) =>
    openLabels.some((open) => open.key === key) ||
    [{ labels }, ...machines].some((each) => Object.hasOwn(each.labels, key));
  return misreadingsOf(spec).filter(
    ({ key, values }) => !isEmpty(values) && !WELL_KNOWN.test(key) && !isMentioned(key),
  );
}
