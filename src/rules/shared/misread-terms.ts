import { Analysis, Outcome } from '../../analysis/analysis';
import { isKarpenters } from '../../analysis/survival/reach';
import { misreadingsOf } from '../../autoscalers/karpenter/misreadings';
import { isDaemon } from '../../input/workload';
import { formatRequirement, meetsAll } from '../../kube/selectors';
import { blockingTaint } from '../../kube/taints';
import { isEmpty } from '../../kube/value-set';
import { listed } from '../../kube/wording';
import { podField } from '../../workloads/field-map';
import { Observation } from '../rule';

/** Workloads that land, though Karpenter may launch them a node without a label that they need. */
export function misreadTerms(analysis: Analysis): Observation[] {
  if (!analysis.simulation.groups.some(({ recipe }) => recipe?.autoscaler === 'karpenter')) return [];
  return analysis.outcomes.flatMap((outcome) => firstMisreadTerm(outcome, analysis));
}

function firstMisreadTerm({ workload, set, shortage }: Outcome, { eligibility }: Analysis): Observation[] {
  if (!set || shortage || isDaemon(workload)) return [];
  for (const { key, term, written, values, others } of misreadingsOf(workload.spec)) {
    const wrong = eligibility
      .all(set)
      .filter((kind) => isKarpenters(kind) && kind.members.length === 0)
      .filter(({ node }) => !blockingTaint(node.taints, workload.spec.tolerations))
      .find(({ node: { labels } }) => !Object.hasOwn(labels, key) && meetsAll(others, labels));
    if (!wrong) continue;
    const name = `node selector term ${term + 1}`;
    return [
      {
        workload,
        aspect: 'misread',
        field: podField(workload, 'affinity.nodeAffinity'),
        message: `Its ${name} has ${listed(written.map(formatRequirement))}, which Karpenter takes a node with no label ${key} to meet. So pool ${wrong.group.name} may launch a node that the pods cannot use, or one that was not meant for them.`,
        hints: [
          isEmpty(values) ? `No node can meet ${name}. Remove it.` : `List the values of ${key} that suit, with In.`,
        ],
      },
    ];
  }
  return [];
}
