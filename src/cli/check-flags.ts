/** The flags that stand for `CheckOptions`. */
import { Flags, FlagSpecs, unknownName } from './flags';
import { Severity } from '../api/finding';
import { CheckOptions, WorkloadKind } from '../api/options';
import { unlessEmpty } from '../kube/collections';
import { InputError } from '../kube/errors';
import { dnsLabelProblem } from '../kube/names';

export const CHECK_FLAGS: FlagSpecs = {
  'kubernetes-version': {
    value: 'VERSION',
    help: 'The version to model, 1.28 or later. Default: that of the cluster file or the Nodes',
  },
  'feature-gates': {
    value: 'NAME=true|false',
    repeatable: true,
    help: 'Feature gates that are not at their defaults, with commas between, as kube-apiserver takes them',
  },
  namespace: { value: 'NAME', short: 'n', help: 'The namespace of objects that name none. Default: default' },
  'admission-plugin': {
    value: 'NAME',
    repeatable: true,
    help: 'A plugin that is on beyond the defaults, such as ExtendedResourceToleration',
  },
  'workload-kind': {
    value: 'KIND.GROUP=TEMPLATE_PATH[,REPLICAS_PATH][,FIELD:PATH...]',
    repeatable: true,
    help: 'A custom resource to check, such as CloneSet.apps.kruise.io=spec.template,spec.replicas. Repeat it for each group of pods',
  },
  severity: { value: 'RULE=error|warning|info', repeatable: true, help: 'Give a rule another severity' },
  'no-platform-pods': { help: 'Do not count the pods that EKS, GKE or AKS runs itself, such as kube-proxy and DNS' },
  'no-partial': {
    help: 'The input is the whole cluster: what is absent from it does not exist, and no pool grows unless it says so',
  },
};

/** The same for a command that reports no findings, and so has no use for severities. */
export const MODEL_FLAGS: FlagSpecs = Object.fromEntries(
  Object.entries(CHECK_FLAGS).filter(([name]) => name !== 'severity'),
);

export function checkOptionsFrom(flags: Flags): CheckOptions {
  return {
    partial: !flags.has('no-partial'),
    platformPods: flags.has('no-platform-pods') ? false : undefined,
    kubernetesVersion: flags.value('kubernetes-version'),
    featureGates: parseFeatureGates(flags.values('feature-gates') ?? []),
    defaultNamespace: parseNamespace(flags.value('namespace')),
    admissionPlugins: flags.values('admission-plugin')?.flatMap((names) => names.split(',')),
    workloadKinds: flags.values('workload-kind')?.map(parseWorkloadKind),
    severities: Object.fromEntries(flags.values('severity')?.map(parseSeverity) ?? []),
  };
}

/** An empty name, as from a shell variable that is not set, means the default. It does for kubectl too. */
function parseNamespace(name: string | undefined): string | undefined {
  const problem = name && dnsLabelProblem(name);
  if (problem) throw new InputError(`--namespace takes the name of a Namespace. "${name}" ${problem}.`);
  return name;
}

function parseFeatureGates(lists: readonly string[]): Record<string, boolean> | undefined {
  const settings = lists.flatMap((list) => list.split(',')).filter((text) => text.trim() !== '');
  const entries = settings.map((text) => {
    const [, name, value] = /^\s*([^=\s]+)\s*=\s*(true|false)\s*$/i.exec(text) ?? [];
    if (!name) throw new InputError(`--feature-gates takes ${CHECK_FLAGS['feature-gates'].value}, not "${text}".`);
    return [name, value.toLowerCase() === 'true'];
  });
  return unlessEmpty(Object.fromEntries(entries));
}

function parseWorkloadKind(text: string): WorkloadKind {
  const [, kind, list = ''] = /^([^=]+)=([^,=]+(?:,[^,=]+)*)$/.exec(text) ?? [];
  const items = list.split(',');
  const [templatePath, replicasPath, extra] = items.filter((item) => !item.includes(':'));
  const named = items.filter((item) => item.includes(':')).map((item) => item.split(/:(.*)/, 2));
  if (!kind || extra) {
    throw new InputError(`--workload-kind takes ${CHECK_FLAGS['workload-kind'].value}, not "${text}".`);
  }
  if (named.length === 0) return { kind, templatePath, replicasPath };
  const { name, replicas = replicasPath, optional, ...fieldPaths }: Record<string, string> = Object.fromEntries(named);
  if (optional !== undefined && !['true', 'false'].includes(optional)) {
    throw new InputError(`In --workload-kind, optional is true or false, not "${optional}".`);
  }
  const group = { name, templatePath, replicasPath: replicas, fieldPaths: unlessEmpty(fieldPaths) };
  return { kind, podSets: [{ ...group, optional: optional === undefined ? undefined : optional === 'true' }] };
}

function parseSeverity(text: string): [string, Severity] {
  const [, rule, name] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!rule) throw new InputError(`--severity takes ${CHECK_FLAGS.severity.value}, not "${text}".`);
  const severity = Object.values(Severity).find((each) => each === name);
  if (!severity) throw unknownName('severity', name, Object.values(Severity));
  return [rule, severity];
}
