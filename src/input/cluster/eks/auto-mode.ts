import { CAPACITY_TYPE_LABEL } from '../../../catalog';
import { ARCH_LABEL, OS_LABEL } from '../../../kube/labels';
import { PoolReader } from '../declaration';
import { Field } from '../field';
import { readNodePool } from '../karpenter/node-pool';

const BUILT_IN = {
  'general-purpose': { architectures: ['amd64'], taints: [] },
  system: { architectures: ['amd64', 'arm64'], taints: [{ key: 'CriticalAddonsOnly', effect: 'NoSchedule' }] },
};

export const BUILT_IN_POOLS = Object.keys(BUILT_IN) as (keyof typeof BUILT_IN)[];

const DEFAULT_CLASS = { byName: new Map([['eks-auto-mode/default', new Field({})]]) };

/** The NodePools that EKS Auto Mode makes for these names. They cannot be changed, so no fix leads to them. */
export function autoModePools(names: Field, region: string | undefined, index: number): PoolReader[] {
  return names.items().map((name) => (clusterZones) => {
    const nodePool = new Field(builtInNodePool(name.oneOf(BUILT_IN_POOLS)));
    const [read] = readNodePool(nodePool, index, DEFAULT_CLASS).pools;
    return { ...read(() => clusterZones(region)), source: { index } };
  });
}

function builtInNodePool(name: keyof typeof BUILT_IN): object {
  const { architectures, taints } = BUILT_IN[name];
  const spec = {
    nodeClassRef: { group: 'eks.amazonaws.com', kind: 'NodeClass', name: 'default' },
    requirements: [
      { key: CAPACITY_TYPE_LABEL, operator: 'In', values: ['on-demand'] },
      { key: 'eks.amazonaws.com/instance-category', operator: 'In', values: ['c', 'm', 'r'] },
      { key: 'eks.amazonaws.com/instance-generation', operator: 'Gt', values: ['4'] },
      { key: ARCH_LABEL, operator: 'In', values: architectures },
      { key: OS_LABEL, operator: 'In', values: ['linux'] },
    ],
    taints,
  };
  return { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name }, spec: { template: { spec } } };
}
