import { readGroupMachines } from './machines';
import { applyPlatform, PLATFORMS } from '../../../catalog';
import { EKSCTL_POOL_LABEL } from '../../../catalog/platforms';
import { unlessEmpty } from '../../../kube/collections';
import { OS_LABEL, REGION_LABEL } from '../../../kube/labels';
import { labelValueProblem } from '../../../kube/names';
import { parseTaint } from '../../../kube/parse-taint';
import { NodeTaint } from '../../../kube/types';
import { modelledVersion } from '../../../kube/version';
import { templateOfAutoScalingGroup } from '../auto-scaling-group';
import { Declaration, PoolReader } from '../declaration';
import { GroupTemplate } from '../description';
import { autoModePools, BUILT_IN_POOLS } from '../eks/auto-mode';
import { doubtsAbout, kubeletChangesIn } from '../eks/bootstrap';
import { readFargateSelectors } from '../eks/fargate';
import { enablesPrefixDelegation } from '../eks/pod-limit';
import { Field } from '../field';
import { undescribedPool } from '../stand-ins';

const DEFAULT_NODES = 2;

interface Config {
  readonly index: number;
  readonly name?: string;
  readonly region?: string;
  readonly zones: readonly string[];
  /** By each subnet's key and by its id. */
  readonly subnetZones: ReadonlyMap<unknown, string>;
  readonly hasPrefixes: boolean;
}

export function readClusterConfig(object: Field, index: number): Declaration {
  const subnetZones = readSubnetZones(object.at('vpc', 'subnets'));
  const config: Config = {
    index,
    name: object.at('metadata', 'name').optional?.string(),
    region: object.at('metadata', 'region').optional?.name(),
    zones: [...new Set([...object.at('availabilityZones').names(), ...subnetZones.values()])],
    subnetZones,
    hasPrefixes: hasPrefixes(object),
  };
  const autoMode = object.at('autoModeConfig');
  const builtIn = autoMode.at('nodePools').optional ?? new Field(BUILT_IN_POOLS);
  return {
    name: config.name,
    kubernetesVersion: modelledVersion(object.at('metadata', 'version').value),
    platform: 'eks',
    zones: config.zones,
    fargate: object
      .at('fargateProfiles')
      .items()
      .flatMap((profile) => readFargateSelectors(profile.at('selectors'))),
    pools: [
      ...object
        .at('managedNodeGroups')
        .items()
        .map((group) => groupReader(group, true, config)),
      ...object
        .at('nodeGroups')
        .items()
        .map((group) => groupReader(group, false, config)),
      ...(autoMode.at('enabled').optional?.boolean() ? autoModePools(builtIn, config.region, index) : []),
      ...(object.at('remoteNetworkConfig').optional
        ? [undescribedPool('hybrid', 'its nodes join from outside, and eksctl does not describe them', index)]
        : []),
    ],
  };
}

/** An IPv6 cluster always delegates prefixes. */
function hasPrefixes(config: Field): boolean {
  return (
    config.at('kubernetesNetworkConfig', 'ipFamily').optional?.string().toLowerCase() === 'ipv6' ||
    config
      .at('addons')
      .items()
      .some((addon) => enablesPrefixDelegation(`${addon.at('configurationValues').value}`))
  );
}

function readSubnetZones(subnets: Field): Map<unknown, string> {
  return new Map(
    ['private', 'public']
      .flatMap((reach) => subnets.at(reach).entries())
      .flatMap(([key, subnet]) => {
        const zone = subnet.at('az').optional?.name() ?? (PLATFORMS.eks.zonePattern!.test(key) ? key : undefined);
        return zone === undefined
          ? []
          : [
              [key, zone],
              [subnet.at('id').value, zone],
            ];
      }),
  );
}

function groupReader(group: Field, managed: boolean, config: Config): PoolReader {
  return (clusterZones) => {
    const name = group.at('name').name();
    const ofSubnets = group
      .at('subnets')
      .items()
      .flatMap((subnet) => config.subnetZones.get(subnet.string()) ?? []);
    const zones = [
      group.at('availabilityZones').names(),
      group.at('localZones').names(),
      [...new Set(ofSubnets)],
      config.zones,
    ].find((list) => list.length > 0);
    const zoning = zones ? { zones, assumptions: [] } : clusterZones(config.region);
    const changes = kubeletChangesIn(startUpTextOf(group));
    const doubts = doubtsAbout(changes, 'its start-up configuration');
    const { machines, assumptions, undescribed } = readGroupMachines(group, {
      managed,
      hasPrefixes: config.hasPrefixes,
      maxPods: changes.maxPods,
    });
    const pool = {
      name,
      selector: { [managed ? PLATFORMS.eks.poolLabels[0] : EKSCTL_POOL_LABEL]: name },
      labels: {
        [EKSCTL_POOL_LABEL]: name,
        ...(config.name !== undefined &&
          !labelValueProblem(config.name) && { 'alpha.eksctl.io/cluster-name': config.name }),
        ...(config.region !== undefined && { [REGION_LABEL]: config.region }),
        [OS_LABEL]: group.at('amiFamily').optional?.string().startsWith('Windows') ? 'windows' : 'linux',
        ...group.at('labels').labels(),
      },
      taints: readTaints(group.at('taints')),
      zones: zoning.zones,
      machines,
      ...readSize(group, managed),
      groupTemplate: readTemplate(group, managed),
      undescribed: unlessEmpty([...doubts.undescribed, ...undescribed]),
      assumptions: [...assumptions, ...doubts.assumptions, ...zoning.assumptions],
      source: { index: config.index, maxNodesPath: group.at('maxSize').path },
    };
    return managed ? applyPlatform('eks', pool, { spot: group.at('spot').optional?.boolean() }) : pool;
  };
}

function readTemplate(group: Field, managed: boolean): GroupTemplate {
  const keysOf = (name: string) =>
    group
      .at(name)
      .entries()
      .map(([key]) => key);
  const showsLabels = managed || group.at('propagateASGTags').optional?.boolean();
  return templateOfAutoScalingGroup({
    labelKeys: showsLabels ? [] : [EKSCTL_POOL_LABEL, ...keysOf('labels')],
    tagKeys: keysOf('tags'),
  });
}

/** All that may change how its kubelet starts. */
function startUpTextOf(group: Field): string {
  const settings = [group.at('kubeletExtraConfig'), group.at('bottlerocket', 'settings', 'kubernetes')];
  const scripts = [...group.at('preBootstrapCommands').items(), group.at('overrideBootstrapCommand')];
  const text = [
    ...settings.flatMap((each) =>
      each.entries().map(([key, { value }]) => `${key}: ${typeof value === 'number' ? value : '…'}`),
    ),
    ...scripts.map((script) => script.optional?.string() ?? ''),
  ].join('\n');
  // eksctl's own variables hold the group's labels and taints, which are read.
  return text.replace(/--[a-z-]+=["']?\$\{?NODE_(LABELS|TAINTS)\}?(?!,)/g, '');
}

/** A list, or the older map from key to `value:Effect`. */
function readTaints(taints: Field): NodeTaint[] {
  if (Array.isArray(taints.value)) return taints.taints();
  return taints
    .entries()
    .map(([key, rest]) =>
      rest.blame(() => parseTaint(`${key}${rest.string().includes(':') ? '=' : ':'}${rest.string()}`)),
    );
}

/** With eksctl's defaults. */
function readSize(group: Field, managed: boolean): { minNodes: number; desiredNodes?: number; maxNodes: number } {
  const desired = group.at('desiredCapacity').optional?.nodeCount();
  const minNodes = group.at('minSize').optional?.nodeCount() ?? desired ?? DEFAULT_NODES;
  const maxNodes = group.at('maxSize').optional?.count() ?? Math.max(desired ?? minNodes, managed ? 1 : 0);
  if (maxNodes < minNodes) {
    group
      .at(group.at('maxSize').optional ? 'maxSize' : 'desiredCapacity')
      .mustBe(`at least the group's minimum, ${minNodes}`);
  }
  return { minNodes, desiredNodes: desired !== undefined && desired > minNodes ? desired : undefined, maxNodes };
}
