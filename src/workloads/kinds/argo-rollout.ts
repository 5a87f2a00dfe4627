/** Argo Rollouts, as of v1.10. */

import { DEFAULT_UPDATE_LIMIT } from './deployment';
import { behindReplicaSet } from './replica-set';
import { between, countOrPercent, LABELS } from '../../kube/api-server/schema/common';
import { ANY_OBJECT_FIELDS } from '../../kube/api-server/schema/metadata';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { LABEL_SELECTOR } from '../../kube/api-server/schema/selectors';
import {
  BOOLEAN,
  derive,
  inCustomResource,
  INT32,
  listOf,
  OPAQUE,
  openStruct,
  STRING,
  struct,
} from '../../kube/api-server/shape';
import { HOSTNAME_LABEL } from '../../kube/labels';
import { groupKindOf } from '../../kube/objects';
import { Controller, ControllerSpec, KubeObject, ObjectMeta } from '../../kube/types';
import { KindAdapter, Part, Reader, Stage, Update, UpdateLimits } from '../adapter';
import { addTerms, OwnTerm } from '../operator-pods';
import { bothSetsAtOnce, REPLICATED_FIELDS, replicatedPart } from '../parts';

interface AntiAffinity {
  readonly requiredDuringSchedulingIgnoredDuringExecution?: object;
  readonly preferredDuringSchedulingIgnoredDuringExecution?: { readonly weight?: number };
}

interface Canary extends Partial<UpdateLimits> {
  readonly steps?: readonly { readonly setWeight?: number }[];
  readonly trafficRouting?: { readonly maxTrafficWeight?: number };
  readonly dynamicStableScale?: boolean;
  readonly stableMetadata?: ObjectMeta;
  readonly antiAffinity?: AntiAffinity;
}

interface Strategy {
  readonly canary?: Canary;
  readonly blueGreen?: { readonly activeMetadata?: ObjectMeta; readonly antiAffinity?: AntiAffinity };
}

export interface Rollout extends KubeObject {
  readonly spec?: Pick<ControllerSpec, 'replicas' | 'selector' | 'template'> & {
    readonly strategy?: Strategy;
    readonly workloadRef?: KubeObject & { readonly name?: string; readonly scaleDown?: string };
  };
}

const HASH_LABEL = 'rollouts-pod-template-hash';

const POD_METADATA = openStruct({ labels: inCustomResource(LABELS) });
const ANTI_AFFINITY = openStruct({
  requiredDuringSchedulingIgnoredDuringExecution: OPAQUE,
  preferredDuringSchedulingIgnoredDuringExecution: openStruct({ weight: between(1, 100) }),
});

const STRATEGY = openStruct<Strategy>(
  {
    blueGreen: openStruct({ activeMetadata: POD_METADATA, antiAffinity: ANTI_AFFINITY }),
    canary: openStruct({
      maxSurge: countOrPercent(Infinity),
      maxUnavailable: countOrPercent(100),
      steps: listOf(openStruct({ setWeight: INT32 })),
      trafficRouting: openStruct({ maxTrafficWeight: INT32 }),
      dynamicStableScale: BOOLEAN,
      stableMetadata: POD_METADATA,
      antiAffinity: ANTI_AFFINITY,
    }),
  },
  ({ blueGreen, canary }, at) => {
    if (blueGreen && canary) at.refusePods('', 'must have canary or blueGreen, not both');
  },
);

export const argoRollout: KindAdapter<Rollout> = {
  role: 'replicated',
  versions: ['v1alpha1'],
  // It has fields of its own under the names of a Deployment's, so those are left out.
  shape: openStruct({
    ...ANY_OBJECT_FIELDS,
    spec: derive(
      struct({
        replicas: INT32,
        selector: inCustomResource(LABEL_SELECTOR),
        template: customTemplate([HASH_LABEL]),
        strategy: derive(STRATEGY, { others: 'drop' }),
        workloadRef: openStruct({ apiVersion: STRING, kind: STRING, name: STRING, scaleDown: STRING }),
      }),
      { others: 'drop' },
    ),
  }),
  partsOf(object, reader) {
    const { replicas, strategy = {} } = object.spec ?? {};
    const source = referredTo(object, reader)?.spec;
    const template = source?.template ?? object.spec?.template;
    const part = replicatedPart({ spec: { replicas, template, selector: object.spec?.selector ?? source?.selector } });
    const { canary, blueGreen } = strategy;
    const placed = addTerms(template?.spec ?? {}, antiAffinityOf((canary ?? blueGreen)?.antiAffinity, part));
    return [
      {
        ...part,
        template: template?.spec ? { ...template, spec: placed.spec } : part.template,
        fields: {
          ...REPLICATED_FIELDS,
          // A template in another object is changed there, where it is checked too.
          pod: source ? {} : { ...REPLICATED_FIELDS.pod, ...placed.fields },
          updateLimits: ['spec', 'strategy', 'canary'],
        },
        addedLabels: (canary?.stableMetadata ?? blueGreen?.activeMetadata)?.labels,
        revisionLabel: HASH_LABEL,
        overlapsRevisions: true,
        update: updateOf(strategy),
        siblings: 'own',
      },
    ];
  },
  isDormant(object, reader) {
    const reference = object.spec?.workloadRef;
    if (!reference || referredTo(object, reader)) return false;
    const { kind, name } = reference;
    const source =
      kind && name ? `the ${kind} ${name}, which is not in the input` : 'a workload whose kind or name is not known';
    reader.assume(['spec', 'workloadRef'], `It takes its pods from ${source}, so they are not placed.`);
    return true;
  },
  nameBehind: behindReplicaSet(HASH_LABEL),
};

function referredTo({ spec }: Rollout, reader: Reader): Controller | undefined {
  const reference = spec?.workloadRef;
  if (!reference || !['Deployment.apps', 'ReplicaSet.apps'].includes(groupKindOf(reference))) return undefined;
  return reader.objectsOf<Controller>(groupKindOf(reference)).find(({ metadata }) => metadata?.name === reference.name);
}

function updateOf({ canary, blueGreen }: Strategy): Update {
  if (blueGreen) return { style: 'staged', strategyName: 'a blue-green update', stagesFor: bothSetsAtOnce };
  if (!canary) return { style: 'unknown' };
  const { maxSurge = DEFAULT_UPDATE_LIMIT, maxUnavailable = DEFAULT_UPDATE_LIMIT, trafficRouting } = canary;
  if (!trafficRouting) {
    return { style: 'rolling', maxSurge, maxUnavailable, stepWithSurge: (replicas) => stepWithSurge(canary, replicas) };
  }
  // Traffic routing overrides the limits, and keeps the stable pods to the end unless it is told to shrink them.
  return {
    style: 'staged',
    strategyName: 'a canary with traffic routing',
    stagesFor: canary.dynamicStableScale ? (replicas) => stagesByWeight(canary, replicas) : bothSetsAtOnce,
  };
}

/** With no router, pods stand for weight. The controller runs one more if that brings their share closer to a step's. */
function stepWithSurge({ steps = [] }: Canary, replicas: number): string | undefined {
  const errorAmong = (total: number, weight: number): number => {
    const exact = (replicas * weight) / 100;
    const isTie = ((total * weight) / 100) % 1 === 0.5;
    const counts = [Math.ceil(exact), ...(isTie ? [] : [Math.floor(exact)])].filter(
      (count) => count > 0 && count < total,
    );
    return Math.min(...counts.map((count) => Math.abs((count * 100) / total - weight)));
  };
  const weight = steps
    .flatMap(({ setWeight = 0 }) => (setWeight > 0 && setWeight < 100 ? [setWeight] : []))
    .find((each) => errorAmong(replicas + 1, each) < errorAmong(replicas, each));
  return weight === undefined ? undefined : `setWeight ${weight}, which takes ${replicas + 1} pods`;
}

function stagesByWeight({ steps = [], trafficRouting }: Canary, replicas: number): Stage[] {
  const whole = trafficRouting?.maxTrafficWeight || 100;
  const share = (weight: number) => Math.min(replicas, Math.max(0, Math.ceil((replicas * weight) / whole)));
  const weights = [...steps.flatMap(({ setWeight }) => setWeight || []), whole];
  return weights.map((weight) => ({ fresh: share(weight), old: share(whole - weight) }));
}

/** The controller keeps an update's pods off the nodes of the stable revision, which is the only other one. */
function antiAffinityOf(antiAffinity: AntiAffinity | undefined, { selector, template }: Part): OwnTerm[] {
  const preferred = antiAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  if (!preferred && !antiAffinity?.requiredDuringSchedulingIgnoredDuringExecution) return [];
  const own = selector ?? { matchLabels: template.metadata?.labels };
  const matchExpressions = [...(own.matchExpressions ?? []), { key: HASH_LABEL, operator: 'Exists' }];
  const term = {
    topologyKey: HOSTNAME_LABEL,
    labelSelector: { ...own, matchExpressions },
    mismatchLabelKeys: [HASH_LABEL],
  };
  return [{ side: 'podAntiAffinity', term, weight: preferred && (preferred.weight ?? 1) }];
}
