/**
 * Some placeholders have no stand-in that suits every check: a name may be any object's, and fewer replicas land more
 * easily but survive less. So an error is only a warning if what stops the workload reads such a placeholder.
 */

import { Analysis } from '../../analysis/analysis';
import { Severity } from '../../api/finding';
import { AnyRuleId } from '../../api/rule-ids';
import { CLUSTER_SCOPED, Entry } from '../../input/inventory';
import { Placeholder } from '../../input/placeholders/find';
import { isOtherTeams, Workload } from '../../input/workload';
import { formatPath } from '../../kube/api-server/wording';
import { valueAt } from '../../kube/objects';
import { ResourceQuota } from '../../kube/types';
import { listed } from '../../kube/wording';
import { Observation } from '../rule';

interface Dependence {
  /** Matches one of `causesOf`. */
  readonly cause: RegExp;
  /** The workload's own fields that the cause reads. */
  readonly own?: RegExp;
  /** The other objects that it reads. With none of them in the input, no value of `own` would help either. */
  readonly among?: (entry: Entry, workload: Workload) => boolean;
  /** Their fields that it reads. */
  readonly theirs?: RegExp;
}

const NAME = /^metadata\.name$/;
const NAMESPACE = /^metadata\.namespace$/;
const ofKind = (kinds: RegExp) => (entry: Entry) => kinds.test(entry.groupKind);

const DEPENDENCES: readonly Dependence[] = [
  { cause: /^rollout-stalls$/, own: /replicas|strategy/i },
  { cause: /^outage-not-survived$/, own: /replicas|affinity|topologySpread|tolerations|nodeSelector|ClassName$/i },
  {
    cause: /^(rollout-stalls|outage-not-survived|some land)$/,
    among: mayScale,
    theirs: /minReplica|scaleTargetRef|paused/,
  },
  { cause: /^may preempt$/, own: /priorityClassName$/ },
  { cause: /^scope BestEffort$/, own: /\.resources\b/ },
  { cause: /^scope NotTerminating$/, own: /activeDeadlineSeconds$/ },
  { cause: /\.priorityClassName$/, among: ofKind(/^PriorityClass\./), theirs: NAME },
  { cause: /\.(priority|preemptionPolicy)$/, among: ofKind(/^PriorityClass\./), theirs: /^(value|preemptionPolicy)$/ },
  { cause: /\.runtimeClassName$/, among: ofKind(/^RuntimeClass\./), theirs: NAME },
  { cause: /\.overhead$/, among: ofKind(/^RuntimeClass\./), theirs: /^overhead/ },
  { cause: /^TaintToleration$/, among: isItsRuntimeClass, theirs: /^scheduling\.tolerations/ },
  { cause: /^NodeAffinity$/, among: hasLabelAskedFor, theirs: /\.labels\./ },
  {
    cause: /^VolumeBinding$|^VolumeRestrictions$/,
    own: /claimName$|volumeName$/,
    among: ofKind(/^(PersistentVolume|StorageClass\.)/),
    theirs: /^metadata\.name$|volumeName$|storageClassName$|^provisioner$|^volumeBindingMode$/,
  },
  {
    cause: /^InterPodAffinity$/,
    own: /\.podAffinity\./,
    among: ({ adapter }, { spec }) => adapter !== undefined && spec.affinity?.podAffinity !== undefined,
    theirs: /\.labels\./,
  },
  {
    cause: /queue-name/,
    own: /queue-name$/,
    among: ofKind(/\.kueue\.x-k8s\.io$/),
    theirs: /name$|clusterQueue$|namespaceSelector/,
  },
];

/** An error as a warning that names the placeholders, if it may rest on some. */
export function allowingForPlaceholders(
  observation: Observation,
  rule: AnyRuleId,
  workload: Workload,
  analysis: Analysis,
): Observation {
  const { entries } = analysis.model.inventory;
  const entry = entries.find(({ index }) => index === workload.index);
  if (!entry) return observation;
  const causes = causesOf(observation, rule, workload, analysis);
  const doubts = DEPENDENCES.filter(({ cause }) => causes.some((each) => cause.test(each))).flatMap(
    ({ own, among, theirs }) => {
      const others = among && entries.filter((other) => among(other, workload));
      if (others?.length === 0) return [];
      return [...fieldsOf(entry, own), ...(others ?? []).flatMap((other) => unknownOf(other, theirs, entry))];
    },
  );
  if (doubts.length === 0) return observation;
  const texts = [...new Set(doubts.map(({ text }) => text))].sort();
  return {
    ...observation,
    severity: Severity.WARNING,
    proved: observation.proved && false,
    message: `${observation.message} That may change once ${listed(texts)} ${texts.length > 1 ? 'are' : 'is'} filled in.`,
  };
}

/** The rule and the field; and for pods that are short at rest, the filters and the scopes of quotas that stop them. */
function causesOf({ field, proved, isCrowdedOut }: Observation, rule: string, workload: Workload, analysis: Analysis) {
  const { workloads, inventory } = analysis.model;
  const shortage = proved === undefined ? undefined : analysis.outcomeOf(workload)?.shortage;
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

/** Besides the fields that are read: all if they keep the object out, and the namespaces if those may yet be the same. */
function unknownOf(other: Entry, fields: RegExp | undefined, entry: Entry): readonly Placeholder[] {
  if (other.isLeftOut) return other.placeholders;
  const areApart = !CLUSTER_SCOPED.has(other.groupKind) && other.namespace !== entry.namespace;
  const namespaces = areApart ? [...fieldsOf(entry, NAMESPACE), ...fieldsOf(other, NAMESPACE)] : [];
  return areApart && namespaces.length === 0 ? [] : [...namespaces, ...fieldsOf(other, fields)];
}

function fieldsOf({ placeholders }: Entry, fields: RegExp | undefined): Placeholder[] {
  return placeholders.filter(({ path }) => fields?.test(formatPath(path)));
}

function mayScale(entry: Entry, { name }: Workload): boolean {
  const target = valueAt(entry.object, ['spec', 'scaleTargetRef', 'name']);
  return target === name || fieldsOf(entry, /scaleTargetRef\.name$/).length > 0;
}

function isItsRuntimeClass({ groupKind, name }: Entry, { spec }: Workload): boolean {
  return groupKind.startsWith('RuntimeClass.') && name === spec.runtimeClassName;
}

function hasLabelAskedFor(entry: Entry, { spec }: Workload): boolean {
  const isAskedFor = ({ path }: Placeholder) =>
    JSON.stringify([spec.nodeSelector, spec.affinity?.nodeAffinity]).includes(JSON.stringify(path.at(-1)));
  return /^Node(Pool\.|$)/.test(entry.groupKind) && fieldsOf(entry, /\.labels\./).some(isAskedFor);
}
