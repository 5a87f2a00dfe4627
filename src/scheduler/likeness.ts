import { ClusterState } from './cluster-state';
import { NodeView } from './filters/filter';
import { NodeInfo } from './node-info';
import { PodInfo } from './pod-info';
import { memo } from '../kube/collections';

/**
 * Gives nodes the same number if swapping them could change no filter's verdict on some pods, so that only one of them
 * need be tried.
 */
export class NodeLikeness {
  private readonly numbers = new Map<string, number>();
  private readonly traits = new WeakMap<NodeInfo, string>();
  private readonly views: readonly NodeView[];

  /** @param mindsAll Every pod on a node counts, as it does where pods may be preempted or replaced. */
  constructor(
    cluster: ClusterState,
    pods: readonly PodInfo[],
    private readonly mindsAll: boolean,
  ) {
    const distinct = new Set(cluster.profile.filters.map(({ reads }) => reads));
    this.views = Array.from(distinct, (reads) => reads.nodes(pods, cluster));
  }

  public of(node: NodeInfo): number {
    const { views } = this;
    const neighbours = node.pods
      .filter((pod) => this.mindsAll || views.some((view) => view.minds?.(pod)))
      .map(podKeyOf);
    const traits = memo(this.traits, node, () =>
      JSON.stringify([
        node.classId,
        // What a pool may still add depends on the nodes that it has.
        node.group.recipe && [node.group.name, node.capacity],
        views.map((view) => view.traits?.(node)),
      ]),
    );
    const key = `${traits}|${views.map((view) => view.room?.(node)).join(';')}|${neighbours.sort()}`;
    return memo(this.numbers, key, () => this.numbers.size);
  }
}

/** Equal for pods that could stand in for each other. Pods with claims never can. */
export function podKeyOf({ template, claims, ordinal }: PodInfo): string {
  return claims.length > 0 ? `${template.id}.${ordinal}` : `${template.id}`;
}
