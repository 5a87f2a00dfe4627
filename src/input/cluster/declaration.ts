import { FargateSelector, InjectionDescription, PoolDescription, ProfileDescription } from './description';
import { Zoning } from './zones';
import { PlatformName, SystemPodDescription } from '../../catalog';
import { FeatureGates } from '../../kube/releases';
import { KindDescription } from '../../workloads/kind-description';

/** What one object says of the cluster. Its pools come second, since they may need zones that another object gives. */
export interface Declaration {
  readonly name?: string;
  readonly kubernetesVersion?: string;
  readonly featureGates?: FeatureGates;
  readonly platform?: PlatformName;
  readonly platformPods?: boolean;
  readonly systemPods?: readonly SystemPodDescription[];
  readonly admissionPlugins?: readonly string[];
  readonly toleratesSelectedArm?: boolean;
  readonly schedulerProfiles?: readonly ProfileDescription[];
  readonly injections?: readonly InjectionDescription[];
  readonly workloadKinds?: readonly KindDescription[];
  readonly fargate?: readonly FargateSelector[];
  /** The zones that it shows to exist. */
  readonly zones: readonly string[];
  /**
   * The name of its only pool, so that it need not be read, with the machine tables, where a cluster file has that
   * pool.
   */
  readonly poolName?: string;
  /** Reading one may throw a FieldProblem, which leaves the others standing. */
  readonly pools: readonly PoolReader[];
}

export type PoolReader = (clusterZones: (region?: string) => Zoning) => PoolDescription;
