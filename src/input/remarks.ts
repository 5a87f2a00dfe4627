/** Something to be said about one input object. */
export interface Remark {
  /** The object's index; undefined if it is about the input as a whole. */
  readonly index: number | undefined;
  /** The name of the part that it is about, where the object has several. */
  readonly partName?: string;
  readonly field?: string;
  /** What tells it from like remarks on the same object, if `field` does not. */
  readonly aspect?: string;
  readonly message: string;
}

/** What was noticed while reading the input, by the rule that will report it. */
export class Remarks {
  public readonly invalid: Remark[] = [];
  public readonly refused: Remark[] = [];
  public readonly dropped: Remark[] = [];
  public readonly ignoredGates: Remark[] = [];
  public readonly duplicates: Remark[] = [];
  public readonly unverified: Remark[] = [];

  constructor(public readonly skippedIntents: readonly Remark[] = []) {}
}
