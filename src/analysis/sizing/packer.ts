import { EmptyCluster } from './empty-cluster';
import { Counts, Layout } from './measures';
import { ShapeChoice } from './shape-choice';
import { Shape, Shapes } from './shapes';
import { groupBy, sortedBy, sum, tally } from '../../kube/collections';
import { MAX_MISSES, MAX_SIMULATED_NODES, PACKING_COST_OF_A_POD, SIZING_SHARE_FOR_A_REPAIR } from '../../limits';
import { Heuristic, packGreedily } from '../../proof/packing/greedy';
import { Repair } from '../../proof/packing/repair';
import { WorkLeft } from '../../proof/search';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';

/** Some nodes, and an order in which pods land on them. It outlives the what-if in which it was made. */
export interface Plan {
  readonly nodes: readonly Shape[];
  /** `node` is an index into `nodes`. */
  readonly steps: readonly { readonly pod: PodInfo; readonly node: number }[];
}

export function layoutOf({ nodes }: Pick<Plan, 'nodes'>): Map<Shape, number> {
  const layout = new Map<Shape, number>();
  for (const shape of nodes) tally(layout, shape, 1);
  return layout;
}

/** Adds nodes to the empty cluster, and puts pods on them. */
export class Packer {
  private readonly shapeByNode = new WeakMap<NodeInfo, Shape>();

  constructor(
    public readonly simulation: EmptyCluster,
    public readonly shapes: Shapes,
  ) {}

  /** Does some work and takes it back. */
  public trying<T>(work: () => T): T {
    const { mode } = this.simulation;
    return mode.during({ sparesOwn: true }, () => this.simulation.whatIf(work));
  }

  public launchAll(shapes: readonly Shape[]): NodeInfo[] {
    return shapes.map((shape) => {
      const node = this.shapes.launch(shape) ?? shape.sample;
      this.shapeByNode.set(node, shape);
      return node;
    });
  }

  /** One node of each shape in turn, so that pods which take the first that will do are spread over them. */
  public launchLayout(layout: Layout): NodeInfo[] {
    const numbered = [...layout].flatMap(([shape, count]) => Array.from({ length: count }, (_, at) => ({ shape, at })));
    return this.launchAll(sortedBy(numbered, ({ at }) => [at]).map(({ shape }) => shape));
  }

  public shapeOf(node: NodeInfo): Shape {
    return this.shapeByNode.get(node)!;
  }

  /** How these pods are placed now, on these nodes. */
  public planOf(nodes: readonly NodeInfo[], pods: Iterable<PodInfo>): Plan {
    const indexes = new Map(nodes.map((node, at) => [node, at]));
    const steps = [...pods].flatMap((pod) => (pod.node ? [{ pod, node: indexes.get(pod.node)! }] : []));
    return { nodes: nodes.map((node) => this.shapeOf(node)), steps };
  }

  /**
   * Launches a plan's nodes, and takes each of its steps that passes the filters. One that fails is tried again after the
   * rest. Gives the nodes, and the pods in the order in which they landed.
   */
  public carryOut({ nodes: shapes, steps }: Plan): { nodes: NodeInfo[]; landed: PodInfo[] } {
    const { simulation } = this;
    const { cluster } = simulation;
    const nodes = this.launchAll(shapes);
    const landed: PodInfo[] = [];
    const lands = ({ pod, node }: Plan['steps'][number]): boolean => {
      const set = simulation.setOf(pod);
      if (set.startsInOrder && pod.ordinal > 0 && pod.ordinal < set.wanted && !set.podAt(pod.ordinal - 1).node) {
        return false;
      }
      if (cluster.quotas.exceeded(pod.template.charges) || !PodFit.of(pod, cluster).passes(nodes[node])) return false;
      cluster.bind(pod, nodes[node]);
      landed.push(pod);
      return true;
    };
    for (let waiting = steps, before = Infinity; waiting.length > 0 && waiting.length < before;) {
      before = waiting.length;
      waiting = waiting.filter((step) => !lands(step));
    }
    return { nodes, landed };
  }

  /** Packs the nodes that are there, and gives the pods in the order in which they landed. */
  public pack(counts: Counts, heuristic: Heuristic, work: WorkLeft): PodInfo[] {
    const { simulation } = this;
    const { cluster } = simulation;
    work.left -= counts.size * cluster.nodes.length + sum(counts.values(), (count) => count) * PACKING_COST_OF_A_POD;
    // Pods that have to be near each other go first, before the rest take the room beside them.
    const sought = new Set(
      [...counts.keys()].flatMap(({ template }) => cluster.rulesOf(template).affinity.map(({ group }) => group)),
    );
    const isTied = ({ template }: { template: PodTemplate }) =>
      cluster.rulesOf(template).affinity.length > 0 || template.groups.some((group) => sought.has(group));
    const waves = groupBy(
      [...counts].filter(([, count]) => count > 0),
      ([set]) => isTied(set),
    );
    return [true, false].flatMap((tied) => packGreedily(new Map(waves.get(tied)), heuristic, simulation));
  }

  /** Moves pods to make room for those that are left over. Gives those, or nothing if it fails and has changed nothing. */
  public repair(counts: Counts, work: WorkLeft): PodInfo[] | undefined {
    const leftOver = [...counts].flatMap(([set, count]) => set.pods.slice(0, count).filter(({ node }) => !node));
    const isWhole = () => [...counts].every(([set, count]) => set.running.length >= count);
    if (isWhole()) return [];
    const granted = work.left * SIZING_SHARE_FOR_A_REPAIR;
    const share = { left: granted };
    const isRepaired = this.simulation.cluster.journal.attempt(() => new Repair(counts, this.simulation, share).run());
    work.left -= granted - share.left;
    return isRepaired ? [...leftOver, ...[...counts].flatMap(([set, count]) => set.pods.slice(0, count))] : undefined;
  }

  /** Places the pods that are left over, on new nodes where they need them. Gives them in the order in which they landed. */
  public grow(counts: Counts, choice: ShapeChoice): PodInfo[] {
    const { scheduler, cluster } = this.simulation;
    const short = sortedBy(
      [...counts].filter(([set, count]) => set.running.length < count),
      ([{ template }]) => [this.shapes.suiting(template).length, -template.cpu, -template.memory],
    );
    const landed: PodInfo[] = [];
    // A pod may be waiting for one that comes later.
    for (let before = -1; before < landed.length;) {
      before = landed.length;
      for (const [set, count] of short) {
        for (let ordinal = 0, misses = 0; ordinal < count && misses < MAX_MISSES; ordinal++) {
          const pod = set.podAt(ordinal);
          if (pod.node) continue;
          const node = scheduler.schedule(pod) ? undefined : this.launchFor(pod, choice);
          if (node) cluster.bind(pod, node);
          if (pod.node) landed.push(pod);
          else if (set.hasLikePods || set.startsInOrder) break;
          else misses++;
        }
      }
    }
    return landed;
  }

  /** A new node that the pod fits. */
  public launchFor(pod: PodInfo, choice: ShapeChoice): NodeInfo | undefined {
    const { cluster } = this.simulation;
    if (cluster.nodes.length >= MAX_SIMULATED_NODES || cluster.quotas.exceeded(pod.template.charges)) return undefined;
    const nodesIn = ({ sample }: Shape) => sample.group.nodesByZone.get(sample.zone) ?? 0;
    // Only the pods that a node starts with can make it suit a pod better than its sample does.
    const fit = cluster.rulesOf(pod.template).affinity.length === 0 ? new PodFit(pod, cluster) : undefined;
    const likely = this.shapes.suiting(pod.template).filter(({ sample }) => fit?.passes(sample) ?? true);
    for (const shape of choice.rank(likely, nodesIn, pod.template)) {
      const node = cluster.journal.attempt(() => {
        const added = this.shapes.launch(shape);
        return added && new PodFit(pod, cluster).passes(added) ? added : undefined;
      });
      if (!node) continue;
      this.shapeByNode.set(node, shape);
      return node;
    }
    return undefined;
  }
}
