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
  const near = spec.affinity?.podAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? NONE;
  const apart = spec.affinity?.podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? NONE;
  if (near.length + apart.length === 0) return NONE;
  return [
    ...near.map(({ podAffinityTerm: term, weight }) => ({ term, weight })),
    ...apart.map(({ podAffinityTerm: term, weight }) => ({ term, weight: -weight })),
  ];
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
  const none: readonly (PodAffinityTerm | TopologySpreadConstraint)[] = NONE;
  const preferred = preferredTerms(spec).map(({ term }) => term);
  return none.concat(
    requiredAffinity(spec),
    requiredAntiAffinity(spec),
    preferred,
    spec.topologySpreadConstraints ?? NONE,
  );
}

/** A term's selector with its label keys merged in from the pod that holds it; undefined if it selects nothing. */
export function termRequirements(term: PodTerm, holderLabels: Labels): Requirement[] | undefined {
  if (!term.labelSelector) return undefined;
  const requirements = requirementsOf(term.labelSelector);
  if (term.matchLabelKeys) requirements.push(...onOwnValues(term.matchLabelKeys, 'In', holderLabels));
  if (term.mismatchLabelKeys) requirements.push(...onOwnValues(term.mismatchLabelKeys, 'NotIn', holderLabels));
  return requirements;
}

function onOwnValues(keys: readonly string[], operator: string, labels: Labels): Requirement[] {
  return keys.filter((key) => own(labels, key) !== undefined).map((key) => ({ key, operator, values: [labels[key]] }));
}

/** Whether one of the terms is about sharing a node with a pod that has these labels. */
export function selectsOnSameNode(terms: readonly PodAffinityTerm[], labels: Labels): boolean {
  return terms.some(
    ({ topologyKey, labelSelector }) => topologyKey === HOSTNAME_LABEL && selects(labelSelector, labels),
  );
}

/** The pod label keys that a term looks at. */
export function keysOf(term: Omit<PodTerm, 'topologyKey'>): string[] {
  return requirementsOf(term.labelSelector ?? {})
    .map(({ key }) => key)
    .concat(term.matchLabelKeys ?? NONE, term.mismatchLabelKeys ?? NONE);
}
