/** JobSet, as of v0.12: several Jobs from each of several templates. */

import { jobPart } from './job';
import { COUNT } from '../../kube/api-server/schema/common';
import { TEMPLATE_METADATA } from '../../kube/api-server/schema/metadata';
import { customTemplate } from '../../kube/api-server/schema/pod';
import { BOOLEAN, inCustomResource, listOf, oneOf, openStruct, required, STRING } from '../../kube/api-server/shape';
import { own } from '../../kube/labels';
import { FieldPath, valueAt } from '../../kube/objects';
import { allContainers } from '../../kube/resources';
import { Controller, KubeObject, PersistentVolumeClaim, PodSpec } from '../../kube/types';
import { KindAdapter, Part } from '../adapter';
import { addTerms, exclusiveTerms, withLabels } from '../operator-pods';
import { CLAIM_TEMPLATES, resourceWith } from '../operator-shapes';

interface ReplicatedJob {
  readonly name?: string;
  readonly replicas?: number;
  readonly template?: Controller;
  readonly dependsOn?: readonly { readonly name?: string; readonly status?: string }[];
}

interface JobSet extends KubeObject {
  readonly spec?: {
    readonly replicatedJobs?: readonly ReplicatedJob[];
    readonly volumeClaimPolicies?: readonly { readonly templates?: readonly PersistentVolumeClaim[] }[];
    readonly suspend?: boolean;
  };
}

const PREFIX = 'jobset.sigs.k8s.io';
const JOB_KEY_LABEL = `${PREFIX}/job-key`;
const PRIORITY_LABEL = `${PREFIX}/priority`;
const EXCLUSIVE_ANNOTATION = `alpha.${PREFIX}/exclusive-topology`;
const NODE_SELECTOR_ANNOTATION = `alpha.${PREFIX}/node-selector`;

const JOB_TEMPLATE = openStruct({
  metadata: TEMPLATE_METADATA,
  spec: required(
    openStruct({
      parallelism: COUNT,
      completions: COUNT,
      completionMode: oneOf('NonIndexed', 'Indexed'),
      template: required(customTemplate([JOB_KEY_LABEL])),
    }),
  ),
});

export const jobSet: KindAdapter<JobSet> = {
  role: 'batch',
  keepsSecurityContext: true,
  versions: ['v1alpha2'],
  shape: resourceWith({
    replicatedJobs: listOf(
      openStruct({
        name: required(STRING),
        replicas: COUNT,
        template: required(JOB_TEMPLATE),
        dependsOn: listOf(openStruct({ name: STRING, status: oneOf('Ready', 'Complete') })),
      }),
    ),
    volumeClaimPolicies: listOf(openStruct({ templates: inCustomResource(CLAIM_TEMPLATES) })),
    suspend: BOOLEAN,
  }),
  partsOf: (object, reader) =>
    (object.spec?.replicatedJobs ?? []).map((job, at) => {
      const path = ['spec', 'replicatedJobs', `${at}`];
      const annotations = { ...object.metadata?.annotations, ...job.template?.metadata?.annotations };
      const topologyKey = own(annotations, EXCLUSIVE_ANNOTATION);
      const selectsNodes = topologyKey !== undefined && own(annotations, NODE_SELECTOR_ANNOTATION) !== undefined;
      if (selectsNodes) {
        reader.assume(path, 'Each of its Jobs selects nodes that are labelled for it, which is not modelled.');
      }
      return partOf(object, job, path, selectsNodes ? undefined : topologyKey);
    }),
};

function partOf(object: JobSet, job: ReplicatedJob, path: FieldPath, topologyKey: string | undefined): Part {
  const { name = '', replicas: jobs = 1 } = job;
  const { template: written = {}, parallelism, completions, completionMode } = job.template?.spec ?? {};
  const setName = object.metadata?.name ?? '';
  const one = jobPart('', { parallelism, completions }, [...path, 'template', 'spec']);
  const terms = topologyKey
    ? exclusiveTerms(JOB_KEY_LABEL, { topologyKey, namespaceSelector: {}, matchLabelKeys: [PRIORITY_LABEL] })
    : [];
  const placed = addTerms(written.spec ?? {}, terms);
  const labels = { [`${PREFIX}/jobset-name`]: setName, [`${PREFIX}/replicatedjob-name`]: name };
  const podsEach = Math.max(1, one.replicas);
  const jobIndexOf = (ordinal: number) => Math.floor(ordinal / podsEach);
  const jobNameOf = (ordinal: number) => `${setName}-${name}-${jobIndexOf(ordinal)}`;
  const claims = claimsMountedBy(written.spec, object);
  return {
    name,
    role: 'batch',
    landsWhole: !laterJobsOf(object).has(name),
    replicas: object.spec?.suspend ? 0 : jobs * one.replicas,
    template: withLabels({ ...written, spec: written.spec && placed.spec }, labels),
    fields: {
      pod: { ...one.fields.pod, ...placed.fields },
      claimTemplates: (at, keys) => [...claims[at].path, ...keys],
    },
    selector: { matchLabels: labels },
    // Jobs of different priority may share a domain. The class stands in for the number.
    addedLabels: { [PRIORITY_LABEL]: written.spec?.priorityClassName ?? '0' },
    claimTemplates: claims.map(({ template }) => template),
    claimName: (template) => `${template}-${setName}`,
    podName: (ordinal) => `${jobNameOf(ordinal)}-${ordinal % podsEach}`,
    podLabels: (ordinal) => ({
      ...jobPart(jobNameOf(ordinal), {}, []).addedLabels,
      [`${PREFIX}/job-index`]: `${jobIndexOf(ordinal)}`,
      // All that matters of this hash is which pods share it.
      [JOB_KEY_LABEL]: `${object.metadata?.namespace ?? ''}.${jobNameOf(ordinal)}`,
      ...(completionMode !== 'NonIndexed' && { 'batch.kubernetes.io/job-completion-index': `${ordinal % podsEach}` }),
    }),
  };
}

/** The Jobs that start only after another has ended, and so need no room beside it. Each depends on earlier ones. */
function laterJobsOf({ spec }: JobSet): Set<string | undefined> {
  const later = new Set<string | undefined>();
  for (const { name, dependsOn = [] } of spec?.replicatedJobs ?? []) {
    if (dependsOn.some((other) => other.status === 'Complete' || later.has(other.name))) later.add(name);
  }
  return later;
}

/** The set has one claim from each template, for all the pods that mount it. */
function claimsMountedBy(spec: PodSpec = {}, object: JobSet): { template: PersistentVolumeClaim; path: FieldPath }[] {
  const mounts = allContainers(spec).flatMap((container) => valueAt(container, ['volumeMounts']) ?? []);
  return (object.spec?.volumeClaimPolicies ?? [])
    .flatMap(({ templates = [] }, policy) =>
      templates.map((template, at) => ({
        template,
        path: ['spec', 'volumeClaimPolicies', `${policy}`, 'templates', `${at}`],
      })),
    )
    .filter(({ template }) => mounts.some((mount) => valueAt(mount, ['name']) === template.metadata?.name));
}
