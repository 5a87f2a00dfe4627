import { admissionRefused } from './admission-refused';
import { affinityExcludesNothing } from './affinity-excludes-nothing';
import { autoscalePending } from './autoscale-pending';
import { broadToleration } from './broad-toleration';
import { daemonsetGap } from './daemonset-gap';
import { devicePluginBlocked } from './device-plugin-blocked';
import { drainBlocked } from './drain-blocked';
import { duplicateObject } from './duplicate-object';
import { evictedLater } from './evicted-later';
import { evictedOnArrival } from './evicted-on-arrival';
import { fieldDropped } from './field-dropped';
import { growthBlocked } from './growth-blocked';
import { ignoredFeatureGate } from './ignored-feature-gate';
import { intentSkipped } from './intent-skipped';
import { invalidAnnotation } from './invalid-annotation';
import { invalidSpec } from './invalid-spec';
import { mixedPlatform } from './mixed-platform';
import { nodeNamePin } from './node-name-pin';
import { orderDependent } from './order-dependent';
import { outageNotSurvived } from './outage-not-survived';
import { poolMismatch } from './pool-mismatch';
import { preempted } from './preempted';
import { replicasPending } from './replicas-pending';
import { rolloutStalls } from './rollout-stalls';
import { Rule } from './rule';
import { selectorMatchesNothing } from './selector-matches-nothing';
import { suspiciousQuantity } from './suspicious-quantity';
import { tolerationWithoutSelector } from './toleration-without-selector';
import { topologyKeyMissing } from './topology-key-missing';
import { unknownAdmissionPlugin } from './unknown-admission-plugin';
import { unschedulable } from './unschedulable';
import { unverified } from './unverified';
import { volumeRisk } from './volume-risk';

/** Every rule but `unused-acknowledgement`, which looks at what these have found. */
export const ALL_RULES: readonly Rule[] = [
  invalidSpec,
  invalidAnnotation,
  admissionRefused,
  unschedulable,
  replicasPending,
  evictedOnArrival,
  rolloutStalls,
  devicePluginBlocked,
  outageNotSurvived,
  orderDependent,
  autoscalePending,
  growthBlocked,
  drainBlocked,
  evictedLater,
  preempted,
  broadToleration,
  tolerationWithoutSelector,
  daemonsetGap,
  selectorMatchesNothing,
  topologyKeyMissing,
  affinityExcludesNothing,
  nodeNamePin,
  poolMismatch,
  unknownAdmissionPlugin,
  ignoredFeatureGate,
  mixedPlatform,
  suspiciousQuantity,
  volumeRisk,
  fieldDropped,
  duplicateObject,
  intentSkipped,
  unverified,
];
