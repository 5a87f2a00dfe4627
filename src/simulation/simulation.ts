import { shareOfBacklog } from './backlog';
import { Mode, USUAL_MODE } from './mode';
import { addStandingNodes } from './node-groups';
import { PodSet } from './pod-set';
import { Daemon } from '../autoscalers/launcher';
import { ScaleUp } from '../autoscalers/scale-up';
import { SPOT_LABELS } from '../catalog';
import { withDaemonTolerations } from '../input/admission/tolerations';
import { Model } from '../input/model';
import { isBoundPod, isDaemon, isOtherTeams, Workload } from '../input/workload';
import { sortedBy } from '../kube/collections';
import { queryOf } from '../kube/pod-query';
import { requiredAffinity } from '../kube/pod-terms';
import { Scoped } from '../kube/scoped';
import { secondsUntilEviction } from '../kube/taints';
import { PodSpec } from '../kube/types';
import { FULLY_SCORED_NODES, MAX_MISSES } from '../limits';
import { ClusterState } from '../scheduler/cluster-state';
import { NodeGroup } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodInfo, PodTemplate } from '../scheduler/pod-info';
import { DEFAULT_PROFILE } from '../scheduler/profile';
import { Scheduler } from '../scheduler/scheduler';

/**
 * A cluster, its scheduler and its controllers. It starts with the nodes, the pods that are bound already, and the
 * DaemonSets' pods.
 */
export class Simulation {
  public readonly cluster: ClusterState;
  /** Sorted by name, for reports. */
  public readonly groups: readonly NodeGroup[];
  public readonly scaleUp: ScaleUp;
  public readonly scheduler: Scheduler;
  public readonly mode: Scoped<Mode>;
  /** Every workload that has pods, by id, in the model's order. */
  public readonly sets = new Map<string, PodSet>();
  public readonly daemons = new Map<PodSet, Daemon>();

  /**
   * @param lenient Gives a snapshot the benefit of the doubt: pools of unknown maximum grow, and other teams' pods are
   * left out. Those that some workload's affinity or spread selects stay, but any pod may take their place.
   */
  constructor(
    public readonly model: Model,
    lenient = false,
  ) {
    const workloads = model.order.workloads.filter(
      ({ status, running }) => status === 'admitted' || running.length > 0,
    );
    const { minor, featureGates, namespaces, storage } = model;
    const specs = specsOf(workloads);
    if (model.mindsSpot) specs.add(specAskingForSpot());
    this.cluster = new ClusterState({
      minor,
      featureGates,
      profile: DEFAULT_PROFILE,
      specs,
      namespaces,
      storage,
      devices: model.devices,
      assumesAbsent: model.partial,
    });
    const groups = addStandingNodes(model, this.cluster);
    this.groups = sortedBy(groups, ({ name }) => [name]);
    this.mode = new Scoped({ ...USUAL_MODE, growsWhenUnknown: lenient });
    this.scaleUp = new ScaleUp(this.cluster, groups, this.mode, {
      specs,
      backlogOf: (template) => {
        const { smallMachines, backlog } = this.mode.current;
        return smallMachines
          ? template.demands
          : shareOfBacklog(template, backlog, this.cluster, model.cluster.zones.length);
      },
      templates: () =>
        [...this.sets.values()]
          .filter(({ workload }) => !isDaemon(workload) && !isBoundPod(workload) && workload.index !== undefined)
          .map(({ template }) => template),
    });
    this.scheduler = new Scheduler(
      this.cluster,
      this.scaleUp,
      this.mode,
      ({ template }) => !this.mayBePreempted(template),
    );
    const awaited = lenient && workloads.some(isOtherTeams) ? awaitedWorkloads(model) : new Set();
    for (const workload of workloads) {
      const makesWay = lenient && isOtherTeams(workload);
      const set = new PodSet(workload, this.sets.size, this.cluster, model, makesWay);
      this.sets.set(workload.id, set);
      if (!makesWay || awaited.has(workload)) this.bindRunningPods(set);
    }
    const daemonSets = [...this.sets.values()].filter(
      ({ workload }) => isDaemon(workload) && workload.index !== undefined,
    );
    for (const set of sortedBy(daemonSets, ({ template }) => [-template.priority])) this.startDaemon(set);
  }

  public get isSmall(): boolean {
    return this.cluster.nodes.length <= FULLY_SCORED_NODES;
  }

  /** The sets that run for good and whose pods the scheduler is free to place. */
  public get movable(): PodSet[] {
    return [...this.sets.values()].filter(
      ({ workload }) =>
        !workload.transient &&
        !this.model.held.has(workload.id) &&
        !isDaemon(workload) &&
        !isBoundPod(workload) &&
        !(workload.foreign && workload.running.length > 0),
    );
  }

  public setOf({ template }: PodInfo): PodSet {
    return this.sets.get(template.owner)!;
  }

  /** Whether a placement is still whole without such a pod: it is another team's, or a Pod that is reported as preempted. */
  public mayBePreempted({ owner }: PodTemplate): boolean {
    const { workload } = this.sets.get(owner)!;
    return workload.foreign || isBoundPod(workload);
  }

  /** Schedules the set's pods that wait for a node, up to a count. Tells whether any landed. */
  public fill(set: PodSet, count = set.wanted): boolean {
    if (this.model.held.has(set.workload.id)) return false;
    return this.mode.current.backlog.has(set)
      ? this.scheduleUpTo(set, count)
      : this.mode.during({ backlog: new Map([[set, count]]) }, () => this.scheduleUpTo(set, count));
  }

  /** Fills the sets in this order, and goes round again while that helps: a pod may be waiting for a later one. */
  public settle(sets: readonly PodSet[]): void {
    for (let waiting = sets; this.fillEach(waiting);) waiting = sets.filter((set) => set.isShort);
  }

  /**
   * Tries something and takes it back, with a scheduler that takes the first node that will do wherever that makes no
   * difference.
   */
  public whatIf<T>(work: () => T): T {
    return this.mode.during({ hurries: true }, () => this.cluster.journal.tentatively(work));
  }

  /** Notes the nodes that each pool has now, if they are the most so far. */
  public notePeak(): void {
    for (const group of this.groups) if (group.nodes.size > group.peak.length) group.peak = [...group.nodes];
  }

  /** Tells whether any pod landed. */
  private fillEach(sets: readonly PodSet[]): boolean {
    const backlog = new Map<PodSet, number>();
    for (const set of sets) backlog.set(set, set.wanted);
    return this.mode.during({ backlog }, () => {
      let landed = false;
      for (const set of sets) {
        landed = this.fill(set) || landed;
        // Each new node is sized by a look at the whole backlog, so that is kept short.
        if (!set.isShort) backlog.delete(set);
      }
      return landed;
    });
  }

  private scheduleUpTo(set: PodSet, count: number): boolean {
    let landed = false;
    for (let ordinal = 0, misses = 0; ordinal < count && misses < MAX_MISSES; ordinal++) {
      const pod = set.podAt(ordinal);
      if (pod === this.mode.current.heldBack) continue;
      if (!pod.node && this.scheduler.schedule(pod)) {
        landed = true;
        misses = 0;
      } else if (!pod.running) {
        if (set.startsInOrder || (set.hasLikePods && !pod.node)) break;
        if (!pod.target) misses++;
      }
    }
    return landed;
  }

  private bindRunningPods(set: PodSet): void {
    const { workload } = set;
    for (const pod of workload.running) {
      const node = this.cluster.nodesByName.get(pod.node);
      if (node) set.adopt(pod, node);
    }
    const node =
      workload.running.length === 0 && isBoundPod(workload)
        ? this.cluster.nodesByName.get(workload.spec.nodeName!)
        : undefined;
    if (node && secondsUntilEviction(node.taints, workload.spec.tolerations) > 0) this.cluster.bind(set.podAt(0), node);
  }

  /** The controller picks nodes by the template, before admission has added anything to it. */
  private startDaemon(set: PodSet): void {
    const { cluster } = this;
    const nodeTest = cluster.compiler.nodeTestOf(withDaemonTolerations(set.workload.written));
    const daemon: Daemon = {
      template: set.template,
      wants: (node) => nodeTest.passes(node),
      startOn: (node) => {
        const pod = set.newPod(set.pods.length, 'current', node);
        cluster.journal.push(set.pods, pod);
        this.scheduler.schedule(pod);
      },
    };
    const served = new Set<NodeInfo | undefined>(set.pods.map(({ node }) => node));
    for (const node of cluster.nodes) if (daemon.wants(node) && !served.has(node)) daemon.startOn(node);
    this.daemons.set(set, daemon);
    this.scaleUp.addDaemon(daemon);
  }
}

/** The workloads that are selected by the required affinity or the spread of one that is being checked. */
function awaitedWorkloads({ workloads, pods }: Model): Set<Workload> {
  return new Set(
    workloads
      .filter(({ foreign }) => !foreign)
      .flatMap((workload) =>
        [...requiredAffinity(workload.spec), ...(workload.spec.topologySpreadConstraints ?? [])].flatMap((term) =>
          pods.selectedBy(queryOf(term, workload)),
        ),
      ),
  );
}

/** Every spec that may be tried on a node. A DaemonSet's running pods, which each name their node, never are. */
function specsOf(workloads: readonly Workload[]): Set<PodSpec> {
  const specs = new Set<PodSpec>();
  for (const workload of workloads) {
    if (workload.index !== undefined) specs.add(workload.spec);
    if (isDaemon(workload) && workload.index !== undefined) specs.add(workload.written);
    if (!isDaemon(workload)) for (const { spec } of workload.running) specs.add(spec);
  }
  return specs;
}

/** Pools tell apart only the nodes that some spec does. No pod has this one. */
function specAskingForSpot(): PodSpec {
  const nodeSelectorTerms = Object.entries(SPOT_LABELS).map(([key, values]) => ({
    matchExpressions: [{ key, operator: 'In' as const, values: [...values] }],
  }));
  return {
    containers: [],
    affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
  };
}
