import { Entry } from './inventory';
import { readParts, WorkloadContext } from './read-workload';
import { Workload } from './workload';
import { groupBy, sortedBy } from '../kube/collections';
import { own } from '../kube/labels';
import { selects } from '../kube/selectors';
import { Labels } from '../kube/types';
import { selectorOf } from '../workloads/parts';
import { isOperatorKind, partsAsWritten } from '../workloads/registry';

/** The parts of operators' resources. Where a dump lacks the owners in between, their pods are still known by label. */
export class OperatedParts {
  private readonly byResource: ReadonlyMap<Entry, Workload[]>;
  private readonly resourcesByNamespace: ReadonlyMap<string, Entry[]>;
  /** A part that runs beside its operator may be in any namespace. */
  private readonly roaming: readonly { resource: Entry; parts: Workload[] }[];

  /** @param unowned The objects that make pods, and that no other in the input controls. */
  constructor(unowned: readonly Entry[], context: WorkloadContext) {
    const resources = unowned.filter(({ groupKind, isDescribed }) => isOperatorKind(groupKind) && !isDescribed);
    this.byResource = new Map(resources.map((entry) => [entry, readParts(entry, entry.adapter!, context)]));
    this.resourcesByNamespace = groupBy(resources, ({ namespace }) => namespace);
    this.roaming = [...this.byResource]
      .map(([resource, parts]) => ({ resource, parts: parts.filter(({ part }) => part.namespace) }))
      .filter(({ parts }) => parts.length > 0);
  }

  /** Undefined unless the entry is an operator's resource. */
  public of(entry: Entry): Workload[] | undefined {
    return this.byResource.get(entry);
  }

  /** The operator's resource that an object in a dump was made for, going by the labels of its pods. */
  public resourceBehind(entry: Entry): Entry | undefined {
    if (!isOwnedInDump(entry) || this.byResource.has(entry)) return undefined;
    const selectsIt = (parts: readonly Workload[]) => partFor(parts, podLabelsOf(entry));
    return (
      this.resourcesByNamespace.get(entry.namespace)?.find((resource) => selectsIt(this.of(resource)!)) ??
      this.roaming.find(({ parts }) => selectsIt(parts))?.resource
    );
  }
}

export function isOwnedInDump({ snapshot, object }: Entry): boolean {
  return snapshot && Boolean(object.metadata?.ownerReferences?.length);
}

export function podLabelsOf({ object, adapter }: Entry): Labels {
  const template = adapter!.role === 'pod' ? object : partsAsWritten(object, adapter!)[0]?.template;
  return template?.metadata?.labels ?? {};
}

/** Of the parts that select these labels, the one that has the most of them. */
export function partFor(parts: readonly Workload[], labels: Labels): Workload | undefined {
  return closestPart(
    parts.filter(({ part }) => selects(selectorOf(part), labels)),
    labels,
  );
}

/** The part that shares the most labels with a pod. */
export function closestPart(parts: readonly Workload[], labels: Labels): Workload | undefined {
  if (parts.length < 2) return parts[0];
  const shared = (workload: Workload) =>
    Object.entries(workload.labels).filter(([key, value]) => own(labels, key) === value);
  return sortedBy(parts, (workload) => [-shared(workload).length])[0];
}
