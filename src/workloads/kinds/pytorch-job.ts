/** Kubeflow's PyTorchJob, as of the training operator v1.9. */

import { COUNT } from '../../kube/api-server/schema/common';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { BOOLEAN, openStruct, required, struct } from '../../kube/api-server/shape';
import { PodTemplateSpec } from '../../kube/types';
import { KindAdapter, Part } from '../adapter';
import { mergeContainers, withLabels } from '../operator-pods';
import { Resource, resourceWith } from '../operator-shapes';

interface JobSpec {
  readonly pytorchReplicaSpecs?: Readonly<
    Record<string, { readonly replicas?: number; readonly template?: PodTemplateSpec }>
  >;
  readonly elasticPolicy?: { readonly minReplicas?: number; readonly maxReplicas?: number };
  readonly runPolicy?: { readonly suspend?: boolean };
}

const PREFIX = 'training.kubeflow.org';
const REPLICA_SPEC = openStruct({ replicas: COUNT, template: required(customTemplate([])) });
/** The operator reads these in any case. */
const REPLICA_TYPES = ['Master', 'Worker'].flatMap((type) => [type, type.toLowerCase(), type.toUpperCase()]);

const WAIT_FOR_MASTER = {
  name: 'init-pytorch',
  resources: { requests: { cpu: '50m', memory: '10Mi' }, limits: { cpu: '100m', memory: '20Mi' } },
};

export const pytorchJob: KindAdapter<Resource<JobSpec>> = {
  role: 'batch',
  keepsSecurityContext: true,
  versions: ['v1'],
  shape: resourceWith({
    pytorchReplicaSpecs: required(struct(Object.fromEntries(REPLICA_TYPES.map((type) => [type, REPLICA_SPEC])))),
    elasticPolicy: openStruct({ minReplicas: COUNT, maxReplicas: COUNT }),
    runPolicy: openStruct({ suspend: BOOLEAN }),
  }),
  partsOf({ metadata, spec: { pytorchReplicaSpecs = {}, elasticPolicy, runPolicy } = {} }) {
    const name = metadata?.name ?? '';
    const hasMaster = Object.keys(pytorchReplicaSpecs).some((key) => key.toLowerCase() === 'master');
    return Object.entries(pytorchReplicaSpecs).map(([key, { replicas = 1, template = {} }]): Part => {
      const type = key.toLowerCase();
      const path = ['spec', 'pytorchReplicaSpecs', key];
      const identity = { [`${PREFIX}/job-name`]: name, [`${PREFIX}/replica-type`]: type };
      const waits = type === 'worker' && hasMaster ? [{ container: WAIT_FOR_MASTER }] : [];
      const init = mergeContainers('initContainers', template.spec?.initContainers, waits);
      // An elastic job trains as soon as its fewest workers run.
      const fewest = (type === 'worker' && elasticPolicy?.minReplicas) || Infinity;
      return {
        name: type,
        role: 'batch',
        replicas: runPolicy?.suspend ? 0 : Math.min(replicas, fewest),
        landsWhole: true,
        template: withLabels(
          { ...template, spec: template.spec && { ...template.spec, initContainers: init.containers } },
          { ...identity, [`${PREFIX}/operator-name`]: 'pytorchjob-controller' },
        ),
        fields: {
          pod: { '': [...path, 'template'], ...init.fields },
          replicas: fewest < replicas ? ['spec', 'elasticPolicy', 'minReplicas'] : [...path, 'replicas'],
        },
        selector: { matchLabels: identity },
        podName: (ordinal) => `${name}-${type}-${ordinal}`,
        podLabels: (ordinal) => ({
          [`${PREFIX}/replica-index`]: `${ordinal}`,
          ...((hasMaster ? type === 'master' : ordinal === 0) && { [`${PREFIX}/job-role`]: 'master' }),
        }),
      };
    });
  },
};
