import { AttemptTest } from './attempt-test';
import { Batch } from './batch';
import { SpreadDomains } from './domains';
import { InstanceTypes, mayHold, Option, unmetMinValues } from './instance-types';
import { NodeClaim } from './node-claim';
import { attemptsFor } from './preferences';
import { discountOn, priceRankOf } from './price';
import { memo, sortedBy } from '../../kube/collections';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { podTopologySpread } from '../../scheduler/filters/pod-topology-spread';
import { MachineType, NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { Autoscaler, Nomination, Queue, Refusal } from '../autoscaler';
import { drainQueues } from '../drain-queues';
import { Launcher, nodesInZoneOf } from '../launcher';
import { Offer } from '../offers';
import { sizedLaunches } from '../sizing';

/** Karpenter with its default policies: preferences are respected, and `minValues` is strict. */
export class Karpenter implements Autoscaler {
  private readonly types: InstanceTypes;
  private readonly domains: SpreadDomains;
  private readonly hasSoftTaints: boolean;

  constructor(
    private readonly launcher: Launcher,
    private readonly pools: readonly NodeGroup[],
  ) {
    this.types = new InstanceTypes(launcher);
    this.domains = new SpreadDomains(launcher, pools);
    this.hasSoftTaints = pools.some(({ recipe }) => recipe!.taints.some(({ effect }) => effect === 'PreferNoSchedule'));
  }

  public machinesIn(offer: Offer): readonly MachineType[] {
    return this.types.machinesIn(offer);
  }

  public refusalOf({ template }: PodInfo, offer: Offer): Refusal | undefined {
    const { sample, group } = offer;
    if (!mayHold(this.types.optionOf(offer), template.demands)) {
      return { filter: nodeResourcesFit.name, reason: 'no machine holds both the pod and the DaemonSets' };
    }
    const ofPool = this.refusalIn(group, template);
    if (ofPool) return ofPool;
    for (const rule of this.launcher.cluster.rulesOf(template).hardSpread) {
      const reason = this.domains.describeSkew(rule, template, sample);
      if (reason) return { filter: podTopologySpread.name, reason };
    }
    return undefined;
  }

  /** By the pool's weight, the emptiest domain of the pod's spread, the price, and the emptiest zone. */
  public growFor(pod: PodInfo, offers: readonly Offer[]): NodeInfo | undefined {
    const { launcher } = this;
    const { template } = pod;
    const verdicts = new Map<NodeGroup, boolean>();
    const open = offers.filter(({ group }) => memo(verdicts, group, () => !this.refusalIn(group, template)));
    for (const test of this.testsFor(template)) {
      test.renew();
      const allowed = open.filter(({ sample }) => test.allowsKind(sample) && test.allowsNeighbours(sample));
      const launches = sizedLaunches(template, allowed, (offer) => this.machinesIn(offer), launcher);
      const node = launcher.launchFirst(
        pod,
        sortedBy(launches, ({ offer, machine }) => [
          -offer.group.recipe!.weight,
          test.crowdingAt(offer.sample),
          priceRankOf(machine, launcher.cluster.resources) * discountOn(offer),
          nodesInZoneOf(offer),
        ]),
      );
      if (node) return node;
    }
    return undefined;
  }

  /** Packs the pods, largest first, into as few claims as hold them, and launches the cheapest machine for each. */
  public provision(queues: readonly Queue[]): Nomination[] {
    const { launcher } = this;
    const { cluster } = launcher;
    const batch = new Batch(launcher, (template) => this.optionsFor(template, this.pools));
    const largestFirst = sortedBy(queues, ({ template }) => [-template.cpu, -template.memory]);
    const tests = new Map<PodTemplate, AttemptTest[]>();
    const place = (pod: PodInfo) =>
      memo(tests, pod.template, () => this.testsFor(pod.template)).some((test) => batch.add(pod, test.renew()));
    cluster.journal.tentatively(() => drainQueues(largestFirst, cluster, place, () => batch.isFull));
    if (batch.claims.length === 0) return [];

    const nodes = new Map<NodeClaim, NodeInfo>();
    const launched = (claim: NodeClaim) =>
      memo(nodes, claim, () => {
        const { offer, machine } = claim.cheapest;
        return launcher.launch(offer, machine);
      });
    return Array.from(batch.places, ([pod, where]) => ({
      pod,
      node: where instanceof NodeClaim ? launched(where) : where,
    }));
  }

  /** One for each try, as the pod's preferences are given up one by one. */
  private testsFor(template: PodTemplate): AttemptTest[] {
    const { launcher, domains, hasSoftTaints } = this;
    return attemptsFor(template, launcher.cluster.rulesOf(template), hasSoftTaints).map(
      (attempt) => new AttemptTest(attempt, template, launcher, domains),
    );
  }

  private optionsFor(template: PodTemplate, pools: readonly NodeGroup[]): Option[] {
    return this.launcher.offersFor(template, pools).map((offer) => this.types.optionOf(offer));
  }

  /** What rules out the whole pool. */
  private refusalIn(group: NodeGroup, template: PodTemplate): Refusal | undefined {
    const tooFew = this.tooFewMachines(template, group);
    if (tooFew) return { reason: tooFew };
    const deadEnd = this.domains.describeDeadEnd(template, group);
    return deadEnd ? { filter: podTopologySpread.name, reason: deadEnd } : undefined;
  }

  /** `minValues` is held against what the pod's selectors and requests leave. */
  private tooFewMachines(template: PodTemplate, group: NodeGroup): string | undefined {
    if (Object.keys(group.recipe!.minValues).length === 0 || !this.launcher.mayGrow(group)) return undefined;
    return unmetMinValues(group, this.optionsFor(template, [group]), template.demands);
  }
}
