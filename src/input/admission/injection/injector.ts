import { Release } from '../../../kube/releases';
import { Labels, ObjectMeta, PodSpec, ResourceRequirements } from '../../../kube/types';
import { Addition } from '../addition';

/** What a mutating webhook sees of a pod. */
export interface IncomingPod {
  readonly namespace: string;
  /** Undefined if the input does not have the Namespace. */
  readonly namespaceMetadata: ObjectMeta | undefined;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly spec: PodSpec;
}

export interface InjectorSettings extends Release {
  readonly partial: boolean;
  /** The size that a declared injection gives a container of this pod. It replaces a mesh's default. */
  declaredSize(containerName: string): ResourceRequirements | undefined;
}

export interface Injected {
  readonly addition?: Addition;
  /** Why the webhook refuses the pod. */
  readonly refusal?: string;
  /** What is taken on trust. */
  readonly assumption?: string;
}

/** A mutating webhook. Undefined if it leaves the pod alone. */
export type Injector = (pod: IncomingPod, settings: InjectorSettings) => Injected | undefined;
