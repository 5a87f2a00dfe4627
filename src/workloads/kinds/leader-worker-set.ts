/** LeaderWorkerSet, as of v0.10: groups of one leader and its workers. */

import { statefulLabels } from './stateful-set';
import { atLeast, COUNT, countOrPercent } from '../../kube/api-server/schema/common';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { inCustomResource, openStruct, required } from '../../kube/api-server/shape';
import { CONTROLLER_REVISION_LABEL, own } from '../../kube/labels';
import { scaled } from '../../kube/percent';
import { KubeObject, LabelSelector, PersistentVolumeClaim, PodTemplateSpec, UpdateStrategy } from '../../kube/types';
import { KindAdapter, Part, Update } from '../adapter';
import { addTerms, exclusiveTerms, withLabels } from '../operator-pods';
import { CLAIM_TEMPLATES, resourceWith } from '../operator-shapes';

interface LeaderWorkerSet extends KubeObject {
  readonly spec?: {
    readonly replicas?: number;
    readonly rolloutStrategy?: { readonly rollingUpdateConfiguration?: UpdateStrategy['rollingUpdate'] };
    readonly leaderWorkerTemplate?: {
      readonly size?: number;
      readonly leaderTemplate?: PodTemplateSpec;
      readonly workerTemplate?: PodTemplateSpec;
      readonly volumeClaimTemplates?: readonly PersistentVolumeClaim[];
    };
  };
}

/** The members of each group that come from one template. Member 0 is the leader. */
interface Members {
  readonly field: 'leaderTemplate' | 'workerTemplate';
  readonly first: number;
  readonly count: number;
}

const PREFIX = 'leaderworkerset.sigs.k8s.io';
const NAME_LABEL = `${PREFIX}/name`;
const GROUP_INDEX_LABEL = `${PREFIX}/group-index`;
const GROUP_KEY_LABEL = `${PREFIX}/group-key`;
const WORKER_INDEX_LABEL = `${PREFIX}/worker-index`;
const REVISION_LABEL = `${PREFIX}/template-revision-hash`;
const EXCLUSIVE_ANNOTATION = `${PREFIX}/exclusive-topology`;
const SUBGROUP_ANNOTATION = `${PREFIX}/subgroup-exclusive-topology`;

const TEMPLATE = customTemplate([GROUP_INDEX_LABEL, GROUP_KEY_LABEL, REVISION_LABEL, CONTROLLER_REVISION_LABEL]);
const TEMPLATES_PATH = ['spec', 'leaderWorkerTemplate'];

export const leaderWorkerSet: KindAdapter<LeaderWorkerSet> = {
  role: 'replicated',
  keepsSecurityContext: true,
  versions: ['v1'],
  shape: resourceWith({
    replicas: COUNT,
    rolloutStrategy: openStruct({
      rollingUpdateConfiguration: openStruct({
        maxSurge: countOrPercent(100),
        maxUnavailable: countOrPercent(100),
        partition: COUNT,
      }),
    }),
    leaderWorkerTemplate: required(
      openStruct({
        size: atLeast(1),
        leaderTemplate: TEMPLATE,
        workerTemplate: required(TEMPLATE),
        volumeClaimTemplates: inCustomResource(CLAIM_TEMPLATES),
      }),
    ),
  }),
  partsOf(object, reader) {
    if (own(object.metadata?.annotations, SUBGROUP_ANNOTATION)) {
      reader.assume(['metadata', 'annotations', SUBGROUP_ANNOTATION], 'The placement of subgroups is not modelled.');
    }
    const { size = 1, leaderTemplate } = object.spec?.leaderWorkerTemplate ?? {};
    const count = Math.max(1, size);
    if (!leaderTemplate) return [partOf(object, { field: 'workerTemplate', first: 0, count })];
    const leaders = partOf(object, { field: 'leaderTemplate', first: 0, count: 1 });
    if (count === 1) return [leaders];
    return [
      { ...leaders, name: 'leader' },
      { ...partOf(object, { field: 'workerTemplate', first: 1, count: count - 1 }), name: 'worker' },
    ];
  },
};

function partOf({ metadata, spec = {} }: LeaderWorkerSet, members: Members): Part {
  const { field, first, count } = members;
  const name = metadata?.name ?? '';
  const groups = spec.replicas ?? 1;
  const written = spec.leaderWorkerTemplate?.[field] ?? {};
  const topologyKey = own(metadata?.annotations, EXCLUSIVE_ANNOTATION);
  const placed = addTerms(written.spec ?? {}, topologyKey ? exclusiveTerms(GROUP_KEY_LABEL, { topologyKey }) : []);
  const labels = { [NAME_LABEL]: name, ...(field === 'leaderTemplate' && { [WORKER_INDEX_LABEL]: '0' }) };
  const notLeaders = [{ key: WORKER_INDEX_LABEL, operator: 'NotIn', values: ['0'] }];
  const selector: LabelSelector = { matchLabels: labels, ...(first > 0 && { matchExpressions: notLeaders }) };
  const groupOf = (ordinal: number) => Math.floor(ordinal / Math.max(1, count));
  const memberOf = (ordinal: number) => first + (ordinal % Math.max(1, count));
  const update = updateOf(spec.rolloutStrategy?.rollingUpdateConfiguration, groups, count);
  const podName = (ordinal: number) => `${name}-${groupOf(ordinal)}${memberOf(ordinal) ? `-${memberOf(ordinal)}` : ''}`;
  return {
    role: 'replicated',
    replicas: groups * count,
    podsPerReplica: count,
    template: withLabels({ ...written, spec: written.spec && placed.spec }, labels),
    fields: {
      pod: { '': [...TEMPLATES_PATH, field], ...placed.fields },
      replicas: count === 1 ? ['spec', 'replicas'] : undefined,
      claimTemplates: [...TEMPLATES_PATH, 'volumeClaimTemplates'],
      updateLimits: update.style === 'staged' ? ['spec', 'rolloutStrategy', 'rollingUpdateConfiguration'] : undefined,
    },
    selector,
    revisionLabel: REVISION_LABEL,
    update,
    hasStableIdentity: true,
    claimTemplates: spec.leaderWorkerTemplate?.volumeClaimTemplates,
    podName,
    podLabels: (ordinal) => ({
      // The leaders are one StatefulSet, and each group's workers another.
      ...statefulLabels(podName(ordinal), memberOf(ordinal) || groupOf(ordinal)),
      [GROUP_INDEX_LABEL]: `${groupOf(ordinal)}`,
      // All that matters of this hash is which pods share it.
      [GROUP_KEY_LABEL]: `${name}.${groupOf(ordinal)}`,
      [WORKER_INDEX_LABEL]: `${memberOf(ordinal)}`,
    }),
  };
}

/** Groups are replaced in place. An update that adds spare ones waits for them, even where it may take others down. */
function updateOf(limits: UpdateStrategy['rollingUpdate'], groups: number, podsEach: number): Update {
  const { maxSurge = 0, maxUnavailable = 1, partition = 0 } = limits ?? {};
  const surge = scaled(maxSurge, groups, Math.ceil);
  const spare = surge < groups ? surge : groups - scaled(maxUnavailable, groups, Math.floor);
  if (spare <= 0 || partition >= groups) return { style: 'one-by-one', partition: partition * podsEach };
  return {
    style: 'staged',
    strategyName: `maxSurge ${maxSurge}`,
    stagesFor: (replicas) => [{ fresh: spare * podsEach, old: replicas }],
  };
}
