import { HOSTNAME_LABEL, own } from './labels';
import { Labels, LabelSelector, NodeSelector, NodeSelectorTerm, PodSpec, Requirement } from './types';

const INT64_MAX = 2n ** 63n - 1n;

/** Go's `strconv.ParseInt(text, 10, 64)`. */
export function parseInteger(text: string | undefined): bigint | undefined {
  if (text === undefined || !/^[+-]?\d+$/.test(text)) return undefined;
  const value = BigInt(text);
  return value > INT64_MAX || value < -INT64_MAX - 1n ? undefined : value;
}

/** Whether a label's value, or its absence, meets a requirement. */
export function valueMeets({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    case 'Gt':
    case 'Lt': {
      const actual = parseInteger(value);
      const bound = parseInteger(values[0]);
      return actual !== undefined && bound !== undefined && (operator === 'Gt' ? actual > bound : actual < bound);
    }
    default:
      return false;
  }
}

/** Twice as quick as `own`, which matters here. Nothing that an object inherits is a string. */
function labelIn(labels: Labels, key: string): string | undefined {
  const value = labels[key];
  return typeof value === 'string' ? value : undefined;
}

export function meetsAll(requirements: readonly Requirement[], labels: Labels): boolean {
  for (let at = 0; at < requirements.length; at++) {
    if (!valueMeets(requirements[at], labelIn(labels, requirements[at].key))) return false;
  }
  return true;
}

export function hasLabels(wanted: Labels | undefined, labels: Labels): boolean {
  for (const key in wanted) {
    if (labels[key] !== wanted[key]) return false;
  }
  return true;
}

/** The keys that both have, with different values. */
export function clashingKeys(labels: Labels, others: Labels | undefined): string[] {
  return Object.keys(labels).filter((key) => (own(others, key) ?? labels[key]) !== labels[key]);
}

/** Whether it only rules labels out, so that the lack of the label meets it. */
export function isExclusion({ operator }: Requirement): boolean {
  return operator === 'NotIn' || operator === 'DoesNotExist';
}

export function requirementsOf({ matchLabels, matchExpressions }: LabelSelector): Requirement[] {
  const requirements: Requirement[] = [];
  for (const key in matchLabels) requirements.push({ key, operator: 'In', values: [matchLabels[key]] });
  return matchExpressions ? requirements.concat(matchExpressions) : requirements;
}

/** An absent selector matches nothing; an empty one matches everything. */
export function selects(selector: LabelSelector | undefined, labels: Labels): boolean {
  return (
    selector !== undefined &&
    hasLabels(selector.matchLabels, labels) &&
    meetsAll(selector.matchExpressions ?? [], labels)
  );
}

export interface NamedLabels {
  readonly name: string;
  readonly labels: Labels;
}

/** An empty term matches no node. */
export function termMatches({ matchExpressions, matchFields }: NodeSelectorTerm, node: NamedLabels): boolean {
  if (matchFields?.length && !matchFields.every((field) => valueMeets(field, node.name))) return false;
  return matchExpressions?.length ? meetsAll(matchExpressions, node.labels) : Boolean(matchFields?.length);
}

/** Terms are ORed; an absent selector matches every node. */
export function nodeSelectorMatches(selector: NodeSelector | undefined, node: NamedLabels): boolean {
  return selector === undefined || (selector.nodeSelectorTerms ?? []).some((term) => termMatches(term, node));
}

export function requiredNodeAffinity(spec: PodSpec): NodeSelector | undefined {
  return spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
}

/** Whether a node meets both a pod's `nodeSelector` and its required node affinity. */
export function podSelectsNode(spec: PodSpec, node: NamedLabels): boolean {
  return hasLabels(spec.nodeSelector, node.labels) && nodeSelectorMatches(requiredNodeAffinity(spec), node);
}

/** For each of a pod's node selector terms, all that it then requires of labels. With none, that is its node selector. */
export function requirementsByTerm(spec: PodSpec): Requirement[][] {
  const selector = requirementsOf({ matchLabels: spec.nodeSelector });
  return (requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}]).map(({ matchExpressions = [] }) => [
    ...selector,
    ...matchExpressions,
  ]);
}

/** The same for one label. */
export function requirementsOn(key: string, spec: PodSpec): Requirement[][] {
  return requirementsByTerm(spec).map((all) => all.filter((requirement) => requirement.key === key));
}

/** In kubectl's selector syntax. */
export function formatRequirement({ key, operator, values = [] }: Requirement): string {
  switch (operator) {
    case 'In':
      return values.length === 1 ? `${key}=${values[0]}` : `${key} in (${values.join(', ')})`;
    case 'NotIn':
      return values.length === 1 ? `${key}!=${values[0]}` : `${key} notin (${values.join(', ')})`;
    case 'Exists':
      return key;
    case 'DoesNotExist':
      return `!${key}`;
    default:
      return `${key}${operator === 'Gt' ? '>' : '<'}${values[0]}`;
  }
}

export function formatSelector(selector: LabelSelector | undefined): string {
  return selector === undefined ? '<none>' : requirementsOf(selector).map(formatRequirement).join(',') || '<all>';
}

/** What the pod's scheduler requires of a node, beside what the pod does. */
export function enforcedNodeAffinity({ profile }: PodSpec): NodeSelector | undefined {
  return profile?.addedAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
}

/** The nodes that a selector asks for by name or by hostname. */
export function nodeNamesIn(selector: NodeSelector | undefined): string[] {
  return (selector?.nodeSelectorTerms ?? [])
    .flatMap(({ matchExpressions = [], matchFields = [] }) => [
      ...matchExpressions.filter(({ key }) => key === HOSTNAME_LABEL),
      ...matchFields,
    ])
    .flatMap(({ operator, values = [] }) => (operator === 'In' ? values : []));
}
