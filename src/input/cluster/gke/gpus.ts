import { GPU_RESOURCES } from '../../../catalog';
import { MachineDescription } from '../description';

/** A GPU has this many compute slices. A partition such as `2g.10gb` takes as many as it starts with. */
const SLICES = 7;

export const ACCELERATOR_LABEL = 'cloud.google.com/gke-accelerator';

export interface AttachedGpus {
  readonly type: string;
  readonly count: number;
  readonly partitionSize?: string;
  readonly sharingStrategy?: string;
  /** How many containers may share one GPU or partition. */
  readonly clients?: number;
}

/** GKE offers each partition and each share as one `nvidia.com/gpu`. */
export function withGkeGpus(machine: MachineDescription, gpus: AttachedGpus): MachineDescription {
  const { type, count, partitionSize, sharingStrategy, clients } = gpus;
  const partitions = Math.floor(SLICES / parseInt(partitionSize ?? '', 10)) || 1;
  const offered = { [GPU_RESOURCES.nvidia]: `${count * partitions * (clients || 1)}` };
  return {
    ...machine,
    labels: {
      ...machine.labels,
      [ACCELERATOR_LABEL]: type,
      ...(partitionSize && { 'cloud.google.com/gke-gpu-partition-size': partitionSize }),
      ...(sharingStrategy && {
        'cloud.google.com/gke-gpu-sharing-strategy': sharingStrategy.toLowerCase().replace('_', '-'),
        'cloud.google.com/gke-max-shared-clients-per-gpu': `${clients ?? 1}`,
      }),
    },
    allocatable: { ...machine.allocatable, ...offered },
    capacity: machine.capacity && { ...machine.capacity, ...offered },
  };
}
