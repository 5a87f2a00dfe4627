import { COUNT, countOrPercent, countOrPercentProblem } from './common';
import { IntOrPercent, UpdateStrategy } from '../../types';
import { gated, INT_OR_STRING, oneOf, struct, widenedBy } from '../shape';
import { Site } from '../site';
import { quote } from '../wording';

function isZero(value: IntOrPercent | undefined): boolean {
  return value === 0 || (typeof value === 'string' && /^0+%$/.test(value));
}

function checkOnlyWhenRolling({ type, rollingUpdate }: UpdateStrategy, at: Site): void {
  if (rollingUpdate && type && type !== 'RollingUpdate') {
    at.refuse('rollingUpdate', `is not allowed with type: ${type}`);
  }
}

const NO_PROGRESS = 'must not be 0 while maxSurge is 0 too: no pod could ever be replaced';

export const DEPLOYMENT_STRATEGY = struct<UpdateStrategy>(
  {
    type: oneOf('RollingUpdate', 'Recreate', ''),
    rollingUpdate: struct({ maxSurge: countOrPercent(Infinity), maxUnavailable: countOrPercent(100) }),
  },
  (strategy, at) => {
    checkOnlyWhenRolling(strategy, at);
    if (isZero(strategy.rollingUpdate?.maxSurge) && isZero(strategy.rollingUpdate?.maxUnavailable)) {
      at.refuse('rollingUpdate.maxUnavailable', NO_PROGRESS);
    }
  },
);

export const STATEFUL_SET_STRATEGY = struct<UpdateStrategy>(
  {
    type: widenedBy('StatefulSetRecreateStrategy', ['Recreate'], oneOf('RollingUpdate', 'OnDelete', '')),
    rollingUpdate: struct({
      partition: COUNT,
      maxUnavailable: gated('MaxUnavailableStatefulSet', countOrPercent(100)),
    }),
  },
  (strategy, at) => {
    checkOnlyWhenRolling(strategy, at);
    if (isZero(strategy.rollingUpdate?.maxUnavailable)) {
      at.refuse(
        'rollingUpdate.maxUnavailable',
        'must not be 0: a StatefulSet cannot surge, so no pod could ever be replaced',
      );
    }
  },
);

/** Under OnDelete, a DaemonSet's `rollingUpdate` is ignored. */
export const DAEMON_SET_STRATEGY = struct<UpdateStrategy>(
  {
    type: oneOf('RollingUpdate', 'OnDelete', ''),
    rollingUpdate: struct({ maxSurge: INT_OR_STRING, maxUnavailable: INT_OR_STRING }),
  },
  ({ type, rollingUpdate }, at) => {
    if (type === 'OnDelete' || !rollingUpdate) return;
    const { maxSurge = 0, maxUnavailable = 1 } = rollingUpdate;
    const surgeProblem = countOrPercentProblem(maxSurge, 100);
    const unavailableProblem = countOrPercentProblem(maxUnavailable, 100);
    if (surgeProblem) at.refuse('rollingUpdate.maxSurge', surgeProblem);
    if (unavailableProblem) at.refuse('rollingUpdate.maxUnavailable', unavailableProblem);
    if (surgeProblem || unavailableProblem || isZero(maxSurge) !== isZero(maxUnavailable)) return;
    if (isZero(maxSurge)) {
      at.refuse('rollingUpdate.maxUnavailable', NO_PROGRESS);
    } else {
      at.refuse(
        'rollingUpdate.maxSurge',
        `${quote(maxSurge)} needs maxUnavailable: 0 in a DaemonSet, and that is ${quote(maxUnavailable)}`,
      );
    }
  },
);
