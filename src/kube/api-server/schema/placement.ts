/** Affinity, topology spread and tolerations. */

import { atLeast, between, checkText, keyProblem, LABEL_KEY, textWith } from './common';
import { checkLabelKeys, checkSpreadLabelKeys } from './label-keys';
import { LABEL_SELECTOR, NODE_SELECTOR, PREFERRED_NODE_TERM } from './selectors';
import { dnsLabelProblem, labelValueProblem } from '../../names';
import { comparesNumbers, EFFECTS, taintNumber } from '../../taints';
import { Toleration, TopologySpreadConstraint } from '../../types';
import { essential, gated, INT64, listOf, oneOf, STRING, struct, widenedBy } from '../shape';
import { quote } from '../wording';

const WEIGHT = essential(between(1, 100));
const LABEL_KEYS = listOf(textWith(keyProblem));
const AFFINITY_LABEL_KEYS = gated('MatchLabelKeysInPodAffinity', LABEL_KEYS);

const POD_AFFINITY_TERM = struct(
  {
    topologyKey: essential(LABEL_KEY),
    labelSelector: LABEL_SELECTOR,
    namespaces: listOf(textWith(dnsLabelProblem)),
    namespaceSelector: LABEL_SELECTOR,
    matchLabelKeys: AFFINITY_LABEL_KEYS,
    mismatchLabelKeys: AFFINITY_LABEL_KEYS,
  },
  checkLabelKeys,
);

const POD_AFFINITY = struct({
  requiredDuringSchedulingIgnoredDuringExecution: listOf(POD_AFFINITY_TERM),
  preferredDuringSchedulingIgnoredDuringExecution: listOf(
    struct({ weight: WEIGHT, podAffinityTerm: essential(POD_AFFINITY_TERM) }),
  ),
});

export const NODE_AFFINITY = struct({
  requiredDuringSchedulingIgnoredDuringExecution: NODE_SELECTOR,
  preferredDuringSchedulingIgnoredDuringExecution: listOf(struct({ weight: WEIGHT, preference: PREFERRED_NODE_TERM })),
});

export const AFFINITY = struct({
  nodeAffinity: NODE_AFFINITY,
  podAffinity: POD_AFFINITY,
  podAntiAffinity: POD_AFFINITY,
});

const INCLUSION_POLICY = oneOf('Honor', 'Ignore');

const SPREAD_CONSTRAINT = struct<TopologySpreadConstraint>(
  {
    maxSkew: essential(atLeast(1)),
    topologyKey: essential(STRING),
    whenUnsatisfiable: essential(oneOf('DoNotSchedule', 'ScheduleAnyway')),
    labelSelector: LABEL_SELECTOR,
    minDomains: atLeast(1),
    nodeAffinityPolicy: INCLUSION_POLICY,
    nodeTaintsPolicy: INCLUSION_POLICY,
    matchLabelKeys: LABEL_KEYS,
  },
  (constraint, at) => {
    if (constraint.minDomains !== undefined && constraint.whenUnsatisfiable !== 'DoNotSchedule') {
      at.refuse('minDomains', 'is allowed only with whenUnsatisfiable: DoNotSchedule, not ScheduleAnyway');
    }
    checkSpreadLabelKeys(constraint, at);
  },
);

export const SPREAD_CONSTRAINTS = listOf<TopologySpreadConstraint>(SPREAD_CONSTRAINT, (constraints, at) => {
  for (let index = 1; index < constraints.length; index++) {
    const { topologyKey, whenUnsatisfiable } = constraints[index];
    const first = constraints.findIndex(
      (other) => other.topologyKey === topologyKey && other.whenUnsatisfiable === whenUnsatisfiable,
    );
    if (first < index) {
      at.refuse(
        `[${index}]`,
        `repeats constraint ${first}: only one may have ${quote(topologyKey)} with ${whenUnsatisfiable}`,
      );
    }
  }
});

function boundProblem(value: string): string | undefined {
  return taintNumber(value) === undefined
    ? 'must be a whole number of 64 bits, with no plus sign or leading zero, for the operators Gt and Lt'
    : undefined;
}

export const TOLERATION = struct<Toleration>(
  {
    key: LABEL_KEY,
    operator: widenedBy('TaintTolerationComparisonOperators', ['Gt', 'Lt'], oneOf('Equal', 'Exists', '')),
    value: STRING,
    effect: oneOf(...EFFECTS, ''),
    tolerationSeconds: INT64,
  },
  ({ key, operator, value = '', effect, tolerationSeconds }, at) => {
    if (operator !== 'Exists') {
      if (!key) {
        at.refuse('operator', 'must be Exists when there is no key, which tolerates every taint; otherwise give a key');
      }
      checkText(value, comparesNumbers({ operator }) ? boundProblem : labelValueProblem, 'value', at);
    } else if (value) {
      at.refuse('value', `${quote(value)} is not allowed with the operator Exists: remove the value, or use Equal`);
    }
    if (tolerationSeconds !== undefined && effect !== 'NoExecute') {
      at.refuse('effect', `must be NoExecute when tolerationSeconds is set, not ${effect || 'empty'}`);
    }
  },
);
