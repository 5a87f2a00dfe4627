import { ClusterDescription, PoolDescription } from './description';
import { poolFinder } from './dump/membership';
import { DumpedNode, platformOf } from './dump/node';
import { fixedPools, providerPools } from './dump/pools';
import { autoProvisionedPool, isAutopilotNode } from './gke/auto-provisioning';
import { attempt, ClusterProblem, Declared, readDeclarations, readNodes } from './sources';
import { assumeZones, Zoning } from './zones';
import { PLATFORMS, systemPodId } from '../../catalog';
import { groupBy, unlessEmpty } from '../../kube/collections';
import { formatLabels, own, ZONE_LABEL } from '../../kube/labels';
import { withDistinctNames } from '../../kube/names';
import { OLDEST_MINOR } from '../../kube/releases';
import { newestKubeletMinor } from '../../kube/version';

export interface ClusterReading {
  readonly cluster: ClusterDescription;
  /** Each leaves out the pool, or the object, that has it. */
  readonly problems: ClusterProblem[];
}

/**
 * The cluster that these objects describe: cluster files, Terraform, eksctl configs, ComputeClasses, Karpenter NodePools,
 * and Nodes with a provider's pool label.
 * Where several name one pool, they win in that order. Other Nodes get no pool, and a Node's own
 * faults are left to whoever reads it.
 */
export function readCluster(objects: readonly unknown[]): ClusterReading {
  return readAround(readNodes(objects, []), objects, []);
}

/**
 * Like `readCluster`, for a description that has to stand without the Nodes: it keeps their version, and those in no
 * pool as pools that cannot grow.
 */
export function readWholeCluster(objects: readonly unknown[]): ClusterReading {
  const problems: ClusterProblem[] = [];
  const nodes = readNodes(objects, problems);
  const { cluster } = readAround(nodes, objects, problems);
  const poolOf = poolFinder(cluster.pools);
  const pools = withDistinctNames([
    ...cluster.pools,
    ...fixedPools(
      nodes.filter((node) => !poolOf(node)),
      nodes,
    ),
  ]);
  return { cluster: { ...cluster, kubernetesVersion: cluster.kubernetesVersion ?? versionOf(nodes), pools }, problems };
}

function readAround(
  nodes: readonly DumpedNode[],
  objects: readonly unknown[],
  problems: ClusterProblem[],
): ClusterReading {
  const declarations = readDeclarations(objects, problems);
  const nodeZones = nodes.flatMap(({ labels }) => own(labels, ZONE_LABEL) || []).sort();
  const knownZones = distinct([...declarations.flatMap(({ zones }) => zones), ...nodeZones]);
  const assumed = new Map<string | undefined, Zoning>();
  const declared = declaredPools(declarations, problems, (region) => {
    if (knownZones.length > 0) return { zones: knownZones, assumptions: [] };
    if (!assumed.has(region)) assumed.set(region, assumeZones(objects, region));
    return assumed.get(region)!;
  });
  const poolOf = poolFinder(declared);
  const autopilot = nodes.some(isAutopilotNode)
    ? [autoProvisionedPool(true, { zones: knownZones, assumptions: [] })]
    : [];
  const pools = withDistinctNames([
    ...declared,
    ...providerPools(nodes.filter((node) => !poolOf(node))),
    ...autopilot.filter(({ name }) => !declared.some((pool) => pool.name === name)),
  ]);
  const platformNames = distinct([...declarations.map(({ platform }) => platform), ...nodes.map(platformOf)]).flatMap(
    (name) => name ?? [],
  );
  const platforms = platformNames.map((name) => PLATFORMS[name]);
  const cluster: ClusterDescription = {
    name: declarations.find(({ name }) => name)?.name,
    zones: distinct([...knownZones, ...pools.flatMap(({ zones }) => zones)]),
    kubernetesVersion: declarations.find(({ kubernetesVersion }) => kubernetesVersion)?.kubernetesVersion,
    featureGates: unlessEmpty(Object.assign({}, ...declarations.map(({ featureGates }) => featureGates).reverse())),
    platform: platformNames.length === 1 ? platformNames[0] : undefined,
    platformPods: declarations.find(({ platformPods }) => platformPods !== undefined)?.platformPods,
    systemPods: firstOfEach(
      declarations.flatMap(({ systemPods = [] }) => systemPods),
      systemPodId,
    ),
    admissionPlugins: distinct(
      [...declarations, ...platforms].flatMap(({ admissionPlugins = [] }) => admissionPlugins),
    ),
    toleratesSelectedArm:
      [...declarations, ...platforms].some(({ toleratesSelectedArm }) => toleratesSelectedArm) || undefined,
    schedulerProfiles: firstOfEach(
      declarations.flatMap(({ schedulerProfiles = [] }) => schedulerProfiles),
      ({ schedulerName }) => schedulerName,
    ),
    injections: firstOfEach(
      declarations.flatMap(({ injections = [] }) => injections),
      ({ name }) => name,
    ),
    workloadKinds: unlessEmpty(declarations.flatMap(({ workloadKinds = [] }) => workloadKinds)),
    fargate: unlessEmpty(declarations.flatMap(({ fargate = [] }) => fargate)),
    pools,
  };
  return { cluster, problems };
}

/** Of two with one name, the first counts, as with pools. */
function firstOfEach<T>(all: readonly T[], nameOf: (item: T) => string): T[] | undefined {
  return unlessEmpty([...groupBy(all, nameOf).values()].map(([first]) => first));
}

function declaredPools(
  declarations: readonly Declared[],
  problems: ClusterProblem[],
  clusterZones: (region?: string) => Zoning,
): PoolDescription[] {
  const pools: PoolDescription[] = [];
  const firstOfName = new Map<string, Declared>();
  const selectors = new Set<string>();
  for (const declaration of declarations) {
    if (declaration.poolName !== undefined && firstOfName.get(declaration.poolName)?.kind === 'file') continue;
    for (const pool of declaration.pools.flatMap((read) =>
      attempt(declaration.index, problems, () => read(clusterZones)),
    )) {
      // A name that only stands in for the real one may be another pool's too.
      const first =
        pool.undescribed?.includes('name') && declaration.kind !== 'file' ? undefined : firstOfName.get(pool.name);
      if (first === declaration) {
        problems.push({
          index: declaration.index,
          message: `it has two pools named ${JSON.stringify(pool.name)}; give each its own name`,
        });
      }
      // A node group and a NodePool of one name are two pools. Any other pair is one pool, told twice.
      if (first === declaration || first?.kind === 'file' || (first && selectors.has(formatLabels(pool.selector)))) {
        continue;
      }
      firstOfName.set(pool.name, first ?? declaration);
      selectors.add(formatLabels(pool.selector));
      pools.push(pool);
    }
  }
  return pools;
}

function versionOf(nodes: readonly DumpedNode[]): string | undefined {
  const minor = newestKubeletMinor(nodes.map(({ kubeletVersion }) => kubeletVersion));
  return minor >= OLDEST_MINOR ? `1.${minor}` : undefined;
}

function distinct<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}
