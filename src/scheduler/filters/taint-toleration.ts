import { StaticFilter } from './filter';
import { SINCE } from '../../kube/releases';
import { blockingTaint, blockingTaints, formatTaint } from '../../kube/taints';
import { NodeTaint, PodSpec } from '../../kube/types';
import { listed } from '../../kube/wording';
import { NodeTraits } from '../node-info';

export const taintToleration: StaticFilter = {
  name: 'TaintToleration',
  passes: (spec, node) => !blockingTaint(taintsFacing(spec, node), spec.tolerations),
  reject(spec, node, minor) {
    const blocking = blockingTaints(taintsFacing(spec, node), spec.tolerations);
    const which = minor >= SINCE.hidesUntoleratedTaint ? '(s)' : ` {${blocking[0].key}: ${blocking[0].value ?? ''}}`;
    return {
      reasons: [`node(s) had untolerated taint${which}`],
      detail: () => `tainted: the workload does not tolerate ${listed(blocking.map(formatTaint))}`,
    };
  },
};

/** The kubelet, which is all that a pod with `nodeName` meets, minds only NoExecute. */
function taintsFacing(spec: PodSpec, { taints }: NodeTraits): readonly NodeTaint[] {
  return spec.nodeName ? taints.filter(({ effect }) => effect === 'NoExecute') : taints;
}
