import { checkSelector, Declared, defaultSelector, PoolFacts } from './pool';
import { NodeAutoscaler, NodePoolProps, PoolLimits } from './pool-props';
import {
  applyPlatform,
  CAPACITY_TYPE_LABEL,
  findMachineType,
  isMarkedSpot,
  PlatformName,
  PLATFORMS,
} from '../../catalog';
import { PoolDescription } from '../../input/cluster/description';
import {
  ARCH_LABEL,
  CONTROL_PLANE_LABEL,
  HOSTNAME_LABEL,
  INSTANCE_TYPE_LABEL,
  OS_LABEL,
  own,
  ZONE_LABEL,
} from '../../kube/labels';
import { dnsSubdomainProblem } from '../../kube/names';
import { amountOf, toQuantity } from '../../kube/quantity';
import { Labels, ResourceList } from '../../kube/types';
import { withLabelledFacts } from '../gpus';
import { MachineChoice } from '../machine';
import { OperatingSystem } from '../machine-props';
import {
  checkCount,
  checkKnown,
  checkLabels,
  checkList,
  checkName,
  checkNotEmpty,
  checkText,
  Place,
  refuse,
  show,
} from '../props';
import { bytesOf, checkResources, milliCpuOf } from '../quantities';
import { checkNodeTaints } from '../taint';

interface ClusterOutline {
  readonly zones: readonly string[];
  readonly platform?: PlatformName;
}

/** Checks a pool's props, and works out the nodes that they stand for. */
export function describePool(place: Place, name: string, props: NodePoolProps, cluster: ClusterOutline): PoolFacts {
  checkName(place, 'name', name);
  const given = checkMachines(place, props, cluster.platform);
  const selector = checkSelector(place, props.selector ?? defaultSelector(name));
  const labels = ownLabels(place, selector, props, given);
  const machines = given.map((machine) => ({
    ...machine,
    gpus: machine.gpus.map((offer) => withLabelledFacts(offer, labels)),
  }));
  const declared: Declared = {
    labels,
    taints: checkNodeTaints(place, props.taints),
    spot: props.spot,
    onDemand: props.onDemand,
    system: props.system,
    controlPlane: Object.hasOwn(labels, CONTROL_PLANE_LABEL),
  };
  const description: PoolDescription = {
    name,
    selector,
    labels: {
      ...labels,
      [OS_LABEL]: checkKnown(
        place,
        'os',
        props.os ?? own(labels, OS_LABEL) ?? OperatingSystem.LINUX,
        Object.values(OperatingSystem),
      ),
    },
    taints: declared.taints,
    zones: [...new Set(checkList(place, 'zones', props.zones ?? cluster.zones))].map((zone) =>
      checkKnown(place, 'zone', zone, cluster.zones),
    ),
    machines: machines.map((machine) => machine.description),
    ...sizeOf(place, props, machines[0]),
    weight: props.weight === undefined ? undefined : checkCount(place, 'weight', props.weight, 1, 100),
    ...growthOf(place, props, labels),
  };
  const marked = cluster.platform ? applyPlatform(cluster.platform, description, declared) : description;
  const isUnmarkedSpot = props.spot && !props.onDemand && !isMarkedSpot(marked.labels);
  return {
    description: isUnmarkedSpot ? { ...marked, spot: true } : marked,
    machines,
    declared,
  };
}

export function checkMachines(
  place: Place,
  { machine }: NodePoolProps,
  platform?: PlatformName,
): readonly MachineChoice[] {
  if (!machine?._choices) {
    refuse(place, `machine must come from Machine.sized, Machine.named or Machine.anyOf, not ${show(machine)}`);
  }
  const cloud = platform && PLATFORMS[platform].cloud;
  const foreign = machine._choices.find(
    ({ description: { name } }) => cloud && name !== undefined && findMachineType(name)?.cloud !== cloud,
  );
  if (foreign) {
    refuse(place, `machine ${foreign.description.name} is of another cloud than the cluster's platform, ${platform}`);
  }
  return machine._choices;
}

function ownLabels(place: Place, selector: Labels, props: NodePoolProps, machines: readonly MachineChoice[]): Labels {
  const given = checkLabels(place, 'labels', props.labels);
  const labels = { ...given, ...selector };
  const mustAgree = (key: string, written: Labels, value: string | undefined, source: string): void => {
    const label = own(written, key);
    if (label !== undefined && value !== undefined && label !== value) {
      refuse(place, `label ${key}=${label} contradicts ${source}, which gives ${value}`);
    }
  };
  for (const [key, value] of Object.entries(selector)) mustAgree(key, given, value, 'the selector');
  mustAgree(OS_LABEL, labels, props.os, 'os');
  for (const { description } of machines) {
    for (const key of [ARCH_LABEL, INSTANCE_TYPE_LABEL]) {
      mustAgree(key, labels, own(description.labels, key), 'the machine');
    }
  }
  if (Object.hasOwn(labels, ZONE_LABEL)) {
    refuse(place, `label ${ZONE_LABEL} comes from its zones: give the zone there instead`);
  }
  if (Object.hasOwn(labels, HOSTNAME_LABEL) && props.nodeNames?.length !== 1) {
    refuse(place, `label ${HOSTNAME_LABEL} differs from node to node: use nodeNames, or a SingleNode`);
  }
  return labels;
}

function sizeOf(
  place: Place,
  props: NodePoolProps,
  standing: MachineChoice,
): Pick<PoolDescription, 'minNodes' | 'maxNodes' | 'limits' | 'nodeNames'> {
  const nodeNames = props.nodeNames && checkNodeNames(place, props.nodeNames);
  const minNodes = checkCount(place, 'minNodes', props.minNodes ?? nodeNames?.length ?? 1);
  if (nodeNames && nodeNames.length !== minNodes) {
    refuse(place, `minNodes is ${minNodes}, but nodeNames lists ${nodeNames.length}. Leave minNodes out`);
  }
  if (props.unbounded && (props.maxNodes !== undefined || props.limits)) {
    refuse(place, 'an unbounded pool takes neither maxNodes nor limits');
  }
  const limits = props.limits && checkLimits(place, props.limits);
  const defaultMax = props.unbounded || limits ? Infinity : minNodes;
  const maxNodes = props.maxNodes === undefined ? defaultMax : checkCount(place, 'maxNodes', props.maxNodes);
  if (minNodes > maxNodes) refuse(place, `minNodes (${minNodes}) must be at most maxNodes (${maxNodes})`);
  for (const [resource, limit] of Object.entries(limits ?? {})) {
    const total = minNodes * amountOf(resource, own(standing.description.capacity, resource));
    if (total > amountOf(resource, limit)) {
      refuse(
        place,
        `minNodes (${minNodes}) come to ${toQuantity(resource, total)} ${resource}, above the limit of ${limit}`,
      );
    }
  }
  return { minNodes, maxNodes, limits, nodeNames };
}

function growthOf(
  place: Place,
  { spot, onDemand = !spot, autoscaler: named }: NodePoolProps,
  labels: Labels,
): Pick<PoolDescription, 'autoscaler' | 'openLabels'> {
  const autoscaler = named && checkKnown(place, 'autoscaler', named, Object.values(NodeAutoscaler));
  if (!spot && !onDemand) refuse(place, 'with onDemand: false it has no machines. Set spot: true');
  if (!spot || !onDemand) return autoscaler ? { autoscaler } : {};
  if (autoscaler === NodeAutoscaler.CLUSTER_AUTOSCALER) {
    refuse(place, 'a node group is either spot or on-demand. Declare a pool for each');
  }
  if (Object.hasOwn(labels, CAPACITY_TYPE_LABEL)) {
    refuse(place, `label ${CAPACITY_TYPE_LABEL} differs from node to node, since it is both spot and on-demand`);
  }
  return {
    autoscaler: NodeAutoscaler.KARPENTER,
    openLabels: [{ key: CAPACITY_TYPE_LABEL, operator: 'In', values: ['on-demand', 'spot'] }],
  };
}

function checkNodeNames(place: Place, names: readonly string[]): string[] {
  return checkNotEmpty(place, 'nodeNames', names).map((name, index) => {
    if (names.indexOf(name) !== index) refuse(place, `nodeNames lists ${show(name)} twice`);
    return checkText(place, 'node name', checkName(place, 'node name', name), dnsSubdomainProblem);
  });
}

function checkLimits(place: Place, { cpu, memory, resources }: PoolLimits): ResourceList {
  const limits = {
    ...(cpu !== undefined && { cpu: toQuantity('cpu', milliCpuOf(place, 'limits.cpu', cpu)) }),
    ...(memory !== undefined && { memory: toQuantity('memory', bytesOf(place, 'limits.memory', memory)) }),
    ...checkResources(place, 'limits.resources', resources, ['cpu', 'memory']),
  };
  return Object.keys(limits).length > 0
    ? limits
    : refuse(place, 'limits must limit something. For a pool with no bound, set unbounded: true');
}
