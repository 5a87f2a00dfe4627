import { KubeletSettings } from '../../../catalog';
import { unlessEmpty } from '../../../kube/collections';
import { valueAt } from '../../../kube/objects';
import { Quantity } from '../../../kube/types';
import { Field } from '../field';

export const KUBELET_FIELDS = ['maxPods', 'podsPerCore', 'kubeReserved', 'systemReserved', 'evictionHard'];

const OVERHEAD_VARIABLE = 'VM_MEMORY_OVERHEAD_PERCENT';
const OVERHEAD_FLAG = '--vm-memory-overhead-percent=';

/** The settings that are given, and no key for the others, so that the result can be laid over defaults. */
export function readKubelet(kubelet: Field): KubeletSettings {
  const thresholds = kubelet.at('evictionHard').entries();
  const settings: KubeletSettings = {
    maxPods: kubelet.at('maxPods').optional?.count(),
    podsPerCore: kubelet.at('podsPerCore').optional?.count(),
    kubeReserved: unlessEmpty(kubelet.at('kubeReserved').resources()),
    systemReserved: unlessEmpty(kubelet.at('systemReserved').resources()),
    evictionHard: unlessEmpty(Object.fromEntries(thresholds.map(([signal, value]) => [signal, readThreshold(value)]))),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

function readThreshold(field: Field): Quantity {
  if (typeof field.value !== 'string' || !field.value.endsWith('%')) return field.quantity();
  return /^(100|\d{1,2}(\.\d+)?)%$/.test(field.value) ? field.value : field.mustBe('a percentage from 0% to 100%');
}

export function isShare(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < 1;
}

/** The memory discount that Karpenter's own controller is given, if that is in the input. Of several, the largest. */
export function memoryOverheadIn(objects: readonly unknown[]): number | undefined {
  const listAt = (value: unknown, ...path: string[]): unknown[] => {
    const found = valueAt(value, path);
    return Array.isArray(found) ? found : [];
  };
  const shares = objects
    .flatMap((object) => listAt(object, 'spec', 'template', 'spec', 'containers'))
    .map((container) => {
      const flag = listAt(container, 'args').find((arg) => typeof arg === 'string' && arg.startsWith(OVERHEAD_FLAG));
      const variable = listAt(container, 'env').find((each) => valueAt(each, ['name']) === OVERHEAD_VARIABLE);
      const text = (flag as string | undefined)?.slice(OVERHEAD_FLAG.length) ?? valueAt(variable, ['value']);
      return typeof text === 'string' && text !== '' ? Number(text) : undefined;
    })
    .filter(isShare);
  return shares.length > 0 ? shares.reduce((most, share) => Math.max(most, share)) : undefined;
}
