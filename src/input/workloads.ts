import { Entry } from './inventory';
import { asOwner, Lineage, ownerId } from './lineage';
import { closestPart, isOwnedInDump, OperatedParts, partFor, podLabelsOf } from './operated-parts';
import { EntryReader, readParts, WorkloadContext } from './read-workload';
import { RunningPod, Workload } from './workload';
import { compareText, groupBy, memo, sortedBy } from '../kube/collections';
import { allContainers, withDefaultRequests } from '../kube/resources';
import { Labels, Pod, PodSpec } from '../kube/types';
import { Owner } from '../workloads/adapter';
import { ownersOf, partOfUnseen } from '../workloads/ownership';

/**
 * Every workload, sorted by id, with the pods that a snapshot shows for it. No pod counts twice:
 * a manifest replaces its own running pods, and a controller in a snapshot keeps them.
 * If the input has any manifests, they are what is being checked, and the snapshot is foreign.
 */
export function readWorkloads(context: WorkloadContext): Workload[] {
  const { roots, podsByRoot, operated } = traceOwners(context);
  const hasManifests = roots.some(({ snapshot }) => !snapshot);
  const orphans = podsByRoot.get(undefined) ?? [];
  const workloads = roots.flatMap((entry): Workload[] => {
    const owned = podsByRoot.get(entry) ?? [];
    const foreign = entry.snapshot && hasManifests;
    if (isPod(entry) && owned.length > 0) {
      return [{ ...fromPods(asOwner(entry), runningPods(owned, context)), index: entry.index, foreign }];
    }
    const parts = operated.of(entry) ?? readParts(entry, entry.adapter!, context);
    const unmodelled = operated.of(entry) || parts.length === 0 ? podsOfNoPart(owned, parts) : [];
    orphans.push(...unmodelled);
    if (!entry.snapshot) return parts;
    const modelled = unmodelled.length > 0 ? owned.filter((pod) => !unmodelled.includes(pod)) : owned;
    return withRunningPods(parts, runningPods(modelled, context), foreign);
  });
  const ownerOf = (pod: Entry): Owner => ownersOf(pod.object).pop() ?? asOwner(pod);
  for (const group of groupBy(orphans, (pod) => ownerId(ownerOf(pod), pod.namespace)).values()) {
    workloads.push(fromPods(ownerOf(group[0]), runningPods(group, context)));
  }
  return withDistinctIds(workloads.map((workload) => context.schedulers.assign(workload)));
}

interface Ownership {
  /** The objects that make pods, and that nothing else in the input has made. */
  readonly roots: readonly Entry[];
  /** The pods that a snapshot shows on a node. Those whose root the input lacks are under `undefined`. */
  readonly podsByRoot: ReadonlyMap<Entry | undefined, Entry<Pod>[]>;
  readonly operated: OperatedParts;
}

function traceOwners(context: WorkloadContext): Ownership {
  const entries = context.inventory.entries.filter(
    (entry) => entry.adapter && !entry.adapter.isDormant?.(entry.object, new EntryReader(entry, context)),
  );
  const controllers = entries.filter((entry) => !isPod(entry));
  const lineage = new Lineage(context.inventory.entries, controllers);
  const unowned = entries.filter((entry) => !(isPod(entry) && isOwnedInDump(entry)) && !lineage.controllerOf(entry));
  const operated = new OperatedParts(unowned, context);
  const rootOf = new Map(unowned.map((entry) => [entry, operated.resourceBehind(entry) ?? entry]));
  const pods = (entries as Entry<Pod>[]).filter((pod) => isPod(pod) && pod.snapshot && pod.object.spec?.nodeName);
  const podsByRoot = groupBy(pods, (pod) => {
    const root = rootOf.get(lineage.controllerOf(pod) ?? pod);
    const parts = root && operated.of(root);
    // One resource may own the pods that another describes, as a Kafka does those of its node pools.
    return !root || (parts && !partFor(parts, podLabelsOf(pod))) ? (operated.resourceBehind(pod) ?? root) : root;
  });
  return { roots: unowned.filter((entry) => rootOf.get(entry) === entry), podsByRoot, operated };
}

function isPod({ adapter }: Entry): boolean {
  return adapter!.role === 'pod';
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
    parts.length === 1 ? parts[0] : (partFor(parts, labels) ?? closestPart(parts, labels)),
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
