/** What governs how many of a workload's pods run: disruption budgets and autoscalers. */

import { atLeast, countOrPercent, textWith } from './common';
import { ANY_OBJECT_FIELDS, namespacedObject, STATUS } from './metadata';
import { LABEL_SELECTOR } from './selectors';
import { own } from '../../labels';
import { SINCE } from '../../releases';
import { Autoscaler, PodDisruptionBudget } from '../../types';
import { Fields, INT32, listOf, oneOf, opaque, openStruct, required, Shape, STRING, struct, widenedBy } from '../shape';
import { quote } from '../wording';

function pathSegmentProblem(name: string): string | undefined {
  return /^\.\.?$|[/%]/.test(name) ? "must not be '.' or '..', nor hold '/' or '%'" : undefined;
}

export const POD_DISRUPTION_BUDGET = namespacedObject(
  {
    spec: struct<NonNullable<PodDisruptionBudget['spec']>>(
      {
        selector: LABEL_SELECTOR,
        minAvailable: countOrPercent(100),
        maxUnavailable: countOrPercent(100),
        unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
      },
      ({ minAvailable, maxUnavailable }, at) => {
        if (minAvailable !== undefined && maxUnavailable !== undefined) {
          at.refuse('maxUnavailable', 'is not allowed beside minAvailable: keep one');
        }
      },
    ),
    ...STATUS,
  },
  undefined,
  pathSegmentProblem,
);

const SCALE_TARGET = struct<{ apiVersion?: string; kind?: string }>(
  {
    apiVersion: STRING,
    kind: required(textWith(pathSegmentProblem)),
    name: required(textWith(pathSegmentProblem)),
  },
  ({ apiVersion = '', kind }, at) => {
    const isLegal =
      /^[^/]+\/[^/]*$/.test(apiVersion) || (kind === 'ReplicationController' && !apiVersion.includes('/'));
    if (!isLegal && at.minor >= SINCE.validatesScaleTargetGroup) {
      at.refuse(
        'apiVersion',
        `must be the target's group and version, such as "apps/v1", not ${apiVersion ? quote(apiVersion) : 'empty'}`,
      );
    }
  },
);

/** These go on being measured while no pod runs. */
const METRICS_WITHOUT_PODS: readonly unknown[] = ['Object', 'External'];

function autoscaler(metricFields: Fields): Shape {
  const spec = struct<NonNullable<Autoscaler['spec']> & { readonly metrics?: readonly { readonly type?: string }[] }>(
    {
      scaleTargetRef: required(SCALE_TARGET),
      minReplicas: widenedBy('HPAScaleToZero', [0], atLeast(1)),
      maxReplicas: required(atLeast(1)),
      ...metricFields,
    },
    ({ minReplicas = 1, maxReplicas = Infinity, metrics = [] }, at) => {
      if (minReplicas === 0 && !metrics.some(({ type }) => METRICS_WITHOUT_PODS.includes(type))) {
        at.refuse(
          'minReplicas',
          '0 needs an Object or External metric in autoscaling/v2, since no other is measured without pods',
        );
      }
      if (maxReplicas < minReplicas) {
        at.refuse('maxReplicas', `${maxReplicas} is less than minReplicas, ${minReplicas}`);
      }
    },
  );
  return namespacedObject({ spec: required(spec), ...STATUS });
}

export const AUTOSCALER_V1 = autoscaler(opaque('targetCPUUtilizationPercentage'));
export const AUTOSCALER_V2 = autoscaler({ metrics: listOf(openStruct({ type: STRING })), ...opaque('behavior') });

export const KEDA_PAUSED_REPLICAS = 'autoscaling.keda.sh/paused-replicas';

/** KEDA's. It shares a type with the HorizontalPodAutoscaler, so that one's fields are made safe too. */
export const SCALED_OBJECT = openStruct<Autoscaler>(
  {
    ...ANY_OBJECT_FIELDS,
    spec: openStruct({
      scaleTargetRef: openStruct({ kind: STRING, name: STRING }),
      minReplicaCount: INT32,
      maxReplicaCount: INT32,
      minReplicas: INT32,
      maxReplicas: INT32,
    }),
  },
  ({ metadata }, at) => {
    const held = own(metadata?.annotations, KEDA_PAUSED_REPLICAS);
    if (held !== undefined && !/^\+?\d+$/.test(held)) {
      at.refuse(`metadata.annotations[${KEDA_PAUSED_REPLICAS}]`, `${quote(held)} is not a number of replicas`);
    }
  },
);
