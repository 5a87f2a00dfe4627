import { allowingEmpty, DNS_SUBDOMAIN, hasEntries, keyProblem, textWith, uniqueBy } from './common';
import { NAMESPACED_METADATA_FIELDS, namespacedObject } from './metadata';
import { canOvercommit, containerResourceProblem, QUANTITIES } from './resources';
import { own } from '../../labels';
import { exceeds, isKnown, parseMilli } from '../../quantity';
import { LimitRangeItem } from '../../types';
import { listOf, required, struct } from '../shape';
import { Site } from '../site';
import { didYouMean, either, quote } from '../wording';

const TYPES = ['Container', 'Pod', 'PersistentVolumeClaim'];

/** Each may be no more than any that follows it. */
const ASCENDING = ['min', 'defaultRequest', 'default', 'max'] as const;

function typeProblem(type: string): string | undefined {
  return TYPES.includes(type) || type.includes('/')
    ? keyProblem(type)
    : `must be ${either(TYPES)}${didYouMean(type, TYPES)}`;
}

function checkResource(item: LimitRangeItem, name: string, at: Site): void {
  ASCENDING.forEach((lower, index) => {
    const higher = ASCENDING.slice(index + 1).find((field) => exceeds(own(item[lower], name), own(item[field], name)));
    if (higher) {
      at.refuse(
        `${lower}[${name}]`,
        `${quote(item[lower]![name])} is more than the ${higher}, ${quote(item[higher]![name])}`,
      );
    }
  });
  const [min, request, limit, max] = ASCENDING.map((field) => own(item[field], name));
  const ratio = own(item.maxLimitRequestRatio, name);
  if (exceeds(1, ratio)) {
    at.refuse(`maxLimitRequestRatio[${name}]`, `${quote(ratio!)} is not allowed: must be at least 1`);
  }
  if (
    isKnown(ratio) &&
    isKnown(min) &&
    isKnown(max) &&
    parseMilli(min)! > 0n &&
    parseMilli(ratio)! * parseMilli(min)! > parseMilli(max)! * 1000n
  ) {
    at.refuse(`maxLimitRequestRatio[${name}]`, `${quote(ratio)} is more than max over min, ${max} / ${min}`);
  }
  const defaultLimit = limit ?? (item.type === 'Container' ? max : undefined);
  if (!canOvercommit(name) && exceeds(defaultLimit, request)) {
    at.refuse(
      `defaultRequest[${name}]`,
      `${quote(request!)} must equal the default limit, ${quote(defaultLimit!)}: ${name} cannot be overcommitted`,
    );
  }
}

const ITEM = struct<LimitRangeItem>(
  {
    type: required(textWith(allowingEmpty(typeProblem))),
    min: QUANTITIES,
    max: QUANTITIES,
    default: QUANTITIES,
    defaultRequest: QUANTITIES,
    maxLimitRequestRatio: QUANTITIES,
  },
  (item, at) => {
    for (const field of ['default', 'defaultRequest'] as const) {
      if (item.type === 'Pod' && hasEntries(item[field])) {
        at.refuse(field, 'is not allowed for the type Pod; set it for the type Container');
      }
    }
    if (item.type === 'PersistentVolumeClaim' && (item.min?.storage ?? item.max?.storage) === undefined) {
      at.refuse('', 'needs a min or a max for storage');
    }
    const nameProblem = item.type === 'Pod' || item.type === 'Container' ? containerResourceProblem : keyProblem;
    for (const field of [...ASCENDING, 'maxLimitRequestRatio'] as const) {
      for (const name in item[field]) {
        const problem = nameProblem(name);
        if (problem) at.refuse(`${field}[${name}]`, `the resource ${quote(name)} is not allowed: ${problem}`);
        else checkResource(item, name, at);
      }
    }
  },
);

export const LIMIT_RANGE = namespacedObject({
  // The API server makes up a name for one that has none.
  metadata: struct({ ...NAMESPACED_METADATA_FIELDS, name: DNS_SUBDOMAIN }),
  spec: struct({ limits: listOf(ITEM, uniqueBy('type')) }),
});
