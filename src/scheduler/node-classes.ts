import { NodeTraits } from './node-info';
import { memo } from '../kube/collections';
import { enforcedNodeAffinity, requiredNodeAffinity, requirementsOf } from '../kube/selectors';
import { formatTaint } from '../kube/taints';
import { Labels, NodeSelectorTerm, PodSpec, Requirement } from '../kube/types';

/** Every label requirement in a pod's `nodeSelector` and required node affinity, and in its scheduler's, whichever term it is in. */
export function nodeRequirements(spec: PodSpec): Requirement[] {
  if (!selectsNodes(spec)) return [];
  return [
    ...requirementsOf({ matchLabels: spec.nodeSelector }),
    ...requiredTerms(spec).flatMap((term) => term.matchExpressions ?? []),
  ];
}

function selectsNodes({ nodeSelector, affinity, profile }: PodSpec): boolean {
  return Boolean(nodeSelector ?? affinity?.nodeAffinity ?? profile);
}

function requiredTerms(spec: PodSpec): NodeSelectorTerm[] {
  return [requiredNodeAffinity(spec), enforcedNodeAffinity(spec)].flatMap((each) => each?.nodeSelectorTerms ?? []);
}

/**
 * Sorts nodes into classes that none of the given pods can tell apart.
 * A label counts only as far as some pod asks about it, so a unique hostname does not give each node a class of its
 * own.
 */
export class NodeClasses {
  /** For each key that is asked about, the values that are named, or `all` where they are compared as numbers. */
  private readonly askedValues = new Map<string, Set<string> | 'all'>();
  private readonly askedNames = new Set<string>();
  private readonly ids = new Map<string, number>();

  constructor(specs: Iterable<PodSpec>) {
    for (const spec of specs) {
      if (spec.nodeName) this.askedNames.add(spec.nodeName);
      if (!selectsNodes(spec)) continue;
      nodeRequirements(spec).forEach((requirement) => this.ask(requirement));
      const fields = requiredTerms(spec).flatMap((term) => term.matchFields ?? []);
      fields.forEach(({ values }) => values?.forEach((name) => this.askedNames.add(name)));
    }
  }

  /** The labels that some pod asks about. */
  public get keys(): ReadonlySet<string> {
    return new Set(this.askedValues.keys());
  }

  public classOf({ name, labels, taints, unschedulable }: NodeTraits): number {
    const key = [
      this.askedNames.has(name) ? name : '',
      unschedulable,
      taints.map(formatTaint),
      this.visibleLabels(labels),
    ].join('\n');
    return memo(this.ids, key, () => this.ids.size);
  }

  /** The same text for any two sets of labels that no pod tells apart. */
  public visibleLabels(labels: Labels): string {
    const visible: string[] = [];
    for (const key in labels) {
      const asked = this.askedValues.get(key);
      if (asked) visible.push(asked === 'all' || asked.has(labels[key]) ? `${key}=${labels[key]}` : key);
    }
    return visible.sort().join();
  }

  private ask({ key, operator, values = [] }: Requirement): void {
    const asked = memo(this.askedValues, key, () => new Set<string>());
    if (operator === 'Gt' || operator === 'Lt') this.askedValues.set(key, 'all');
    else if (asked !== 'all') values.forEach((value) => asked.add(value));
  }
}

type ClassedNode = NodeTraits & { readonly classId: number };

/** Zero stands for a class that has not been tried. */
const PASSES = 1;
const FAILS = 2;

/** A test of nodes that is run once for each class. */
export class ClassTest {
  private verdicts = new Uint8Array(0);

  /** @param first A test that many share, and that saves this one from being run on the nodes that it fails. */
  constructor(
    private readonly test: (node: ClassedNode) => boolean,
    private readonly first?: ClassTest,
  ) {}

  public passes(node: ClassedNode): boolean {
    const verdict = this.verdicts[node.classId];
    if (verdict) return verdict === PASSES;
    if (this.first && !this.first.passes(node)) return false;
    if (node.classId >= this.verdicts.length) {
      const known = this.verdicts;
      this.verdicts = new Uint8Array(Math.max(16, 2 * known.length, node.classId + 1));
      this.verdicts.set(known);
    }
    const passes = this.test(node);
    this.verdicts[node.classId] = passes ? PASSES : FAILS;
    return passes;
  }
}
