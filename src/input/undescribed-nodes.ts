import { claimsOf } from './claims';
import { PoolDescription, PoolGap } from './cluster/description';
import { mayMeet } from './cluster/may-meet';
import { StandingNode } from './standing-nodes';
import { isDaemon, Workload } from './workload';
import { memo } from '../kube/collections';
import { HOSTNAME_LABEL, OS_LABEL, own, registeredLabels, ZONE_LABEL } from '../kube/labels';
import { requiredAntiAffinity } from '../kube/pod-terms';
import { amountOf } from '../kube/quantity';
import { podRequests } from '../kube/resources';
import { requiredNodeAffinity, requirementsOf, valueMeets } from '../kube/selectors';
import { StorageObjects } from '../kube/storage';
import { blockingTaint } from '../kube/taints';
import { Labels, NodeSelector, NodeTaint, PodSpec, Requirement, ResourceList } from '../kube/types';

/** The labels that a cloud or an autoscaler derives from a node's machine, its kind of capacity or its place. */
const MACHINE_KEY =
  /^(kubernetes\.io\/arch$|(beta|node|topology|failure-domain\.beta)\.kubernetes\.io\/|topology\.|karpenter\.|eks\.amazonaws\.com\/|cloud\.google\.com\/|kubernetes\.azure\.com\/|nvidia\.com\/)/;

/** A node, or one of a pool's machines in any of its zones. */
interface Host {
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
  readonly allocatable: ResourceList;
  readonly pool?: PoolDescription;
}

/** Finds the pods that suit no node that the input describes, but may suit one that it leaves open. */
export class UndescribedNodes {
  private readonly open: readonly PoolDescription[];
  private readonly hosts: readonly Host[];
  private readonly daemons: readonly PodSpec[];
  private readonly daemonsOn = new Map<Host, PodSpec[]>();
  private readonly zoneCount: number;

  public constructor(
    pools: readonly PoolDescription[],
    nodes: readonly StandingNode[],
    workloads: readonly Workload[],
  ) {
    this.open = pools.filter(({ undescribed }) => undescribed?.length);
    const hostsOf = (pool: PoolDescription): Host[] =>
      pool.machines.map(({ labels, allocatable }) => ({
        labels: registeredLabels(pool.name, { ...labels, ...pool.labels }),
        taints: pool.taints,
        allocatable,
        pool,
      }));
    this.hosts =
      this.open.length > 0 ? [...pools.filter(({ maxNodes }) => maxNodes !== 0).flatMap(hostsOf), ...nodes] : [];
    this.daemons = workloads.filter((each) => isDaemon(each) && each.status === 'admitted').map(({ spec }) => spec);
    this.zoneCount = new Set(pools.flatMap(({ zones }) => zones)).size;
  }

  /** The pool that may have a node for it, if nothing that is described has. */
  public poolThatMaySuit(workload: Workload, storage: StorageObjects): PoolDescription | undefined {
    const { spec } = workload;
    if (this.open.length === 0 || workload.foreign) return undefined;
    const tolerated = this.open.filter(({ taints }) => !blockingTaint(taints, spec.tolerations));
    if (tolerated.length === 0) return undefined;
    const requests = podRequests(spec);
    const isHoused = this.hosts.some((host) => mayRunOn(spec, host) && this.hasRoom(host, requests));
    const isInReach = ({ nodeSelectorTerms = [] }: NodeSelector): boolean =>
      this.hosts.some((host) =>
        nodeSelectorTerms.some(({ matchExpressions = [] }) => matchExpressions.every((each) => maySuit(host, each))),
      );
    if (isHoused && zonesNeededBy(workload) <= this.zoneCount && zonalVolumesOf(workload, storage).every(isInReach)) {
      return undefined;
    }
    return tolerated.find((pool) => {
      const leaves = (gap: PoolGap): boolean => pool.undescribed!.includes(gap);
      if (isHoused && !leaves('machines')) return false;
      return this.hosts.some(
        (host) =>
          host.pool === pool &&
          (leaves('machines') || this.hasRoom(host, requests)) &&
          selectorsHold(spec, (requirement) => isLeftOpen(requirement.key, pool) || maySuit(host, requirement)),
      );
    });
  }

  private hasRoom(host: Host, requests: ReadonlyMap<string, number>): boolean {
    const daemons = memo(this.daemonsOn, host, () => this.daemons.filter((spec) => mayRunOn(spec, host)));
    return [...requests].every(
      ([resource, amount]) =>
        amount === 0 ||
        daemons.reduce((sum, spec) => sum + (podRequests(spec).get(resource) ?? 0), amount) <=
          amountOf(resource, own(host.allocatable, resource)),
    );
  }
}

function isLeftOpen(key: string, { undescribed = [], selector, labels, name }: PoolDescription): boolean {
  if (key === OS_LABEL) return false;
  if (own(selector, key) !== undefined) return undescribed.includes('name');
  if (MACHINE_KEY.test(key) && undescribed.includes('machines')) return true;
  if (own(labels, key) === name && undescribed.includes('name')) return true;
  return undescribed.includes('labels') && own(labels, key) === undefined && !MACHINE_KEY.test(key);
}

function mayRunOn(spec: PodSpec, host: Host): boolean {
  return (
    !blockingTaint(host.taints, spec.tolerations) && selectorsHold(spec, (requirement) => maySuit(host, requirement))
  );
}

function selectorsHold(spec: PodSpec, isMet: (requirement: Requirement) => boolean): boolean {
  const terms = requiredNodeAffinity(spec)?.nodeSelectorTerms ?? [{}];
  return (
    requirementsOf({ matchLabels: spec.nodeSelector }).every(isMet) &&
    terms.some(({ matchExpressions = [] }) => matchExpressions.every(isMet))
  );
}

/** It errs on the side of yes, which leaves the verdict to the scheduler. */
function maySuit({ labels, pool }: Host, requirement: Requirement): boolean {
  const { key } = requirement;
  if (valueMeets(requirement, own(labels, key))) return true;
  if (!pool) return false;
  return key === HOSTNAME_LABEL || key.endsWith('/zone-id') || mayMeet(requirement, labels, pool);
}

/** How many zones its own spread or anti-affinity needs before all of its pods can land. */
function zonesNeededBy({ spec, replicas }: Workload): number {
  if (requiredAntiAffinity(spec).some(({ topologyKey }) => topologyKey === ZONE_LABEL)) return replicas;
  const spreads = (spec.topologySpreadConstraints ?? []).filter(({ topologyKey }) => topologyKey === ZONE_LABEL);
  return Math.max(
    0,
    ...spreads.map(({ minDomains = 0, maxSkew = 1 }) => Math.min(minDomains, Math.ceil(replicas / maxSkew))),
  );
}

/** Where its bound volumes are, for those that lie in a zone. */
function zonalVolumesOf(workload: Workload, { claims, volumes }: StorageObjects): NodeSelector[] {
  const isZonal = ({ nodeSelectorTerms = [] }: NodeSelector): boolean =>
    nodeSelectorTerms.some(({ matchExpressions = [] }) => matchExpressions.some(({ key }) => key.endsWith('/zone')));
  return Array.from({ length: Math.min(workload.replicas, volumes.size) }, (_, ordinal) => claimsOf(workload, ordinal))
    .flat()
    .map(({ claimName }) => claims.get(`${workload.namespace}/${claimName}`)?.spec?.volumeName ?? '')
    .flatMap((name) => volumes.get(name)?.spec?.nodeAffinity?.required ?? [])
    .filter(isZonal);
}
