import { Observation, Rule } from './rule';
import { evictionByDevice } from './shared/device-evictions';
import { describeNodes } from './shared/nodes';
import { Analysis } from '../analysis/analysis';
import { NodeKind } from '../analysis/eligibility';
import { sortedBy } from '../kube/collections';
import { formatTaint, tolerates } from '../kube/taints';
import { NodeTaint } from '../kube/types';
import { podField } from '../workloads/field-map';

export const evictedLater: Rule = {
  id: 'evicted-later',
  check: (analysis) => [...byNodes(analysis), ...byDevices(analysis)],
};

function byDevices({ model: { devices }, outcomes }: Analysis): Observation[] {
  if (!devices) return [];
  return outcomes.flatMap(({ workload, set, shortage }) =>
    set && shortage?.placed !== 0 ? evictionByDevice(workload, devices) : [],
  );
}

function byNodes(analysis: Analysis): Observation[] {
  const evicting = (kind: NodeKind) =>
    analysis.eligibility.lastingTaints(kind).filter(({ effect }) => effect === 'NoExecute');
  if (!analysis.eligibility.everyKind.some((kind) => evicting(kind).length > 0)) return [];
  return analysis.outcomes.flatMap((outcome) => {
    const { workload } = outcome;
    const { tolerations, activeDeadlineSeconds = Infinity } = workload.written;
    if (
      !tolerations?.some(({ tolerationSeconds }) => tolerationSeconds !== undefined) ||
      !outcome.set ||
      outcome.shortage?.placed === 0
    ) {
      return [];
    }
    // The first toleration that matches a taint is the one that counts.
    const stayUnder = (taint: NodeTaint) => {
      const at = tolerations.findIndex((each) => tolerates(each, taint));
      return { taint, at, seconds: Math.max(0, tolerations[at]?.tolerationSeconds ?? Infinity) };
    };
    const stays = analysis.eligibility
      .of(outcome.set)
      .flatMap((kind) => evicting(kind).map((taint) => ({ kind, ...stayUnder(taint) })))
      .filter(({ seconds }) => seconds < activeDeadlineSeconds);
    if (stays.length === 0) return [];
    const [{ taint, at, seconds }] = sortedBy(stays, (stay) => [stay.seconds]);
    const nodes = describeNodes(stays.filter((stay) => stay.taint.key === taint.key).map(({ kind }) => kind));
    return [
      {
        workload,
        field: podField(workload, `tolerations[${at}].tolerationSeconds`),
        message: `It can land on ${nodes}, but tolerates ${formatTaint(taint)} there for only ${seconds} s. Each pod is evicted that long after it arrives.`,
        hints: ['Remove tolerationSeconds to let it stay, or the whole toleration to keep it away.'],
      },
    ];
  });
}
