/** `import 'cdk8s-placement/jest'` adds the matchers to jest's global `expect`. */
import { matchers } from './matchers';
import { checkFor } from './subjects';
import { Checked, PlacementMatchers } from './types';
import { formatSummary } from '../../report/summary';

export { matchers };
export type { Checked, PlacementMatchers, PoolsRef, SurvivalGoal, WorkloadRef } from './types';

/**
 * A line for each workload, made for snapshots: sorted, and free of hashes, nodes and counts, so that an unrelated
 * change leaves it alone.
 */
export function placementSummary(checked: Checked): string {
  return formatSummary(checkFor(checked).report);
}

// For @types/jest.
declare global {
  namespace jest {
    interface Matchers<R> extends PlacementMatchers<R> {}
  }
}

// For @jest/globals.
declare module 'expect' {
  interface Matchers<R> extends PlacementMatchers<R> {}
}

// With `injectGlobals: false` there is no such global, and the user calls `expect.extend(matchers)`.
(globalThis as { expect?: { extend(added: object): void } }).expect?.extend(matchers);
