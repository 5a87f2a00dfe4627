import { TEMPLATE_TAG_PREFIX } from '../../input/cluster/auto-scaling-group';
import { unlessEmpty } from '../../kube/collections';
import { own } from '../../kube/labels';
import { podSelectsNode } from '../../kube/selectors';
import { dynamicResources } from '../../scheduler/filters/dynamic-resources';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { MachineType, NodeGroup } from '../../scheduler/node-group';
import { PodFit } from '../../scheduler/pod-fit';
import { PodInfo, PodTemplate } from '../../scheduler/pod-info';
import { Refusal } from '../autoscaler';
import { Launcher } from '../launcher';
import { Offer } from '../offers';

/** A group of several machines is judged by its first. */
export function templateMachineIn({ group, machines }: Offer): MachineType | undefined {
  const [first] = group.recipe!.machines;
  return machines.includes(first) ? first : undefined;
}

/** A pool that the cloud does not deal over zones has a group, and so a template, for each. */
export function isTemplate(offer: Offer): boolean {
  const { group, sample } = offer;
  return templateMachineIn(offer) !== undefined && (!picksZone(group) || templateZonesOf(group).includes(sample.zone!));
}

export function picksZone({ recipe }: NodeGroup): boolean {
  return Boolean(recipe!.template?.cloudPicksZone) && recipe!.zones.length > 1;
}

/** Each pass copies whichever of the group's ready nodes comes first. With none, the template is in its first zone. */
function templateZonesOf({ recipe, nodes }: NodeGroup): readonly string[] {
  const { zones } = recipe!;
  const hasReadyNode = (zone: string) => {
    for (const node of nodes) if (node.zone === zone && node.health === 'ready') return true;
    return false;
  };
  return unlessEmpty(zones.filter(hasReadyNode)) ?? zones.slice(0, 1);
}

/** What the pod needs that an empty group's nodes would have, and that its template does not show. */
export function hiddenFrom({ spec, demands }: PodTemplate, { group, sample }: Offer): Refusal | undefined {
  if (group.nodes.size > 0) return undefined;
  const { hiddenLabels = [], hiddenResources = [] } = group.recipe!.template ?? {};
  const without = (keys: readonly string[]) => ({
    name: sample.name,
    labels: Object.fromEntries(Object.entries(sample.labels).filter(([key]) => !keys.includes(key))),
  });
  const hardKeys = (spec.topologySpreadConstraints ?? [])
    .filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule')
    .map(({ topologyKey }) => topologyKey);
  const label = podSelectsNode(spec, without(hiddenLabels))
    ? hiddenLabels.find((key) => hardKeys.includes(key))
    : (hiddenLabels.find((key) => !podSelectsNode(spec, without([key]))) ?? hiddenLabels[0]);
  const resource = demands.find(({ name }) => hiddenResources.includes(name))?.name;
  const tag = label ? `label/${label}` : resource && `resources/${resource}`;
  const what = label ? `label ${label}=${own(sample.labels, label)}` : resource;
  return tag
    ? {
        reason: `while the group is empty, Cluster Autoscaler does not know of its ${what}. Tag the group ${TEMPLATE_TAG_PREFIX}${tag}, or keep one node`,
      }
    : undefined;
}

/** Why the pod does not fit the node that Cluster Autoscaler expects, where that is not the offered one. */
export function misfitOnTemplate(pod: PodInfo, offer: Offer, launcher: Launcher): Refusal | undefined {
  const { cluster } = launcher;
  const { group } = offer;
  if (!picksZone(group) && group.recipe!.machines.length === 1) return undefined;
  const templates = launcher.catalog
    .of(group, pod.template)
    .filter((each) => isTemplate(each) && (picksZone(group) || each.sample.zone === offer.sample.zone));
  const failures = templates.map((template) =>
    cluster.journal.tentatively(() => {
      const node = launcher.launch(template, templateMachineIn(template)!);
      const failure = new PodFit(pod, cluster).firstFailure(node);
      return failure && { filter: failure.filter, detail: failure.rejection.detail() };
    }),
  );
  if (failures.includes(undefined)) return undefined;
  const { filter, detail } = failures[0]!;
  const isOfMachine =
    [nodeResourcesFit.name, dynamicResources.name].includes(filter) || !picksZone(group) || !templateMachineIn(offer);
  const reason = isOfMachine
    ? `Cluster Autoscaler judges the group by its first machine (${detail}). Give each kind of machine a group of its own`
    : `Cluster Autoscaler cannot pick the zone, and judges the group by a node in ${templateZonesOf(group).join(' or ')} (${detail}). Give each zone a group of its own, or keep a node in each`;
  return { reason };
}
