import { own } from '../kube/labels';
import { Labels } from '../kube/types';

/** The labels that mark a node as spot or preemptible, each with the values that do. The first that a node has counts. */
export const SPOT_LABELS: Readonly<Record<string, readonly string[]>> = {
  'karpenter.sh/capacity-type': ['spot'],
  'eks.amazonaws.com/capacityType': ['SPOT'],
  'cloud.google.com/gke-spot': ['true'],
  'cloud.google.com/gke-preemptible': ['true'],
  'cloud.google.com/gke-provisioning': ['spot', 'preemptible'],
  'kubernetes.azure.com/scalesetpriority': ['spot'],
  'kubernetes.azure.com/priority': ['spot'],
  'node.kubernetes.io/lifecycle': ['spot'],
  'node-lifecycle': ['spot'],
};

export function isMarkedSpot(labels: Labels): boolean {
  const key = Object.keys(SPOT_LABELS).find((each) => own(labels, each) !== undefined);
  return key !== undefined && SPOT_LABELS[key].includes(labels[key]);
}
