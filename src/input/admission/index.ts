import { Addition, containerNamed, containerPath, withAddition } from './addition';
import { WebhookReview, Webhooks, WebhookSettings } from './injection';
import { checkInjected } from './injection/validation';
import { checkLimitRanges, withLimitRangeDefaults } from './limit-ranger';
import { applyNamespaceSelector, applyNamespaceTolerations, checkAllowedTolerations } from './namespace-defaults';
import { checkCriticalPriority, runtimeClassesOf, withDefaultComputeClass } from './platform';
import { Objection, Review } from './plugin';
import { checkPodSecurity } from './pod-security';
import { resolvePriority } from './priority';
import { Quotas } from './resource-quota';
import { applyRuntimeClass } from './runtime-class';
import {
  TolerationSettings,
  withDaemonTolerations,
  withFailureTolerations,
  withImpliedTolerations,
} from './tolerations';
import { Platform } from '../../catalog';
import { memo } from '../../kube/collections';
import { formatField } from '../../kube/objects';
import { enforcedPolicy } from '../../kube/pod-security';
import { QuotaCharge } from '../../kube/quota';
import { withDefaultRequests } from '../../kube/resources';
import { StorageObjects } from '../../kube/storage';
import { KubeObject, Labels, LimitRange, PodSpec, PriorityClass, RuntimeClass } from '../../kube/types';
import { Part } from '../../workloads/adapter';
import { Devices } from '../devices';
import { Entry, Inventory } from '../inventory';

export interface AdmissionSettings extends TolerationSettings, WebhookSettings {
  readonly storage: StorageObjects;
  readonly devices?: Devices;
  readonly platform?: Platform;
  /** The nodes and the pools. */
  readonly hosts: readonly { readonly labels: Labels }[];
}

export interface PodRequest {
  readonly namespace: string;
  readonly part: Part;
  readonly fromQueue?: Addition;
  /** It is a Pod that a cluster holds already. */
  readonly hasPassedWebhooks?: boolean;
  /** Its object was read from a cluster. */
  readonly isSnapshot?: boolean;
  /** An operator makes the pod, and may add to its security context in ways that the adapter does not model. */
  readonly isCompletedUnseen?: boolean;
}

export interface Admitted {
  readonly spec: PodSpec;
  readonly charges: readonly QuotaCharge[];
  readonly additions: readonly Addition[];
  readonly refusal?: Objection;
  readonly assumptions: readonly Objection[];
}

/** One of the API server's own plugins. `additions` are what the queue and the webhooks have put into the pod. */
type Plugin = (spec: PodSpec, request: PodRequest, additions: readonly Addition[]) => Review;

/** The API server's admission chain, as far as it bears on scheduling. */
export class Admission {
  private readonly limitRanges: ReadonlyMap<string, Entry<LimitRange>[]>;
  private readonly priorityClasses: ReadonlyMap<string, PriorityClass>;
  private readonly runtimeClasses: ReadonlyMap<string, RuntimeClass>;
  private readonly namespaces: ReadonlyMap<string, KubeObject>;
  private readonly webhooks: Webhooks;
  private readonly quotas: Quotas;
  private readonly chains = new Map<string, readonly Plugin[]>();

  constructor(
    inventory: Inventory,
    private readonly settings: AdmissionSettings,
  ) {
    this.limitRanges = inventory.byNamespace('LimitRange');
    this.priorityClasses = inventory.byName('PriorityClass.scheduling.k8s.io');
    this.runtimeClasses = new Map([
      ...runtimeClassesOf(settings.platform, settings.hosts),
      ...inventory.byName<RuntimeClass>('RuntimeClass.node.k8s.io'),
    ]);
    this.namespaces = inventory.byName('Namespace');
    this.webhooks = new Webhooks(settings);
    this.quotas = new Quotas(inventory, settings.storage, settings.devices);
  }

  /**
   * The API server runs its own plugins, then the webhooks, and its own again if a webhook has changed the pod. Of the
   * first round only LimitRange's defaults make a difference: a mesh keeps those of a container that it completes.
   */
  public admit(request: PodRequest): Admitted {
    const { namespace, part, fromQueue } = request;
    const written = part.template.spec ?? {};
    const hooked = this.throughWebhooks(request, written);
    const additions = fromQueue ? [fromQueue, ...hooked.additions] : hooked.additions;
    const assumptions = [...hooked.assumptions];
    let { spec } = hooked;
    if (hooked.refusal) return { spec, charges: [], additions, refusal: hooked.refusal, assumptions };

    for (const plugin of this.chainFor(request)) {
      const review = plugin(spec, request, additions);
      if (review.refusal) {
        return { spec, charges: [], additions, refusal: traced(review.refusal, written, additions), assumptions };
      }
      if (review.assumption) assumptions.push(review.assumption);
      spec = review.spec;
    }
    return { spec, charges: this.quotas.chargesFor(namespace, spec, part.claimTemplates), additions, assumptions };
  }

  /** Kueue's own reckoning of a template. Unlike the API server, it takes a default request before the limit. */
  public estimate(namespace: string, spec: PodSpec): PodSpec {
    return {
      ...withDefaultRequests(withLimitRangeDefaults(spec, this.limitRanges.get(namespace) ?? [])),
      overhead: spec.overhead ?? this.runtimeClasses.get(spec.runtimeClassName ?? '')?.overhead?.podFixed,
    };
  }

  /** For a pod that was admitted before. */
  public chargesFor(namespace: string, spec: PodSpec): readonly QuotaCharge[] {
    return this.quotas.chargesFor(namespace, spec);
  }

  /** The pod as its controller submits it, with its defaults and all that is injected. */
  private throughWebhooks(
    { namespace, part, fromQueue, hasPassedWebhooks }: PodRequest,
    written: PodSpec,
  ): WebhookReview {
    const submitted = part.role === 'daemon' ? withDaemonTolerations(written) : written;
    const spec = this.withDefaults(namespace, fromQueue ? withAddition(submitted, fromQueue) : submitted);
    if (hasPassedWebhooks) return { spec, additions: [], assumptions: [] };
    const { metadata } = part.template;
    const review = this.webhooks.review({
      namespace,
      namespaceMetadata: this.namespaces.get(namespace)?.metadata,
      labels: { ...metadata?.labels, ...part.addedLabels },
      annotations: metadata?.annotations ?? {},
      spec,
    });
    return review.additions.length > 0 ? { ...review, spec: this.withDefaults(namespace, review.spec) } : review;
  }

  private withDefaults(namespace: string, spec: PodSpec): PodSpec {
    const ranges = this.limitRanges.get(namespace);
    return ranges ? withLimitRangeDefaults(withDefaultRequests(spec), ranges) : withDefaultRequests(spec);
  }

  /** Only the plugins that have something to do in the pod's namespace, so that the others cost nothing. */
  private chainFor({ namespace, hasPassedWebhooks = false }: PodRequest): readonly Plugin[] {
    return memo(this.chains, `${namespace} ${hasPassedWebhooks}`, () => {
      // A running Pod was admitted under the labels and annotations that its Namespace had then.
      const home = (hasPassedWebhooks ? undefined : this.namespaces.get(namespace)) ?? {};
      return [...this.mutations(home), ...this.validations(namespace, home)].filter((plugin) => plugin !== false);
    });
  }

  private mutations(home: KubeObject): (Plugin | false)[] {
    const { settings, priorityClasses, runtimeClasses } = this;
    const { plugins, hosts, partial } = settings;
    const labels = home.metadata?.labels;
    return [
      plugins.has('PodNodeSelector') && ((spec) => applyNamespaceSelector(spec, home)),
      (spec) => ({ spec: withFailureTolerations(spec) }),
      plugins.has('PodTolerationRestriction') && ((spec) => applyNamespaceTolerations(spec, home, settings)),
      labels !== undefined &&
        ((spec, { part }) => ({ spec: withDefaultComputeClass(spec, labels, part.role === 'daemon', hosts) })),
      (spec) => resolvePriority(spec, priorityClasses, partial),
      (spec) => ({ spec: withImpliedTolerations(spec, settings) }),
      (spec) => applyRuntimeClass(spec, runtimeClasses, partial),
    ];
  }

  private validations(namespace: string, home: KubeObject): (Plugin | false)[] {
    const { settings, quotas } = this;
    const { plugins, platform } = settings;
    const ranges = this.limitRanges.get(namespace);
    const hasQuotas = quotas.existIn(namespace);
    const partial = settings.partial && !this.isWrittenHere(namespace);
    return [
      ranges !== undefined && ((spec) => checkLimitRanges(spec, ranges)),
      (spec, _, additions) => (additions.length > 0 ? checkInjected(spec, additions, settings) : { spec }),
      enforcedPolicy(home.metadata?.labels).level !== 'privileged' &&
        ((spec, { part, isCompletedUnseen }, additions) =>
          checkPodSecurity(spec, { home, part, additions, isCompletedUnseen, release: settings })),
      plugins.has('PodTolerationRestriction') &&
        ((spec, { part }) => checkAllowedTolerations(spec, home, part.template.spec ?? {}, settings)),
      hasQuotas && ((spec) => quotas.checkCoverage(namespace, spec)),
      hasQuotas && ((spec, { isSnapshot }) => (isSnapshot ? { spec } : quotas.checkSharedClaims(namespace, spec))),
      platform?.criticalNamespaces?.test(namespace) === false &&
        ((spec, { isSnapshot }) => (isSnapshot ? { spec } : checkCriticalPriority(spec, namespace, quotas, partial))),
    ];
  }

  /** Whether these manifests make the Namespace, and so would make its quotas too. */
  private isWrittenHere(namespace: string): boolean {
    const metadata = this.namespaces.get(namespace)?.metadata;
    return metadata !== undefined && metadata.uid === undefined;
  }
}

/** Leads an objection to a container back to where it is written, or to whoever injects it. */
function traced(objection: Objection, written: PodSpec, additions: readonly Addition[]): Objection {
  const { container, field, message } = objection;
  if (container === undefined) return objection;
  const path = containerPath(container, written);
  if (path) return { field: field ?? formatField([...path, 'resources']), message };
  const { source } = additions.find((addition) => containerNamed(container, addition))!;
  return { message: `${message} That container is injected by ${source}.` };
}
