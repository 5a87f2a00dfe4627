import { validated } from './injections';
import { SYSTEM_NAMESPACE, SystemPodDescription, systemPodId } from '../../../catalog';
import { TOLERATION } from '../../../kube/api-server/schema/placement';
import { unlessEmpty } from '../../../kube/collections';
import { dnsLabelProblem } from '../../../kube/names';
import { Toleration } from '../../../kube/types';
import { Field } from '../field';

const FIELDS = ['name', 'namespace', 'replicas', 'requests', 'nodeSelector', 'nodeSelectorTerms', 'tolerations'];

export function readSystemPods(list: Field): SystemPodDescription[] {
  const ids = new Set<string>();
  return list.items().map((item) => {
    const pod = readSystemPod(item.only(FIELDS));
    if (ids.has(systemPodId(pod))) item.at('name').refuse(`another system pod is ${systemPodId(pod)} too`);
    ids.add(systemPodId(pod));
    return pod;
  });
}

function readSystemPod(field: Field): SystemPodDescription {
  const requests = field.at('requests').resources();
  if (Object.hasOwn(requests, 'pods')) {
    field.at('requests', 'pods').refuse('cannot be requested: each pod takes one slot');
  }
  return {
    name: field.at('name').nonEmptyString(),
    namespace: field.at('namespace').optional?.checked(dnsLabelProblem) ?? SYSTEM_NAMESPACE,
    replicas: field.at('replicas').optional?.nodeCount(),
    requests,
    nodeSelector: unlessEmpty(field.at('nodeSelector').labels()),
    nodeSelectorTerms: unlessEmpty(
      field
        .at('nodeSelectorTerms')
        .items()
        .map((term) => ({
          matchExpressions: term.only(['matchExpressions']).at('matchExpressions').requirements(),
        })),
    ),
    tolerations: field
      .at('tolerations')
      .optional?.items()
      .map((item) => validated<Toleration>(TOLERATION, item)),
  };
}
