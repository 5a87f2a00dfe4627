/** What a device selector can use in Kubernetes: the variable `device`, and functions beyond CEL's own. */

import { cel, Environment, everyPartOf, Expression } from './library';
import { toRegExp } from './patterns';
import { memo } from '../kube/collections';
import { DeviceAttribute, SelectableDevice } from '../kube/devices';
import { parseMilli } from '../kube/quantity';
import { compareSemver, parseSemver, SemanticVersion } from '../kube/semver';

class Quantity {
  constructor(public readonly milli: bigint) {}
}

class Semver {
  constructor(public readonly version: SemanticVersion) {}
}

type ByDomain = Map<string, Map<string, unknown>>;

export class Device {
  public readonly driver: string;
  public readonly allowMultipleAllocations: boolean;

  constructor(private readonly source: SelectableDevice) {
    this.driver = source.driver;
    this.allowMultipleAllocations = source.spec.allowMultipleAllocations ?? false;
  }

  public get attributes(): ByDomain {
    return withEveryDomain(this.attributesAsListed);
  }

  public get capacity(): ByDomain {
    return withEveryDomain(this.capacityAsListed);
  }

  public get attributesAsListed(): ByDomain {
    return byDomain(this.source.spec.attributes, this.driver, valueOf);
  }

  public get capacityAsListed(): ByDomain {
    return byDomain(this.source.spec.capacity, this.driver, ({ value = 0 }) => toQuantity(`${value}`));
  }
}

function byDomain<T>(values: Readonly<Record<string, T>> = {}, driver: string, convert: (value: T) => unknown) {
  const domains: ByDomain = new Map();
  for (const name in values) {
    const slash = name.indexOf('/');
    const domain = slash < 0 ? driver : name.slice(0, slash);
    memo(domains, domain, () => new Map<string, unknown>()).set(name.slice(slash + 1), convert(values[name]));
  }
  return domains;
}

/** A domain that the device has nothing in gives an empty map, not an error. The library takes no subclass of Map. */
function withEveryDomain(domains: ByDomain): ByDomain {
  domains.get = (domain) => Map.prototype.get.call(domains, domain) ?? new Map();
  return domains;
}

/** The library answers `in` by a lookup, which would find every domain. This has it ask the maps as they are listed. */
export function askListedDomains(root: Expression): void {
  for (const node of everyPartOf(root)) {
    const map = node.op === 'in' ? node.args[1] : undefined;
    if (map?.op === '.' && map.args[0].args === 'device' && /^(attributes|capacity)$/.test(map.args[1])) {
      map.args[1] += 'AsListed';
    }
  }
}

function valueOf({ int, bool, string, version }: DeviceAttribute): unknown {
  return version !== undefined ? toSemver(version) : int !== undefined ? BigInt(int) : (bool ?? string);
}

function fail(message: string): never {
  throw new cel.EvaluationError(message);
}

function toQuantity(text: string): Quantity {
  return new Quantity(parseMilli(text) ?? fail(`${JSON.stringify(text)} is not a quantity`));
}

function toSemver(text: string): Semver {
  return new Semver(parseSemver(text) ?? fail(`${JSON.stringify(text)} is not a semantic version`));
}

/** Drops a leading `v` and leading zeros, and fills in a missing minor or patch. */
function normalized(version: string): string {
  return version.replace(/^v?(\d+)(?:\.(\d+)(?:\.(\d+))?)?/, (_, ...numbers: string[]) =>
    numbers
      .slice(0, 3)
      .map((number = '0') => BigInt(number))
      .join('.'),
  );
}

const signOf = (value: bigint): bigint => (value > 0n ? 1n : value < 0n ? -1n : 0n);
const isInteger = ({ milli }: Quantity): boolean => milli % 1000n === 0n && milli / 1000n < 2n ** 63n;

const FUNCTIONS: Record<string, (...values: never[]) => unknown> = {
  'quantity(string): Quantity': toQuantity,
  'isQuantity(string): bool': (text: string) => parseMilli(text) !== undefined,
  'sign(Quantity): int': ({ milli }: Quantity) => signOf(milli),
  'Quantity.isInteger(): bool': isInteger,
  'Quantity.asInteger(): int': (it: Quantity) => (isInteger(it) ? it.milli / 1000n : fail('it is not an integer')),
  'Quantity.asApproximateFloat(): double': ({ milli }: Quantity) => Number(milli) / 1000,
  'Quantity.add(Quantity): Quantity': (it: Quantity, other: Quantity) => new Quantity(it.milli + other.milli),
  'Quantity.sub(Quantity): Quantity': (it: Quantity, other: Quantity) => new Quantity(it.milli - other.milli),
  'Quantity.add(int): Quantity': (it: Quantity, other: bigint) => new Quantity(it.milli + other * 1000n),
  'Quantity.sub(int): Quantity': (it: Quantity, other: bigint) => new Quantity(it.milli - other * 1000n),
  'semver(string): Semver': toSemver,
  'semver(string, bool): Semver': (text: string, lax: boolean) => toSemver(lax ? normalized(text) : text),
  'isSemver(string): bool': (text: string) => parseSemver(text) !== undefined,
  'isSemver(string, bool): bool': (text: string, lax: boolean) => Boolean(parseSemver(lax ? normalized(text) : text)),
  'Semver.major(): int': ({ version }: Semver) => version.numbers[0],
  'Semver.minor(): int': ({ version }: Semver) => version.numbers[1],
  'Semver.patch(): int': ({ version }: Semver) => version.numbers[2],
  'string.replace(string, string): string': (text: string, old: string, fresh: string) =>
    text.replaceAll(old, () => fresh),
  'string.MATCHES(string): bool': (text: string, pattern: string) => toRegExp(pattern).test(text),
  'MATCHES(string, string): bool': (text: string, pattern: string) => toRegExp(pattern).test(text),
  'HAS(ast): bool': hasMacro,
};

/** The types that have an order, with its -1, 0 or 1. */
const ORDERS: Record<string, (left: never, right: never) => bigint> = {
  Quantity: (left: Quantity, right: Quantity) => signOf(left.milli - right.milli),
  Semver: (left: Semver, right: Semver) => BigInt(compareSemver(left.version, right.version)),
};

interface Checker {
  check(node: Expression, context: unknown): unknown;
  getType(name: string): unknown;
}

function hasMacro({ args: [field] }: { args: readonly Expression[] }) {
  if (field.op !== '.') throw new cel.ParseError('has() takes a field, as in has(a.b)', field);
  const [holder, name] = field.args;
  return {
    async: false,
    typeCheck: (checker: Checker, _: unknown, context: unknown) =>
      checker.check(field, context) && checker.getType('bool'),
    evaluate(evaluator: { run(node: Expression, context: unknown): unknown }, _: unknown, context: unknown) {
      const value = evaluator.run(holder, context);
      return value instanceof Map ? value.has(name) : name in Object(value);
    },
  };
}

const TEXT_OR_REPLACED = /[rR](?:"[^"]*"|'[^']*')|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*|\b(has|matches)(?=\s*\()/g;

/**
 * The library's `has` refuses `has(a["b"].c)`, and its `matches` is JavaScript's. Neither can be overridden, so calls
 * go to ours, in capitals, which moves no position in the text.
 */
export function withOwnFunctions(expression: string): string {
  return expression.replace(TEXT_OR_REPLACED, (text, name?: string) => name?.toUpperCase() ?? text);
}

export function deviceEnvironment(): Environment {
  const environment = new cel.Environment({ enableOptionalTypes: true })
    .registerType('Quantity', { ctor: Quantity, fields: {} })
    .registerType('Semver', { ctor: Semver, fields: {} })
    .registerType('Device', {
      ctor: Device,
      fields: {
        driver: 'string',
        allowMultipleAllocations: 'bool',
        attributes: 'map<string, map<string, dyn>>',
        capacity: 'map<string, map<string, Quantity>>',
        attributesAsListed: 'map',
        capacityAsListed: 'map',
      },
    })
    .registerVariable('device', 'Device');
  const functions = { ...FUNCTIONS };
  for (const [type, compare] of Object.entries(ORDERS)) {
    functions[`${type}.compareTo(${type}): int`] = compare;
    functions[`${type}.isLessThan(${type}): bool`] = (left, right) => compare(left, right) < 0n;
    functions[`${type}.isGreaterThan(${type}): bool`] = (left, right) => compare(left, right) > 0n;
    environment.registerOperator(`${type} == ${type}`, (left, right) => compare(left as never, right as never) === 0n);
  }
  for (const [signature, handler] of Object.entries(functions)) {
    environment.registerFunction(signature, handler as (...values: unknown[]) => unknown);
  }
  return environment;
}

/** Kubernetes has these functions, or more forms of them, and this environment does not. */
export const LACKING_FUNCTIONS = new Set(
  `charAt format quote reverse replace indexOf lastIndexOf find findAll isSorted sum min max slice flatten sort distinct
  first last unwrap unwrapOpt ofNonZeroValue includes url isURL getScheme getHost getHostname getPort getEscapedPath
  getQuery ip isIP cidr isCIDR family containsIP containsCIDR masked prefixLength isUnspecified isLoopback
  isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast validate`.split(/\s+/),
);

/** Kubernetes has these names for groups of functions. */
export const LACKING_NAMESPACES = new Set(['sets', 'lists', 'strings', 'format', 'ip']);
