import { Objection } from './admission/plugin';
import { ProfileDescription } from './cluster/description';
import { Inventory } from './inventory';
import { Remarks } from './remarks';
import { Workload } from './workload';
import { isStruct } from '../kube/api-server/values';
import { memo } from '../kube/collections';
import { valueAt } from '../kube/objects';
import { PodIdentity } from '../kube/pod-query';
import { isExtendedResource, podRequests } from '../kube/resources';
import { DEFAULT_SCHEDULER, ProfileSettings } from '../kube/scheduler-profile';
import { hasLabels, requirementsOf } from '../kube/selectors';
import { Labels, PodSpec, TopologySpreadConstraint } from '../kube/types';
import { listed } from '../kube/wording';
import { Part } from '../workloads/adapter';
import { selectorOf } from '../workloads/parts';

/** The cluster's scheduler profiles, and which pods each places. */
export class Schedulers {
  private readonly profiles: ReadonlyMap<string, ProfileSettings>;

  constructor(
    profiles: readonly ProfileDescription[],
    private readonly inventory: Inventory,
    remarks: Remarks,
  ) {
    this.profiles = new Map(profiles.map(({ index: _, ...settings }) => [settings.schedulerName, settings]));
    for (const { schedulerName, assumptions = [], index } of profiles) {
      for (const text of assumptions) {
        remarks.unverified.push({ index, message: `Scheduler ${schedulerName}: ${text}` });
      }
    }
  }

  /** Why it cannot be said where this pod's scheduler puts it. */
  public whyUnmodelled(spec: PodSpec): Objection | undefined {
    const name = spec.schedulerName || DEFAULT_SCHEDULER;
    const profile = this.profiles.get(name);
    const because = (reason: string) => ({
      field: spec.schedulerName ? 'schedulerName' : undefined,
      message: `The scheduler ${name} ${reason}`,
    });
    if (!profile) return name === DEFAULT_SCHEDULER ? undefined : because('is not modelled');
    const { disabledFilters, ignoredResources } = profile;
    if (disabledFilters) return because(`does not filter by ${listed(disabledFilters)}, which is not modelled`);
    const ignored =
      ignoredResources &&
      [...podRequests(spec).keys()]
        .filter(isExtendedResource)
        .find((resource) => ignoredResources.some((each) => each === resource || resource.startsWith(`${each}/`)));
    return ignored ? because(`leaves ${ignored} to something that is not modelled`) : undefined;
  }

  /** The workload with each pod's profile in its spec. */
  public assign(workload: Workload): Workload {
    if (this.profiles.size === 0) return workload;
    const { part, running } = workload;
    const assigned = new Map<PodSpec, PodSpec>();
    return {
      ...workload,
      spec: this.withProfile(workload, part),
      running: running.map((pod) => ({ ...pod, spec: memo(assigned, pod.spec, () => this.withProfile(pod, part)) })),
    };
  }

  private withProfile(pod: PodIdentity & { readonly spec: PodSpec }, part: Part): PodSpec {
    const { spec } = pod;
    const profile = spec.nodeName ? undefined : this.profiles.get(spec.schedulerName || DEFAULT_SCHEDULER);
    if (!profile) return spec;
    const { defaultSpread } = profile;
    const siblings = defaultSpread && !spec.topologySpreadConstraints?.length && this.siblingsOf(pod, part);
    if (!siblings) return { ...spec, profile };
    const topologySpreadConstraints = defaultSpread.map((constraint) => ({
      ...constraint,
      ...siblings,
      isDefault: true,
    }));
    return { ...spec, profile, topologySpreadConstraints };
  }

  /** The pods that its controller and all of its Services select. With neither, a pod gets no default spread. */
  private siblingsOf({ namespace, labels }: PodIdentity, part: Part): Partial<TopologySpreadConstraint> | undefined {
    const ofServices = (this.inventory.byNamespace('Service').get(namespace) ?? [])
      .map(({ object }) => valueAt(object, ['spec', 'selector']))
      .filter((selector): selector is Labels => isStruct(selector) && hasLabels(selector as Labels, labels))
      .map((matchLabels) => ({ matchLabels }));
    const ofController = part.siblings === 'own' ? selectorOf(part) : part.siblings;
    const matchExpressions = [ofController ?? {}, ...ofServices].flatMap((selector) => requirementsOf(selector));
    const matchLabelKeys = part.siblings === 'own' && part.revisionLabel ? [part.revisionLabel] : undefined;
    return matchExpressions.length > 0 ? { labelSelector: { matchExpressions }, matchLabelKeys } : undefined;
  }
}
