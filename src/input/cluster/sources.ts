import { Declaration } from './declaration';
import { DumpedNode, readNode } from './dump/node';
import { readClusterConfig } from './eksctl/cluster-config';
import { Field, FieldProblem } from './field';
import { FILE_GROUP } from './file/format';
import { readClusterFile } from './file/read';
import { readComputeClass } from './gke/compute-class';
import { memoryOverheadIn } from './karpenter/kubelet';
import { readNodeOverlay, withOverlays } from './karpenter/node-overlay';
import { readNodePool } from './karpenter/node-pool';
import { readSchedulerConfiguration } from './scheduler/configuration';
import { readTerraform } from './terraform';
import { TERRAFORM_GROUP, TERRAFORM_KIND } from './terraform/format';
import { NODE_CLASS_KINDS } from '../../catalog';
import { groupKindOf, valueAt } from '../../kube/objects';
import { KubeObject } from '../../kube/types';
import { withoutPlaceholders } from '../placeholders/replace';

export interface ClusterProblem {
  /** The index of the object. */
  readonly index: number;
  readonly field?: string;
  readonly message: string;
}

export type SourceKind =
  | 'file'
  | 'karpenter'
  | 'eksctl'
  | 'terraform'
  | 'compute-class'
  | 'node-class'
  | 'node-overlay'
  | 'node'
  | 'scheduler';

export interface Declared extends Declaration {
  readonly index: number;
  readonly kind: SourceKind;
}

const NODE_OVERLAY_KIND = 'NodeOverlay.karpenter.sh';

/** By API group. */
const SOURCES = new Map<string, { kind: string; sourceKind: SourceKind }>([
  ['', { kind: 'Node', sourceKind: 'node' }],
  ['karpenter.sh', { kind: 'NodePool', sourceKind: 'karpenter' }],
  ['eksctl.io', { kind: 'ClusterConfig', sourceKind: 'eksctl' }],
  [TERRAFORM_GROUP, { kind: TERRAFORM_KIND, sourceKind: 'terraform' }],
  ['cloud.google.com', { kind: 'ComputeClass', sourceKind: 'compute-class' }],
  ['kubescheduler.config.k8s.io', { kind: 'KubeSchedulerConfiguration', sourceKind: 'scheduler' }],
]);

/** Which kind of source of nodes an object is, or is a misspelling of: that must be refused, and not passed over. */
export function sourceKindOf(object: unknown): SourceKind | undefined {
  if (typeof object !== 'object' || object === null) return undefined;
  const { apiVersion, kind } = object as KubeObject;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  const group = groupOf(apiVersion);
  if (group === FILE_GROUP) return 'file';
  if (`${kind}.${group}` === NODE_OVERLAY_KIND) return 'node-overlay';
  if (NODE_CLASS_KINDS.has(`${kind}.${group}`)) return 'node-class';
  const source = SOURCES.get(group);
  return source !== undefined && kind.length >= source.kind.length && lettersOf(kind) === lettersOf(source.kind)
    ? source.sourceKind
    : undefined;
}

function lettersOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
}

function groupOf(apiVersion: string): string {
  return apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
}

/** The object, once its kind is known to be spelt right. */
function opened(object: unknown): Field {
  const field = new Field(object);
  const expected = SOURCES.get(groupOf(field.at('apiVersion').string()))?.kind;
  if (expected !== undefined && field.at('kind').value !== expected) field.at('kind').mustBe(expected);
  return field;
}

/** What `read` gives, as a list of one; or an empty list, with the reason added to `problems`. */
export function attempt<T>(index: number, problems: ClusterProblem[], read: () => T): T[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof FieldProblem)) throw error;
    problems.push({ index, field: error.field, message: error.message });
    return [];
  }
}

/** Cluster files first, since they win. */
export function readDeclarations(objects: readonly unknown[], problems: ClusterProblem[]): Declared[] {
  const kinds = objects.map(sourceKindOf);
  const indexesOf = (wanted: SourceKind): number[] => kinds.flatMap((kind, index) => (kind === wanted ? [index] : []));
  const byName = new Map(
    indexesOf('node-class').flatMap((index) => {
      const name = valueAt(objects[index], ['metadata', 'name']);
      return typeof name === 'string'
        ? [[`${NODE_CLASS_KINDS.get(groupKindOf(objects[index] as KubeObject))}/${name}`, new Field(objects[index])]]
        : [];
    }),
  );
  const overlays = indexesOf('node-overlay').flatMap((index) =>
    attempt(index, problems, () => readNodeOverlay(new Field(objects[index]))),
  );
  const overlaid = (declared: Declared): Declared => ({
    ...declared,
    pools: declared.pools.map((read) => (zones) => withOverlays(read(zones), overlays)),
  });
  const classes = { byName, memoryOverhead: kinds.includes('karpenter') ? memoryOverheadIn(objects) : undefined };
  const readAll = (kind: SourceKind, read: (object: Field, index: number) => Declaration | Declaration[]): Declared[] =>
    indexesOf(kind).flatMap((index) =>
      attempt(index, problems, () => read(opened(objects[index]), index))
        .flat()
        .map((declaration) => ({ ...declaration, index, kind })),
    );
  return [
    ...readAll('file', readClusterFile),
    // These readers are loaded when they are first named, which is only once there is an object for them.
    ...readAll('terraform', (object, index) => readTerraform(object, index)),
    ...readAll('eksctl', (object, index) => readClusterConfig(object, index)),
    ...readAll('compute-class', (object, index) => readComputeClass(object, index)),
    ...readAll('karpenter', ({ value }, index) =>
      readNodePool(new Field(withoutPlaceholders(value)), index, classes),
    ).map(overlaid),
    ...readAll('scheduler', (object, index) => readSchedulerConfiguration(object, index)),
  ];
}

/** Of two Nodes with one name, as when dumps overlap, the later counts. */
export function readNodes(objects: readonly unknown[], problems: ClusterProblem[]): DumpedNode[] {
  const nodes = objects.flatMap((object, index) =>
    sourceKindOf(object) === 'node' ? attempt(index, problems, () => readNode(opened(object), index)) : [],
  );
  return [...new Map(nodes.map((node) => [node.name, node])).values()];
}
