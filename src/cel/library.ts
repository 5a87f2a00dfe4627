import type * as Cel from '@marcbachmann/cel-js' with { 'resolution-mode': 'import' };

export type Expression = Cel.ASTNode;
export type Environment = Cel.Environment;

/** The library is published only as an ES module, so the build bundles it into this folder's CommonJS. */
// eslint-disable-next-line @typescript-eslint/no-require-imports, import/no-extraneous-dependencies
export const cel: typeof Cel = require('@marcbachmann/cel-js');

/** The expressions that one is made of. A method's receiver is the first. */
export function partsOf(node: Expression): readonly Expression[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return [];
    case '.':
    case '.?':
      return [node.args[0]];
    case 'call':
      return node.args[1];
    case 'rcall':
      return [node.args[1], ...node.args[2]];
    case 'map':
      return node.args.flat();
    case '!_':
    case '-_':
      return [node.args];
    default:
      return node.args;
  }
}

export function* everyPartOf(node: Expression): Generator<Expression> {
  yield node;
  for (const part of partsOf(node)) yield* everyPartOf(part);
}

export function functionOf(node: Expression): string | undefined {
  return node.op === 'call' || node.op === 'rcall' ? node.args[0] : undefined;
}
