import { NodeChange, NodeCondition } from '../../api/options';
import { isMarkedSpot } from '../../catalog';
import { isTemporary } from '../../input/cluster/dump/temporary-taints';
import { InputError } from '../../kube/errors';
import { parseTaint } from '../../kube/parse-taint';
import {
  DISK_PRESSURE_TAINT,
  EFFECTS,
  MEMORY_PRESSURE_TAINT,
  NOT_READY_TAINT,
  UNREACHABLE_TAINT,
  UNSCHEDULABLE_TAINT,
} from '../../kube/taints';
import { NodeTaint } from '../../kube/types';
import { Health, NodeInfo } from '../../scheduler/node-info';

/** What happens to some nodes. */
export interface NodeEvent {
  readonly nodes: readonly NodeInfo[];
  /** Set if it befalls a whole pool or zone, and so would befall a new node there too. */
  readonly covers?: (sample: NodeInfo) => boolean;
  readonly effect: NodeEffect;
}

export interface NodeEffect {
  readonly taints: readonly NodeTaint[];
  readonly lifts?: (taint: NodeTaint) => boolean;
  readonly cordons?: boolean;
  readonly removes?: boolean;
  readonly health?: Health;
}

const failure = (key: string, health: Health): NodeEffect => ({
  taints: [
    { key, effect: 'NoSchedule' },
    { key, effect: 'NoExecute' },
  ],
  health,
});

/** What the node lifecycle controller makes of each condition. */
export const CONDITION_EFFECTS: Record<NodeCondition, NodeEffect> = {
  [NodeCondition.NOT_READY]: failure(NOT_READY_TAINT, 'not-ready'),
  [NodeCondition.UNREACHABLE]: failure(UNREACHABLE_TAINT, 'unreachable'),
  [NodeCondition.MEMORY_PRESSURE]: { taints: [{ key: MEMORY_PRESSURE_TAINT, effect: 'NoSchedule' }] },
  [NodeCondition.DISK_PRESSURE]: { taints: [{ key: DISK_PRESSURE_TAINT, effect: 'NoSchedule' }] },
};

export function zoneLoss(zone: string, nodes: readonly NodeInfo[]): NodeEvent {
  return {
    nodes: nodes.filter((node) => node.zone === zone),
    covers: (sample) => sample.zone === zone,
    effect: CONDITION_EFFECTS[NodeCondition.UNREACHABLE],
  };
}

export function nodeLoss(node: NodeInfo): NodeEvent {
  return { nodes: [node], effect: CONDITION_EFFECTS[NodeCondition.UNREACHABLE] };
}

export function isSpot({ group, labels }: NodeInfo): boolean {
  return group.recipe?.isSpot || isMarkedSpot(labels);
}

/** The cloud deletes the machines, so their Nodes go too, and no pod is held on one. */
export function spotLoss(nodes: readonly NodeInfo[]): NodeEvent {
  return { nodes: nodes.filter(isSpot), covers: isSpot, effect: { taints: [], removes: true } };
}

export function effectOf({ cordon, remove, addTaint, removeTaint, condition }: NodeChange): NodeEffect {
  if (!cordon && !remove && addTaint === undefined && removeTaint === undefined && condition === undefined) {
    throw new InputError('A change to nodes needs one of cordon, remove, addTaint, removeTaint or condition');
  }
  if (condition !== undefined && !Object.hasOwn(CONDITION_EFFECTS, condition)) {
    throw new InputError(
      `There is no node condition ${JSON.stringify(condition)}. The conditions are ${Object.keys(CONDITION_EFFECTS).join(', ')}`,
    );
  }
  const { taints = [], health } = condition ? CONDITION_EFFECTS[condition] : {};
  return {
    taints: [
      ...taints,
      ...(cordon ? [{ key: UNSCHEDULABLE_TAINT, effect: 'NoSchedule' } as const] : []),
      ...(addTaint === undefined ? [] : [parseTaint(addTaint)]),
    ],
    lifts: removeTaint === undefined ? undefined : taintMatcher(removeTaint),
    cordons: cordon,
    removes: remove,
    health,
  };
}

/** What is left of an event once cordons are lifted and nodes are well again. Empty if nothing is. */
export function lastingPartOf({ effect: { taints, lifts, removes }, ...where }: NodeEvent): NodeEvent[] {
  const effect = { taints: taints.filter((taint) => !isTemporary(taint)), lifts, removes };
  return effect.taints.length > 0 || lifts || removes ? [{ ...where, effect }] : [];
}

/** Whether it puts running pods off their nodes, where other events only keep new pods away. */
export function evicts({ effect: { taints, removes = false } }: NodeEvent): boolean {
  return removes || taints.some(({ effect }) => effect === 'NoExecute');
}

/** As `kubectl taint key-` and `key:Effect-` match. A value is allowed and, as there, ignored. */
function taintMatcher(text: string): (taint: NodeTaint) => boolean {
  const { key, effect } = text.includes(':')
    ? parseTaint(text)
    : { key: parseTaint(`${text}:${EFFECTS[0]}`).key, effect: undefined };
  return (taint) => taint.key === key && (effect === undefined || taint.effect === effect);
}
