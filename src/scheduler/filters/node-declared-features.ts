import { Filter } from './filter';
import { GateName, isGateOn, Release } from '../../kube/releases';
import { allContainers } from '../../kube/resources';
import { PodSpec } from '../../kube/types';
import { listed } from '../../kube/wording';
import { NodeInfo } from '../node-info';

/** The features that a pod can need of a kubelet, which declares each under its gate's name. */
const FEATURES: readonly (readonly [GateName, (spec: PodSpec) => boolean])[] = [
  [
    'RestartAllContainersOnContainerExits',
    (spec) =>
      allContainers(spec).some(({ restartPolicyRules }) =>
        restartPolicyRules?.some(({ action }) => action === 'RestartAllContainers'),
      ),
  ],
  ['UserNamespacesHostNetworkSupport', ({ hostNetwork, hostUsers }) => hostNetwork === true && hostUsers === false],
];

function featuresFor(spec: PodSpec, release: Release): GateName[] {
  if (!isGateOn('NodeDeclaredFeatures', release)) return [];
  return FEATURES.filter(([, isNeededBy]) => isNeededBy(spec)).map(([name]) => name);
}

/** A Node that was written by hand, with no word of its kubelet, is taken to have them all. */
function lacking(features: readonly GateName[], { status }: NodeInfo): GateName[] {
  if (!status?.declaredFeatures && !status?.nodeInfo?.kubeletVersion) return [];
  return features.filter((name) => !status.declaredFeatures?.includes(name));
}

export const nodeDeclaredFeatures: Filter = {
  name: 'NodeDeclaredFeatures',
  reads: {
    nodes(pods, cluster) {
      const specs = new Set(pods.map(({ template }) => template.spec));
      const features = [...new Set([...specs].flatMap((spec) => featuresFor(spec, cluster)))];
      return features.length > 0 ? { traits: (node) => lacking(features, node) } : {};
    },
    awaits: () => [],
    isPerPod: () => false,
  },
  prepare({ template }, cluster) {
    const features = cluster.hasKubeletReports ? featuresFor(template.spec, cluster) : [];
    if (features.length === 0) return undefined;
    return {
      passes: (node) => lacking(features, node).length === 0,
      reject: (node) => ({
        reasons: ["node(s) didn't match Pod's required features"],
        detail: () => `its kubelet does not declare ${listed(lacking(features, node))}`,
      }),
    };
  },
};
