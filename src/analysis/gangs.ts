import { placeAll, Placement } from './placement';
import { heldShortage, Shortage } from './shortage';
import { Gang } from '../input/gangs';
import { Model } from '../input/model';
import { Workload } from '../input/workload';
import { sum } from '../kube/collections';
import { Prover } from '../proof/prover';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

/**
 * Places everything with pod groups as all or nothing. Pods are placed one by one, so a gang that falls short is held
 * back, and the rest are placed again in the room that it leaves.
 */
export function placeWithGangs(
  input: Model,
  effort: number | undefined,
  skipped: Set<string>,
): { placement: Placement; prover: Prover } {
  const ofHeld = new Map<Workload, Shortage>();
  for (const workload of input.held.size > 0 ? input.workloads : []) {
    const reason = input.held.get(workload.id);
    if (reason) ofHeld.set(workload, heldShortage(workload.replicas, reason));
  }
  for (let model = input; ;) {
    const prover = new Prover(model, effort);
    const placement = placeAll(model, prover, skipped);
    const { simulation, shortages } = placement;
    const short = model.gangs.filter((gang) => fallsShort(gang, placement));
    if (short.length === 0) {
      return { placement: { ...placement, shortages: new Map([...shortages, ...ofHeld]) }, prover };
    }
    // Some may start once others are held. Holding half at a time keeps the rounds few.
    const holding = short.slice(Math.floor(short.length / 2));
    const held = new Map(model.held);
    for (const gang of holding) {
      const members = membersOf(gang, simulation);
      const reason = describeShortfall(gang, sum(members, podsIn));
      const [{ certainty }] = shortagesIn(members, placement);
      for (const { workload, wanted, isShort } of members) {
        const own = isShort ? shortages.get(workload) : undefined;
        held.set(workload.id, reason);
        ofHeld.set(workload, own ? withoutStart(own, reason) : heldShortage(wanted, reason, certainty));
      }
    }
    model = { ...model, held, gangs: model.gangs.filter((gang) => !holding.includes(gang)) };
  }
}

export function membersOf({ members }: Gang, { sets }: Simulation): PodSet[] {
  return members.map((id) => sets.get(id)!);
}

export function describeShortfall({ title, minCount }: Gang, fitting: number): string {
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
