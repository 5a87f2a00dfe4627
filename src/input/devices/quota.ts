import { Devices } from '.';
import { sum } from '../../kube/collections';
import { alternativesOf, DeviceClaimSpec, MAX_CLAIM_DEVICES } from '../../kube/devices';
import { PodSpec } from '../../kube/types';

const CLAIM_COUNT = 'count/resourceclaims.resource.k8s.io';
const CLASS_DEVICES = /^(.+)\.deviceclass\.resource\.k8s\.io\/devices$/;

/** What the claims that are made for one pod use of a line of a ResourceQuota. */
export function usageByPod(resource: string, namespace: string, spec: PodSpec, devices: Devices): number {
  const claims = (spec.resourceClaims ?? []).flatMap((use) =>
    use.resourceClaimName === undefined ? (devices.claims.sourceOf(namespace, use)?.spec ?? []) : [],
  );
  // The pod itself is charged under the name that it asks by. Where a device plugin may serve it, no claim need be made.
  const requests = devices
    .servedRequests(spec)
    .filter(([name]) => resource !== `requests.${name}` && !devices.isListed(name))
    .map(([, deviceClassName, count]) => ({ exactly: { deviceClassName, count } }));
  return sum([...claims, ...(requests.length > 0 ? [{ devices: { requests } }] : [])], (claim) =>
    usageByClaim(resource, claim, devices),
  );
}

/** What the ResourceClaims that belong to no one pod use of it. */
export function usageByNamespace(resource: string, namespace: string, devices: Devices): number {
  return sum(devices.claims.claims.values(), ({ entry, spec }) =>
    entry.namespace === namespace && !entry.object.metadata?.ownerReferences?.some(({ kind }) => kind === 'Pod')
      ? usageByClaim(resource, spec, devices)
      : 0,
  );
}

/** A claim is charged for the worst case: its largest alternative in each class, and for `All` the most it can hold. */
export function usageByClaim(resource: string, { devices: claim }: DeviceClaimSpec, { matcher }: Devices): number {
  if (resource === CLAIM_COUNT) return 1;
  const requested = /^requests\.(.+\/.+)$/.exec(resource)?.[1];
  const className = requested ? matcher.classServing(requested) : CLASS_DEVICES.exec(resource)?.[1];
  return sum(className === undefined ? [] : (claim?.requests ?? []), (request) =>
    Math.max(
      ...alternativesOf(request).map(({ exact: { deviceClassName, allocationMode, count } }) =>
        deviceClassName !== className ? 0 : allocationMode === 'All' ? MAX_CLAIM_DEVICES : count || 1,
      ),
    ),
  );
}
