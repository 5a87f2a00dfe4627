import { readKubelet } from './kubelet';
import { chooseMachines, isMachineLabel } from './machines';
import { NodeClasses, providerOf, readNodeClass } from './node-class';
import { faultIn } from './validation';
import {
  CAPACITY_TYPE_LABEL,
  KARPENTER_POOL_LABEL,
  KARPENTER_PROVIDERS,
  KarpenterProviderName,
  regionOf,
} from '../../../catalog';
import { unlessEmpty } from '../../../kube/collections';
import { ARCH_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, own, REGION_LABEL, ZONE_LABEL } from '../../../kube/labels';
import { dnsSubdomainProblem } from '../../../kube/names';
import { amountOf } from '../../../kube/quantity';
import { formatRequirement, requirementsOf, valueMeets } from '../../../kube/selectors';
import { Labels, Requirement } from '../../../kube/types';
import { isEmpty, valuesMeeting } from '../../../kube/value-set';
import { Declaration, PoolReader } from '../declaration';
import { PoolDescription } from '../description';
import { Field } from '../field';

/** Older keys that Karpenter reads as today's. */
const ALIASES: Labels = {
  'failure-domain.beta.kubernetes.io/zone': ZONE_LABEL,
  'failure-domain.beta.kubernetes.io/region': REGION_LABEL,
  'topology.ebs.csi.aws.com/zone': ZONE_LABEL,
  'topology.disk.csi.azure.com/zone': ZONE_LABEL,
  'beta.kubernetes.io/arch': ARCH_LABEL,
  'beta.kubernetes.io/os': OS_LABEL,
  'beta.kubernetes.io/instance-type': INSTANCE_TYPE_LABEL,
};

const ON_EVERY_MACHINE = [ARCH_LABEL, CAPACITY_TYPE_LABEL, INSTANCE_TYPE_LABEL, OS_LABEL, REGION_LABEL, ZONE_LABEL];

export function readNodePool(object: Field, index: number, classes: NodeClasses): Declaration {
  const name = object.at('metadata', 'name').checked(dnsSubdomainProblem);
  const template = object.at('spec', 'template');
  const { requirements, contradicted } = readRequirements(template);
  const reference = template.at('spec', 'nodeClassRef');
  const provider = providerOf(reference, requirements);
  const { platform } = KARPENTER_PROVIDERS[provider];
  const ownZones = listedValues(on(ZONE_LABEL, requirements))?.filter((zone) => zone !== '');

  const readPool: PoolReader = (clusterZones) => {
    const zoning = ownZones ? { zones: ownZones, assumptions: [] } : clusterZones();
    const zones = zoning.zones.filter((zone) => allows(on(ZONE_LABEL, requirements), zone));
    const nodeClass = readNodeClass(provider, reference, classes, requirements);
    const machineQuery = {
      provider,
      requirements: requirements.filter(({ key }) => isMachineLabel(provider, key)),
      ...nodeClass.settings,
      ...readKubelet(template.at('spec', 'kubelet')),
    };
    const choice = chooseMachines(machineQuery);
    const others = requirements.filter(({ key }) => key !== ZONE_LABEL && !isMachineLabel(provider, key));
    const { labels, openLabels, impossible } = resolveLabels(
      [...others, ...nodeClass.requirements],
      platform && regionOf(platform, zones),
    );
    if (zones.length === 0) impossible.push(ZONE_LABEL);
    const selector = { [KARPENTER_POOL_LABEL]: name };
    return {
      name,
      selector,
      labels: {
        ...selector,
        'karpenter.sh/registered': 'true',
        'karpenter.sh/initialized': 'true',
        ...labels,
      },
      openLabels,
      taints: template.at('spec', 'taints').taints(),
      startupTaints: template.at('spec', 'startupTaints').taints(),
      zones,
      machines: choice.machines,
      machineQuery,
      ...readSize(object.at('spec'), index),
      ...((!choice.launches || impossible.length > 0) && { minNodes: 0, maxNodes: 0, source: { index } }),
      weight: object.at('spec', 'weight').optional?.count(),
      fault: faultIn(object.at('spec')),
      minValues: readMinValues(template.at('spec', 'requirements')),
      assumptions: [
        ...impossible.map((key) => `no value of ${key} meets its requirements, so it launches no node`),
        ...contradicted.map((key) => `no value of ${key} meets its requirements, so its nodes lack that label`),
        ...choice.assumptions,
        ...uncheckedAssumptions(others, provider),
        ...zoning.assumptions,
        ...nodeClass.assumptions,
      ],
    };
  };
  return { platform, zones: ownZones ?? [], poolName: name, pools: [readPool] };
}

/** To Karpenter a label is a requirement with one value, and requirements that no value meets mean `DoesNotExist`. */
function readRequirements(template: Field): { requirements: Requirement[]; contradicted: string[] } {
  const written = [
    ...requirementsOf({ matchLabels: template.at('metadata', 'labels').labels() }),
    ...template.at('spec', 'requirements').requirements(),
  ].map((requirement) => ({ ...requirement, key: own(ALIASES, requirement.key) ?? requirement.key }));
  const contradicted = [...new Set(written.map(({ key }) => key))].filter(
    (key) => !ON_EVERY_MACHINE.includes(key) && isEmpty(valuesMeeting(on(key, written))),
  );
  const absences = contradicted.map((key): Requirement => ({ key, operator: 'DoesNotExist' }));
  return { requirements: [...written.filter(({ key }) => !contradicted.includes(key)), ...absences], contradicted };
}

function readMinValues(requirements: Field): PoolDescription['minValues'] {
  const entries = requirements.items().flatMap((item) => {
    const [key, least] = [item.at('key').string(), item.at('minValues').optional?.count()];
    return least === undefined ? [] : [[own(ALIASES, key) ?? key, least] as const];
  });
  // Of two on one key, the higher counts.
  return unlessEmpty(Object.fromEntries(entries.sort(([, left], [, right]) => left - right)));
}

function readSize(spec: Field, index: number): Pick<PoolDescription, 'minNodes' | 'maxNodes' | 'limits' | 'source'> {
  const replicas = spec.at('replicas').optional?.nodeCount();
  if (replicas !== undefined) return { minNodes: replicas, maxNodes: replicas, source: { index } };
  const { nodes, ...limits } = spec.at('limits').resources();
  return {
    minNodes: 0,
    maxNodes: nodes === undefined ? Infinity : amountOf('nodes', nodes),
    limits: unlessEmpty(limits),
    source: { index, maxNodesPath: spec.at('limits', 'nodes').path, limitsPath: spec.at('limits').path },
  };
}

/** Sorts keys into those with one value, those whose value follows the pod, and those that no value can meet. */
function resolveLabels(
  given: readonly Requirement[],
  region: string | undefined,
): {
  labels: Labels;
  openLabels: Requirement[];
  impossible: string[];
} {
  const listed = (key: string): string[] | undefined => listedValues(on(key, given));
  const requirements: Requirement[] = [
    ...given,
    // The node class's image decides the system, so a pool that allows both is taken to run Linux.
    { key: OS_LABEL, operator: 'In', values: [allows(on(OS_LABEL, given), 'linux') ? 'linux' : 'windows'] },
    { key: CAPACITY_TYPE_LABEL, operator: 'In', values: listed(CAPACITY_TYPE_LABEL) ?? ['on-demand', 'spot'] },
    region ? { key: REGION_LABEL, operator: 'In', values: [region] } : { key: REGION_LABEL, operator: 'Exists' },
  ];
  const labels: [string, string][] = [];
  const openLabels: Requirement[] = [];
  const impossible: string[] = [];
  for (const key of new Set(requirements.map((requirement) => requirement.key))) {
    const onKey = on(key, requirements);
    const values = listedValues(onKey);
    if (values?.length === 0) {
      impossible.push(key);
    } else if (values?.length === 1) {
      labels.push([key, values[0]]);
    } else if (values) {
      openLabels.push({ key, operator: 'In', values });
    } else if (onKey.every(({ operator }) => operator === 'Exists')) {
      openLabels.push(onKey[0]);
    } else if (onKey.every(({ operator }) => operator !== 'DoesNotExist')) {
      openLabels.push(...onKey.filter(({ operator }) => operator !== 'Exists'));
    }
  }
  return { labels: Object.fromEntries(labels), openLabels, impossible };
}

function uncheckedAssumptions(requirements: readonly Requirement[], provider: KarpenterProviderName): string[] {
  const unchecked =
    provider === 'other'
      ? []
      : requirements.filter(
          ({ key }) => key.startsWith(KARPENTER_PROVIDERS[provider].prefix) && !key.endsWith('-tenancy'),
        );
  return unchecked.length > 0
    ? [
        `the catalog cannot tell which machines meet ${unchecked.map(formatRequirement).join(', ')}, so all are assumed to`,
      ]
    : [];
}

function on(key: string, requirements: readonly Requirement[]): Requirement[] {
  return requirements.filter((requirement) => requirement.key === key);
}

function allows(onOneKey: readonly Requirement[], value: string): boolean {
  return onOneKey.every((requirement) => valueMeets(requirement, value));
}

/** The values that requirements on one key leave, if one of them lists values. */
function listedValues(onOneKey: readonly Requirement[]): string[] | undefined {
  const values = onOneKey.find(({ operator }) => operator === 'In')?.values;
  return values && [...new Set(values)].filter((value) => allows(onOneKey, value));
}
