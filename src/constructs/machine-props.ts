import { Size } from 'cdk8s';

/** A processor architecture: the label `kubernetes.io/arch`. */
export enum Architecture {
  /** x86-64. */
  AMD64 = 'amd64',
  /** 64-bit Arm. */
  ARM64 = 'arm64',
}

/** An operating system: the label `kubernetes.io/os`. */
export enum OperatingSystem {
  /** Linux. */
  LINUX = 'linux',
  /** Windows. */
  WINDOWS = 'windows',
}

/** What can be said of any machine. */
export interface MachineOptions {
  /**
   * The GPUs, or other accelerators, that it has.
   * @default - those of a named machine, else none
   */
  readonly gpus?: number;

  /**
   * The extended resource that its device plugin offers them as. `GpuResource` has the common ones.
   * @default - that of a named machine, else "nvidia.com/gpu"
   */
  readonly gpuResource?: string;

  /**
   * The GPUs' model, such as `a10g`, by which `UseGpus` can choose.
   * @default - that of a named machine, else unknown
   */
  readonly gpuModel?: string;

  /**
   * The memory of each GPU, by which `UseGpus` can choose.
   * @default - that of a named machine, else unknown
   */
  readonly gpuMemory?: Size;

  /**
   * The pods that it can hold: `status.allocatable.pods`.
   * @default - its platform's limit for a named machine, else 110
   */
  readonly maxPods?: number;

  /**
   * The size of its disk, from which `status.allocatable.ephemeral-storage` follows.
   * @default - its platform's default for a named machine, else 100Gi, of which pods get 90%
   */
  readonly diskSize?: Size;

  /**
   * Further entries of `status.allocatable`, such as `{ 'hugepages-2Mi': '1Gi' }`.
   * @default - none
   */
  readonly resources?: Record<string, string>;

  /**
   * What it costs an hour, in US dollars. It goes into estimates of cost, and changes no verdict.
   * @default - the on-demand list price of a named machine of EC2 or Compute Engine, else unknown
   */
  readonly hourlyPrice?: number;
}

/** Props for `Machine.sized`. */
export interface SizedMachineProps extends MachineOptions {
  /** Its cores. Pods get these less `reservedCpu`. */
  readonly cpu: number;

  /** Its nominal memory. Pods get this less `reservedMemory`. */
  readonly memory: Size;

  /**
   * Its architecture: the label `kubernetes.io/arch`.
   * @default Architecture.AMD64
   */
  readonly architecture?: Architecture;

  /**
   * The cores that the system and the kubelet keep.
   * @default 0.1
   */
  readonly reservedCpu?: number;

  /**
   * The memory that the kernel, the system, the kubelet and its eviction threshold keep.
   * @default - a tenth of `memory`
   */
  readonly reservedMemory?: Size;
}
