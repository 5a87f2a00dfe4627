import { Severity } from './finding';

const { ERROR, WARNING, INFO } = Severity;

/** Every rule, with its default severity and what it says in a line. */
export const RULES = {
  'invalid-spec': { severity: ERROR, summary: 'The API server would refuse a scheduling or resource field' },
  'invalid-annotation': { severity: ERROR, summary: 'An annotation of this library has an unknown key or a bad value' },
  'admission-refused': {
    severity: ERROR,
    summary: 'A LimitRange, ResourceQuota, RuntimeClass, PriorityClass, webhook or queue refuses its pods',
  },
  unschedulable: { severity: ERROR, summary: 'No replica can land' },
  'replicas-pending': { severity: ERROR, summary: 'Only some replicas can land' },
  'evicted-on-arrival': { severity: ERROR, summary: 'nodeName points at a NoExecute taint that is not tolerated' },
  'rollout-stalls': { severity: ERROR, summary: 'Its next rolling update can never finish' },
  'device-plugin-blocked': {
    severity: ERROR,
    summary: 'A device plugin cannot reach nodes whose devices it would offer',
  },
  'outage-not-survived': { severity: ERROR, summary: 'A declared survival goal is missed' },
  'order-dependent': { severity: WARNING, summary: 'Whether everything lands depends on arrival order' },
  'autoscale-pending': { severity: WARNING, summary: "It does not fit at its autoscaler's maximum" },
  'growth-blocked': { severity: WARNING, summary: 'It needs a node that Cluster Autoscaler would not add' },
  'drain-blocked': { severity: WARNING, summary: 'A disruption budget stops a drain for good' },
  'evicted-later': { severity: WARNING, summary: 'It lands on a NoExecute taint that it tolerates only for a while' },
  preempted: { severity: WARNING, summary: 'A running Pod is preempted to make room' },
  'broad-toleration': {
    severity: WARNING,
    summary: 'It tolerates every taint, or can reach the control plane unasked',
  },
  'toleration-without-selector': {
    severity: WARNING,
    summary: "It tolerates a pool's taint, but neither requires nor prefers the pool",
  },
  'daemonset-gap': { severity: WARNING, summary: 'Taints keep a DaemonSet off worker nodes that it selects' },
  'selector-matches-nothing': { severity: WARNING, summary: 'An affinity or spread selector matches no pod' },
  'topology-key-missing': { severity: WARNING, summary: 'Eligible nodes lack a topology key that it relies on' },
  'affinity-excludes-nothing': { severity: WARNING, summary: 'Exclusions in separate node selector terms cancel out' },
  'node-name-pin': { severity: WARNING, summary: "A controller's template bypasses the scheduler" },
  'pool-mismatch': { severity: WARNING, summary: 'An intent names a pool that the cluster lacks, or has otherwise' },
  'unknown-admission-plugin': { severity: WARNING, summary: 'Kubernetes has no admission plugin of that name' },
  'ignored-feature-gate': { severity: WARNING, summary: 'This Kubernetes version cannot have a feature gate set so' },
  'mixed-platform': { severity: WARNING, summary: 'It can land on more than one OS or architecture and names none' },
  'suspicious-quantity': { severity: WARNING, summary: 'A quantity is probably in the wrong unit' },
  'volume-risk': { severity: WARNING, summary: 'A volume can end up where its pod cannot follow' },
  'field-dropped': { severity: WARNING, summary: 'This Kubernetes version drops a field' },
  'duplicate-object': { severity: WARNING, summary: 'One object is defined twice' },
  'intent-skipped': { severity: WARNING, summary: "A chart's intent passes an operator's resource by" },
  'unused-acknowledgement': { severity: WARNING, summary: 'An acknowledgement matches no finding' },
  unverified: { severity: INFO, summary: 'Something that bears on the verdict is not modelled or not declared' },
} as const;

export type RuleId = keyof typeof RULES;

/** The id of a rule of one's own. The dot keeps it apart from every built-in id, now and later. */
export type CustomRuleId = `${string}.${string}`;

export type AnyRuleId = RuleId | CustomRuleId;

/** The limit leaves room for `acknowledge.` in an annotation's key. */
export function isCustomRuleId(id: string): id is CustomRuleId {
  return id.length <= 50 && /^[a-z0-9]+(-[a-z0-9]+)*(\.[a-z0-9]+(-[a-z0-9]+)*)+$/.test(id);
}

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(RULES, id);
}
