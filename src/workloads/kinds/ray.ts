/** The kinds of KubeRay, as of v1.8. */

import { jobPart } from './job';
import { COUNT, LABELS } from '../../kube/api-server/schema/common';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { CONTAINER_REQUIREMENTS } from '../../kube/api-server/schema/resources';
import {
  BOOLEAN,
  Fields,
  inCustomResource,
  listOf,
  mapOf,
  oneOf,
  openStruct,
  required,
  STRING,
} from '../../kube/api-server/shape';
import { FieldPath } from '../../kube/objects';
import { Container, Labels, PodTemplateSpec, ResourceRequirements } from '../../kube/types';
import { KindAdapter, Part, Update } from '../adapter';
import { fixedContainer, mergeContainers, OwnContainer, withLabels } from '../operator-pods';
import { Resource, resourceWith } from '../operator-shapes';
import { bothSetsAtOnce } from '../parts';

interface Group {
  readonly template?: PodTemplateSpec;
  readonly labels?: Labels;
}

interface WorkerGroup extends Group {
  readonly groupName?: string;
  readonly replicas?: number;
  readonly minReplicas?: number;
  readonly maxReplicas?: number;
  readonly numOfHosts?: number;
  readonly suspend?: boolean;
}

interface ClusterSpec {
  readonly headGroupSpec?: Group;
  readonly workerGroupSpecs?: readonly WorkerGroup[];
  readonly enableInTreeAutoscaling?: boolean;
  readonly autoscalerOptions?: { readonly resources?: ResourceRequirements };
  readonly suspend?: boolean;
}

interface JobSpec {
  readonly rayClusterSpec?: ClusterSpec;
  readonly clusterSelector?: Labels;
  readonly submissionMode?: string;
  readonly submitterPodTemplate?: PodTemplateSpec;
  readonly suspend?: boolean;
}

interface ServiceSpec {
  readonly rayClusterConfig?: ClusterSpec;
  readonly upgradeStrategy?: { readonly type?: string };
  readonly suspend?: boolean;
}

/** A Ray cluster inside some resource. */
interface Cluster {
  readonly spec: ClusterSpec;
  readonly path: FieldPath;
  /** Undefined if the operator makes one up. */
  readonly name?: string;
  readonly isSuspended?: boolean;
  readonly headSidecars?: readonly OwnContainer[];
}

const VERSIONS = ['v1', 'v1alpha1'];
/** The default of `maxReplicas`. */
const UNBOUNDED = 2 ** 31 - 1;
const CLUSTER_LABEL = 'ray.io/cluster';
const OPERATOR_LABELS = { 'app.kubernetes.io/created-by': 'kuberay-operator' };
const AUTOSCALER = fixedContainer('autoscaler', { cpu: '500m', memory: '512Mi' });
const WAIT_FOR_HEAD = fixedContainer('wait-gcs-ready', { cpu: '200m', memory: '256Mi' });
const SUBMITTER: Container = {
  name: 'ray-job-submitter',
  resources: { requests: { cpu: '500m', memory: '200Mi' }, limits: { cpu: '1', memory: '1Gi' } },
};

const TEMPLATE = customTemplate([CLUSTER_LABEL]);
const GROUP_SHAPES: Fields = { template: required(TEMPLATE), labels: inCustomResource(LABELS) };

const CLUSTER_SHAPES: Fields = {
  headGroupSpec: required(openStruct(GROUP_SHAPES)),
  workerGroupSpecs: listOf(
    openStruct({
      ...GROUP_SHAPES,
      groupName: required(STRING),
      replicas: COUNT,
      minReplicas: COUNT,
      maxReplicas: COUNT,
      numOfHosts: COUNT,
      suspend: BOOLEAN,
    }),
  ),
  enableInTreeAutoscaling: BOOLEAN,
  autoscalerOptions: openStruct({ resources: inCustomResource(CONTAINER_REQUIREMENTS) }),
  suspend: BOOLEAN,
};

export const rayCluster: KindAdapter<Resource<ClusterSpec>> = {
  role: 'replicated',
  keepsSecurityContext: true,
  versions: VERSIONS,
  shape: resourceWith(CLUSTER_SHAPES),
  partsOf: ({ metadata, spec = {} }) => clusterParts({ spec, path: ['spec'], name: metadata?.name ?? '' }),
};

export const rayJob: KindAdapter<Resource<JobSpec>> = {
  role: 'batch',
  keepsSecurityContext: true,
  versions: VERSIONS,
  shape: resourceWith<JobSpec>(
    {
      rayClusterSpec: openStruct(CLUSTER_SHAPES),
      clusterSelector: mapOf(STRING),
      submissionMode: oneOf('K8sJobMode', 'HTTPMode', 'InteractiveMode', 'SidecarMode'),
      submitterPodTemplate: TEMPLATE,
      suspend: BOOLEAN,
    },
    ({ rayClusterSpec, clusterSelector }, at) => {
      if (!rayClusterSpec && !clusterSelector) at.refusePods('rayClusterSpec', 'is required without clusterSelector');
    },
  ),
  partsOf({ metadata, spec = {} }) {
    const { rayClusterSpec, clusterSelector = {}, submissionMode = 'K8sJobMode', suspend } = spec;
    const name = metadata?.name ?? '';
    const cluster =
      rayClusterSpec && Object.keys(clusterSelector).length === 0
        ? clusterParts({
            spec: rayClusterSpec,
            path: ['spec', 'rayClusterSpec'],
            isSuspended: suspend,
            headSidecars: submissionMode === 'SidecarMode' ? [{ container: SUBMITTER }] : [],
          })
        : [];
    const parts = [
      ...cluster.map((part) => ({ ...part, addedLabels: { [CLUSTER_LABEL]: `${name}.cluster` } })),
      ...(submissionMode === 'K8sJobMode' ? [submitterPart(name, spec)] : []),
    ];
    // The job is submitted only once all the cluster's pods run.
    return parts.map((part) => ({ ...part, role: 'batch', landsWhole: true, maxReplicas: undefined }));
  },
};

export const rayService: KindAdapter<Resource<ServiceSpec>> = {
  role: 'replicated',
  keepsSecurityContext: true,
  versions: VERSIONS,
  shape: resourceWith({
    rayClusterConfig: required(openStruct(CLUSTER_SHAPES)),
    upgradeStrategy: openStruct({ type: STRING }),
    suspend: BOOLEAN,
  }),
  partsOf({ spec: { rayClusterConfig = {}, upgradeStrategy, suspend } = {} }) {
    const parts = clusterParts({ spec: rayClusterConfig, path: ['spec', 'rayClusterConfig'], isSuspended: suspend });
    return parts.map((part) => ({ ...part, revisionLabel: CLUSTER_LABEL, update: upgradeOf(upgradeStrategy?.type) }));
  },
};

/** By default a whole new cluster has to serve before the old one goes. */
function upgradeOf(type = 'NewCluster'): Update | undefined {
  if (type === 'None') return undefined;
  return type === 'NewCluster'
    ? { style: 'staged', strategyName: 'the upgrade strategy NewCluster', stagesFor: bothSetsAtOnce }
    : { style: 'unknown' };
}

function clusterParts(cluster: Cluster): Part[] {
  const parts = [headPart(cluster), ...(cluster.spec.workerGroupSpecs ?? []).map((_, at) => workerPart(cluster, at))];
  return cluster.isSuspended || cluster.spec.suspend
    ? parts.map((part) => ({ ...part, replicas: 0, maxReplicas: undefined }))
    : parts;
}

function headPart(cluster: Cluster): Part {
  const { headGroupSpec = {}, workerGroupSpecs = [], enableInTreeAutoscaling, autoscalerOptions } = cluster.spec;
  const autoscaler = {
    container: { ...AUTOSCALER, resources: autoscalerOptions?.resources ?? AUTOSCALER.resources },
    resourcesPath: [...cluster.path, 'autoscalerOptions', 'resources'],
  };
  const added = [...(cluster.headSidecars ?? []), ...(enableInTreeAutoscaling ? [autoscaler] : [])];
  const place = { type: 'head', group: 'headgroup', path: [...cluster.path, 'headGroupSpec'] };
  return {
    ...groupPart(cluster, headGroupSpec, place, 'containers', added),
    name: 'head',
    onlyDirects: workerGroupSpecs.length > 0,
  };
}

function workerPart(cluster: Cluster, at: number): Part {
  const group = cluster.spec.workerGroupSpecs![at];
  const { groupName = '', replicas = 0, minReplicas = 0, maxReplicas = UNBOUNDED, numOfHosts = 1, suspend } = group;
  const place = { type: 'worker', group: groupName, path: [...cluster.path, 'workerGroupSpecs', `${at}`] };
  const part = groupPart(cluster, group, place, 'initContainers', [{ container: WAIT_FOR_HEAD }]);
  const scales = cluster.spec.enableInTreeAutoscaling && !suspend && maxReplicas < UNBOUNDED;
  const count = replicas < minReplicas ? minReplicas : Math.min(replicas, maxReplicas);
  return {
    ...part,
    name: groupName,
    replicas: suspend ? 0 : count * numOfHosts,
    maxReplicas: scales ? maxReplicas * numOfHosts : undefined,
    fields: { ...part.fields, replicas: numOfHosts === 1 ? [...place.path, 'replicas'] : undefined },
  };
}

/** One pod of a group. The operator replaces no pod when a template changes. */
function groupPart(
  { name }: Cluster,
  { template = {}, labels }: Group,
  { type, group, path }: { type: string; group: string; path: FieldPath },
  list: 'containers' | 'initContainers',
  added: readonly OwnContainer[],
): Part {
  const written = { ...template.metadata?.labels, ...labels };
  const identity = {
    'ray.io/node-type': type,
    'ray.io/group': group,
    ...(name !== undefined && { [CLUSTER_LABEL]: name }),
  };
  const defaults = {
    ...OPERATOR_LABELS,
    'app.kubernetes.io/name': 'kuberay',
    'ray.io/is-ray-node': 'yes',
    ...(name !== undefined && { 'ray.io/identifier': `${name}-${type}` }),
  };
  const { containers, fields } = mergeContainers(list, template.spec?.[list], added);
  const spec = template.spec && { ...template.spec, [list]: containers };
  return {
    role: 'replicated',
    replicas: 1,
    template: withLabels({ ...template, spec }, { ...defaults, ...written, ...identity }),
    fields: { pod: { '': [...path, 'template'], ...fields } },
    // Where the cluster's name is not known in advance, only the user's labels tell it from another with such a group.
    selector: { matchLabels: name === undefined ? { ...written, ...identity } : identity },
    spreadKeys: name === undefined ? [CLUSTER_LABEL] : undefined,
  };
}

/** A written template takes the place of the default one whole, so whatever writes to it first has to complete it. */
function submitterPart(name: string, { submitterPodTemplate, rayClusterSpec, suspend }: JobSpec): Part {
  const path = ['spec', 'submitterPodTemplate'];
  const image = rayClusterSpec?.headGroupSpec?.template?.spec?.containers?.[0]?.image;
  const containers = [{ ...SUBMITTER, image }];
  const identity = { 'ray.io/originated-from-cr-name': name, 'ray.io/originated-from-crd': 'RayJob' };
  const template = withLabels(submitterPodTemplate ?? { spec: { containers } }, { ...OPERATOR_LABELS, ...identity });
  const scaffold = [
    { path: [...path, 'spec', 'containers'], value: containers },
    { path: [...path, 'spec', 'restartPolicy'], value: 'Never' },
  ];
  return {
    ...jobPart(name, { template, suspend }, []),
    name: 'submitter',
    onlyDirects: true,
    selector: { matchLabels: identity },
    fields: submitterPodTemplate ? { pod: { '': path } } : { pod: image ? { '': path } : {}, scaffold },
  };
}
