import { Size } from 'cdk8s';
import { Construct } from 'constructs';
import { chooseGpus } from './choose-gpus';
import { poolsAround } from './cluster-pools';
import { Intent, IntentProps } from './intent';
import { INSTANCE_TYPE_LABEL } from '../../kube/labels';
import { POOL_CONCERN, Wish, WORKLOADS } from '../placing/wish';
import { checkPools, INodePool } from '../pools/pool';
import { checkCount, checkText } from '../props';
import { bytesOf, checkExtendedResource, MIB } from '../quantities';

/** Which GPUs a pod gets. */
export interface GpuOptions {
  /**
   * The GPUs, or shares of one, for each pod: the container's `resources.limits`, or its claim on a pool with `dra`.
   * @default 1
   */
  readonly gpus?: number;

  /**
   * The pools to run on. With `model`, `minMemory` or `resource`, those of them that fit.
   * @default - the pools of its cluster that fit, those added later too
   */
  readonly pools?: INodePool[];

  /**
   * The GPU's model, such as `a10g`, `l4` or `a100`. Case and the maker's name do not matter.
   * @default - any
   */
  readonly model?: string;

  /**
   * The least memory of each GPU or MIG slice.
   * @default - any
   */
  readonly minMemory?: Size;

  /**
   * The extended resource to ask for, such as `GpuResource.AMD` or `nvidia.com/mig-1g.5gb`.
   * @default - the one that the pools offer; "nvidia.com/gpu" for a pool known only by its attributes
   */
  readonly resource?: string;

  /**
   * The name of the container that gets them.
   * @default - the one that already asks for the resource, else the first
   */
  readonly container?: string;
}

/** Props for `UseGpus`. */
export interface UseGpusProps extends GpuOptions, IntentProps {
  /**
   * Leave a default update strategy as it is. An update then needs a spare GPU.
   * @default false
   */
  readonly keepStrategy?: boolean;
}

/**
 * Gives workloads GPUs or other accelerators: the limit, and what `RunOn` writes for the pools that have them.
 * On pools with `dra`, a ResourceClaimTemplate and the pod's references to it take the limit's place.
 *
 * A default update strategy gets `maxSurge: 0`, so that an update finishes when every GPU is taken.
 *
 * @example
 * new UseGpus(workload, 'Gpus', { pools: [gpuNodes], gpus: 1 });
 */
export class UseGpus extends Intent {
  public constructor(scope: Construct, id: string, props: UseGpusProps = {}) {
    super(scope, id, props);
    const count = checkCount(this, 'gpus', props.gpus ?? 1, 1);
    const need = {
      model:
        props.model === undefined
          ? undefined
          : checkText(this, 'model', props.model, (text) =>
              /\w/.test(text) ? undefined : 'must name a model, such as a10g',
            ),
      memoryMiB: props.minMemory === undefined ? undefined : bytesOf(this, 'minMemory', props.minMemory) / MIB,
      resource: props.resource === undefined ? undefined : checkExtendedResource(this, 'resource', props.resource),
    };
    const given = props.pools && chooseGpus(this, checkPools(this, 'pools', props.pools), need, true);

    this._declare({ roles: WORKLOADS }, (target): Wish[] => {
      if (target.part?.onlyDirects) return [];
      const {
        pools,
        resource,
        claim,
        unfitMachines: values,
      } = given ?? chooseGpus(this, poolsAround(this, target), need, false);
      return [
        { concern: POOL_CONCERN, pools },
        ...(values.length > 0
          ? [
              {
                concern: POOL_CONCERN,
                nodes: [{ matchExpressions: [{ key: INSTANCE_TYPE_LABEL, operator: 'NotIn', values }] }],
              },
            ]
          : []),
        {
          concern: 'gpus',
          gpus: { resource, count, container: props.container, ...(claim && { claim }) },
          noSurge: !props.keepStrategy,
        },
      ];
    });
  }
}
