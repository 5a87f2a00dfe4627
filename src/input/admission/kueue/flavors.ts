import { Allowance, AllowanceOf } from './quotas';
import { tally } from '../../../kube/collections';
import { ClusterQueue, coveredResourcesOf, flavorNamesOf, ResourceFlavor } from '../../../kube/kueue';
import { formatLabels, own } from '../../../kube/labels';
import { describeAmount, formatAmount } from '../../../kube/quantity';
import { Amounts } from '../../../kube/resources';
import { clashingKeys, meetsAll, requiredNodeAffinity } from '../../../kube/selectors';
import { blockingTaints, formatTaint } from '../../../kube/taints';
import { Labels, NodeTaint, PodSpec } from '../../../kube/types';

/** A ClusterQueue that is active, with every flavor that it names. */
export interface Queue {
  readonly object: ClusterQueue;
  readonly flavors: ReadonlyMap<string, ResourceFlavor>;
  readonly allowanceOf: AllowanceOf;
}

/** Like pods, as Kueue sees them. */
export interface QueuedPods {
  readonly spec: PodSpec;
  /** Of one pod. */
  readonly requests: Amounts;
  readonly count: number;
  readonly asksForTopology: boolean;
}

/** Why some pods do not get one flavor. */
export interface Obstacle {
  /** The field of the pod spec that is most to blame. */
  readonly field: string;
  readonly reason: string;
  /** The flavor's taints that they do not tolerate. */
  readonly taints?: readonly NodeTaint[];
  readonly gaps?: readonly QuotaGap[];
}

export interface QuotaGap {
  readonly flavor: string;
  readonly resource: string;
  /** For the next copy of the workload. */
  readonly lacking: number;
  readonly perCopy: number;
}

/** Why the pods at an index get no flavor. */
export interface Misfit {
  readonly at: number;
  readonly obstacles: readonly Obstacle[];
}

/** The flavors of each of a workload's groups of pods, and how many copies of the workload get just these. */
export interface Assignment {
  readonly flavors: readonly (readonly string[])[];
  readonly copies: number;
}

export interface Assignments {
  /** In the order in which copies get them. Empty if not even one copy is admitted. */
  readonly admitted: readonly Assignment[];
  /** Why the next copy is not; undefined if there is no end to them. */
  readonly misfit?: Misfit;
}

/** One resource of one flavor, as `flavor resource`. */
type Usage = Map<string, number>;
type Request = readonly [resource: string, amount: number];

interface Need extends Allowance {
  readonly resource: string;
  readonly perCopy: number;
  /** With the copies that are admitted already. */
  readonly total: number;
}

/** Admits copies of a workload to an empty queue until it is full. */
export function assignFlavors(podSets: readonly QueuedPods[], queue: Queue): Assignments {
  const admitted: Assignment[] = [];
  const used: Usage = new Map();
  for (;;) {
    const taken: Usage = new Map();
    const flavors: string[][] = [];
    for (const [at, pods] of podSets.entries()) {
      const choice = flavorsFor(pods, queue, used, taken);
      if (!Array.isArray(choice)) return { admitted, misfit: { at, ...choice } };
      flavors.push(choice);
    }
    const copies = copiesAlike(taken, used, queue);
    admitted.push({ flavors, copies });
    if (copies === Infinity) return { admitted };
    taken.forEach((amount, key) => tally(used, key, copies * amount));
  }
}

/** The choice stays the same until some quota is used up, or has to be borrowed. */
function copiesAlike(taken: Usage, used: Usage, { allowanceOf }: Queue): number {
  const counts = [...taken].map(([key, amount]) => {
    const { nominal, most } = allowanceOf(...(key.split(' ') as [string, string]));
    const before = used.get(key) ?? 0;
    const bound = before + amount <= nominal ? Math.min(nominal, most) : most;
    return amount > 0 ? Math.max(1, Math.floor((bound - before) / amount)) : Infinity;
  });
  return Math.min(...counts);
}

/** One flavor from each resource group that the pods draw on. What they get is added to `taken`. */
function flavorsFor(pods: QueuedPods, queue: Queue, used: Usage, taken: Usage): string[] | Omit<Misfit, 'at'> {
  const { resourceGroups = [], flavorFungibility } = queue.object.spec ?? {};
  const isCovered = (resource: string) => coveredResourcesOf(queue.object).includes(resource);
  const requests = [...pods.requests, ...(isCovered('pods') ? [['pods', 1] as const] : [])].map(
    ([resource, amount]): Request => [resource, amount * pods.count],
  );
  const uncovered = requests.find(([resource, amount]) => amount > 0 && !isCovered(resource));
  if (uncovered) {
    return {
      obstacles: [{ field: 'containers', reason: `It requests ${uncovered[0]}, which the queue does not cover.` }],
    };
  }

  const chosen: string[] = [];
  for (const { coveredResources = [], flavors = [] } of resourceGroups) {
    const asked = requests.filter(([resource]) => coveredResources.includes(resource));
    if (asked.length === 0) continue;
    const verdicts = flavors.map(({ name }) => {
      const needs = asked.map(([resource, amount]) => {
        const key = `${name} ${resource}`;
        const perCopy = amount + (taken.get(key) ?? 0);
        return { resource, perCopy, total: perCopy + (used.get(key) ?? 0), ...queue.allowanceOf(name, resource) };
      });
      const borrows = needs.some(({ total, nominal }) => total > nominal);
      return { name, borrows, obstacle: mismatch(pods, name, queue) ?? shortfall(name, needs) };
    });
    const fitting = verdicts.filter(({ obstacle }) => !obstacle);
    if (fitting.length === 0) return { obstacles: verdicts.map(({ obstacle }) => obstacle!) };
    const avoidsBorrowing = flavorFungibility?.whenCanBorrow === 'TryNextFlavor';
    const { name } = fitting.find(({ borrows }) => avoidsBorrowing && !borrows) ?? fitting[0];
    for (const [resource, amount] of asked) tally(taken, `${name} ${resource}`, amount);
    chosen.push(name);
  }
  return chosen;
}

function shortfall(flavor: string, needs: readonly Need[]): Obstacle | undefined {
  const short = needs.filter(({ total, most }) => total > most);
  if (short.length === 0) return undefined;
  const [{ resource, total, nominal, most }] = short;
  const borrowing = most > nominal ? ' with all that it may borrow' : '';
  return {
    field: 'containers',
    reason: `Flavor ${flavor} has a quota of ${describeAmount(resource, most)}${borrowing}, and the pods need ${formatAmount(resource, total)} at once.`,
    gaps: short.map((need) => ({
      flavor,
      resource: need.resource,
      lacking: need.total - need.most,
      perCopy: need.perCopy,
    })),
  };
}

function mismatch({ spec, asksForTopology }: QueuedPods, name: string, queue: Queue): Obstacle | undefined {
  const { nodeLabels = {}, nodeTaints = [], tolerations = [], topologyName } = queue.flavors.get(name)!.spec ?? {};
  const taints = blockingTaints(nodeTaints, [...(spec.tolerations ?? []), ...tolerations]);
  if (taints.length > 0) {
    return {
      field: 'tolerations',
      reason: `Flavor ${name} has the taint ${formatTaint(taints[0])}, which the pods do not tolerate.`,
      taints,
    };
  }
  const field = fieldAgainst(nodeLabels, spec);
  if (field) {
    return { field, reason: `Flavor ${name} is for ${formatLabels(nodeLabels)}, which its ${field} rules out.` };
  }
  const isTopologyImplied = () =>
    flavorNamesOf(queue.object).every((each) => queue.flavors.get(each)!.spec?.topologyName);
  if (asksForTopology && !topologyName) {
    return { field: 'containers', reason: `Flavor ${name} has no topology, and the pods ask for one.` };
  }
  if (!asksForTopology && topologyName && !isTopologyImplied()) {
    return { field: 'containers', reason: `Flavor ${name} is only for pods that ask for a topology.` };
  }
  return undefined;
}

/** Kueue looks only at the keys that the flavor has. */
function fieldAgainst(labels: Labels, spec: PodSpec): string | undefined {
  if (clashingKeys(labels, spec.nodeSelector).length > 0) return 'nodeSelector';
  const allows = requiredNodeAffinity(spec)?.nodeSelectorTerms?.some(({ matchExpressions = [] }) =>
    meetsAll(
      matchExpressions.filter(({ key }) => own(labels, key) !== undefined),
      labels,
    ),
  );
  return allows === false ? 'affinity.nodeAffinity' : undefined;
}

export function reasonsIn({ obstacles }: Misfit): string {
  return obstacles.map(({ reason }) => reason).join(' ');
}
