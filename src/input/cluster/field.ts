import { InputError } from '../../kube/errors';
import { own } from '../../kube/labels';
import { labelValueProblem, placeholderProblem, qualifiedNameProblem } from '../../kube/names';
import { nearest } from '../../kube/nearest';
import { parseTaint, taintProblem } from '../../kube/parse-taint';
import { parseMilli } from '../../kube/quantity';
import { parseInteger } from '../../kube/selectors';
import { Labels, NodeTaint, Quantity, Requirement, ResourceList } from '../../kube/types';

/** The largest cluster that any platform offers. */
const MOST_NODES = 130_000;

/** What is wrong with a value, and where it is. */
export class FieldProblem extends Error {
  public constructor(
    public readonly path: readonly string[],
    message: string,
  ) {
    super(message);
  }

  /** As the API server writes paths: `spec.pools[0].name`. */
  public get field(): string {
    return this.path
      .map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${key}`))
      .join('')
      .replace(/^\./, '');
  }
}

/**
 * A value in an untrusted object. Each reader gives it typed, or throws a FieldProblem.
 * An absent map or list reads as empty; an absent scalar is a problem, so ask for those through `optional`.
 */
export class Field {
  public constructor(
    public readonly value: unknown,
    public readonly path: readonly string[] = [],
  ) {}

  public get optional(): Field | undefined {
    return this.value === undefined || this.value === null ? undefined : this;
  }

  public at(...keys: string[]): Field {
    return keys.reduce<Field>((field, key) => new Field(own(field.map(), key), [...field.path, key]), this);
  }

  public entries(): [string, Field][] {
    return Object.entries(this.map()).map(([key, value]) => [key, new Field(value, [...this.path, key])]);
  }

  public items(): Field[] {
    const list = this.value ?? [];
    return Array.isArray(list)
      ? Array.from(list, (item, index) => new Field(item, [...this.path, `${index}`]))
      : this.mustBe('a list');
  }

  /** Refuses other keys, so that a misspelt one is not quietly ignored. */
  public only(known: readonly string[]): Field {
    for (const [key, field] of this.entries()) {
      if (known.includes(key)) continue;
      const meant = nearest(key, known);
      field.refuse(`unknown field; ${meant ? `did you mean ${meant}?` : `the known ones are ${known.join(', ')}`}`);
    }
    return this;
  }

  public string(): string {
    if (typeof this.value === 'string') return this.value;
    return this.mustBe(
      typeof this.value === 'number' || typeof this.value === 'boolean' ? 'a string, in quotes' : 'a string',
    );
  }

  public strings(): string[] {
    return this.items().map((item) => item.string());
  }

  public nonEmptyString(): string {
    return this.checked((text) => (text === '' ? 'must not be empty' : undefined));
  }

  /** A string in which `problemOf` finds no fault. */
  public checked(problemOf: (text: string) => string | undefined): string {
    const text = this.string();
    const problem = problemOf(text);
    return problem === undefined ? text : this.refuse(`${JSON.stringify(text)} ${problem}`);
  }

  /** A label value that is not empty, such as the name of a pool or a zone. */
  public name(): string {
    return this.checked((text) => (text === '' ? 'must not be empty' : labelValueProblem(text)));
  }

  public names(): string[] {
    return [...new Set(this.items().map((item) => item.name()))];
  }

  public oneOf<T extends string>(allowed: readonly T[]): T {
    return allowed.find((candidate) => candidate === this.value) ?? this.mustBe(`one of ${allowed.join(', ')}`);
  }

  public boolean(): boolean {
    return typeof this.value === 'boolean' ? this.value : this.mustBe('true or false');
  }

  public count(): number {
    return Number.isSafeInteger(this.value) && (this.value as number) >= 0
      ? (this.value as number)
      : this.mustBe('a whole number, 0 or more');
  }

  /** A number of nodes that the engine has to make. */
  public nodeCount(): number {
    return this.count() <= MOST_NODES ? this.count() : this.mustBe(`at most ${MOST_NODES}`);
  }

  public quantity(): Quantity {
    const { value } = this;
    const isQuantity = (typeof value === 'string' || typeof value === 'number') && (parseMilli(value) ?? -1n) >= 0n;
    return isQuantity ? value : this.mustBe('a quantity, 0 or more, such as 8, 500m or 32Gi');
  }

  public labels(): Labels {
    return this.qualifiedMap((field) => field.checked(labelValueProblem));
  }

  /** Labels that an API server has accepted already. */
  public acceptedLabels(): Labels {
    if (Object.values(this.map()).some((value) => typeof value !== 'string')) this.labels();
    return this.map() as Labels;
  }

  public resources(): ResourceList {
    return this.qualifiedMap((field) => field.quantity());
  }

  /** A taint as the API writes it: `{ key, value, effect }`. */
  public taint(): NodeTaint {
    const [key, value, effect] = [
      this.at('key').string(),
      this.at('value').optional?.string(),
      this.at('effect').string(),
    ];
    const taint = value ? { key, value, effect } : { key, effect };
    const problem = taintProblem(taint);
    return problem === undefined ? (taint as NodeTaint) : this.refuse(`illegal taint ${problem}`);
  }

  public taints(): NodeTaint[] {
    return this.items().map((item) => item.taint());
  }

  /** A taint as kubectl writes it: `key=value:Effect`. */
  public taintText(): NodeTaint {
    return this.blame(() => parseTaint(this.string()));
  }

  /** A node selector requirement, or one with Karpenter's `Gte` or `Lte`, which become `Gt` and `Lt`. */
  public requirement(): Requirement {
    const key = this.at('key').checked(qualifiedNameProblem);
    const operator = this.at('operator').oneOf(['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt', 'Gte', 'Lte']);
    const field = this.at('values');
    const values = field
      .items()
      .map((value) =>
        value.checked((text) => (parseInteger(text) === undefined ? labelValueProblem(text) : undefined)),
      );
    if (operator === 'Exists' || operator === 'DoesNotExist') return { key, operator };
    if (operator === 'In' && values.length === 0) field.refuse('must have at least one value for operator In');
    if (operator === 'In' || operator === 'NotIn') return { key, operator, values };
    const bound =
      (values.length === 1 ? parseInteger(values[0]) : undefined) ??
      field.refuse(`must be one whole number for operator ${operator}`);
    const step = { Gt: 0n, Lt: 0n, Gte: -1n, Lte: 1n }[operator];
    return { key, operator: operator.slice(0, 2), values: [`${bound + step}`] };
  }

  public requirements(): Requirement[] {
    return this.items().map((item) => item.requirement());
  }

  /** Makes an InputError from `read` a problem of this field. */
  public blame<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      if (error instanceof InputError) this.refuse(error.message);
      throw error;
    }
  }

  public mustBe(expected: string): never {
    const unfilled = typeof this.value === 'string' && placeholderProblem(this.value);
    if (unfilled) this.refuse(unfilled);
    return this.refuse(
      this.optional ? `must be ${expected}, not ${describe(this.value)}` : `is required: give ${expected}`,
    );
  }

  public refuse(message: string): never {
    throw new FieldProblem(this.path, message);
  }

  private map(): Readonly<Record<string, unknown>> {
    const map = this.value ?? {};
    return typeof map === 'object' && !Array.isArray(map) ? (map as Record<string, unknown>) : this.mustBe('a map');
  }

  private qualifiedMap<T>(read: (field: Field) => T): Record<string, T> {
    return Object.fromEntries(
      this.entries().map(([key, field]) => {
        const problem = qualifiedNameProblem(key);
        return problem === undefined
          ? [key, read(field)]
          : this.refuse(`illegal key ${JSON.stringify(key)}: ${problem}`);
      }),
    );
  }
}

function describe(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'string'
    ? JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value)
    : String(value);
}
