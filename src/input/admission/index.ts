import { Addition, containerNamed, withAddition } from './addition';
import { WebhookReview, Webhooks, WebhookSettings } from './injection';
import { checkInjected } from './injection/validation';
import { checkLimitRanges, withLimitRangeDefaults } from './limit-ranger';
import { applyNamespaceSelector, applyNamespaceTolerations, checkAllowedTolerations } from './namespace-defaults';
import { checkCriticalPriority, runtimeClassesOf, withDefaultComputeClass } from './platform';
import { Objection, Review } from './plugin';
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
import { valueAt } from '../../kube/objects';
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
  readonly hostLabels?: readonly { readonly labels: Labels }[];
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

/** The API server's admission chain, as far as it bears on scheduling. */
export class Admission {
  private readonly limitRanges: ReadonlyMap<string, Entry<LimitRange>[]>;
  private readonly priorityClasses: ReadonlyMap<string, PriorityClass>;
  private readonly runtimeClasses: ReadonlyMap<string, RuntimeClass>;
  private readonly namespaces: ReadonlyMap<string, KubeObject>;
  private readonly webhooks: Webhooks;
  private readonly quotas: Quotas;

  constructor(
    inventory: Inventory,
    private readonly settings: AdmissionSettings,
  ) {
    this.limitRanges = inventory.byNamespace('LimitRange');
    this.priorityClasses = inventory.byName('PriorityClass.scheduling.k8s.io');
    this.runtimeClasses = new Map([
      ...runtimeClassesOf(settings.platform, settings.hostLabels ?? []),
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
  public admit({ namespace, part, fromQueue, hasPassedWebhooks, isSnapshot, isCompletedUnseen }: PodRequest): Admitted {
    const { settings } = this;
    const limitRanges = this.limitRanges.get(namespace) ?? [];
    const withDefaults = (spec: PodSpec) => withLimitRangeDefaults(withDefaultRequests(spec), limitRanges);
    const { metadata, spec: written = {} } = part.template;
    const submitted = part.role === 'daemon' ? withDaemonTolerations(written) : written;
    let spec = withDefaults(fromQueue ? withAddition(submitted, fromQueue) : submitted);

    const hooked: WebhookReview = hasPassedWebhooks
      ? { spec, additions: [], assumptions: [] }
      : this.webhooks.review({
          namespace,
          namespaceMetadata: this.namespaces.get(namespace)?.metadata,
          labels: { ...metadata?.labels, ...part.addedLabels },
          annotations: metadata?.annotations ?? {},
          spec,
        });
    if (hooked.additions.length > 0) spec = withDefaults(hooked.spec);
    const additions = fromQueue ? [fromQueue, ...hooked.additions] : hooked.additions;
    const assumptions = [...hooked.assumptions];
    // A running Pod was admitted under the labels and annotations of its day.
    const home = (hasPassedWebhooks ? undefined : this.namespaces.get(namespace)) ?? {};
    const restrictsTolerations = settings.plugins.has('PodTolerationRestriction');
    const chain: ((spec: PodSpec) => Review)[] = [
      (pod) => ({ spec: pod, refusal: hooked.refusal }),
      (pod) => (settings.plugins.has('PodNodeSelector') ? applyNamespaceSelector(pod, home) : { spec: pod }),
      (pod) => ({ spec: withFailureTolerations(pod) }),
      (pod) => (restrictsTolerations ? applyNamespaceTolerations(pod, home, settings) : { spec: pod }),
      (pod) => ({
        spec: withDefaultComputeClass(pod, home.metadata?.labels, part.role === 'daemon', settings.hostLabels ?? []),
      }),
      (pod) => resolvePriority(pod, this.priorityClasses, settings.partial),
      (pod) => ({ spec: withImpliedTolerations(pod, settings) }),
      (pod) => applyRuntimeClass(pod, this.runtimeClasses, settings.partial),
      (pod) => checkLimitRanges(pod, limitRanges),
      (pod) => checkInjected(pod, additions, settings),
      (pod) =>
        enforcedPolicy(home.metadata?.labels).level === 'privileged'
          ? { spec: pod }
          : podSecurity().checkPodSecurity(pod, { home, part, additions, isCompletedUnseen, release: settings }),
      (pod) => (restrictsTolerations ? checkAllowedTolerations(pod, home, written, settings) : { spec: pod }),
      (pod) => this.quotas.checkCoverage(namespace, pod),
      (pod) => (isSnapshot ? { spec: pod } : this.quotas.checkSharedClaims(namespace, pod)),
      (pod) =>
        checkCriticalPriority(pod, {
          namespace,
          quotas: this.quotas,
          platform: isSnapshot ? undefined : settings.platform,
          partial: settings.partial && !this.isWrittenHere(namespace),
        }),
    ];
    for (const plugin of chain) {
      const review = plugin(spec);
      if (review.refusal) {
        return { spec, charges: [], additions, refusal: traced(review.refusal, written, additions), assumptions };
      }
      if (review.assumption) assumptions.push(review.assumption);
      spec = review.spec;
    }
    return {
      spec,
      charges: this.quotas.chargesFor(namespace, spec, part.claimTemplates ?? []),
      additions,
      assumptions,
    };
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
    return this.quotas.chargesFor(namespace, spec, []);
  }

  /** Whether these manifests make the Namespace, and so would make its quotas too. */
  private isWrittenHere(namespace: string): boolean {
    const metadata = this.namespaces.get(namespace)?.metadata;
    return metadata !== undefined && valueAt(metadata, ['uid']) === undefined;
  }
}

function podSecurity(): typeof import('./pod-security') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only if a Namespace enforces a level
  return require('./pod-security');
}

/** Leads an objection to a container back to where it is written, or to whoever injects it. */
function traced(objection: Objection, written: PodSpec, additions: readonly Addition[]): Objection {
  const { container, field, message } = objection;
  if (container === undefined) return objection;
  for (const list of ['containers', 'initContainers'] as const) {
    const at = written[list]?.findIndex(({ name }) => name === container) ?? -1;
    if (at >= 0) return { field: field ?? `${list}[${at}].resources`, message };
  }
  const { source } = additions.find((addition) => containerNamed(container, addition))!;
  return { message: `${message} That container is injected by ${source}.` };
}
