/** KEDA's ScaledJob, as of v2.20. */

import { jobPart } from './job';
import { COUNT } from '../../kube/api-server/schema/common';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { BOOLEAN, openStruct, required, STRING } from '../../kube/api-server/shape';
import { ControllerSpec } from '../../kube/types';
import { KindAdapter } from '../adapter';
import { withLabels } from '../operator-pods';
import { Resource, resourceWith } from '../operator-shapes';
import { isPausedByKeda } from '../scale-ranges';

interface ScaledJobSpec {
  readonly jobTargetRef?: ControllerSpec;
  readonly minReplicaCount?: number;
  readonly maxReplicaCount?: number;
}

export const scaledJob: KindAdapter<Resource<ScaledJobSpec>> = {
  role: 'batch',
  keepsSecurityContext: true,
  versions: ['v1alpha1'],
  shape: resourceWith({
    jobTargetRef: required(
      openStruct({
        template: required(customTemplate([])),
        parallelism: COUNT,
        completions: COUNT,
        completionMode: STRING,
        suspend: BOOLEAN,
      }),
    ),
    minReplicaCount: COUNT,
    maxReplicaCount: COUNT,
  }),
  partsOf({ metadata, spec: { jobTargetRef = {}, minReplicaCount = 0, maxReplicaCount = Infinity } = {} }) {
    const name = metadata?.name ?? '';
    const identity = { 'scaledjob.keda.sh/name': name };
    const part = jobPart(name, jobTargetRef, ['spec', 'jobTargetRef']);
    // Jobs beyond the minimum come with events, and may queue.
    const jobs = isPausedByKeda(metadata) ? 0 : Math.min(Math.max(1, minReplicaCount), maxReplicaCount);
    return [
      {
        ...part,
        replicas: jobs * part.replicas,
        template: withLabels(part.template, identity),
        selector: { matchLabels: identity },
        fields: jobs === 1 ? part.fields : { pod: part.fields.pod },
      },
    ];
  },
};
