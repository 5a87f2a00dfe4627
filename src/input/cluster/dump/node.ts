import { isTemporary } from './temporary-taints';
import { KARPENTER_POOL_LABEL, PlatformName, PLATFORMS } from '../../../catalog';
import { EKSCTL_POOL_LABEL } from '../../../catalog/platforms';
import { own } from '../../../kube/labels';
import { dnsSubdomainProblem } from '../../../kube/names';
import { Labels, NodeTaint, ResourceList } from '../../../kube/types';
import { Field } from '../field';

/** The labels that providers give the value of a node's pool. The first that a node has counts. */
const POOL_LABELS = [
  KARPENTER_POOL_LABEL,
  ...Object.values(PLATFORMS).flatMap(({ poolLabels }) => poolLabels),
  EKSCTL_POOL_LABEL,
  'kops.k8s.io/instancegroup',
  'doks.digitalocean.com/node-pool',
];

const PLATFORM_SIGNS: [PlatformName, RegExp][] = [
  ['eks', /^(eks\.amazonaws\.com|alpha\.eksctl\.io)\/|-eks-/],
  ['gke', /^cloud\.google\.com\/gke-|-gke\./],
  ['aks', /^kubernetes\.azure\.com\//],
];

export interface DumpedNode {
  /** The index of its object. */
  readonly index: number;
  readonly name: string;
  readonly labels: Labels;
  /** Without the transient ones. */
  readonly taints: readonly NodeTaint[];
  readonly allocatable: ResourceList;
  readonly capacity: ResourceList;
  readonly kubeletVersion?: string;
}

export function readNode(object: Field, index: number): DumpedNode {
  const status = object.at('status');
  const capacity = status.at('capacity').resources();
  return {
    index,
    name: object.at('metadata', 'name').checked(dnsSubdomainProblem),
    labels: object.at('metadata', 'labels').acceptedLabels(),
    taints: object
      .at('spec', 'taints')
      .taints()
      .filter((taint) => !isTemporary(taint)),
    allocatable: status.at('allocatable').optional?.resources() ?? capacity,
    capacity,
    kubeletVersion: status.at('nodeInfo', 'kubeletVersion').optional?.string(),
  };
}

export function poolLabelOf({ labels }: DumpedNode): string | undefined {
  return POOL_LABELS.find((key) => own(labels, key));
}

export function platformOf({ labels, kubeletVersion = '' }: DumpedNode): PlatformName | undefined {
  const texts = [kubeletVersion, ...Object.keys(labels)];
  return PLATFORM_SIGNS.find(([, sign]) => texts.some((text) => sign.test(text)))?.[0];
}
