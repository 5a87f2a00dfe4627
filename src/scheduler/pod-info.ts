import type { DeviceDemands, Holding } from './devices/ledger';
import type { ClassTest } from './node-classes';
import type { NodeInfo } from './node-info';
import type { PodFit } from './pod-fit';
import type { PodSelection } from './pod-selections';
import { PodSize } from './pod-size';
import { Claim } from './storage';
import { DomainCounter, SpreadScope } from './topology';
import { HostPort } from '../kube/host-ports';
import { PodIdentity } from '../kube/pod-query';
import { QuotaCharge } from '../kube/quota';
import { LabelSelector, PodSpec } from '../kube/types';

/** A pod as the API server has admitted it. */
export interface PodSource extends PodIdentity {
  /** The id of its workload. */
  readonly owner: string;
  readonly spec: PodSpec;
  /**
   * The pods among which the scheduler spreads one that has no constraints: those that its controller selects, or just
   * this template's.
   */
  readonly siblings?: LabelSelector | 'own';
  readonly charges: readonly QuotaCharge[];
  /** Any pod may take its place, whatever their priorities. */
  readonly displaceable?: boolean;
}

/** An affinity or anti-affinity term: the pods that it selects, and where they are. */
export interface AffinityRule {
  readonly group: PodSelection;
  readonly counter: DomainCounter;
}

export interface SpreadRule extends AffinityRule {
  readonly scope: SpreadScope;
  readonly maxSkew: number;
  readonly minDomains: number;
  readonly honorsAffinity: boolean;
  readonly honorsTaints: boolean;
  /** 1 if the pod counts toward its own constraint. */
  readonly selfMatch: 0 | 1;
}

/** What scheduling a pod needs, beyond what its mere presence on a node does. */
export interface SchedulingRules {
  /** The filters that depend on labels and taints alone. Templates that select and tolerate alike share one. */
  readonly nodeTest: ClassTest;
  /** The terms share one group, since a single pod has to match them all. */
  readonly affinity: readonly AffinityRule[];
  readonly antiAffinity: readonly AffinityRule[];
  readonly preferences: readonly { readonly rule: AffinityRule; readonly weight: number }[];
  readonly hardSpread: readonly SpreadRule[];
  readonly softSpread: readonly SpreadRule[];
}

/** What all the pods of one template share, worked out once. */
export interface PodTemplate extends PodSource, PodSize {
  readonly id: number;
  readonly priority: number;
  readonly devices: DeviceDemands | undefined;

  readonly hostPorts: readonly HostPort[];
  /** The groups that select it. */
  readonly groups: PodSelection[];
  /** What each of its pods adds to other pods' repellers and attractors. */
  readonly influences: readonly { readonly counter: DomainCounter; readonly weight: number }[];
  /** Every pod that was ever made from it, on a node or not. */
  readonly pods: PodInfo[];
  /** How many of them are on a node. */
  bound: number;
  /** Compiled on first use: most pods in a dump are never scheduled. */
  rules?: SchedulingRules;
  defaultSpread?: readonly SpreadRule[];
  awaited?: readonly PodSelection[];
  /** That of the first of its pods to be tried. */
  fit?: PodFit;
}

export class PodInfo {
  public node: NodeInfo | undefined = undefined;
  /** Deleted, but held by a node that does not answer. */
  public terminating = false;
  public holding: Holding | undefined = undefined;

  constructor(
    public readonly template: PodTemplate,
    /** Its place among its workload's pods. */
    public readonly ordinal: number,
    public readonly claims: readonly Claim[],
    /** The one node that a DaemonSet made it for. */
    public readonly target?: NodeInfo,
  ) {
    template.pods.push(this);
  }

  public get running(): boolean {
    return this.node?.health === 'ready' && !this.terminating;
  }
}

/** The priority below which it may preempt. */
export function rankOf({ priority, spec }: PodTemplate): number {
  return spec.preemptionPolicy === 'Never' || spec.nodeName ? -Infinity : priority;
}

/** The priority above which it may be preempted. A displaceable pod is below everything. */
export function standingOf({ priority, displaceable }: PodTemplate): number {
  return displaceable ? -Infinity : priority;
}

/** Whether a pod of the first template may preempt one of the second. */
export function outranks(template: PodTemplate, victim: PodTemplate): boolean {
  return (victim.displaceable === true && victim.owner !== template.owner) || victim.priority < rankOf(template);
}
