import { KindAdapter, Part, Role } from './adapter';
import { annotatedKind } from './described-kind';
import { daemonSet } from './kinds/daemon-set';
import { deployment } from './kinds/deployment';
import { cronJob, job } from './kinds/job';
import { pod } from './kinds/pod';
import { replicaSet, replicationController } from './kinds/replica-set';
import { statefulSet } from './kinds/stateful-set';
import { decodeField } from '../kube/api-server';
import { conform } from '../kube/api-server/decoder';
import { groupKindOf, valueAt } from '../kube/objects';
import { NEWEST_RELEASE } from '../kube/releases';
import { KubeObject } from '../kube/types';

/* eslint-disable @typescript-eslint/no-require-imports -- an operator's adapter is loaded only if an input has its kind */
/** By kind and API group. */
const REGISTRY = new Map<string, () => KindAdapter>([
  ['Pod', () => pod],
  ['ReplicationController', () => replicationController],
  ['ReplicaSet.apps', () => replicaSet],
  ['Deployment.apps', () => deployment],
  ['StatefulSet.apps', () => statefulSet],
  ['DaemonSet.apps', () => daemonSet],
  ['Job.batch', () => job],
  ['CronJob.batch', () => cronJob],
  ['Rollout.argoproj.io', () => require('./kinds/argo-rollout').argoRollout],
  ['Prometheus.monitoring.coreos.com', () => require('./kinds/prometheus').prometheus],
  ['PrometheusAgent.monitoring.coreos.com', () => require('./kinds/prometheus').prometheusAgent],
  ['Alertmanager.monitoring.coreos.com', () => require('./kinds/prometheus').alertmanager],
  ['ThanosRuler.monitoring.coreos.com', () => require('./kinds/prometheus').thanosRuler],
  ['RayCluster.ray.io', () => require('./kinds/ray').rayCluster],
  ['RayJob.ray.io', () => require('./kinds/ray').rayJob],
  ['RayService.ray.io', () => require('./kinds/ray').rayService],
  ['LeaderWorkerSet.leaderworkerset.x-k8s.io', () => require('./kinds/leader-worker-set').leaderWorkerSet],
  ['JobSet.jobset.x-k8s.io', () => require('./kinds/job-set').jobSet],
  ['Cluster.postgresql.cnpg.io', () => require('./kinds/cloudnative-pg').postgresCluster],
  ['Pooler.postgresql.cnpg.io', () => require('./kinds/cloudnative-pg').pooler],
  ['Service.serving.knative.dev', () => require('./kinds/knative').knativeService],
  ['ScaledJob.keda.sh', () => require('./kinds/keda').scaledJob],
  ['AutoscalingRunnerSet.actions.github.com', () => require('./kinds/runner-set').runnerSet],
  ['Kafka.kafka.strimzi.io', () => require('./kinds/strimzi').kafka],
  ['KafkaNodePool.kafka.strimzi.io', () => require('./kinds/strimzi').kafkaNodePool],
  ['KafkaConnect.kafka.strimzi.io', () => require('./kinds/strimzi').kafkaConnect],
  ['Elasticsearch.elasticsearch.k8s.elastic.co', () => require('./kinds/elasticsearch').elasticsearch],
  ['PyTorchJob.kubeflow.org', () => require('./kinds/pytorch-job').pytorchJob],
  ['SparkApplication.sparkoperator.k8s.io', () => require('./kinds/spark').sparkApplication],
  ['InferenceService.serving.kserve.io', () => require('./kinds/kserve/inference-service').inferenceService],
  ['ClusterPolicy.nvidia.com', () => require('./kinds/gpu-operator').clusterPolicy],
]);
/* eslint-enable @typescript-eslint/no-require-imports */

export function registeredGroupKinds(): string[] {
  return [...REGISTRY.keys()];
}

/** What a line in the registry does, for a kind that is kept elsewhere. */
export function registerKind(groupKind: string, adapter: KindAdapter): void {
  REGISTRY.set(groupKind, () => adapter);
}

export function isRegistered(groupKind: string): boolean {
  return REGISTRY.has(groupKind);
}

export function registeredAdapter(groupKind: string): KindAdapter | undefined {
  return REGISTRY.get(groupKind)?.();
}

/**
 * Whether its adapter is an operator's. Apps were written without those, so a user's own description of the kind comes
 * first, and a chart's intents have to be asked to reach it. Intents have always reached Argo's Rollout.
 */
export function isOperatorKind(groupKind: string): boolean {
  return REGISTRY.has(groupKind) && groupKind.split('.').length > 2 && groupKind !== 'Rollout.argoproj.io';
}

/** How an object's pods are read. */
export interface Reading {
  readonly adapter: KindAdapter;
  readonly source: 'built-in' | 'annotated' | 'described' | 'operator';
}

/** Undefined if the object is not known to hold pods. Its fields may still be of any type. */
export function readingOf(object: KubeObject, described?: ReadonlyMap<string, KindAdapter>): Reading | undefined {
  const groupKind = groupKindOf(object);
  const registered = REGISTRY.get(groupKind);
  if (registered && !isOperatorKind(groupKind)) return { adapter: registered(), source: 'built-in' };
  const annotated = annotatedKind(object);
  if (annotated) return { adapter: annotated, source: 'annotated' };
  const adapter = described?.get(groupKind);
  return adapter ? { adapter, source: 'described' } : registered && { adapter: registered(), source: 'operator' };
}

/** Undefined if the adapter reads the object's API version. */
export function versionProblem({ apiVersion, kind }: KubeObject, { versions }: KindAdapter): string | undefined {
  if (!versions) return undefined;
  const [group, version] = apiVersion!.split('/');
  if (versions.includes(version)) return undefined;
  return `${kind} is known in ${versions.map((known) => `${group}/${known}`).join(' and ')}, not in ${apiVersion}`;
}

/** The usual kinds of each role, for messages. */
export const KINDS_BY_ROLE: Record<Role, readonly string[]> = {
  replicated: ['Deployment', 'StatefulSet', 'ReplicaSet', 'Rollout'],
  daemon: ['DaemonSet'],
  batch: ['Job', 'CronJob'],
  pod: ['Pod'],
};

/** The parts of an object that has not been validated, and whose faults are someone else's to report. */
export function partsAsWritten(object: KubeObject, adapter: KindAdapter): Part[] {
  return adapter.partsOf(adapter.shape ? conform(adapter.shape, object) : object, {
    templateAt: (path) => valueAt(object, path) ?? {},
    fieldAt: (path, shape) => decodeField(object, path, shape, NEWEST_RELEASE).object,
    objectsOf: () => [],
    refuse: () => {},
    assume: () => {},
  });
}
