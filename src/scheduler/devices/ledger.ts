import { allocate, Attempt, DevicePick, DeviceState } from './allocator';
import { DeviceModel, DeviceNeeds } from '../../input/devices';
import { DeviceClaim } from '../../input/devices/claims';
import { Device, DeviceList } from '../../input/devices/supply';
import { memo, sum } from '../../kube/collections';
import { nodeSelectorMatches } from '../../kube/selectors';
import { NodeSelector } from '../../kube/types';
import { Journal } from '../journal';
import type { NodeInfo } from '../node-info';
import type { PodInfo, PodSource } from '../pod-info';
import { addDemands, Demand, ResourceNames, ResourceVector, summed } from '../resource-vector';

/** What a template's pods ask of devices. */
export interface DeviceDemands {
  readonly needs: DeviceNeeds;
  /** The least that a pod takes of each of the model's counts. They are among the template's demands. */
  readonly counted: readonly Demand[];
}

/** The devices of a pod's own claims. It is kept when the pod leaves, so that the same pod put back gets the same. */
export interface Holding {
  readonly node: NodeInfo;
  /** Undefined for a running pod whose claims the input does not show. */
  readonly states?: readonly DeviceState[];
}

/** A ResourceClaim that pods name. It holds its devices while any of them is on a node. */
export interface SharedClaim {
  users: number;
  /** The latest, which is in force while it has users. */
  allocation?: {
    readonly states: readonly DeviceState[];
    /** Set if it has one of that node's own devices. */
    readonly node?: NodeInfo;
    readonly selectors: readonly (NodeSelector | undefined)[];
  };
}

interface Equipment {
  readonly list: DeviceList;
  readonly heldForGood?: ReadonlySet<Device>;
  /** The extended resources that it does not list, and that a class serves in a device plugin's place. */
  readonly served: readonly string[];
}

interface NodeDevices {
  /** Its own, and then the network's that it can reach. */
  readonly states: readonly DeviceState[];
  /** Like pods come in a row, and most nodes have not changed since the last. */
  last?: { readonly needs: DeviceNeeds; readonly revision: number; readonly attempt: Attempt };
}

const ASSUMED: Attempt = { picks: [] };

/** Which claim holds which device. */
export class DeviceLedger {
  /** Whether some allocation was given up, so that a failure proves nothing. */
  public hasGivenUp = false;
  /** Nodes share their machine's allocatable, so it tells which devices they have. */
  private readonly equipment = new WeakMap<Readonly<ResourceVector>, Equipment>();
  private readonly nodes = new WeakMap<NodeInfo, NodeDevices>();
  private readonly network: readonly DeviceState[];
  private readonly shared = new Map<DeviceClaim, SharedClaim>();
  private readonly demands = new Map<DeviceNeeds, DeviceDemands>();
  /** Goes up with each change that bears on more than one node. */
  private revision = 0;

  constructor(
    public readonly model: DeviceModel,
    private readonly resources: ResourceNames,
    private readonly journal: Journal,
  ) {
    this.network = model.supply.network.map((device) => ({ device, isHeld: model.seen.heldForGood.has(device) }));
  }

  /** The allocatable of a node or a machine that has these devices, with their counts in it. */
  public equip(listed: Readonly<ResourceVector>, list: DeviceList, isStanding: boolean): ResourceVector {
    const { counts, seen } = this.model;
    const heldForGood = isStanding && seen.heldForGood.size > 0 ? seen.heldForGood : undefined;
    const open = heldForGood ? list.filter((device) => !heldForGood.has(device)) : list;
    const served = [...counts.served.keys()].filter((name) => !listed[this.resources.numberOf(name)]);
    const amounts = new Map(counts.on(open));
    for (const name of served) amounts.set(name, counts.usableOn(open, counts.served.get(name)!));
    const allocatable = this.resources.vectorOf(amounts).map((amount, resource) => amount + (listed[resource] ?? 0));
    this.equipment.set(allocatable, { list, heldForGood, served });
    return allocatable;
  }

  public demandsOf({ namespace, spec }: PodSource): DeviceDemands | undefined {
    const needs = this.model.needsOf(namespace, spec);
    const demandsOf = (claim: DeviceClaim) => this.resources.demandsOf(this.model.counts.takenBy(claim)).slice(1);
    return (
      needs &&
      memo(this.demands, needs, () => ({
        needs,
        counted: summed(needs.claims.filter(({ isShared }) => !isShared).flatMap(demandsOf)),
      }))
    );
  }

  public servedOn({ allocatable }: NodeInfo): readonly string[] {
    return this.equipment.get(allocatable)?.served ?? [];
  }

  public statesOn(node: NodeInfo): readonly DeviceState[] {
    return this.devicesOf(node).states;
  }

  /** Those of a machine with nothing on it, wherever it is. Undefined for one that only stands in for several. */
  public unusedStates(allocatable: Readonly<ResourceVector>): DeviceState[] | undefined {
    const list = this.equipment.get(allocatable)?.list;
    return list && [...list, ...this.model.supply.network].map((device) => ({ device, isHeld: false }));
  }

  /** Whether a machine with nothing on it could meet a pod's claims. */
  public couldServe({ claims }: DeviceNeeds, allocatable: Readonly<ResourceVector>): boolean {
    const states = this.unusedStates(allocatable);
    const { picks, isUndecided } = states ? allocate(claims, states) : ASSUMED;
    return picks !== undefined || isUndecided === true;
  }

  public sharedClaim(claim: DeviceClaim): SharedClaim {
    return memo(this.shared, claim, () => {
      const seen = this.model.seen.ofClaim(claim);
      return seen?.isForGood ? { users: 1, allocation: { states: [], selectors: [seen.selector] } } : { users: 0 };
    });
  }

  /** A shared claim of the pod's that is in use, with devices that the node cannot reach. */
  public outOfReach({ claims }: DeviceNeeds, node: NodeInfo): DeviceClaim | undefined {
    return claims.find((claim) => claim.isShared && this.sharedClaim(claim).users > 0 && !this.reaches(claim, node));
  }

  /** The claims that would be allocated if such a pod came to the node. */
  public pendingOn({ claims, served }: DeviceNeeds, node: NodeInfo): DeviceClaim[] {
    const pending = claims.filter((claim) => !claim.isShared || this.sharedClaim(claim).users === 0);
    return served.size === 0 ? pending : [...pending, ...this.servedOn(node).flatMap((name) => served.get(name) ?? [])];
  }

  /** A node that only stands in for several machines is taken to have whatever its counts allow. */
  public attempt(needs: DeviceNeeds, node: NodeInfo): Attempt {
    if (!this.equipment.has(node.allocatable)) return ASSUMED;
    const devices = this.devicesOf(node);
    const { revision } = this;
    if (devices.last?.needs !== needs || devices.last.revision !== revision) {
      devices.last = { needs, revision, attempt: allocate(this.pendingOn(needs, node), devices.states) };
      this.hasGivenUp ||= devices.last.attempt.isUndecided === true;
    }
    return devices.last.attempt;
  }

  /** Has a running pod's claims take the devices that a dump shows for them, once it is bound. */
  public adopt(pod: PodInfo, name: string, node: NodeInfo): void {
    const { seen } = this.model;
    const statesOf = (devices: readonly Device[]) =>
      this.statesOn(node).filter(({ device }) => devices.includes(device));
    const own = seen.ofPod(pod.template.namespace, name);
    if (own || pod.template.devices) pod.holding = { node, states: own && statesOf(own) };
    for (const claim of sharedClaimsOf(pod)) {
      const allocation = seen.ofClaim(claim);
      if (!allocation) continue;
      this.sharedClaim(claim).allocation ??= { states: statesOf(allocation.devices), selectors: [allocation.selector] };
    }
  }

  /** A pod that is bound where its claims cannot be allocated holds nothing. */
  public bind(pod: PodInfo, node: NodeInfo): void {
    const needs = pod.template.devices?.needs;
    let pending = needs ? this.pendingOn(needs, node) : [];
    const kept = this.keptBy(pod, node, pending);
    if (kept) {
      this.hold(kept.states, node, true);
      pending = pending.filter((claim) => (claim.isShared ? !kept.claims.includes(claim) : !pod.holding!.states));
    }
    const { picks = [] } = kept || !needs ? allocate(pending, this.statesOn(node)) : this.attempt(needs, node);
    this.hold(heldBy(picks), node, true);
    pending.forEach((claim, at) => {
      if (claim.isShared) {
        this.allot(
          claim,
          picks.filter((pick) => pick.claim === at),
          node,
        );
      }
    });
    const states = (kept && pod.holding!.states) ?? heldBy(picks.filter(({ claim }) => !pending[claim].isShared));
    this.journal.set(pod, 'holding', { node, states });
    this.account(pod, 1);
  }

  public release(pod: PodInfo): void {
    const { node, states } = pod.holding!;
    this.hold(states!, node, false);
    this.account(pod, -1);
    for (const claim of sharedClaimsOf(pod)) {
      const { users, allocation } = this.sharedClaim(claim);
      if (users === 0) this.hold(allocation!.states, node, false);
    }
  }

  /** What a pod that was on this node before can have again. */
  private keptBy({ holding }: PodInfo, node: NodeInfo, pending: readonly DeviceClaim[]) {
    if (holding?.node !== node) return undefined;
    const claims = pending.filter((claim) => claim.isShared && this.reaches(claim, node));
    const states = [
      ...(holding.states ?? []),
      ...claims.flatMap((claim) => this.sharedClaim(claim).allocation!.states),
    ];
    const here = this.statesOn(node);
    const isFree = (state: DeviceState, at: number) =>
      !state.isHeld && here.includes(state) && states.indexOf(state) === at;
    return states.every(isFree) ? { claims, states } : undefined;
  }

  private reaches(claim: DeviceClaim, node: NodeInfo): boolean {
    const { allocation } = this.sharedClaim(claim);
    return (
      allocation !== undefined &&
      (allocation.node ?? node) === node &&
      allocation.selectors.every((selector) => nodeSelectorMatches(selector, node))
    );
  }

  private allot(claim: DeviceClaim, picks: readonly DevicePick[], node: NodeInfo): void {
    const networks = picks.map(({ state }) => state.device.network);
    const isLocal =
      networks.includes(undefined) || (!this.equipment.has(node.allocatable) && this.network.length === 0);
    this.journal.set(this.sharedClaim(claim), 'allocation', {
      states: heldBy(picks),
      node: isLocal && claim.requests.length > 0 ? node : undefined,
      selectors: networks.map((network) => network?.selector),
    });
  }

  private hold(states: readonly DeviceState[], node: NodeInfo, isHeld: boolean): void {
    const set = (value: boolean) => {
      for (const state of states) state.isHeld = value;
      this.devicesOf(node).last = undefined;
      if (states.some(({ device }) => device.network)) this.revision++;
    };
    if (states.length === 0) return;
    set(isHeld);
    this.journal.record(() => set(!isHeld));
  }

  /** Counts a pod among its shared claims' users, and gives back to the node what its demands overstate. */
  private account(pod: PodInfo, change: 1 | -1): void {
    const { node, states } = pod.holding!;
    const shared = sharedClaimsOf(pod).map((claim) => this.sharedClaim(claim));
    const overstated = (pod.template.devices?.counted ?? []).flatMap((demand) => {
      const set = this.model.counts.sets.get(demand.name)!;
      const amount = demand.amount - sum(states!, ({ device }) => set[device.id]);
      return amount > 0 && this.equipment.has(node.allocatable) ? [{ ...demand, amount }] : [];
    });
    if (shared.length + overstated.length === 0) return;
    const add = (times: number) => {
      for (const claim of shared) claim.users += times;
      addDemands(node.free, overstated, times);
      this.revision++;
    };
    add(change);
    this.journal.record(() => add(-change));
  }

  private devicesOf(node: NodeInfo): NodeDevices {
    return memo(this.nodes, node, () => {
      const { list = [], heldForGood } = this.equipment.get(node.allocatable) ?? {};
      const own = list.map((device) => ({ device, isHeld: heldForGood?.has(device) ?? false }));
      const reached = this.network.filter(({ device }) => nodeSelectorMatches(device.network!.selector, node));
      return { states: [...own, ...reached] };
    });
  }
}

export function sharedClaimsOf({ template }: PodInfo): DeviceClaim[] {
  return template.devices?.needs.claims.filter(({ isShared }) => isShared) ?? [];
}

export function heldBy(picks: readonly DevicePick[]): DeviceState[] {
  return picks.filter(({ alternative }) => !alternative.isAdmin).map(({ state }) => state);
}
