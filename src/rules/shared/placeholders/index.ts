/**
 * Some placeholders have no stand-in that suits every check: a name may be any object's, and fewer replicas land more
 * easily but survive less. So an error is only a warning if some value of such a placeholder may cure it. Where that is
 * hard to tell, it stays an error.
 */

import { Case, claimsMayBind, daemonMayAvoid, mayFind, mayScale, mayTarget, nodeMayMatch, queueMayOpen } from './cures';
import { Analysis } from '../../../analysis/analysis';
import { nodesOf } from '../../../analysis/eligibility';
import { goalWithKey } from '../../../analysis/survival';
import { domainOf, reachableDomains } from '../../../analysis/survival/reach';
import { Severity } from '../../../api/finding';
import { Outage } from '../../../api/report';
import { AnyRuleId } from '../../../api/rule-ids';
import { allOf, anyOf, Condition, mayChange } from '../../../input/placeholders/conditions';
import { isDaemon, isOtherTeams, Workload } from '../../../input/workload';
import { ResourceQuota } from '../../../kube/types';
import { listed } from '../../../kube/wording';
import { Observation } from '../../rule';

type Cure = (found: Case) => Condition;

const inOwn =
  (fields: RegExp): Cure =>
  ({ entry }) =>
    mayChange(entry, fields);

/** That the pod's class exists, and that these fields of it may change. */
const inClass =
  (kind: string, field: 'priorityClassName' | 'runtimeClassName', fields?: RegExp): Cure =>
  (found) =>
    mayFind(
      found,
      found.entry,
      [kind, field, found.workload.written[field]],
      fields && ((its) => mayChange(its, fields)),
    );

/** By one of `causesOf`. */
const DEPENDENCES: readonly (readonly [cause: RegExp, cure: Cure])[] = [
  [/^rollout-stalls$/, strategyMayYield],
  [/^rollout-stalls$/, (found) => mayScale(found, (replicas) => replicas < found.outcome.wanted)],
  [/^some land$/, (found) => mayScale(found, (replicas) => replicas <= found.outcome.nodes.length)],
  [/^some land$/, daemonMayAvoid],
  [/^outage-not-survived$/, goalMayBeMet],
  [/^may preempt$/, inOwn(/priorityClassName$/)],
  [/^scope BestEffort$/, inOwn(/\.resources\b/)],
  [/^scope NotTerminating$/, inOwn(/activeDeadlineSeconds$/)],
  [/\.priorityClassName$/, inClass('PriorityClass', 'priorityClassName')],
  [/\.priority$/, inClass('PriorityClass', 'priorityClassName', /^value$/)],
  [/\.preemptionPolicy$/, inClass('PriorityClass', 'priorityClassName', /^preemptionPolicy$/)],
  [/\.runtimeClassName$/, inClass('RuntimeClass', 'runtimeClassName')],
  [/\.overhead$/, inClass('RuntimeClass', 'runtimeClassName', /^overhead/)],
  [/queue-name/, queueMayOpen],
  [/^NodeAffinity$/, withAllItNeeds(nodeMayMatch)],
  [/^(VolumeBinding|InterPodAffinity|DynamicResources)$/, withAllItNeeds(() => [])],
];

/** An error as a warning that names the placeholders, if it may rest on some. */
export function allowingForPlaceholders(
  observation: Observation,
  rule: AnyRuleId,
  workload: Workload,
  analysis: Analysis,
): Observation {
  const entry = analysis.model.inventory.at(workload.index);
  const outcome = analysis.outcomeOf(workload);
  if (!entry || !outcome) return observation;
  const found = { observation, workload, entry, outcome, analysis };
  const causes = causesOf(rule, found);
  const doubts = DEPENDENCES.filter(([cause]) => causes.some((each) => cause.test(each))).flatMap(
    ([, cure]) => cure(found) ?? [],
  );
  if (doubts.length === 0) return observation;
  const texts = [...new Set(doubts)].sort();
  return {
    ...observation,
    severity: Severity.WARNING,
    proved: observation.proved && false,
    message: `${observation.message} That may change once ${listed(texts)} ${texts.length > 1 ? 'are' : 'is'} filled in.`,
  };
}

/** The rule and the field; and for pods that are short at rest, the filters and the scopes of quotas that stop them. */
function causesOf(rule: string, { observation, workload, outcome, analysis }: Case): string[] {
  const { field, proved, isCrowdedOut } = observation;
  const { workloads, inventory } = analysis.model;
  const shortage = proved === undefined ? undefined : outcome.shortage;
  const scopes = (shortage?.diagnosis.quota ? inventory.accepted<ResourceQuota>('ResourceQuota') : [])
    .filter(({ name, namespace }) => namespace === workload.namespace && isCharged(workload, name))
    .flatMap(({ object: { spec } }) => [
      ...(spec?.scopes ?? []),
      ...(spec?.scopeSelector?.matchExpressions ?? []).map(({ scopeName }) => scopeName),
    ]);
  return [
    rule,
    ...(rule === 'admission-refused' && field ? [field] : []),
    ...(shortage?.diagnosis.pools.flatMap(({ filters }) => filters) ?? []),
    ...scopes.map((scope) => `scope ${scope}`),
    ...(shortage?.placed ? ['some land'] : []),
    ...(isCrowdedOut && workloads.some(isOtherTeams) ? ['may preempt'] : []),
  ];
}

function isCharged({ charges }: Workload, quota: string): boolean {
  return charges.some(({ limit }) => limit.quota === quota);
}

/** A node reports only the first filter that fails, so a pod may lack more than its diagnosis shows. */
function withAllItNeeds(cure: Cure): Cure {
  return (found) => allOf([cure(found), claimsMayBind(found), mayTarget(found)]);
}

/** With no pod allowed to be unavailable, any surge needs room for one more. */
function strategyMayYield({ entry, workload }: Case): Condition {
  const { update } = workload.part;
  const needsSurge = update && 'maxUnavailable' in update && /^0%?$/.test(String(update.maxUnavailable));
  return mayChange(entry, needsSurge ? /strategy(?!.*maxSurge$)/i : /strategy/i);
}

/** Stand-ins leave a pod every node that a value could, so no value gives it more domains than it has now. */
function goalMayBeMet(found: Case): Condition {
  const { observation, entry, outcome, analysis } = found;
  const { report } = goalWithKey(outcome.goals, observation.aspect)!;
  const { outage, required, afterRescheduling } = report!;
  const kinds = analysis.eligibility.of(outcome.set!);
  const isSpot = outage === Outage.SPOT;
  const domains = isSpot ? Infinity : reachableDomains(outage, kinds);
  if (domains < 2 || (isSpot && nodesOf(kinds).every((node) => domainOf(node, outage)))) return undefined;
  const suffice = (replicas: number) => replicas - (afterRescheduling ? 0 : Math.ceil(replicas / domains)) >= required;
  const isOthers = ({ workload }: { workload: Workload }) => workload !== found.workload && !isDaemon(workload);
  const ways = [
    mayChange(entry, /\.(affinity$|podAntiAffinity|topologySpread)/),
    isSpot ? mayChange(entry, /\.(nodeSelector|nodeAffinity|tolerations|runtimeClassName)/) : undefined,
    afterRescheduling && [...analysis.simulation.sets.values()].some(isOthers)
      ? mayChange(entry, /priorityClassName$/)
      : undefined,
  ];
  const scaled = mayScale(found, (replicas) => replicas > outcome.wanted && suffice(replicas));
  return anyOf([mayChange(entry, /replicas$/i), scaled, ...(suffice(outcome.wanted) ? ways : [])]);
}
