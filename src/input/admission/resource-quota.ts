import { refuse, Review } from './plugin';
import { groupBy, sum } from '../../kube/collections';
import { own } from '../../kube/labels';
import { preferredTerms, requiredAffinity, requiredAntiAffinity } from '../../kube/pod-terms';
import { amountOf } from '../../kube/quantity';
import { QuotaCharge, QuotaLimit } from '../../kube/quota';
import { allContainers, Amounts, isBestEffort, podLimits, podRequests } from '../../kube/resources';
import { valueMeets } from '../../kube/selectors';
import { classNameOf, StorageObjects } from '../../kube/storage';
import { ClaimSpec, PersistentVolumeClaim, PodSpec, ResourceQuota, ScopeRequirement } from '../../kube/types';
import { UNKNOWN_CLASS } from '../../kube/unknown';
import { Devices } from '../devices';
import { usageByClaim, usageByNamespace, usageByPod } from '../devices/quota';
import { Inventory } from '../inventory';

interface Quota {
  readonly name: string;
  readonly namespace: string;
  readonly scopes: readonly ScopeRequirement[];
  readonly limits: readonly QuotaLimit[];
}

const NO_CHARGES: readonly QuotaCharge[] = [];

/**
 * The ResourceQuota plugin: which quotas a pod counts against, and by how much. What is left of each is the cluster's
 * state.
 */
export class Quotas {
  private readonly byNamespace: ReadonlyMap<string, Quota[]>;

  constructor(
    inventory: Inventory,
    private readonly storage: StorageObjects,
    private readonly devices?: Devices,
  ) {
    // A snapshot's claims may be the very ones that a claim template would make, so only manifests' claims are taken
    // off.
    const claims = inventory.byNamespace<PersistentVolumeClaim>('PersistentVolumeClaim');
    const quotas = inventory
      .accepted<ResourceQuota>('ResourceQuota')
      .map(({ name, namespace, object: { spec = {} } }): Quota => {
        const declared = (claims.get(namespace) ?? [])
          .filter(({ snapshot }) => !snapshot)
          .map(({ object }) => object.spec ?? {});
        const scopes = [
          ...(spec.scopes ?? []).map((scopeName) => ({ scopeName, operator: 'Exists' })),
          ...(spec.scopeSelector?.matchExpressions ?? []),
        ];
        return {
          name,
          namespace,
          scopes,
          limits: Object.entries(spec.hard ?? {}).map(([resource, hard]) => ({
            kind: 'ResourceQuota',
            quota: name,
            resource,
            hard:
              amountOf(resource, hard) -
              this.claimUsage(resource, declared) -
              (devices && scopes.length === 0 ? usageByNamespace(resource, namespace, devices) : 0),
          })),
        };
      });
    this.byNamespace = groupBy(quotas, ({ namespace }) => namespace);
  }

  public existIn(namespace: string): boolean {
    return this.byNamespace.has(namespace);
  }

  /** A quota on CPU or memory refuses any container that does not state it. */
  public checkCoverage(namespace: string, spec: PodSpec): Review {
    if (spec.resources?.requests || spec.resources?.limits) return { spec };
    for (const { quota, resource } of this.limitsOn(namespace, spec)) {
      const [, side = 'requests', name] = /^(?:(requests|limits)\.)?(cpu|memory)$/.exec(resource) ?? [];
      const silent =
        name &&
        allContainers(spec).find(
          ({ resources }) => own(side === 'limits' ? resources?.limits : resources?.requests, name) === undefined,
        );
      if (silent) {
        return refuse(
          spec,
          'containers',
          `ResourceQuota ${quota} counts ${resource}, so container ${silent.name} has to set resources.${side}.${name}.`,
          silent,
        );
      }
    }
    return { spec };
  }

  /** A ResourceClaim that a quota has no room for is never made, and the pods that name it wait for good. */
  public checkSharedClaims(namespace: string, spec: PodSpec): Review {
    const { devices } = this;
    for (const use of spec.resourceClaims ?? []) {
      const claim = use.resourceClaimName === undefined ? undefined : devices?.claims.sourceOf(namespace, use);
      if (!claim || claim.entry.snapshot) continue;
      const over = this.limitsOnClaims(namespace).find(
        ({ resource, hard }) => hard < 0 && usageByClaim(resource, claim.spec, devices!) > 0,
      );
      if (!over) continue;
      const message = `ResourceQuota ${over.quota} has ${-over.hard} ${over.resource} too few for the namespace's ResourceClaims, ${use.resourceClaimName} among them.`;
      return refuse(spec, 'resourceClaims', message);
    }
    return { spec };
  }

  /** Whether some quota in the namespace has a scope for the pod's priority class. */
  public coversPriority(namespace: string, spec: PodSpec): boolean {
    return (this.byNamespace.get(namespace) ?? []).some(({ scopes }) =>
      scopes.some((scope) => scope.scopeName === 'PriorityClass' && isInScope(spec, scope)),
    );
  }

  public chargesFor(
    namespace: string,
    spec: PodSpec,
    claimTemplates: readonly PersistentVolumeClaim[] = [],
  ): readonly QuotaCharge[] {
    if (!this.existIn(namespace)) return NO_CHARGES;
    const limits = this.limitsOn(namespace, spec);
    if (limits.length === 0) return NO_CHARGES;
    const claims = [
      ...claimTemplates,
      ...(spec.volumes ?? []).flatMap(({ ephemeral }) => ephemeral?.volumeClaimTemplate ?? []),
    ].map((claim) => claim.spec ?? {});
    const [requested, limited] = [podRequests(spec), podLimits(spec)];
    const { devices } = this;
    const onClaims = devices ? this.limitsOnClaims(namespace) : [];
    return limits
      .map((limit) => ({
        limit,
        amount:
          podUsage(limit.resource, requested, limited) +
          this.claimUsage(limit.resource, claims) +
          (onClaims.includes(limit) ? usageByPod(limit.resource, namespace, spec, devices!) : 0),
      }))
      .filter(({ amount }) => amount > 0);
  }

  private limitsOn(namespace: string, spec: PodSpec): QuotaLimit[] {
    return (this.byNamespace.get(namespace) ?? [])
      .filter(({ scopes }) => scopes.every((scope) => isInScope(spec, scope)))
      .flatMap(({ limits }) => limits);
  }

  /** A ResourceClaim is in no scope. */
  private limitsOnClaims(namespace: string): QuotaLimit[] {
    return (this.byNamespace.get(namespace) ?? []).flatMap(({ scopes, limits }) => (scopes.length === 0 ? limits : []));
  }

  private claimUsage(resource: string, claims: readonly ClaimSpec[]): number {
    const [, className, counted] =
      /^(?:count\/|(.+)\.storageclass\.storage\.k8s\.io\/)?(persistentvolumeclaims|requests\.storage)$/.exec(
        resource,
      ) ?? [];
    const matching = counted
      ? claims.filter((claim) => className === undefined || className === classNameOf(claim, this.storage.classes))
      : [];
    return sum(matching, ({ resources }) =>
      counted === 'persistentvolumeclaims' ? 1 : amountOf('storage', resources?.requests?.storage),
    );
  }
}

function podUsage(resource: string, requests: Amounts, limits: Amounts): number {
  if (resource === 'pods' || resource === 'count/pods') return 1;
  if (resource.startsWith('requests.')) return requests.get(resource.slice('requests.'.length)) ?? 0;
  if (/^limits\.(cpu|memory|ephemeral-storage)$/.test(resource)) {
    return limits.get(resource.slice('limits.'.length)) ?? 0;
  }
  return resource.includes('/') ? 0 : (requests.get(resource) ?? 0);
}

function isInScope(spec: PodSpec, { scopeName, operator, values }: ScopeRequirement): boolean {
  switch (scopeName) {
    case 'Terminating':
      return spec.activeDeadlineSeconds !== undefined;
    case 'NotTerminating':
      return spec.activeDeadlineSeconds === undefined;
    case 'BestEffort':
      return isBestEffort(spec);
    case 'NotBestEffort':
      return !isBestEffort(spec);
    case 'PriorityClass':
      if (spec.priorityClassName === UNKNOWN_CLASS) return operator === 'Exists';
      return valueMeets({ key: scopeName, operator, values }, spec.priorityClassName || undefined);
    case 'CrossNamespacePodAffinity':
      return [
        ...requiredAffinity(spec),
        ...requiredAntiAffinity(spec),
        ...preferredTerms(spec).map(({ term }) => term),
      ].some(({ namespaces = [], namespaceSelector }) => namespaces.length > 0 || namespaceSelector !== undefined);
    default:
      return false;
  }
}
