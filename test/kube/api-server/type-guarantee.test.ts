import { readFileSync } from 'node:fs';
import * as ts from 'typescript';
import { decode, frozen, shapeOf } from './builders';
import { decodeSnapshot } from '../../../src/kube/api-server';

/**
 * Objects are generated from, and checked against, the declarations in `types.ts`, so a field added there cannot be
 * forgotten.
 */
const source = ts.createSourceFile(
  'types.ts',
  readFileSync(require.resolve('../../../src/kube/types.ts'), 'utf8'),
  ts.ScriptTarget.Latest,
  true,
);
const declarations = new Map<string, any>(
  source.statements
    .filter((statement) => !ts.isImportDeclaration(statement))
    .map((statement: any) => [statement.name.text, statement]),
);

type Model = {
  fields?: Map<string, { optional: boolean; model: () => Model }>;
  list?: Model;
  map?: Model;
  scalars?: string[];
};

function modelOf(node: any): Model {
  if (ts.isTypeAliasDeclaration(node) || ts.isTypeOperatorNode(node)) return modelOf(node.type);
  if (ts.isArrayTypeNode(node)) return { list: modelOf(node.elementType) };
  if (ts.isUnionTypeNode(node)) return { scalars: node.types.flatMap((type) => modelOf(type).scalars!) };
  if (node.members) {
    const inherited = node.heritageClauses
      ? modelOf(declarations.get(node.heritageClauses[0].types[0].getText())).fields!
      : [];
    const own = node.members.map(({ name, questionToken, type }: any) => [
      name.text,
      { optional: !!questionToken, model: () => modelOf(type) },
    ]);
    return { fields: new Map([...inherited, ...own]) };
  }
  if (!node.typeName) return node.getText() === 'object' ? { fields: new Map() } : { scalars: [node.getText()] };
  const [first, second] = node.typeArguments ?? [];
  switch (node.typeName.text) {
    case 'Readonly':
      return modelOf(first);
    // It is not in the API, so no decoded object has it.
    case 'ProfileSettings':
      return { fields: new Map() };
    case 'Record':
      return { map: modelOf(second) };
    case 'Omit':
      return { fields: new Map([...modelOf(first).fields!].filter(([name]) => name !== second.literal.text)) };
    default:
      return modelOf(declarations.get(node.typeName.text));
  }
}

function faultsIn(value: any, { fields, list, map, scalars }: Model, path: string): string[] {
  if (scalars) return scalars.includes(typeof value) || scalars.includes(`'${value}'`) ? [] : [path];
  if (typeof value !== 'object' || value === null || Array.isArray(value) !== !!list) return [path];
  if (!fields) return Object.keys(value).flatMap((key) => faultsIn(value[key], list ?? map!, `${path}[${key}]`));
  return [...fields].flatMap(([name, { optional, model }]) =>
    optional && !(name in value) ? [] : faultsIn(value[name], model(), `${path}.${name}`),
  );
}

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const pick = <T>(choices: T[]) => choices[Math.floor(random() * choices.length)];

const JUNK = [null, undefined, true, 1.5, NaN, 10n, '', 'a b', [], [null], [[]], {}, { a: null }];
const SAMPLES: Record<string, unknown[]> = {
  string: ['a', '1', 'In', 'Exists', 'Always', 'metadata.name'],
  number: [0, 1, -1],
  boolean: [true, false],
};

function generate({ fields, list, map, scalars }: Model, junkRate: number): unknown {
  if (random() < junkRate) return pick(JUNK);
  if (list) return [generate(list, junkRate), generate(list, junkRate)].slice(pick([0, 1]));
  if (map) return { [pick(['cpu', 'storage', 'hugepages-2Mi', 'a.io/b', 'constructor'])]: generate(map, junkRate) };
  if (fields) {
    const chosen = [...fields].filter(([name, { optional }]) => random() < (optional && name !== 'spec' ? 0.6 : 0.9));
    return Object.fromEntries(chosen.map(([name, { model }]) => [name, generate(model(), junkRate)]));
  }
  const scalar = pick(scalars!);
  return SAMPLES[scalar] ? pick(SAMPLES[scalar]) : scalar.slice(1, -1);
}

test.each([
  ['v1', 'Pod', 'Pod'],
  ['v1', 'ReplicationController', 'Controller'],
  ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map((kind) => ['apps/v1', kind, 'Controller']),
  ...['Job', 'CronJob'].map((kind) => ['batch/v1', kind, 'Controller']),
  ['extensions/v1beta1', 'Deployment', 'Controller'],
  ['argoproj.io/v1alpha1', 'Rollout', 'Controller'],
  ...['Node', 'PersistentVolume', 'PersistentVolumeClaim', 'LimitRange', 'ResourceQuota'].map((kind) => [
    'v1',
    kind,
    kind,
  ]),
  ['v1', 'Namespace', 'KubeObject'],
  ['v1', 'ConfigMap', 'KubeObject'],
  ['storage.k8s.io/v1', 'StorageClass', 'StorageClass'],
  ['storage.k8s.io/v1', 'CSINode', 'CsiNode'],
  ['scheduling.k8s.io/v1', 'PriorityClass', 'PriorityClass'],
  ['node.k8s.io/v1', 'RuntimeClass', 'RuntimeClass'],
  ['policy/v1', 'PodDisruptionBudget', 'PodDisruptionBudget'],
  ['autoscaling/v1', 'HorizontalPodAutoscaler', 'Autoscaler'],
  ['autoscaling/v2', 'HorizontalPodAutoscaler', 'Autoscaler'],
  ['keda.sh/v1alpha1', 'ScaledObject', 'Autoscaler'],
])('a %s %s of any content comes back as a true %s', (apiVersion, kind, type) => {
  const model = modelOf(declarations.get(type));
  seed = 1;
  for (let round = 0; round < 100; round++) {
    const raw = frozen({ ...(generate(model, pick([0, 0.02, 0.2])) as object), apiVersion, kind });
    expect(faultsIn(decode(raw, pick([28, 30, 33, 34, 40])).object, model, kind)).toEqual([]);
    expect(faultsIn(decodeSnapshot(raw, shapeOf(raw)), model, kind)).toEqual([]);
  }
});
