import { readAutoscaler } from './autoscaler';
import { withDraGpus } from './dra-gpus';
import { DEFAULT_POOL_LABEL, FILE_API_VERSION, FILE_GROUP, FILE_KIND } from './format';
import { readInjections } from './injections';
import { readMachineQuery } from './machine-query';
import { readSchedulerProfiles } from './scheduler-profiles';
import { readSystemPods } from './system-pods';
import { readWorkloadKinds } from './workload-kinds';
import { describeMachine, machineTypeNamed, PlatformName, PLATFORMS } from '../../../catalog';
import { gateNameProblem } from '../../../kube/feature-gates';
import { ARCH_LABEL, OS_LABEL, own } from '../../../kube/labels';
import { dnsSubdomainProblem } from '../../../kube/names';
import { FeatureGates } from '../../../kube/releases';
import { Labels } from '../../../kube/types';
import { parseVersion } from '../../../kube/version';
import { Declaration } from '../declaration';
import { MachineDescription, POOL_GAPS, PoolDescription } from '../description';
import { readFargateSelectors } from '../eks/fargate';
import { Field } from '../field';
import { chooseMachines } from '../karpenter/machines';

const POOL_FIELDS = [
  'name',
  'selector',
  'labels',
  'openLabels',
  'taints',
  'startupTaints',
  'zones',
  'machines',
  'karpenter',
  'minNodes',
  'desiredNodes',
  'maxNodes',
  'limits',
  'weight',
  'spot',
  'autoscaler',
  'groupTemplate',
  'minValues',
  'nodeNames',
  'undescribed',
  'assumptions',
];
const DEFAULT_PODS = '110';

export function readClusterFile(file: Field, index: number): Declaration {
  checkFormat(file);
  const spec = file.only(['apiVersion', 'kind', 'metadata', 'spec']).at('spec');
  spec.only([
    'kubernetesVersion',
    'featureGates',
    'platform',
    'platformPods',
    'systemPods',
    'zones',
    'admissionPlugins',
    'toleratesSelectedArm',
    'schedulerProfiles',
    'injections',
    'workloadKinds',
    'fargate',
    'pools',
  ]);
  const zones = spec.at('zones').names();
  const version = spec.at('kubernetesVersion').optional;
  version?.blame(() => parseVersion(version.string()));
  return {
    name: file.at('metadata', 'name').optional?.string(),
    kubernetesVersion: version?.string(),
    featureGates: readFeatureGates(spec.at('featureGates')),
    platform: spec.at('platform').optional?.oneOf(Object.keys(PLATFORMS) as PlatformName[]),
    platformPods: spec.at('platformPods').optional?.boolean(),
    systemPods: readSystemPods(spec.at('systemPods')),
    admissionPlugins: spec.at('admissionPlugins').names(),
    toleratesSelectedArm: spec.at('toleratesSelectedArm').optional?.boolean(),
    schedulerProfiles: readSchedulerProfiles(spec.at('schedulerProfiles')).map((profile) => ({ ...profile, index })),
    injections: readInjections(spec.at('injections')),
    workloadKinds: readWorkloadKinds(spec.at('workloadKinds')),
    fargate: readFargateSelectors(spec.at('fargate')),
    zones,
    pools: spec
      .at('pools')
      .items()
      .map((pool) => () => readPool(pool.only(POOL_FIELDS), zones, index)),
  };
}

function checkFormat(file: Field): void {
  const apiVersion = file.at('apiVersion');
  const format = Number(new RegExp(`^${FILE_GROUP}/v(\\d+)`).exec(apiVersion.string())?.[1]);
  if (format > 1) {
    apiVersion.refuse(
      `this cluster file is in format ${format}, and this release reads only format 1 (${FILE_API_VERSION}). Upgrade cdk8s-placement to read it`,
    );
  }
  if (apiVersion.value !== FILE_API_VERSION) apiVersion.mustBe(FILE_API_VERSION);
  if (file.at('kind').value !== FILE_KIND) file.at('kind').mustBe(FILE_KIND);
}

function readFeatureGates(gates: Field): FeatureGates {
  return Object.fromEntries(
    gates.entries().map(([name, isOn]) => [new Field(name, gates.path).checked(gateNameProblem), isOn.boolean()]),
  );
}

function readPool(pool: Field, clusterZones: readonly string[], index: number): PoolDescription {
  const name = pool.at('name').nonEmptyString();
  const selector = pool.at('selector').optional?.labels() ?? { [DEFAULT_POOL_LABEL]: pool.at('name').name() };
  if (Object.keys(selector).length === 0) pool.at('selector').refuse('must have at least one label');
  const ownLabels = pool.at('labels').labels();
  for (const [key, value] of Object.entries(selector)) {
    if ((own(ownLabels, key) ?? value) !== value) {
      pool.at('labels', key).mustBe(`${JSON.stringify(value)}, as in the pool's selector`);
    }
  }
  const labels = { [OS_LABEL]: 'linux', ...selector, ...ownLabels };
  const nodeNames = pool
    .at('nodeNames')
    .optional?.items()
    .map((item) => item.checked(dnsSubdomainProblem));
  const minNodes = pool.at('minNodes').optional?.nodeCount() ?? nodeNames?.length ?? 0;
  const limits = pool.at('limits').optional?.resources();
  return {
    name,
    selector,
    labels,
    openLabels: pool.at('openLabels').optional?.requirements(),
    taints: pool
      .at('taints')
      .items()
      .map((taint) => taint.taintText()),
    startupTaints: pool
      .at('startupTaints')
      .optional?.items()
      .map((taint) => taint.taintText()),
    zones: pool.at('zones').optional?.names() ?? clusterZones,
    ...readMachines(pool, labels),
    minNodes,
    desiredNodes: pool.at('desiredNodes').optional?.nodeCount(),
    maxNodes: pool.at('maxNodes').optional ? readMaxNodes(pool.at('maxNodes'), minNodes) : limits ? Infinity : minNodes,
    limits,
    weight: pool.at('weight').optional?.count(),
    spot: pool.at('spot').optional?.boolean(),
    ...readAutoscaler(pool),
    nodeNames,
    undescribed: pool
      .at('undescribed')
      .optional?.items()
      .map((gap) => gap.oneOf(POOL_GAPS)),
    assumptions: pool.at('assumptions').optional?.strings(),
    source: { index, maxNodesPath: pool.at('maxNodes').path, limitsPath: pool.at('limits').path },
  };
}

function readMaxNodes(field: Field, minNodes: number): number | undefined {
  if (field.value === 'unknown') return undefined;
  if (field.value === 'unbounded') return Infinity;
  if (typeof field.value !== 'number') field.mustBe('a whole number, unbounded or unknown');
  return field.count() >= minNodes ? field.count() : field.mustBe(`at least minNodes, ${minNodes}`);
}

function readMachines(pool: Field, poolLabels: Labels): Pick<PoolDescription, 'machines' | 'machineQuery'> {
  const machines = pool
    .at('machines')
    .items()
    .map((machine) => withDraGpus(readMachine(machine, poolLabels), machine.at('draGpus')));
  const query = pool.at('karpenter').optional;
  if (query === undefined) {
    return machines.length > 0 ? { machines } : pool.at('machines').refuse('must list at least one machine');
  }
  if (machines.length > 0) query.refuse('cannot be given together with machines');
  const machineQuery = readMachineQuery(query);
  const choice = chooseMachines(machineQuery);
  if (!choice.launches && pool.at('maxNodes').value !== 0) {
    query.at('requirements').refuse('no machine in the catalog meets all of them');
  }
  return { machines: choice.machines, machineQuery };
}

function readMachine(machine: Field, poolLabels: Labels): MachineDescription {
  const name = machine.only(['name', 'labels', 'allocatable', 'capacity', 'hourlyPrice', 'draGpus']).at('name');
  const labels = machine.at('labels').labels();
  const capacity = machine.at('capacity').optional?.resources();
  const allocatable = machine.at('allocatable').optional?.resources();
  const hourlyPrice = readPrice(machine.at('hourlyPrice'));
  if (allocatable === undefined) {
    if (!name.optional) machine.refuse('must have a name from the catalog, or allocatable');
    const named = describeMachine(name.blame(() => machineTypeNamed(name.string(), 'give its allocatable')));
    return { ...named, labels: { ...named.labels, ...labels }, capacity: capacity ?? named.capacity, hourlyPrice };
  }
  return {
    name: name.optional?.string(),
    labels: Object.hasOwn(poolLabels, ARCH_LABEL) ? labels : { [ARCH_LABEL]: 'amd64', ...labels },
    allocatable: { ...allocatable, pods: allocatable.pods ?? DEFAULT_PODS },
    capacity,
    hourlyPrice,
  };
}

function readPrice(field: Field): number | undefined {
  const { value } = field;
  if (!field.optional) return undefined;
  return typeof value === 'number' && value >= 0 && value < Infinity
    ? value
    : field.mustBe('a number of US dollars, 0 or more, such as 0.384');
}
