import { NodeTaint } from '../../../kube/types';

/**
 * Taints that a controller sets while a node starts, ails, or is being taken away. They tell of one node now, and
 * nothing of its pool.
 */
const TEMPORARY_KEYS = [
  /^node\.kubernetes\.io\/(not-ready|unreachable|unschedulable|(memory|disk|pid)-pressure|network-unavailable|out-of-service)$/,
  /^node\.cloudprovider\.kubernetes\.io\//,
  /^node\.cluster\.x-k8s\.io\/(uninitialized|outdated-revision)$/,
  /^karpenter\.sh\/(unregistered|disrupted|disruption)$/,
  /^(ToBeDeletedBy|DeletionCandidateOf)ClusterAutoscaler$/,
  /^(startup|status|ignore)-taint\.cluster-autoscaler\.kubernetes\.io\//,
  /\/agent-not-ready$/,
  /^cni\.istio\.io\/not-ready$/,
  /^readiness\.k8s\.io\//,
  /^aws-node-termination-handler\//,
  /^cloud\.google\.com\/impending-node-termination$/,
  /^remediator\.kubernetes\.azure\.com\//,
];

export function isTemporary({ key }: NodeTaint): boolean {
  return TEMPORARY_KEYS.some((pattern) => pattern.test(key));
}
