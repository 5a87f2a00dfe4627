import { templateMachineIn } from './template';
import { sortedBy, sum } from '../../kube/collections';
import { MAX_SIMULATED_NODES, MOST_NODES_IN_A_BATCH } from '../../limits';
import { NodeGroup } from '../../scheduler/node-group';
import { NodeInfo } from '../../scheduler/node-info';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { CPU, MEMORY } from '../../scheduler/resource-vector';
import { Queue } from '../autoscaler';
import { drainQueues } from '../drain-queues';
import { Launcher, nodesInZoneOf } from '../launcher';
import { Offer } from '../offers';

/** What growing one group would come to. */
export interface Estimate {
  /** One for each node to add. */
  readonly offers: readonly Offer[];
  /** The pods that they would hold, each with its node's place in `offers`. */
  readonly places: ReadonlyMap<PodInfo, number>;
  /** The shares of their CPU and of their memory that those pods leave idle, added up. */
  readonly waste: number;
}

/**
 * Packs the pods onto copies of a group's template, the largest first and each on the first that it fits.
 * @param templatesFor Those of the group that may be added for a pod.
 */
export function estimate(
  group: NodeGroup,
  queues: readonly Queue[],
  templatesFor: (template: PodTemplate) => readonly Offer[],
  launcher: Launcher,
): Estimate {
  const { cluster } = launcher;
  const { allocatable, capacity } = group.recipe!.machines[0];
  const nodes: NodeInfo[] = [];
  const offers: Offer[] = [];
  const places = new Map<PodInfo, number>();
  const addNodeFor = (pod: PodInfo): number => {
    for (const offer of sortedBy(templatesFor(pod.template), (each) => [nodesInZoneOf(each)])) {
      const machine = templateMachineIn(offer)!;
      const node = launcher.isWithinLimits(offer, machine) && launcher.launchFor(pod, offer, machine);
      if (!node) continue;
      offers.push(offer);
      return nodes.push(node) - 1;
    }
    return -1;
  };
  const place = (pod: PodInfo): boolean => {
    const fit = PodFit.of(pod, cluster);
    const found = nodes.findIndex((node) => fit.passes(node));
    const at = found < 0 ? addNodeFor(pod) : found;
    if (at < 0) return false;
    cluster.bind(pod, nodes[at]);
    places.set(pod, at);
    return true;
  };
  const largestFirst = sortedBy(queues, ({ template }) => [
    -template.cpu / allocatable[CPU] - template.memory / allocatable[MEMORY],
  ]);
  const isFull = () => nodes.length >= MOST_NODES_IN_A_BATCH || cluster.nodes.length >= MAX_SIMULATED_NODES;
  cluster.journal.tentatively(() => drainQueues(largestFirst, cluster, place, isFull));

  const idle = (total: number, requestOf: (template: PodTemplate) => number) =>
    1 - sum(places.keys(), ({ template }) => requestOf(template)) / (nodes.length * total);
  return {
    offers,
    places,
    waste: idle(capacity[CPU], ({ cpu }) => cpu) + idle(capacity[MEMORY], ({ memory }) => memory),
  };
}
