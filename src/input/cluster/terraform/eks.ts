import { PoolDraft } from './pool-draft';
import { blockOf, known, nameFromAddress, Resource, Resources, whyHidden } from './resources';
import { applyPlatform, MachineType, PLATFORMS } from '../../../catalog';
import { OS_LABEL } from '../../../kube/labels';
import { modelledVersion } from '../../../kube/version';
import { templateOfAutoScalingGroup } from '../auto-scaling-group';
import { Declaration, PoolReader } from '../declaration';
import { FargateSelector, MachineDescription } from '../description';
import { autoModePools } from '../eks/auto-mode';
import { doubtsAbout, KubeletChanges } from '../eks/bootstrap';
import { managedPodLimit } from '../eks/pod-limit';
import { Field } from '../field';
import { describeNamed } from '../named-machines';
import { AMPLE_DISK_GIB, largestStandIn, undescribedPool } from '../stand-ins';

const DEFAULT_TYPE = 't3.medium';
const WINDOWS_DISK_GIB = 50;

interface EksCluster {
  readonly index: number;
  readonly resources: Resources;
  readonly region?: string;
  readonly hasPrefixes: boolean;
}

export function readEks(resources: Resources, index: number): Declaration | undefined {
  const groups = resources.managed('aws_eks_node_group');
  const profiles = resources.managed('aws_eks_fargate_profile');
  const clusters = resources.managed('aws_eks_cluster');
  if (groups.length + profiles.length + clusters.length === 0) return undefined;
  const values = resources.cluster('aws_eks_cluster');
  const cluster: EksCluster = {
    index,
    resources,
    region: known(values.at('region'))?.name(),
    hasPrefixes:
      blockOf(values, 'kubernetes_network_config').at('ip_family').value === 'ipv6' ||
      resources.all('aws_eks_addon').some((addon) => addon.values.at('prefix_delegation').value === true),
  };
  const zones = [
    ...clusters.flatMap((each) => zonesOf(each, blockOf(each.values, 'vpc_config').at('subnet_ids'), resources) ?? []),
    ...groups.flatMap((group) => zonesOf(group, group.values.at('subnet_ids'), resources) ?? []),
  ];
  return {
    name: known(values.at('name'))?.string(),
    kubernetesVersion: modelledVersion(values.at('version').value),
    platform: 'eks',
    zones: zones.length > 0 ? zones : zonesOfSubnets(resources.all('aws_subnet')),
    fargate: profiles.flatMap(readFargateSelectors),
    pools: [
      ...groups.map((group) => groupReader(group, cluster)),
      ...builtInPools(blockOf(values, 'compute_config'), cluster),
      ...resources
        .managed('aws_autoscaling_group')
        .filter((group) => tagKeysOf(group).some((key) => key.startsWith('kubernetes.io/cluster/')))
        .map((group) =>
          undescribedPool(nameFromAddress(group), `${group.address} is a self-managed group, which is not read`, index),
        ),
    ],
  };
}

function builtInPools(compute: Field, { region, index }: EksCluster): PoolReader[] {
  if (!compute.at('enabled').value) return [];
  const names = compute.at('node_pools');
  const why = whyHidden(names);
  return why
    ? [undescribedPool('auto-mode', `compute_config.node_pools ${why}`, index)]
    : autoModePools(names, region, index);
}

/** A selector that is hidden is taken to select any pod, so that none is said not to fit on the nodes. */
function readFargateSelectors(profile: Resource): FargateSelector[] {
  const selectors = known(profile.values.at('selector'))?.items() ?? [new Field({})];
  return selectors.map((selector) => ({
    namespace: known(selector.at('namespace'))?.string() ?? '*',
    labels: known(selector.at('labels'))?.acceptedLabels(),
  }));
}

/** Undefined unless the zone of each of its subnets is known. */
function zonesOf(resource: Resource, ids: Field, resources: Resources): string[] | undefined {
  const byId = (id: Field) => resources.all('aws_subnet').find(({ values }) => values.at('id').value === id.value);
  const subnets = known(ids)?.items().map(byId) ?? resources.referredToBy(resource, 'aws_subnet');
  const isKnown = subnets.length > 0 && subnets.every((subnet) => known(subnet?.values.at('availability_zone')));
  return isKnown ? zonesOfSubnets(subnets.flatMap((subnet) => subnet ?? [])) : undefined;
}

function zonesOfSubnets(subnets: readonly Resource[]): string[] {
  return [...new Set(subnets.flatMap(({ values }) => known(values.at('availability_zone'))?.name() ?? []))].sort();
}

function groupReader(group: Resource, cluster: EksCluster): PoolReader {
  const { values } = group;
  return (clusterZones) => {
    const draft = new PoolDraft();
    const name = draft.name(group, values.at('node_group_name'), values.at('node_group_name_prefix'));
    const ownZones = zonesOf(group, values.at('subnet_ids'), cluster.resources);
    const zoning = ownZones ? { zones: ownZones, assumptions: [] } : clusterZones(cluster.region);
    draft.assume(
      ownZones || zoning.assumptions.length > 0
        ? zoning.assumptions
        : [`the zones of its subnets are not known, so they are assumed to be ${zoning.zones.join(', ')}`],
    );
    const isWindows = known(values.at('ami_type'))?.string().startsWith('WINDOWS') ?? false;
    const scaling = blockOf(values, 'scaling_config');
    const spot = draft.read(values.at('capacity_type'), 'it is assumed to be on-demand', 'machines')?.value === 'SPOT';
    const pool = {
      name,
      selector: { [PLATFORMS.eks.poolLabels[0]]: name },
      labels: { [OS_LABEL]: isWindows ? 'windows' : 'linux', ...draft.labels(values.at('labels')) },
      taints: draft.taints(values.at('taint')),
      zones: zoning.zones,
      machines: readMachines(group, isWindows, cluster, draft),
      ...draft.range(scaling.at('min_size'), scaling.at('desired_size'), scaling.at('max_size')),
      groupTemplate: templateOfAutoScalingGroup({ labelKeys: [], tagKeys: templateTagsOf(group, cluster.resources) }),
      source: { index: cluster.index, maxNodesPath: scaling.at('max_size').path },
    };
    return applyPlatform('eks', { ...pool, ...draft.doubts }, { spot });
  };
}

function readMachines(
  group: Resource,
  isWindows: boolean,
  { resources, hasPrefixes }: EksCluster,
  draft: PoolDraft,
): readonly MachineDescription[] {
  const { values } = group;
  const found = launchTemplateOf(group, resources);
  if (!found) {
    draft.assume(['its launch template is not in the input, so what that sets is assumed to be large enough']);
  }
  const template = found ?? new Field({ block_device_mappings: [{ ebs: [{ volume_size: AMPLE_DISK_GIB }] }] });
  const volumes = draft.read(template.at('block_device_mappings'), 'its disk is assumed to be the default');
  // Which volume holds pods' data depends on the image. The largest fails no pod that fits.
  const sizes = (volumes?.items() ?? []).map((each) => draft.diskGiB(blockOf(each, 'ebs').at('volume_size')) ?? 0);
  // EKS takes no disk_size beside a launch template.
  const ownSize = template.optional ? undefined : draft.diskGiB(values.at('disk_size'));
  const diskGiB = Math.max(0, ...sizes) || (ownSize ?? (isWindows ? WINDOWS_DISK_GIB : undefined));

  const userData = draft.read(template.at('user_data'), "it is assumed to leave the kubelet's settings alone");
  const changes = (userData?.value ?? {}) as KubeletChanges;
  const { assumptions, undescribed } = doubtsAbout(changes, 'the user data of its launch template');
  draft.assume(assumptions, ...undescribed);

  const names = instanceTypesOf(values.at('instance_types'), found?.at('instance_type'), draft);
  if (!names) return [largestStandIn(known(values.at('ami_type'))?.string().includes('ARM') ? 'arm64' : 'amd64')];
  const settingsOf = (type: MachineType) => ({
    diskGiB,
    maxPods: changes.maxPods ?? managedPodLimit(type, hasPrefixes),
  });
  const described = describeNamed(names, 'aws', settingsOf);
  draft.assume(described.assumptions);
  return described.machines;
}

/** Undefined if they are hidden, or in a launch template that is not in the input. */
function instanceTypesOf(listed: Field, ofTemplate: Field | undefined, draft: PoolDraft): string[] | undefined {
  const names = known(listed)?.names() ?? [];
  if (names.length > 0) return names;
  if (!ofTemplate) {
    draft.assume([], 'machines');
    return undefined;
  }
  if (known(ofTemplate)) return [ofTemplate.name()];
  const hidden = [listed, ofTemplate].find(whyHidden);
  if (!hidden) return [DEFAULT_TYPE];
  draft.read(hidden, 'its machine is assumed to be large enough', 'machines');
  return undefined;
}

/** Empty if it has none, and undefined if it has one that is not in the input. */
function launchTemplateOf(group: Resource, resources: Resources): Field | undefined {
  const written = group.values.at('launch_template');
  const link = blockOf(group.values, 'launch_template');
  if (!link.optional && !whyHidden(written)) return new Field(undefined);
  const keys = ['id', 'name'].filter((key) => known(link.at(key)));
  const template =
    keys.length > 0
      ? resources
          .all('aws_launch_template')
          .find(({ values }) => keys.some((key) => values.at(key).value === link.at(key).value))
      : resources.likelyPartnerOf(group, 'aws_launch_template');
  return template?.values;
}

/** A node group's own tags do not reach its Auto Scaling group. A tag for a group that has no name yet may be for any. */
function templateTagsOf(group: Resource, resources: Resources): string[] {
  const name = blockOf(blockOf(group.values, 'resources'), 'autoscaling_groups').at('name').value;
  return resources
    .managed('aws_autoscaling_group_tag')
    .filter(({ values }) => [name, undefined].includes(known(values.at('autoscaling_group_name'))?.value))
    .flatMap(tagKeysOf);
}

function tagKeysOf({ values }: Resource): string[] {
  return (known(values.at('tag'))?.items() ?? []).flatMap((tag) => known(tag.at('key'))?.string() ?? []);
}
