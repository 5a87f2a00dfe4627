import { isDownToSnapshot, Shortage, shortSets } from './shortage';
import { isBoundPod, isDaemon, Workload } from '../input/workload';
import { memo, sortedBy } from '../kube/collections';
import { requiredAffinity } from '../kube/pod-terms';
import { MOST_SIZES_COUNTED } from '../limits';
import { Needs, Proof, Prover, Question } from '../proof/prover';
import { ClassTest } from '../scheduler/node-classes';
import { PodTemplate, rankOf } from '../scheduler/pod-info';
import { sizeKeyOf } from '../scheduler/resource-vector';
import { arrive, LUCKY } from '../simulation/arrival';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/** What the inquiry has settled about one workload's shortage. */
type Verdict = Pick<Shortage, 'certainty' | 'proof'>;

/**
 * An autoscaler that sees all the pods at once may spend a pool's limits on the wrong nodes. And a pod that it refuses may
 * win the race for another's node, which it then replaces.
 */
const OTHER_BATCHES = [{ oneByOne: true }, { oneByOne: true, smallMachines: true }, { unservedFirst: true }];

/** Settles, for the workloads that the first simulation left short, whether any placement holds them. */
export class Inquiry {
  /** A simulation in which every workload has landed, but for those that have a verdict. */
  public witness?: Simulation;
  private readonly verdicts = new Map<Workload, Verdict>();
  private readonly short: readonly PodSet[];

  constructor(
    private readonly first: Simulation,
    private readonly prover: Prover,
  ) {
    this.short = shortSets(first);
  }

  /** Those that are short in the first simulation, and not in the witness. */
  public get landedInWitness(): PodSet[] {
    return this.witness ? this.short.filter(({ workload }) => !this.verdicts.has(workload)) : [];
  }

  public verdictOn(workload: Workload): Verdict {
    return this.verdicts.get(workload) ?? { certainty: 'undecided' };
  }

  /** Tells the workloads that are in a proof with others, or share nodes with a shortage that has no proof. */
  public rivalry(): (workload: Workload) => boolean {
    const unproved = this.open.map(({ workload }) => workload);
    const sharesNodes = this.prover.sharesNodesWith(unproved);
    return (workload) => (this.verdicts.get(workload)?.proof?.workloads.length ?? 0) > 1 || sharesNodes(workload);
  }

  public proveByCounting(): void {
    const { prover } = this;
    for (const set of this.open) {
      const { workload, wanted } = set;
      const failsAtOnce = isBoundPod(workload) || (isDaemon(workload) && this.isDaemonShortForGood(set));
      if (failsAtOnce) this.record({ workloads: [workload] });
      else if (!isDaemon(workload)) this.record(prover.countAlone({ workload, count: wanted, others: new Map() }));
    }
    this.proveEach((question) => prover.countRules(question));
    const sizes = new Map<string, Map<ClassTest, Set<string>>>();
    this.proveEach((question, { template }) => {
      const { nodeTest } = this.first.cluster.rulesOf(template);
      const counted = memo(
        memo(sizes, levelOf(template), () => new Map()),
        nodeTest,
        () => new Set<string>(),
      );
      const size = sizeKeyOf(template.demands);
      if (counted.has(size) || counted.size >= MOST_SIZES_COUNTED) return undefined;
      counted.add(size);
      return prover.countRoom(question);
    });
  }

  /** The scheduler's own choices, with the hardest pods first. */
  public findByReordering(): void {
    const { model, groups } = this.first;
    const variants = groups.some(({ recipe }) => recipe?.autoscaler) ? OTHER_BATCHES : [{}];
    for (const variant of variants) {
      if (this.open.length === 0) return;
      this.accept(arrive(model, { ...LUCKY, ...variant, sparesOwn: true }, new Set(this.verdicts.keys())));
    }
  }

  /** Each proof takes its workloads out of the question, so that a second shortage elsewhere is found too. */
  public proveByRelaxation(): void {
    for (let isProgress = true; isProgress && this.open.length > 0;) {
      const proof = this.prover.relax(this.needsFrom(this.lowestOpenPriority));
      isProgress = proof?.workloads.some((workload) => !this.verdicts.has(workload)) ?? false;
      if (isProgress) this.record(proof);
    }
  }

  public findByPacking(): void {
    if (this.open.length > 0) this.accept(this.prover.pack(this.needsFrom(this.lowestOpenPriority)));
  }

  /** A workload that a search shows to fail may have been all that was in the others' way. */
  public proveBySearch(): void {
    const settled = this.verdicts.size;
    this.proveEach((question) => this.prover.search({ ...question, others: new Map() }));
    this.proveEach((question) => this.prover.search(question));
    if (this.verdicts.size === settled) return;
    this.findByReordering();
    this.findByPacking();
  }

  public findBySearch(): void {
    if (this.open.length === 0) return;
    const needs = this.needsFrom(this.lowestOpenPriority);
    this.accept(this.prover.find(needs));
    // Its affinity may target a workload of lower priority, or it may land only by preempting a DaemonSet's pod.
    if (this.open.length > 0) this.record(this.prover.refute(needs));
  }

  /** A shortage is only a warning if a placement exists once pools of unknown maximum grow and other teams' pods go. */
  public allowForSnapshot(): void {
    const guessed = this.open.filter(({ pending }) => isDownToSnapshot(pending!, this.first));
    if (guessed.length === 0) return;
    const needs = new Map(this.needsFrom(this.lowestOpenPriority));
    for (const set of this.open) if (!guessed.includes(set)) needs.delete(set.workload);
    if (!this.prover.pack(needs, true)) return;
    for (const { workload } of guessed) this.verdicts.set(workload, { certainty: 'snapshot' });
  }

  /** Those that are short, with neither a placement nor a verdict. */
  private get open(): PodSet[] {
    return this.witness ? [] : this.short.filter(({ workload }) => !this.verdicts.has(workload));
  }

  private get lowestOpenPriority(): number {
    return this.open.reduce((lowest, { template }) => Math.min(lowest, template.priority), Infinity);
  }

  /**
   * What has to land. A workload that has its verdict is left out, or the others would be blamed for its fault. If it
   * outranks this priority, its pods that do land still count.
   */
  private needsFrom(priority: number, rank = -Infinity): Needs {
    const countOf = ({ workload, wanted, template, running }: PodSet) =>
      !this.verdicts.has(workload) ? wanted : template.priority > priority ? running.length : 0;
    return new Map(
      this.first.movable
        .filter(({ template }) => template.priority >= rank)
        .map((set) => [set.workload, countOf(set)] as const)
        .filter(([, count]) => count > 0),
    );
  }

  /** Asks about each open workload beside those that it cannot preempt, from the highest priority and the largest pods. */
  private proveEach(prove: (question: Question, set: PodSet) => Proof | undefined): void {
    const needs = new Map<string, Needs>();
    const movable = this.open.filter(({ workload }) => !isDaemon(workload));
    for (const set of sortedBy(movable, ({ template }) => [-template.priority, -template.cpu, -template.memory])) {
      const { workload, wanted, template } = set;
      if (this.verdicts.has(workload)) continue;
      const others = memo(needs, levelOf(template), () => this.needsFrom(template.priority, rankOf(template)));
      const proof = prove({ workload, count: wanted, others }, set);
      if (proof) needs.clear();
      this.record(proof);
    }
  }

  /** One shortage is one verdict: for all that are in the proof, and all that are short on the same nodes. */
  private record(proof: Proof | undefined): void {
    if (!proof) return;
    const fresh = proof.workloads.filter((workload) => !this.verdicts.has(workload));
    for (const workload of fresh) this.verdicts.set(workload, { certainty: 'proved', proof });
    const hasVictim = this.short.some(({ workload }) => fresh.includes(workload));
    // One that fails alone may be all that is in the others' way, so they get their own inquiry.
    if (hasVictim && proof.workloads.length === 1) return;
    const sharesNodes = this.prover.sharesNodesWith(proof.workloads);
    for (const { workload } of this.open.filter((set) => sharesNodes(set.workload))) {
      // If the proof's own workloads all landed, they did so by preempting a DaemonSet's pods.
      this.verdicts.set(workload, { certainty: !hasVictim && isDaemon(workload) ? 'proved' : 'undecided', proof });
    }
  }

  private accept(simulation: Simulation | undefined): void {
    if (!simulation) return;
    simulation.mode.during({ sparesOwn: true }, () =>
      simulation.settle([...simulation.movable, ...simulation.daemons.keys()]),
    );
    if (shortSets(simulation).every(({ workload }) => this.verdicts.has(workload))) this.witness = simulation;
  }

  /**
   * A DaemonSet's pods come first and have no choice of node. So its shortage is certain unless the pod was preempted, or
   * waits for another workload's pods.
   */
  private isDaemonShortForGood({ workload, pods }: PodSet): boolean {
    const { simulation } = this.prover;
    const preempted = new Set(this.first.scheduler.preempted.map(({ victim }) => victim));
    const failsOnNewNode = pods.some(
      (pod) => !pod.node && !preempted.has(pod) && !simulation.cluster.nodesByName.has(pod.target!.name),
    );
    const isShortAtOnce = failsOnNewNode || simulation.sets.get(workload.id)!.isShort;
    return isShortAtOnce && (requiredAffinity(workload.spec).length === 0 || !this.prover.hasHelpers(workload));
  }
}

/** Equal for pods that have the same rivals. */
function levelOf(template: PodTemplate): string {
  return `${rankOf(template)} ${template.priority}`;
}
