import { Duration } from 'cdk8s';
import { Construct } from 'constructs';
import { Intent, IntentProps } from './intent';
import { formatTaint, NOT_READY_TAINT, tolerationFor, UNREACHABLE_TAINT } from '../../kube/taints';
import { intended } from '../placing/settle-pools';
import { Wish, WORKLOADS } from '../placing/wish';
import { checkCount, checkNotEmpty, Place, refuse, show } from '../props';
import { checkTaints, Taint } from '../taint';

/** Props for `Tolerate`. */
export interface TolerateProps extends IntentProps {
  /** The taints to tolerate. */
  readonly taints: (Taint | string)[];

  /**
   * Tolerate their keys whatever the value: `operator: Exists`.
   * @default false
   */
  readonly anyValue?: boolean;

  /**
   * How long its pods stay once a NoExecute taint is there: `tolerationSeconds`.
   * @default - for good
   */
  readonly duration?: Duration;
}

/**
 * Lets workloads onto nodes with these taints, without sending them there: `tolerations`. To send them to a pool, use
 * `RunOn`.
 *
 * @example
 * new Tolerate(workload, 'Spot', { taints: ['spot=true:NoSchedule'] });
 */
export class Tolerate extends Intent {
  public constructor(scope: Construct, id: string, props: TolerateProps) {
    super(scope, id, props);
    const taints = checkTaints(this, checkNotEmpty(this, 'taints', props.taints));
    const tolerationSeconds = props.duration === undefined ? undefined : secondsOf(this, 'duration', props.duration);
    const wishes = taints.flatMap((taint): Wish[] => {
      const text = formatTaint(taint);
      if (tolerationSeconds !== undefined && taint.effect !== 'NoExecute') {
        refuse(this, `duration is for NoExecute taints, and ${text} evicts nothing`);
      }
      const toleration = props.anyValue
        ? { key: taint.key, operator: 'Exists' as const, effect: taint.effect }
        : tolerationFor(taint);
      return [
        { concern: `tolerate ${text}`, toleration: { ...toleration, tolerationSeconds } },
        intended('toleration-without-selector', `It is meant to tolerate ${text}`),
        ...(tolerationSeconds === undefined
          ? []
          : [intended('evicted-later', `It is meant to tolerate ${text} for a while`)]),
      ];
    });
    this._declare({ roles: WORKLOADS }, () => wishes);
  }
}

/** Props for `FailOver`. */
export interface FailOverProps extends IntentProps {
  /**
   * How long its pods wait on a node that is not ready or unreachable: `tolerationSeconds`. Kubernetes' default is five
   * minutes.
   */
  readonly after: Duration;
}

/**
 * Chooses how soon pods leave a failed node: `tolerations` for `node.kubernetes.io/not-ready` and
 * `node.kubernetes.io/unreachable`.
 */
export class FailOver extends Intent {
  public constructor(scope: Construct, id: string, props: FailOverProps) {
    super(scope, id, props);
    const tolerationSeconds = secondsOf(this, 'after', props.after);
    this._declare({ roles: WORKLOADS }, () =>
      [NOT_READY_TAINT, UNREACHABLE_TAINT].map((key) => ({
        concern: `tolerate ${key}:NoExecute`,
        toleration: { key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds },
      })),
    );
  }
}

function secondsOf(place: Place, prop: string, duration: Duration): number {
  if (typeof duration?.toSeconds !== 'function') {
    refuse(place, `${prop} must be a Duration, such as Duration.seconds(30), not ${show(duration)}`);
  }
  return checkCount(place, `the seconds in ${prop}`, duration.toSeconds({ integral: false }));
}
