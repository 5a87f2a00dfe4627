import { AnyRuleId, RuleId } from '../../api/rule-ids';
import { Addition, withoutContainersOf } from '../../input/admission/addition';
import { Workload } from '../../input/workload';
import { formatLabels } from '../../kube/labels';
import { describeAmount, formatAmount } from '../../kube/quantity';
import { allContainers, podRequests } from '../../kube/resources';
import { PodSpec } from '../../kube/types';
import { listed } from '../../kube/wording';

/** The rules that find pods with no place, where the manifest alone would not explain the numbers. */
const ABOUT_ROOM: ReadonlySet<AnyRuleId> = new Set<RuleId>([
  'unschedulable',
  'replicas-pending',
  'order-dependent',
  'admission-refused',
  'rollout-stalls',
  'autoscale-pending',
  'outage-not-survived',
]);

/** The message, followed by what was added to the pods that makes them harder to place. */
export function withAdditionsNamed(message: string, rule: AnyRuleId, workload: Workload | undefined): string {
  if (!workload?.additions?.length || !ABOUT_ROOM.has(rule)) return message;
  const { additions, spec } = workload;
  return [message, ...additions.flatMap((each) => [...shareOf(each, spec), ...selectorOf(each)])].join(' ');
}

function shareOf(addition: Addition, spec: PodSpec): string[] {
  const without = podRequests(withoutContainersOf(spec, addition));
  const shares = [...podRequests(spec)].flatMap(([resource, total]) => {
    const share = total - (without.get(resource) ?? 0);
    return share > 0 ? [`${formatAmount(resource, share)} of each pod's ${describeAmount(resource, total)}`] : [];
  });
  const names = allContainers(addition).map(({ name }) => name);
  return shares.length > 0 ? [`Injected by ${addition.source} (${names.join(', ')}): ${listed(shares)}.`] : [];
}

function selectorOf({ source, nodeSelector = {}, nodeChoices = [nodeSelector] }: Addition): string[] {
  const text = nodeChoices.map(formatLabels).join(' or ');
  return text ? [`The selector ${text} comes from ${source}.`] : [];
}
