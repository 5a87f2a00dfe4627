/** `spec.resources`: requests and limits for a pod as a whole. */

import { hasEntries, keyProblem } from './common';
import { checkRequirements, isHugePages, requirementFields } from './resources';
import { own } from '../../labels';
import { exceeds, parseMilli, toAmount, toQuantity } from '../../quantity';
import { Container, PodSpec, Quantity, ResourceRequirements } from '../../types';
import { gated, struct } from '../shape';
import { Site, within } from '../site';
import { quote } from '../wording';

function podResourceProblem(name: string): string | undefined {
  return name === 'cpu' || name === 'memory' || isHugePages(name)
    ? keyProblem(name)
    : 'a pod as a whole takes only cpu, memory and hugepages-<size>; set it on a container';
}

export const POD_REQUIREMENTS = gated(
  'PodLevelResources',
  struct<{ claims?: readonly unknown[] }>(requirementFields(podResourceProblem), ({ claims }, at) => {
    if (claims) at.refuse('claims', 'is not allowed for a pod as a whole; set it on a container');
  }),
);

type AmountOf = (resources: ResourceRequirements, name: string) => Quantity | undefined;

const requestOf: AmountOf = ({ requests }, name) => own(requests, name);
const limitOf: AmountOf = ({ limits }, name) => own(limits, name);
const defaultedRequestOf: AmountOf = (resources, name) => requestOf(resources, name) ?? limitOf(resources, name);

/** The most that the containers need at one time, or undefined if none names the resource. */
function totalOf(
  { containers = [], initContainers = [] }: PodSpec,
  name: string,
  amountOf: AmountOf,
): Quantity | undefined {
  let named = false;
  const milliIn = ({ resources = {} }: Container): bigint => {
    const quantity = amountOf(resources, name);
    named ||= quantity !== undefined;
    return parseMilli(quantity ?? 0)!;
  };
  let running = 0n;
  let peak = 0n;
  for (const container of initContainers) {
    const during = running + milliIn(container);
    if (during > peak) peak = during;
    if (container.restartPolicy === 'Always') running = during;
  }
  for (const container of containers) running += milliIn(container);
  const total = running > peak ? running : peak;
  if (!named) return undefined;
  const readable = toQuantity(name, toAmount(name, total));
  return parseMilli(readable) === total ? readable : `${total}m`;
}

/** What the API server fills in on a Pod, though not on a template. */
function withPodDefaults(spec: PodSpec, resources: ResourceRequirements): ResourceRequirements {
  const limits = { ...resources.limits };
  if (hasEntries(limits) || hasEntries(resources.requests)) {
    for (const container of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
      for (const name of Object.keys(container.resources?.limits ?? {}).filter(isHugePages)) {
        if (requestOf(resources, name) === undefined) limits[name] ??= totalOf(spec, name, limitOf)!;
      }
    }
  }
  if (!hasEntries(limits)) return resources;
  const requests = { ...limits, ...resources.requests };
  for (const name of ['cpu', 'memory']) {
    const request = requestOf(resources, name) ?? totalOf(spec, name, defaultedRequestOf);
    if (request !== undefined) requests[name] = request;
  }
  return { requests, limits };
}

function checkAgainstContainers(
  spec: PodSpec,
  resources: ResourceRequirements,
  containerRequestOf: AmountOf,
  at: Site,
): void {
  const { requests, limits } = resources;
  checkRequirements(resources, within(at, 'resources'));
  for (const name in requests) {
    const total = totalOf(spec, name, containerRequestOf);
    if (exceeds(total, requests[name])) {
      at.refuse(
        `resources.requests[${name}]`,
        `${quote(requests[name])} is less than the ${total} that the containers request together`,
      );
    }
  }
  for (const name in limits) {
    const total = isHugePages(name) ? totalOf(spec, name, limitOf) : undefined;
    if (exceeds(total, limits[name])) {
      at.refuse(`resources.limits[${name}]`, `${quote(limits[name])} is less than the containers' ${total} together`);
    }
    spec.containers?.forEach((container, index) => {
      const limit = own(container.resources?.limits, name);
      if (exceeds(limit, limits[name])) {
        at.refuse(
          `containers[${index}].resources.limits[${name}]`,
          `${quote(limit!)} is more than the pod's limit, ${quote(limits[name])}`,
        );
      }
    });
  }
}

export function checkTemplateResources(spec: PodSpec, at: Site): void {
  if (spec.resources) checkAgainstContainers(spec, spec.resources, requestOf, at);
}

export function checkPodResources(spec: PodSpec, at: Site): void {
  if (!spec.resources) return;
  const defaulted = withPodDefaults(spec, spec.resources);
  for (const name in defaulted.limits) {
    const [request, limit] = [requestOf(defaulted, name), defaulted.limits[name]];
    if (requestOf(spec.resources, name) === undefined && exceeds(request, limit)) {
      return at.refuse(
        `resources.limits[${name}]`,
        `${quote(limit)} is less than the ${request} that the containers request together`,
      );
    }
  }
  checkAgainstContainers(spec, defaulted, defaultedRequestOf, at);
}
