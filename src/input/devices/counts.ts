import { Alternative, DeviceClaim } from './claims';
import { Match, Matches } from './matches';
import { DeviceList, DeviceSupply } from './supply';
import { memo, sum } from '../../kube/collections';
import { Amounts } from '../../kube/resources';
import { MOST_DEVICE_COUNTS } from '../../limits';

/** One flag for each device id. */
type DeviceSet = Uint8Array;

/**
 * Devices as plain resources, which is how proofs, packing and autoscalers know them. Each set of devices that some
 * request chooses from becomes a resource. A node has at most so many of them, and a pod takes at least so many, so
 * room in these is needed for an allocation, and is not enough for one.
 */
export class DeviceCounts {
  /** By the resource's name. */
  public readonly sets = new Map<string, DeviceSet>();
  private readonly contents = new Set<string>();
  private readonly usable = new Map<Matches, DeviceSet>();
  private readonly taken = new Map<DeviceClaim, Amounts>();
  private readonly offered = new Map<DeviceList, Amounts>();

  /** @param classes The matches of whole classes, which come first so that their sets get the plainest names. */
  constructor(
    classes: Iterable<Matches>,
    claims: Iterable<DeviceClaim>,
    /** By an extended resource that some pod requests: the devices of the class that serves it. */
    public readonly served: ReadonlyMap<string, Matches>,
    private readonly supply: DeviceSupply,
  ) {
    for (const matches of classes) this.add(`${matches.className} devices`, [matches]);
    for (const { requests, title } of claims) {
      for (const alternatives of requests) {
        const [request] = alternatives[0].name.split('/');
        const name = requests.length > 1 ? `devices for ${request} of ${title}` : `devices for ${title}`;
        this.add(
          name,
          alternatives.map(({ matches }) => matches),
        );
      }
    }
  }

  /** The most that a node with these devices of its own can offer. */
  public on(list: DeviceList): Amounts {
    return memo(this.offered, list, () => this.amounts((set) => this.countIn(set, list)));
  }

  /** The least that one allocation of a claim takes. */
  public takenBy(claim: DeviceClaim): Amounts {
    const takes = (alternative: Alternative, set: DeviceSet) =>
      !alternative.isAdmin && this.usableIn(alternative.matches).every((flag, id) => flag <= set[id])
        ? this.leastOf(alternative)
        : 0;
    return memo(this.taken, claim, () =>
      this.amounts((set) => sum(claim.requests, (request) => Math.min(...request.map((each) => takes(each, set))))),
    );
  }

  /** The most devices that a request could get on a node with these of its own. */
  public usableOn(list: DeviceList, matches: Matches): number {
    return this.countIn(this.usableIn(matches), list);
  }

  private countIn(set: DeviceSet, list: DeviceList): number {
    return sum(list, ({ id }) => set[id]) + sum(this.supply.network, ({ id }) => set[id]);
  }

  private amounts(amountOf: (set: DeviceSet) => number): Amounts {
    return new Map(Array.from(this.sets, ([name, set]) => [name, amountOf(set)]));
  }

  /** For `All`, what the poorest node that has any would give. */
  private leastOf({ count, matches, lapses }: Alternative): number {
    if (count !== 'all') return count;
    if (lapses) return 1;
    const set = this.usableIn(matches);
    const counts = Array.from(this.supply.lists, (list) => sum(list, ({ id }) => set[id])).filter(Boolean);
    return counts.length === 0 || this.supply.network.some(({ id }) => set[id])
      ? 1
      : counts.reduce((least, each) => Math.min(least, each));
  }

  private usableIn(matches: Matches): DeviceSet {
    return memo(this.usable, matches, () => matches.byDevice.map((match) => Number(match === Match.USABLE)));
  }

  private add(name: string, alternatives: readonly Matches[]): void {
    const sets = alternatives.map((matches) => this.usableIn(matches));
    const union = sets.reduce((left, right) => left.map((flag, id) => flag || right[id]));
    const content = Buffer.from(union).toString('latin1');
    if (this.contents.has(content) || this.sets.size >= MOST_DEVICE_COUNTS) return;
    this.contents.add(content);
    this.sets.set(this.sets.has(name) ? `${name} (${this.sets.size})` : name, union);
  }
}
