import { DeviceClaim, DeviceClaims } from './claims';
import { Device, DeviceSupply } from './supply';
import { memo } from '../../kube/collections';
import { NodeSelector } from '../../kube/types';
import { Inventory } from '../inventory';

/** What a claim in a dump has been given. */
export interface SeenAllocation {
  readonly devices: readonly Device[];
  /** The nodes that can use them. Undefined if all can. */
  readonly selector?: NodeSelector;
}

/** The allocations that a dump shows, by who lets go of them. */
export class SeenAllocations {
  /** Of claims that are reserved for a pod that the input does not show, and so never come free. */
  public readonly heldForGood = new Set<Device>();
  /** By `namespace/name`: what the pod's own claims hold. */
  private readonly byPod = new Map<string, Device[]>();
  private readonly byClaimIndex = new Map<number | undefined, SeenAllocation & { readonly isForGood: boolean }>();

  constructor(inventory: Inventory, claims: DeviceClaims, supply: DeviceSupply) {
    if (claims.claims.size === 0) return;
    const pods = new Set(inventory.all('Pod').map(({ namespace, name }) => `${namespace}/${name}`));
    for (const { entry } of claims.claims.values()) {
      const { allocation, reservedFor = [] } = entry.object.status ?? {};
      if (!allocation || reservedFor.length === 0) continue;
      const devices = (allocation.devices?.results ?? []).flatMap(
        ({ driver, pool, device, adminAccess }) => (!adminAccess && supply.named(driver, pool, device)) || [],
      );
      const users = reservedFor.map(({ name }) => `${entry.namespace}/${name}`);
      const isForGood = !users.every((user) => pods.has(user));
      this.byClaimIndex.set(entry.index, { devices, selector: allocation.nodeSelector, isForGood });
      if (isForGood) {
        devices.forEach((device) => this.heldForGood.add(device));
      } else if (entry.object.metadata?.ownerReferences?.some(({ kind }) => kind === 'Pod')) {
        memo(this.byPod, users[0], () => []).push(...devices);
      }
    }
  }

  /** Undefined if the dump shows no claim that was made for the pod. */
  public ofPod(namespace: string, name: string): readonly Device[] | undefined {
    return this.byPod.get(`${namespace}/${name}`);
  }

  public ofClaim({ index }: DeviceClaim): (SeenAllocation & { readonly isForGood: boolean }) | undefined {
    return this.byClaimIndex.get(index);
  }
}
