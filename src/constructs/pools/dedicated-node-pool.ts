import { Construct } from 'constructs';
import { NodePool } from './node-pool';
import { NodePoolProps } from './pool-props';
import { placeOf, refuse } from '../props';
import { TaintEffect } from '../taint';

/** Props for `DedicatedNodePool`. */
export interface DedicatedNodePoolProps extends NodePoolProps {
  /**
   * The effect of its default taint. `PREFER_NO_SCHEDULE` lets others in when there is no room elsewhere; `NO_EXECUTE`
   * also evicts them.
   * @default TaintEffect.NO_SCHEDULE
   */
  readonly effect?: TaintEffect;
}

/**
 * A pool that is kept for the workloads sent to it, by the taint `dedicated=<name>:NoSchedule`.
 *
 * @example
 * const redisNodes = new DedicatedNodePool(cluster, 'redis', { machine, minNodes: 3 });
 * new RunOn(workload, 'Pool', { pools: [redisNodes] });
 */
export class DedicatedNodePool extends NodePool {
  /** @param scope a `Cluster`, or a construct inside one */
  public constructor(scope: Construct, id: string, props: DedicatedNodePoolProps) {
    const place = placeOf(scope, id);
    if (props.taints && props.effect) {
      refuse(place, 'effect is for the default taint, which taints replaces. Give the effect in taints');
    }
    if (props.taints?.length === 0) refuse(place, 'a dedicated pool needs a taint. For a pool with none, use NodePool');
    const taint = { key: 'dedicated', value: props.name ?? id, effect: props.effect ?? TaintEffect.NO_SCHEDULE };
    super(scope, id, { ...props, taints: props.taints ?? [taint] });
  }
}
