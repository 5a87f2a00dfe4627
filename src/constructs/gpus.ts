import { findMachineType } from '../catalog';
import { MachineDescription } from '../input/cluster/description';
import { modelWords } from '../input/devices/nvidia';
import { INSTANCE_TYPE_LABEL, own } from '../kube/labels';
import { amountOf } from '../kube/quantity';
import { Labels } from '../kube/types';

/** The extended resources that common device plugins offer. Any other name works as well. */
export class GpuResource {
  /** NVIDIA GPUs, whole, time-sliced, or in MIG slices under the `single` strategy. */
  public static readonly NVIDIA: string = 'nvidia.com/gpu';

  /** AMD GPUs. */
  public static readonly AMD: string = 'amd.com/gpu';

  /** Intel GPUs under the i915 driver. */
  public static readonly INTEL: string = 'gpu.intel.com/i915';

  /** AWS Inferentia and Trainium devices. */
  public static readonly NEURON: string = 'aws.amazon.com/neuron';

  /** Google TPU chips. */
  public static readonly TPU: string = 'google.com/tpu';

  private constructor() {}
}

/** The GPUs, or other accelerators, that one machine offers to pods. */
export interface GpuOffer {
  readonly resource: string;
  readonly count: number;
  readonly model?: string;
  /** Of each. */
  readonly memoryMiB?: number;
}

/** Which of the devices of NVIDIA's DRA driver a pod claims. */
export interface GpuClaim {
  readonly deviceClassName: string;
  readonly model?: string;
  /** The least. */
  readonly memoryMiB?: number;
  readonly migProfile?: string;
}

const ACCELERATOR =
  /^(nvidia\.com\/(gpu|gpu\.shared|mig-.+)|amd\.com\/.+|gpu\.intel\.com\/(i915|xe)|habana\.ai\/gaudi|aws\.amazon\.com\/neuron|google\.com\/tpu)$/;
const MODEL_LABELS = [
  'nvidia.com/gpu.product',
  'amd.com/gpu.product-name',
  'gpu.intel.com/product',
  'cloud.google.com/gke-accelerator',
  'cloud.google.com/gke-tpu-accelerator',
  'karpenter.k8s.aws/instance-gpu-name',
];
const MEMORY_LABELS = ['nvidia.com/gpu.memory', 'karpenter.k8s.aws/instance-gpu-memory'];

/** What a machine's resources, labels and name tell of its GPUs. */
export function gpuOffersOf(machine: MachineDescription, poolLabels: Labels = {}): GpuOffer[] {
  if (machine.draGpus) {
    const { count, model, memoryMiB, migProfile } = machine.draGpus;
    return [{ resource: migProfile ? migResource(migProfile) : GpuResource.NVIDIA, count, model, memoryMiB }];
  }
  const resources = Object.keys(machine.allocatable).filter(
    (name) => ACCELERATOR.test(name) && amountOf(name, machine.allocatable[name]) > 0,
  );
  if (resources.length === 0) return [];
  const labels = { ...poolLabels, ...machine.labels };
  const name = machine.name ?? own(labels, INSTANCE_TYPE_LABEL);
  const listed = name === undefined ? undefined : findMachineType(name)?.gpus;
  return resources.map((resource) => {
    const count = amountOf(resource, machine.allocatable[resource]);
    const offer = withLabelledFacts({ resource, count, memoryMiB: migMemoryMiB(resource) }, labels);
    return { ...offer, model: offer.model ?? listed?.model, memoryMiB: offer.memoryMiB ?? listed?.memoryMiB };
  });
}

/** Fills what is not known of an offer from the labels that GPU feature discovery and the clouds write. */
export function withLabelledFacts(offer: GpuOffer, labels: Labels): GpuOffer {
  const firstOf = (keys: string[]): string | undefined => keys.map((key) => own(labels, key)).find(Boolean);
  return {
    ...offer,
    model: offer.model ?? firstOf(MODEL_LABELS),
    memoryMiB: offer.memoryMiB ?? (Number(firstOf(MEMORY_LABELS)) || undefined),
  };
}

export function migResource(profile: string): string {
  return `nvidia.com/mig-${profile.replace('+', '.')}`;
}

/** A MIG profile names its memory: `1g.5gb`, `nvidia.com/mig-1g.10gb`. */
export function migMemoryMiB(profile: string): number | undefined {
  const match = /(?:^|\/mig-)\d+g\.(\d+)gb(?:[.+][a-z.]+)?$/.exec(profile);
  return match ? Number(match[1]) * 1024 : undefined;
}

/** Whole words must match, so that `a10` is not `a100`. */
export function isModel(wanted: string, model: string | undefined): boolean {
  return model !== undefined && modelWords(wanted).every((word) => modelWords(model).includes(word));
}
