/** What stands in for the parts of Kueue's set-up that the input lacks. */

import { QueuedPods } from './flavors';
import { isControlPlane } from '../../../kube/control-plane';
import { ClusterQueue, coveredResourcesOf } from '../../../kube/kueue';
import { own } from '../../../kube/labels';
import { isExtendedResource } from '../../../kube/resources';
import { distinctTaints, tolerationFor } from '../../../kube/taints';
import { NodeTaint, ResourceList } from '../../../kube/types';
import { listed } from '../../../kube/wording';
import { Addition } from '../addition';

/** A node, or a machine of a pool. */
export interface Host {
  readonly taints: readonly NodeTaint[];
  readonly allocatable: ResourceList;
}

/** A flavor that is not declared may tolerate any pool's taint, which is then no cause for an error. */
export function anyFlavor(hosts: readonly Host[]): Addition {
  const ofPools = distinctTaints(hosts.flatMap(({ taints }) => taints)).filter(
    (taint) => !taint.key.startsWith('node.kubernetes.io/') && !isControlPlane({ labels: {}, taints: [taint] }),
  );
  return { source: 'Kueue', tolerations: ofPools.map(tolerationFor) };
}

/**
 * A quota of a device that no node has shows that Kueue is configured to convert requests into it. The devices that
 * the queue does not cover are then left out. Undefined if there is no such sign.
 */
export function withConvertedDevices(
  podSets: readonly QueuedPods[],
  queue: ClusterQueue,
  hosts: () => readonly Host[],
): { podSets: QueuedPods[]; assumption: string } | undefined {
  const covered = coveredResourcesOf(queue);
  const uncovered = podSets
    .flatMap(({ requests }) => [...requests.keys()])
    .filter((resource) => isExtendedResource(resource) && !covered.includes(resource));
  if (uncovered.length === 0) return undefined;
  const vendors = new Set(uncovered.map(vendorOf));
  const units = covered.filter(
    (resource) =>
      vendors.has(vendorOf(resource)) && hosts().every(({ allocatable }) => own(allocatable, resource) === undefined),
  );
  if (units.length === 0) return undefined;
  return {
    podSets: podSets.map((pods) => ({
      ...pods,
      requests: new Map([...pods.requests].filter(([resource]) => !uncovered.includes(resource))),
    })),
    assumption: `Its queue does not cover ${listed(uncovered)}. Kueue is assumed to be configured to count that as ${listed(units)}, which no node has, and to find enough.`,
  };
}

/** Which quota a claim's devices count against is in Kueue's own configuration. Undefined if the pods have no claim. */
export function aboutResourceClaims(podSets: readonly QueuedPods[]): string | undefined {
  const uses = podSets.flatMap(({ spec }) => spec.resourceClaims ?? []);
  const shared = uses.find(({ resourceClaimName }) => resourceClaimName !== undefined);
  if (shared) {
    return `It names ResourceClaim ${shared.resourceClaimName}, and Kueue is assumed to admit it. With its DRA integration on, the default since 0.18, Kueue admits only claims that come from a ResourceClaimTemplate.`;
  }
  return uses.length > 0
    ? 'Its resource claims are not checked against its queue. It is assumed that the deviceClassMappings of Kueue have their classes, and that the queue has quota for their devices.'
    : undefined;
}

function vendorOf(resource: string): string {
  return resource.split('/')[0];
}
