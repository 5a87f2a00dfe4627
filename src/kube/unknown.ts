/**
 * What stands in for a value that is filled in later, where no real value would pass every check. Each passes
 * validation, and a check that meets one has to let it through.
 */

/**
 * It counts as zero in a sum, and is neither more nor less than any bound. It is a placeholder itself, so a manifest
 * that holds this very text gets the same note as any other.
 */
export const UNKNOWN_AMOUNT = '${UNKNOWN_AMOUNT}';

/** A PriorityClass, RuntimeClass or StorageClass, which may be any that suits. */
export const UNKNOWN_CLASS = 'placeholder.invalid';
