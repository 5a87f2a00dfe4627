export {
  IMAGE_FAMILIES,
  type ImageFamily,
  karpenterMemoryMiB,
  karpenterRoomOn,
  type KubeletSettings,
  managedGroupPodLimit,
} from './allocatable';
export { applyPlatform, type PoolRole, regionOf } from './apply-platform';
export { describeMachine, GPU_RESOURCES, labelsOfMachine, type NamedMachine, withRoom } from './describe-machine';
export {
  CAPACITY_TYPE_LABEL,
  KARPENTER_POOL_LABEL,
  KARPENTER_PROVIDERS,
  type KarpenterProvider,
  type KarpenterProviderName,
  NODE_CLASS_KINDS,
} from './karpenter-providers';
export { findMachineType, machineTypeNamed, machineTypesOf } from './lookup';
export type { Cloud, Gpus, MachineType } from './machine-type';
export {
  type PlatformPod,
  platformPodsOf,
  SYSTEM_NAMESPACE,
  type SystemPodDescription,
  systemPodId,
} from './platform-pods';
export {
  AUTO_MODE_ZONE_LABEL,
  COMPUTE_CLASS_LABEL,
  type Platform,
  type PlatformName,
  PLATFORMS,
  ZONE_ID_LABEL,
} from './platforms';
export { type ListPrice, listPriceOf } from './prices';
export { shortResources } from './shortfall';
export { isMarkedSpot, SPOT_LABELS } from './spot';
