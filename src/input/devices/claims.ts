import { DeviceMatcher, expressionsOf, Match, Matches } from './matches';
import { undeclaredIn } from './nvidia';
import { readDeviceObjects } from './objects';
import { Device, DeviceSupply } from './supply';
import { deviceShapeOf } from '../../kube/api-server/schema/devices';
import { memo } from '../../kube/collections';
import {
  alternativesOf,
  DEVICE_GROUP,
  DeviceClaimSpec,
  ExactRequest,
  MAX_CLAIM_DEVICES,
  ResourceClaim,
  ResourceClaimTemplate,
} from '../../kube/devices';
import { own } from '../../kube/labels';
import { SINCE } from '../../kube/releases';
import { PodResourceClaim, Toleration } from '../../kube/types';
import { Entry, Inventory } from '../inventory';
import { Remarks } from '../remarks';

const ADMIN_ACCESS_LABEL = 'resource.kubernetes.io/admin-access';

/** One way to meet a request. */
export interface Alternative {
  /** `request`, or `request/alternative`. */
  readonly name: string;
  /** Where it is written in its claim's object. */
  readonly field: string;
  readonly matches: Matches;
  readonly expressions: readonly string[];
  readonly tolerations: readonly Toleration[];
  readonly count: number | 'all';
  /** It is `All` but not the first alternative, in a release whose scheduler takes one device and goes on as the first. */
  readonly lapses?: boolean;
  /** It may take devices that are in use, and keeps nobody from them. */
  readonly isAdmin: boolean;
  readonly constraints: readonly Constraint[];
}

/** The devices of some requests have to agree in an attribute, or all differ in it. */
export interface Constraint {
  readonly attribute: string;
  readonly isDistinct: boolean;
}

/** A ResourceClaim, or the template of many, ready to be allocated. */
export interface DeviceClaim {
  /** Its kind and name, for messages. */
  readonly title: string;
  /** The index of its object, if it has one. */
  readonly index?: number;
  /** For each request, the ways to meet it, the preferred one first. */
  readonly requests: readonly (readonly Alternative[])[];
  /** Every pod that names it uses the same devices. */
  readonly isShared: boolean;
  /** Why no pod that uses it can be scheduled at all, in the scheduler's words and in ours. */
  readonly obstacle?: { readonly reason: string; readonly detail: string };
  /** What is taken for granted of it, as sentences. */
  readonly assumptions: readonly string[];
}

export interface ClaimSource {
  readonly entry: Entry;
  readonly spec: DeviceClaimSpec;
  /** Where the spec is in the object. */
  readonly path: string;
}

/** The ResourceClaims and their templates. Each is worked out when a pod first names it. */
export class DeviceClaims {
  public readonly claims = new Map<string, ClaimSource & { readonly entry: Entry<ResourceClaim> }>();
  private readonly templates = new Map<string, ClaimSource>();
  private readonly resolved = new Map<string, DeviceClaim>();

  constructor(
    private readonly inventory: Inventory,
    private readonly supply: DeviceSupply,
    private readonly matcher: DeviceMatcher,
    private readonly partial: boolean,
    private readonly remarks: Remarks,
  ) {
    for (const entry of readDeviceObjects<ResourceClaim>(inventory, 'ResourceClaim', remarks)) {
      const source = { entry, spec: entry.object.spec ?? {}, path: 'spec' };
      if (this.isAccepted(source)) this.claims.set(`${entry.namespace}/${entry.name}`, source);
    }
    for (const entry of readDeviceObjects<ResourceClaimTemplate>(inventory, 'ResourceClaimTemplate', remarks)) {
      const source = { entry, spec: entry.object.spec?.spec ?? {}, path: 'spec.spec' };
      if (this.isAccepted(source)) this.templates.set(`${entry.namespace}/${entry.name}`, source);
    }
  }

  /** Undefined if the input does not have it, or the API server refuses it. */
  public sourceOf(namespace: string, use: PodResourceClaim): ClaimSource | undefined {
    const { resourceClaimName, resourceClaimTemplateName } = use;
    return resourceClaimName === undefined
      ? this.templates.get(`${namespace}/${resourceClaimTemplateName}`)
      : this.claims.get(`${namespace}/${resourceClaimName}`);
  }

  public of(namespace: string, use: PodResourceClaim): DeviceClaim {
    const isShared = use.resourceClaimName !== undefined;
    const kind = isShared ? 'ResourceClaim' : 'ResourceClaimTemplate';
    const name = use.resourceClaimName ?? use.resourceClaimTemplateName ?? use.name;
    return memo(this.resolved, `${kind}/${namespace}/${name}`, () => {
      const source = this.sourceOf(namespace, use);
      const claim = { title: `${kind} ${name}`, index: source?.entry.index, isShared, requests: [], assumptions: [] };
      if (source) return { ...claim, ...this.resolve(source, claim.title) };
      const reason = isShared ? `could not find ResourceClaim "${namespace}/${name}"` : 'ResourceClaim not created yet';
      return { ...claim, ...this.absent(kind, `${name}`, namespace, reason) };
    });
  }

  /** The claim that the scheduler makes for an extended resource that a class serves. */
  public forResource(resource: string, deviceClassName: string, count: number): DeviceClaim {
    return memo(this.resolved, `${resource}=${count}`, () => {
      const alternative = this.alternative(resource, '', { deviceClassName, count }, []);
      const assumptions = [...alternative.matches.assumptions];
      return { title: `DeviceClass ${deviceClassName}`, requests: [[alternative]], isShared: false, assumptions };
    });
  }

  private resolve({ spec: { devices }, path }: ClaimSource, title: string): Partial<DeviceClaim> {
    const constraints = (devices?.constraints ?? []).map(({ requests = [], matchAttribute, distinctAttribute }) => ({
      requests,
      attribute: matchAttribute ?? distinctAttribute ?? '',
      isDistinct: matchAttribute === undefined,
    }));
    const requests: Alternative[][] = [];
    for (const [at, request] of (devices?.requests ?? []).entries()) {
      const alternatives: Alternative[] = [];
      for (const { exact, path: below } of alternativesOf(request)) {
        const name = request.firstAvailable?.length ? `${request.name}/${exact.name}` : `${request.name}`;
        const { deviceClassName = '' } = exact;
        if (!this.matcher.classes.has(deviceClassName)) {
          const reason = `request ${name}: device class ${deviceClassName} does not exist`;
          return this.absent('DeviceClass', deviceClassName, undefined, reason);
        }
        const bound = constraints.filter(
          ({ requests: names }) => names.length === 0 || names.includes(name) || names.includes(`${request.name}`),
        );
        const alternative = this.alternative(name, `${path}.devices.requests[${at}]${below}`, exact, bound);
        const isLaterAll = alternative.count === 'all' && alternatives.length > 0;
        const lapses = isLaterAll && this.inventory.release.minor < SINCE.finishesLaterAll;
        alternatives.push({ ...alternative, lapses });
      }
      requests.push(alternatives);
    }
    return this.judged(requests, title);
  }

  private alternative(
    name: string,
    field: string,
    exact: ExactRequest,
    constraints: readonly Constraint[],
  ): Alternative {
    return {
      name,
      field,
      matches: this.matcher.of(exact),
      expressions: expressionsOf(exact.selectors),
      tolerations: exact.tolerations ?? [],
      count: exact.allocationMode === 'All' ? 'all' : exact.count || 1,
      isAdmin: exact.adminAccess ?? false,
      constraints,
    };
  }

  /** Leaves out the requests that the input is not enough to judge, and says what is assumed of the others. */
  private judged(requests: readonly Alternative[][], title: string): Partial<DeviceClaim> {
    const assumptions = new Set<string>();
    const kept = requests.filter((alternatives) => {
      const doubt = alternatives.map((each) => this.doubtAbout(each, alternatives)).find(Boolean);
      if (doubt) assumptions.add(`${doubt}, so the devices of ${title} are assumed to be on every node.`);
      return !doubt;
    });
    for (const alternative of kept.flat()) {
      if (alternative.lapses) {
        assumptions.add(
          `${title} has All in ${alternative.name}, a later item of firstAvailable. This release's scheduler takes one such device and then goes on with the first item, and so does the check. Kubernetes 1.${SINCE.finishesLaterAll} mends that.`,
        );
      }
      alternative.matches.assumptions.forEach((assumption) => assumptions.add(assumption));
      for (const { attribute } of alternative.constraints) {
        if (!this.usableBy(alternative).some(({ declared }) => declared && undeclaredIn(attribute, declared))) continue;
        assumptions.add(
          `${title} constrains ${attribute}, which a pool does not tell of its GPUs. They are taken to comply.`,
        );
      }
    }
    const least = (alternatives: readonly Alternative[]) =>
      Math.min(...alternatives.map(({ count }) => (count === 'all' ? 1 : count)));
    const total = requests.reduce((sum, alternatives) => sum + least(alternatives), 0);
    const reason = `number of requested devices ${total} exceeds the claim limit of ${MAX_CLAIM_DEVICES}`;
    const detail = `${title} asks for ${total} devices, and a claim can hold at most ${MAX_CLAIM_DEVICES}`;
    return {
      requests: kept,
      assumptions: [...assumptions],
      obstacle: total > MAX_CLAIM_DEVICES ? { reason, detail } : undefined,
    };
  }

  private doubtAbout(alternative: Alternative, all: readonly Alternative[]): string | undefined {
    const isUnseen = ({ matches }: Alternative) => matches.byDevice.every((match) => match === Match.OTHER_CLASS);
    if (this.partial && all.every(isUnseen)) {
      return `No ResourceSlice or pool here has a device of class ${alternative.matches.className}`;
    }
    return this.usableBy(alternative).some(({ spec }) => spec.allowMultipleAllocations)
      ? 'Devices whose capacity several claims can share are not modelled'
      : undefined;
  }

  private usableBy({ matches }: Alternative): Device[] {
    return this.supply.all.filter(({ id }) => matches.byDevice[id] === Match.USABLE);
  }

  private absent(kind: string, name: string, namespace: string | undefined, reason: string): Partial<DeviceClaim> {
    const what = `${kind} ${name}`;
    const isRefused = this.inventory
      .all(`${kind}.${DEVICE_GROUP}`)
      .some(
        (entry) =>
          entry.name === name && (namespace ?? entry.namespace) === entry.namespace && deviceShapeOf(entry.object),
      );
    if (isRefused) return { obstacle: { reason, detail: `the API server refuses ${what}` } };
    return this.partial
      ? { assumptions: [`${what} is not declared. Its devices are assumed to be on every node.`] }
      : { obstacle: { reason, detail: `${what} does not exist` } };
  }

  /** Reports what the API server would refuse it for, beyond its shape. */
  private isAccepted({ entry, spec, path }: ClaimSource): boolean {
    const verdicts = (spec.devices?.requests ?? []).flatMap((request, at) =>
      alternativesOf(request).map(({ exact, path: below }) => {
        const field = `${path}.devices.requests[${at}]${below}`;
        return (
          this.matcher.compiles(exact.selectors, entry, field) && (!exact.adminAccess || this.allowsAdmin(entry, field))
        );
      }),
    );
    return verdicts.every(Boolean);
  }

  private allowsAdmin({ namespace, index, snapshot }: Entry, path: string): boolean {
    const home = this.inventory.byName('Namespace').get(namespace);
    if (snapshot || (!home && this.partial) || own(home?.metadata?.labels, ADMIN_ACCESS_LABEL) === 'true') return true;
    const field = `${path}.adminAccess`;
    const message = `${field}: needs the label ${ADMIN_ACCESS_LABEL}=true on Namespace ${namespace}`;
    this.remarks.invalid.push({ index, field, message });
    return false;
  }
}
