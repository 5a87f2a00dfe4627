import { IConstruct } from 'constructs';

/**
 * Constructs are told by registered symbols, never by `instanceof`, so that two copies of this library work together.
 */

export function sharedSymbol(name: string): symbol {
  return Symbol.for(`cdk8s-placement.${name}`);
}

export function mark(object: object, symbol: symbol, value: unknown = true): void {
  Object.defineProperty(object, symbol, { value });
}

export function markOf<T>(object: unknown, symbol: symbol): T | undefined {
  return typeof object === 'object' && object !== null ? (object as Record<symbol, T | undefined>)[symbol] : undefined;
}

/** The value under a symbol, which is made on first use. */
export function markOnce<T>(object: object, symbol: symbol, make: () => T): T {
  if (!(symbol in object)) mark(object, symbol, make());
  return markOf<T>(object, symbol)!;
}

/** False once it has been removed from its scope. */
export function isAttached(construct: IConstruct): boolean {
  return construct.node.scope?.node.tryFindChild(construct.node.id) === construct;
}

/** False once it, or any scope between the two, has been removed. */
export function isStillInside(scope: IConstruct, construct: IConstruct): boolean {
  return construct === scope || (isAttached(construct) && isStillInside(scope, construct.node.scope!));
}
