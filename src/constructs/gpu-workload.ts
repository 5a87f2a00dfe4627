import { Deployment, DeploymentProps } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { GpuOptions, UseGpus } from './intents/use-gpus';

/** Props for `GpuWorkload`. */
export interface GpuWorkloadProps extends DeploymentProps, GpuOptions {}

/**
 * A cdk8s-plus Deployment with `UseGpus`. Unless it is given a `strategy`, it can be updated when every GPU is taken.
 *
 * @example
 * new GpuWorkload(chart, 'llm', { pools: [gpuNodes], gpus: 1, replicas: 2, containers: [{ image: 'shop/llm' }] });
 */
export class GpuWorkload extends Deployment {
  public constructor(scope: Construct, id: string, props: GpuWorkloadProps) {
    super(scope, id, props);
    const { gpus, pools, model, minMemory, resource, container } = props;
    new UseGpus(this, 'Gpus', {
      gpus,
      pools,
      model,
      minMemory,
      resource,
      container,
      keepStrategy: props.strategy !== undefined,
    });
  }
}
