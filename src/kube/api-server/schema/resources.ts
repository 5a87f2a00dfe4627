import { hasEntries, keyProblem, TextProblem } from './common';
import { CLAIM_USES } from './resource-claims';
import { own } from '../../labels';
import { differ, exceeds, parseMilli } from '../../quantity';
import { Quantity, ResourceList, ResourceRequirements } from '../../types';
import { Fields, mapOf, QUANTITY, Shape, struct } from '../shape';
import { Site } from '../site';
import { didYouMean, quote } from '../wording';

export const CONTAINER_RESOURCES = ['cpu', 'memory', 'ephemeral-storage'];

/** What a quota counts by name. */
export const OBJECT_COUNTS = [
  'pods',
  'services',
  'services.nodeports',
  'services.loadbalancers',
  'replicationcontrollers',
  'resourcequotas',
  'secrets',
  'configmaps',
  'persistentvolumeclaims',
];

const HUGE_PAGES = 'hugepages-';

export function isHugePages(name: string): boolean {
  return name.startsWith(HUGE_PAGES);
}

function isNative(name: string): boolean {
  return !name.includes('/') || name.includes('kubernetes.io/');
}

function isExtended(name: string): boolean {
  return !isNative(name) && !name.startsWith('requests.') && !keyProblem(`requests.${name}`);
}

export function canOvercommit(name: string): boolean {
  return isNative(name) && !isHugePages(name);
}

export function containerResourceProblem(name: string): string | undefined {
  if (CONTAINER_RESOURCES.includes(name)) return undefined;
  if (!name.includes('/') && !isHugePages(name)) {
    const hint = /gpu/i.test(name) ? '' : didYouMean(name, CONTAINER_RESOURCES);
    return `must be cpu, memory, ephemeral-storage, hugepages-<size>, or have a domain, as nvidia.com/gpu has${hint}`;
  }
  return (
    keyProblem(name) ??
    (isNative(name) || isExtended(name)
      ? undefined
      : "must not begin with 'requests.', and must have room for that prefix")
  );
}

export function amountProblem(name: string, quantity: Quantity): string | undefined {
  const milli = parseMilli(quantity)!;
  if (milli < 0n) return 'must not be negative';
  if (name === 'cpu' || name === 'memory') return undefined;
  return milli % 1000n !== 0n && (isExtended(name) || OBJECT_COUNTS.includes(name))
    ? `${name} comes only in whole numbers`
    : undefined;
}

/** Huge pages, in a pod, come only in whole pages. */
function podAmountProblem(name: string, quantity: Quantity): string | undefined {
  const problem = amountProblem(name, quantity);
  if (problem || !isHugePages(name)) return problem;
  const size = name.slice(HUGE_PAGES.length);
  const page = parseMilli(size);
  if (page === undefined || page <= 0n || page % 1000n !== 0n) {
    return `${quote(size)} is no page size, such as 2Mi or 1Gi`;
  }
  return ((parseMilli(quantity)! + 999n) / 1000n) % (page / 1000n) === 0n
    ? undefined
    : `must be a multiple of the page size, ${size}`;
}

export function resourceList(nameProblem?: TextProblem, quantityProblem?: typeof amountProblem): Shape {
  return mapOf<Quantity>(QUANTITY, (list, at) => {
    for (const name in list) {
      const badName = nameProblem?.(name);
      const badQuantity = quantityProblem?.(name, list[name]);
      if (badName) at.refuse(`[${name}]`, `the resource ${quote(name)} is not allowed: ${badName}`);
      else if (badQuantity) at.refuse(`[${name}]`, `${quote(list[name])} is not allowed: ${badQuantity}`);
    }
  });
}

export const QUANTITIES = mapOf(QUANTITY);

export function checkRequirements({ requests, limits }: ResourceRequirements, at: Site): void {
  for (const name in requests) {
    const request = requests[name];
    const limit = own(limits, name);
    if (canOvercommit(name)) {
      if (exceeds(request, limit)) {
        at.refuse(`requests[${name}]`, `${quote(request)} is more than the limit, ${quote(limit!)}`);
      }
    } else if (limit === undefined) {
      at.refuse(
        `limits[${name}]`,
        `is required, and must equal the request of ${quote(request)}: ${name} cannot be overcommitted`,
      );
    } else if (differ(request, limit)) {
      at.refuse(
        `requests[${name}]`,
        `${quote(request)} must equal the limit, ${quote(limit)}: ${name} cannot be overcommitted`,
      );
    }
  }
  checkHugePagesHaveCompany(requests, limits, at);
}

function checkHugePagesHaveCompany(
  requests: ResourceList | undefined,
  limits: ResourceList | undefined,
  at: Site,
): void {
  if ((requests?.cpu ?? requests?.memory ?? limits?.cpu ?? limits?.memory) !== undefined || !hasEntries(limits)) return;
  const pages = Object.keys(limits!).find(isHugePages);
  if (pages) at.refuse('', `${pages} needs cpu or memory beside it`);
}

export function requirementFields(nameProblem: TextProblem): Fields {
  const list = resourceList(nameProblem, podAmountProblem);
  return { requests: list, limits: list, claims: CLAIM_USES };
}

export const CONTAINER_REQUIREMENTS = struct(requirementFields(containerResourceProblem), checkRequirements);

const CONTAINER_LIST = resourceList(containerResourceProblem, podAmountProblem);

/** An overhead is validated as a container's limits are. */
export const OVERHEAD = mapOf<Quantity>(QUANTITY, (overhead, at) => {
  CONTAINER_LIST.rule!(overhead as never, at);
  checkHugePagesHaveCompany(undefined, overhead, at);
});
