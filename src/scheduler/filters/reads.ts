import { NodeView, Reads } from './filter';
import { groupBy } from '../../kube/collections';
import { HOSTNAME_LABEL, own } from '../../kube/labels';
import { allowedTopologiesOf, reachOf } from '../../kube/storage';
import type { ClusterState } from '../cluster-state';
import { isPerNode } from '../exclusions';
import { NodeInfo } from '../node-info';

/** For a filter that looks only at the node in question, where more pods can only make things worse. */
export function readsOwnNode(view: NodeView): Reads {
  return { nodes: () => view, awaits: () => [], isPerPod: () => false };
}

/** For the filters that look at claims and volumes. */
export const READS_STORAGE: Reads = {
  nodes(pods, { storage }) {
    const { volumes, csiNodes, requiredDrivers, classes } = storage.objects;
    const namesNodes =
      pods.some(({ claims }) => claims.length > 0) &&
      (volumes.size + csiNodes.size + requiredDrivers.size > 0 ||
        [...classes.values()].some((each) => reachOf({}, each) === 'node'));
    const keys = [...classes.values()]
      .flatMap((each) => allowedTopologiesOf(each)?.nodeSelectorTerms ?? [])
      .flatMap(({ matchExpressions = [] }) => matchExpressions.map(({ key }) => key));
    return {
      traits: ({ name, zone, labels }) => (namesNodes ? name : [zone, ...keys.map((key) => own(labels, key))]),
      minds: ({ claims }) => claims.length > 0,
    };
  },
  awaits: () => [],
  isPerPod: ({ claims }) => claims.length > 0,
};

/** A node's domain in every topology. A hostname that only one node has says nothing, so such nodes stay alike. */
export function domainsView({ nodes, compiler }: ClusterState): NonNullable<NodeView['traits']> {
  let hostnames: Map<string | undefined, NodeInfo[]> | undefined;
  return (node) => {
    hostnames ??= groupBy(nodes, ({ labels }) => own(labels, HOSTNAME_LABEL));
    const hostname = own(node.labels, HOSTNAME_LABEL);
    const isShared = hostname !== undefined && (hostnames.get(hostname)?.length ?? 1) > 1;
    return [
      isShared ? hostname : hostname !== undefined,
      ...[...compiler.topologies.values()].filter((each) => !isPerNode(each)).map((each) => each.domainOf(node)),
    ];
  };
}
