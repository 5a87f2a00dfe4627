import { Outage } from '../../api/report';
import { sum } from '../../kube/collections';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../kube/labels';
import { NodeInfo } from '../../scheduler/node-info';
import { NodeKind, nodesOf } from '../eligibility';
import { isSpot } from '../scenario/events';

/** An outage that takes any one of several like domains, so that spread is the cure. */
export type DomainOutage = Outage.ZONE | Outage.NODE;

/** The label whose values an outage takes one of. */
export const OUTAGE_KEYS: Readonly<Record<DomainOutage, string>> = {
  [Outage.ZONE]: ZONE_LABEL,
  [Outage.NODE]: HOSTNAME_LABEL,
};

/** What an outage would take along with this node. Undefined if none takes it. */
export function domainOf(node: NodeInfo, outage: Outage): string | undefined {
  if (outage === Outage.SPOT) return isSpot(node) ? Outage.SPOT : undefined;
  return outage === Outage.ZONE ? node.zone : node.name;
}

/** How many zones or nodes these kinds of node come to, once their pools have grown as far as they may. */
export function reachableDomains(outage: DomainOutage, kinds: readonly NodeKind[]): number {
  if (outage === Outage.ZONE) return new Set(nodesOf(kinds).flatMap(({ zone }) => zone ?? [])).size;
  const growing = new Set(kinds.filter(({ members }) => members.length === 0).map(({ group }) => group));
  return (
    sum(kinds, ({ members }) => members.length) + sum(growing, ({ recipe, nodes }) => recipe!.maxNodes! - nodes.size)
  );
}

/** Karpenter keeps no node that pods do not need, so it has no minimum to promise a domain by. */
export function isKarpenters({ group }: NodeKind): boolean {
  return group.recipe?.autoscaler === 'karpenter';
}
