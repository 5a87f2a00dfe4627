import { GpuOffer, gpuOffersOf, GpuResource } from './gpus';
import { Architecture, MachineOptions, SizedMachineProps } from './machine-props';
import { blame, checkCount, checkKnown, checkNotEmpty, refuse, show } from './props';
import { bytesOf, checkExtendedResource, checkResources, MIB, milliCpuOf } from './quantities';
import { describeMachine, machineTypeNamed } from '../catalog';
import { MachineDescription } from '../input/cluster/description';
import { ARCH_LABEL } from '../kube/labels';
import { formatAmount, toQuantity } from '../kube/quantity';
import { ResourceList } from '../kube/types';

const DEFAULT_MAX_PODS = 110;
const DEFAULT_RESERVED_CPU = 0.1;
const DEFAULT_DISK_BYTES = 100 * 1024 * MIB;

/** One machine that a `Machine` stands for. It has a `name` if it was named, and always a `capacity`. */
export interface MachineChoice {
  readonly description: MachineDescription;
  readonly gpus: readonly GpuOffer[];
}

/** What a pool's nodes are made of. */
export class Machine {
  /** A machine of this size. */
  public static sized(props: SizedMachineProps): Machine {
    const place = 'Machine.sized';
    const architecture = checkKnown(
      place,
      'architecture',
      props.architecture ?? Architecture.AMD64,
      Object.values(Architecture),
    );
    const cpu = milliCpuOf(place, 'cpu', props.cpu);
    const memory = bytesOf(place, 'memory', props.memory);
    const disk = props.diskSize === undefined ? DEFAULT_DISK_BYTES : bytesOf(place, 'diskSize', props.diskSize);
    const reservedCpu = milliCpuOf(place, 'reservedCpu', props.reservedCpu ?? DEFAULT_RESERVED_CPU);
    const reservedMemory =
      props.reservedMemory === undefined ? tenthOf(memory) : bytesOf(place, 'reservedMemory', props.reservedMemory);
    const left = (resource: string, total: number, reserved: number): string =>
      total > reserved
        ? toQuantity(resource, total - reserved)
        : refuse(
            place,
            `${resource} must be more than the ${formatAmount(resource, reserved)} that is reserved, not ${formatAmount(resource, total)}`,
          );
    const pods = `${checkCount(place, 'maxPods', props.maxPods ?? DEFAULT_MAX_PODS, 1)}`;
    return new Machine([
      withOptions(place, props, {
        labels: { [ARCH_LABEL]: architecture },
        allocatable: {
          cpu: left('cpu', cpu, reservedCpu),
          memory: left('memory', memory, reservedMemory),
          'ephemeral-storage': left('ephemeral-storage', disk, tenthOf(disk)),
          pods,
        },
        capacity: { cpu: toQuantity('cpu', cpu), memory: toQuantity('memory', memory), pods },
      }),
    ]);
  }

  /**
   * A machine of EC2, Compute Engine or Azure, with the allocatable and the pod limit that EKS, GKE or AKS gives it.
   * @param name such as `m6i.2xlarge`, `n2-standard-8` or `Standard_D8s_v5`
   */
  public static named(name: string, options: MachineOptions = {}): Machine {
    const place = 'Machine.named';
    const type = blame(place, () => machineTypeNamed(String(name)));
    return new Machine([
      withOptions(
        place,
        options,
        describeMachine(type, {
          maxPods: options.maxPods === undefined ? undefined : checkCount(place, 'maxPods', options.maxPods, 1),
          diskGiB:
            options.diskSize === undefined ? undefined : bytesOf(place, 'diskSize', options.diskSize) / MIB / 1024,
        }),
      ),
    ]);
  }

  /** Any of these. A pool's standing nodes are of the first, and it may grow with any. */
  public static anyOf(...machines: Machine[]): Machine {
    return new Machine(checkNotEmpty('Machine.anyOf', 'machines', machines).flatMap((machine) => machine._choices));
  }

  /** @internal */
  public readonly _choices: readonly MachineChoice[];

  private constructor(choices: readonly MachineChoice[]) {
    this._choices = choices;
  }
}

/** In whole mebibytes, so that what is left reads well. */
function tenthOf(bytes: number): number {
  return Math.floor(bytes / 10 / MIB) * MIB;
}

function withOptions(place: string, options: MachineOptions, base: MachineDescription): MachineChoice {
  const resources = checkResources(place, 'resources', options.resources, [
    'cpu',
    'memory',
    'pods',
    'ephemeral-storage',
  ]);
  const { hourlyPrice } = options;
  if (hourlyPrice !== undefined && !(Number.isFinite(hourlyPrice) && hourlyPrice >= 0)) {
    refuse(place, `hourlyPrice must be a number of US dollars, 0 or more, not ${show(hourlyPrice)}`);
  }
  const machine = {
    ...base,
    ...(hourlyPrice !== undefined && { hourlyPrice }),
    allocatable: { ...base.allocatable, ...resources },
    capacity: { ...base.capacity, ...resources },
  };
  const [found]: (GpuOffer | undefined)[] = gpuOffersOf(machine);
  const count = checkCount(place, 'gpus', options.gpus ?? found?.count ?? 0);
  if (count === 0 && (options.gpuResource ?? options.gpuModel ?? options.gpuMemory) !== undefined) {
    refuse(place, 'gpuResource, gpuModel and gpuMemory describe GPUs, and it has none. Set gpus');
  }
  return withGpus(
    { description: machine, gpus: found ? [found] : [] },
    {
      resource: checkExtendedResource(
        place,
        'gpuResource',
        options.gpuResource ?? found?.resource ?? GpuResource.NVIDIA,
      ),
      count,
      model: options.gpuModel ?? found?.model,
      memoryMiB:
        options.gpuMemory === undefined ? found?.memoryMiB : bytesOf(place, 'gpuMemory', options.gpuMemory) / MIB,
    },
  );
}

/** The machine with this offer in place of the GPUs that it had. */
export function withGpus({ description, gpus }: MachineChoice, offer: GpuOffer): MachineChoice {
  const replaced = (resources: ResourceList = {}): ResourceList => ({
    ...Object.fromEntries(
      Object.entries(resources).filter(([name]) => !gpus.some(({ resource }) => resource === name)),
    ),
    ...(offer.count > 0 && { [offer.resource]: `${offer.count}` }),
  });
  return {
    description: {
      ...description,
      allocatable: replaced(description.allocatable),
      capacity: replaced(description.capacity),
    },
    gpus: offer.count > 0 ? [offer] : [],
  };
}
