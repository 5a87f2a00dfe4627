import { FieldPath } from '../../kube/objects';
import { isGateOn, Release, SINCE } from '../../kube/releases';
import { Controller, ControllerSpec, GroupScheduling } from '../../kube/types';
import { KindAdapter, Part } from '../adapter';
import { countOf, selectorOf } from '../parts';

const JOB_NAME_LABEL = 'batch.kubernetes.io/job-name';

export const job: KindAdapter<Controller> = {
  role: 'batch',
  partsOf({ metadata, spec }) {
    const part = jobPart(metadata?.name ?? '', spec ?? {}, ['spec']);
    const needsName = metadata?.name !== undefined && selectorOf({ ...part, selector: spec?.selector }) === undefined;
    return [{ ...part, selector: needsName ? { matchLabels: { [JOB_NAME_LABEL]: metadata.name! } } : spec?.selector }];
  },
};

export const cronJob: KindAdapter<Controller> = {
  role: 'batch',
  partsOf({ metadata, spec }) {
    const part = jobPart(metadata?.name ?? '', spec?.jobTemplate?.spec ?? {}, ['spec', 'jobTemplate', 'spec']);
    return [spec?.suspend ? { ...part, replicas: 0 } : part];
  },
  // It names each Job `<name>-<minutes since 1970>`.
  nameBehind: ({ kind, name }) => (kind === 'Job' ? /^(.+)-\d{8,}$/.exec(name)?.[1] : undefined),
};

/** The pods that run at one time for the Job spec at a path. */
export function jobPart(name: string, spec: ControllerSpec, path: FieldPath): Part {
  // All that matters of a uid is which pods share it.
  const uid = `${name}.uid`;
  return {
    role: 'batch',
    groupOn: (release) => groupOf(spec, release),
    replicas: spec.suspend ? 0 : Math.min(countOf(spec.parallelism), countOf(spec.completions, Infinity)),
    template: spec.template ?? {},
    fields: { pod: { '': [...path, 'template'] }, replicas: [...path, 'parallelism'] },
    addedLabels: {
      'job-name': name,
      [JOB_NAME_LABEL]: name,
      'controller-uid': uid,
      'batch.kubernetes.io/controller-uid': uid,
    },
    podLabels:
      spec.completionMode === 'Indexed'
        ? (ordinal) => ({ 'batch.kubernetes.io/job-completion-index': `${ordinal}` })
        : undefined,
  };
}

function groupOf(spec: ControllerSpec, release: Release): GroupScheduling | undefined {
  if (!isGateOn('WorkloadWithJob', release)) return undefined;
  const { scheduling, completionMode, parallelism = 1, completions } = spec;
  const isFullyParallel = completionMode === 'Indexed' && parallelism > 1 && parallelism === completions;
  const gang = release.minor < SINCE.jobScheduling && isFullyParallel ? {} : scheduling?.schedulingPolicy?.gang;
  return gang ? { ...scheduling, schedulingPolicy: { gang: { minCount: parallelism, ...gang } } } : scheduling;
}
