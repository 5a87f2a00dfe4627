import { Expression, functionOf, partsOf } from './library';
import { sum } from '../kube/collections';

/** A device has at most so many attributes and capacities, and a text among them at most so many characters. */
const MOST_ENTRIES = 32;
const TEXT_LENGTH = 64;

const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];

interface Estimate {
  readonly steps: number;
  /** The most items, or pieces of text, that its value holds. */
  readonly size: number;
}

/** The most steps that evaluating an expression can take on one device. */
export function costOf(expression: Expression): number {
  return estimate(expression, new Map()).steps;
}

/** @param sizes Those of the variables that loops and `cel.bind` have bound. */
function estimate(node: Expression, sizes: ReadonlyMap<unknown, number>): Estimate {
  if (node.op === 'value') return { steps: 1, size: Math.ceil(String(node.args).length / TEXT_LENGTH) || 1 };
  if (node.op === 'id') return { steps: 1, size: sizes.get(node.args) ?? MOST_ENTRIES };
  const name = functionOf(node) ?? '';
  const [receiver, variable, ...rest] = partsOf(node);
  const within = (size: number, body: readonly Expression[]) =>
    total(body.map((part) => estimate(part, new Map(sizes).set(variable.args, size))));

  if (name === 'bind' && rest.length === 2) {
    const value = estimate(rest[0], sizes);
    const body = within(value.size, rest.slice(1));
    return { steps: value.steps + body.steps, size: body.size };
  }
  if (LOOPS.includes(name) && rest.length > 0) {
    const range = estimate(receiver, sizes);
    const turns = receiver.op === 'list' ? receiver.args.length : range.size;
    const body = within(range.size, rest);
    const size = name === 'map' ? turns * body.size : name === 'filter' ? range.size : 1;
    return { steps: range.steps + turns * body.steps, size };
  }
  const parts = partsOf(node).map((part) => estimate(part, sizes));
  const { steps, size } = total(parts);
  const multiplies = name === 'join' || name === 'replace';
  const made =
    name === 'split' || multiplies
      ? parts[0].size * (multiplies ? parts.at(-1)!.size : 1) * (name === 'join' ? 2 : TEXT_LENGTH)
      : size;
  return { steps: steps + 1 + Math.floor(made / MOST_ENTRIES), size: made };
}

function total(parts: readonly Estimate[]): Estimate {
  return { steps: sum(parts, ({ steps }) => steps), size: sum(parts, ({ size }) => size) };
}
