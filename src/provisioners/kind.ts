import { Construct } from 'constructs';
import { FileProvisioner, FileProvisionerProps } from './provisioner';
import { PLATFORMS } from '../catalog';
import { refusedByKubelet } from './shared/label-rules';
import { PoolPlan } from './shared/pool-plan';
import { labelsAt } from './shared/standing-nodes';
import { checkText } from '../constructs/props';
import { formatYaml } from '../input/cluster/file/write';
import { unlessEmpty } from '../kube/collections';
import { dnsSubdomainProblem } from '../kube/names';
import { NEWEST_MINOR, podGroupVersionsIn } from '../kube/releases';
import { minorOf } from '../kube/version';

const SET_BY_KUBEADM = PLATFORMS.kubeadm.marks.controlPlane!.labels!;

/** Props for `KindProvisioner`. */
export interface KindProvisionerProps extends FileProvisionerProps {
  /**
   * The kind cluster's `name`.
   * @default - the `Cluster`'s id
   */
  readonly clusterName?: string;
}

/**
 * Writes the configuration of a kind cluster whose nodes have the pools' labels, zones and taints, for
 * `kind create cluster --config`.
 *
 * kind adds no nodes later, so each pool gets its `maxNodes`. Every node has the host's architecture, CPUs and memory.
 */
export class KindProvisioner extends FileProvisioner {
  /** The text of the file. */
  public readonly contents: string;

  public constructor(scope: Construct, id: string, props: KindProvisionerProps) {
    super(scope, id, props, '.kind.conf');
    const [{ cluster }] = this._plans;
    const name = checkText(this, 'clusterName', props.clusterName ?? cluster.node.id, dnsSubdomainProblem);
    const members = this._plans.flatMap((plan) =>
      Array.from({ length: nodeCountOf(plan) }, (_, position) => ({ plan, position })),
    );
    const controlPlane = members.filter(({ plan }) => plan.declared.controlPlane);
    const workers = members.filter(({ plan }) => !plan.declared.controlPlane);
    if (members.length === 1 && controlPlane[0]?.plan.pool.taints.length > 0) {
      controlPlane[0].plan.refuse(
        "kind removes the taint from a cluster's only node. Add a pool of workers, or give this one taints: []",
      );
    }
    const { admissionPlugins, featureGates, kubernetesVersion = '' } = cluster._description;
    const [podGroups] = podGroupVersionsIn(minorOf(kubernetesVersion) ?? NEWEST_MINOR);
    const plugins = {
      kind: 'ClusterConfiguration',
      apiServer: { extraArgs: { 'enable-admission-plugins': ['NodeRestriction', ...admissionPlugins].join(',') } },
    };
    this.contents = formatYaml({
      apiVersion: 'kind.x-k8s.io/v1alpha4',
      kind: 'Cluster',
      name,
      featureGates,
      runtimeConfig: featureGates?.GenericWorkload ? { [podGroups]: 'true' } : undefined,
      kubeadmConfigPatches: admissionPlugins.length > 0 ? [formatYaml(plugins)] : undefined,
      nodes: [
        ...(controlPlane.length === 0 ? [{ role: 'control-plane' }] : []),
        ...[...controlPlane, ...workers].map(({ plan, position }, index) =>
          nodeOf(plan, position, index === 0 && controlPlane.length > 0),
        ),
      ],
    });
    this._notes.push("every kind node has the host's architecture, CPUs and memory, and not its pool's machine");
  }
}

function nodeCountOf(plan: PoolPlan): number {
  if (plan.pool.nodeNames) plan.refuse("kind chooses its nodes' names itself. Use minNodes instead of nodeNames");
  if (plan.isWindows) plan.refuse('kind has no Windows nodes. Leave it out of pools');
  if (plan.facts.machines.some(({ gpus }) => gpus.length > 0)) {
    plan.refuse("kind's nodes offer no GPUs. Leave it out of pools");
  }
  plan.labelsToRequest(plan.declared.controlPlane ? SET_BY_KUBEADM : {}, refusedByKubelet);
  const count = plan.mostNodes('kind');
  if (count > plan.pool.minNodes) {
    plan.warn(`kind adds no nodes later, so it starts with all ${count} and not minNodes (${plan.pool.minNodes})`);
  }
  return count;
}

function nodeOf(plan: PoolPlan, position: number, startsCluster: boolean): object {
  const { controlPlane } = plan.declared;
  const { taints } = plan.pool;
  const labels = Object.entries(labelsAt(plan, position)).filter(
    ([key]) => !(controlPlane && Object.hasOwn(SET_BY_KUBEADM, key)),
  );
  // With no apiVersion, a patch fits whichever version of kubeadm's configuration kind uses.
  const patch = { kind: startsCluster ? 'InitConfiguration' : 'JoinConfiguration', nodeRegistration: { taints } };
  return {
    role: controlPlane ? 'control-plane' : 'worker',
    labels: unlessEmpty(Object.fromEntries(labels)),
    kubeadmConfigPatches: controlPlane || taints.length > 0 ? [formatYaml(patch)] : undefined,
  };
}
