/** The annotations that this library reads, always from an object's own metadata and never from its pod template. */

export const ANNOTATION_PREFIX = 'cdk8s-placement/';

/** Followed by a rule id. The value is the reason. */
export const ACKNOWLEDGE_PREFIX = `${ANNOTATION_PREFIX}acknowledge.`;

/** An acknowledgement written by an intent. It is not reported when it matches nothing. */
export const INTENDED_PREFIX = `${ANNOTATION_PREFIX}intended.`;

/** Followed by a rule id. The value is `error`, `warning` or `info`. */
export const SEVERITY_PREFIX = `${ANNOTATION_PREFIX}severity.`;

/**
 * Followed by `zone`, `node` or `spot`. The value is the replicas, as `2` or `50%`, that must keep running through the loss.
 */
export const SURVIVE_PREFIX = `${ANNOTATION_PREFIX}survive.`;

/** Like `survive.`, but replicas that are rescheduled after the loss count too. */
export const RECOVER_PREFIX = `${ANNOTATION_PREFIX}recover.`;

/** On a custom resource: the dotted path of its pod template, such as `spec.template`. */
export const TEMPLATE_PATH_ANNOTATION = `${ANNOTATION_PREFIX}template-path`;

/** On a custom resource: the dotted path of its replica count. */
export const REPLICAS_PATH_ANNOTATION = `${ANNOTATION_PREFIX}replicas-path`;

/** On a custom resource: its groups of pods, as a JSON list of `PodSetPaths`. */
export const POD_SETS_ANNOTATION = `${ANNOTATION_PREFIX}pod-sets`;
