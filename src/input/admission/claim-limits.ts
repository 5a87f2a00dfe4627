/** LimitRanger's bounds on PersistentVolumeClaims. A claim that it refuses is never made, so its pods never start. */

import { groupBy } from '../../kube/collections';
import { exceeds } from '../../kube/quantity';
import { StorageObjects } from '../../kube/storage';
import { ClaimSpec, LimitRange, LimitRangeItem, PersistentVolumeClaim } from '../../kube/types';
import { claimField, claimsOf, ClaimUse } from '../claims';
import { Inventory } from '../inventory';
import { Remarks } from '../remarks';
import { Workload } from '../workload';

interface Bounds extends LimitRangeItem {
  /** The name of its LimitRange. */
  readonly name: string;
}

interface Setting {
  readonly inventory: Inventory;
  readonly storage: StorageObjects;
  readonly remarks: Remarks;
}

/** Reports each claim that is out of bounds, and stops the workloads that need one. A snapshot's claims exist already. */
export function withClaimLimits(
  workloads: readonly Workload[],
  { inventory, storage, remarks }: Setting,
): readonly Workload[] {
  const byNamespace = groupBy(
    inventory
      .accepted<LimitRange>('LimitRange')
      .flatMap(({ name, namespace, object }) =>
        (object.spec?.limits ?? [])
          .filter(({ type }) => type === 'PersistentVolumeClaim')
          .map((item) => ({ ...item, name, namespace })),
      ),
    ({ namespace }) => namespace,
  );
  if (byNamespace.size === 0) return workloads;

  const refused = new Map<string, string>();
  for (const { index, name, namespace, object, snapshot } of inventory.accepted<PersistentVolumeClaim>(
    'PersistentVolumeClaim',
  )) {
    const message = !snapshot && refusalOf(name, object.spec, byNamespace.get(namespace));
    if (!message) continue;
    refused.set(`${namespace}/${name}`, message);
    remarks.refused.push({ index, field: 'spec.resources.requests.storage', message });
  }

  const written = new Set(
    inventory.entries.flatMap(({ index, snapshot }): (number | undefined)[] => (snapshot ? [] : [index])),
  );
  return workloads.map((workload) => {
    const { index, namespace, part, status, replicas, maxReplicas = replicas } = workload;
    const bounds = byNamespace.get(namespace);
    if (!bounds || status !== 'admitted' || !written.has(index)) return workload;
    // A claim that is there already is used as it is, whatever its template says.
    const refusalFor = ({ claimName, template, ephemeral }: ClaimUse) =>
      !ephemeral && storage.claims.has(`${namespace}/${claimName}`)
        ? refused.get(`${namespace}/${claimName}`)
        : refusalOf(claimName, template, bounds);
    const ordinals = part.claimTemplates?.length ? Math.max(1, maxReplicas) : 1;
    for (let ordinal = 0; ordinal < ordinals; ordinal++) {
      const use = claimsOf(workload, ordinal).find(refusalFor);
      if (!use) continue;
      const message = `${refusalFor(use)} No pod that needs the claim can start.`;
      remarks.refused.push({ index, partName: part.name, field: claimField(workload, use.volume), message });
      // The pods before it have their claims, and still take room.
      return ordinal > 0 ? workload : { ...workload, status: 'refused', charges: [], remedies: [] };
    }
    return workload;
  });
}

function refusalOf(
  claimName: string,
  claim: ClaimSpec | undefined,
  bounds: readonly Bounds[] = [],
): string | undefined {
  const request = claim?.resources?.requests?.storage;
  if (request === undefined) return undefined;
  for (const { name, min, max } of bounds) {
    const refusal = `LimitRange ${name} refuses PersistentVolumeClaim ${claimName}: its storage request of ${request} is`;
    if (exceeds(min?.storage, request)) return `${refusal} below the minimum of ${min!.storage}.`;
    if (exceeds(request, max?.storage)) return `${refusal} above the maximum of ${max!.storage}.`;
  }
  return undefined;
}
