import { HOSTNAME_LABEL, own } from './labels';
import { requirementsOf, selects } from './selectors';
import { Labels, LabelSelector, PodAffinityTerm, PodSpec, Requirement, TopologySpreadConstraint } from './types';

const NONE: readonly never[] = [];

export function requiredAffinity(spec: PodSpec): readonly PodAffinityTerm[] {
  return spec.affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? NONE;
}

export function requiredAntiAffinity(spec: PodSpec): readonly PodAffinityTerm[] {
  return spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? NONE;
}

/** Preferred affinity and anti-affinity together; the latter has negative weights. */
export function preferredTerms(spec: PodSpec): readonly { term: PodAffinityTerm; weight: number }[] {
  if (!spec.affinity) return NONE;
  return (
    [
      [spec.affinity.podAffinity, 1],
      [spec.affinity.podAntiAffinity, -1],
    ] as const
  ).flatMap(([affinity, sign]) =>
    (affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm, weight }) => ({
      term: podAffinityTerm,
      weight: sign * weight,
    })),
  );
}

export interface PodTerm {
  readonly topologyKey: string;
  readonly labelSelector?: LabelSelector;
  readonly matchLabelKeys?: readonly string[];
  readonly mismatchLabelKeys?: readonly string[];
}

/** Everything in a spec that selects other pods. */
export function allPodTerms(spec: PodSpec): readonly (PodAffinityTerm | TopologySpreadConstraint)[] {
  if (!spec.affinity) return spec.topologySpreadConstraints ?? NONE;
  return [
    ...requiredAffinity(spec),
    ...requiredAntiAffinity(spec),
    ...preferredTerms(spec).map(({ term }) => term),
    ...(spec.topologySpreadConstraints ?? []),
  ];
}

/** A term's selector with its label keys merged in from the pod that holds it; undefined if it selects nothing. */
export function termRequirements(term: PodTerm, holderLabels: Labels): Requirement[] | undefined {
  if (!term.labelSelector) return undefined;
  const requirements = requirementsOf(term.labelSelector);
  const merge = (keys: readonly string[] | undefined, operator: string) =>
    keys?.forEach((key) => {
      const value = own(holderLabels, key);
      if (value !== undefined) requirements.push({ key, operator, values: [value] });
    });
  merge(term.matchLabelKeys, 'In');
  merge(term.mismatchLabelKeys, 'NotIn');
  return requirements;
}

/** Whether one of the terms is about sharing a node with a pod that has these labels. */
export function selectsOnSameNode(terms: readonly PodAffinityTerm[], labels: Labels): boolean {
  return terms.some(
    ({ topologyKey, labelSelector }) => topologyKey === HOSTNAME_LABEL && selects(labelSelector, labels),
  );
}

/** The pod label keys that a term looks at. */
export function keysOf(term: Omit<PodTerm, 'topologyKey'>): string[] {
  return [
    ...requirementsOf(term.labelSelector ?? {}).map(({ key }) => key),
    ...(term.matchLabelKeys ?? []),
    ...(term.mismatchLabelKeys ?? []),
  ];
}
