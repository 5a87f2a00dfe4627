import { Observation, Rule } from './rule';
import { isStranded, onceItHappens } from './shared/scenario';
import { SNAPSHOT_CAVEAT } from './shared/shortages';
import { Analysis, Outcome } from '../analysis/analysis';
import { goalKey } from '../analysis/annotations';
import { GoalOutcome } from '../analysis/survival';
import { leastDomains } from '../analysis/survival/concentration';
import { isKarpenters, OUTAGE_KEYS, reachableDomains } from '../analysis/survival/reach';
import { Severity } from '../api/finding';
import { GoalStatus, Outage } from '../api/report';
import { own, ZONE_LABEL } from '../kube/labels';
import { counted, listed, paragraph } from '../kube/wording';
import { causeOf, notesOf } from '../simulation/diagnosis';

const NO_RECOVERY =
  'While a zone is down, Karpenter adds no node for pods under hard spread over zones. Make the spread soft, or count only on the replicas that keep running.';

const KEEP_OFF_SPOT =
  'Keep its pods off spot nodes, or give it hard spread over a label that tells them apart, such as karpenter.sh/capacity-type.';

const ROOM_OFF_SPOT = 'It needs a pool that is not spot, which its pods may use and which has room for them.';

export const outageNotSurvived: Rule = {
  id: 'outage-not-survived',
  check: (analysis) =>
    analysis.outcomes
      .filter(({ goals }) => goals)
      .flatMap((outcome) =>
        outcome.goals!.flatMap((goal) =>
          observe(outcome, goal)
            .flatMap((found) => givenEvent(found, outcome, goal, analysis))
            .map((found) => ({ ...found, aspect: goalKey(goal.goal), hints: hintsOn(outcome, goal, analysis) })),
        ),
      ),
};

/** A goal that fares worse only after the scenario is lost to a second event on top of it, which is a warning. */
function givenEvent(
  found: Observation,
  outcome: Outcome,
  { goal, report }: GoalOutcome,
  analysis: Analysis,
): Observation[] {
  if (!outcome.beforeEvent) return [found];
  const before = outcome.beforeEvent.goals?.find((each) => each.goal === goal)?.report;
  if (before?.status === report!.status) return [found];
  if (isStranded(outcome, analysis)) return [];
  return [{ ...found, message: onceItHappens(analysis, found.message), severity: Severity.WARNING }];
}

function observe({ workload, wanted }: Outcome, { report, recovery }: GoalOutcome): Observation[] {
  if (!report || report.status === GoalStatus.MET) return [];
  const { outage, required, afterRescheduling, worstLoss, running, recovered } = report;
  const [anyLoss, lost, place] =
    outage === Outage.SPOT
      ? ['all spot capacity', 'it', 'on spot nodes']
      : [`any ${outage}`, `${outage} ${worstLoss}`, `in one ${outage}`];
  const goal = `Its goal is to have ${required} of ${counted(wanted, 'replica')} ${afterRescheduling ? 'back after' : 'running through'} the loss of ${anyLoss}.`;
  const worst = `If ${lost} is lost, ${running} keep${running === 1 ? 's' : ''} running, and ${recovered} run${recovered === 1 ? 's' : ''} after rescheduling.`;
  if (report.status === GoalStatus.BY_LUCK) {
    const luck =
      afterRescheduling && recovery!.atWorst < required
        ? 'That holds only if its pods are rescheduled before others.'
        : `That holds only by luck: no hard constraint stops ${wanted - required + 1} of them from landing ${place}.`;
    return [{ workload, message: `${goal} ${worst} ${luck}`, severity: Severity.WARNING }];
  }
  const diagnosis = afterRescheduling ? recovery?.diagnosis : undefined;
  const mayBeCured = diagnosis && recovery?.mayBeCured;
  const isHeld = afterRescheduling && outage !== Outage.SPOT && workload.part.hasStableIdentity;
  const sentences = [
    goal,
    worst,
    isHeld && `A ${workload.kind} does not replace a pod on a dead node.`,
    diagnosis && causeOf(diagnosis),
    mayBeCured && SNAPSHOT_CAVEAT,
  ];
  return [
    {
      workload,
      message: paragraph(sentences),
      severity: mayBeCured ? Severity.WARNING : undefined,
      pools: diagnosis && notesOf(diagnosis),
    },
  ];
}

/** Spread that seems to promise the goal, and does not, sends people searching. */
function hintsOn({ workload, set, wanted }: Outcome, { report }: GoalOutcome, analysis: Analysis): string[] {
  const { outage, required, afterRescheduling, status } = report!;
  if (outage === Outage.SPOT) return [afterRescheduling ? ROOM_OFF_SPOT : KEEP_OFF_SPOT];
  const spread = workload.spec.topologySpreadConstraints?.find(
    (each) => each.topologyKey === OUTAGE_KEYS[outage] && each.whenUnsatisfiable === 'DoNotSchedule',
  );
  const kinds = analysis.eligibility.of(set!);
  const isOnKarpenter = kinds.every(isKarpenters);
  if (afterRescheduling && status === GoalStatus.MISSED) {
    return spread && isOnKarpenter && outage === Outage.ZONE ? [NO_RECOVERY] : [];
  }
  if (!spread && (!isOnKarpenter || afterRescheduling)) return [];
  const pools = new Set(kinds.map(({ group }) => group.name));
  const standing = analysis.model.nodes.filter(({ group }) => pools.has(group));
  const standingZones = new Set(standing.flatMap(({ labels }) => own(labels, ZONE_LABEL) ?? []));
  const needed = leastDomains(wanted, wanted - required, spread?.maxSkew ?? 1, reachableDomains(outage, kinds));
  const present = Math.max(spread?.minDomains ?? 1, outage === Outage.ZONE ? standingZones.size : standing.length);
  if (needed === undefined || needed <= present) return [];

  const empty = [...new Set(kinds.flatMap(({ node }) => node.zone ?? []))].filter((zone) => !standingZones.has(zone));
  const cause =
    outage === Outage.ZONE
      ? `Spread counts only zones that have a node, and its pools may have none in ${listed(empty.sort())}.`
      : 'Spread counts only the nodes that are there.';
  const cure = spread
    ? `Set minDomains: ${needed} on its spread, or on HighlyAvailable`
    : `Give it hard spread over ${outage}s with minDomains: ${needed}, which HighlyAvailable takes too`;
  return [`${cause} ${cure}${outage === Outage.ZONE && !isOnKarpenter ? ', or keep a node in each zone' : ''}.`];
}
