import { refuse, Review } from './plugin';
import { own } from '../../kube/labels';
import { differ, exceeds, formatAmount, isKnown, parseMilli, toAmount } from '../../kube/quantity';
import { allContainers, exactTotal, isExtendedResource, mapContainers } from '../../kube/resources';
import { Container, LimitRange, LimitRangeItem, PodSpec, Quantity, ResourceList } from '../../kube/types';
import { UNKNOWN_AMOUNT } from '../../kube/unknown';
import { Entry } from '../inventory';

interface Total {
  readonly milli: bigint;
  /** Some part of it is unknown, and is not counted. */
  readonly mayBeMore: boolean;
}

type Lookup = (resource: string) => Total | undefined;

/** Within a LimitRange the default limit falls back on `max`, and the default request on that limit, then on `min`. */
export function withLimitRangeDefaults(spec: PodSpec, ranges: readonly Entry<LimitRange>[]): PodSpec {
  return ranges
    .flatMap(({ object }) => object.spec?.limits ?? [])
    .filter(({ type }) => type === 'Container')
    .reduce((defaulted, item) => {
      const limits = { ...item.max, ...item.default };
      const requests = { ...item.min, ...limits, ...item.defaultRequest };
      return mapContainers(defaulted, (container) => ({
        ...container,
        resources: {
          limits: { ...limits, ...container.resources?.limits },
          requests: { ...requests, ...container.resources?.requests },
        },
      }));
    }, spec);
}

export function checkLimitRanges(spec: PodSpec, ranges: readonly Entry<LimitRange>[]): Review {
  for (const { name, object } of ranges) {
    for (const container of allContainers(spec)) {
      const clash = defaultsClash(container);
      if (clash) {
        return refuse(
          spec,
          undefined,
          `With the defaults of LimitRange ${name}, container ${container.name} ${clash}.`,
          container,
        );
      }
    }
    for (const item of object.spec?.limits ?? []) {
      for (const container of item.type === 'Container' ? allContainers(spec) : []) {
        const breach = breachOf(item, lookupIn(container.resources?.requests), lookupIn(container.resources?.limits));
        if (breach) {
          return refuse(
            spec,
            undefined,
            `LimitRange ${name} refuses container ${container.name}: ${breach}.`,
            container,
          );
        }
      }
      if (item.type !== 'Pod') continue;
      const breach = breachOf(item, lookupInPod(spec, 'requests'), lookupInPod(spec, 'limits'));
      if (breach) return refuse(spec, 'containers', `LimitRange ${name} refuses the pod: ${breach}.`);
    }
  }
  return { spec };
}

/** The pod is validated again once it has its defaults. */
export function defaultsClash({ resources }: Container): string | undefined {
  for (const [resource, request] of Object.entries(resources?.requests ?? {})) {
    const limit = own(resources?.limits, resource);
    const asks = () =>
      isKnown(request) ? `requests ${show(resource, parseMilli(request)!)} ${resource}` : `requests ${resource}`;
    if (exceeds(request, limit)) return `${asks()}, above its limit of ${show(resource, parseMilli(limit!)!)}`;
    const mustEqual = isExtendedResource(resource) || resource.startsWith('hugepages-');
    if (mustEqual && (limit === undefined || differ(request, limit))) return `${asks()} without an equal limit`;
  }
  return undefined;
}

function breachOf(
  { min = {}, max = {}, maxLimitRequestRatio = {} }: LimitRangeItem,
  requestOf: Lookup,
  limitOf: Lookup,
): string | undefined {
  for (const [resource, quantity] of Object.entries(min)) {
    const [request, limit, least] = [requestOf(resource), limitOf(resource), parseMilli(quantity)!];
    const breach = (side: string, { milli, mayBeMore }: Total) =>
      !mayBeMore && milli < least
        ? `its ${resource} ${side} of ${show(resource, milli)} is below the minimum of ${quantity}`
        : undefined;
    if (!request) return `it requests no ${resource}, and ${describeBound('minimum', quantity)}`;
    const found = breach('request', request) ?? (limit && breach('limit', limit));
    if (found) return found;
  }
  for (const [resource, quantity] of Object.entries(max)) {
    const [request, limit, most] = [requestOf(resource), limitOf(resource), parseMilli(quantity)!];
    const breach = (side: string, { milli }: Total) =>
      isKnown(quantity) && milli > most
        ? `its ${resource} ${side} of ${show(resource, milli)} is above the maximum of ${quantity}`
        : undefined;
    if (!limit) return `it has no ${resource} limit, and ${describeBound('maximum', quantity)}`;
    const found = breach('limit', limit) ?? (request && breach('request', request));
    if (found) return found;
  }
  for (const [resource, ratio] of Object.entries(maxLimitRequestRatio)) {
    const [request, limit] = [requestOf(resource), limitOf(resource)];
    if (!request || !limit || [request, limit].some(({ milli, mayBeMore }) => milli === 0n && !mayBeMore)) {
      return `it needs both a ${resource} request and a limit, as their ratio ${isKnown(ratio) ? `may be at most ${ratio}` : 'has a maximum'}`;
    }
    if (isKnown(ratio) && !request.mayBeMore && limit.milli * 1000n > request.milli * parseMilli(ratio)!) {
      return `its ${resource} limit of ${show(resource, limit.milli)} is more than ${ratio} times its request of ${show(resource, request.milli)}`;
    }
  }
  return undefined;
}

function describeBound(bound: string, quantity: Quantity): string {
  return isKnown(quantity) ? `the ${bound} is ${quantity}` : `there is a ${bound}`;
}

function lookupIn(list: ResourceList | undefined): Lookup {
  return (resource) => {
    const quantity = own(list, resource);
    return quantity === undefined ? undefined : { milli: parseMilli(quantity)!, mayBeMore: !isKnown(quantity) };
  };
}

function lookupInPod(spec: PodSpec, side: 'requests' | 'limits'): Lookup {
  const totals = exactTotal(spec, side);
  const lists = [spec, ...allContainers(spec)].map(({ resources }) => resources?.[side]);
  // A pod's own limit may stand for its request.
  lists.push(spec.resources?.limits);
  return (resource) => {
    const milli = totals.get(resource);
    const mayBeMore = lists.some((list) => own(list, resource) === UNKNOWN_AMOUNT);
    return milli === undefined ? undefined : { milli, mayBeMore };
  };
}

function show(resource: string, milli: bigint): string {
  return formatAmount(resource, toAmount(resource, milli));
}
