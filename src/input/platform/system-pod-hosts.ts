/** Which nodes a system pod runs on. */

import { SystemPodDescription } from '../../catalog';
import { groupBy } from '../../kube/collections';
import { registeredLabels, ZONE_LABEL } from '../../kube/labels';
import { meetsAll, requirementsOf } from '../../kube/selectors';
import { blockingTaints } from '../../kube/taints';
import { Labels, NodeTaint, Requirement, Toleration } from '../../kube/types';
import { intersection, isEmpty, isSubset, ValueSet, valuesMeeting } from '../../kube/value-set';
import { PoolDescription } from '../cluster/description';

export interface Host {
  readonly labels: Labels;
  readonly taints: readonly NodeTaint[];
}

const EVERY_TAINT: readonly Toleration[] = [{ operator: 'Exists' }];
const ADD_ON_TAINT: readonly Toleration[] = [{ key: 'CriticalAddonsOnly', operator: 'Exists' }];

export function tolerationsOf({ tolerations, replicas }: SystemPodDescription): readonly Toleration[] {
  return tolerations ?? (replicas === undefined ? EVERY_TAINT : ADD_ON_TAINT);
}

/** A node has to meet all of one of these. An empty term matches no node. */
export function selectionsOf({ nodeSelector, nodeSelectorTerms }: SystemPodDescription): Requirement[][] {
  const selector = requirementsOf({ matchLabels: nodeSelector });
  return (
    nodeSelectorTerms?.flatMap(({ matchExpressions = [] }) =>
      matchExpressions.length > 0 ? [[...selector, ...matchExpressions]] : [],
    ) ?? [selector]
  );
}

export function runsOn(pod: SystemPodDescription, { labels, taints }: Host): boolean {
  return tolerates(pod, taints) && selectionsOf(pod).some((requirements) => meetsAll(requirements, labels));
}

/** How many of the nodes that a pool may make of one machine it runs on. They differ in zone and in the open labels. */
export function shareOfNewNodes(
  pod: SystemPodDescription,
  { labels, openLabels = [], zones, zoneLabels, taints }: PoolDescription,
  machineLabels: Labels,
): 'all' | 'some' | 'none' {
  if (!tolerates(pod, taints)) return 'none';
  const fixed = { ...machineLabels, ...labels };
  const byZone = (
    zones.length > 0 ? zones.map((zone) => ({ ...fixed, ...zoneLabels?.get(zone), [ZONE_LABEL]: zone })) : [fixed]
  ).map((each) => registeredLabels('', each));
  const open = groupBy(openLabels, ({ key }) => key);
  const alternatives = selectionsOf(pod).map((requirements) => [...groupBy(requirements, ({ key }) => key)]);
  const selects = (suits: (allowed: ValueSet, wanted: ValueSet) => boolean) => (known: Labels) =>
    alternatives.some((byKey) =>
      byKey.every(([key, wanted]) =>
        open.has(key) ? suits(valuesMeeting(open.get(key)!), valuesMeeting(wanted)) : meetsAll(wanted, known),
      ),
    );
  if (byZone.every(selects(isSubset))) return 'all';
  return byZone.some(selects((allowed, wanted) => !isEmpty(intersection(allowed, wanted)))) ? 'some' : 'none';
}

function tolerates(pod: SystemPodDescription, taints: readonly NodeTaint[]): boolean {
  return blockingTaints(taints, tolerationsOf(pod)).length === 0;
}
