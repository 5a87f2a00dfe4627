import { allowingEmpty, between, DNS_LABEL, textWith, uniqueBy } from './common';
import { CONTAINER_REQUIREMENTS } from './resources';
import { valueAt } from '../../objects';
import { GATES } from '../../releases';
import { Container, PodSpec } from '../../types';
import {
  checked,
  Fields,
  gated,
  listOf,
  oneOf,
  OPAQUE,
  opaque,
  openStruct,
  required,
  STRING,
  struct,
  versioned,
  widenedBy,
} from '../shape';
import { Site } from '../site';
import { notOneOf, quote } from '../wording';

function portNameProblem(name: string): string | undefined {
  return name.length <= 15 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) && /[a-z]/.test(name)
    ? undefined
    : "must be at most 15 lower-case letters, digits or single inner '-', with at least one letter";
}

const PORT = struct({
  name: textWith(allowingEmpty(portNameProblem)),
  containerPort: required(between(1, 65535)),
  hostPort: between(0, 65535),
  hostIP: STRING,
  protocol: oneOf('TCP', 'UDP', 'SCTP', ''),
});

/** Its fields are not validated, but for one contradiction, which a hardened container has once it is made privileged. */
const SECURITY_CONTEXT = checked<unknown>(OPAQUE, (context, at) => {
  if (valueAt(context, ['privileged']) === true && valueAt(context, ['allowPrivilegeEscalation']) === false) {
    at.refuse('privileged', 'must not be true while allowPrivilegeEscalation is false');
  }
});

const RESTART_RULE = struct({
  action: required(widenedBy('RestartAllContainersOnContainerExits', ['RestartAllContainers'], oneOf('Restart'))),
  exitCodes: required(OPAQUE),
});

const CONTAINER_FIELDS: Fields = {
  name: required(DNS_LABEL),
  image: STRING,
  resources: CONTAINER_REQUIREMENTS,
  ports: listOf(PORT, uniqueBy('name')),
  volumeMounts: listOf(openStruct({ name: required(STRING), mountPath: required(STRING) }), uniqueBy('mountPath')),
  securityContext: SECURITY_CONTEXT,
  restartPolicyRules: gated('ContainerRestartRules', listOf(RESTART_RULE)),
  ...opaque(`args command env envFrom imagePullPolicy lifecycle livenessProbe readinessProbe resizePolicy startupProbe stdin
    stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices workingDir`),
};

/**
 * This gate lets any container have any restart policy. Releases without it refuse such a policy; those that have it
 * turned off drop the policy.
 */
const RESTART_RULES = GATES.ContainerRestartRules;

const RESTART_POLICIES = ['Always', 'OnFailure', 'Never'];

const RESTART_POLICY = versioned(
  checked<string>(STRING, (policy, at) => {
    if (at.minor < RESTART_RULES.added) {
      at.refuse('', `${quote(policy)} is not allowed: only an init container may have a restartPolicy`);
    } else if (!RESTART_POLICIES.includes(policy)) {
      at.refuse('', notOneOf(policy, RESTART_POLICIES));
    }
  }),
  { gate: (_, { minor }) => (minor < RESTART_RULES.added ? undefined : 'ContainerRestartRules') },
);

const INIT_RESTART_POLICY = versioned(
  checked<string>(STRING, (policy, at) => {
    const allowed = at.minor < RESTART_RULES.added ? ['Always'] : RESTART_POLICIES;
    if (!allowed.includes(policy)) at.refuse('', notOneOf(policy, allowed));
  }),
  {
    gate: (policy, { minor }) =>
      policy !== 'Always' && minor >= RESTART_RULES.added ? 'ContainerRestartRules' : 'SidecarContainers',
  },
);

export const CONTAINERS = listOf(struct({ ...CONTAINER_FIELDS, restartPolicy: RESTART_POLICY }), uniqueBy('name'));
export const INIT_CONTAINERS = listOf(
  struct({ ...CONTAINER_FIELDS, restartPolicy: INIT_RESTART_POLICY }),
  uniqueBy('name'),
);

const NONE: readonly never[] = [];

/** `list` is `containers` or `initContainers`, and `index` is the container's place in it. */
type ContainerCheck = (container: Container, list: string, index: number, at: Site, spec: PodSpec) => void;

export function eachContainer(spec: PodSpec, at: Site, check: ContainerCheck): void {
  const { containers = NONE, initContainers = NONE } = spec;
  for (let index = 0; index < containers.length; index++) check(containers[index], 'containers', index, at, spec);
  for (let index = 0; index < initContainers.length; index++) {
    check(initContainers[index], 'initContainers', index, at, spec);
  }
}

export function checkContainerNames({ containers, initContainers }: PodSpec, at: Site): void {
  initContainers?.forEach(({ name }, index) => {
    if (name && containers?.some((container) => container.name === name)) {
      at.refuse(
        `initContainers[${index}].name`,
        `${quote(name)} is also the name of a container: each name must be unique`,
      );
    }
  });
}

export function checkImageIsGiven({ image }: Container, list: string, index: number, at: Site): void {
  if (!image) at.refuse(`${list}[${index}].image`, 'is required');
}

export function checkImageIsTrimmed({ image }: Container, list: string, index: number, at: Site): void {
  if (image && image !== image.trim()) {
    at.refuse(`${list}[${index}].image`, `${quote(image)} must not begin or end with white space`);
  }
}
