import { Ask } from './ask';
import { ceilingOf } from './ceiling';
import { countExclusions, countQuota, countRoom, Shortfall } from './counting';
import { pack } from './packing';
import { relax } from './relaxation';
import { Search, Verdict, WorkLeft } from './search';
import { Territories } from './territory';
import { Model } from '../input/model';
import { isDaemon, Workload } from '../input/workload';
import { memo, sum } from '../kube/collections';
import {
  CHECK_BUDGET,
  CHECK_BUDGET_FOR_A_POD,
  LEAST_SHARE_FOR_A_ROUND,
  MAX_NAMED_PODS,
  MAX_REPLICAS,
  MAX_SEARCH_DEPTH,
  PACKING_BUDGET,
  PACKING_BUDGET_FOR_A_POD,
  PROOF_SHARE,
  WITNESS_SHARE,
} from '../limits';
import { exclusionsOf } from '../scheduler/exclusions';
import { PodTemplate } from '../scheduler/pod-info';
import { PodSelection } from '../scheduler/pod-selections';
import { Demand } from '../scheduler/resource-vector';
import { inArrivalOrder } from '../simulation/arrival';
import { Simulation } from '../simulation/simulation';

const NO_ORDER = 'fit in no order';

/** How many pods of each workload have to land. */
export type Needs = ReadonlyMap<Workload, number>;

/** In nodes looked at. */
export interface Work {
  /** What the searches have left of the check's budget, for the trials of fixes. */
  readonly left: number;
  /** By searches and packings, in all rounds. */
  readonly done: number;
}

export interface Question {
  readonly workload: Workload;
  readonly count: number;
  /** One more pod, of its next revision, has to land as well. */
  readonly surge?: boolean;
  /** What has to land beside it. An entry for the workload itself is passed over. */
  readonly others: Needs;
}

export interface Proof {
  /** Those that cannot all land, the greediest first. If there is just one, it fails with no other in its way. */
  readonly workloads: readonly Workload[];
  /** What their pods do, with the numbers, such as `need 9 CPU, and their nodes have at most 8`. */
  readonly arithmetic?: string;
}

/**
 * Shows that pods cannot land in any order. It works on a simulation of its own, in which only the immovable pods are
 * placed.
 */
export class Prover {
  private readonly budget: number;
  private readonly packingBudget: number;
  private readonly doneEarlier: number;
  private left: number;
  private readonly packingWork: WorkLeft;
  private own?: Simulation;
  private ownTerritories?: Territories;
  private readonly asksByNeeds = new WeakMap<Needs, Ask[]>();
  private readonly compiled = new WeakMap<Simulation, ReadonlySet<string>>();
  private readonly verdicts = new Map<string, Verdict>();

  /**
   * @param effort The share of the full budget that its searches get.
   * @param earlier The prover of the same check's previous round, whose budgets it takes over.
   */
  constructor(
    private readonly model: Model,
    effort = 1,
    earlier?: Prover,
  ) {
    const pods = Math.min(
      MAX_REPLICAS,
      sum(model.workloads, ({ replicas }) => replicas),
    );
    const granted = (full: number, left = Infinity) =>
      Math.max(LEAST_SHARE_FOR_A_ROUND * effort * full, Math.min(left, effort * full));
    this.left = this.budget = granted(CHECK_BUDGET + CHECK_BUDGET_FOR_A_POD * pods, earlier?.left);
    this.packingBudget = granted(PACKING_BUDGET + PACKING_BUDGET_FOR_A_POD * pods, earlier?.packingWork.left);
    this.doneEarlier = earlier?.work.done ?? 0;
    this.packingWork = { left: this.packingBudget };
  }

  public get work(): Work {
    const done = this.budget - this.left + this.packingBudget - this.packingWork.left;
    return { left: this.left, done: this.doneEarlier + done };
  }

  public get simulation(): Simulation {
    return (this.own ??= new Simulation(this.model, this.model.partial));
  }

  private get territories(): Territories {
    return (this.ownTerritories ??= new Territories(this.simulation));
  }

  public prove(question: Question): Proof | undefined {
    return this.countAlone(question) ?? this.countRules(question) ?? this.countRoom(question) ?? this.search(question);
  }

  public countAlone(question: Question): Proof | undefined {
    const focus = this.focusOf(question);
    if (this.plainlyLand(focus)) return undefined;
    const fails = (ask: Ask) => ceilingOf(ask, this.simulation, (group) => this.mayGain(group, ask, focus)) < ask.count;
    return focus.some(fails) ? { workloads: [question.workload] } : undefined;
  }

  /** Counts against quotas, host ports and anti-affinity. */
  public countRules(question: Question): Proof | undefined {
    const { simulation } = this;
    const focus = this.focusOf(question);
    const last = focus.at(-1);
    if (!last || last.template.charges.length + exclusionsOf(last.template, simulation.cluster).length === 0) {
      return undefined;
    }
    const asks = [...focus, ...this.othersOf(question)];
    const shortfall = countQuota(last, asks, simulation) ?? countExclusions(last, asks, simulation);
    return shortfall && proofFrom(shortfall, question.workload);
  }

  /** Counts each resource on the workload's own nodes, and then on all that its rivals link them to. */
  public countRoom(
    question: Question,
    demandsOf = ({ demands }: PodTemplate): readonly Demand[] => demands,
  ): Proof | undefined {
    const { simulation } = this;
    const focus = this.focusOf(question);
    const last = focus.at(-1);
    const demands = last ? demandsOf(last.template) : [];
    if (!last || demands.length === 0) return undefined;
    const others = this.othersOf(question);
    const shortfall =
      countRoom(demands, [...focus, ...this.territories.confinedWith(last, others)], simulation) ??
      countRoom(demands, [...focus, ...this.territories.connectedWith(last, others)], simulation);
    return shortfall && proofFrom(shortfall, question.workload);
  }

  /** Counts quota and devices. No pod is preempted for these, so the others may be of any priority. */
  public countUnpreemptable(question: Question): Proof | undefined {
    const focus = this.focusOf(question);
    const last = focus.at(-1);
    const ofQuota = last && countQuota(last, [...focus, ...this.othersOf(question)], this.simulation);
    return ofQuota
      ? proofFrom(ofQuota, question.workload)
      : this.countRoom(question, ({ devices }) => devices?.counted ?? []);
  }

  /** By a linear relaxation. The proof may be about any of these workloads. */
  public relax(needs: Needs): Proof | undefined {
    const { simulation } = this;
    this.compileAll(simulation);
    const asks = this.ownAsks(needs);
    const shortfall = asks.length > 0 ? relax(asks, simulation) : undefined;
    return shortfall && proofFrom(shortfall, shortfall.asks[0].set.workload);
  }

  /** Shows that these pods do not all fit beside the DaemonSets' pods, even those that they could preempt. */
  public refute(needs: Needs): Proof | undefined {
    const { simulation } = this;
    const asks = this.ownAsks(needs);
    const verdict = simulation.mode.during({ sparesOwn: true }, () =>
      simulation.cluster.journal.tentatively(() => this.run(asks, simulation, 'refute')),
    );
    return verdict === 'impossible' ? proofFrom({ asks, text: NO_ORDER }, asks[0].set.workload) : undefined;
  }

  /** Tells whether a workload's pods may use a node that some of these may. */
  public sharesNodesWith(workloads: readonly Workload[]): (workload: Workload) => boolean {
    const templateOf = ({ id }: Workload) => this.simulation.sets.get(id)!.template;
    if (workloads.length === 0) return () => false;
    const overlaps = this.territories.overlapping(workloads.map(templateOf));
    return (workload) => overlaps(templateOf(workload));
  }

  /** Leaving rivals out only makes it easier, so a failure among few is a proof too, and comes sooner. */
  public search(question: Question): Proof | undefined {
    const focus = this.focusOf(question);
    if (focus.length === 0) return undefined;
    const others = this.othersOf(question);
    const circles = [
      () => [],
      () => this.territories.confinedWith(focus[0], others),
      () => this.linkedWith(focus, others),
    ];
    for (const circle of circles) {
      const rivals: readonly Ask[] = circle();
      const verdict = this.decide([...focus, ...rivals]);
      if (verdict === 'impossible') return proofFrom({ asks: rivals, text: NO_ORDER }, question.workload);
      if (verdict === 'undecided') return undefined;
    }
    return undefined;
  }

  /**
   * A fresh simulation in which all these pods have landed, if packing finds one.
   * @param lenient As for a `Simulation`.
   */
  public pack(needs: Needs, lenient = false): Simulation | undefined {
    return pack(needs, () => new Simulation(this.model, lenient), this.packingWork);
  }

  /** The same by a search of every order, which only a small input allows. */
  public find(needs: Needs): Simulation | undefined {
    if (sum(needs.values(), (count) => count) > MAX_SEARCH_DEPTH) return undefined;
    const simulation = new Simulation(this.model);
    const verdict = simulation.mode.during({ sparesOwn: true }, () =>
      this.run(asksFor(needs, simulation), simulation, 'find'),
    );
    return verdict === 'possible' ? simulation : undefined;
  }

  /** Whether any other workload's pods could make room for this one's, through its affinity or spread. */
  public hasHelpers({ id, replicas }: Workload): boolean {
    const { simulation } = this;
    return this.helpersOf([new Ask(simulation.sets.get(id)!, 0, replicas)], simulation).length > 0;
  }

  /** Placing a few pods is quicker than counting the room on every node, and settles the usual case. */
  private plainlyLand(asks: readonly Ask[]): boolean {
    const { simulation } = this;
    const landsAll = (ask: Ask) =>
      Array.from({ length: ask.count }, (_, at) => ask.pod(at)).every((pod) => simulation.scheduler.schedule(pod));
    return (
      sum(asks, ({ count }) => count) < simulation.cluster.nodes.length && simulation.whatIf(() => asks.every(landsAll))
    );
  }

  private decide(asks: readonly Ask[]): Verdict {
    const { simulation } = this;
    const key = asks.map(({ template, count }) => `${template.id}x${count}`).sort();
    return memo(this.verdicts, key.join(), () =>
      simulation.cluster.journal.tentatively(() => this.run(asks, simulation, 'refute')),
    );
  }

  /** One search, paid for out of what is left of the budget. */
  private run(asks: readonly Ask[], simulation: Simulation, purpose: 'find' | 'refute'): Verdict {
    const { left, budget } = this;
    const granted = purpose === 'find' ? left : Math.min(left - WITNESS_SHARE * budget, PROOF_SHARE * budget);
    if (granted <= 0) return 'undecided';
    const work: WorkLeft = { left: granted };
    const [required, helpers] = [asks, this.helpersOf(asks, simulation)].map((some) =>
      some.flatMap((ask) => ask.inAnyOrder()),
    );
    const verdict = new Search(simulation, required, helpers, work, purpose).run();
    this.left -= granted - work.left + this.model.nodes.length;
    return verdict;
  }

  private focusOf({ workload, count, surge }: Omit<Question, 'others'>): Ask[] {
    const set = this.simulation.sets.get(workload.id)!;
    const bound = set.running.length;
    const sharesTemplate = set.templateOf(0, 'next') === set.template;
    const current = count - bound + Number(Boolean(surge) && sharesTemplate);
    return [
      ...(current > 0 ? [new Ask(set, bound, current)] : []),
      ...(surge && !sharesTemplate ? [new Ask(set, count, 1, 'next')] : []),
    ];
  }

  private othersOf({ workload, others }: Question): Ask[] {
    return this.ownAsks(others).filter(({ set }) => set.workload !== workload);
  }

  /** In a partial input, other teams' pods may be gone tomorrow. */
  private ownAsks(needs: Needs): Ask[] {
    return memo(this.asksByNeeds, needs, () =>
      asksFor(needs, this.simulation).filter(({ set }) => !(set.workload.foreign && this.model.partial)),
    );
  }

  private mayGain(group: PodSelection, ask: Ask, focus: readonly Ask[]): boolean {
    this.compileAll(this.simulation);
    return group.members.some((member) => {
      const { workload } = this.simulation.sets.get(member.owner)!;
      if (workload === ask.set.workload) {
        return member !== ask.template && (ask.set.hasNamedPods || focus.some(({ template }) => template === member));
      }
      return (
        !workload.transient &&
        (isDaemon(workload) || workload.replicas > this.simulation.sets.get(member.owner)!.running.length)
      );
    });
  }

  /** The asks that share nodes with the focus, or are tied to it by a term. */
  private linkedWith(focus: readonly Ask[], others: readonly Ask[]): Ask[] {
    const { cluster } = this.simulation;
    const connected = new Set(this.territories.connectedWith(focus[0], others));
    return others.filter(
      (ask) =>
        connected.has(ask) ||
        ask.template.influences.length > 0 ||
        ask.template.groups.some(({ repellers }) => repellers.length > 0) ||
        cluster.rulesOf(ask.template).hardSpread.length > 0,
    );
  }

  /** The pods, beyond the asks' own, that match a term which they or their helpers wait on. */
  private helpersOf(asks: readonly Ask[], simulation: Simulation): Ask[] {
    const movable = this.compileAll(simulation);
    const all = [...asks];
    const seen = new Set<string>();
    for (const ask of all) {
      for (const { owner } of simulation.cluster.awaitedBy(ask.template).flatMap(({ members }) => members)) {
        const set = simulation.sets.get(owner)!;
        if (seen.has(owner) || !movable.has(owner)) continue;
        seen.add(owner);
        const first = set.running.length + (asks.find((each) => each.set === set)?.count ?? 0);
        if (first < set.wanted) all.push(new Ask(set, first, set.wanted - first));
      }
    }
    return all.slice(asks.length);
  }

  /** A group knows only the templates that have been compiled. Gives the ids of the movable workloads. */
  private compileAll(simulation: Simulation): ReadonlySet<string> {
    return memo(
      this.compiled,
      simulation,
      () =>
        new Set(
          simulation.movable.map((set) => {
            set.podAt(set.hasNamedPods ? Math.min(set.wanted, MAX_NAMED_PODS) - 1 : 0);
            return set.workload.id;
          }),
        ),
    );
  }
}

function asksFor(needs: Needs, simulation: Simulation): Ask[] {
  const visitors = [...needs.keys()].filter(({ transient }) => transient).map(({ id }) => simulation.sets.get(id)!);
  const sets = [...simulation.movable, ...visitors].filter(
    (set) => (needs.get(set.workload) ?? 0) > set.running.length,
  );
  return inArrivalOrder(sets, simulation, true).map(
    (set) => new Ask(set, set.running.length, needs.get(set.workload)! - set.running.length),
  );
}

function proofFrom({ asks, text }: Shortfall, workload: Workload): Proof {
  return { workloads: [...new Set([...asks.map(({ set }) => set.workload), workload])], arithmetic: text };
}
