import { PoolReader } from './declaration';
import { MachineDescription, POOL_GAPS } from './description';
import { DEFAULT_POOL_LABEL } from './file/format';
import { ARCH_LABEL, OS_LABEL } from '../../kube/labels';

/**
 * Machines that stand in for ones that the catalog lacks. They are roomy, so that what is not known fails no workload.
 */

const CPUS = [1, 2, 4, 8, 16, 32, 64, 128, 256];
const GIB_PER_CPU = [2, 4, 16];
const GPU_COUNTS = [0, 1, 8];

/** For a disk of unknown size: more than any pod asks for. */
export const AMPLE_DISK_GIB = 16 * 1024;

function standIn(arch: string, cpus: number, memoryGiB: number, gpus: number): MachineDescription {
  const allocatable = { cpu: `${cpus}`, memory: `${memoryGiB}Gi`, 'ephemeral-storage': '16Ti', pods: '250' };
  return {
    labels: { [ARCH_LABEL]: arch },
    allocatable: gpus > 0 ? { ...allocatable, 'nvidia.com/gpu': `${gpus}` } : allocatable,
  };
}

/** Every size, small to large, for a pool that picks a machine to suit each pod and counts it against limits. */
export function standInRange(): MachineDescription[] {
  return CPUS.flatMap((cpus) =>
    GIB_PER_CPU.flatMap((ratio) =>
      GPU_COUNTS.flatMap((gpus) => ['amd64', 'arm64'].map((arch) => standIn(arch, cpus, cpus * ratio, gpus))),
    ),
  );
}

export function largestStandIn(arch: string): MachineDescription {
  return standIn(arch, 256, 4096, 8);
}

/** A pool of which the input shows only that it is there. `why` says so, for its `unverified` finding. */
export function undescribedPool(name: string, why: string, index: number): PoolReader {
  return (clusterZones) => ({
    name,
    selector: { [DEFAULT_POOL_LABEL]: name },
    labels: { [DEFAULT_POOL_LABEL]: name, [OS_LABEL]: 'linux' },
    taints: [],
    zones: clusterZones().zones,
    machines: [largestStandIn('amd64')],
    minNodes: 0,
    maxNodes: undefined,
    undescribed: POOL_GAPS,
    assumptions: [`${why}, so a shortage that its nodes could cure is no error`],
    source: { index },
  });
}
