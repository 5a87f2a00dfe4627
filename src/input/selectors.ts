import type { CompiledSelector } from '../cel';

export type { CompiledSelector };

/** The CEL library is large, so it is loaded only for an input that has a selector. */
export function compileSelector(expression: string): CompiledSelector {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('../cel') as typeof import('../cel')).compileSelector(expression);
}
