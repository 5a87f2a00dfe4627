import { Observation, Rule } from './rule';
import { describeNodes, isLanding } from './shared/nodes';
import { Analysis } from '../analysis/analysis';
import { NodeKind } from '../analysis/eligibility';
import { nodeTerms } from '../analysis/strays';
import { groupBy, memo } from '../kube/collections';
import { ARCH_LABEL, OS_LABEL, own } from '../kube/labels';
import { PodSpec } from '../kube/types';
import { ClassTest } from '../scheduler/node-classes';
import { hasRoom, ResourceVector, sizeKeyOf } from '../scheduler/resource-vector';
import { PodSet } from '../simulation/pod-set';
import { podField } from '../workloads/field-map';

const PLATFORM_LABELS = [OS_LABEL, ARCH_LABEL];

/** For each platform label, the sizes of node that have each of its values. */
type Platforms = Record<string, readonly { value: string; sizes: readonly Readonly<ResourceVector>[] }[]>;

/** Gives a kind of node's platforms. */
type PlatformLookup = (kind: NodeKind) => Platforms;

export const mixedPlatform: Rule = {
  id: 'mixed-platform',
  check(analysis) {
    const mixed = mixedLabels(analysis);
    if (mixed.length === 0) return [];
    const platforms = new Map<NodeKind, Platforms>();
    const known = new Map<ClassTest, Map<string, Observation | false>>();
    return analysis.outcomes.filter(isLanding).flatMap(({ workload, set }) => {
      const open = mixed.filter((key) => !mentionsLabel(workload.spec, key));
      if (open.length === 0) return [];
      // Nodes that only a stray toleration opens are reported with that toleration.
      const strays = analysis.strays.of(set).map(({ kind }) => kind.node);
      const { nodeTest } = analysis.simulation.cluster.rulesOf(set.template);
      const likeness = [open, strays.map(({ classId }) => classId), sizeKeyOf(set.template.demands)].join(' ');
      const found = memo(
        memo(known, nodeTest, () => new Map()),
        likeness,
        () =>
          observe(
            open,
            analysis.eligibility.of(set).filter(({ node }) => !strays.includes(node)),
            set,
            (kind) => memo(platforms, kind, () => platformsOf(kind, set, analysis)),
          ),
      );
      return found ? [{ ...found, workload, field: podField(workload, 'nodeSelector') }] : [];
    });
  },
};

function observe(
  keys: readonly string[],
  kinds: readonly NodeKind[],
  set: PodSet,
  lookUp: PlatformLookup,
): Observation | false {
  const choices = keys
    .map((key) => ({ key, byValue: kindsByValue(key, kinds, set, lookUp) }))
    .filter(({ byValue }) => byValue.size > 1);
  const sentences = choices.map(
    ({ key, byValue }) =>
      `It can land on ${[...byValue.keys()]
        .sort()
        .map((value) => `${value} (${describeNodes(byValue.get(value)!)})`)
        .join(' or ')}, and does not select by ${key}.`,
  );
  return (
    choices.length > 0 && {
      message: sentences.join(' '),
      hints: [
        `Select the ${choices.map(({ key }) => key).join(' and ')} that its images are built for. If they run on all of these, list them all in node affinity.`,
      ],
    }
  );
}

function mixedLabels(analysis: Analysis): string[] {
  const machines = analysis.simulation.groups.flatMap(({ recipe }) => recipe?.machines ?? []);
  const all = [...analysis.eligibility.everyKind.map(({ node }) => node), ...machines];
  return PLATFORM_LABELS.filter((key) => new Set(all.flatMap(({ labels }) => own(labels, key) ?? [])).size > 1);
}

/** Whether the spec selects by the label, or by its older `beta.` form. */
function mentionsLabel(spec: PodSpec, key: string): boolean {
  const isIt = (other: string) => other === key || other === `beta.${key}`;
  return (
    Object.keys(spec.nodeSelector ?? {}).some(isIt) ||
    nodeTerms(spec).some(({ matchExpressions }) => matchExpressions?.some((each) => isIt(each.key)))
  );
}

function kindsByValue(
  key: string,
  kinds: readonly NodeKind[],
  set: PodSet,
  lookUp: PlatformLookup,
): Map<string, NodeKind[]> {
  const byValue = new Map<string, NodeKind[]>();
  for (const kind of kinds) {
    for (const { value, sizes } of lookUp(kind)[key]) {
      if (sizes.some((size) => hasRoom(size, set.template.demands))) memo(byValue, value, () => []).push(kind);
    }
  }
  return byValue;
}

/**
 * Standing nodes of one kind share a platform. What a pool could add may be of several, if no selector tells them
 * apart.
 */
function platformsOf(
  { group, node, members, sizes }: NodeKind,
  { template }: PodSet,
  { simulation }: Analysis,
): Platforms {
  const offer =
    members.length > 0
      ? undefined
      : simulation.scaleUp.catalog.of(group, template).find(({ sample }) => sample === node);
  const machines =
    offer?.machines.map(({ labels, allocatable }) => ({
      labels: { ...labels, ...group.recipe!.labels, ...offer.chosenLabels },
      allocatable,
    })) ?? sizes.map((allocatable) => ({ labels: node.labels, allocatable }));
  return Object.fromEntries(
    PLATFORM_LABELS.map((key) => [
      key,
      [...groupBy(machines, ({ labels }) => own(labels, key))].flatMap(([value, alike]) =>
        value === undefined ? [] : [{ value, sizes: alike.map(({ allocatable }) => allocatable) }],
      ),
    ]),
  );
}
