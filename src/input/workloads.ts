import { Entry } from './inventory';
import { asOwner, Lineage, ownerId } from './lineage';
import { EntryReader, readParts, WorkloadContext } from './read-workload';
import { RunningPod, Workload } from './workload';
import { compareText, groupBy, memo, sortedBy } from '../kube/collections';
import { own } from '../kube/labels';
import { allContainers, withDefaultRequests } from '../kube/resources';
import { selects } from '../kube/selectors';
import { Labels, Pod, PodSpec } from '../kube/types';
import { Owner } from '../workloads/adapter';
import { ownersOf, partOfUnseen } from '../workloads/ownership';
import { selectorOf } from '../workloads/parts';
import { isOperatorKind, partsAsWritten } from '../workloads/registry';

/**
 * Every workload, sorted by id, with the pods that a snapshot shows for it. No pod counts twice:
 * a manifest replaces its own running pods, and a controller in a snapshot keeps them.
 * If the input has any manifests, they are what is being checked, and the snapshot is foreign.
 */
export function readWorkloads(context: WorkloadContext): Workload[] {
  const entries = context.inventory.entries.filter(
    (entry) => entry.adapter && !entry.adapter.isDormant?.(entry.object, new EntryReader(entry, context)),
  );
  const isPod = (entry: Entry) => entry.adapter!.role === 'pod';
  const lineage = new Lineage(
    context.inventory.entries,
    entries.filter((entry) => !isPod(entry)),
  );
  const tops = entries.filter((entry) => !(isPod(entry) && isOwnedInDump(entry)) && !lineage.controllerOf(entry));
  const operated = new Map(
    tops
      .filter(({ groupKind, isDescribed }) => isOperatorKind(groupKind) && !isDescribed)
      .map((entry) => [entry, readParts(entry, entry.adapter!, context)]),
  );
  // Where the dump lacks the objects in between, an operator's pods are still known by their labels.
  const operatedByNamespace = groupBy(operated.keys(), ({ namespace }) => namespace);
  // A part that runs beside its operator may be in any namespace.
  const roaming = [...operated]
    .map(([top, parts]) => ({ top, parts: parts.filter(({ part }) => part.namespace) }))
    .filter(({ parts }) => parts.length > 0);
  const operatorOf = (entry: Entry): Entry | undefined =>
    isOwnedInDump(entry) && !operated.has(entry)
      ? (operatedByNamespace.get(entry.namespace)?.find((top) => partFor(operated.get(top)!, podLabelsOf(entry))) ??
        roaming.find(({ parts }) => partFor(parts, podLabelsOf(entry)))?.top)
      : undefined;
  const rootOf = new Map(tops.map((entry) => [entry, operatorOf(entry) ?? entry]));
  const roots = tops.filter((entry) => rootOf.get(entry) === entry);
  const hasManifests = roots.some(({ snapshot }) => !snapshot);

  const pods = (entries as Entry<Pod>[]).filter((pod) => isPod(pod) && pod.snapshot && pod.object.spec?.nodeName);
  const podsByRoot = groupBy(pods, (pod) => {
    const root = rootOf.get(lineage.controllerOf(pod) ?? pod);
    const parts = root && operated.get(root);
    // One resource may own the pods that another describes, as a Kafka does those of its node pools.
    return !root || (parts && !partFor(parts, podLabelsOf(pod))) ? (operatorOf(pod) ?? root) : root;
  });
  const strays = podsByRoot.get(undefined) ?? [];
  const workloads = roots.flatMap((entry): Workload[] => {
    const owned = podsByRoot.get(entry) ?? [];
    const foreign = entry.snapshot && hasManifests;
    if (isPod(entry) && owned.length > 0) {
      return [{ ...fromPods(asOwner(entry), runningPods(owned, context)), index: entry.index, foreign }];
    }
    const parts = operated.get(entry) ?? readParts(entry, entry.adapter!, context);
    const unmodelled = operated.has(entry) || parts.length === 0 ? podsOfNoPart(owned, parts) : [];
    strays.push(...unmodelled);
    if (!entry.snapshot) return parts;
    const modelled = unmodelled.length > 0 ? owned.filter((pod) => !unmodelled.includes(pod)) : owned;
    return withRunningPods(parts, runningPods(modelled, context), foreign);
  });
  const ownerOf = (pod: Entry): Owner => ownersOf(pod.object).pop() ?? asOwner(pod);
  for (const group of groupBy(strays, (pod) => ownerId(ownerOf(pod), pod.namespace)).values()) {
    workloads.push(fromPods(ownerOf(group[0]), runningPods(group, context)));
  }
  return withDistinctIds(workloads.map((workload) => context.schedulers.assign(workload)));
}

function isOwnedInDump({ snapshot, object }: Entry): boolean {
  return snapshot && Boolean(object.metadata?.ownerReferences?.length);
}

function podLabelsOf({ object, adapter }: Entry): Labels {
  const template = adapter!.role === 'pod' ? object : partsAsWritten(object, adapter!)[0]?.template;
  return template?.metadata?.labels ?? {};
}

/** Of the parts that select these labels, the one that has the most of them. */
function partFor(parts: readonly Workload[], labels: Labels): Workload | undefined {
  return likest(
    parts.filter(({ part }) => selects(selectorOf(part), labels)),
    labels,
  );
}

function likest(parts: readonly Workload[], labels: Labels): Workload | undefined {
  if (parts.length < 2) return parts[0];
  const shared = (workload: Workload) =>
    Object.entries(workload.labels).filter(([key, value]) => own(labels, key) === value);
  return sortedBy(parts, (workload) => [-shared(workload).length])[0];
}

/**
 * An operator may run pods that its adapter leaves out, and those stay as they are. If no pod is any part's, it is the
 * labels that have changed.
 */
function podsOfNoPart(pods: readonly Entry<Pod>[], parts: readonly Workload[]): Entry<Pod>[] {
  const unmatched = pods.filter((pod) => !partFor(parts, podLabelsOf(pod)));
  return unmatched.length < pods.length || parts.length === 0 ? unmatched : [];
}

function withRunningPods(parts: readonly Workload[], pods: readonly RunningPod[], foreign: boolean): Workload[] {
  const byPart = groupBy(pods, ({ labels }) =>
    parts.length === 1 ? parts[0] : (partFor(parts, labels) ?? likest(parts, labels)),
  );
  return parts.map((workload) => {
    const running = byPart.get(workload) ?? [];
    return { ...workload, foreign, running, replicas: (foreign && running.length) || workload.replicas };
  });
}

/** Shorter names first, which puts a StatefulSet's pods in the order of their ordinals. */
function runningPods(entries: readonly Entry<Pod>[], { admission }: WorkloadContext): RunningPod[] {
  const alike = new Map<string, Pick<RunningPod, 'labels' | 'spec' | 'charges'>>();
  return sortedBy(entries, ({ name }) => [name.length, name]).map(
    ({ name, namespace, object: { metadata, spec: written = {} } }) => {
      const { labels, spec, charges } = memo(alike, likenessOf(metadata?.labels, written), () => {
        const unbound = { ...withDefaultRequests(written), nodeName: undefined };
        return { labels: metadata?.labels ?? {}, spec: unbound, charges: admission.chargesFor(namespace, unbound) };
      });
      return { name, namespace, labels, spec, charges, node: written.nodeName! };
    },
  );
}

/**
 * What can differ between one controller's pods and bear on scheduling. A token volume's name differs too, and does
 * not.
 */
function likenessOf(labels: Labels | undefined, spec: PodSpec): string {
  const claims = spec.volumes?.filter(({ persistentVolumeClaim }) => persistentVolumeClaim);
  return JSON.stringify([
    labels,
    allContainers(spec).map(({ resources }) => resources),
    spec.resources,
    spec.nodeSelector,
    spec.affinity,
    spec.tolerations,
    spec.priority,
    spec.resourceClaims,
    claims,
  ]);
}

/** A workload of which only the pods are known. */
function fromPods(owner: Owner, running: readonly RunningPod[]): Workload {
  const { kind, name } = owner;
  const [{ namespace, labels, spec, charges }] = running;
  return {
    id: `${kind}/${namespace}/${name}`,
    kind,
    name,
    namespace,
    labels,
    index: undefined,
    part: partOfUnseen(owner),
    written: spec,
    spec,
    charges,
    status: 'admitted',
    replicas: running.length,
    transient: false,
    foreign: true,
    running,
  };
}

/** Objects with only a `generateName`, or kinds of one name in two API groups, would otherwise share an id. */
function withDistinctIds(workloads: Workload[]): Workload[] {
  const seen = new Map<string, number>();
  return workloads
    .sort((left, right) => compareText(left.id, right.id))
    .map((workload) => {
      const count = (seen.get(workload.id) ?? 0) + 1;
      seen.set(workload.id, count);
      return count === 1 ? workload : { ...workload, id: `${workload.id}#${count}` };
    });
}
