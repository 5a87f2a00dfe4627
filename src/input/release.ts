import { sourceKindOf } from './cluster';
import { Remarks } from './remarks';
import { InputError } from '../kube/errors';
import { featureGatesProblem } from '../kube/feature-gates';
import { own } from '../kube/labels';
import { nearest } from '../kube/nearest';
import { valueAt } from '../kube/objects';
import { FeatureGates, GATES, NEWEST_MINOR, OLDEST_MINOR, Release } from '../kube/releases';
import { newestKubeletMinor, parseVersion } from '../kube/version';

interface ReleaseSettings {
  readonly kubernetesVersion?: string;
  readonly featureGates?: FeatureGates;
}

/** The release that the options name, or else the cluster's description, or else its kubelets, or else the newest. */
export function declaredRelease(
  objects: readonly unknown[],
  options: ReleaseSettings,
  cluster: ReleaseSettings,
  remarks: Remarks,
): Release {
  const problem = featureGatesProblem(options.featureGates);
  if (problem) throw new InputError(problem);
  const minor = minorOfInput(objects, options.kubernetesVersion ?? cluster.kubernetesVersion, remarks);
  const featureGates = { ...cluster.featureGates, ...options.featureGates };
  for (const [name, isOn] of Object.entries(featureGates)) {
    const index = descriptionIn(objects);
    const mistake = mistakeIn(name, isOn, minor);
    if (mistake) {
      remarks.ignoredGates.push({ index, message: mistake });
    } else if (!own(GATES, name)) {
      remarks.unverified.push({
        index,
        message: `The feature gate ${name} is not modelled, so the check goes on without it.`,
      });
    }
  }
  return { minor, featureGates };
}

function minorOfInput(objects: readonly unknown[], given: string | undefined, remarks: Remarks): number {
  const kubeletVersions = () => objects.map((object) => valueAt(object, ['status', 'nodeInfo', 'kubeletVersion']));
  const minor = given === undefined ? newestKubeletMinor(kubeletVersions()) || NEWEST_MINOR : parseVersion(given);
  const modelled = Math.max(OLDEST_MINOR, Math.min(minor, NEWEST_MINOR));
  if (modelled !== minor) {
    const message = `Kubernetes 1.${minor} is not modelled. It is taken to schedule as 1.${modelled} does.`;
    remarks.unverified.push({ index: descriptionIn(objects), message });
  }
  return Math.max(OLDEST_MINOR, minor);
}

/** A finding about the release goes on the object that describes the cluster, so that it can be acknowledged there. */
function descriptionIn(objects: readonly unknown[]): number | undefined {
  const index = objects.findIndex((object) => sourceKindOf(object) !== undefined);
  return index < 0 ? undefined : index;
}

/** Why no cluster of this release can have the gate set so. */
function mistakeIn(name: string, isOn: boolean, minor: number): string | undefined {
  const gate = own(GATES, name);
  if (!gate) {
    const meant = nearest(name, Object.keys(GATES));
    return meant && `Kubernetes has no feature gate ${JSON.stringify(name)}. Did you mean ${meant}?`;
  }
  if (minor < gate.added) return `Kubernetes 1.${minor} has no feature gate ${name}. It comes with 1.${gate.added}.`;
  return !isOn && minor >= (gate.lockedFrom ?? Infinity)
    ? `The feature gate ${name} cannot be turned off in Kubernetes 1.${minor}. It is always on from 1.${gate.lockedFrom}.`
    : undefined;
}
