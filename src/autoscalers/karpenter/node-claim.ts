import { AttemptTest } from './attempt-test';
import { lowestPriceOf, mayHold, narrowed, Option, unmetMinValues } from './instance-types';
import { groupBy, sortedBy } from '../../kube/collections';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { Demand, hasRoom, plus } from '../../scheduler/resource-vector';
import { Launch, Launcher, nodesInZoneOf } from '../launcher';
import { Offer } from '../offers';

/**
 * A node that Karpenter is planning. Each pod that joins it rules out some machines and zones. Until it is launched, a
 * node of endless room stands for it in the cluster, so that the scheduler's filters can count its pods.
 */
export class NodeClaim {
  public readonly pods: PodInfo[] = [];
  private requests: readonly Demand[] = [];
  private standIn?: { readonly offer: Offer; readonly node: NodeInfo };
  /** The last template that it had no machine for. Like pods come in a row, and it only gets fuller. */
  private isFullFor?: PodTemplate;
  private narrowedFor = this.requests;

  /** @param loose Each has some machine that holds the pods. Going through all the others waits until they are needed. */
  constructor(
    private loose: readonly Option[],
    private readonly launcher: Launcher,
  ) {}

  /** With only the machines that hold its pods. */
  public get options(): readonly Option[] {
    this.narrow();
    return this.loose;
  }

  /** The cheapest machine that holds its pods, where it is now unless another place is cheaper. */
  public get cheapest(): Launch {
    const [{ offer, types }] = sortedBy(this.options, (option) => [
      lowestPriceOf(option),
      Number(option.offer.sample.zone !== this.standIn!.node.zone),
    ]);
    return { offer, machine: types[0].machine };
  }

  /** Binds the pod to the stand-in, if some machine can take it beside the others. */
  public add(pod: PodInfo, test: AttemptTest): boolean {
    const { template } = pod;
    if (this.isFullFor === template || (this.standIn && !test.allowsJoining(this.standIn.node))) return false;
    const allowed = this.loose.filter(({ offer }) => test.allowsOffer(offer));
    if (allowed.length === 0) return false;
    const needs = plus(this.requests, template.demands);
    const options = allowed.filter((option) => mayHold(option, needs));
    if (options.length === 0) {
      if (allowed.length === this.loose.length) this.isFullFor = template;
      this.narrow();
      return false;
    }

    for (const place of this.placesAmong(options, pod, test)) {
      if (unmetMinValues(place[0].offer.group, place, needs) || !this.seat(pod, place, test)) continue;
      this.loose = place;
      this.pods.push(pod);
      this.requests = needs;
      return true;
    }
    return false;
  }

  private narrow(): void {
    const { requests } = this;
    if (this.narrowedFor !== requests) this.loose = narrowed(this.loose, ({ room }) => hasRoom(room, requests));
    this.narrowedFor = requests;
  }

  /** The options by the domains that they are in, best first. A pod that minds a domain fixes the claim to one. */
  private placesAmong(options: Option[], pod: PodInfo, test: AttemptTest): Option[][] {
    const topologies = options.length > 1 ? test.topologiesOf(pod) : [];
    if (topologies.length === 0) return [options];
    const places = groupBy(options, ({ offer }) => topologies.map((each) => each.domainOf(offer.sample)).join());
    return sortedBy(places.values(), (place) => [
      test.crowdingAt(place[0].offer.sample),
      Number(!place.some(({ offer }) => offer === this.standIn?.offer)),
      nodesInZoneOf(place[0].offer),
    ]);
  }

  /** Moves the stand-in to one of these options if it is not there, and binds the pod if it passes. */
  private seat(pod: PodInfo, place: readonly Option[], test: AttemptTest): boolean {
    const { cluster } = this.launcher;
    const binds = (node: NodeInfo) => {
      const passes = test.allowsNeighbours(node) && PodFit.of(pod, cluster).passes(node);
      if (passes) cluster.bind(pod, node);
      return passes;
    };
    if (place.some(({ offer }) => offer === this.standIn?.offer)) return binds(this.standIn!.node);
    return cluster.journal.attempt(() => {
      const moved = this.moveTo(place);
      if (!binds(moved.node)) return false;
      this.standIn = moved;
      return true;
    });
  }

  private moveTo(place: readonly Option[]): { offer: Offer; node: NodeInfo } {
    const { cluster } = this.launcher;
    const zone = this.standIn?.node.zone;
    const [{ offer, types }] = sortedBy(place, (option) => [
      Number(option.offer.sample.zone !== zone),
      nodesInZoneOf(option.offer),
    ]);
    if (this.standIn) cluster.removeNode(this.standIn.node);
    const allocatable = cluster.resources.names.map(() => Infinity);
    const node = this.launcher.launch(offer, { labels: types[0].machine.labels, allocatable, capacity: [] });
    for (const pod of this.pods) cluster.bind(pod, node);
    return { offer, node };
  }
}
