import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { Provisioner, ProvisionerProps } from './provisioner';
import { CAPACITY_TYPE_LABEL, KARPENTER_POOL_LABEL, KARPENTER_PROVIDERS, regionOf } from '../catalog';
import { launchedMachines, machineRequirements, oneOf } from './shared/karpenter-machines';
import { domainOf, KUBERNETES_DOMAINS, reservedBy } from './shared/label-rules';
import { PoolPlan } from './shared/pool-plan';
import { checkKnown, checkText } from '../constructs/props';
import { unlessEmpty } from '../kube/collections';
import { OS_LABEL, REGION_LABEL, ZONE_LABEL } from '../kube/labels';
import { dnsSubdomainProblem } from '../kube/names';
import { amountOf, toQuantity } from '../kube/quantity';
import { Labels } from '../kube/types';

const MOST_REQUIREMENTS = 100;
/** Within Kubernetes' own domains, every release of Karpenter takes these. */
const OPEN_DOMAINS = ['node.kubernetes.io', 'node-restriction.kubernetes.io', 'kops.k8s.io'];

/** Whose Karpenter it is. That decides the kind of node class, and the labels by which machines are chosen. */
export enum KarpenterCloud {
  /** Karpenter's AWS provider, with an `EC2NodeClass`. */
  AWS = 'aws',
  /** EKS Auto Mode, with its `NodeClass`. */
  EKS_AUTO_MODE = 'eks-auto-mode',
  /** Karpenter's Azure provider, or AKS node auto-provisioning, with an `AKSNodeClass`. */
  AZURE = 'azure',
}

/** Props for `KarpenterProvisioner`. */
export interface KarpenterProvisionerProps extends ProvisionerProps {
  /**
   * Whose Karpenter it is: the group and kind in `spec.template.spec.nodeClassRef`.
   * @default - `AZURE` if the cluster's platform is AKS, else `AWS`
   */
  readonly cloud?: KarpenterCloud;

  /**
   * The node class, which you declare yourself: `spec.template.spec.nodeClassRef.name`.
   * @default "default"
   */
  readonly nodeClassName?: string;
}

/** Emits a `karpenter.sh/v1` `NodePool` for each pool. */
export class KarpenterProvisioner extends Provisioner {
  /** @param scope the chart to emit into */
  public constructor(scope: Construct, id: string, props: KarpenterProvisionerProps) {
    super(scope, id, props);
    const usual = this._plans[0].cluster.platform === 'aks' ? KarpenterCloud.AZURE : KarpenterCloud.AWS;
    const cloud = checkKnown(this, 'cloud', props.cloud ?? usual, Object.values(KarpenterCloud));
    const name = checkText(this, 'nodeClassName', props.nodeClassName ?? 'default', dnsSubdomainProblem);
    for (const plan of this._plans) {
      new ApiObject(this, plan.name, {
        apiVersion: 'karpenter.sh/v1',
        kind: 'NodePool',
        metadata: { name: plan.name },
        spec: specOf(plan, cloud, name),
      });
    }
  }
}

function specOf(plan: PoolPlan, cloud: KarpenterCloud, nodeClassName: string): object {
  const { pool, declared } = plan;
  const { nodeClass, platform } = KARPENTER_PROVIDERS[cloud];
  plan.checkAnonymousWorkers('Karpenter');
  plan.checkGrownBy('karpenter');
  if (dnsSubdomainProblem(plan.name)) {
    plan.refuse(`a NodePool's name ${dnsSubdomainProblem(plan.name)}. Give the pool another name`);
  }
  if (declared.system) plan.refuse('an AKS system pool is made by AKS, and not by Karpenter. Leave it out of pools');
  if (pool.minNodes > 0) {
    plan.warn(
      `Karpenter has no minimum, so it keeps only the nodes that pods need, and not minNodes (${pool.minNodes})`,
    );
  }

  const region = regionOf(platform!, pool.zones);
  const capacityTypes = !declared.spot ? ['on-demand'] : declared.onDemand ? ['on-demand', 'spot'] : ['spot'];
  const automatic = {
    [KARPENTER_POOL_LABEL]: plan.name,
    ...(capacityTypes.length === 1 && { [CAPACITY_TYPE_LABEL]: capacityTypes[0] }),
    ...(region && { [REGION_LABEL]: region }),
  };
  const isReserved = reservedBy('Karpenter', ['karpenter.sh', nodeClass!.group, ...KUBERNETES_DOMAINS]);
  const labels = plan.labelsToRequest(automatic, (key) => (domainOf(key, OPEN_DOMAINS) ? undefined : isReserved(key)));
  const requirements = [
    oneOf(OS_LABEL, [pool.labels[OS_LABEL]]),
    oneOf(CAPACITY_TYPE_LABEL, capacityTypes),
    ...(pool.zones.length > 0 ? [oneOf(ZONE_LABEL, pool.zones)] : []),
    ...machineRequirements(plan, cloud),
  ];
  if (Object.keys(labels).length + requirements.length > MOST_REQUIREMENTS) {
    plan.refuse(`Karpenter takes at most ${MOST_REQUIREMENTS} labels and requirements`);
  }

  plan.expectLabels(automatic, launchedMachines(plan, cloud));
  return {
    template: {
      metadata: unlessEmpty(labels) && { labels },
      spec: { nodeClassRef: { ...nodeClass, name: nodeClassName }, requirements, taints: unlessEmpty(pool.taints) },
    },
    limits: unlessEmpty(limitsOf(plan)),
    weight: pool.weight,
  };
}

/** Releases that do not know `nodes` pass over it, so a count is given in CPUs too. */
function limitsOf({ pool: { maxNodes = Infinity, limits = {}, machines } }: PoolPlan): Labels {
  const given = Object.fromEntries(Object.entries(limits).map(([resource, limit]) => [resource, `${limit}`]));
  if (maxNodes === Infinity) return given;
  const ofLargest = maxNodes * Math.max(...machines.map(({ capacity }) => amountOf('cpu', capacity?.cpu)));
  return {
    ...given,
    cpu: toQuantity('cpu', Math.min(ofLargest, 'cpu' in limits ? amountOf('cpu', limits.cpu) : Infinity)),
    nodes: `${maxNodes}`,
  };
}
