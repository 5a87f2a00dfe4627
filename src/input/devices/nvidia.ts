/** What NVIDIA's DRA driver installs and publishes, as far as a pool's description tells. */

import { DeviceSpec } from '../../kube/devices';
import { DraGpus } from '../cluster/description';

export const NVIDIA_DRIVER = 'gpu.nvidia.com';

/** The classes that its chart installs, each for the devices of one `type`. */
export const NVIDIA_CLASSES = {
  gpu: { name: 'gpu.nvidia.com', extendedResourceName: 'nvidia.com/gpu' },
  mig: { name: 'mig.nvidia.com', extendedResourceName: undefined },
} as const;

/** What it publishes beyond a GPU's type, model and memory. */
const UNDECLARED =
  /\b(uuid|parentUUID|brand|architecture|cudaComputeCapability|driverVersion|cudaDriverVersion|addressingMode|pciBusID|pcieRoot|multiprocessors|copyEngines|decoders|encoders|jpegEngines|ofaEngines)\b/;

/** Sources spell one model `t4`, `Tesla-T4` and `nvidia-tesla-t4`. */
export function modelWords(model: string): string[] {
  return model
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => !['', 'nvidia', 'tesla'].includes(word));
}

export function devicesOfGpus({ count, model, memoryMiB, migProfile }: DraGpus): DeviceSpec[] {
  const attributes = {
    type: { string: migProfile ? 'mig' : 'gpu' },
    ...(model && { productName: { string: `NVIDIA ${modelWords(model).join(' ').toUpperCase()}` } }),
    ...(migProfile && { profile: { string: migProfile } }),
  };
  const capacity = memoryMiB === undefined ? undefined : { memory: { value: `${memoryMiB}Mi` } };
  return Array.from({ length: count }, (_, at) => ({ name: `gpu-${at}`, attributes, capacity }));
}

/** What a selector or a constraint reads of such GPUs that their pool does not tell. */
export function undeclaredIn(text: string, { model, memoryMiB }: DraGpus): string | undefined {
  if (model === undefined && /\bproductName\b/.test(text)) return 'productName';
  if (memoryMiB === undefined && /\bmemory\b/.test(text)) return 'memory';
  return UNDECLARED.exec(text)?.[0];
}

/** Whether a selector names the model. The driver's name for it is often longer, as `NVIDIA A100-SXM4-40GB` is. */
export function namesModel(expression: string, { model = '' }: DraGpus): boolean {
  return /\bproductName\b/.test(expression) && modelWords(expression).includes(modelWords(model)[0]);
}
