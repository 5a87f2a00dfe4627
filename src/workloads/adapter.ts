import { FieldMap } from './field-map';
import { Shape } from '../kube/api-server/shape';
import { FieldPath } from '../kube/objects';
import { Release } from '../kube/releases';
import {
  GroupScheduling,
  IntOrPercent,
  KubeObject,
  Labels,
  LabelSelector,
  PersistentVolumeClaim,
  PodDisruptionBudget,
  PodTemplateSpec,
} from '../kube/types';

/** All that the rest of the library knows of one kind that makes pods. */
export interface KindAdapter<T extends KubeObject = KubeObject> {
  /** The role of its main pods, by which an intent can be refused before the object is rendered. */
  readonly role: Role;
  /** The versions of a custom resource that it reads, such as `v1`. Under another, the object is `unverified`. */
  readonly versions?: readonly string[];
  /** The fields of a custom resource that the adapter reads. `partsOf` gets only values that are true to it. */
  readonly shape?: Shape;
  /** The labels that its operator gives each node that offers one of these resources, unless the node has its own. */
  readonly nodeLabels?: { readonly resources: RegExp; readonly labels: Labels };
  /** Its operator adds nothing to the security context of the pod or of the containers that the user writes. */
  readonly keepsSecurityContext?: boolean;
  partsOf(object: T, reader: Reader): Part[];
  /** Whether it runs no pods of its own now, and so is left out of the check. Intents still reach it. */
  isDormant?(object: T, reader: Reader): boolean;
  /**
   * The name of the object of this kind that is behind a pod's direct owner. A dump often lacks the ReplicaSets and
   * Jobs in between.
   */
  nameBehind?(owner: Owner, podLabels: Labels): string | undefined;
}

/**
 * - `replicated`: a number of pods that run for good.
 * - `daemon`: one pod on every node that it selects.
 * - `batch`: pods that finish, and may queue.
 * - `pod`: one pod that nothing replaces.
 */
export type Role = 'replicated' | 'daemon' | 'batch' | 'pod';

/** A group of like pods. */
export interface Part {
  /** Tells it from the object's other parts. */
  readonly name?: string;
  readonly role: Role;
  /** Zero for a daemon, whose count follows from the nodes. */
  readonly replicas: number;
  /** The most that its operator scales it to. */
  readonly maxReplicas?: number;
  /** Set if an autoscaler of its object counts groups: how many of its pods each has. */
  readonly podsPerReplica?: number;
  /** Where its pods run, if not beside their object. */
  readonly namespace?: string;
  /** It only stands for what other objects' pods inherit, so intents reach it and the check leaves it out. */
  readonly isInherited?: boolean;
  /** As its controller completes it. What the user wrote in a list comes first, so that indexes match the object's. */
  readonly template: PodTemplateSpec;
  readonly fields: FieldMap;
  /** What selects its pods, if their template's labels do not. */
  readonly selector?: LabelSelector;
  /** Labels that its controller adds, and that no intent may select by. */
  readonly addedLabels?: Labels;
  /** The label whose value differs from one revision to the next. */
  readonly revisionLabel?: string;
  /** An update keeps two revisions' pods at once, so a spread has to count them apart. */
  readonly overlapsRevisions?: boolean;
  /**
   * Labels whose value a spread has to take from the pod, through `matchLabelKeys`: it is not known in advance, or
   * differs between parts that share their fields.
   */
  readonly spreadKeys?: readonly string[];
  /** Undefined if nothing replaces its pods when the template changes. */
  readonly update?: Update;
  /**
   * The pods among which the scheduler spreads one that has no constraints: those that a selector matches, or those of
   * its own revision.
   */
  readonly siblings?: LabelSelector | 'own';
  /** Each pod keeps its name and claims, so one on a dead node is not replaced until it is known to be gone. */
  readonly hasStableIdentity?: boolean;
  /** The object's batch parts that have this are useless unless all their pods run at once, so they do not queue. */
  readonly landsWhole?: boolean;
  /** It directs the object's other parts, which do the work, so an intent gives it no GPUs. */
  readonly onlyDirects?: boolean;
  /** Each pod waits for the one before it. */
  readonly startsInOrder?: boolean;
  /** Each pod gets a claim from each. */
  readonly claimTemplates?: readonly PersistentVolumeClaim[];
  /** The disruption budgets that its operator makes. */
  readonly budgets?: readonly PodDisruptionBudget[];
  /** Its controller puts its pods in a pod group of their own, on this release. */
  groupOn?(release: Release): GroupScheduling | undefined;
  /** By default `<template>-<pod>`. */
  claimName?(template: string, ordinal: number): string;
  /** By default `<name>-<ordinal>`. */
  podName?(ordinal: number): string;
  /** The labels that tell one of its pods from the others. */
  podLabels?(ordinal: number): Labels;
}

/** How a controller replaces its pods. */
export type Update =
  /** New pods are added and old ones deleted, within a surge and a number that may be unavailable. */
  | ({ readonly style: 'rolling'; readonly strategyName?: string } & UpdateLimits & Pauses)
  /** The same on each node, with either a surge or pods that are unavailable. */
  | ({ readonly style: 'per-node' } & UpdateLimits)
  /** From the highest ordinal down to the partition, each pod is deleted and made again, or so many at a time. */
  | { readonly style: 'one-by-one'; readonly partition: number; readonly maxUnavailable?: IntOrPercent }
  /**
   * At each stage some new pods have to run beside the old ones, and only then do old ones go. An object's parts take
   * the first stage together.
   */
  | { readonly style: 'staged'; readonly strategyName: string; stagesFor(replicas: number): readonly Stage[] }
  | { readonly style: 'unknown' };

export interface Pauses {
  /** Names a step at which the update waits for more pods than its replicas to run, if it has one. */
  stepWithSurge?(replicas: number): string | undefined;
}

export interface Stage {
  /** The new pods that have to run. */
  readonly fresh: number;
  /** The old pods that are kept once they do. */
  readonly old: number;
}

export interface UpdateLimits {
  readonly maxSurge: IntOrPercent;
  readonly maxUnavailable: IntOrPercent;
}

/** What an adapter may ask, and say, while it reads one object. */
export interface Reader {
  /** The pod template at a path that no `shape` can name in advance, made safe to read. */
  templateAt(path: FieldPath): PodTemplateSpec;
  /** The same for one field of a pod. Undefined if it is absent, or of the wrong type. */
  fieldAt(path: FieldPath, shape: Shape): unknown;
  /** The other objects of a kind in its namespace, or in the whole cluster. Intents see none. */
  objectsOf<T extends KubeObject>(groupKind: string, scope?: 'cluster'): readonly T[];
  /** Says why no pod comes of the object, where no `shape` can tell. It is reported as `invalid-spec`. */
  refuse(path: FieldPath, message: string): void;
  /** Says what the check takes on trust. It is reported as `unverified`. */
  assume(path: FieldPath, message: string): void;
}

/** The controller of a pod, or of another controller. */
export interface Owner {
  readonly kind: string;
  readonly name: string;
}
