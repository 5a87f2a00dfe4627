import { resolvePriority } from './admission/priority';
import { Entry, Inventory } from './inventory';
import { Remarks } from './remarks';
import { isBoundPod, isDaemon, Workload } from './workload';
import { groupBy, sum } from '../kube/collections';
import { nearest } from '../kube/nearest';
import { describeGate, isGateOn, NEWEST_MINOR, podGroupVersionsIn, SINCE } from '../kube/releases';
import { GroupScheduling, PodGroup, PodGroupList } from '../kube/types';
import { counted, listed } from '../kube/wording';
import { podField } from '../workloads/field-map';

/** A pod group of which the scheduler binds no pod until `minCount` of them fit at once. */
export interface Gang {
  /** Such as `The pod group train`, to begin a sentence with. */
  readonly title: string;
  readonly minCount: number;
  /** The ids of its workloads. */
  readonly members: readonly string[];
}

export interface Gangs {
  /** Those that have yet to start. */
  readonly gangs: readonly Gang[];
  /** By id, the workloads whose pod group never starts, each with a sentence that says why. */
  readonly held: ReadonlyMap<string, string>;
}

interface Context {
  readonly inventory: Inventory;
  readonly partial: boolean;
  readonly remarks: Remarks;
}

/** A pod group as its pods name it. */
interface Group {
  readonly name: string;
  /** Undefined if the input lacks it. */
  readonly scheduling?: GroupScheduling;
  /** The object that declares it, unless a controller makes it. */
  readonly entry?: Entry;
}

const POD_GROUP = 'PodGroup.scheduling.k8s.io';
const POD_GROUP_LIST = 'Workload.scheduling.k8s.io';

export function readGangs(workloads: readonly Workload[], context: Context): Gangs {
  const gangs: Gang[] = [];
  const held = new Map<string, string>();
  checkServed(context);
  if (!isGateOn('GenericWorkload', context.inventory.release)) return { gangs, held };

  const memberships = workloads.flatMap((workload) => {
    const group = groupOf(workload, context.inventory);
    return group ? [{ workload, group }] : [];
  });
  for (const all of groupBy(memberships, ({ workload, group }) => `${workload.namespace}/${group.name}`).values()) {
    const { group } = all[0];
    const named = all.map(({ workload }) => workload);
    const members = named.filter(({ status, replicas }) => status === 'admitted' && replicas > 0);
    // Once a gang has started, its pods are replaced one by one.
    if (named.some((workload) => workload.running.length > 0 || isBoundPod(workload))) continue;
    if (named.every(({ foreign }) => foreign)) continue;

    const doubt = doubtAbout(group, named, context);
    if (doubt) named.forEach((workload) => noteUnverified(workload, doubt, context));
    const title = `The pod group ${group.name}`;
    const obstacle = doubt ? undefined : obstacleTo(group, members, context);
    const minCount = minCountOf(group);
    if (obstacle) members.forEach(({ id }) => held.set(id, `${title} ${obstacle}.`));
    else if (!doubt && minCount > 1) gangs.push({ title, minCount, members: members.map(({ id }) => id) });
    for (const { key } of group.scheduling?.schedulingConstraints?.topology ?? []) {
      const message = `${title} has to fit in one domain of ${key}. That is not modelled, so its pods are placed across all.`;
      members.forEach((workload) => noteUnverified(workload, message, context));
    }
  }
  return { gangs, held };
}

function minCountOf({ scheduling }: Group): number {
  return scheduling?.schedulingPolicy?.gang?.minCount ?? 1;
}

function groupOf({ spec, part, namespace, name }: Workload, inventory: Inventory): Group | undefined {
  const find = <T extends PodGroup | PodGroupList>(groupKind: string, wanted: string) =>
    inventory
      .byNamespace<T>(groupKind)
      .get(namespace)
      ?.find((entry) => entry.name === wanted);
  const { schedulingGroup, workloadRef } = spec;
  if (schedulingGroup?.podGroupName) {
    const entry = find<PodGroup>(POD_GROUP, schedulingGroup.podGroupName);
    return { name: schedulingGroup.podGroupName, scheduling: entry?.object.spec, entry };
  }
  if (workloadRef?.name) {
    const entry = find<PodGroupList>(POD_GROUP_LIST, workloadRef.name);
    const found = entry?.object.spec?.podGroups?.find((group) => group.name === workloadRef.podGroup);
    return {
      name: [workloadRef.name, workloadRef.podGroup, workloadRef.podGroupReplicaKey].filter(Boolean).join('/'),
      scheduling: found && { schedulingPolicy: found.policy },
      entry,
    };
  }
  const scheduling = part.groupOn?.(inventory.release);
  return scheduling && { name: `of ${name}`, scheduling };
}

/** Why it cannot be told whether the group starts. */
function doubtAbout(group: Group, named: readonly Workload[], { partial }: Context): string | undefined {
  const assumed = 'so its pods are placed one by one';
  if (partial && !group.scheduling && !group.entry) return `The pod group ${group.name} is not declared, ${assumed}.`;
  const uncounted = named.find((workload) => workload.status === 'unmodelled' || isDaemon(workload));
  if (uncounted) return `The pods of ${uncounted.id} cannot be counted for the pod group ${group.name}, ${assumed}.`;
  return partial && group.entry?.snapshot && sum(named, ({ replicas }) => replicas) < minCountOf(group)
    ? `The input does not have all the pods of the pod group ${group.name}, ${assumed}.`
    : undefined;
}

/** What keeps the group from starting, however much room there is. */
function obstacleTo(group: Group, members: readonly Workload[], context: Context): string | undefined {
  if (members.length === 0) return undefined;
  if (!group.scheduling) {
    const known = context.inventory.byNamespace(POD_GROUP).get(members[0].namespace) ?? [];
    const meant = nearest(
      group.name,
      known.map(({ name }) => name),
    );
    return `does not exist, and the scheduler waits for it${meant ? `. There is one named ${meant}` : ''}`;
  }
  const minCount = minCountOf(group);
  const made = sum(members, ({ part, replicas }) => (part.startsInOrder ? 1 : replicas));
  if (made >= minCount) return priorityClash(group, members, context);
  const ordered = members.filter(({ part, replicas }) => part.startsInOrder && replicas > 1).map(({ id }) => id);
  const why =
    ordered.length > 0
      ? `: ${listed(ordered)} makes each pod only once the last one runs. Set podManagementPolicy: Parallel`
      : '';
  return `starts with no fewer than ${minCount} pods, and gets only ${counted(made, 'pod')}${why}`;
}

function priorityClash(
  { scheduling, entry }: Group,
  members: readonly Workload[],
  { inventory, partial }: Context,
): string | undefined {
  if (!entry || inventory.release.minor < SINCE.podGroupsHavePriority) return undefined;
  const classes = inventory.byName('PriorityClass.scheduling.k8s.io');
  const { priority: given, priorityClassName } = scheduling!;
  const { spec, refusal, assumption } = resolvePriority({ priority: given, priorityClassName }, classes, partial);
  if (refusal) return `is refused. ${refusal.message.replace(/\.$/, '')}`;
  const isKnown = (pod: Workload['spec']) => !pod.priorityClassName || pod.priority !== undefined;
  if (assumption || !isKnown(spec)) return undefined;
  const priority = spec.priority ?? 0;
  const other = members.find((member) => isKnown(member.spec) && (member.spec.priority ?? 0) !== priority);
  return other
    ? `has priority ${priority}, and the pods of ${other.id} have ${other.spec.priority ?? 0}. The scheduler takes a group only if all have its priority, so give them one priorityClassName`
    : undefined;
}

function noteUnverified(workload: Workload, message: string, { remarks }: Context): void {
  const { index, part, spec } = workload;
  const field = spec.schedulingGroup && podField(workload, 'schedulingGroup');
  if (index !== undefined) remarks.unverified.push({ index, partName: part.name, field, message });
}

/** The gate may be on without being declared, so its absence is no error. */
function checkServed({ inventory, remarks }: Context): void {
  const { release } = inventory;
  for (const { index, object, snapshot } of [...inventory.accepted(POD_GROUP), ...inventory.accepted(POD_GROUP_LIST)]) {
    if (snapshot) continue;
    const served = podGroupVersionsIn(release.minor);
    if (!isGateOn('GenericWorkload', release)) {
      const message = `Kubernetes 1.${release.minor} has no ${object.kind} without ${describeGate('GenericWorkload', release)}, so it cannot be applied.`;
      remarks.dropped.push({ index, field: 'kind', message });
    } else if (release.minor <= NEWEST_MINOR && !served.includes(object.apiVersion!)) {
      const message = `apiVersion: Kubernetes 1.${release.minor} does not serve ${object.apiVersion}: use ${served[0]}`;
      remarks.invalid.push({ index, field: 'apiVersion', message });
    }
  }
}
