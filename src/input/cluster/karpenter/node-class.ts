import { readKubelet } from './kubelet';
import {
  CAPACITY_TYPE_LABEL,
  ImageFamily,
  KARPENTER_PROVIDERS,
  KarpenterProviderName,
  KubeletSettings,
} from '../../../catalog';
import { OS_LABEL, own } from '../../../kube/labels';
import { labelValueProblem, qualifiedNameProblem } from '../../../kube/names';
import { amountOf } from '../../../kube/quantity';
import { valueMeets } from '../../../kube/selectors';
import { Requirement } from '../../../kube/types';
import { Field, FieldProblem } from '../field';
import { AMPLE_DISK_GIB } from '../stand-ins';

const PROVIDER_NAMES = Object.keys(KARPENTER_PROVIDERS) as KarpenterProviderName[];
const AUTO_MODE_POD_LIMIT = 110;

const OS_SKU_LABEL = 'kubernetes.azure.com/os-sku';
const WINDOWS_BUILD_LABEL = 'node.kubernetes.io/windows-build';
const WINDOWS_BUILDS = { windows2019: '10.0.17763', windows2022: '10.0.20348', windows2025: '10.0.26100' };
const DATA_DEVICES: Record<ImageFamily, string> = {
  'amazon-linux': '/dev/xvda',
  bottlerocket: '/dev/xvdb',
  windows: '/dev/sda1',
};

export interface NodeClasses {
  /** Those in the input, by `provider/name`. */
  readonly byName: ReadonlyMap<string, Field>;
  /** What Karpenter's controller is set to, which holds for every class. */
  readonly memoryOverhead?: number;
}

export interface ClassSettings {
  readonly settings: KubeletSettings;
  /** The labels that the provider and the class give its nodes, with the values that each may have. */
  readonly requirements: readonly Requirement[];
  readonly assumptions: readonly string[];
}

/** The provider of a node class. A v1beta1 reference may give only a name, and then the requirements' keys tell. */
export function providerOf(reference: Field, requirements: readonly Requirement[]): KarpenterProviderName {
  const group = reference.at('group').optional?.string() ?? reference.at('apiVersion').optional?.string().split('/')[0];
  const kind = reference.at('kind').optional?.string();
  return (
    PROVIDER_NAMES.find((name) => {
      const { nodeClass, prefix } = KARPENTER_PROVIDERS[name];
      if (nodeClass === undefined) return false;
      if (group !== undefined) return group === nodeClass.group;
      return kind !== undefined ? kind === nodeClass.kind : requirements.some(({ key }) => key.startsWith(prefix));
    }) ?? 'other'
  );
}

/** What a node class makes of a machine. */
export function readNodeClass(
  provider: KarpenterProviderName,
  reference: Field,
  classes: NodeClasses,
  ofPool: readonly Requirement[],
): ClassSettings {
  const { nodeClass, open } = KARPENTER_PROVIDERS[provider];
  const name = reference.at('name').optional?.string();
  const { settings, requirements, assumptions } =
    provider === 'other' ? NO_SETTINGS : readOrAssume(provider, name, classes.byName.get(`${provider}/${name}`));
  const group = nodeClass?.group ?? reference.at('group').optional?.string();
  const kind = nodeClass?.kind ?? reference.at('kind').optional?.string();
  const key = `${group}/${kind?.toLowerCase()}`;
  const isNamed = group && kind && name && !qualifiedNameProblem(key) && !labelValueProblem(name);
  const { memoryOverhead } = classes;
  return {
    settings: memoryOverhead === undefined ? settings : { ...settings, memoryOverhead },
    requirements: [
      ...open,
      ...(isNamed ? [is(key, name)] : []),
      ...(provider === 'azure' ? aksPriorities(ofPool) : []),
      ...requirements,
    ],
    assumptions,
  };
}

/** AKS' own names for the capacity types that the pool allows. */
function aksPriorities(ofPool: readonly Requirement[]): Requirement[] {
  const onType = ofPool.filter(({ key }) => key === CAPACITY_TYPE_LABEL);
  const values = Object.entries({ 'on-demand': 'regular', spot: 'spot' })
    .filter(([type]) => onType.every((requirement) => valueMeets(requirement, type)))
    .map(([, priority]) => priority);
  return values.length > 0
    ? ['priority', 'scalesetpriority'].map((key) => is(`kubernetes.azure.com/${key}`, ...values))
    : [];
}

const NO_SETTINGS: ClassSettings = { settings: {}, requirements: [], assumptions: [] };

function readOrAssume(provider: KarpenterProviderName, name: string | undefined, nodeClass?: Field): ClassSettings {
  const assume = (why: string): ClassSettings => ({
    settings: { diskGiB: AMPLE_DISK_GIB, maxPods: provider === 'eks-auto-mode' ? AUTO_MODE_POD_LIMIT : undefined },
    requirements: provider === 'azure' ? [is(OS_SKU_LABEL, 'Ubuntu', 'AzureLinux')] : [],
    assumptions: [
      `its node class${name ? ` ${name}` : ''} ${why}, so its nodes are assumed to have the default pod limit and enough disk`,
    ],
  });
  if (!nodeClass) return assume('is not in the input');
  try {
    const read = provider === 'azure' ? readAksClass : provider === 'aws' ? readEc2Class : readAutoModeClass;
    return { ...read(nodeClass.at('spec')), assumptions: [] };
  } catch (error) {
    if (error instanceof FieldProblem) return assume(`cannot be read (${error.field} ${error.message})`);
    throw error;
  }
}

type ClassReading = Omit<ClassSettings, 'assumptions'>;

function readAksClass(spec: Field): ClassReading {
  const isAzureLinux = spec.at('imageFamily').optional?.string().startsWith('AzureLinux');
  return {
    settings: { maxPods: spec.at('maxPods').optional?.count(), diskGiB: spec.at('osDiskSizeGB').optional?.count() },
    requirements: [
      is(OS_LABEL, 'linux'),
      is(OS_SKU_LABEL, isAzureLinux ? 'AzureLinux' : 'Ubuntu'),
      ...(spec.at('fipsMode').value === 'FIPS' ? [is('kubernetes.azure.com/fips_enabled', 'true')] : []),
    ],
  };
}

function readAutoModeClass(spec: Field): ClassReading {
  return {
    settings: { maxPods: AUTO_MODE_POD_LIMIT, diskGiB: gibibytesOf(spec.at('ephemeralStorage', 'size')) ?? 80 },
    requirements: reservationLabels('eks.amazonaws.com', spec),
  };
}

function readEc2Class(spec: Field): ClassReading {
  const [alias] = spec
    .at('amiSelectorTerms')
    .items()
    .flatMap((term) => term.at('alias').optional?.string().split('@')[0] ?? []);
  const family = (spec.at('amiFamily').optional?.string() ?? alias ?? 'custom').toLowerCase();
  const build = own<string>(WINDOWS_BUILDS, family);
  const imageFamily = build ? 'windows' : family === 'bottlerocket' ? family : undefined;
  const dataDevice = family === 'custom' ? undefined : DATA_DEVICES[imageFamily ?? 'amazon-linux'];
  const placementKeys = spec.at('placementGroupSelector').optional ? ['id', 'partition'] : [];
  return {
    settings: {
      ...readKubelet(spec.at('kubelet')),
      imageFamily,
      diskGiB: dataVolumeGiB(spec.at('blockDeviceMappings').items(), dataDevice),
      usesInstanceStore: spec.at('instanceStorePolicy').value === 'RAID0' || undefined,
    },
    requirements: [
      ...(build ? [is(OS_LABEL, 'windows'), is(WINDOWS_BUILD_LABEL, build)] : [is(OS_LABEL, 'linux')]),
      ...reservationLabels('karpenter.k8s.aws', spec),
      ...placementKeys.map((key) => ({ key: `karpenter.k8s.aws/placement-group-${key}`, operator: 'Exists' })),
    ],
  };
}

/** The volume marked as the root, else the one that the image keeps pods' data on, else a custom image's last. */
function dataVolumeGiB(mappings: readonly Field[], dataDevice: string | undefined): number | undefined {
  return [
    mappings.find((mapping) => mapping.at('rootVolume').value === true),
    dataDevice ? mappings.find((mapping) => mapping.at('deviceName').value === dataDevice) : mappings.at(-1),
  ]
    .map((mapping) => mapping && gibibytesOf(mapping.at('ebs', 'volumeSize')))
    .find(Boolean);
}

/** Only a reserved node has these labels. A `NotIn` requirement lets a node have one or lack it. */
function reservationLabels(group: string, spec: Field): Requirement[] {
  if (spec.at('capacityReservationSelectorTerms').items().length === 0) return [];
  const keys = ['id', 'type', 'interruptible'].map((name) => `${group}/capacity-reservation-${name}`);
  return [
    is(CAPACITY_TYPE_LABEL, 'on-demand', 'spot', 'reserved'),
    ...keys.map((key) => ({ key, operator: 'NotIn', values: [''] })),
  ];
}

function gibibytesOf(size: Field): number | undefined {
  return Math.ceil(amountOf('storage', size.optional?.quantity()) / 2 ** 30) || undefined;
}

function is(key: string, ...values: string[]): Requirement {
  return { key, operator: 'In', values };
}
