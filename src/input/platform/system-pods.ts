import { PlatformPod, platformPodsOf, SystemPodDescription, systemPodId } from '../../catalog';
import { memo, sortedBy, sum } from '../../kube/collections';
import { own, registeredLabels, tellsWhereNodeIs } from '../../kube/labels';
import { amountOf, toQuantity } from '../../kube/quantity';
import { hasLabels, meetsAll } from '../../kube/selectors';
import { blockingTaints } from '../../kube/taints';
import { Labels, NodeTaint, ResourceList, Toleration } from '../../kube/types';
import { ClusterDescription, PoolDescription } from '../cluster/description';
import { StandingNode } from '../standing-nodes';
import { Workload } from '../workload';

/** Which of the platform's pods to count. Those that are declared always count. */
export type PlatformPodChoice = 'all' | 'certain' | 'none';

interface Room {
  readonly cluster: ClusterDescription;
  readonly nodes: readonly StandingNode[];
}

interface Host {
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
}

const EVERY_TAINT: readonly Toleration[] = [{ operator: 'Exists' }];
const ADD_ON_TAINT: readonly Toleration[] = [{ key: 'CriticalAddonsOnly', operator: 'Exists' }];

/**
 * The pods that take room without being in the input. They are not simulated: what they request is taken off each
 * node's allocatable, so they neither move nor give way.
 */
export class SystemPods {
  /** The pools and standing nodes, with only the room that is left. */
  public readonly room: Room;
  /** Those that took room from some node or machine. */
  public readonly counted = new Set<PlatformPod>();
  /** Those that have a number of replicas, and take room wherever they find it. */
  public readonly replicated: readonly PlatformPod[] = [];
  private readonly declared: readonly SystemPodDescription[];
  private readonly perNode: readonly PlatformPod[];
  private readonly onStanding = new Map<string, PlatformPod[]>();
  private readonly reduced = new Map<ResourceList, Map<string, ResourceList>>();

  constructor({ cluster, nodes }: Room, workloads: readonly Workload[], choice: PlatformPodChoice) {
    const declared = cluster.systemPods ?? [];
    this.declared = declared;
    const ofPlatform = platformPodsOf(choice === 'none' ? undefined : cluster.platform).filter(
      (pod) =>
        (choice === 'all' || !pod.isEstimate) && !declared.some((other) => systemPodId(other) === systemPodId(pod)),
    );
    const namesakes = (pod: SystemPodDescription) =>
      workloads.filter(({ name, namespace }) => name === pod.name && namespace === pod.namespace);
    // A controller that is known only from a dump's pods gives a new node none.
    const absent = [...ofPlatform, ...declared].filter((pod) =>
      namesakes(pod).every(({ index }) => index === undefined),
    );
    this.perNode = absent.filter(({ replicas }) => replicas === undefined);
    this.room = { cluster, nodes };
    if (absent.length === 0) return;

    const undumped = absent.filter((pod) => namesakes(pod).length === 0);
    const onDumpedNodes = this.perNode.filter((pod) => declared.includes(pod) && undumped.includes(pod));
    for (const node of nodes) {
      this.onStanding.set(
        node.name,
        (node.index === undefined ? this.perNode : onDumpedNodes).filter((pod) => runsOn(pod, node)),
      );
    }
    const hasDump = nodes.some(({ index }) => index !== undefined);
    this.replicated = undumped.filter((pod) => pod.replicas && (!hasDump || declared.includes(pod)));
    for (const pod of this.replicated) this.deal(pod, nodes);
    this.room = {
      cluster: { ...cluster, pools: cluster.pools.map((pool) => this.reducedPool(pool)) },
      nodes: nodes.map((node) => ({
        ...node,
        allocatable: this.less(node.allocatable, this.onStanding.get(node.name)!),
      })),
    };
  }

  /** Those on a standing node, or on one that its pool has added. */
  public on(node: Host & { readonly name: string }, poolName: string): readonly PlatformPod[] {
    if (this.counted.size === 0) return [];
    const standing = this.onStanding.get(node.name);
    if (standing) return standing;
    const pool = this.room.cluster.pools.find(({ name }) => name === poolName)!;
    const isChosen = (key: string) => tellsWhereNodeIs(key) || pool.openLabels?.some((open) => open.key === key);
    return this.onNewNode(pool, Object.fromEntries(Object.entries(node.labels).filter(([key]) => !isChosen(key))));
  }

  /** A pool that is known only from a dump has what the dump shows of the platform's pods, on new nodes too. */
  private onNewNode({ taints, source }: PoolDescription, labels: Labels): PlatformPod[] {
    return this.perNode.filter((pod) => (source || this.declared.includes(pod)) && runsOn(pod, { labels, taints }));
  }

  /** One replica each to the largest nodes that have room, as the scheduler would, and round again for the rest. */
  private deal(pod: PlatformPod, nodes: readonly StandingNode[]): void {
    const largestFirst = sortedBy(
      nodes.filter((node) => runsOn(pod, node)),
      ({ allocatable }) => [-amountOf('cpu', allocatable.cpu), -amountOf('memory', allocatable.memory)],
    );
    const hasRoom = ({ name, allocatable }: StandingNode) =>
      ['pods', ...Object.keys(pod.requests)].every(
        (resource) =>
          requestedBy([...this.onStanding.get(name)!, pod], resource) <= amountOf(resource, own(allocatable, resource)),
      );
    for (let left = pod.replicas!, round = largestFirst; left > 0 && round.length > 0; left -= round.length) {
      round = round.filter(hasRoom).slice(0, left);
      for (const { name } of round) this.onStanding.get(name)!.push(pod);
    }
  }

  private reducedPool(pool: PoolDescription): PoolDescription {
    const keys = this.perNode.flatMap(keysAskedBy);
    // A pool may have a thousand machines, and few of them differ in what these pods ask about.
    const byLabels = new Map<string, PlatformPod[]>();
    const machines = pool.machines.map((machine) => {
      const asked = keys.map((key) => own(machine.labels, key) ?? (key.startsWith('beta.') && machine.name));
      const pods = memo(byLabels, JSON.stringify(asked), () =>
        this.onNewNode(pool, registeredLabels('', { ...machine.labels, ...pool.labels })),
      );
      const { allocatable, capacity = allocatable } = machine;
      return { ...machine, allocatable: this.less(allocatable, pods), capacity };
    });
    return { ...pool, machines };
  }

  /** Like nodes go on sharing one list. */
  private less(allocatable: ResourceList, pods: readonly PlatformPod[]): ResourceList {
    if (pods.length === 0) return allocatable;
    pods.forEach((pod) => this.counted.add(pod));
    return memo(
      memo(this.reduced, allocatable, () => new Map<string, ResourceList>()),
      pods.map(systemPodId).join(),
      () =>
        Object.fromEntries(
          Object.entries(allocatable).map(([resource, quantity]) => {
            const taken = requestedBy(pods, resource);
            return [
              resource,
              taken ? toQuantity(resource, Math.max(0, amountOf(resource, quantity) - taken)) : quantity,
            ];
          }),
        ),
    );
  }
}

/** In the scheduler's unit. */
export function requestedBy(pods: readonly SystemPodDescription[], resource: string): number {
  if (resource === 'pods') return pods.length;
  return sum(pods, ({ requests }) => (Object.hasOwn(requests, resource) ? amountOf(resource, requests[resource]) : 0));
}

function keysAskedBy({ nodeSelector = {}, nodeSelectorTerms = [] }: SystemPodDescription): string[] {
  const requirements = nodeSelectorTerms.flatMap(({ matchExpressions = [] }) => matchExpressions);
  return [...Object.keys(nodeSelector), ...requirements.map(({ key }) => key)];
}

export function tolerationsOf({ tolerations, replicas }: SystemPodDescription): readonly Toleration[] {
  return tolerations ?? (replicas === undefined ? EVERY_TAINT : ADD_ON_TAINT);
}

function runsOn(pod: SystemPodDescription, { labels, taints }: Host): boolean {
  const { nodeSelector = {}, nodeSelectorTerms } = pod;
  return (
    hasLabels(nodeSelector, labels) &&
    (nodeSelectorTerms?.some(
      ({ matchExpressions = [] }) => matchExpressions.length > 0 && meetsAll(matchExpressions, labels),
    ) ??
      true) &&
    blockingTaints(taints, tolerationsOf(pod)).length === 0
  );
}
