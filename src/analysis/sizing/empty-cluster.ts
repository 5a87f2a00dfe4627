import { SystemPodDescription, systemPodId } from '../../catalog';
import { Model, withPools } from '../../input/model';
import { tolerationsOf } from '../../input/platform/system-pod-hosts';
import { isDaemon, Workload } from '../../input/workload';
import { PodSpec } from '../../kube/types';
import { NodeInfo } from '../../scheduler/node-info';
import { PodSet } from '../../simulation/pod-set';
import { Simulation } from '../../simulation/simulation';
import { partOfUnseen } from '../../workloads/ownership';

const SYSTEM_POD_KIND = 'SystemPod';

/** The input's cluster with its nodes taken away, but for those that Pods are bound to. Only `add` gives it more. */
export class EmptyCluster extends Simulation {
  /** The nodes that it began with, whether they have stayed or not. */
  public readonly formerNodes: readonly NodeInfo[];
  /** The sets whose pods have to be given a node. */
  public readonly tenants: readonly PodSet[];

  constructor(model: Model) {
    super(withSystemWorkloads(withPools(model, (pool) => ({ ...pool, maxNodes: 0 }))));
    const { cluster } = this;
    const sets = [...this.sets.values()];
    const isBound = ({ workload, running }: PodSet) => Boolean(workload.spec.nodeName) && running.length > 0;
    const kept = new Set(sets.filter(isBound).flatMap(({ running }) => running.map(({ node }) => node)));
    this.formerNodes = [...cluster.nodes];
    this.tenants = sets.filter((set) => !isDaemon(set.workload) && !isBound(set));
    for (const set of sets) if (isDaemon(set.workload) && !this.daemons.has(set)) this.followPools(set);
    for (const set of this.tenants) set.running.forEach((pod) => cluster.unbind(pod));
    for (const node of [...cluster.nodes].reverse()) if (!kept.has(node)) cluster.removeNode(node);
  }

  /** A size has to hold every pod. */
  public override mayBePreempted(): boolean {
    return false;
  }

  /** Adds a node like this one, with its DaemonSets' pods. */
  public add(like: NodeInfo, name: string): NodeInfo {
    return this.scaleUp.start(this.cluster.copyNode(like, name));
  }

  /** A DaemonSet that is known only from its pods is taken to want every node of the pools that they are on. */
  private followPools(set: PodSet): void {
    const pools = new Set(set.running.map(({ node }) => node!.group));
    this.scaleUp.addDaemon({
      template: set.template,
      wants: ({ group }) => pools.has(group),
      startOn: (node) => this.cluster.bind(set.newPod(0, 'current', node), node),
    });
  }
}

export function isSystemPod({ kind }: Workload): boolean {
  return kind === SYSTEM_POD_KIND;
}

/** A check takes the room of such pods as DNS off the standing nodes. With those gone, they have to be placed. */
function withSystemWorkloads(model: Model): Model {
  const workloads = [...model.order.workloads, ...model.systemPods.replicated.map(asWorkload)];
  return { ...model, order: { ...model.order, workloads } };
}

function asWorkload(pod: SystemPodDescription): Workload {
  const { name, namespace, replicas, requests, nodeSelector, nodeSelectorTerms } = pod;
  const spec: PodSpec = {
    containers: [{ name, resources: { requests } }],
    nodeSelector,
    affinity: nodeSelectorTerms && {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } },
    },
    tolerations: tolerationsOf(pod),
  };
  return {
    id: `${SYSTEM_POD_KIND}/${systemPodId(pod)}`,
    kind: SYSTEM_POD_KIND,
    name,
    namespace,
    labels: {},
    index: -1,
    part: partOfUnseen({ kind: SYSTEM_POD_KIND, name }),
    written: spec,
    spec,
    charges: [],
    status: 'admitted',
    replicas: replicas!,
    transient: false,
    foreign: true,
    running: [],
  };
}
