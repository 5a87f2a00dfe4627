import { Observation, Rule } from './rule';
import { describeShortage, shortagesFor } from './shared/shortages';
import { Analysis } from '../analysis/analysis';
import { Severity } from '../api/finding';
import { nodeFrom, Offer, SAMPLE_NAME } from '../autoscalers/offers';
import { withDaemonTolerations } from '../input/admission/tolerations';
import { Remark } from '../input/remarks';
import { isDaemon, Workload } from '../input/workload';
import { passesStaticFilters } from '../scheduler/filters';

export const admissionRefused: Rule = {
  id: 'admission-refused',
  check: (analysis) => [
    ...analysis.model.remarks.refused.map((remark) => unlessIdle(remark, analysis)),
    ...shortagesFor('admission-refused', analysis).map((short) => describeShortage(short, analysis)),
  ],
};

/** A daemon that selects no node makes no pod, so nothing is refused yet. */
function unlessIdle(remark: Remark, analysis: Analysis): Observation {
  const daemon = analysis.outcomes.find(
    ({ workload, wanted }) =>
      workload.index === remark.index && workload.status === 'refused' && isDaemon(workload) && wanted === 0,
  );
  if (!daemon || suitsNewNode(daemon.workload, analysis)) return remark;
  const message = `${remark.message} No node suits it, so it makes no pod for now.`;
  return { ...remark, message, severity: Severity.WARNING };
}

function suitsNewNode({ written }: Workload, { simulation: { groups, scaleUp } }: Analysis): boolean {
  const spec = withDaemonTolerations(written);
  const suits = (offer: Offer) =>
    offer.machines.some((machine) => passesStaticFilters(spec, nodeFrom(scaleUp.cluster, offer, machine, SAMPLE_NAME)));
  return groups.flatMap((group) => scaleUp.catalog.of(group, { spec })).some(suits);
}
