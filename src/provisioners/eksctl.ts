import { Construct } from 'constructs';
import { FileProvisioner, FileProvisionerProps } from './provisioner';
import { describeMachine, MachineType, managedGroupPodLimit, regionOf } from '../catalog';
import { KUBERNETES_DOMAINS, reservedBy } from './shared/label-rules';
import { checkRoom, diskGiBFor, isSized, shapeOf, typesFor } from './shared/machines';
import { PoolPlan } from './shared/pool-plan';
import { EKSCTL_POOL_LABEL } from '../catalog/platforms';
import { checkName, checkText, refuse } from '../constructs/props';
import { TEMPLATE_TAG_PREFIX } from '../input/cluster/auto-scaling-group';
import { EKSCTL_DISK_GIB } from '../input/cluster/eksctl/machines';
import { formatYaml } from '../input/cluster/file/write';
import { unlessEmpty } from '../kube/collections';
import { ARCH_LABEL, REGION_LABEL } from '../kube/labels';
import { amountOf } from '../kube/quantity';
import { minorOf } from '../kube/version';

const NAME = /^[A-Za-z0-9][-A-Za-z0-9]*$/;
const NAME_RULE = "must be letters, digits or '-'";
const MOST_TAINTS = 50;

/** Props for `EksctlProvisioner`. */
export interface EksctlProvisionerProps extends FileProvisionerProps {
  /**
   * The EKS cluster's name: `metadata.name`.
   * @default - the `Cluster`'s id
   */
  readonly clusterName?: string;

  /**
   * Its region: `metadata.region`.
   * @default - that of the `Cluster`'s zones
   */
  readonly region?: string;
}

/** Writes an eksctl `ClusterConfig` with a managed node group for each pool, for `eksctl create nodegroup -f`. */
export class EksctlProvisioner extends FileProvisioner {
  /** The text of the file. */
  public readonly contents: string;

  public constructor(scope: Construct, id: string, props: EksctlProvisionerProps) {
    super(scope, id, props, '.eksctl.conf');
    const [{ cluster }] = this._plans;
    const name = checkText(this, 'clusterName', props.clusterName ?? cluster.node.id, (text) =>
      NAME.test(text) ? undefined : NAME_RULE,
    );
    const region = checkName(
      this,
      'region',
      props.region ??
        regionOf('eks', cluster.zones) ??
        refuse(this, `the zones of ${cluster} do not tell its region. Set region`),
    );
    const zones = cluster.zones.filter((zone) => isPlainZone(zone, region));
    const { kubernetesVersion } = cluster._description;
    this.contents = formatYaml({
      apiVersion: 'eksctl.io/v1alpha5',
      kind: 'ClusterConfig',
      metadata: { name, region, version: kubernetesVersion && `1.${minorOf(kubernetesVersion)}` },
      // An EKS control plane needs two.
      availabilityZones: zones.length >= 2 ? zones : undefined,
      managedNodeGroups: this._plans.map((plan) => nodeGroupOf(plan, name, region)),
    });
  }
}

/** Managed node groups cannot go in local zones. */
function isPlainZone(zone: string, region: string): boolean {
  return zone.startsWith(region) && /^[a-z]$/.test(zone.slice(region.length));
}

function nodeGroupOf(plan: PoolPlan, clusterName: string, region: string): object {
  const { pool, declared } = plan;
  plan.checkAnonymousWorkers('eksctl');
  plan.checkName(NAME, `a node group's name ${NAME_RULE}`);
  plan.checkGrownBy('cluster-autoscaler');
  plan.dropWeight('eksctl');
  const stray = pool.zones.find((zone) => !isPlainZone(zone, region));
  if (stray) {
    plan.refuse(`${stray} is not an availability zone of ${region}. Name zones as AWS does, such as ${region}a`);
  }
  if (pool.taints.length > MOST_TAINTS) plan.refuse(`a managed node group takes at most ${MOST_TAINTS} taints`);
  const maxSize = plan.mostNodes('eksctl');
  if (maxSize === 0) {
    plan.refuse('a managed node group must be allowed one node. Set maxNodes, or leave it out of pools');
  }

  const automatic = {
    ...plan.marksOf('eks'),
    [EKSCTL_POOL_LABEL]: plan.name,
    'alpha.eksctl.io/cluster-name': clusterName.slice(0, 63),
    [REGION_LABEL]: region,
  };
  const labels = plan.labelsToRequest(automatic, reservedBy('EKS', ['eks.amazonaws.com', ...KUBERNETES_DOMAINS]));
  plan.expectLabels(automatic);
  return {
    name: plan.name,
    amiFamily: plan.isWindows ? 'WindowsServer2022CoreContainer' : undefined,
    ...machineFields(plan),
    spot: declared.spot || undefined,
    availabilityZones: unlessEmpty(pool.zones),
    minSize: pool.minNodes,
    desiredCapacity: pool.minNodes,
    maxSize,
    labels: unlessEmpty(labels),
    taints: unlessEmpty(pool.taints),
    // With no node to look at, Cluster Autoscaler learns the labels and taints from tags.
    propagateASGTags: pool.minNodes === 0 || undefined,
  };
}

function machineFields(plan: PoolPlan): object {
  const { machines } = plan.facts;
  if (machines.length > 1 && machines.some(isSized)) {
    plan.refuse('eksctl selects machines of one size. Use Machine.named for each, or declare a pool for each size');
  }
  const images = new Set(
    machines.map(({ description, gpus }) => `${description.labels[ARCH_LABEL]} ${gpus.length > 0}`),
  );
  if (images.size > 1) {
    plan.refuse(
      'a node group has one image, and its machines differ in architecture or in having GPUs. Declare a pool for each kind',
    );
  }

  const types = machines.map((machine) => typesFor(plan, machine, 'aws'));
  const diskGiB = Math.max(EKSCTL_DISK_GIB, ...machines.map((machine, index) => diskGiBFor(machine, types[index][0])));
  const maxPods = podLimitOf(plan, types);
  machines.forEach((machine, index) => {
    const offers = types[index].map(
      (type) => describeMachine(type, { diskGiB, maxPods: maxPods ?? managedGroupPodLimit(type) }).allocatable,
    );
    checkRoom(plan, machine, offers, 'maxPodsPerNode with prefix delegation, or a device plugin,');
  });

  const names = [...new Set(machines.map(({ description }) => description.name))];
  const { cpus, memoryMiB, gpus, neuronDevices, arch } = shapeOf(machines[0]);
  const choice = isSized(machines[0])
    ? {
        instanceSelector: {
          vCPUs: cpus,
          memory: `${memoryMiB / 1024}`,
          gpus,
          neuron_devices: neuronDevices,
          cpuArchitecture: arch === 'arm64' ? arch : 'x86_64',
        },
      }
    : names.length > 1
      ? { instanceTypes: names }
      : { instanceType: names[0] };
  const disk = describeMachine(types[0][0], { diskGiB }).allocatable['ephemeral-storage'];
  return {
    ...choice,
    maxPodsPerNode: maxPods,
    volumeSize: diskGiB > EKSCTL_DISK_GIB ? diskGiB : undefined,
    // Without it, Cluster Autoscaler takes an empty group to have no disk, and grows it for no pod that requests some.
    tags: plan.pool.minNodes === 0 ? { [`${TEMPLATE_TAG_PREFIX}resources/ephemeral-storage`]: `${disk}` } : undefined,
  };
}

/**
 * Undefined where the group's default will do. A sized machine's limit is not passed on if some machine of that size
 * has too few addresses for it.
 */
function podLimitOf({ facts: { machines } }: PoolPlan, types: readonly MachineType[][]): number | undefined {
  const [limit, ...others] = machines.map(({ description }) => amountOf('pods', description.allocatable.pods));
  if (others.some((other) => other !== limit) || types.flat().every((type) => managedGroupPodLimit(type) === limit)) {
    return undefined;
  }
  return isSized(machines[0]) && types[0].some(({ addressablePods = limit }) => addressablePods < limit)
    ? undefined
    : limit;
}
