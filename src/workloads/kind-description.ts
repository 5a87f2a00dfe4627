/** What a user says of where a custom resource keeps its pods, however it was given. */

import { isDeepStrictEqual } from 'node:util';
import { FieldError } from '../kube/api-server/decoded';
import { decode } from '../kube/api-server/decoder';
import { textWith } from '../kube/api-server/schema/common';
import { AFFINITY } from '../kube/api-server/schema/placement';
import { POD_SPEC } from '../kube/api-server/schema/pod';
import { CONTAINER_REQUIREMENTS } from '../kube/api-server/schema/resources';
import { BOOLEAN, listOf, mapOf, openStruct, required, Shape, STRING, struct } from '../kube/api-server/shape';
import { groupBy } from '../kube/collections';
import { InputError } from '../kube/errors';
import { dnsLabelProblem } from '../kube/names';
import { FieldPath, parseField } from '../kube/objects';
import { NEWEST_RELEASE } from '../kube/releases';
import { Labels } from '../kube/types';

/** The public `WorkloadKind`. */
export interface KindDescription {
  readonly kind: string;
  readonly templatePath?: string;
  readonly replicasPath?: string;
  readonly podSets?: readonly GroupDescription[];
}

/** The public `PodSetPaths`. */
export interface GroupDescription {
  readonly name?: string;
  readonly templatePath?: string;
  readonly replicasPath?: string;
  readonly fieldPaths?: Readonly<Record<string, string>>;
  readonly podLabels?: Labels;
  readonly optional?: boolean;
}

/** In a path: every item of a list, or every value of a map. */
export const EVERY = '*';

const inSpec = (name: string) => [name, { path: ['spec', name], shape: POD_SPEC.fields!.get(name)! }] as const;
const inAffinity = (name: string) =>
  [name, { path: ['spec', 'affinity', name], shape: AFFINITY.fields!.get(name)! }] as const;

/** The keys of `fieldPaths`, each with its place in a pod template. A field comes after any that holds it. */
export const POD_FIELDS = new Map<string, { readonly path: FieldPath; readonly shape: Shape }>([
  ...[
    'nodeSelector',
    'tolerations',
    'affinity',
    'topologySpreadConstraints',
    'priorityClassName',
    'runtimeClassName',
    'schedulerName',
  ].map(inSpec),
  ...['nodeAffinity', 'podAffinity', 'podAntiAffinity'].map(inAffinity),
  ['resources', { path: ['spec', 'containers', '0', 'resources'], shape: CONTAINER_REQUIREMENTS }],
  ['labels', { path: ['metadata', 'labels'], shape: mapOf(STRING) }],
]);

export function parsePath(path: string): string[] {
  return parseField(path).map((key) => key || EVERY);
}

export function pathProblem(path: string): string | undefined {
  return /^[-\w]+(\.([-\w]+|\*)|\[[^[\]]*\])*$/.test(path)
    ? undefined
    : 'must be keys joined by dots, such as spec.template or spec.workers[*].template';
}

/** The paths that say where a group's pods are, the template's first. */
export function podPathsOf({ templatePath, fieldPaths = {} }: GroupDescription): string[] {
  return [...(templatePath === undefined ? [] : [templatePath]), ...Object.values(fieldPaths)];
}

/** The path up to the last wildcard: what the group has one of for each item. */
function repeatedPart(path: string): FieldPath {
  const keys = parsePath(path);
  return keys.slice(0, keys.lastIndexOf(EVERY) + 1);
}

export function repeatedOver(group: GroupDescription): FieldPath {
  return podPathsOf(group)
    .map(repeatedPart)
    .reduce((longest, path) => (path.length > longest.length ? path : longest), []);
}

const PATH = textWith(pathProblem);

const GROUP = struct<GroupDescription>(
  {
    name: textWith(dnsLabelProblem),
    templatePath: PATH,
    replicasPath: PATH,
    fieldPaths: struct(Object.fromEntries([...POD_FIELDS.keys()].map((name) => [name, PATH]))),
    podLabels: mapOf(STRING),
    optional: BOOLEAN,
  },
  (group, at) => {
    const problem = podPathsOf(group).length === 0 ? 'needs a templatePath or fieldPaths' : wildcardProblem(group);
    if (problem) at.refuse('', problem);
  },
);

const KIND = openStruct<KindDescription>(
  {
    kind: required(
      textWith((kind) => (kind.includes('.') ? undefined : 'needs its API group, such as CloneSet.apps.kruise.io')),
    ),
    templatePath: STRING,
    replicasPath: STRING,
    podSets: listOf(GROUP),
  },
  (kind, at) => {
    if (!kind.templatePath && (kind.replicasPath !== undefined || !kind.podSets?.length)) {
      at.refuse(
        'templatePath',
        `is required${kind.podSets?.length ? ' with replicasPath' : ', such as spec.template, unless there are podSets'}`,
      );
    }
    const problem = kind.templatePath && wildcardProblem(kind);
    if (problem) at.refuse('replicasPath', problem);
  },
);

function wildcardProblem(group: GroupDescription): string | undefined {
  const over = repeatedOver(group);
  const stray = [...podPathsOf(group), group.replicasPath ?? ''].find((path) =>
    repeatedPart(path).some((key, at) => key !== over[at]),
  );
  return stray && `${stray} goes through a list that the group's other paths do not`;
}

/** The first thing that is wrong with a description that no compiler has seen. */
export function descriptionProblem(description: unknown): FieldError | undefined {
  return decode(KIND, description ?? {}, NEWEST_RELEASE).errors[0];
}

/** A description that has no problem, without the nulls that YAML writes for what is left out. */
export function groupsOfKind(description: KindDescription): GroupDescription[] {
  const {
    templatePath,
    replicasPath,
    podSets = [],
  } = decode<KindDescription>(KIND, description, NEWEST_RELEASE).object;
  return [...(templatePath ? [{ templatePath, ...(replicasPath && { replicasPath }) }] : []), ...podSets];
}

/** A kind that is described more than once has the groups of each description. */
export function groupsByKind(descriptions: readonly KindDescription[]): Map<string, GroupDescription[]> {
  for (const description of descriptions) {
    const problem = descriptionProblem(description);
    if (problem) {
      const text = [problem.field, problem.message].filter(Boolean).join(': ');
      throw new InputError(`The workload kind ${JSON.stringify(description?.kind)} cannot be read. ${text}`);
    }
  }
  return new Map(
    Array.from(
      groupBy(descriptions, ({ kind }) => kind),
      ([kind, all]) => {
        const alike = groupBy(
          all.flatMap(groupsOfKind),
          (group) => group.templatePath ?? podPathsOf(group).sort().join(' and '),
        );
        return [kind, Array.from(alike, ([place, groups]) => agreed(groups, `${kind} at ${place}`))];
      },
    ),
  );
}

function agreed(groups: readonly GroupDescription[], what: string): GroupDescription {
  const merged: Record<string, unknown> = {};
  for (const [key, value] of groups.flatMap((group) => Object.entries(group))) {
    if (!isDeepStrictEqual((merged[key] ??= value), value)) {
      throw new InputError(
        `The pods of ${what} are described twice, with the ${key} ${JSON.stringify(merged[key])} and ${JSON.stringify(value)}. Remove one.`,
      );
    }
  }
  return merged;
}
