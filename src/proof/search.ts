import { Ask } from './ask';
import { Offer } from '../autoscalers/offers';
import { sum } from '../kube/collections';
import { MAX_MACHINES_SEARCHED, MAX_SEARCH_DEPTH } from '../limits';
import { NodeLikeness } from '../scheduler/likeness';
import { nodeRequirements } from '../scheduler/node-classes';
import { MachineType } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodFit } from '../scheduler/pod-fit';
import { PodInfo } from '../scheduler/pod-info';
import { mayPreempt, preemptionsFor } from '../scheduler/preemption';
import { hasRoom, ResourceVector, timesFitting } from '../scheduler/resource-vector';
import { Simulation } from '../simulation/simulation';

export type Verdict = 'possible' | 'impossible' | 'undecided';

/**
 * Work that searches may still do, in nodes looked at. Counting work, not time, gives the same verdict on every
 * machine.
 */
export interface WorkLeft {
  left: number;
}

/**
 * Tries every order and every node, with the scheduler's own filters, until all the required pods have landed.
 * It leaves a placement that it finds in the simulation.
 *
 * Room, ports and anti-affinity do not depend on the order, so only asks that are tied to others by affinity, spread or
 * devices take turns.
 */
export class Search {
  private readonly asks: readonly Ask[];
  private readonly tied: readonly Ask[];
  private readonly placed = new Map<Ask, number>();
  private readonly likeness: NodeLikeness;
  private readonly numbers = new Map<NodeInfo, number>();
  private readonly deadEnds = new Set<string>();
  private readonly kept = new Set<PodInfo>();
  private askedKeys?: ReadonlySet<string>;
  private isExhaustive = true;
  private hasGivenUp = false;

  /**
   * @param helpers Pods that may be placed if the required ones need them.
   * @param purpose To `refute`, it may make things easier than they are, so that only `impossible` is to be trusted.
   */
  constructor(
    private readonly simulation: Simulation,
    private readonly required: readonly Ask[],
    helpers: readonly Ask[],
    private readonly work: WorkLeft,
    private readonly purpose: 'find' | 'refute',
  ) {
    const { cluster, scaleUp } = simulation;
    this.asks = [...required, ...helpers];
    const awaited = new Map(this.asks.map((ask) => [ask, cluster.awaitedBy(ask.template)]));
    const awaitedOwners = new Set(
      this.asks.flatMap((ask) =>
        awaited
          .get(ask)!
          .flatMap(({ members }) => members)
          .filter((member) => member !== ask.template)
          .map(({ owner }) => owner),
      ),
    );
    const mayGrow = this.asks.some(({ template }) => scaleUp.offersFor(template).length > 0);
    const picksOf = ({ template }: Ask) =>
      cluster.profile.filters.flatMap(({ reads }) => reads.picksAmong?.(template) ?? []);
    const picksDiffer = new Set(this.asks.flatMap(picksOf)).size > 1;
    this.tied = this.asks.filter(
      (ask) =>
        helpers.includes(ask) ||
        (picksDiffer && picksOf(ask).length > 0) ||
        awaitedOwners.has(ask.template.owner) ||
        awaited.get(ask)!.some(({ members }) => mayGrow || members.some((member) => member !== ask.template)),
    );

    const pods = this.asks.map((ask) => ask.pod(0));
    this.likeness = new NodeLikeness(
      cluster,
      pods,
      pods.some((pod) => mayPreempt(pod, cluster)),
    );
    for (const node of cluster.nodes) this.numbers.set(node, this.likeness.of(node));
  }

  /** The required pods that are placed, in the order in which they landed. */
  public get landed(): ReadonlySet<PodInfo> {
    return this.kept;
  }

  public run(): Verdict {
    if (this.descend(0)) return 'possible';
    return this.isExhaustive && !this.simulation.cluster.devices?.hasGivenUp ? 'impossible' : 'undecided';
  }

  private giveUp(): false {
    this.hasGivenUp = true;
    return (this.isExhaustive = false);
  }

  private leftOf(ask: Ask): number {
    return ask.count - (this.placed.get(ask) ?? 0);
  }

  private descend(depth: number): boolean {
    if (this.required.every((ask) => this.leftOf(ask) === 0)) return true;
    const { nodes } = this.simulation.cluster;
    this.work.left -= nodes.length + this.asks.length;
    if (depth > MAX_SEARCH_DEPTH || this.work.left < 0) return this.giveUp();
    const state = `${this.asks.map((ask) => this.leftOf(ask))}|${Int32Array.from(nodes, (node) => this.numbers.get(node)!).sort()}`;
    if (this.deadEnds.has(state)) return false;
    if (this.nextAsks().some((ask) => !this.hasGivenUp && this.tryNextPod(ask, depth))) return true;
    this.deadEnds.add(state);
    return false;
  }

  /** The tied asks go first, in any order. The rest follow one by one. */
  private nextAsks(): Ask[] {
    const unfinished = this.required.filter((ask) => this.leftOf(ask) > 0);
    const isFree = (ask: Ask) => !this.tied.includes(ask);
    return unfinished.every(isFree) ? unfinished.slice(0, 1) : this.tied.filter((ask) => this.leftOf(ask) > 0);
  }

  private tryNextPod(ask: Ask, depth: number): boolean {
    const { cluster } = this.simulation;
    const pod = ask.pod(ask.count - this.leftOf(ask));
    // Victims would give their quota back. A proof has to allow for that, and a witness may not count on it.
    const mayGetQuota = this.purpose === 'refute' && mayPreempt(pod, cluster);
    if (!mayGetQuota && cluster.quotas.exceeded(pod.template.charges)) return false;
    for (const move of this.movesFor(pod, this.required.includes(ask) ? this.leftOf(ask) : 1)) {
      if (cluster.journal.attempt(() => this.placeAndGoOn(ask, move(), depth))) return true;
      if (this.hasGivenUp) return false;
    }
    return false;
  }

  private placeAndGoOn(ask: Ask, node: NodeInfo | undefined, depth: number): boolean {
    if (!node) return false;
    const { cluster } = this.simulation;
    const [done, number] = [ask.count - this.leftOf(ask), this.numbers.get(node)];
    cluster.bind(ask.pod(done), node);
    this.numbers.set(node, this.likeness.of(node));
    this.placed.set(ask, done + 1);
    if (this.required.includes(ask)) this.kept.add(ask.pod(done));
    cluster.journal.record(() => {
      this.kept.delete(ask.pod(done));
      this.placed.set(ask, done);
      if (number === undefined) this.numbers.delete(node);
      else this.numbers.set(node, number);
    });
    return this.descend(depth + 1);
  }

  /** Each move makes a node ready for the pod and gives it, or gives nothing if that turns out not to work. */
  private movesFor(pod: PodInfo, wanted: number): (() => NodeInfo | undefined)[] {
    const { cluster } = this.simulation;
    const fit = new PodFit(pod, cluster);
    const { nodeTest } = cluster.rulesOf(pod.template);
    const launches = this.launchesFor(pod);
    const { sparesOwn } = this.simulation.mode.current;
    const spares = (victim: PodInfo) =>
      this.kept.has(victim) || (sparesOwn && !this.simulation.mayBePreempted(victim.template));
    const preemptions = preemptionsFor(pod, cluster, spares).filter(({ node }) => !fit.passes(node));
    this.work.left -= cluster.nodes.length + launches.length + sum(preemptions, ({ node }) => node.pods.length);
    const room = () =>
      sum(cluster.nodes, (node) => (nodeTest.passes(node) ? timesFitting(node.free, pod.template.demands) : 0));
    if (launches.length === 0 && !mayPreempt(pod, cluster) && room() < wanted) return [];

    const unlike = new Map(
      cluster.nodes.filter((node) => fit.passes(node)).map((node) => [this.numbers.get(node), node]),
    );
    return [
      ...[...unlike.values()].map((node) => () => node),
      ...preemptions.map((preemption) => () => this.simulation.scheduler.preempt(preemption, pod)),
      ...launches,
    ];
  }

  private launchesFor(pod: PodInfo): (() => NodeInfo | undefined)[] {
    const { scaleUp } = this.simulation;
    const askedKeys = (this.askedKeys ??= new Set(
      this.asks.flatMap(({ template }) => nodeRequirements(template.spec).map(({ key }) => key)),
    ));
    const { hasLikePods, wanted } = this.simulation.setOf(pod);
    // A node that is refused to this pod may be launched for another, and have room to spare.
    const heedsRefusals = ({ group }: Offer) =>
      this.purpose === 'find' ||
      (group.recipe!.autoscaler && (hasLikePods || wanted === 1) && scaleUp.isOnlyUser(pod.template, group));
    return scaleUp.offersFor(pod.template).flatMap((offer) => {
      if (heedsRefusals(offer) && scaleUp.refusalOf(pod, offer)) return [];
      const machines = scaleUp
        .machinesOf(offer)
        .filter(({ room }) => hasRoom(room, pod.template.demands))
        .map(({ machine }) => machine);
      const areMany = machines.length > MAX_MACHINES_SEARCHED;
      const tried = !areMany ? machines : this.purpose === 'refute' ? [bestOfAll(machines)] : machines.slice(-1);
      // Labels that were chosen for one pod might have been chosen otherwise, to suit a later one too.
      const leavesOptions =
        (areMany && this.purpose === 'find') || offer.group.recipe!.openLabels.some(({ key }) => askedKeys.has(key));
      return tried.map((machine) => () => {
        const node = scaleUp.launchFor(pod, offer, machine);
        if (node && leavesOptions) this.isExhaustive = false;
        return node;
      });
    });
  }
}

/**
 * A machine that does not exist: as large as the largest in every resource, and as cheap against the limits as the
 * smallest.
 */
function bestOfAll(machines: readonly MachineType[]): MachineType {
  const across = (vectors: readonly Readonly<ResourceVector>[], pick: (...amounts: number[]) => number) =>
    Array.from({ length: Math.max(...vectors.map(({ length }) => length)) }, (_, resource) =>
      pick(...vectors.map((vector) => vector[resource] ?? 0)),
    );
  return {
    labels: machines[0].labels,
    allocatable: across(
      machines.map(({ allocatable }) => allocatable),
      Math.max,
    ),
    capacity: across(
      machines.map(({ capacity }) => capacity),
      Math.min,
    ),
  };
}
