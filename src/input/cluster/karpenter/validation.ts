import { CAPACITY_TYPE_LABEL } from '../../../catalog';
import { HOSTNAME_LABEL } from '../../../kube/labels';
import { listed } from '../../../kube/wording';
import { PoolDescription } from '../description';
import { Field, FieldProblem } from '../field';

const OWN_DOMAIN = 'karpenter.sh';
const CAPACITY_TYPES = ['on-demand', 'spot', 'reserved'];
const MOST_WEIGHT = 100;
const MOST_MIN_VALUES = 50;
const MOST_ENTRIES = 100;

/** The first thing that the NodePool CRD refuses, or that keeps the pool from ever being Ready. */
export function faultIn(spec: Field): PoolDescription['fault'] {
  try {
    validate(spec);
    return undefined;
  } catch (error) {
    if (!(error instanceof FieldProblem)) throw error;
    return { field: error.field, message: error.message };
  }
}

function validate(spec: Field): void {
  countUpTo(MOST_WEIGHT, spec.at('weight'));
  if (spec.at('replicas').optional) {
    spec.at('weight').optional?.refuse('cannot be given together with replicas');
    for (const [resource, limit] of spec.at('limits').entries()) {
      if (resource !== 'nodes') limit.refuse('cannot be given together with replicas: only limits.nodes can');
    }
  }
  const labels = spec.at('template', 'metadata', 'labels');
  const requirements = spec.at('template', 'spec', 'requirements');
  if (labels.entries().length > MOST_ENTRIES) labels.refuse(`must have at most ${MOST_ENTRIES} labels`);
  if (requirements.items().length > MOST_ENTRIES) requirements.refuse(`must have at most ${MOST_ENTRIES} items`);
  for (const [key, label] of labels.entries()) validateKey(key, label);
  requirements.items().forEach(validateRequirement);
}

function validateRequirement(item: Field): void {
  const { key, operator, values = [] } = item.requirement();
  validateKey(key, item.at('key'));
  const minValues = countUpTo(MOST_MIN_VALUES, item.at('minValues')) ?? 0;
  if (operator === 'In' && values.length < minValues) {
    item.at('minValues').mustBe(`at most the number of its values, ${values.length}`);
  }
  const [bound] = item.at('values').items();
  if ((operator === 'Gt' || operator === 'Lt') && bound.string().startsWith('-')) bound.mustBe('0 or more');
  if (key === CAPACITY_TYPE_LABEL && operator === 'In' && !values.some((value) => CAPACITY_TYPES.includes(value))) {
    item.at('values').refuse(`must have one of ${listed(CAPACITY_TYPES)}, or the pool never becomes Ready`);
  }
}

function validateKey(key: string, place: Field): void {
  if (key === HOSTNAME_LABEL || (key !== CAPACITY_TYPE_LABEL && key.split('/')[0].endsWith(OWN_DOMAIN))) {
    place.refuse(`the label ${key} is restricted: Karpenter sets it, or keeps its domain for itself`);
  }
}

export function countUpTo(most: number, field: Field): number | undefined {
  const count = field.optional?.count();
  return count === undefined || (count >= 1 && count <= most) ? count : field.mustBe(`from 1 to ${most}`);
}
