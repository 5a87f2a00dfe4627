import { meetAdmission } from './admission';
import { softenAffinity } from './affinity';
import { loosenBudget } from './budget';
import { tolerateDevices } from './device-toleration';
import { meetGoals } from './goal';
import { correctField } from './invalid-field';
import { correctNearMisses } from './near-miss';
import { growPool } from './pool';
import { raiseQueueQuota, tolerateFlavor } from './queue';
import { raiseQuota } from './quota';
import { runFewer } from './replicas';
import { lowerDefaultRequest, lowerRequest } from './request';
import { dropSelector } from './selector';
import { correctSpread, softenSpread } from './spread';
import { forgoAvailability, forgoSurge } from './strategy';
import { tolerateOtherPools, tolerateSelected } from './toleration';
import { placeholdersIn } from '../../input/placeholders/find';
import { nameFor } from '../../input/placeholders/replace';
import { addDemands, ResourceVector } from '../../scheduler/resource-vector';
import { isAboutWorkload, Problem, WorkloadProblem } from '../problem';
import { Proposal } from '../proposal';
import { Step } from '../step';

type Proposer = (problem: WorkloadProblem) => Iterable<Proposal>;

const correcting =
  (propose: Proposer): Proposer =>
  (problem) =>
    Array.from(propose(problem), (proposal) => ({ ...proposal, isCorrection: true }));

/** Each proposes only what bears on the problem. */
const PROPOSERS: readonly Proposer[] = [
  // What the workload's author has overlooked.
  correcting(correctNearMisses),
  correcting(meetAdmission),
  correcting(tolerateSelected),
  correcting(tolerateFlavor),
  correctSpread,
  forgoSurge,
  meetGoals,
  // More room for what they asked for.
  raiseQuota,
  raiseQueueQuota,
  growPool,
  tolerateOtherPools,
  tolerateDevices,
  // Less than they asked for.
  lowerDefaultRequest,
  loosenBudget,
  forgoAvailability,
  softenSpread,
  softenAffinity,
  lowerRequest,
  dropSelector,
  runFewer,
];

/** The changes that are worth trying, the most welcome first. They are worked out only as they are asked for. */
export function* proposalsFor(problem: Problem): Generator<Proposal, void> {
  if (isAboutWorkload(problem)) {
    const isTooSmall = isTooSmallToHelp(problem);
    const mayWork = ({ steps }: Proposal) =>
      steps.every((step) => step.edits.length > 0 && keepsPlaceholders(step, problem)) &&
      !(isTooSmall && steps.every(({ workload }) => workload));
    for (const propose of PROPOSERS) {
      for (const proposal of propose(problem)) if (mayWork(proposal)) yield proposal;
    }
  }
  yield* correctField(problem);
}

/** Proposers see only stand-ins, so a step may neither lose a placeholder nor copy what stands in for one. */
function keepsPlaceholders({ objectIndex, edits }: Step, { objects }: Problem): boolean {
  const written = JSON.stringify(edits.map(({ value }) => value));
  return placeholdersIn(objects[objectIndex]).every(({ path, text }) => {
    const isOverwritten = edits.some((edit) => edit.path.every((key, at) => key === String(path[at])));
    const isCopied = written.includes(`"${path.at(-1)}":"${nameFor(text)}"`);
    return !isCopied && (!isOverwritten || written.includes(JSON.stringify(text)));
  });
}

/** Whether the other workloads in its shortage lack more than it takes in all, so that no change to it alone can do. */
function isTooSmallToHelp({ finding: { fellows = [] }, outcome, analysis }: WorkloadProblem): boolean {
  if (fellows.length === 0 || !outcome?.set) return false;
  const lacking: ResourceVector = [];
  for (const { set, wanted, nodes } of fellows.map((fellow) => analysis.outcomeOf(fellow)!)) {
    addDemands(lacking, set!.template.demands, wanted - nodes.length);
  }
  return outcome.set.template.demands.every(({ resource, amount }) => lacking[resource] > amount * outcome.wanted);
}
