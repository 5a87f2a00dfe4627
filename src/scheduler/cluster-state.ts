import { DeviceLedger } from './devices/ledger';
import { Journal } from './journal';
import { NodeClasses } from './node-classes';
import { NodeGroup } from './node-group';
import { NodeInfo, NodeTraits } from './node-info';
import { PodInfo, PodTemplate, SchedulingRules, standingOf } from './pod-info';
import { PodSelection } from './pod-selections';
import { Profile } from './profile';
import { QuotaLedger } from './quota';
import { addDemands, ResourceNames, ResourceVector } from './resource-vector';
import { Storage } from './storage';
import { TemplateCompiler } from './template-compiler';
import { DeviceModel } from '../input/devices';
import { HOSTNAME_LABEL, own } from '../kube/labels';
import { NamespaceLabels } from '../kube/pod-query';
import { FeatureGates, Release } from '../kube/releases';
import { StorageObjects } from '../kube/storage';
import { PodSpec } from '../kube/types';

const NO_PODS: readonly PodSelection[] = [];

export interface ClusterSetting extends Release {
  readonly profile: Profile;
  /** Every spec that will be scheduled, from which it follows which nodes are alike. */
  readonly specs: Iterable<PodSpec>;
  readonly namespaces: NamespaceLabels;
  readonly storage: StorageObjects;
  readonly devices?: DeviceModel;
  /** Claims, volumes and classes that are not in the input are taken to exist. */
  readonly assumesAbsent: boolean;
}

/** Nodes and the pods on them. Every change keeps the counters in step, and can be undone through the journal. */
export class ClusterState implements Release {
  public readonly minor: number;
  public readonly featureGates: FeatureGates;
  public readonly profile: Profile;
  public readonly journal = new Journal();
  public readonly resources = new ResourceNames();
  public readonly quotas = new QuotaLedger();
  public readonly nodes: NodeInfo[] = [];
  public readonly nodesByName = new Map<string, NodeInfo>();
  public readonly classes: NodeClasses;
  public readonly compiler: TemplateCompiler;
  public readonly storage: Storage;
  /** Undefined unless some pod asks for devices through Dynamic Resource Allocation. */
  public readonly devices: DeviceLedger | undefined;
  /** Goes up whenever a node that had no room for a pod might have some. */
  public openings = 0;
  /** Whether any node came from a Node object. */
  public hasKubeletReports = false;
  /** No pod in the cluster has a lower `standingOf`. */
  public lowestPriority = Infinity;

  constructor({ minor, featureGates, profile, specs, namespaces, storage, devices, assumesAbsent }: ClusterSetting) {
    this.profile = profile;
    this.minor = minor;
    this.featureGates = featureGates;
    this.classes = new NodeClasses(specs);
    this.devices = devices && new DeviceLedger(devices, this.resources, this.journal);
    this.compiler = new TemplateCompiler(minor, this.resources, this.nodes, namespaces, this.devices);
    this.storage = new Storage(storage, this.journal, assumesAbsent);
  }

  public rulesOf(template: PodTemplate): SchedulingRules {
    return this.compiler.rulesOf(template);
  }

  /** The pods whose arrival may let one of this template land. If there are none, the order of arrival is no matter. */
  public awaitedBy(template: PodTemplate): readonly PodSelection[] {
    return (template.awaited ??= NO_PODS.concat(
      ...this.profile.filters.map(({ reads }) => reads.awaits(template, this)),
    ));
  }

  /** A node that is not in the cluster yet. */
  public makeNode(
    traits: NodeTraits,
    group: NodeGroup,
    allocatable: Readonly<ResourceVector>,
    capacity: Readonly<ResourceVector>,
  ): NodeInfo {
    return new NodeInfo(traits, this.classes.classOf(traits), group, allocatable, capacity);
  }

  /** A node like this one under another name, which is not in the cluster yet. A hostname that is its pool's stays. */
  public copyNode(
    node: NodeInfo,
    name: string,
    { taints, unschedulable }: Omit<NodeTraits, 'name' | 'labels'> = node,
  ): NodeInfo {
    const { group, allocatable, capacity } = node;
    const keepsHostname = name === node.name || own(group.recipe?.labels, HOSTNAME_LABEL) !== undefined;
    const labels = keepsHostname ? node.labels : { ...node.labels, [HOSTNAME_LABEL]: name };
    return this.makeNode({ name, labels, taints, unschedulable }, group, allocatable, capacity);
  }

  public addNode(node: NodeInfo): void {
    this.hasKubeletReports ||= node.status !== undefined;
    this.insertNode(node, this.nodes.length);
    this.journal.record(() => this.deleteNode(node));
  }

  public removeNode(node: NodeInfo): void {
    for (const pod of [...node.pods]) this.unbind(pod);
    const position = this.deleteNode(node);
    this.journal.record(() => this.insertNode(node, position));
  }

  public changeNode(node: NodeInfo, change: Partial<Pick<NodeInfo, 'taints' | 'unschedulable' | 'health'>>): void {
    const before = { taints: node.taints, unschedulable: node.unschedulable, health: node.health };
    const apply = (fields: typeof change) => {
      this.countNode(node, -1);
      Object.assign(node, fields).classId = this.classes.classOf(node);
      this.countNode(node, 1);
      this.openings++;
    };
    apply(change);
    this.journal.record(() => apply(before));
  }

  public bind(pod: PodInfo, node: NodeInfo): void {
    if (pod.claims.length > 0) this.storage.bind(pod.claims, node);
    if (pod.template.devices || pod.holding) this.devices!.bind(pod, node);
    const priority = standingOf(pod.template);
    if (priority < this.lowestPriority) {
      this.journal.set<ClusterState, 'lowestPriority'>(this, 'lowestPriority', priority);
    }
    this.attach(pod, node);
    this.journal.record(() => this.detach(pod));
  }

  public unbind(pod: PodInfo): void {
    const node = pod.node!;
    if (pod.holding) this.devices!.release(pod);
    this.detach(pod);
    this.journal.record(() => this.attach(pod, node));
  }

  /** Deletes a pod whose node does not answer: it keeps its place, but no longer counts for spread or quota. */
  public terminate(pod: PodInfo): void {
    const node = pod.node!;
    this.unbind(pod);
    this.journal.set(pod, 'terminating', true);
    this.bind(pod, node);
  }

  private attach(pod: PodInfo, node: NodeInfo): void {
    pod.node = node;
    node.pods.push(pod);
    this.account(pod, node, 1);
  }

  private detach(pod: PodInfo): void {
    const node = pod.node!;
    const last = node.pods.pop()!;
    if (last !== pod) node.pods[node.pods.indexOf(pod)] = last;
    pod.node = undefined;
    this.account(pod, node, -1);
    this.openings++;
  }

  private account(pod: PodInfo, node: NodeInfo, change: 1 | -1): void {
    const { template } = pod;
    template.bound += change;
    node.lowestPriority = undefined;
    addDemands(node.free, template.demands, -change);
    node.scoredCpu += change * template.scoredCpu;
    node.scoredMemory += change * template.scoredMemory;
    const { charges, influences } = template;
    if (charges.length > 0 && !pod.terminating) this.quotas.charge(charges, change);
    for (let at = 0; at < pod.claims.length; at++) pod.claims[at].users += change;
    for (let at = 0; at < influences.length; at++) {
      influences[at].counter.add(node, change * influences[at].weight, pod.terminating);
    }
    countInGroups(pod, node, change);
  }

  private insertNode(node: NodeInfo, position: number): void {
    if (position < this.nodes.length) this.openings++;
    this.nodes.splice(position, 0, node);
    this.nodesByName.set(node.name, node);
    node.group.track(node, 1);
    this.countNode(node, 1);
  }

  private deleteNode(node: NodeInfo): number {
    const position = this.nodes.lastIndexOf(node);
    this.nodes.splice(position, 1);
    this.nodesByName.delete(node.name);
    node.group.track(node, -1);
    this.countNode(node, -1);
    this.openings++;
    return position;
  }

  /** Whether a node and its pods count for a spread constraint depends on the node's class. */
  private countNode(node: NodeInfo, change: 1 | -1): void {
    for (const scope of this.compiler.scopes) scope.track(node, change);
    for (const pod of node.pods) countInGroups(pod, node, change);
  }
}

function countInGroups(pod: PodInfo, node: NodeInfo, change: 1 | -1): void {
  const { groups } = pod.template;
  for (let group = 0; group < groups.length; group++) {
    const { counters } = groups[group];
    for (let at = 0; at < counters.length; at++) counters[at].add(node, change, pod.terminating);
  }
}
