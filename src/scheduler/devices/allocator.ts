/** Upstream's structured allocator: the first choice of devices, in the slices' order, that meets every request. */

import { Alternative, Constraint, DeviceClaim } from '../../input/devices/claims';
import { Match } from '../../input/devices/matches';
import { undeclaredIn } from '../../input/devices/nvidia';
import { Device } from '../../input/devices/supply';
import { attributeOf, MAX_CLAIM_DEVICES } from '../../kube/devices';
import { ALLOCATION_BUDGET } from '../../limits';

/** A device in one simulation. */
export interface DeviceState {
  readonly device: Device;
  isHeld: boolean;
}

export interface DevicePick {
  /** The claim's place among those being allocated. */
  readonly claim: number;
  readonly alternative: Alternative;
  readonly state: DeviceState;
}

export interface Attempt {
  /** Undefined if the claims cannot be allocated. */
  readonly picks?: readonly DevicePick[];
  /** An error, upon which the scheduler gives up the pod for every node. */
  readonly error?: string;
  /** The search ran out of work. */
  readonly isUndecided?: boolean;
}

export function allocate(claims: readonly DeviceClaim[], states: readonly DeviceState[]): Attempt {
  return new Allocator(claims, states).run();
}

class Allocator {
  private readonly requests: { readonly claim: number; readonly alternatives: readonly Alternative[] }[] = [];
  private readonly picks: DevicePick[] = [];
  private error?: string;
  private workLeft = ALLOCATION_BUDGET;

  constructor(
    claims: readonly DeviceClaim[],
    private readonly states: readonly DeviceState[],
  ) {
    claims.forEach(({ requests }, claim) => {
      for (const alternatives of requests) this.requests.push({ claim, alternatives });
    });
  }

  public run(): Attempt {
    // Upstream works out what `All` means before it allocates anything.
    for (const { alternatives } of this.requests) {
      for (const each of alternatives) if (each.count === 'all') this.states.some((state) => this.errs(each, state));
    }
    return this.meet(0) ? { picks: this.picks } : { error: this.error, isUndecided: this.workLeft < 0 };
  }

  private get hasStopped(): boolean {
    return this.error !== undefined || this.workLeft < 0;
  }

  /** Meets this request and all after it. */
  private meet(request: number): boolean {
    if (request === this.requests.length) return true;
    for (const alternative of this.requests[request].alternatives) {
      if (this.hasStopped) return false;
      const { count } = alternative;
      if (count === 'all' ? this.takeAll(request, alternative) : this.take(request, alternative, count, 0)) return true;
    }
    return false;
  }

  private take(request: number, alternative: Alternative, count: number, from: number): boolean {
    if (count === 0) return this.meet(request + 1);
    const { claim } = this.requests[request];
    if (!this.hasRoom(claim, count)) return false;
    let tried: Set<string> | undefined;
    for (let at = from; at < this.states.length && !this.hasStopped; at++) {
      const pick = { claim, alternative, state: this.states[at] };
      this.workLeft--;
      if (!this.isFree(pick) || this.errs(alternative, pick.state)) continue;
      if (matchOf(pick) !== Match.USABLE || this.brokenBy(pick) || tried?.has(this.likenessOf(pick.state))) continue;
      this.picks.push(pick);
      if (this.take(request, alternative, count - 1, at + 1)) return true;
      this.picks.pop();
      (tried ??= new Set()).add(this.likenessOf(pick.state));
    }
    return false;
  }

  private takeAll(request: number, alternative: Alternative, skipped = 0): boolean {
    const { claim, alternatives } = this.requests[request];
    const wanted = this.states
      .map((state) => ({ claim, alternative, state }))
      .filter((pick) => matchOf(pick) >= Match.TAINTED);
    const before = this.picks.length;
    const takes = (pick: DevicePick): boolean => {
      if (!this.isFree(pick) || matchOf(pick) !== Match.USABLE) return false;
      const broken = this.brokenBy(pick);
      if (broken) {
        this.error = `request ${alternative.name} asks for all devices, and ${pick.state.device.spec.name} breaks its constraint on ${broken.attribute}`;
      }
      return !broken && this.picks.push(pick) > 0;
    };
    this.workLeft -= this.states.length;
    const [first] = alternatives;
    const goesOnAsFirst = () =>
      first.count === 'all' ? this.takeAll(request, first, 1) : this.take(request, first, first.count - 1, 0);
    const rest = wanted.slice(skipped);
    const isMet =
      wanted.length + skipped > 0 &&
      this.hasRoom(claim, rest.length) &&
      (alternative.lapses ? takes(rest[0]) && goesOnAsFirst() : rest.every(takes) && this.meet(request + 1));
    if (isMet) return true;
    this.picks.length = before;
    return false;
  }

  private hasRoom(claim: number, count: number): boolean {
    return (
      this.picks.length + count <= MAX_CLAIM_DEVICES ||
      this.picks.filter((pick) => pick.claim === claim).length + count <= MAX_CLAIM_DEVICES
    );
  }

  private errs({ matches }: Alternative, { device }: DeviceState): boolean {
    if (matches.byDevice[device.id] !== Match.FAILS) return false;
    this.error ??= `the selector ${matches.errors.get(device.id)}`;
    return true;
  }

  private isFree({ claim, alternative: { isAdmin }, state }: DevicePick): boolean {
    if (state.isHeld && !isAdmin) return false;
    return !this.picks.some((other) => other.state === state && (!isAdmin || other.claim === claim));
  }

  private brokenBy({ claim, alternative, state }: DevicePick): Constraint | undefined {
    return alternative.constraints.find((constraint) => {
      const value = valueOf(state.device, constraint);
      if (value === undefined) {
        return !(state.device.declared && undeclaredIn(constraint.attribute, state.device.declared));
      }
      return this.picks.some(
        (other) =>
          other.claim === claim &&
          other.alternative.constraints.includes(constraint) &&
          (valueOf(other.state.device, constraint) === value) === constraint.isDistinct,
      );
    });
  }

  /** Where one device has led nowhere, so will any other that no request tells from it. */
  private likenessOf({ device, isHeld }: DeviceState): string {
    let likeness = `${isHeld}`;
    for (const { alternatives } of this.requests) {
      for (const alternative of alternatives) likeness += appearanceTo(alternative, device);
    }
    return likeness;
  }
}

/** All that a request can tell of a device. */
export function appearanceTo({ matches, constraints }: Alternative, device: Device): string {
  return `${matches.byDevice[device.id]}${constraints.map((constraint) => valueOf(device, constraint))};`;
}

function matchOf({ alternative, state }: DevicePick): Match {
  return alternative.matches.byDevice[state.device.id];
}

function valueOf(device: Device, { attribute }: Constraint): string | undefined {
  const value = attributeOf(device, attribute);
  return value && JSON.stringify(value);
}
