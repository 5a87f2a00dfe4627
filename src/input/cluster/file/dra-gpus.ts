import { MAX_SLICE_DEVICES } from '../../../kube/devices';
import { NVIDIA_CLASSES } from '../../devices/nvidia';
import { MachineDescription } from '../description';
import { Field } from '../field';

/** The machine with the GPUs that its `draGpus` declares, in place of those that the catalog lists for a device plugin. */
export function withDraGpus(machine: MachineDescription, field: Field): MachineDescription {
  if (!field.optional) return machine;
  const count = field.only(['count', 'model', 'memoryMiB', 'migProfile']).at('count');
  if (count.count() < 1 || count.count() > MAX_SLICE_DEVICES) count.mustBe(`from 1 to ${MAX_SLICE_DEVICES}`);
  const { [NVIDIA_CLASSES.gpu.extendedResourceName]: _, ...allocatable } = machine.allocatable;
  const draGpus = {
    count: count.count(),
    model: field.at('model').optional?.string(),
    memoryMiB: field.at('memoryMiB').optional?.count(),
    migProfile: field.at('migProfile').optional?.string(),
  };
  return { ...machine, allocatable, draGpus };
}
