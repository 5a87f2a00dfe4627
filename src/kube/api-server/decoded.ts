export interface FieldError {
  /** The path as Kubernetes writes it, such as `spec.template.spec.tolerations[0].effect`. */
  readonly field: string;
  readonly message: string;
}

/** A field that the API server discards, since its feature gate is off. */
export interface DroppedField {
  readonly field: string;
  /** What a cluster needs to keep it: a feature gate, or a later release. */
  readonly needs: string;
}

/** A field that the schema lacks, on a release that may have added it. */
export interface UnreadField extends FieldError {
  /** A struct nearby has a field of its name. */
  readonly isMisplaced: boolean;
}

export interface Decoded<T> {
  /** True to `types.ts` even where there are errors. It shares with the input whatever did not have to change. */
  readonly object: T;
  /** Why the object itself is refused. */
  readonly errors: FieldError[];
  /** Why its Pods are refused although it is accepted. */
  readonly podErrors: FieldError[];
  readonly dropped: DroppedField[];
  readonly unread?: UnreadField[];
}
