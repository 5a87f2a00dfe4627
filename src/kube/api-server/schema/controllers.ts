/** The controllers that keep pods running. */

import { COUNT, DNS_LABEL, hasEntries, LABELS } from './common';
import { METADATA_FIELDS, namespacedObject, STATUS, TEMPLATE_METADATA, TYPE_FIELDS } from './metadata';
import { checkCreation, checkTemplateSpec, FullPodSpec, POD_SPEC, POD_TEMPLATE } from './pod';
import { LABEL_SELECTOR } from './selectors';
import { DAEMON_SET_STRATEGY, DEPLOYMENT_STRATEGY, STATEFUL_SET_STRATEGY } from './strategies';
import { CLAIM_SPEC } from './volumes';
import { CONTROLLER_REVISION_LABEL, formatLabels, REVISION_LABEL } from '../../labels';
import { dnsLabelProblem } from '../../names';
import { SINCE } from '../../releases';
import { formatSelector, selects } from '../../selectors';
import { Controller, ControllerSpec, Labels, LabelSelector, PersistentVolumeClaim, PodTemplateSpec } from '../../types';
import {
  BOOLEAN,
  Fields,
  INT32,
  listOf,
  mapOf,
  NEVER,
  oneOf,
  OPAQUE,
  required,
  Shape,
  STRING,
  struct,
  versioned,
} from '../shape';
import { inPods, Rule, Site, within } from '../site';

export function checkSelectsTemplate(selector: LabelSelector, template: PodTemplateSpec, at: Site): void {
  const labels = template.metadata?.labels ?? {};
  if (!selects(selector, labels)) {
    at.refuse(
      'template.metadata.labels',
      `must match the selector, ${formatSelector(selector)}, but are ${formatLabels(labels) || 'empty'}`,
    );
  }
}

function checkLongRunning({ restartPolicy, activeDeadlineSeconds }: FullPodSpec, at: Site): void {
  if (restartPolicy && restartPolicy !== 'Always') {
    at.refuse(
      'template.spec.restartPolicy',
      `"${restartPolicy}" is not allowed: must be Always; for pods that finish, use a Job`,
    );
  }
  if (activeDeadlineSeconds !== undefined) {
    at.refuse('template.spec.activeDeadlineSeconds', 'is allowed only in a Job or a Pod');
  }
}

/** A StatefulSet's claim template takes the place of a volume with its name. */
function excuseReplacedVolumes(
  { volumes }: FullPodSpec,
  claimTemplates: readonly PersistentVolumeClaim[],
  at: Site,
): void {
  volumes?.forEach(({ name }, index) => {
    if (name && claimTemplates.some(({ metadata }) => metadata?.name === name)) {
      at.excuse(`template.spec.volumes[${index}]`);
    }
  });
}

/** `addedKeys` are the labels that the controller adds to its pods. */
function controllerRule(addedKeys: readonly string[], validatedFrom = 0): Rule<ControllerSpec> {
  return ({ selector, template, volumeClaimTemplates }, at) => {
    if (selector && !hasEntries(selector.matchLabels) && !selector.matchExpressions?.length) {
      at.refuse('selector', 'must name at least one label');
    }
    if (selector && template) checkSelectsTemplate(selector, template, at);
    if (!template?.spec) return;
    if (volumeClaimTemplates) excuseReplacedVolumes(template.spec, volumeClaimTemplates, at);
    checkLongRunning(template.spec, at);
    checkTemplateSpec(
      template.spec,
      (at.minor < validatedFrom ? inPods : within)(at, 'template.spec'),
      volumeClaimTemplates,
    );
    checkCreation(template, addedKeys, inPods(at, 'template.spec'));
  };
}

const SHARED_FIELDS: Fields = {
  selector: required(LABEL_SELECTOR),
  template: required(POD_TEMPLATE),
  minReadySeconds: COUNT,
};

function controller<T>(fields: Fields, rule: Rule<T>): Shape {
  return namespacedObject({ spec: required(struct({ ...SHARED_FIELDS, ...fields }, rule)), ...STATUS });
}

const checkReplicaSet = controllerRule([]);
const checkDeploymentPods = controllerRule([REVISION_LABEL]);

export const REPLICA_SET = controller({ replicas: COUNT }, checkReplicaSet);

export const DEPLOYMENT = controller<ControllerSpec & { minReadySeconds?: number; progressDeadlineSeconds?: number }>(
  {
    replicas: COUNT,
    strategy: DEPLOYMENT_STRATEGY,
    paused: BOOLEAN,
    revisionHistoryLimit: COUNT,
    progressDeadlineSeconds: COUNT,
  },
  (spec, at) => {
    const { minReadySeconds = 0, progressDeadlineSeconds = 600 } = spec;
    if (progressDeadlineSeconds <= minReadySeconds) {
      at.refuse(
        'progressDeadlineSeconds',
        `${progressDeadlineSeconds} is not allowed: must be more than minReadySeconds, ${minReadySeconds}`,
      );
    }
    checkDeploymentPods(spec, at);
  },
);

export const DAEMON_SET = controller(
  { updateStrategy: DAEMON_SET_STRATEGY, revisionHistoryLimit: COUNT },
  controllerRule([CONTROLLER_REVISION_LABEL, 'pod-template-generation']),
);

type ReplicationSpec = Omit<ControllerSpec, 'selector'> & { readonly selector?: Labels };

function withLabelSelector(spec: ReplicationSpec): ControllerSpec {
  const matchLabels = hasEntries(spec.selector) ? spec.selector : spec.template?.metadata?.labels;
  return { ...spec, selector: { matchLabels: matchLabels ?? {} } };
}

export const REPLICATION_CONTROLLER = controller<ReplicationSpec>(
  { replicas: COUNT, selector: mapOf(STRING) },
  (spec, at) => checkReplicaSet(withLabelSelector(spec), at),
);

/** Gives a ReplicationController the selector that the others have; it defaults to the template's labels. */
export function asReplicaSet(object: Controller): Controller {
  return object.spec ? { ...object, spec: withLabelSelector(object.spec as ReplicationSpec) } : object;
}

/**
 * Its pods get a label of at most 63 characters: the name, a dash and a hash, which has 8 to 10 in all but one case in
 * 400.
 */
const LONGEST_STATEFUL_SET_NAME = 54;

const STATEFUL_POD_LABELS = [
  CONTROLLER_REVISION_LABEL,
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
];

const CLAIM_TEMPLATE = struct({
  ...TYPE_FIELDS,
  // The name becomes a volume's. The labels are first validated in a claim.
  metadata: required(
    struct({ ...METADATA_FIELDS, name: required(DNS_LABEL), labels: versioned(LABELS, { validatedFrom: NEVER }) }),
  ),
  spec: required(CLAIM_SPEC),
  ...STATUS,
});

export const STATEFUL_SET = namespacedObject<Controller>(
  {
    spec: required(
      struct(
        {
          ...SHARED_FIELDS,
          template: required(
            struct({
              metadata: TEMPLATE_METADATA,
              spec: versioned(required(POD_SPEC), { validatedFrom: SINCE.validatesStatefulSetPods }),
            }),
          ),
          replicas: COUNT,
          serviceName: versioned(DNS_LABEL, { validatedFrom: SINCE.validatesStatefulSetServiceName }),
          updateStrategy: STATEFUL_SET_STRATEGY,
          podManagementPolicy: oneOf('OrderedReady', 'Parallel', ''),
          ordinals: struct({ start: COUNT }),
          volumeClaimTemplates: versioned(listOf(CLAIM_TEMPLATE), { validatedFrom: SINCE.validatesStatefulSetPods }),
          revisionHistoryLimit: INT32,
          persistentVolumeClaimRetentionPolicy: OPAQUE,
        },
        controllerRule(STATEFUL_POD_LABELS, SINCE.validatesStatefulSetPods),
      ),
    ),
    ...STATUS,
  },
  ({ metadata }, at) => {
    const length = metadata?.name?.length ?? 0;
    if (length > LONGEST_STATEFUL_SET_NAME) {
      at.refusePods(
        'metadata.name',
        `${length} characters leave no room for the hash in its pods' controller-revision-hash label: use at most 52`,
      );
    }
  },
  dnsLabelProblem,
);
