import type { Rollout } from './argo-rollout';
import { behindReplicaSet } from './replica-set';
import { memo } from '../../kube/collections';
import { REVISION_LABEL } from '../../kube/labels';
import { FieldPath } from '../../kube/objects';
import { Controller, ControllerSpec } from '../../kube/types';
import { KindAdapter, Part, Reader, Update } from '../adapter';
import { FieldMap } from '../field-map';
import { REPLICATED_FIELDS, replicatedPart } from '../parts';

/** The default of both `maxSurge` and `maxUnavailable`. */
export const DEFAULT_UPDATE_LIMIT = '25%';

const RECREATE: Update = { style: 'rolling', strategyName: 'Recreate', maxSurge: 0, maxUnavailable: '100%' };

const STRATEGY: FieldPath = ['spec', 'strategy'];
const rollingFields = new WeakMap<FieldPath, FieldMap>();

export const deployment: KindAdapter<Controller> = {
  role: 'replicated',
  partsOf: ({ spec }) => [deploymentPart(spec, STRATEGY)],
  isDormant: isOnlyTemplate,
  nameBehind: behindReplicaSet(REVISION_LABEL),
};

/** The pods of a Deployment, which may be one that an operator makes. */
export function deploymentPart(spec: ControllerSpec | undefined, strategyPath: FieldPath): Part {
  const recreates = spec?.strategy?.type === 'Recreate';
  const { maxSurge = DEFAULT_UPDATE_LIMIT, maxUnavailable = DEFAULT_UPDATE_LIMIT } =
    spec?.strategy?.rollingUpdate ?? {};
  const { role, replicas, template, selector } = replicatedPart({ spec });
  return {
    role,
    replicas,
    template,
    selector,
    fields: recreates ? REPLICATED_FIELDS : memo(rollingFields, strategyPath, () => rollingFieldsAt(strategyPath)),
    revisionLabel: REVISION_LABEL,
    overlapsRevisions: true,
    update: recreates ? RECREATE : { style: 'rolling', maxSurge, maxUnavailable },
    // The scheduler goes by the ReplicaSet's selector, which includes the revision.
    siblings: 'own',
  };
}

function rollingFieldsAt(strategyPath: FieldPath): FieldMap {
  return {
    ...REPLICATED_FIELDS,
    updateLimits: [...strategyPath, 'rollingUpdate'],
    recreate: { path: strategyPath, value: { type: 'Recreate' } },
  };
}

/** One that an Argo Rollout takes its template from runs no pods, once its author or the Rollout scales it to zero. */
function isOnlyTemplate({ metadata, spec: own }: Controller, reader: Reader): boolean {
  return reader.objectsOf<Rollout>('Rollout.argoproj.io').some(({ spec }) => {
    const { kind, name, scaleDown = '' } = spec?.workloadRef ?? {};
    const isScaledDown = own?.replicas === 0 || ['onsuccess', 'progressively'].includes(scaleDown);
    return kind === 'Deployment' && name === metadata?.name && isScaledDown;
  });
}
