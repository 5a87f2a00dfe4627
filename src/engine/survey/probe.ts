import { FilterResult } from '../../api/explanation';
import { AUTOSCALER } from '../../autoscalers/autoscaler';
import { Offer } from '../../autoscalers/offers';
import { roomiestIn } from '../../autoscalers/sizing';
import { isTemporary } from '../../input/cluster/dump/temporary-taints';
import { isDaemon } from '../../input/workload';
import { groupBy, memo, sortedBy } from '../../kube/collections';
import { blockingTaint } from '../../kube/taints';
import { PodSpec } from '../../kube/types';
import { STATIC_FILTERS } from '../../scheduler/filters';
import { nodeAffinity } from '../../scheduler/filters/node-affinity';
import { describeLack, nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { nodeUnschedulable } from '../../scheduler/filters/node-unschedulable';
import { taintToleration } from '../../scheduler/filters/taint-toleration';
import { ClassTest } from '../../scheduler/node-classes';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo } from '../../scheduler/pod-info';
import { Simulation } from '../../simulation/simulation';
import { resultOf } from '../explain';

/** Stands among the filters for a node that is down. A pod that tolerates that may be bound there, but does not run. */
const NODE_READY = 'NodeReady';

/** Nodes of one pool that stop a pod at the same filter, or the one that takes it. */
export interface NodeVerdict {
  /** Empty for a node that the pool could add. */
  readonly nodes: readonly string[];
  /** The filter that stops it. Undefined if it fits. */
  readonly obstacle?: string;
  readonly filters: readonly FilterResult[];
}

/** The verdicts of pools that a pod's selectors and tolerations close to it, which all like pods share. */
export type ClosedPools = Map<ClassTest, Map<NodeGroup, readonly NodeVerdict[]>>;

/** Tries one pod on pool after pool. It is valid until the cluster changes. */
export class Probe {
  private readonly nodeTest: ClassTest;
  private readonly closed: Map<NodeGroup, readonly NodeVerdict[]>;
  private prepared?: PodFit;

  constructor(
    private readonly pod: PodInfo,
    private readonly simulation: Simulation,
    closedPools: ClosedPools,
  ) {
    this.nodeTest = simulation.cluster.rulesOf(pod.template).nodeTest;
    this.closed = memo(closedPools, this.nodeTest, () => new Map());
  }

  /** The node that takes the pod, or else all that stops it, with the nodes that come nearest first. */
  public onPool(group: NodeGroup): readonly NodeVerdict[] {
    const known = this.closed.get(group);
    if (known) return known;
    const { scaleUp } = this.simulation;
    const { template } = this.pod;
    const nodes = [...group.nodes];
    const home = nodes.find((node) => node.health === 'ready' && this.fit.passes(node));
    if (home) return [{ nodes: [home.name], filters: [] }];

    const offers = scaleUp.offersFor(template, [group]);
    if (offers.length > 0) {
      const fresh = this.onBestNewNode(offers);
      return fresh.obstacle ? nearestFirst([...this.rejections(nodes), fresh]) : [fresh];
    }
    const samples = scaleUp.catalog.of(group, template).map(({ sample }) => sample);
    const isClosed = ![...nodes, ...samples].some((node) => this.nodeTest.passes(node));
    const verdicts =
      isClosed && nodes.length === 0
        ? this.onNodes(samples)
            .slice(0, 1)
            .map((verdict) => ({ ...verdict, nodes: [] }))
        : this.onNodes(nodes);
    if (verdicts.length === 0) return [refused('the pool has no node, and may add none')];
    if (isClosed) this.closed.set(group, verdicts);
    return verdicts;
  }

  /** What stops the pod on these nodes, with those that come nearest first. */
  public onNodes(nodes: readonly NodeInfo[]): NodeVerdict[] {
    return nearestFirst(this.rejections(nodes));
  }

  private get fit(): PodFit {
    return (this.prepared ??= new PodFit(this.pod, this.simulation.cluster));
  }

  private onBestNewNode(offers: readonly Offer[]): NodeVerdict {
    const failures: NodeVerdict[] = [];
    for (const offer of offers) {
      const verdict = this.onNewNode(offer);
      if (!verdict.obstacle) return verdict;
      failures.push(verdict);
    }
    return nearestFirst(failures)[0];
  }

  private onNewNode(offer: Offer): NodeVerdict {
    const { cluster, scaleUp } = this.simulation;
    const { pod } = this;
    const allowed = offer.machines.filter((machine) => scaleUp.isWithinLimits(offer, machine));
    const refusal =
      allowed.length === 0
        ? 'one more node would exceed its limits'
        : !isDaemon(this.simulation.setOf(pod).workload) && scaleUp.refusalOf(pod, offer)?.reason;
    return cluster.journal.tentatively(() => {
      const node = scaleUp.launch(
        offer,
        roomiestIn(allowed.length > 0 ? { ...offer, machines: allowed } : offer, pod.template),
      );
      node.pods.filter(({ template }) => template.owner === pod.template.owner).forEach((own) => cluster.unbind(own));
      const [rejection] = this.rejections([node], new PodFit(pod, cluster));
      if (rejection) return { ...rejection, nodes: [] };
      return refusal ? refused(refusal) : { nodes: [], filters: [] };
    });
  }

  private rejections(nodes: readonly NodeInfo[], fit = this.fit): NodeVerdict[] {
    const causeOn = (node: NodeInfo) => {
      const filter = node.health === 'ready' ? fit.firstFailure(node)?.filter : NODE_READY;
      // Only nodes of one class fail the static filters for the same reasons.
      return filter && (this.nodeTest.passes(node) ? filter : `${filter} ${node.classId}`);
    };
    const verdicts = [...groupBy(nodes, causeOn)].flatMap(([cause, alike]): NodeVerdict[] => {
      if (!cause) return [];
      const filters = this.filtersOn(alike, fit);
      const obstacle = obstacleAmong(filters, alike[0], this.pod.template.spec);
      return [{ nodes: alike.map(({ name }) => name), obstacle, filters }];
    });
    if (verdicts.length < 2) return verdicts;
    // Classes differ by what any workload asks, which is often nothing that this one cares about.
    return Array.from(groupBy(verdicts, ({ filters }) => JSON.stringify(filters)).values(), (same) => ({
      ...same[0],
      nodes: same.flatMap((verdict) => verdict.nodes),
    }));
  }

  /** Past a static filter that fails, only the other static ones are tried, so that like pods can share the verdict. */
  private filtersOn(alike: readonly NodeInfo[], fit: PodFit): FilterResult[] {
    const [node] = alike;
    const { spec, demands } = this.pod.template;
    if (node.health === 'ready' && this.nodeTest.passes(node)) {
      return fit
        .verdicts(node)
        .map((verdict) =>
          verdict.rejection && verdict.filter === nodeResourcesFit.name
            ? { filter: verdict.filter, passed: false, reason: describeLack(demands, alike) }
            : resultOf(verdict),
        );
    }
    const results = STATIC_FILTERS.map((filter) =>
      resultOf({
        filter: filter.name,
        rejection: filter.passes(spec, node) ? undefined : filter.reject(spec, node, this.simulation.cluster.minor),
      }),
    );
    const down = { filter: NODE_READY, passed: false, reason: `the node is ${node.health}, so no pod runs there` };
    return node.health === 'ready' ? results : [down, ...results];
  }
}

/** Whether an obstacle keeps a pod off a node on purpose, and so is no sign of trouble. */
export function isByDesign(obstacle: string | undefined): boolean {
  return obstacle !== nodeUnschedulable.name && STATIC_FILTERS.some(({ name }) => name === obstacle);
}

function refused(reason: string): NodeVerdict {
  return { nodes: [], obstacle: AUTOSCALER, filters: [{ filter: AUTOSCALER, passed: false, reason }] };
}

function isSelected(filters: readonly FilterResult[]): boolean {
  return !filters.some(({ filter, passed }) => filter === nodeAffinity.name && !passed);
}

/** The first filter that fails, unless that is a passing trouble on a node that is closed to the pod anyway. */
function obstacleAmong(filters: readonly FilterResult[], { taints }: NodeInfo, { tolerations }: PodSpec): string {
  const { filter } = filters.find(({ passed }) => !passed)!;
  if (filter !== NODE_READY && filter !== nodeUnschedulable.name) return filter;
  const lasting = taints.filter((taint) => !isTemporary(taint));
  if (blockingTaint(lasting, tolerations)) return taintToleration.name;
  return isSelected(filters) ? filter : nodeAffinity.name;
}

/**
 * Nodes that are open to the pod come first, then those that it selects, and then those on which it passes the most
 * filters before one fails.
 */
function nearestFirst(verdicts: readonly NodeVerdict[]): NodeVerdict[] {
  return sortedBy(verdicts, ({ obstacle, filters }) => [
    Number(isByDesign(obstacle)),
    Number(!isSelected(filters)),
    obstacle === AUTOSCALER ? -Infinity : -filters.findIndex(({ passed }) => !passed),
  ]);
}
