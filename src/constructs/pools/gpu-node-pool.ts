import { Construct } from 'constructs';
import { checkMachines } from './describe-pool';
import { NodePool } from './node-pool';
import { NodePoolProps } from './pool-props';
import { MAX_SLICE_DEVICES } from '../../kube/devices';
import { GpuResource, migMemoryMiB, migResource, withLabelledFacts } from '../gpus';
import { Machine, MachineChoice, withGpus } from '../machine';
import { checkCount, placeOf, refuse, show } from '../props';
import { checkExtendedResource } from '../quantities';
import { TaintEffect } from '../taint';

/** Props for `GpuNodePool`. */
export interface GpuNodePoolProps extends NodePoolProps {
  /**
   * How many pods can each have a share of one GPU: its time-slicing replicas, or its MIG slices.
   * @default 1
   */
  readonly sharesPerGpu?: number;

  /**
   * The MIG profile that each GPU is cut into, such as `1g.5gb`. It needs `sharesPerGpu`.
   * @default - GPUs are not partitioned
   */
  readonly migProfile?: string;

  /**
   * The extended resource that pods ask for, where the device plugin renames it: `nvidia.com/gpu.shared`, or
   * `nvidia.com/gpu` under MIG's `single` strategy.
   * @default - `nvidia.com/mig-<migProfile>` with a profile, else the machine's
   */
  readonly resource?: string;

  /**
   * Its GPUs come through NVIDIA's DRA driver. Each node then publishes them in a ResourceSlice, with their model and
   * memory, and `UseGpus` writes a resource claim in place of a limit. It needs Kubernetes 1.34.
   * @default false - a device plugin offers them as an extended resource
   * @experimental
   */
  readonly dra?: boolean;
}

/**
 * A pool of GPU machines, with the taint `nvidia.com/gpu=present:NoSchedule`. For another maker's, the key is its
 * resource.
 *
 * @example
 * new GpuNodePool(cluster, 'a10g', {
 *   machine: Machine.sized({ cpu: 8, memory: Size.gibibytes(32), gpus: 1 }),
 *   minNodes: 0,
 *   maxNodes: 2,
 * });
 */
export class GpuNodePool extends NodePool {
  /** @param scope a `Cluster`, or a construct inside one */
  public constructor(scope: Construct, id: string, props: GpuNodePoolProps) {
    const place = placeOf(scope, id);
    const choices = checkMachines(place, props)
      .map((choice) => shared(place, choice, props))
      .map((choice) => (props.dra ? published(place, choice, props) : choice));
    const { resource } = choices[0].gpus[0];
    const taint = {
      key: resource.startsWith('nvidia.com/') ? GpuResource.NVIDIA : resource,
      value: 'present',
      effect: TaintEffect.NO_SCHEDULE,
    };
    const machine: Machine = { _choices: choices };
    super(scope, id, { ...props, machine, taints: props.taints ?? [taint] });
  }
}

/** The machine as the pool's device plugin offers it. */
function shared(
  place: string,
  machine: MachineChoice,
  { sharesPerGpu, migProfile, resource }: GpuNodePoolProps,
): MachineChoice {
  const [gpus] = machine.gpus;
  if (!gpus) {
    refuse(place, `${machine.description.name ?? 'its machine'} has no GPU. Set gpus on the machine, or use NodePool`);
  }
  if (migProfile !== undefined && !migMemoryMiB(migProfile)) {
    refuse(place, `migProfile must be written like 1g.5gb, not ${show(migProfile)}`);
  }
  if (migProfile !== undefined && sharesPerGpu === undefined) {
    refuse(place, `migProfile needs sharesPerGpu: the number of ${migProfile} slices on each GPU`);
  }
  return withGpus(machine, {
    resource: checkExtendedResource(
      place,
      'resource',
      resource ?? (migProfile ? migResource(migProfile) : gpus.resource),
    ),
    count: gpus.count * checkCount(place, 'sharesPerGpu', sharesPerGpu ?? 1, 1),
    model: gpus.model,
    memoryMiB: migProfile ? migMemoryMiB(migProfile) : gpus.memoryMiB,
  });
}

/** The machine as the DRA driver offers it. Its capacity still has the GPUs, since a pool's limits count them. */
function published(
  place: string,
  { description, gpus }: MachineChoice,
  { sharesPerGpu = 1, migProfile, resource: renamed, labels = {} }: GpuNodePoolProps,
): MachineChoice {
  const { resource, count, model, memoryMiB } = withLabelledFacts(gpus[0], labels);
  if (renamed !== undefined) {
    refuse(place, 'resource names what a device plugin offers, and with dra there is none. Leave it out');
  }
  if (!resource.startsWith('nvidia.com/')) {
    refuse(place, `dra stands for NVIDIA's driver, and the machine has ${resource}`);
  }
  if (sharesPerGpu > 1 && migProfile === undefined) {
    refuse(place, 'with dra, sharesPerGpu needs migProfile. Pods share a whole GPU by naming one ResourceClaim');
  }
  if (count > MAX_SLICE_DEVICES) {
    refuse(place, `with dra a node has at most ${MAX_SLICE_DEVICES} devices, not ${count}`);
  }
  const { [resource]: _, ...allocatable } = description.allocatable;
  const draGpus = { count, model, memoryMiB: memoryMiB && Math.ceil(memoryMiB), migProfile };
  return { description: { ...description, allocatable, draGpus }, gpus };
}
