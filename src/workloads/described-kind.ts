import { KindAdapter, Part, Reader } from './adapter';
import {
  descriptionProblem,
  EVERY,
  GroupDescription,
  groupsByKind,
  groupsOfKind,
  KindDescription,
  parsePath,
  POD_FIELDS,
  podPathsOf,
  repeatedOver,
} from './kind-description';
import { countOf } from './parts';
import { POD_SETS_ANNOTATION, REPLICAS_PATH_ANNOTATION, TEMPLATE_PATH_ANNOTATION } from '../kube/annotations';
import { conform } from '../kube/api-server/decoder';
import { LABEL_SELECTOR } from '../kube/api-server/schema/selectors';
import { withDistinctNames } from '../kube/names';
import { FieldPath, formatField, valueAt, withValue } from '../kube/objects';
import { KubeObject, PodTemplateSpec } from '../kube/types';

/** The adapters of the kinds that a user describes, by kind and API group. */
export function describedKinds(descriptions: readonly KindDescription[]): Map<string, KindAdapter> {
  return new Map(Array.from(groupsByKind(descriptions), ([kind, groups]) => [kind, describedKind(groups)]));
}

/** Undefined unless the object's own annotations describe it. */
export function annotatedKind(object: KubeObject): KindAdapter | undefined {
  const [templatePath, replicasPath, json] = [
    TEMPLATE_PATH_ANNOTATION,
    REPLICAS_PATH_ANNOTATION,
    POD_SETS_ANNOTATION,
  ].map((key) => {
    const text = valueAt(object, ['metadata', 'annotations', key]);
    return typeof text === 'string' ? text : undefined;
  });
  const groups = [
    ...(templatePath === undefined ? [] : [{ templatePath, replicasPath }]),
    ...(json === undefined ? [] : parseGroups(json).groups),
  ];
  return groups.length > 0 ? describedKind(groups) : undefined;
}

/** The value of the annotation `pod-sets`. */
export function parseGroups(json: string): { groups: readonly GroupDescription[]; problem?: string } {
  let podSets;
  try {
    podSets = JSON.parse(json);
  } catch {
    return { groups: [], problem: 'it is not JSON' };
  }
  const description = { kind: 'Any.group', podSets };
  const problem = descriptionProblem(description);
  return problem
    ? { groups: [], problem: `${problem.field}: ${problem.message}` }
    : { groups: groupsOfKind(description) };
}

/** A group in one object: with a key for each of its wildcards. */
interface Found {
  readonly group: GroupDescription;
  readonly item: FieldPath;
}

function describedKind(groups: readonly GroupDescription[]): KindAdapter {
  return {
    role: 'replicated',
    partsOf(object, reader) {
      const all = groups.flatMap((group) => itemsAt(object, repeatedOver(group)).map((item) => ({ group, item })));
      const present = all.filter((found) => valueAt(object, homeOf(found)) !== undefined);
      // One that is absent though it is needed is read all the same, which reports it.
      const needed = all.filter(({ group }) => group.optional === false);
      const expected = present.length > 0 ? [] : all.filter(({ group }) => !group.optional).slice(0, 1);
      const kept = new Set([...present, ...needed, ...expected]);
      const parts = all.filter((found) => kept.has(found)).map((found) => partOf(object, found, reader));
      const isOneGroup = groups.length === 1 && repeatedOver(groups[0]).length === 0;
      return isOneGroup
        ? parts.map((part) => ({ ...part, selector: conform(LABEL_SELECTOR, valueAt(object, ['spec', 'selector'])) }))
        : withDistinctNames(parts);
    },
  };
}

/** The paths that a path with wildcards stands for. */
function itemsAt(object: KubeObject, path: FieldPath): FieldPath[] {
  return path.reduce<FieldPath[]>(
    (found, key) =>
      found.flatMap((parent) => {
        const holder = valueAt(object, parent);
        const keys = key !== EVERY ? [key] : typeof holder === 'object' ? Object.keys(holder!) : [];
        return keys.map((each) => [...parent, each]);
      }),
    [[]],
  );
}

function resolve(path: string, { item }: Found): FieldPath {
  return parsePath(path).map((key, at) => (key === EVERY ? (item[at] ?? key) : key));
}

/** What has to be there for the group to exist: its template, or else the object that holds all its fields. */
function homeOf(found: Found): FieldPath {
  const { templatePath } = found.group;
  if (templatePath !== undefined) return resolve(templatePath, found);
  const [first, ...rest] = podPathsOf(found.group).map((path) => resolve(path, found).slice(0, -1));
  const differs = first.findIndex((key, at) => rest.some((path) => path[at] !== key));
  return differs < 0 ? first : first.slice(0, differs);
}

function partOf(object: KubeObject, found: Found, reader: Reader): Part {
  const { templatePath, replicasPath, fieldPaths = {}, podLabels } = found.group;
  const pod: Record<string, FieldPath> = {};
  let template: PodTemplateSpec = { spec: { containers: [{ name: 'main' }] } };
  if (templatePath !== undefined || valueAt(object, homeOf(found)) === undefined) {
    template = reader.templateAt((pod[''] = homeOf(found)));
  }
  for (const [name, { path, shape }] of POD_FIELDS) {
    if (fieldPaths[name] === undefined || !template.spec?.containers?.length) continue;
    const value = reader.fieldAt((pod[path.join('.')] = resolve(fieldPaths[name], found)), shape);
    if (value !== undefined) template = withValue(template, path, value);
  }
  for (const [key, value] of Object.entries(podLabels ?? {})) {
    template = withValue(
      template,
      ['metadata', 'labels', key],
      value.split('{name}').join(object.metadata?.name ?? ''),
    );
  }
  const replicas = replicasPath === undefined ? undefined : resolve(replicasPath, found);
  const count = replicas && valueAt(object, replicas);
  if (count !== undefined && !Number.isInteger(count)) {
    reader.assume(replicas!, `${formatField(replicas!)} is no whole number, so one pod is assumed.`);
  }
  return {
    name: nameOf(object, found),
    role: 'replicated',
    replicas: countOf(count),
    template,
    fields: { pod, replicas },
    update: { style: 'unknown' },
  };
}

/** Its own name and its item's, or else the last key that says more than "template". It may go into an object's name. */
function nameOf(object: KubeObject, found: Found): string {
  const { group, item } = found;
  const written = ['name', 'groupName']
    .map((key) => valueAt(object, [...item, key]))
    .find((text) => typeof text === 'string');
  const isIndex = /^\d+$/.test(item.at(-1) ?? '');
  const ofItem = item.length === 0 ? [] : written ? [written] : item.slice(isIndex && !group.name ? -2 : -1);
  const words = [...(group.name ? [group.name] : []), ...ofItem];
  const telling = homeOf(found)
    .map((key) => key.replace(/(pod)?(template)?(spec)?$/i, ''))
    .filter(Boolean);
  const name = (words.length > 0 ? words : telling.slice(-1)).join('-');
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-') ?? 'main'
  );
}
