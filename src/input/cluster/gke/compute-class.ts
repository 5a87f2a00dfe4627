import { ACCELERATOR_LABEL, AttachedGpus, withGkeGpus } from './gpus';
import {
  COMPUTE_CLASS_LABEL,
  describeMachine,
  findMachineType,
  machineTypesOf,
  PLATFORMS,
  regionOf,
} from '../../../catalog';
import { OS_LABEL, REGION_LABEL } from '../../../kube/labels';
import { formatTaint } from '../../../kube/taints';
import { NodeTaint } from '../../../kube/types';
import { Declaration, PoolReader } from '../declaration';
import { MachineDescription } from '../description';
import { Field } from '../field';
import { standInRange } from '../stand-ins';

/** The class of this name is for the pods that select none, so its nodes have no taint. */
const DEFAULT_CLASS = 'default';

/** A class that makes its own node pools is a pool. Any other only ranks pools that the input has to show. */
export function readComputeClass(object: Field, index: number): Declaration {
  const name = object.at('metadata', 'name').name();
  const spec = object.at('spec');
  const makesPools = ['nodePoolAutoCreation', 'autopilot'].some((key) => spec.at(key, 'enabled').optional?.boolean());
  const readPool: PoolReader = (clusterZones) => {
    const listed = spec.at('priorities').items();
    const rules = listed.filter((rule) => !rule.at('nodepools').optional);
    const chosen = rules.map(machinesOf);
    const takesAny = spec.at('whenUnsatisfiable').value === 'ScaleUpAnyway' || rules.length === 0;
    const isOpen = takesAny || chosen.some((machines) => machines.length === 0);
    const zonings = (rules.length > 0 ? rules : [new Field({})]).map((rule) => {
      const zones = (rule.at('location').optional ?? spec.at('priorityDefaults', 'location')).at('zones').names();
      return zones.length > 0 ? { zones, assumptions: [] } : clusterZones();
    });
    const zones = [...new Set(zonings.flatMap((zoning) => zoning.zones))];
    const region = regionOf('gke', zones);
    const selector = { [COMPUTE_CLASS_LABEL]: name };
    return {
      name,
      selector,
      labels: {
        [OS_LABEL]: 'linux',
        ...(region && { [REGION_LABEL]: region }),
        ...spec.at('nodePoolConfig', 'nodeLabels').labels(),
        ...selector,
      },
      taints: [
        ...(name === DEFAULT_CLASS ? [] : [{ key: COMPUTE_CLASS_LABEL, value: name, effect: 'NoSchedule' } as const]),
        ...spec.at('nodePoolConfig', 'taints').taints(),
        ...commonTaints(rules),
      ],
      zones,
      machines: [...chosen.flat(), ...(isOpen ? standInRange() : [])],
      minNodes: 0,
      maxNodes: Infinity,
      undescribed: isOpen ? ['machines'] : undefined,
      assumptions: [
        ...(isOpen
          ? [
              'it may use machines that it does not name or that the catalog lacks, so one of any size is assumed to be on offer',
            ]
          : []),
        ...new Set(zonings.flatMap((zoning) => zoning.assumptions)),
      ],
      source: { index },
    };
  };
  return { platform: 'gke', zones: [], poolName: name, pools: makesPools ? [readPool] : [] };
}

/** A pod that does not tolerate one rule's taint can still use another rule. */
function commonTaints(rules: readonly Field[]): NodeTaint[] {
  const [first = [], ...others] = rules.map((rule) => rule.at('taints').taints());
  return first.filter((taint) => others.every((taints) => taints.map(formatTaint).includes(formatTaint(taint))));
}

/** Empty if the catalog cannot tell. */
function machinesOf(rule: Field): MachineDescription[] {
  const [type, family] = ['machineType', 'machineFamily'].map((key) => rule.at(key).optional?.name());
  const gpus = gpusOf(rule.at('gpu'));
  if (!type && !family && !gpus) return [];
  const settings = {
    maxPods: rule.at('maxPodsPerNode').optional?.count(),
    diskGiB: rule.at('storage', 'bootDiskSize').optional?.count(),
  };
  const [cores, gibibytes] = ['minCores', 'minMemoryGb'].map((key) => rule.at(key).optional?.count() ?? 0);
  const all = (type ? [findMachineType(type) ?? []].flat() : machineTypesOf('gcp'))
    .filter(
      ({ name, cpus, memoryMiB }) =>
        (!family || name.startsWith(`${family}-`)) && cpus >= cores && memoryMiB >= gibibytes * 1024,
    )
    .map((each) => describeMachine(each, settings));
  const { marks } = PLATFORMS.gke;
  const labels = {
    ...(rule.at('spot').optional?.boolean() ? marks.spot : marks.onDemand)?.labels,
    ...rule.at('nodeLabels').labels(),
  };
  return (gpus ? carrying(gpus, all) : all).map((machine) => ({
    ...machine,
    labels: { ...machine.labels, ...labels },
  }));
}

function gpusOf(gpu: Field): AttachedGpus | undefined {
  if (!gpu.at('type').optional) return undefined;
  const sharing = gpu.at('gpuSharing');
  return {
    type: gpu.at('type').name(),
    count: gpu.at('count').optional?.count() || 1,
    partitionSize: sharing.at('gpuPartitionSize').optional?.name(),
    sharingStrategy: sharing.at('sharingStrategy').optional?.name(),
    clients: sharing.at('maxSharedClientsPerGPU').optional?.count(),
  };
}

/** The machines that come with that model, or else N1, to which the older models are attached. */
function carrying(gpus: AttachedGpus, machines: readonly MachineDescription[]): MachineDescription[] {
  const built = machines.filter(({ labels }) => labels[ACCELERATOR_LABEL] === gpus.type);
  const countOf = ({ allocatable }: MachineDescription) => Number(allocatable['nvidia.com/gpu']);
  return built.length > 0
    ? built
        .filter((each) => countOf(each) >= gpus.count)
        .map((each) => withGkeGpus(each, { ...gpus, count: countOf(each) }))
    : machines.filter(({ name }) => name?.startsWith('n1-')).map((each) => withGkeGpus(each, gpus));
}
