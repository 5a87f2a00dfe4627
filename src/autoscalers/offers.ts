import { madeUpLabels } from './karpenter/misreadings';
import { groupBy, memo, sortedBy } from '../kube/collections';
import { currentLabelFor, HOSTNAME_LABEL, own, registeredLabels, ZONE_LABEL } from '../kube/labels';
import { allPodTerms } from '../kube/pod-terms';
import { enforcedNodeAffinity, requiredNodeAffinity, requirementsOn } from '../kube/selectors';
import { Labels, NodeSelectorTerm, PodSpec, Requirement } from '../kube/types';
import { contains, integerNextTo, intersection, ValueSet, valuesMeeting } from '../kube/value-set';
import { MOST_VALUES_KEPT_OPEN } from '../limits';
import { ClusterState } from '../scheduler/cluster-state';
import { NodeClasses, nodeRequirements } from '../scheduler/node-classes';
import { MachineType, NodeGroup, NodeRecipe, sizeOf } from '../scheduler/node-group';
import { NodeInfo } from '../scheduler/node-info';
import { PodTemplate } from '../scheduler/pod-info';
import { nodePreferences } from '../scheduler/scores/node-affinity';

/** A kind of node that a pool could add. */
export interface Offer {
  readonly group: NodeGroup;
  /** The zone and the open labels. */
  readonly chosenLabels: Labels;
  /** Machines that no selector tells apart, smallest first. */
  readonly machines: readonly MachineType[];
  /** Such a node, outside the cluster, to try selectors and tolerations on. */
  readonly sample: NodeInfo;
}

/** No node has this name, since it is not a legal one. */
export const SAMPLE_NAME = '<new node>';

/** Stands for every pod that asks about none of a pool's open labels. */
const INDIFFERENT: PodSpec = { containers: [] };

/** By an offer's chosen labels and then a machine's. Copying these is much quicker than merging them again. */
const sampleLabels = new WeakMap<Labels, Map<Labels, Labels>>();

export function nodeFrom(
  cluster: ClusterState,
  { group, chosenLabels }: Pick<Offer, 'group' | 'chosenLabels'>,
  machine: MachineType,
  name: string,
): NodeInfo {
  const { labels: ofPool, zoneLabels, taints } = group.recipe!;
  const byMachine = memo(sampleLabels, chosenLabels, () => new Map<Labels, Labels>());
  const ofSample = memo(byMachine, machine.labels, () => {
    const ofZone = zoneLabels?.get(chosenLabels[ZONE_LABEL]);
    return registeredLabels(SAMPLE_NAME, { ...machine.labels, ...ofPool, ...ofZone, ...chosenLabels });
  });
  const labels = ofSample[HOSTNAME_LABEL] === SAMPLE_NAME ? { ...ofSample, [HOSTNAME_LABEL]: name } : ofSample;
  return cluster.makeNode({ name, labels, taints, unschedulable: false }, group, machine.allocatable, machine.capacity);
}

/** Lists what the pools could launch for a pod. */
export class OfferCatalog {
  private readonly families = new Map<NodeGroup, MachineType[][]>();
  private readonly offers = new Map<NodeGroup, Map<string, Offer[]>>();
  private readonly bySpec = new Map<NodeGroup, WeakMap<PodSpec, Offer[]>>();
  private readonly forAnyPod = new Map<NodeGroup, Offer[]>();
  private interests?: Interests;

  /** @param specs Every spec that may ask for a node. */
  constructor(
    private readonly cluster: ClusterState,
    private readonly specs: ReadonlySet<PodSpec>,
  ) {}

  /**
   * Every kind of node in the pool, with open labels set to suit the pod where they can. The pod may fit none of them.
   */
  public of(group: NodeGroup, { spec }: Pick<PodTemplate, 'spec'>): readonly Offer[] {
    const { recipe } = group;
    if (!recipe) return [];
    if (recipe.openLabels.length === 0 && recipe.autoscaler !== 'karpenter') return this.usual(group);
    const known = memo(this.bySpec, group, () => new WeakMap<PodSpec, Offer[]>());
    return memo(known, spec, () => {
      const asked = keysAskedBy(spec);
      const isParticular =
        recipe.openLabels.some(({ key }) => asked.includes(key)) || madeUpChoices(recipe, spec).length > 0;
      return isParticular ? this.list(group, spec) : this.usual(group);
    });
  }

  private usual(group: NodeGroup): Offer[] {
    return this.forAnyPod.get(group) ?? memo(this.forAnyPod, group, () => this.list(group, INDIFFERENT));
  }

  private list(group: NodeGroup, spec: PodSpec): Offer[] {
    const recipe = group.recipe!;
    // Karpenter chooses a node for several pods, and by what they prefer too.
    const shared = recipe.autoscaler === 'karpenter' ? (this.interests ??= interestsOf(this.specs)) : undefined;
    const choices = [
      ...labelChoices(recipe, shared ? withPreferencesAsTerms(spec) : spec, shared?.keys),
      ...madeUpChoices(recipe, spec),
    ];
    const families = memo(this.families, group, () => familiesOf(recipe, shared ?? this.cluster.classes));
    return memo(
      memo(this.offers, group, () => new Map<string, Offer[]>()),
      JSON.stringify(choices),
      () =>
        combinations([...choices, [ZONE_LABEL, recipe.zones.length > 0 ? recipe.zones : [undefined]]]).flatMap(
          (chosenLabels) =>
            families.map((machines) => ({
              group,
              chosenLabels,
              machines,
              sample: nodeFrom(this.cluster, { group, chosenLabels }, machines[0], SAMPLE_NAME),
            })),
        ),
    );
  }
}

/** What tells nodes apart for some pod. */
interface Interests {
  readonly keys: ReadonlySet<string>;
  visibleLabels(labels: Labels): string;
}

/** The pool's machines, in groups that no pod tells apart. */
function familiesOf({ machines }: NodeRecipe, interests: Interests): MachineType[][] {
  // A pool may have a thousand machines with dozens of labels each, and pods ask about few of those.
  const keys = new Set([...interests.keys].flatMap((key) => [key, currentLabelFor(key)]));
  const familyOf = ({ labels }: MachineType) => {
    const asked: Record<string, string> = {};
    for (const key in labels) if (keys.has(key)) asked[key] = labels[key];
    return interests.visibleLabels(registeredLabels(SAMPLE_NAME, asked));
  };
  return [...groupBy(sortedBy(machines, sizeOf), familyOf).values()];
}

/** Karpenter goes by preferences and by domains too. */
function interestsOf(specs: ReadonlySet<PodSpec>): Interests {
  const all = [...specs];
  const classes = new NodeClasses(all.map(withPreferencesAsTerms));
  const topologyKeys = new Set<string>();
  for (const spec of all) allPodTerms(spec).forEach(({ topologyKey }) => topologyKeys.add(topologyKey));
  return {
    keys: new Set([...classes.keys, ...topologyKeys]),
    visibleLabels: (labels) =>
      [classes.visibleLabels(labels), ...Array.from(topologyKeys, (key) => own(labels, key))].join(),
  };
}

function keysAskedBy(spec: PodSpec): string[] {
  return nodeRequirements(withPreferencesAsTerms(spec))
    .map(({ key }) => key)
    .concat(allPodTerms(spec).map(({ topologyKey }) => topologyKey));
}

/** A spec that asks about the same labels, with each preference as one more alternative. */
function withPreferencesAsTerms(spec: PodSpec): PodSpec {
  const preferred = nodePreferences(spec)?.flatMap(({ preference }) => preference ?? []);
  if (!preferred) return spec;
  const nodeSelectorTerms = [...(requiredNodeAffinity(spec)?.nodeSelectorTerms ?? []), ...preferred];
  const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
  return { ...spec, affinity: { ...spec.affinity, nodeAffinity } };
}

type Choice = readonly [key: string, values: readonly (string | undefined)[]];

/** The value of an open label that no requirement gives one. */
const ARBITRARY_VALUE = 'any';

/**
 * For each open label, the values that a new node could get: one if the pod does not care. Undefined leaves it off.
 * @param askedByOthers Keys that stay open all the same, if they have few values.
 */
function labelChoices({ openLabels }: NodeRecipe, spec: PodSpec, askedByOthers?: ReadonlySet<string>): Choice[] {
  const ofSpec = nodeRequirements(spec);
  return [...groupBy(openLabels, ({ key }) => key)].map(([key, ofPool]) => {
    const allowed = valuesMeeting(ofPool);
    const ofPod = ofSpec.filter((requirement) => requirement.key === key);
    const alternatives = ofPod.length === 0 ? [] : alternativesOn(key, spec);
    const values = [
      ...new Set([
        ...[[], ...alternatives].flatMap((wanted) => valuesIn(intersection(allowed, valuesMeeting(wanted)))),
        ...[undefined].filter((value) => contains(allowed, value)),
      ]),
    ];
    const cares =
      ofPod.length > 0 ||
      allPodTerms(spec).some(({ topologyKey }) => topologyKey === key) ||
      (askedByOthers?.has(key) && !allowed.complement && values.length <= MOST_VALUES_KEPT_OPEN);
    return [key, cares ? values : values.slice(0, 1)];
  });
}

function madeUpChoices(recipe: NodeRecipe, spec: PodSpec): Choice[] {
  if (recipe.autoscaler !== 'karpenter' || !spec.affinity) return [];
  return Array.from(
    groupBy(madeUpLabels(recipe, spec), ({ key }) => key),
    ([key, terms]) => [key, [undefined, ...new Set(terms.flatMap(({ values }) => valuesIn(values)))]],
  );
}

/** For each of a pod's node selector terms, with each of its scheduler's, all that it then requires of one label. */
function alternativesOn(key: string, spec: PodSpec): Requirement[][] {
  const ofPod = [...requirementsOn(key, { ...spec, affinity: undefined }), ...requirementsOn(key, spec)];
  const ofScheduler = [{}, ...(enforcedNodeAffinity(spec)?.nodeSelectorTerms ?? [])].map(
    ({ matchExpressions = [] }: NodeSelectorTerm) => matchExpressions.filter((requirement) => requirement.key === key),
  );
  return ofPod.flatMap((wanted) => ofScheduler.map((added) => [...wanted, ...added]));
}

/** Those that the set lists, else the integers next to its bounds, else a value that it does not leave out. */
function valuesIn(set: ValueSet): readonly string[] {
  if (!set.complement) return [...set.values];
  if (set.above !== undefined || set.below !== undefined) {
    return (['above', 'below'] as const).flatMap((side) => integerNextTo(side, set) ?? []);
  }
  let value = ARBITRARY_VALUE;
  for (let number = 2; set.values.has(value); number++) value = `${ARBITRARY_VALUE}-${number}`;
  return [value];
}

function combinations(choices: readonly Choice[]): Labels[] {
  return choices.reduce<Labels[]>(
    (partial, [key, values]) =>
      partial.flatMap((labels) => values.map((value) => (value === undefined ? labels : { ...labels, [key]: value }))),
    [{}],
  );
}
