import { Manifest } from '../case';

const conditionOf = (pod: Manifest, type: string) =>
  pod.status.conditions?.find((condition: Manifest) => condition.type === type);

/** As the logs name it. */
export const podKey = (pod: Manifest): string => `${pod.metadata.namespace}/${pod.metadata.name}`;

export const isReady = (pod: Manifest): boolean => conditionOf(pod, 'Ready')?.status === 'True';

export const isTerminating = (pod: Manifest): boolean => Boolean(pod.metadata.deletionTimestamp);

/** A case's own scheduler profiles are named `profile-…`. */
export const awaitsScheduler = (pod: Manifest): boolean =>
  !pod.spec.nodeName && /^(default-scheduler$|profile-)/.test(pod.spec.schedulerName);

/** Why the scheduler could not place it, without what the post-filter plugins append. */
export function pendingMessage(pod: Manifest): string | undefined {
  const scheduled = conditionOf(pod, 'PodScheduled');
  return scheduled?.status === 'False'
    ? scheduled.message.split(/ (?:no new claims to deallocate|still not schedulable|preemption:)/)[0]
    : undefined;
}

/** The scheduler does not look at a pod until its claims are made from their templates, which a quota may refuse. */
export const lacksClaims = ({ spec, status }: Manifest): boolean =>
  (spec.resourceClaims ?? []).filter((claim: Manifest) => claim.resourceClaimTemplateName).length >
  (status.resourceClaimStatuses?.length ?? 0);
