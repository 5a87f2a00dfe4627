import { AutoscalerName, PoolDescription } from './description';
import { KARPENTER_POOL_LABEL } from '../../catalog';

/** The one that a pool names, or that its nodes' labels show. */
export function autoscalerOf({ autoscaler, labels }: PoolDescription): AutoscalerName | undefined {
  return autoscaler ?? (Object.hasOwn(labels, KARPENTER_POOL_LABEL) ? 'karpenter' : undefined);
}
