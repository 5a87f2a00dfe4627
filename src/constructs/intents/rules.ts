import { Construct, IConstruct } from 'constructs';
import { Intent, IntentProps, Reach } from './intent';
import { Severity } from '../../api/finding';
import { isCustomRuleId, RULES } from '../../api/rule-ids';
import { ACKNOWLEDGE_PREFIX, SEVERITY_PREFIX } from '../../kube/annotations';
import { groupKindOf } from '../../kube/objects';
import { isOperatorKind } from '../../workloads/registry';
import { standsFor, Target } from '../placing/target';
import { Wish, WORKLOADS } from '../placing/wish';
import { checkKnown, checkText } from '../props';

/** Props for `Acknowledge`. */
export interface AcknowledgeProps extends IntentProps {
  /** The rule's id, such as `volume-risk`. */
  readonly rule: string;

  /** Why its findings are accepted here. */
  readonly reason: string;
}

/**
 * Accepts a rule's findings in its scope: the annotation `cdk8s-placement/acknowledge.<rule>`. It is reported if it
 * matches none.
 *
 * On a `Cluster`, or a scope that holds one, it covers the findings about its pools and the other objects in its
 * `files`.
 */
export class Acknowledge extends Intent {
  public constructor(scope: Construct, id: string, props: AcknowledgeProps) {
    super(scope, id, props);
    const reason = checkText(this, 'reason', props.reason, (text) =>
      text.trim() === '' ? 'must say why the finding is accepted' : undefined,
    );
    this._declare(...annotating(this, ACKNOWLEDGE_PREFIX, props.rule, reason));
  }
}

/** Props for `RuleSeverity`. */
export interface RuleSeverityProps extends IntentProps {
  /** The rule's id, such as `order-dependent`. */
  readonly rule: string;

  /** The severity that its findings get here. */
  readonly severity: Severity;
}

/**
 * Gives a rule another severity in its scope: the annotation `cdk8s-placement/severity.<rule>`.
 *
 * On a `Cluster` it holds for all that the cluster checks, and changes no manifest. One on a chart or a workload wins
 * over it, and it wins over one on the app.
 */
export class RuleSeverity extends Intent {
  public constructor(scope: Construct, id: string, props: RuleSeverityProps) {
    super(scope, id, props);
    this._declare(
      ...annotating(
        this,
        SEVERITY_PREFIX,
        props.rule,
        checkKnown(this, 'severity', props.severity, Object.values(Severity)),
      ),
    );
  }
}

/** From a chart it annotates only what has pods, so that ConfigMaps and Services are left as they are. */
function annotating(
  intent: IConstruct,
  prefix: string,
  rule: string,
  value: string,
): [Reach, (target: Target) => Wish[]] {
  const key = prefix + (isCustomRuleId(String(rule)) ? rule : checkKnown(intent, 'rule', rule, Object.keys(RULES)));
  const wishes = [{ concern: key, annotation: { key, value } }];
  const isMeant = ({ role, listed, object, manifest }: Target): boolean =>
    role !== 'other' ||
    (!listed && standsFor(intent.node.scope!, object)) ||
    holdsContainers(manifest) ||
    (rule === 'intent-skipped' && isOperatorKind(groupKindOf(manifest)));
  return [
    { roles: [...WORKLOADS, 'other'], daemonsInCharts: true, clusters: wishes },
    (target) => (isMeant(target) ? wishes : []),
  ];
}

/** An unregistered custom resource with a pod template has findings too. */
function holdsContainers(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(
    ([key, child]) => (key === 'containers' && Array.isArray(child)) || holdsContainers(child),
  );
}
