import { Admission } from '..';
import { assignFlavors, Assignments, Queue, QueuedPods, reasonsIn } from './flavors';
import { aboutResourceClaims, anyFlavor, Host, withConvertedDevices } from './guesses';
import { OpenRoute, Queues, Route } from './queues';
import { flavorAddition, queueCharge, Ticket } from './tickets';
import { memo, sum } from '../../../kube/collections';
import { KUEUE_GROUP } from '../../../kube/kueue';
import { own } from '../../../kube/labels';
import { podRequests } from '../../../kube/resources';
import { KubeObject } from '../../../kube/types';
import { Part } from '../../../workloads/adapter';
import { podField } from '../../../workloads/field-map';
import { queueLabelOf, resumed, Submission, submissionsOf } from '../../../workloads/queueing';
import { Entry, Inventory } from '../../inventory';
import { Remarks } from '../../remarks';
import { Addition } from '../addition';

export type { QueueLimit, Ticket } from './tickets';

export interface KueueSettings {
  readonly partial: boolean;
  readonly admission: Admission;
  readonly remarks: Remarks;
  hosts(): readonly Host[];
}

const DEFAULT_QUEUE = 'default';
const UNMANAGED_NAMESPACES = ['kube-system', 'kueue-system'];
const REQUIRED_TOPOLOGY = ['required', 'slice-required'].map(topologyAnnotation);
const ANY_TOPOLOGY = [...REQUIRED_TOPOLOGY, ...['preferred', 'unconstrained'].map(topologyAnnotation)];
const NO_TICKETS: ReadonlyMap<Part, Ticket> = new Map();

/** Kueue with its default configuration. Each workload is judged as if it had its queue, and its cohort, to itself. */
export class Kueue {
  private readonly withDefaultQueue: ReadonlySet<string>;
  private readonly routes = new Map<string, Route>();
  private queues?: Queues;
  private unseenFlavor?: Addition;

  constructor(
    private readonly inventory: Inventory,
    private readonly settings: KueueSettings,
  ) {
    const defaults = inventory.accepted(`LocalQueue.${KUEUE_GROUP}`).filter(({ name }) => name === DEFAULT_QUEUE);
    this.withDefaultQueue = new Set(defaults.map(({ namespace }) => namespace));
  }

  /** The object as it is once Kueue has admitted it. One in a snapshot stays as it is. */
  public resume(entry: Entry): KubeObject {
    const { object, groupKind, snapshot } = entry;
    const isQueued = queueLabelOf(object, groupKind) ?? this.defaultQueueOf(entry);
    return isQueued && !snapshot && isManaged(entry) ? resumed(object, groupKind) : object;
  }

  /** A ticket for each part that goes through a queue. */
  public review(entry: Entry, parts: readonly Part[], replicasOf: (part: Part) => number): ReadonlyMap<Part, Ticket> {
    const submissions = submissionsOf(entry, parts, replicasOf, this.defaultQueueOf(entry));
    if (submissions.length === 0 || !isManaged(entry)) return NO_TICKETS;
    // A snapshot's pods may have been admitted under other queues, so they are only ever steered.
    const remarks = entry.snapshot ? new Remarks() : this.settings.remarks;
    return new Map(
      submissions.flatMap((submission) => {
        const tickets = this.ticketsFor(submission, entry, remarks);
        return submission.members.map(({ part }, at) => [
          part,
          entry.snapshot ? { addition: tickets[at].addition } : tickets[at],
        ]);
      }),
    );
  }

  private defaultQueueOf({ namespace }: Entry): string | undefined {
    return this.withDefaultQueue.has(namespace) ? DEFAULT_QUEUE : undefined;
  }

  private ticketsFor(submission: Submission, entry: Entry, remarks: Remarks): Ticket[] {
    const { index, namespace } = entry;
    const { members, queueName, field } = submission;
    const assume = (message: string) => remarks.unverified.push({ index, field, message });
    const route = memo(this.routes, `${namespace}/${queueName}`, () =>
      (this.queues ??= new Queues(this.inventory, this.settings.partial)).routeOf(namespace, queueName),
    );
    if ('closed' in route) {
      remarks.refused.push({ index, field, message: `Kueue never admits it. ${route.closed}` });
      return members.map(() => ({ stop: 'refused' }));
    }
    if ('away' in route) {
      assume(route.away);
      return members.map(() => ({ stop: 'unmodelled' }));
    }
    if ('unknown' in route) {
      assume(`${route.unknown} Kueue is assumed to admit it, with a flavor that may tolerate any pool's taints.`);
      return members.map(() => ({ addition: (this.unseenFlavor ??= anyFlavor(this.settings.hosts())) }));
    }
    return this.ticketsThrough(route, submission, entry, remarks);
  }

  /** Assigns flavors within the queue's quotas. */
  private ticketsThrough(
    route: OpenRoute,
    submission: Submission,
    { index, namespace }: Entry,
    remarks: Remarks,
  ): Ticket[] {
    const { members, field, copies } = submission;
    const assume = (message: string) => remarks.unverified.push({ index, field, message });
    const asked = members.map(({ part, count }) => this.queuedPods(part, count, submission, namespace));
    const converted = withConvertedDevices(asked, route.queue.object, this.settings.hosts);
    const podSets = converted?.podSets ?? asked;
    const [known, atBest] = [route.queue, route.atBest].map(
      (queue) => queue && largestAdmission(podSets, submission, queue),
    );
    const mayBorrowUnseen = atBest !== undefined && known!.copies < copies && atBest.copies > known!.copies;
    const { admitted, misfit, count } = mayBorrowUnseen ? atBest : known!;
    const limitOf = (at: number) =>
      at === misfit?.at ? { queue: route.name, copies, obstacles: misfit.obstacles } : undefined;
    if (admitted.length === 0) {
      const { part } = members[misfit!.at];
      remarks.refused.push({
        index,
        partName: members.length > 1 ? part.name : undefined,
        field: podField({ part }, misfit!.obstacles[0]?.field ?? 'containers'),
        message: `Kueue never admits it to ClusterQueue ${route.name}. ${reasonsIn(misfit!)}`,
      });
      return members.map((_, at) => ({ stop: 'refused', limit: limitOf(at) }));
    }

    route.assumptions.forEach(assume);
    if (converted) assume(converted.assumption);
    if (mayBorrowUnseen) {
      assume(`${reasonsIn(known!.misfit!)} The cohort of ClusterQueue ${route.name} is assumed to have more to lend.`);
    }
    if (members.some(({ part }) => hasAnnotation(part, REQUIRED_TOPOLOGY))) {
      assume("Kueue's topology-aware placement is not modelled: its pods are placed as if they required no topology.");
    }
    const claimAssumption = aboutResourceClaims(asked);
    if (claimAssumption) assume(claimAssumption);
    return members.map((member, at) => ({
      addition: flavorAddition(admitted, at, copies, route.queue),
      // A cohort that may have more to lend sets no sure bound.
      charge: submission.mayScale ? queueCharge(route.name, (atBest ?? known!).admitted, member.count) : undefined,
      replicas: count,
      limit: limitOf(at),
    }));
  }

  private queuedPods(part: Part, count: number, { gatesPods }: Submission, namespace: string): QueuedPods {
    const { admission } = this.settings;
    const spec = gatesPods
      ? admission.admit({ namespace, part }).spec
      : admission.estimate(namespace, part.template.spec ?? {});
    return { spec, requests: podRequests(spec), count, asksForTopology: hasAnnotation(part, ANY_TOPOLOGY) };
  }
}

/** With `count` set if only a smaller number of pods is admitted, which the submission allows. */
function largestAdmission(
  podSets: readonly QueuedPods[],
  { leastCount }: Submission,
  queue: Queue,
): Assignments & { readonly copies: number; readonly count?: number } {
  const attempt = (count?: number) => {
    const assignments = assignFlavors(count === undefined ? podSets : [{ ...podSets[0], count }], queue);
    return { ...assignments, count, copies: sum(assignments.admitted, ({ copies }) => copies) };
  };
  const whole = attempt();
  if (whole.copies > 0 || leastCount === undefined || leastCount >= podSets[0].count) return whole;
  let [best, tooMany] = [attempt(leastCount), podSets[0].count];
  while (best.copies > 0 && tooMany - best.count! > 1) {
    const middle = attempt(Math.floor((best.count! + tooMany) / 2));
    if (middle.copies > 0) best = middle;
    else tooMany = middle.count!;
  }
  return best;
}

function isManaged({ namespace }: Entry): boolean {
  return !UNMANAGED_NAMESPACES.includes(namespace);
}

function topologyAnnotation(mode: string): string {
  return `${KUEUE_GROUP}/podset-${mode}-topology`;
}

function hasAnnotation({ template }: Part, keys: readonly string[]): boolean {
  return keys.some((key) => own(template.metadata?.annotations, key) !== undefined);
}
