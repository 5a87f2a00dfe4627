/** What every check needs. It holds all the modules that no other part claims. */
export const CORE = 'core';

/**
 * The files of `lib/bundle`, each with how the paths of its modules under `src` start. The first match wins. A part is
 * loaded when one of its exports is first used, so a run compiles only the code that its input calls for. No module of
 * the core may use such an export at its top level.
 */
const PARTS: Readonly<Record<string, readonly string[]>> = {
  // Small modules that every check needs, from the folders of other parts.
  [CORE]: [
    'advice/evidence',
    'analysis/scenario/events',
    'input/admission/kueue/index',

    'input/cluster/eks/fargate',
    'input/cluster/terraform/format',
    'input/files/limits',
    ...['daemon-set', 'deployment', 'job', 'pod', 'replica-set', 'stateful-set'].map(
      (kind) => `workloads/kinds/${kind}.ts`,
    ),
  ],
  cli: ['cli/'],
  matchers: ['integrations/jest/'],
  // It alone needs cdk8s-plus-28.
  'gpu-workload': ['constructs/gpu-workload'],
  constructs: ['constructs/'],
  provisioners: ['provisioners/'],
  advice: ['advice/', 'report/construct-fixes/cdk8s-plus', 'report/construct-fixes/security-context'],
  cel: ['cel/'],
  html: ['engine/survey/', 'report/html/'],
  planning: [
    ...['diff', 'drift', 'explain', 'size'].flatMap((command) => [`engine/${command}`, `report/${command}`]),
    'analysis/sizing/',
  ],
  // It loads cdk8s, which no command needs.
  plugin: ['integrations/plugin'],
  formats: ['facts', 'formats', 'from-files', 'lookup', 'sarif', 'summary', 'whole-text'].map(
    (name) => `report/${name}`,
  ),
  proofs: [
    ...['ceiling', 'counting', 'devices', 'packing/', 'relaxation/', 'room', 'search', 'territory'].map(
      (name) => `proof/${name}`,
    ),
    'analysis/inquiry',
    'analysis/rollout/every-course',
    'analysis/survival/concentration',
    'scheduler/likeness',
  ],
  shortages: [
    'analysis/transient',
    'engine/fix-text',
    'kube/api-server/unknown-field',
    'scheduler/fit-error',
    'simulation/diagnosis',
  ],
  placeholders: ['input/placeholders/conditions', 'rules/shared/placeholders/'],
  autoscalers: ['autoscalers/karpenter/', 'autoscalers/cluster-autoscaler/', 'input/cluster/karpenter/'],
  events: ['analysis/after-event', 'analysis/scenario/', 'simulation/budgets'],
  devices: [
    'scheduler/devices/',
    ...['allocations', 'claims', 'counts', 'matches', 'quota'].map((name) => `input/devices/${name}`),
  ],
  policies: [
    'input/admission/kueue/',
    'input/admission/namespace-defaults',
    'input/admission/pod-security/',
    'input/admission/limit-ranger',
    'input/cluster/scheduler/configuration',
    'input/cluster/scheduler/plugins',
    'input/baseline-file',
  ],
  // Every module that imports js-yaml, so that there is one copy of its classes.
  yaml: ['input/files/block-', 'input/files/yaml', 'input/files/field-lines', 'input/cluster/file/write'],
  files: ['input/files/', 'input/cluster-in-files'],
  providers: ['eks/', 'eksctl/', 'gke/compute-class', 'terraform/'].map((name) => `input/cluster/${name}`),
  operators: ['workloads/kinds/', 'workloads/operator-'],
  'aws-machines': ['catalog/tables/aws'],
  'azure-machines': ['catalog/tables/azure'],
  'gcp-machines': ['catalog/tables/gcp'],
};

/** The packages that are built into a part, and are not shipped beside it. */
export const INCLUDED_PACKAGES: Readonly<Record<string, string>> = { cel: '@marcbachmann/cel-js' };

export function partOf(module: string): string {
  return Object.keys(PARTS).find((part) => PARTS[part].some((start) => module.startsWith(start))) ?? CORE;
}
