import { Journal } from './journal';
import type { NodeInfo } from './node-info';
import { groupBy, memo, sortedBy } from '../kube/collections';
import { HOSTNAME_LABEL, own, ZONE_LABEL } from '../kube/labels';
import { nodeSelectorMatches } from '../kube/selectors';
import {
  allowedTopologiesOf,
  claimSelects,
  classNameOf,
  provisions,
  reachOf,
  sizeOf,
  StorageObjects,
  volumeSuits,
  waitsForConsumer,
} from '../kube/storage';
import { ClaimSpec, NodeSelector, PersistentVolume, StorageClass } from '../kube/types';

export interface Claim {
  readonly name: string;
  readonly spec: ClaimSpec;
  readonly storageClass?: StorageClass;
  /** Why no pod that uses it can be scheduled at all, in the scheduler's words and in ours. */
  readonly obstacle?: { readonly reason: string; readonly detail: string };
  /** Unset while it waits for its first consumer. */
  volume?: PersistentVolume;
  /** The pods on nodes that use it. */
  users: number;
}

const UNBOUND = 'pod has unbound immediate PersistentVolumeClaims';

/** Stands for a volume that is assumed to exist, and to be reachable from everywhere. */
const ASSUMED_VOLUME: PersistentVolume = {};

/** Claims and their volumes: the PersistentVolume controller, and the provisioners. */
export class Storage {
  private readonly claims = new Map<string, Claim>();
  private readonly taken = new Set<PersistentVolume>();
  /** Smallest first, as the controller picks them. */
  private readonly unclaimedByClass: Map<string, PersistentVolume[]>;
  private readonly reserved = new Map<string, PersistentVolume>();

  constructor(
    public readonly objects: StorageObjects,
    private readonly journal: Journal,
    public readonly assumesAbsent: boolean,
  ) {
    const named = new Set([...objects.claims.values()].map(({ spec }) => spec?.volumeName));
    const volumes = sortedBy(objects.volumes.values(), (volume) => [sizeOf(volume), volume.metadata?.name ?? '']);
    for (const volume of volumes) {
      const { claimRef } = volume.spec ?? {};
      if (claimRef) this.reserved.set(`${claimRef.namespace}/${claimRef.name}`, volume);
    }
    const unclaimed = volumes.filter(({ metadata, spec }) => !spec?.claimRef && !named.has(metadata?.name));
    this.unclaimedByClass = groupBy(unclaimed, ({ spec }) => spec?.storageClassName ?? '');
    // The controller binds Immediate claims whether or not a pod uses them.
    for (const id of objects.claims.keys()) this.claim(id);
  }

  /** The claim `namespace/name`. If the input has none, it is made from the template that its controller would use. */
  public claim(id: string, template?: ClaimSpec): Claim {
    return memo(this.claims, id, () => this.resolve(id, this.objects.claims.get(id)?.spec ?? template));
  }

  /** The existing volumes that a waiting claim could still take. */
  public volumesFor(claim: Claim): PersistentVolume[] {
    return (this.unclaimedByClass.get(claim.storageClass?.metadata?.name ?? '') ?? []).filter((volume) =>
      this.isOnOffer(volume, claim.spec),
    );
  }

  /** The volume that each waiting claim would get on a node; undefined for a claim that would get none. */
  public plan(waiting: readonly Claim[], node: NodeInfo): (PersistentVolume | undefined)[] {
    const chosen: (PersistentVolume | undefined)[] = [];
    for (const claim of waiting) {
      const existing = this.unclaimedByClass
        .get(claim.storageClass?.metadata?.name ?? '')
        ?.find(
          (volume) =>
            !this.taken.has(volume) &&
            !chosen.includes(volume) &&
            nodeSelectorMatches(volume.spec?.nodeAffinity?.required, node) &&
            this.isOnOffer(volume, claim.spec),
        );
      chosen.push(existing ?? provisionAt(claim, node));
    }
    return chosen;
  }

  public bind(claims: readonly Claim[], node: NodeInfo): void {
    const waiting = waitingClaims(claims);
    this.plan(waiting, node).forEach((volume, at) => {
      if (!volume) return;
      this.journal.set(waiting[at], 'volume', volume);
      this.taken.add(volume);
      this.journal.record(() => this.taken.delete(volume));
    });
  }

  private isOnOffer(volume: PersistentVolume, claim: ClaimSpec): boolean {
    return !this.taken.has(volume) && volumeSuits(volume, claim) && claimSelects(claim, volume);
  }

  private resolve(id: string, spec: ClaimSpec | undefined): Claim {
    const name = id.slice(id.indexOf('/') + 1);
    const className = spec && classNameOf(spec, this.objects.classes);
    const storageClass = this.objects.classes.get(className ?? '');
    const claim = { name, spec: spec ?? {}, storageClass, users: 0 };
    const bound = (volume: PersistentVolume): Claim => ({ ...claim, volume });
    const stuck = (reason: string, detail: string): Claim => ({
      ...claim,
      obstacle: { reason, detail: `claim ${name} ${detail}` },
    });
    const absent = (reason: string, detail: string) =>
      this.assumesAbsent ? bound(ASSUMED_VOLUME) : stuck(reason, detail);

    if (!spec) return absent(`persistentvolumeclaim "${name}" not found`, 'does not exist');
    if (spec.volumeName) {
      const volume = this.objects.volumes.get(spec.volumeName);
      return volume ? bound(volume) : absent(UNBOUND, `names volume ${spec.volumeName}, which does not exist`);
    }
    const reserved = this.reserved.get(id);
    if (reserved && volumeSuits(reserved, spec)) return bound(reserved);
    if (waitsForConsumer(storageClass)) {
      const hasNoneInSight = !provisions(storageClass) && !this.unclaimedByClass.has(className!);
      return hasNoneInSight && this.assumesAbsent ? bound(ASSUMED_VOLUME) : claim;
    }
    // A class that is only assumed may well wait for its consumer, so no volume is picked for it.
    if (!storageClass && className !== '' && this.assumesAbsent) return bound(ASSUMED_VOLUME);
    const existing = this.unclaimedByClass.get(className ?? '')?.find((volume) => this.isOnOffer(volume, spec));
    if (existing) this.taken.add(existing);
    if (existing || provisions(storageClass)) {
      return bound(existing ?? newVolume(storageClass!, allowedTopologiesOf(storageClass)));
    }
    const lack = storageClass
      ? `class ${className} provisions none`
      : className
        ? `StorageClass ${className} does not exist`
        : 'it has no StorageClass';
    return absent(UNBOUND, `matches no PersistentVolume, and ${lack}`);
  }
}

/** The claims that wait for their first consumer, smallest first, as the scheduler matches them. */
export function waitingClaims(claims: readonly Claim[]): Claim[] {
  const waiting = claims.filter((claim) => !claim.volume && !claim.obstacle);
  return waiting.length > 1
    ? sortedBy(waiting, ({ spec }) => [sizeOf({ spec: { capacity: spec.resources?.requests } })])
    : waiting;
}

function provisionAt({ spec, storageClass }: Claim, node: NodeInfo): PersistentVolume | undefined {
  if (!storageClass || !provisions(storageClass) || !nodeSelectorMatches(allowedTopologiesOf(storageClass), node)) {
    return undefined;
  }
  const key = { node: HOSTNAME_LABEL, zone: ZONE_LABEL, cluster: '' }[reachOf(spec, storageClass)];
  const value = own(node.labels, key);
  return newVolume(
    storageClass,
    value === undefined
      ? undefined
      : { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }] },
  );
}

function newVolume({ provisioner }: StorageClass, required: NodeSelector | undefined): PersistentVolume {
  return { spec: { csi: { driver: provisioner }, nodeAffinity: { required } } };
}
