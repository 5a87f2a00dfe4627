import { Construct } from 'constructs';
import { Intent, IntentProps, PreferenceProps } from './intent';
import { keyOf } from '../placing/json';
import { POOL_CONCERN, WORKLOADS } from '../placing/wish';
import { CONTROL_PLANE } from '../pools/control-plane-pool';
import { checkPools, INodePool } from '../pools/pool';

/** Props for `RunOn`. */
export interface RunOnProps extends PreferenceProps {
  /** The pools that it may run on, or that it prefers if `soft`. */
  readonly pools: INodePool[];
}

/**
 * Sends workloads to pools: `tolerations` for exactly their taints, with `nodeSelector` for one pool and node affinity
 * for several.
 *
 * @example
 * new RunOn(workload, 'Pool', { pools: [cluster.pool('general')] });
 */
export class RunOn extends Intent {
  public constructor(scope: Construct, id: string, props: RunOnProps) {
    super(scope, id, props);
    const pools = checkPools(this, 'pools', props.pools);
    const weight = this._weightOf(props);
    this._declare({ roles: WORKLOADS }, () => [
      { concern: weight === undefined ? POOL_CONCERN : 'preferred pool', pools, weight },
    ]);
  }
}

/** Props for `KeepOff`. */
export interface KeepOffProps extends PreferenceProps {
  /** The pools that it may not run on, or would rather not if `soft`. */
  readonly pools: INodePool[];
}

/** Keeps workloads off pools: node affinity with `NotIn`, or fewer pools for their `RunOn`. */
export class KeepOff extends Intent {
  public constructor(scope: Construct, id: string, props: KeepOffProps) {
    super(scope, id, props);
    const weight = this._weightOf(props);
    const wishes = checkPools(this, 'pools', props.pools).map((pool) => ({
      concern: `avoid ${keyOf(pool.selector)}`,
      avoidedPool: pool,
      weight,
    }));
    this._declare({ roles: WORKLOADS }, () => wishes);
  }
}

/**
 * Sends workloads to the control plane: `nodeSelector` and `tolerations` for kubeadm's
 * `node-role.kubernetes.io/control-plane`.
 */
export class RunOnControlPlane extends Intent {
  public constructor(scope: Construct, id: string, props: IntentProps = {}) {
    super(scope, id, props);
    this._declare({ roles: WORKLOADS }, () => [{ concern: POOL_CONCERN, pools: [CONTROL_PLANE] }]);
  }
}
