import { SeenAllocations } from './allocations';
import { DeviceClaim, DeviceClaims } from './claims';
import { DeviceCounts } from './counts';
import { DeviceMatcher, Match } from './matches';
import { DeviceSupply } from './supply';
import { memo } from '../../kube/collections';
import { DEVICE_GROUP } from '../../kube/devices';
import { allContainers, podRequests } from '../../kube/resources';
import { PodSpec } from '../../kube/types';
import { autoscalerOf } from '../cluster/autoscaler-of';
import { PoolDescription } from '../cluster/description';
import { Inventory } from '../inventory';
import { Remarks } from '../remarks';
import { StandingNode } from '../standing-nodes';
import { Workload } from '../workload';

/** What one pod asks of devices. Pods that ask alike share one. */
export interface DeviceNeeds {
  /** Those that it names, in its own order. */
  readonly claims: readonly DeviceClaim[];
  /** By the name of an extended resource that it requests: the claim that it gets where a node does not list that. */
  readonly served: ReadonlyMap<string, DeviceClaim>;
}

export interface DeviceContext {
  readonly inventory: Inventory;
  readonly pools: readonly PoolDescription[];
  readonly nodes: readonly StandingNode[];
  readonly partial: boolean;
  readonly remarks: Remarks;
}

/** What a simulation needs of devices. */
export interface DeviceModel extends Pick<Devices, 'supply' | 'seen' | 'needsOf'> {
  readonly counts: DeviceCounts;
}

/** Whether an input has anything to do with Dynamic Resource Allocation, beyond what its pods name. */
export function describesDevices({ inventory, pools }: DeviceContext): boolean {
  const kinds = ['DeviceClass', 'ResourceSlice', 'ResourceClaim', 'ResourceClaimTemplate', 'DeviceTaintRule'];
  return (
    kinds.some((kind) => inventory.all(`${kind}.${DEVICE_GROUP}`).length > 0) ||
    pools.some(({ machines }) => machines.some(({ draGpus }) => draGpus))
  );
}

/** Dynamic Resource Allocation in one input: the devices, and what pods ask of them. */
export class Devices {
  public readonly supply: DeviceSupply;
  public readonly matcher: DeviceMatcher;
  public readonly claims: DeviceClaims;
  public readonly seen: SeenAllocations;
  private readonly needs = new Map<string, DeviceNeeds>();
  private readonly listedResources: ReadonlySet<string>;

  constructor(private readonly context: DeviceContext) {
    const { inventory, pools, nodes, partial, remarks } = context;
    this.supply = new DeviceSupply(inventory, pools, nodes, remarks);
    this.matcher = new DeviceMatcher(inventory, this.supply, remarks);
    this.claims = new DeviceClaims(inventory, this.supply, this.matcher, partial, remarks);
    this.seen = new SeenAllocations(inventory, this.claims, this.supply);
    const hosts = [...nodes, ...pools.flatMap(({ machines }) => machines)];
    this.listedResources = new Set(hosts.flatMap(({ allocatable }) => Object.keys(allocatable)));
  }

  /** Undefined if it asks for no devices, or bypasses the scheduler, which alone allocates them. */
  public needsOf(namespace: string, spec: PodSpec): DeviceNeeds | undefined {
    const served = this.servedRequests(spec);
    if (spec.nodeName || (!spec.resourceClaims?.length && served.length === 0)) return undefined;
    return memo(this.needs, JSON.stringify([namespace, spec.resourceClaims, served]), () => ({
      claims: (spec.resourceClaims ?? [])
        .map((use) => this.claims.of(namespace, use))
        .filter((claim, at, all) => !claim.isShared || all.indexOf(claim) === at),
      served: new Map(
        served.map(([name, className, count]) => [name, this.claims.forResource(name, className, count)]),
      ),
    }));
  }

  /** The extended resources that it requests and a class serves, each with the class and the amount. */
  public servedRequests(spec: PodSpec): [resource: string, className: string, count: number][] {
    const asksBeyondTheUsual = allContainers(spec).some(({ resources }) =>
      Object.keys(resources?.requests ?? {}).some((name) => name.includes('/')),
    );
    return (asksBeyondTheUsual ? [...podRequests(spec)] : []).flatMap(([name, count]) => {
      const className = count > 0 ? this.matcher.classServing(name) : undefined;
      return className === undefined ? [] : [[name, className, count]];
    });
  }

  /** Whether some node or machine lists a resource, as it does for a device plugin. */
  public isListed(resource: string): boolean {
    return this.listedResources.has(resource);
  }

  /** What is taken for granted of a workload's devices, as sentences. */
  public assumptionsAbout({ namespace, spec, running }: Workload): string[] {
    if (spec.nodeName && spec.resourceClaims?.length && running.length === 0) {
      return ['It bypasses the scheduler, so it starts only if its claims are allocated and reserved for it already.'];
    }
    const needs = this.needsOf(namespace, spec);
    if (!needs) return [];
    const assumptions = [...needs.claims, ...needs.served.values()].flatMap((claim) => claim.assumptions);
    const alternatives = needs.claims.flatMap(({ requests }) => requests.flat());
    const mayUse = (pool: PoolDescription) =>
      pool.machines.some((machine) =>
        this.supply
          .onNewNode(pool, machine)
          .some(({ id }) => alternatives.some(({ matches }) => matches.byDevice[id] === Match.USABLE)),
      );
    const grown = this.context.pools.find((pool) => autoscalerOf(pool) === 'karpenter' && mayUse(pool));
    if (grown) {
      assumptions.push(
        `Karpenter is taken to grow pool ${grown.name} for its claims. With its default --ignore-dra-requests, it does not.`,
      );
    }
    return [...new Set(assumptions)];
  }

  /** A resource of the pod's that only a class offers, and whose devices a partial input does not show. */
  public unseenResourceOf(spec: PodSpec): string | undefined {
    return this.servedRequests(this.context.partial ? spec : {}).find(
      ([name, deviceClassName]) =>
        !this.isListed(name) &&
        this.matcher.of({ deviceClassName }).byDevice.every((match) => match === Match.OTHER_CLASS),
    )?.[0];
  }

  /** Undefined if none of these asks for a device. */
  public modelFor(workloads: readonly Workload[]): DeviceModel | undefined {
    const needs = workloads.flatMap(({ namespace, spec, running }) =>
      [...new Set([spec, ...running.map((pod) => pod.spec)])].flatMap((each) => this.needsOf(namespace, each) ?? []),
    );
    if (needs.length === 0) return undefined;
    const claims = new Set(needs.flatMap((each) => each.claims));
    const classNames = new Set(
      [...claims].flatMap(({ requests }) => requests.flat().map(({ matches }) => matches.className)),
    );
    const classes = [...classNames].sort().map((deviceClassName) => this.matcher.of({ deviceClassName }));
    const served = new Map(
      needs.flatMap((each) =>
        Array.from(each.served, ([name, { requests }]) => [name, requests[0][0].matches] as const),
      ),
    );
    const { supply, seen } = this;
    const counts = new DeviceCounts(classes, claims, served, supply);
    return { supply, seen, counts, needsOf: (namespace, spec) => this.needsOf(namespace, spec) };
  }
}
