export { Baseline, BaselineEntry, BaselineReport } from './api/baseline';
export { CheckedWorkload, IPlacementRule, RuleViolation } from './api/custom-rule';
export { DiffOptions, PlacementDiff, PoolChange, SeverityChange, WorkloadDifference, WorkloadChange } from './api/diff';
export { Candidate, FilterResult, ToleratedTaint } from './api/explanation';
export { FieldChange, Finding, Fix, PoolNote, Severity } from './api/finding';
export { CheckOptions, NodeChange, NodeCondition, PodSetPaths, Scenario, WorkloadKind } from './api/options';
export { Origin } from './api/origin';
export {
  AutoscaleReport,
  GoalReport,
  GoalStatus,
  Outage,
  PlacementReport,
  PoolReport,
  RolloutOutcome,
  SystemPodReport,
  WorkloadReport,
  ZoneUsage,
} from './api/report';
export { PodEvent, PodFate, ReplacementReport, ScenarioReport, WorkloadAvailability } from './api/scenario-report';
export { PoolSize, SizedNode, SizeReport, WitnessStep, WorkloadSize } from './api/size-report';
export { PlacementCheck } from './engine/placement-check';
export { Cluster } from './constructs/cluster';
export { CheckMode, ClusterProps, Platform, ReportOptions } from './constructs/cluster-props';
export { CustomWorkloadKind } from './constructs/custom-workload-kind';
export { FeatureFlags } from './constructs/feature-flags';
export { GpuWorkload, GpuWorkloadProps } from './constructs/gpu-workload';
export { GpuResource } from './constructs/gpus';
export { InjectedContainer, Injection } from './constructs/injection';
export { Intent, IntentProps, PreferenceProps } from './constructs/intents/intent';
export { NeighbourProps, RunApart, RunNear } from './constructs/intents/neighbours';
export { NodeMatch } from './constructs/intents/node-match';
export {
  IPriorityClass,
  PriorityClass,
  PriorityClassProps,
  UsePriority,
  UsePriorityProps,
} from './constructs/intents/priority';
export { Acknowledge, AcknowledgeProps, RuleSeverity, RuleSeverityProps } from './constructs/intents/rules';
export { KeepOff, KeepOffProps, RunOn, RunOnControlPlane, RunOnProps } from './constructs/intents/run-on';
export { RunOnEveryNode, RunOnEveryNodeProps } from './constructs/intents/run-on-every-node';
export { RunOnNodes, RunOnNodesProps } from './constructs/intents/run-on-nodes';
export { SeparateReplicas, SeparateReplicasProps } from './constructs/intents/spread';
export {
  SpreadAcross,
  SpreadAcrossNodes,
  SpreadAcrossProps,
  SpreadAcrossZones,
  SpreadProps,
} from './constructs/intents/spread';
export { HighlyAvailable, Survive, SurviveProps } from './constructs/intents/survive';
export { FailOver, FailOverProps, Tolerate, TolerateProps } from './constructs/intents/tolerate';
export { TopologyKey } from './constructs/intents/topology-key';
export { GpuOptions, UseGpus, UseGpusProps } from './constructs/intents/use-gpus';
export { Machine } from './constructs/machine';
export { Architecture, MachineOptions, OperatingSystem, SizedMachineProps } from './constructs/machine-props';
export { ControlPlanePool } from './constructs/pools/control-plane-pool';
export { DedicatedNodePool, DedicatedNodePoolProps } from './constructs/pools/dedicated-node-pool';
export { GpuNodePool, GpuNodePoolProps } from './constructs/pools/gpu-node-pool';
export { NodePool, NodePoolAttributes } from './constructs/pools/node-pool';
export { INodePool } from './constructs/pools/pool';
export { NodeAutoscaler, NodeOptions, NodePoolProps, PoolLimits } from './constructs/pools/pool-props';
export { PoolValues } from './constructs/pools/pool-values';
export { SingleNode, SingleNodeProps } from './constructs/pools/single-node';
export { DefaultSpread, SchedulerProfile, ScoringStrategy } from './constructs/scheduler-profile';
export { SystemPod } from './constructs/system-pod';
export { Taint, TaintEffect } from './constructs/taint';
export { PlacementValidation, PlacementValidationProps } from './integrations/plugin';
export {
  AzureServiceOperatorProvisioner,
  AzureServiceOperatorProvisionerProps,
} from './provisioners/azure-service-operator';
export { ClusterApiProvisioner, ClusterApiProvisionerProps } from './provisioners/cluster-api';
export { ConfigConnectorProvisioner, ConfigConnectorProvisionerProps } from './provisioners/config-connector';
export { EksctlProvisioner, EksctlProvisionerProps } from './provisioners/eksctl';
export { KarpenterCloud, KarpenterProvisioner, KarpenterProvisionerProps } from './provisioners/karpenter';
export { KindProvisioner, KindProvisionerProps } from './provisioners/kind';
export { KubectlProvisioner } from './provisioners/kubectl';
export { FileProvisioner, FileProvisionerProps, Provisioner, ProvisionerProps } from './provisioners/provisioner';
