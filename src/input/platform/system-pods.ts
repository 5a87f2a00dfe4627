import { runsOn, selectionsOf, shareOfNewNodes } from './system-pod-hosts';
import { PlatformPod, platformPodsOf, SystemPodDescription, systemPodId } from '../../catalog';
import { memo, sortedBy, sum } from '../../kube/collections';
import { currentLabelFor, own, tellsWhereNodeIs } from '../../kube/labels';
import { amountOf, toQuantity } from '../../kube/quantity';
import { NamedLabels } from '../../kube/selectors';
import { Labels, ResourceList } from '../../kube/types';
import { ClusterDescription, PoolDescription } from '../cluster/description';
import { StandingNode } from '../standing-nodes';
import { Workload } from '../workload';

interface Choice {
  /** Whether to count the platform's pods, beside those that are declared. */
  readonly platformPods: boolean;
  readonly omitsEstimates?: boolean;
}

interface Room {
  readonly cluster: ClusterDescription;
  readonly nodes: readonly StandingNode[];
}

interface CountedPod extends PlatformPod {
  /** It runs on only some of a pool's new nodes, and is counted on all of them. That makes it an estimate. */
  readonly isOvercounted?: boolean;
}

/**
 * The pods that take room without being in the input. They are not simulated: what they request is taken off each
 * node's allocatable, so they neither move nor give way.
 */
export class SystemPods {
  /** The pools and standing nodes, with only the room that is left. */
  public readonly room: Room;
  /** Those that took room from some node or machine. */
  public readonly counted = new Set<CountedPod>();
  /** Those that have a number of replicas, and take room wherever they find it. */
  public readonly replicated: readonly PlatformPod[] = [];
  private readonly declared: readonly SystemPodDescription[];
  private readonly perNode: readonly PlatformPod[];
  /** The label keys that the pods on every node select by. */
  private readonly selectedKeys: readonly string[];
  private readonly onNew = new Map<string, Map<string, CountedPod[]>>();
  private readonly onStanding = new Map<string, PlatformPod[]>();
  private readonly reduced = new Map<ResourceList, Map<string, ResourceList>>();

  constructor(
    { cluster, nodes }: Room,
    workloads: readonly Workload[],
    private readonly choice: Choice,
  ) {
    const declared = cluster.systemPods ?? [];
    this.declared = declared;
    const ofPlatform = platformPodsOf(choice.platformPods ? cluster.platform : undefined).filter(
      (pod) =>
        !(choice.omitsEstimates && pod.isEstimate) &&
        !declared.some((other) => systemPodId(other) === systemPodId(pod)),
    );
    const namesakes = (pod: SystemPodDescription) =>
      workloads.filter(({ name, namespace }) => name === pod.name && namespace === pod.namespace);
    // A controller that is known only from a dump's pods gives a new node none.
    const absent = [...ofPlatform, ...declared].filter((pod) =>
      namesakes(pod).every(({ index }) => index === undefined),
    );
    this.perNode = absent.filter(({ replicas }) => replicas === undefined);
    this.selectedKeys = [...new Set(this.perNode.flatMap(selectionsOf).flatMap((all) => all.map(({ key }) => key)))];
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
  public on(node: NamedLabels, poolName: string): readonly PlatformPod[] {
    if (this.counted.size === 0) return [];
    const standing = this.onStanding.get(node.name);
    if (standing) return standing;
    const pool = this.room.cluster.pools.find(({ name }) => name === poolName)!;
    return this.onNewNode(
      pool,
      Object.fromEntries(Object.entries(node.labels).filter(([key]) => !tellsWhereNodeIs(key))),
    );
  }

  /**
   * A pool that is known only from a dump has what the dump shows of the platform's pods, on new nodes too.
   * @param labels Those of a machine, or of a node that was made of it.
   */
  private onNewNode(pool: PoolDescription, labels: Labels): readonly CountedPod[] {
    // A pool may have a thousand machines, and few of them differ in what these pods ask about.
    const known = memo(this.onNew, pool.name, () => new Map<string, CountedPod[]>());
    const asked = this.selectedKeys.map((key) => own(labels, key) ?? own(labels, currentLabelFor(key)));
    return memo(known, JSON.stringify(asked), () =>
      this.perNode
        .filter((pod) => pool.source || this.declared.includes(pod))
        .flatMap((pod): CountedPod[] => {
          const share = shareOfNewNodes(pod, pool, labels);
          if (share === 'all') return [pod];
          return share === 'some' && !this.choice.omitsEstimates
            ? [{ ...pod, isEstimate: true, isOvercounted: true }]
            : [];
        }),
    );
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
    const machines = pool.machines.map((machine) => {
      const pods = this.onNewNode(pool, machine.labels);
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

/** In order, and each once. */
export function namesOf(pods: Iterable<SystemPodDescription>): string[] {
  return [...new Set(Array.from(pods, ({ name }) => name))].sort();
}
