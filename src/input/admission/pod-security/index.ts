import { Violation, violationsOf } from './violations';
import { groupBy } from '../../../kube/collections';
import { own } from '../../../kube/labels';
import { FieldPath, formatField } from '../../../kube/objects';
import { ENFORCE_LABEL, enforcedPolicy, POD_SECURITY_LEVELS, PodSecurityLevel } from '../../../kube/pod-security';
import { isGateOn, Release } from '../../../kube/releases';
import { KubeObject, PodSpec } from '../../../kube/types';
import { listed, paragraph } from '../../../kube/wording';
import { Part } from '../../../workloads/adapter';
import { templatePath } from '../../../workloads/field-map';
import { Addition, containerNamed, containerPath } from '../addition';
import { Remedy, Review } from '../plugin';

/** OpenShift gives every Namespace this, and fills in the security context of its pods. */
const OPENSHIFT_ANNOTATION = 'openshift.io/sa.scc.uid-range';

/** Istio's injector completes a container that has this image. */
const COMPLETED_IMAGE = 'auto';

export interface PodSecurityRequest {
  readonly home: KubeObject;
  readonly part: Part;
  readonly additions: readonly Addition[];
  /** An operator makes the pod, and may add to its security context in ways that the adapter does not model. */
  readonly isCompletedUnseen?: boolean;
  readonly release: Release;
}

/**
 * The PodSecurity plugin, for a pod as every mutation has left it. What the user wrote can be refused. What is left to
 * an operator or a webhook is assumed to comply.
 */
export function checkPodSecurity(spec: PodSpec, request: PodSecurityRequest): Review {
  const { home, part, release } = request;
  const { level, pinned } = enforcedPolicy(home.metadata?.labels);
  const version = Math.min(pinned ?? Infinity, release.minor);
  const policy = `Namespace ${home.metadata?.name} enforces the Pod Security level ${level}${pinned === undefined ? '' : ` as of v1.${pinned}`}`;
  const violationsAt = (each: PodSecurityLevel) =>
    violationsOf({ ...part.template, spec }, each, version).filter(
      ({ check: { gate } }) => !gate || isGateOn(gate, release),
    );
  const isCertain = (violation: Violation) => completerOf(violation, request) === undefined;

  const violations = violationsAt(level);
  const certain = violations.filter(isCertain);
  if (certain.length === 0) {
    const doubts = doubtsAbout(violations, request);
    return { spec, assumption: doubts ? { message: `${policy}. ${doubts}` } : undefined };
  }
  const admitting = [...POD_SECURITY_LEVELS].reverse().find((each) => !violationsAt(each).some(isCertain));
  const relabel: Remedy = {
    of: 'namespace',
    edits: [{ path: ['metadata', 'labels', ENFORCE_LABEL], value: admitting }],
  };
  const [root, ...field] = pathOf(certain[0], part)!;
  return {
    spec,
    refusal: {
      field: root === 'spec' ? formatField(field) : undefined,
      message: `${policy}, so its pods are refused. ${describe(certain)}`,
      remedies: [...hardening(certain, part, version), relabel],
    },
  };
}

/** Who has the last word on the field, if the user does not. */
function completerOf(violation: Violation, request: PodSecurityRequest): string | undefined {
  const { home, part, additions, isCompletedUnseen } = request;
  const { container, value } = violation;
  const path = pathOf(violation, part);
  const isWritable = path !== undefined && templatePath({ part }, path) !== undefined;
  if (isWritable && value !== undefined) return undefined;
  const injector = container && additions.find((addition) => containerNamed(container, addition));
  if (injector) return injector.source;
  if (!isWritable || isCompletedUnseen) return 'its operator';
  if (containerNamed(container, part.template.spec ?? {})?.image === COMPLETED_IMAGE) return 'Istio';
  return own(home.metadata?.annotations, OPENSHIFT_ANNOTATION) === undefined ? undefined : 'OpenShift';
}

/** What has to be taken on trust of a pod in which the user has written nothing wrong. */
function doubtsAbout(violations: readonly Violation[], request: PodSecurityRequest): string {
  const completers = new Set(violations.map((violation) => completerOf(violation, request)!));
  if (request.isCompletedUnseen) completers.add('its operator');
  return paragraph([
    completers.size > 0 && `The security settings that are left to ${listed([...completers])} are assumed to meet it.`,
    ...request.additions.map(
      ({ source, networkSetup }) =>
        networkSetup &&
        `That forbids the capability NET_ADMIN, which ${networkSetup} needs, so the CNI plugin of ${source} is assumed to be installed.`,
    ),
  ]);
}

/** The field in the part's template. Undefined if it is in a container that only a webhook adds. */
function pathOf({ container, keys, check }: Violation, { template }: Part): FieldPath | undefined {
  if (container === undefined) return check.on === 'annotations' ? keys : ['spec', ...keys];
  const path = containerPath(container, template.spec ?? {});
  return path && ['spec', ...path, ...keys];
}

/** A sentence for the pod's own fields, and one for each set of containers that have the same faults. */
function describe(violations: readonly Violation[]): string {
  const faults = Array.from(
    groupBy(violations, ({ container }) => container),
    ([container, ofOne]) => ({
      container,
      text: ofOne
        .map(({ keys, fault, check, value }) => {
          const mayInherit = check.on === 'either' && value === undefined;
          return `${formatField(keys)} ${fault}${mayInherit ? ' (here or in the pod)' : ''}`;
        })
        .join('; '),
    }),
  );
  return Array.from(groupBy(faults, ({ container, text }) => `${container === undefined}${text}`).values(), (alike) => {
    const names = alike.flatMap(({ container }) => container ?? []);
    const holder = names.length === 0 ? 'the pod' : `container${names.length > 1 ? 's' : ''} ${names.join(', ')}`;
    return `In ${holder}: ${alike[0].text}.`;
  }).join(' ');
}

/** Empty if some field has no allowed value that could stand in for it. */
function hardening(violations: readonly Violation[], part: Part, version: number): Remedy[] {
  if (!violations.every(({ check }) => check.mended)) return [];
  const edits = violations.map((violation) => ({
    path: pathOf(violation, part)!,
    value: violation.check.mended!(violation.value, version),
  }));
  return [{ of: 'template', edits }];
}
