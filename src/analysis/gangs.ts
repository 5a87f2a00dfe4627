import { placeAll, Placement } from './placement';
import { heldShortage, Shortage } from './shortage';
import { Gang } from '../input/gangs';
import { Model } from '../input/model';
import { Workload } from '../input/workload';
import { sum } from '../kube/collections';
import { Prover } from '../proof/prover';
import { inArrivalOrder } from '../simulation/arrival';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/** The shortage of each workload in a gang that is held back. */
type Holding = ReadonlyMap<Workload, Shortage>;

/**
 * Places everything with pod groups as all or nothing. Pods are placed one by one, so a gang that falls short is held
 * back, and the rest are placed again in the room that it leaves. The rounds share one budget.
 */
export function placeWithGangs(
  input: Model,
  effort: number | undefined,
  skipped: Set<string>,
): { placement: Placement; prover: Prover } {
  const holdings = new Map<Gang, Holding>();
  const released = new Set<Gang>();
  let prover: Prover | undefined;
  for (let model = input; ; model = withHeld(input, holdings)) {
    prover = new Prover(model, effort, prover);
    const placement = placeAll(model, prover, skipped);
    const short = model.gangs.filter((gang) => fallsShort(gang, placement));
    // Some may start once others are held. Holding half at a time keeps the rounds few.
    for (const gang of short.slice(Math.floor(short.length / 2))) holdings.set(gang, holdingOf(gang, placement));
    if (short.length > 0) continue;

    // A gang may have lacked only the room that another, since held, had taken. Each gets one more chance.
    const waiting = holdings.size > 1 ? [...holdings.keys()].filter((gang) => !released.has(gang)) : [];
    const starting = startingAmong(waiting, placement.simulation);
    if (starting.length === 0) {
      const ofHeld = [heldInInput(input), ...holdings.values()].flatMap((holding) => [...holding]);
      return { placement: { ...placement, shortages: new Map([...placement.shortages, ...ofHeld]) }, prover };
    }
    for (const gang of starting) {
      holdings.delete(gang);
      released.add(gang);
    }
  }
}

/** The workloads whose pod group never starts, whatever the room. */
function heldInInput({ held, workloads }: Model): Holding {
  return new Map(
    workloads
      .filter(({ id }) => held.has(id))
      .map((workload) => [workload, heldShortage(workload.replicas, held.get(workload.id)!)]),
  );
}

function withHeld(input: Model, holdings: ReadonlyMap<Gang, Holding>): Model {
  const held = new Map(input.held);
  for (const holding of holdings.values()) holding.forEach(({ diagnosis }, { id }) => held.set(id, diagnosis.gang!));
  return { ...input, held, gangs: input.gangs.filter((gang) => !holdings.has(gang)) };
}

function holdingOf(gang: Gang, placement: Placement): Holding {
  const members = membersOf(gang, placement.simulation);
  const reason = describeQuorum(gang, sum(members, podsIn));
  const [{ certainty }] = shortagesIn(members, placement);
  return new Map(
    members.map(({ workload, wanted, isShort }) => {
      const own = isShort ? placement.shortages.get(workload) : undefined;
      return [workload, own ? withoutStart(own, reason) : heldShortage(wanted, reason, certainty)];
    }),
  );
}

/** The held gangs that would start together in the room that is left. */
function startingAmong(gangs: readonly Gang[], simulation: Simulation): Gang[] {
  const { cluster, scheduler } = simulation;
  const starts = (gang: Gang) => {
    const members = membersOf(gang, simulation);
    // `fill` would pass over a set that is held.
    for (const set of inArrivalOrder(members, simulation, true).filter(({ workload }) => !workload.transient)) {
      let ordinal = 0;
      while (ordinal < set.wanted && scheduler.schedule(set.podAt(ordinal))) ordinal++;
    }
    return sum(members, podsIn) >= gang.minCount;
  };
  return cluster.journal.tentatively(() => gangs.filter((gang) => cluster.journal.attempt(() => starts(gang))));
}

export function podGroupOf({ workload }: PodSet, { model }: Simulation): Gang | undefined {
  return model.gangs.find(({ members }) => members.includes(workload.id));
}

/** How many of a member's pods have to land even if all the other members' do. It is 0 or less if theirs are enough. */
export function shareOfQuorum(set: PodSet, gang: Gang, simulation: Simulation): number {
  return gang.minCount - sum(membersOf(gang, simulation), (each) => (each === set ? 0 : each.wanted));
}

export function membersOf({ members }: Gang, { sets }: Simulation): PodSet[] {
  return members.map((id) => sets.get(id)!);
}

export function describeQuorum({ title, minCount }: Gang, fitting: number): string {
  return `${title} starts only when ${minCount} of its pods fit at once, and ${fitting} ${fitting === 1 ? 'does' : 'do'}.`;
}

/** A shortage, once the pods that do fit have to wait for the others. */
export function withoutStart(shortage: Shortage, gang: string): Shortage {
  return { ...shortage, placed: 0, diagnosis: { ...shortage.diagnosis, gang } };
}

/** A Job's pods are tried later, so here they all count. */
function podsIn({ workload, wanted, running }: PodSet): number {
  return workload.transient ? wanted : running.length;
}

function fallsShort(gang: Gang, placement: Placement): boolean {
  const members = membersOf(gang, placement.simulation);
  return sum(members, podsIn) < gang.minCount && shortagesIn(members, placement).length > 0;
}

function shortagesIn(members: readonly PodSet[], { shortages }: Placement): Shortage[] {
  return members.filter(({ isShort }) => isShort).flatMap(({ workload }) => shortages.get(workload) ?? []);
}
