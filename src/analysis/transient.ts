import { describeQuorum, membersOf, podGroupOf, shareOfQuorum, withoutStart } from './gangs';
import { Certainty, heldShortage, isDownToSnapshot, Shortage } from './shortage';
import { Gang } from '../input/gangs';
import { sum } from '../kube/collections';
import { Needs, Proof, Prover, Question } from '../proof/prover';
import { inArrivalOrder } from '../simulation/arrival';
import { diagnose } from '../simulation/diagnosis';
import { PodSet } from '../simulation/pod-set';
import { Simulation } from '../simulation/simulation';

export interface Visit {
  /** The nodes of the pods that it wants and gets. */
  readonly nodes: readonly string[];
  readonly shortage?: Shortage;
}

interface Proving {
  readonly prover: Prover;
  readonly others: Needs;
}

/**
 * Runs a Job, a hook or a workload that is scaled to zero beside the long-running ones, and takes it away again.
 * It fails only if not even one pod lands, since the rest can queue, unless it is part of a gang that has to land whole.
 */
export function visit(set: PodSet, simulation: Simulation, proving?: Proving): Visit {
  const group = podGroupOf(set, simulation);
  return (
    (group && failedStart(set, group, simulation, proving)) ??
    visitWith(set, isInGang(set) ? gangOf(set, simulation) : undefined, simulation, proving)
  );
}

/** What becomes of a member of a pod group of which too few pods fit. Undefined if enough do. */
function failedStart(set: PodSet, group: Gang, simulation: Simulation, proving?: Proving): Visit | undefined {
  const members = membersOf(group, simulation);
  const visitors = inArrivalOrder(
    members.filter(({ workload }) => workload.transient),
    simulation,
    true,
  );
  const { fitting, short } = simulation.cluster.journal.tentatively(() => {
    simulation.settle(visitors);
    return {
      fitting: sum(members, ({ running }) => running.length),
      short: visitors.filter(({ isShort }) => isShort),
    };
  });
  if (fitting >= group.minCount || short.length === 0) return undefined;
  const blocked = short.includes(set) ? set : short[0];
  const needsAll = sum(members, ({ wanted }) => wanted) === group.minCount;
  const shortage = needsAll
    ? visitWith(blocked, visitors, simulation, proving).shortage
    : shortOfQuorum(blocked, shareOfQuorum(blocked, group, simulation), visitors, simulation, proving);
  // In a large cluster each try samples other nodes, so the second may have found room.
  if (!shortage) return undefined;
  const reason = describeQuorum(group, fitting);
  return {
    nodes: [],
    shortage: blocked === set ? withoutStart(shortage, reason) : heldShortage(set.wanted, reason, shortage.certainty),
  };
}

/** @param count Its `shareOfQuorum`. */
function shortOfQuorum(
  set: PodSet,
  count: number,
  visitors: readonly PodSet[],
  simulation: Simulation,
  proving?: Proving,
): Shortage | undefined {
  const { shortage } = run(set, visitors, simulation);
  if (!shortage) return undefined;
  const standsAlone = count > 0 && simulation.cluster.awaitedBy(set.template).length === 0;
  const proof = standsAlone
    ? proving?.prover.prove({ workload: set.workload, count, others: proving.others })
    : undefined;
  return proof ? { ...shortage, certainty: 'proved', proof } : shortage;
}

function visitWith(set: PodSet, gang: readonly PodSet[] | undefined, simulation: Simulation, proving?: Proving): Visit {
  const visited = run(set, gang, simulation);
  const { shortage } = visited;
  if (!shortage) return visited;
  const judged = (certainty: Certainty, proof?: Proof): Visit => ({
    ...visited,
    shortage: { ...shortage, certainty, proof },
  });
  if (!gang && shortage.placed > 0) return judged('queued');
  if (gang && landsInAnotherOrder(gang, simulation)) return judged('order');
  if (!proving) return visited;
  const { prover, others } = proving;
  const proof =
    (gang ? proveOfGang(set, gang, simulation, proving) : prover.prove({ workload: set.workload, count: 1, others })) ??
    proveBesideLesser(set, gang, simulation, prover);
  if (proof) return judged('proved', proof);
  return shortage.certainty === 'undecided' && fitsIfPacked(set, gang, proving) ? judged('order') : visited;
}

/** Whether one of its pods, or its whole gang, can land beside these. Its own count is among the `others` too. */
function questionOf(set: PodSet, gang: readonly PodSet[] | undefined, beside: Needs): Question {
  const others = new Map(beside);
  for (const { workload, wanted } of gang ?? [set]) others.set(workload, gang ? wanted : 1);
  return { workload: set.workload, count: others.get(set.workload)!, others };
}

/** It can take the room of the pods that it outranks, but not their quota or their devices. */
function proveBesideLesser(
  set: PodSet,
  gang: readonly PodSet[] | undefined,
  { movable }: Simulation,
  prover: Prover,
): Proof | undefined {
  if (set.template.charges.length === 0 && !set.template.devices) return undefined;
  const placed = new Map(movable.map(({ workload, runningCount }) => [workload, runningCount]));
  return prover.countUnpreemptable(questionOf(set, gang, placed));
}

/** Pods that find no room where the others happen to be may find some if the others are placed around them. */
function fitsIfPacked(set: PodSet, gang: readonly PodSet[] | undefined, { prover, others }: Proving): boolean {
  const needs = questionOf(set, gang, others).others;
  return (prover.pack(needs) ?? prover.find(needs)) !== undefined;
}

function run(set: PodSet, gang: readonly PodSet[] | undefined, simulation: Simulation): Visit {
  const { replicas } = set.workload;
  const wanted = Math.max(1, replicas);
  return simulation.cluster.journal.tentatively(() => {
    if (gang) simulation.settle(gang);
    else simulation.fill(set, wanted);
    simulation.notePeak();
    const { running } = set;
    const nodes = running.slice(0, replicas).map(({ node }) => node!.name);
    if (running.length >= wanted) return { nodes };

    const pod = set.pods.find(({ node }) => !node) ?? set.podAt(0);
    const certainty = isDownToSnapshot(pod, simulation) ? 'snapshot' : 'undecided';
    return { nodes, shortage: { placed: running.length, wanted, diagnosis: diagnose(pod, simulation), certainty } };
  });
}

export function isInGang({ workload }: PodSet): boolean {
  return workload.part.landsWhole === true && workload.transient && workload.replicas > 0;
}

/** The parts of its object that have to run at once. */
export function gangOf({ workload }: PodSet, simulation: Simulation): PodSet[] {
  const members = [...simulation.sets.values()].filter((set) => set.workload.index === workload.index && isInGang(set));
  return inArrivalOrder(members, simulation, true);
}

/** Each part comes first in turn. */
function landsInAnotherOrder(gang: readonly PodSet[], simulation: Simulation): boolean {
  return gang.some((first) =>
    simulation.cluster.journal.tentatively(() => {
      simulation.settle([first, ...gang.filter((other) => other !== first)]);
      return gang.every(({ isShort }) => !isShort);
    }),
  );
}

function proveOfGang(
  set: PodSet,
  gang: readonly PodSet[],
  { cluster }: Simulation,
  { prover, others }: Proving,
): Proof | undefined {
  // The prover counts on no help from pods that come and go, so it would wrongly rule out parts that spread together.
  const waitsForAnother = ({ template, workload }: PodSet): boolean =>
    cluster
      .awaitedBy(template)
      .some(({ members }) =>
        members.some(({ owner }) => owner !== workload.id && gang.some((other) => other.workload.id === owner)),
      );
  return gang.some(waitsForAnother) ? undefined : prover.prove(questionOf(set, gang, others));
}
