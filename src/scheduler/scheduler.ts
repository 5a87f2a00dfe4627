import { ClusterState } from './cluster-state';
import { NodeInfo } from './node-info';
import { PodFit } from './pod-fit';
import { PodInfo, PodTemplate } from './pod-info';
import { bestPreemptionFor, Preemption } from './preemption';
import { totalScores } from './scores';
import { FULLY_SCORED_NODES, SAMPLE_WITHOUT_PREFERENCES } from '../limits';
import { nodePreferences } from './scores/node-affinity';

/** Picks one of the feasible nodes, of which there are at least two. */
export type NodeChoice = (pod: PodInfo, feasible: readonly NodeInfo[], cluster: ClusterState) => NodeInfo;

function byScore(wins: (score: number, best: number) => boolean): NodeChoice {
  return ({ template }, feasible, cluster) => {
    const scores = totalScores(template, feasible, cluster);
    let best = 0;
    for (let at = 1; at < feasible.length; at++) if (wins(scores[at], scores[best])) best = at;
    return feasible[best];
  };
}

/** The real scheduler breaks ties at random. These two take the extremes. */
export const FIRST_OF_THE_BEST = byScore((score, best) => score > best);
export const LAST_OF_THE_BEST = byScore((score, best) => score >= best);

export interface Preempted {
  readonly victim: PodInfo;
  readonly node: NodeInfo;
  readonly by: PodInfo;
}

export interface SchedulingMode {
  readonly choose: NodeChoice;
  /** Takes the first feasible node. For what-ifs that ask only whether one workload's pods land, not where. */
  readonly hurries: boolean;
  /** No pod that is being checked is preempted, since a placement has to hold them all. */
  readonly sparesOwn: boolean;
}

/** What adds nodes for pods that fit nowhere. */
export interface Autoscaling {
  growFor(pod: PodInfo): NodeInfo | undefined;
}

/** Places one pod at a time: on a node that it fits, else in the place of lesser pods, else on a new node. */
export class Scheduler {
  public readonly preempted: Preempted[] = [];
  private cursor = 0;
  /**
   * The nodes that had room when the last look through all of them ended, so that the next replica need not repeat it.
   */
  private shortlist?: { template: PodTemplate; nodes: NodeInfo[]; seen: number; openings: number };

  constructor(
    private readonly cluster: ClusterState,
    private readonly autoscaler: Autoscaling,
    private readonly mode: { readonly current: SchedulingMode },
    private readonly isOwn: (pod: PodInfo) => boolean,
  ) {}

  public schedule(pod: PodInfo): boolean {
    const { cluster } = this;
    if (cluster.quotas.exceeded(pod.template.charges)) return false;
    const feasible = this.sampleFeasible(pod);
    const node =
      (feasible.length > 1 ? this.mode.current.choose(pod, feasible, cluster) : feasible[0]) ??
      this.preemptFor(pod) ??
      (pod.target ? undefined : this.autoscaler.growFor(pod));
    if (node) cluster.bind(pod, node);
    return node !== undefined;
  }

  /** Evicts the victims, and gives their node. */
  public preempt({ node, victims }: Preemption, by: PodInfo): NodeInfo {
    for (const victim of victims) {
      this.cluster.unbind(victim);
      this.cluster.journal.push(this.preempted, { victim, node, by });
    }
    return node;
  }

  private preemptFor(pod: PodInfo): NodeInfo | undefined {
    const spares = this.mode.current.sparesOwn ? this.isOwn : undefined;
    const best = bestPreemptionFor(pod, this.cluster, spares);
    return best && this.preempt(best, pod);
  }

  /** Like upstream, each search starts where the last one stopped. */
  private sampleFeasible(pod: PodInfo): NodeInfo[] {
    const fit = PodFit.of(pod, this.cluster);
    if (pod.target) return fit.passes(pod.target) ? [pod.target] : [];
    const { nodes } = this.cluster;
    const wanted = this.sampleSize(pod.template);
    if (wanted >= nodes.length) return nodes.filter((node) => fit.passes(node));

    const candidates = this.shortlistFor(pod.template) ?? nodes;
    const feasible: NodeInfo[] = [];
    let at = this.cursor % candidates.length;
    for (let left = candidates.length; left > 0 && feasible.length < wanted; left--) {
      if (fit.passes(candidates[at])) feasible.push(candidates[at]);
      if (++at === candidates.length) at = 0;
    }
    if (candidates.length > 0) this.cursor = at;
    if (feasible.length < wanted) this.remember(pod.template, fit, candidates);
    return feasible;
  }

  private sampleSize(template: PodTemplate): number {
    const { preferences } = this.cluster.rulesOf(template);
    const isSmall = this.cluster.nodes.length <= FULLY_SCORED_NODES;
    // Unless it waits for other pods, one replica's node has no bearing on whether the next one lands.
    if (this.mode.current.hurries && !(isSmall && this.cluster.awaitedBy(template).length > 0)) return 1;
    const prefers = nodePreferences(template.spec) !== undefined || preferences.length > 0;
    // A small sample would spread out the pods that a profile packs together.
    return isSmall || prefers || template.spec.profile ? FULLY_SCORED_NODES : SAMPLE_WITHOUT_PREFERENCES;
  }

  private remember(template: PodTemplate, fit: PodFit, candidates: readonly NodeInfo[]): void {
    const nodes = candidates.filter((node) => fit.mayYetPass(node));
    this.shortlist = { template, nodes, seen: this.cluster.nodes.length, openings: this.cluster.openings };
  }

  private shortlistFor(template: PodTemplate): NodeInfo[] | undefined {
    const { shortlist, cluster } = this;
    if (shortlist?.template !== template || shortlist.openings !== cluster.openings) return undefined;
    while (shortlist.seen < cluster.nodes.length) shortlist.nodes.push(cluster.nodes[shortlist.seen++]);
    return shortlist.nodes;
  }
}
