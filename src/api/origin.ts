/** Where an object came from. */
export interface Origin {
  /**
   * The path of the construct that made it.
   * @default - it did not come from a construct
   */
  readonly constructPath?: string;

  /**
   * The file that holds it.
   * @default - it did not come from a file
   */
  readonly file?: string;

  /**
   * Its line in that file, from 1.
   * @default - unknown
   */
  readonly line?: number;
}
