import { IMAGE_FAMILIES, KARPENTER_PROVIDERS, KarpenterProviderName } from '../../../catalog';
import { MachineQuery } from '../description';
import { Field } from '../field';
import { isShare, KUBELET_FIELDS, readKubelet } from '../karpenter/kubelet';

const FIELDS = ['provider', 'requirements', 'diskGiB', 'imageFamily', 'usesInstanceStore', 'memoryOverhead'];

export function readMachineQuery(query: Field): MachineQuery {
  const overhead = query.only([...FIELDS, ...KUBELET_FIELDS]).at('memoryOverhead').optional;
  return {
    provider: query.at('provider').oneOf(Object.keys(KARPENTER_PROVIDERS) as KarpenterProviderName[]),
    requirements: query.at('requirements').requirements(),
    ...readKubelet(query),
    diskGiB: query.at('diskGiB').optional?.count(),
    imageFamily: query.at('imageFamily').optional?.oneOf(IMAGE_FAMILIES),
    usesInstanceStore: query.at('usesInstanceStore').optional?.boolean(),
    memoryOverhead:
      overhead && (isShare(overhead.value) ? overhead.value : overhead.mustBe('a share below 1, such as 0.075')),
  };
}
