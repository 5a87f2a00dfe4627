import { Cloud, MachineType } from './machine-type';
import { PlatformName } from './platforms';
import { Requirement } from '../kube/types';

export const KARPENTER_POOL_LABEL = 'karpenter.sh/nodepool';
export const CAPACITY_TYPE_LABEL = 'karpenter.sh/capacity-type';

export type KarpenterProviderName = 'aws' | 'eks-auto-mode' | 'azure' | 'other';

/** One of Karpenter's cloud providers, and the well-known labels by which it offers machines. */
export interface KarpenterProvider {
  /** The API group and kind of its node class. */
  readonly nodeClass?: { readonly group: string; readonly kind: string };
  readonly cloud?: Cloud;
  readonly platform?: PlatformName;
  /** What its machine labels begin with. */
  readonly prefix: string;
  /** Each label that the catalog can fill, without the prefix. A machine lacks those that give undefined. */
  readonly known: Readonly<Record<string, (type: MachineType) => string | number | boolean | undefined>>;
  /** Its other well-known labels. A node gets whichever of the allowed values suits the pod, else the first. */
  readonly open: readonly Requirement[];
}

/** `m7i-flex.large` and `u-6tb1.56xlarge`: category, then generation. */
const EC2_NAME = /^([a-z]+)(?:-\d+tb)?(\d+)/;
const NEURON_CHIPS: [RegExp, string][] = [
  [/^inf1/, 'inferentia'],
  [/^inf2/, 'inferentia2'],
  [/^trn1/, 'trainium'],
  [/^trn2/, 'trainium2'],
];

const EC2_KNOWN: KarpenterProvider['known'] = {
  category: ({ name }) => EC2_NAME.exec(name)?.[1],
  generation: ({ name }) => EC2_NAME.exec(name)?.[2],
  family: ({ name }) => name.split('.')[0],
  size: ({ name }) => name.split('.')[1],
  cpu: ({ cpus }) => cpus,
  memory: ({ memoryMiB }) => memoryMiB,
  'gpu-name': ({ gpus }) => gpus?.model,
  'gpu-manufacturer': ({ gpus }) => gpus?.maker,
  'gpu-count': ({ gpus }) => gpus?.count,
  'gpu-memory': ({ gpus }) => gpus?.memoryMiB,
  'accelerator-name': ({ name }) => NEURON_CHIPS.find(([family]) => family.test(name))?.[1],
  'accelerator-manufacturer': ({ neuron }) => neuron && 'aws',
  'accelerator-count': ({ neuron }) => neuron?.devices,
  'cpu-manufacturer': ({ ec2 }) => ec2?.cpuMaker,
  'cpu-sustained-clock-speed-mhz': ({ ec2 }) => ec2?.clockMHz,
  hypervisor: ({ ec2 }) => ec2?.hypervisor,
  'local-nvme': ({ ec2 }) => ec2?.nvmeGB,
  'network-bandwidth': ({ ec2 }) => ec2?.networkBandwidth,
  'ebs-bandwidth': ({ ec2 }) => ec2?.ebsBandwidth,
  'encryption-in-transit-supported': ({ ec2 }) => ec2?.encryptsInTransit,
  'capability-flex': ({ name }) => name.includes('-flex.'),
};

const oneOf = (key: string, ...values: string[]): Requirement => ({ key, operator: 'In', values });
const anyValue = (key: string): Requirement => ({ key, operator: 'Exists' });

function ec2Provider(group: string, kind: string, other: Requirement): KarpenterProvider {
  const prefix = `${group}/instance-`;
  const open = [oneOf(`${prefix}tenancy`, 'default', 'dedicated'), other];
  return { nodeClass: { group, kind }, cloud: 'aws', platform: 'eks', prefix, known: EC2_KNOWN, open };
}

export const KARPENTER_PROVIDERS: Readonly<Record<KarpenterProviderName, KarpenterProvider>> = {
  aws: ec2Provider('karpenter.k8s.aws', 'EC2NodeClass', oneOf('karpenter.k8s.aws/nitro-sandbox', 'false', 'true')),
  'eks-auto-mode': ec2Provider('eks.amazonaws.com', 'NodeClass', oneOf('eks.amazonaws.com/compute-type', 'auto')),
  azure: {
    nodeClass: { group: 'karpenter.azure.com', kind: 'AKSNodeClass' },
    cloud: 'azure',
    platform: 'aks',
    prefix: 'karpenter.azure.com/sku-',
    known: {
      name: ({ name }) => name,
      family: ({ name }) => name['Standard_'.length],
      series: ({ name }) => name.replace(/^Standard_([A-Z]+)[\d-]+/, '$1'),
      version: ({ name }) => /_v(\d+)/.exec(name)?.[1] ?? 1,
      cpu: ({ cpus }) => cpus,
      memory: ({ memoryMiB }) => memoryMiB,
      'gpu-name': ({ gpus }) => gpus?.model,
      'gpu-manufacturer': ({ gpus }) => gpus?.maker,
      'gpu-count': ({ gpus }) => gpus?.count ?? 0,
    },
    open: [
      oneOf('kubernetes.azure.com/mode', 'user', 'system'),
      oneOf('karpenter.azure.com/placement-scope', 'zonal', 'regional'),
      oneOf('karpenter.azure.com/sku-networking-accelerated', 'true', 'false'),
      oneOf('karpenter.azure.com/sku-storage-premium-capable', 'true', 'false'),
      oneOf('karpenter.azure.com/sku-storage-ultra-ssd', 'false', 'true'),
      anyValue('karpenter.azure.com/sku-storage-ephemeralos-maxsize'),
      anyValue('kubernetes.azure.com/cluster'),
    ],
  },
  other: { prefix: '', known: {}, open: [anyValue('node.kubernetes.io/instance-type')] },
};

/** By the `Kind.group` of its node class, each provider's name. */
export const NODE_CLASS_KINDS = new Map(
  Object.entries(KARPENTER_PROVIDERS).flatMap(([name, { nodeClass }]) =>
    nodeClass ? [[`${nodeClass.kind}.${nodeClass.group}`, name]] : [],
  ),
);
