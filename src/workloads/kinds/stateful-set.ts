import { CONTROLLER_REVISION_LABEL } from '../../kube/labels';
import { Controller, Labels, UpdateStrategy } from '../../kube/types';
import { KindAdapter, Part, Update } from '../adapter';
import { FieldMap } from '../field-map';
import { REPLICATED_FIELDS, replicatedPart } from '../parts';

const FIELDS: FieldMap = { ...REPLICATED_FIELDS, claimTemplates: ['spec', 'volumeClaimTemplates'] };

export const statefulSet: KindAdapter<Controller> = {
  role: 'replicated',
  partsOf: (object) => [statefulPart(object)],
};

/** The pods of a StatefulSet, which may be one that an operator makes. */
export function statefulPart(object: Controller): Part {
  const { selector, updateStrategy, podManagementPolicy, ordinals, volumeClaimTemplates } = object.spec ?? {};
  const indexOf = (ordinal: number) => (ordinals?.start ?? 0) + ordinal;
  const podName = (ordinal: number) =>
    `${object.metadata?.name || object.metadata?.generateName || ''}-${indexOf(ordinal)}`;
  return {
    ...replicatedPart(object),
    fields: FIELDS,
    revisionLabel: CONTROLLER_REVISION_LABEL,
    update: updateOf(updateStrategy),
    siblings: selector,
    hasStableIdentity: true,
    startsInOrder: podManagementPolicy !== 'Parallel',
    claimTemplates: volumeClaimTemplates,
    podName,
    podLabels: (ordinal) => statefulLabels(podName(ordinal), indexOf(ordinal)),
  };
}

function updateOf({ type, rollingUpdate }: UpdateStrategy = {}): Update | undefined {
  if (type === 'OnDelete') return undefined;
  const maxUnavailable = type === 'Recreate' ? '100%' : rollingUpdate?.maxUnavailable;
  return { style: 'one-by-one', partition: rollingUpdate?.partition ?? 0, maxUnavailable };
}

export function statefulLabels(podName: string, index: number): Labels {
  return { 'statefulset.kubernetes.io/pod-name': podName, 'apps.kubernetes.io/pod-index': `${index}` };
}
