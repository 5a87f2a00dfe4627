import { Observation, Rule } from './rule';
import { describeNodes, isLanding } from './shared/nodes';
import { Analysis, Outcome } from '../analysis/analysis';
import { isBlanket } from '../analysis/strays';
import { isControlPlane } from '../kube/control-plane';
import { formatTaint, tolerates } from '../kube/taints';
import { paragraph } from '../kube/wording';
import { podField } from '../workloads/field-map';

export const broadToleration: Rule = {
  id: 'broad-toleration',
  check(analysis) {
    const seesControlPlane = analysis.eligibility.everyKind.some(({ node }) => isControlPlane(node));
    return analysis.outcomes
      .filter(
        ({ workload: { part, written }, set }) =>
          set && part.role !== 'daemon' && written.tolerations?.some((each) => seesControlPlane || isBlanket(each)),
      )
      .flatMap((outcome) => blanket(outcome, analysis) ?? controlPlane(outcome, analysis) ?? []);
  },
};

function blanket(outcome: Outcome, analysis: Analysis): Observation | undefined {
  const { workload } = outcome;
  const at = workload.written.tolerations!.findIndex(isBlanket);
  if (at < 0) return undefined;
  const { effect } = workload.written.tolerations![at];
  const kinds = isLanding(outcome) ? analysis.strays.of(outcome.set).map(({ kind }) => kind) : [];
  const sentences = [
    `A toleration with no key tolerates every ${effect ? `${effect} ` : ''}taint.`,
    kinds.length > 0 &&
      `That opens ${describeNodes(kinds)} to it${kinds.some(({ node }) => isControlPlane(node)) ? ', the control plane included' : ''}.`,
    effect !== 'NoExecute' && 'A cordon does not keep its pods away.',
    effect !== 'NoSchedule' && 'Its pods are never moved off a node that fails.',
  ];
  return {
    workload,
    field: podField(workload, `tolerations[${at}]`),
    message: paragraph(sentences),
    hints: ['Give the key of each taint that it needs to tolerate.'],
  };
}

function controlPlane(outcome: Outcome, analysis: Analysis): Observation | undefined {
  const { workload } = outcome;
  const strays = isLanding(outcome)
    ? analysis.strays.of(outcome.set).filter(({ kind }) => isControlPlane(kind.node))
    : [];
  if (strays.length === 0) return undefined;
  const [taint] = strays[0].taints;
  // An intent to tolerate this very taint is a way of asking.
  const acknowledgements = analysis.annotations.of(workload.index)?.acknowledgements;
  if (acknowledgements?.some(({ intended, reason }) => intended && reason.includes(taint.key))) return undefined;
  return {
    workload,
    field: podField(
      workload,
      `tolerations[${workload.written.tolerations!.findIndex((each) => tolerates(each, taint))}]`,
    ),
    message: `It tolerates ${formatTaint(taint)}, so its pods can land on the control plane (${describeNodes(strays.map(({ kind }) => kind))}), which it does not ask for.`,
    hints: ['Remove the toleration, or select the control plane if it belongs there.'],
  };
}
