import type { NodeGroup } from './node-group';
import { PodInfo } from './pod-info';
import { ResourceVector } from './resource-vector';
import { own, ZONE_LABEL } from '../kube/labels';
import { NamedLabels } from '../kube/selectors';
import { Node, NodeTaint } from '../kube/types';

/** What decides whether a pod may use a node at all, however empty it is. */
export interface NodeTraits extends NamedLabels {
  readonly taints: readonly NodeTaint[];
  readonly unschedulable: boolean;
  /** What its kubelet reports. Undefined for a node that a pool makes, which is taken to have all that pods need. */
  readonly status?: Node['status'];
}

export type Health = 'ready' | 'not-ready' | 'unreachable';

/** A node, with the pods that are on it. Only `ClusterState` changes it. */
export class NodeInfo implements NodeTraits {
  public readonly name: string;
  public readonly labels: NodeTraits['labels'];
  public readonly zone: string | undefined;
  public readonly status: NodeTraits['status'];
  public taints: readonly NodeTaint[];
  public unschedulable: boolean;
  public health: Health = 'ready';

  public readonly pods: PodInfo[] = [];
  public readonly free: ResourceVector;
  /** Requests as LeastAllocated counts them. */
  public scoredCpu = 0;
  public scoredMemory = 0;
  /** The lowest `standingOf` its pods, once it has been asked for. */
  public lowestPriority: number | undefined = undefined;
  /** Its domain in each topology, by the topology's id, filled on first use. */
  public readonly domains: number[] = [];

  constructor(
    traits: NodeTraits,
    /** Nodes of one class get the same verdict from every pod's selectors and tolerations. */
    public classId: number,
    public readonly group: NodeGroup,
    public readonly allocatable: Readonly<ResourceVector>,
    public readonly capacity: Readonly<ResourceVector>,
  ) {
    this.name = traits.name;
    this.labels = traits.labels;
    this.zone = own(traits.labels, ZONE_LABEL);
    this.status = traits.status;
    this.taints = traits.taints;
    this.unschedulable = traits.unschedulable;
    this.free = [...allocatable];
  }
}
