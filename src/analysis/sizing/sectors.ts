import { EmptyCluster } from './empty-cluster';
import { Shape, Shapes } from './shapes';
import { groupBy, memo } from '../../kube/collections';
import { isPerNode } from '../../scheduler/exclusions';
import { NodeGroup } from '../../scheduler/node-group';
import { PodSelection } from '../../scheduler/pod-selections';
import { SpreadScope } from '../../scheduler/topology';
import { PodSet } from '../../simulation/pod-set';

/** Some pools and the workloads that may use them, which have no bearing on the rest, and so are sized apart. */
export interface Sector {
  readonly pools: readonly NodeGroup[];
  readonly sets: readonly PodSet[];
  readonly shapes: readonly Shape[];
  /** The shapes over which some workload has to spread by zone. */
  readonly spreadOver: ReadonlySet<Shape>;
}

type Member = PodSet | NodeGroup | PodSelection | SpreadScope | readonly Shape[];

/** A workload is tied to the pools that it may use, the pods that its hard terms select, and the nodes that they count. */
export function sectorsOf(simulation: EmptyCluster, shapes: Shapes): Sector[] {
  const { cluster, groups, tenants } = simulation;
  const parents = new Map<Member, Member>();
  const rootOf = (member: Member): Member => {
    let root = member;
    while (parents.has(root)) root = parents.get(root)!;
    if (root !== member) parents.set(member, root);
    return root;
  };
  const join = (left: Member, right: Member) => {
    if (rootOf(left) !== rootOf(right)) parents.set(rootOf(left), rootOf(right));
  };
  const expanded = new Map<Member, true>();
  const joinThrough = (set: PodSet, link: Member, beyond: () => Member[]) => {
    join(set, link);
    memo(expanded, link, () => (beyond().forEach((member) => join(member, link)), true));
  };
  const poolsOf = (some: readonly Shape[]) => some.map(({ sample }) => sample.group);

  const spreadOver = new Set<Shape>();
  for (const set of tenants) {
    const suiting = shapes.suiting(set.template);
    const { affinity, antiAffinity, hardSpread } = cluster.rulesOf(set.template);
    joinThrough(set, suiting, () => poolsOf(suiting));
    for (const { group } of [...affinity, ...antiAffinity, ...hardSpread]) {
      joinThrough(set, group, () => group.members.map(({ owner }) => simulation.sets.get(owner)!));
    }
    for (const { scope, counter } of hardSpread) {
      joinThrough(set, scope, () => poolsOf(shapes.all.filter(({ sample }) => scope.includes(sample))));
      if (!isPerNode(counter.topology) && set.wanted > 1) suiting.forEach((shape) => spreadOver.add(shape));
    }
  }
  for (const set of simulation.sets.values()) for (const { node } of set.running) join(set, node!.group);

  const [poolsByRoot, setsByRoot] = [groupBy(groups, rootOf), groupBy(tenants, rootOf)];
  return [...new Set([...poolsByRoot.keys(), ...setsByRoot.keys()])].map((root) => ({
    pools: poolsByRoot.get(root) ?? [],
    sets: setsByRoot.get(root) ?? [],
    shapes: shapes.all.filter(({ sample }) => rootOf(sample.group) === root),
    spreadOver,
  }));
}
