import { atLeast, COUNT, subdomainProblem } from './common';
import { checkSelectsTemplate } from './controllers';
import { namespacedObject, STATUS, TEMPLATE_METADATA } from './metadata';
import { checkCreation, checkTemplateSpec, FullPodSpec, POD_TEMPLATE } from './pod';
import { JOB_SCHEDULING } from './pod-groups';
import { LABEL_SELECTOR } from './selectors';
import { own } from '../../labels';
import { dnsLabelProblem } from '../../names';
import { GATES } from '../../releases';
import { selects } from '../../selectors';
import { ControllerSpec, KubeObject } from '../../types';
import { BOOLEAN, INT64, oneOf, OPAQUE, opaque, required, STRING, struct, versioned } from '../shape';
import { inPods, Site, within } from '../site';
import { quote } from '../wording';

interface JobSpec extends ControllerSpec {
  readonly manualSelector?: boolean;
  readonly podFailurePolicy?: unknown;
}

const NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];
const UID_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
const MAX_INDEXED_PARALLELISM = 100_000;
const GENERATED_SELECTOR = 'is not allowed: a Job generates its own selector';

function checkRestartPolicy({ restartPolicy }: FullPodSpec, hasFailurePolicy: boolean, at: Site): void {
  if (restartPolicy !== 'Never' && restartPolicy !== 'OnFailure') {
    at.refuse(
      'restartPolicy',
      `must be Never or OnFailure in a Job, not ${restartPolicy ? quote(restartPolicy) : 'the default, Always'}`,
    );
  } else if (hasFailurePolicy && restartPolicy !== 'Never') {
    at.refuse('restartPolicy', 'must be Never in a Job with a podFailurePolicy, not "OnFailure"');
  }
}

const JOB_SPEC = struct<JobSpec>(
  {
    template: required(POD_TEMPLATE),
    selector: LABEL_SELECTOR,
    manualSelector: BOOLEAN,
    parallelism: COUNT,
    completions: COUNT,
    completionMode: oneOf('NonIndexed', 'Indexed'),
    suspend: BOOLEAN,
    activeDeadlineSeconds: atLeast(0, INT64),
    backoffLimit: COUNT,
    ttlSecondsAfterFinished: COUNT,
    managedBy: versioned(OPAQUE, { added: GATES.JobManagedBy.added }),
    successPolicy: versioned(OPAQUE, { added: GATES.JobSuccessPolicy.added }),
    scheduling: JOB_SCHEDULING,
    ...opaque('backoffLimitPerIndex maxFailedIndexes podFailurePolicy podReplacementPolicy'),
  },
  ({ template, completionMode, completions, parallelism, manualSelector, podFailurePolicy, scheduling }, at) => {
    const minCount = scheduling?.schedulingPolicy?.gang?.minCount;
    if (minCount !== undefined && minCount > (parallelism ?? 1)) {
      at.refuse(
        'scheduling.schedulingPolicy.gang.minCount',
        `${minCount} is more than parallelism, ${parallelism ?? 1}`,
      );
    }
    const isIndexed = completionMode === 'Indexed';
    if (isIndexed && parallelism !== undefined) {
      if (completions === undefined) at.refuse('completions', 'is required with completionMode: Indexed');
      if (parallelism > MAX_INDEXED_PARALLELISM) {
        at.refuse('parallelism', `${parallelism} is more than an Indexed Job's ${MAX_INDEXED_PARALLELISM}`);
      }
    }
    if (!template?.spec) return;
    const atPodSpec = within(at, 'template.spec');
    checkRestartPolicy(template.spec, podFailurePolicy !== undefined, atPodSpec);
    checkTemplateSpec(template.spec, atPodSpec);
    const addedKeys = [
      ...(manualSelector ? [] : [...NAME_LABELS, ...UID_LABELS]),
      ...(isIndexed ? ['batch.kubernetes.io/job-completion-index'] : []),
    ];
    checkCreation(template, addedKeys, inPods(at, 'template.spec'));
  },
);

function checkGeneratedSelector(name: string, { selector, template }: JobSpec, at: Site): void {
  if (name.length > 63) {
    at.refuse('metadata.name', `${name.length} characters are too many: it becomes a label, so it may have 63`);
  }
  const generated = Object.fromEntries([
    ...NAME_LABELS.map((key) => [key, name]),
    ...UID_LABELS.map((key) => [key, 'unknown']),
  ]);
  if (selector && !selects(selector, generated)) {
    at.refuse('spec.selector', `${GENERATED_SELECTOR}, unless manualSelector is true`);
  }
  for (const key in generated) {
    const value = own(template?.metadata?.labels, key);
    if (value !== undefined && (value !== name || UID_LABELS.includes(key))) {
      at.refuse(
        `spec.template.metadata.labels[${key}]`,
        `${quote(value)} is not allowed: a Job sets this label itself`,
      );
    }
  }
}

export const JOB = namespacedObject<KubeObject & { spec?: JobSpec }>(
  { spec: required(JOB_SPEC), ...STATUS },
  ({ metadata, spec }, at) => {
    if (!spec?.template) return;
    const name = metadata?.name ?? '';
    if (spec.manualSelector) {
      if (spec.selector) checkSelectsTemplate(spec.selector, spec.template, within(at, 'spec'));
      else at.refuse('spec.selector', 'is required when manualSelector is true');
    } else if (!metadata?.uid) {
      // One that was read from a cluster has its generated selector already.
      checkGeneratedSelector(name, spec, at);
    }
    const lastHostname = `${name}-${(spec.completions ?? 1) - 1}`;
    const problem =
      name && spec.completionMode === 'Indexed' && spec.completions !== 0 && dnsLabelProblem(lastHostname);
    if (problem) {
      at.refuse(
        'metadata.name',
        `gives a pod of this Indexed Job the hostname ${quote(lastHostname)}, which ${problem}`,
      );
    }
  },
);

/** The controller adds 11 characters to name each Job. */
function cronJobNameProblem(name: string): string | undefined {
  return name.length > 52 ? 'must be at most 52 characters' : subdomainProblem(name);
}

const JOB_TEMPLATE = struct<{ spec?: JobSpec }>(
  { metadata: TEMPLATE_METADATA, spec: required(JOB_SPEC) },
  ({ spec }, at) => {
    if (spec?.selector) at.refuse('spec.selector', GENERATED_SELECTOR);
    if (spec?.manualSelector) at.refuse('spec.manualSelector', GENERATED_SELECTOR);
    // Unlike a Job, a template gets no default for it.
    if (spec?.completionMode === 'Indexed' && spec.completions === undefined) {
      at.refuse('spec.completions', 'is required with completionMode: Indexed');
    }
  },
);

export const CRON_JOB = namespacedObject(
  {
    spec: required(
      struct({
        jobTemplate: required(JOB_TEMPLATE),
        schedule: required(STRING),
        timeZone: STRING,
        suspend: BOOLEAN,
        concurrencyPolicy: oneOf('Allow', 'Forbid', 'Replace', ''),
        startingDeadlineSeconds: atLeast(0, INT64),
        successfulJobsHistoryLimit: COUNT,
        failedJobsHistoryLimit: COUNT,
      }),
    ),
    ...STATUS,
  },
  undefined,
  cronJobNameProblem,
);
