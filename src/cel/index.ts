/** Device selectors. `input/selectors.ts` loads this folder on first use. */

import { costOf } from './cost';
import {
  askListedDomains,
  Device,
  deviceEnvironment,
  LACKING_FUNCTIONS,
  LACKING_NAMESPACES,
  withOwnFunctions,
} from './environment';
import { Environment, everyPartOf, Expression, functionOf, partsOf } from './library';
import { onceForLikeDevices } from './like-devices';
import { impossibleCallIn } from './methods';
import { isPortable, toRegExp } from './patterns';
import { SelectableDevice } from '../kube/devices';
import { MAX_SELECTOR_COST } from '../limits';

export interface CompiledSelector {
  /** Whether it selects the device, or why it fails on it. Absent if there is a problem. */
  readonly test?: (device: SelectableDevice) => boolean | string;
  /** Why the API server refuses it. */
  readonly invalid?: string;
  /** Why it cannot be evaluated here, though it may be in a cluster. */
  readonly unsupported?: string;
}

interface CelError extends Error {
  readonly summary?: string;
  readonly code?: string;
  readonly node?: Expression;
}

let environment: Environment | undefined;

export function compileSelector(expression: string): CompiledSelector {
  try {
    const program = (environment ??= deviceEnvironment()).parse(withOwnFunctions(expression));
    askListedDomains(program.ast);
    const { error, type } = program.check();
    if (error) return lackIn(program.ast, error as CelError) ?? invalidFor(error as CelError);
    if (type !== 'bool' && type !== 'dyn') return { invalid: `it must give a bool, not ${type}` };
    const call = impossibleCallIn(program.ast, environment);
    if (call) return { invalid: wordsOf(new Error(call)) };
    const unsupported = whyUnsupported(program.ast);
    if (unsupported) return { unsupported };
    return {
      test: onceForLikeDevices(program.ast, (device) => evaluate(() => program({ device: new Device(device) }))),
    };
  } catch (error) {
    const isTooLarge = error instanceof RangeError || (error as CelError).code === 'limit_exceeded';
    return isTooLarge ? { unsupported: 'it is too large' } : invalidFor(error as CelError);
  }
}

function evaluate(run: () => unknown): boolean | string {
  try {
    const result = run();
    return typeof result === 'boolean' ? result : 'it does not give a bool';
  } catch (error) {
    return wordsOf(error as CelError);
  }
}

/** Throws on a pattern that does not compile, as the API server does. */
function whyUnsupported(root: Expression): string | undefined {
  for (const node of everyPartOf(root)) {
    if (functionOf(node) !== 'MATCHES') continue;
    const { op, args: pattern } = partsOf(node)[1];
    if (op !== 'value') return 'it computes a pattern';
    if (!isPortable(`${pattern}`)) return `the pattern ${JSON.stringify(pattern)} needs RE2`;
    toRegExp(`${pattern}`);
  }
  return costOf(root) > MAX_SELECTOR_COST ? `it may take more than ${MAX_SELECTOR_COST} steps on a device` : undefined;
}

/** Where a type error is this environment's, and would be none in Kubernetes. */
function lackIn(root: Expression, error: CelError): CompiledSelector | undefined {
  const { node, code } = error;
  const name = node && functionOf(node);
  if (name && LACKING_FUNCTIONS.has(name)) return { unsupported: `it needs the function ${name}` };
  if (node?.op === 'id' && LACKING_NAMESPACES.has(node.args)) {
    return { unsupported: `it needs the functions of ${node.args}` };
  }
  for (const part of everyPartOf(root)) {
    const loop = functionOf(part) ?? '';
    const bindsTwo = /^(all|exists|exists_one)$/.test(loop) && partsOf(part).length > 3;
    if (bindsTwo || /^(existsOne|transform|opt(Flat)?Map|sortBy)/.test(loop)) {
      return { unsupported: `it needs the macro ${loop}${bindsTwo ? ' with two variables' : ''}` };
    }
  }
  // Kubernetes is more lenient with a value whose type is known only on a device.
  const isAboutDyn = code?.startsWith('heterogeneous') ? /'dyn'/ : /<dyn>/;
  return isAboutDyn.test(wordsOf(error)) ? { unsupported: wordsOf(error) } : undefined;
}

function invalidFor(error: CelError): CompiledSelector {
  const at = error.node?.pos;
  return { invalid: `${wordsOf(error)}${at === undefined ? '' : `, at character ${at + 1}`}` };
}

function wordsOf({ summary, message }: CelError): string {
  return (summary ?? message).replace(/^[A-Z](?=[a-z])|\bMATCHES\b/g, (text) => text.toLowerCase());
}
