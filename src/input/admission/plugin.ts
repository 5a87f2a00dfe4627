import { FieldPath } from '../../kube/objects';
import { Container, PodSpec } from '../../kube/types';

/** Something said about a pod. */
export interface Objection {
  /** The field of the pod spec, if the user wrote one that is to blame. */
  readonly field?: string;
  /** The name of the container that it is about. */
  readonly container?: string;
  readonly message: string;
  /** What would get the pod admitted, the most welcome first. */
  readonly remedies?: readonly Remedy[];
}

/** Changes to the pod's template, or to its Namespace. An edit with no value removes the field. */
export interface Remedy {
  readonly of: 'template' | 'namespace';
  readonly edits: readonly { readonly path: FieldPath; readonly value?: unknown }[];
}

/** What an admission plugin makes of a pod. */
export interface Review {
  readonly spec: PodSpec;
  readonly refusal?: Objection;
  readonly assumption?: Objection;
}

export function refuse(spec: PodSpec, field: string | undefined, message: string, container?: Container): Review {
  return { spec, refusal: { field, message, container: container?.name } };
}
