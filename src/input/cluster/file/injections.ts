import { decode } from '../../../kube/api-server/decoder';
import { TOLERATION } from '../../../kube/api-server/schema/placement';
import { CONTAINER_REQUIREMENTS } from '../../../kube/api-server/schema/resources';
import { Shape } from '../../../kube/api-server/shape';
import { unlessEmpty } from '../../../kube/collections';
import { dnsLabelProblem } from '../../../kube/names';
import { parseField } from '../../../kube/objects';
import { NEWEST_RELEASE } from '../../../kube/releases';
import { allContainers } from '../../../kube/resources';
import { Container, Toleration } from '../../../kube/types';
import { InjectionDescription } from '../description';
import { Field, FieldProblem } from '../field';

export const MATCH_FIELDS = [
  'namespaces',
  'exceptNamespaces',
  'namespaceLabels',
  'podLabels',
  'exceptPodLabels',
  'podAnnotations',
];
const ADDED_FIELDS = ['containers', 'initContainers', 'tolerations', 'nodeSelector'] as const;

export function readInjections(list: Field): InjectionDescription[] {
  const names = new Set<string>();
  return list.items().map((item) => {
    const injection = readInjection(item.only(['name', ...MATCH_FIELDS, ...ADDED_FIELDS]));
    if (names.has(injection.name)) item.at('name').refuse(`another injection is named ${injection.name} too`);
    names.add(injection.name);
    return injection;
  });
}

function readInjection(field: Field): InjectionDescription {
  const listAt = <T>(key: string, read: (item: Field) => T) => unlessEmpty(field.at(key).items().map(read));
  const labelsAt = (key: string) => unlessEmpty(field.at(key).labels());
  const annotations = field.at('podAnnotations').entries();
  const injection: InjectionDescription = {
    name: field.at('name').name(),
    namespaces: listAt('namespaces', (item) => item.checked(dnsLabelProblem)),
    exceptNamespaces: listAt('exceptNamespaces', (item) => item.checked(dnsLabelProblem)),
    namespaceLabels: labelsAt('namespaceLabels'),
    podLabels: labelsAt('podLabels'),
    exceptPodLabels: labelsAt('exceptPodLabels'),
    podAnnotations: unlessEmpty(Object.fromEntries(annotations.map(([key, value]) => [key, value.string()]))),
    containers: listAt('containers', (item) => readContainer(item.only(['name', 'resources']))),
    initContainers: listAt('initContainers', (item) =>
      readContainer(item.only(['name', 'resources', 'restartPolicy'])),
    ),
    tolerations: listAt('tolerations', (item) => validated<Toleration>(TOLERATION, item)),
    nodeSelector: labelsAt('nodeSelector'),
  };
  if (field.at('namespaces').optional && !injection.namespaces) {
    field.at('namespaces').refuse('must list at least one; leave it out to match every namespace');
  }
  if (!ADDED_FIELDS.some((key) => injection[key])) {
    field.refuse('adds nothing: give it containers, tolerations or a nodeSelector');
  }
  const names = allContainers(injection).map(({ name }) => name);
  const twin = names.find((name, at) => names.indexOf(name) !== at);
  return twin ? field.refuse(`has two containers named ${twin}`) : injection;
}

export function readContainer(field: Field): Container {
  const resources = field.at('resources').optional?.only(['requests', 'limits']);
  const restartPolicy = field.at('restartPolicy').optional?.oneOf(['Always']);
  return {
    name: field.at('name').checked(dnsLabelProblem),
    resources: resources && validated(CONTAINER_REQUIREMENTS, resources),
    ...(restartPolicy && { restartPolicy }),
  };
}

/** As the API server would judge it in a pod. */
export function validated<T>(shape: Shape, field: Field): T {
  const { object, errors } = decode<T>(shape, (field.optional ?? field.mustBe('a map')).value, NEWEST_RELEASE);
  if (errors.length > 0) throw new FieldProblem([...field.path, ...parseField(errors[0].field)], errors[0].message);
  return object;
}
