import { Decoded, DroppedField, FieldError, UnreadField } from './decoded';
import { existsIn, NEVER, OPAQUE, Shape, STRING } from './shape';
import { Site } from './site';
import { explainUnknownField } from './unknown-field';
import { isScalar, isStruct, Struct, withEntry, zeroValue } from './values';
import { either, formatPath, joinFields, notOneOf, Path, quote, wrongType } from './wording';
import { unlessEmpty } from '../collections';
import { describeGate, FeatureGates, GateName, isGateOn, NEWEST_MINOR, Release } from '../releases';

/** Decodes strictly and validates, in one walk. */
export function decode<T>(shape: Shape, raw: unknown, release: Release, path: Path = []): Decoded<T> {
  const decoder = new Decoder(shape, release, true, path);
  const object = (decoder.value(shape, raw) ?? {}) as T;
  const { errors, podErrors, dropped, unread } = decoder;
  return { object, errors, podErrors: errors.length > 0 ? [] : podErrors, dropped, unread: unlessEmpty(unread) };
}

const EVERY_RELEASE: Release = { minor: NEVER, featureGates: {} };

/**
 * Drops whatever does not fit the shape's types, and validates nothing. The fields of every version are kept.
 * @param gatesUsed Gets the feature gates that the value could not have been stored without.
 */
export function conform<T>(shape: Shape, raw: unknown, gatesUsed = new Set<GateName>()): T {
  return (new Decoder(shape, EVERY_RELEASE, false, [], gatesUsed).value(shape, raw) ?? {}) as T;
}

/** What an open struct keeps of a field that the release lacks. If another release has it, its type still has to hold. */
function kept(field: Shape | undefined, given: unknown): unknown {
  if (!field || given === undefined) return given;
  return new Decoder(field, EVERY_RELEASE, false, [], new Set()).value(field, given);
}

/** Each method returns its input if that needs no change, a changed copy if it does, and undefined if it must go. */
class Decoder implements Site {
  public readonly minor: number;
  public readonly featureGates: FeatureGates;
  public readonly errors: FieldError[] = [];
  public readonly podErrors: FieldError[] = [];
  public readonly dropped: DroppedField[] = [];
  public readonly unread: UnreadField[] = [];
  /**
   * Where the current part's decoding errors go, and where its validation errors go; undefined if they do not count.
   */
  private decodingErrors?: FieldError[];
  private validationErrors?: FieldError[];
  private malformedCount = 0;
  private reported?: Set<string>;
  private readonly path: Path[number][] = [];

  constructor(
    private readonly root: Shape,
    { minor, featureGates }: Release,
    strict: boolean,
    private readonly rootPath: Path,
    /** If it is given, every gate passes and is noted here. */
    private readonly gatesUsed?: Set<GateName>,
  ) {
    this.minor = minor;
    this.featureGates = featureGates;
    if (strict) this.decodingErrors = this.validationErrors = root.seenInPods ? this.podErrors : this.errors;
  }

  public get clean(): boolean {
    return this.errors.length === 0 && this.podErrors.length === 0;
  }

  public refuse(field: string, message: string): void {
    this.report(this.validationErrors, field, message);
  }

  public refusePods(field: string, message: string): void {
    this.report(this.podErrors, field, message);
  }

  public excuse(field: string): void {
    const prefix = `${this.fieldAt(field)}.`;
    for (const errors of [this.errors, this.podErrors]) {
      for (let index = errors.length - 1; index >= 0; index--) {
        if (errors[index].field.startsWith(prefix)) errors.splice(index, 1);
      }
    }
  }

  public value(shape: Shape, raw: unknown): unknown {
    const malformedBefore = this.malformedCount;
    const value = this.typed(shape, raw);
    if (!shape.rule || !this.validationErrors || value === undefined || this.malformedCount > malformedBefore) {
      return value;
    }
    // With an item gone, a list's rule would name the wrong indexes.
    if (shape.type !== 'list' || (value as unknown[]).length === (raw as unknown[]).length) {
      shape.rule(value as never, this);
    }
    return value;
  }

  private typed(shape: Shape, raw: unknown): unknown {
    switch (shape.type) {
      case 'opaque':
        return raw;
      case 'struct':
        return isStruct(raw) ? this.struct(shape, raw) : this.mistyped(shape, raw);
      case 'map':
        return isStruct(raw) ? this.map(shape.item!, raw) : this.mistyped(shape, raw);
      case 'list':
        return Array.isArray(raw) ? this.list(shape.item!, raw) : this.mistyped(shape, raw);
      default:
        if (!isScalar(shape, raw)) return this.mistyped(shape, raw);
        if (!shape.allowed || shape.allowed.includes(raw as string)) return raw;
        return this.refuse('', notOneOf(raw as string, shape.allowed));
    }
  }

  private struct(shape: Shape, raw: Struct): Struct | undefined {
    const { path, malformedCount } = this;
    const fields = shape.fields!;
    let result = raw;
    for (const name in raw) {
      const given = raw[name];
      const field = fields.get(name);
      let value: unknown;
      if (!field || (!field.ordinary && this.decodingErrors && !existsIn(field, this.minor))) {
        value = shape.others === 'keep' ? kept(field, given ?? undefined) : this.unknown(shape, name, given);
      } else if (given !== undefined && given !== null) {
        if (field === OPAQUE || (field === STRING && typeof given === 'string')) continue;
        path.push(name);
        value = field.ordinary ? this.value(field, given) : this.conditional(field, given);
        path.pop();
      }
      if (value !== given || value === undefined) result = withEntry(result, raw, name, value);
    }
    // A field that seems to be missing beside a malformed one is usually that one, misspelt.
    return shape.needed!.length === 0 || this.hasEssentials(shape, result, this.malformedCount === malformedCount)
      ? result
      : undefined;
  }

  private hasEssentials({ needed, fields }: Shape, value: Struct, reportMissing: boolean): boolean {
    let whole = true;
    for (let index = 0; index < needed!.length; index++) {
      const name = needed![index];
      const given = value[name];
      if (given !== undefined && given !== '' && !(Array.isArray(given) && given.length === 0)) continue;
      const { need, allowed, validatedFrom } = fields!.get(name)!;
      const errors = this.validationErrors && this.minor < validatedFrom ? this.podErrors : this.validationErrors;
      if (reportMissing) {
        this.report(
          errors,
          name,
          given === undefined ? `is required${allowed ? `: ${either(allowed)}` : ''}` : 'must not be empty',
        );
      }
      if (given === undefined && need === 'essential') whole = false;
    }
    return whole;
  }

  /** A field behind a feature gate is decoded but not validated; some others are validated only in a Pod. */
  private conditional(field: Shape, given: unknown): unknown {
    const widening = field.gatedValues?.get(given);
    if (widening) {
      if (this.passes(widening)) return given;
      return this.refuse('', `${quote(given as string)} is not allowed without ${describeGate(widening, this)}`);
    }
    const gate = typeof field.gate === 'function' ? field.gate(given, this) : field.gate;
    const isDropped = gate !== undefined && !this.passes(gate);
    if (!isDropped && !field.seenInPods && this.minor >= field.validatedFrom) return this.value(field, given);
    const { decodingErrors, validationErrors } = this;
    this.validationErrors = isDropped ? undefined : validationErrors && this.podErrors;
    if (field.seenInPods) this.decodingErrors &&= this.podErrors;
    const value = this.value(field, given);
    this.decodingErrors = decodingErrors;
    this.validationErrors = validationErrors;
    if (!isDropped) return value;
    return value === undefined ? undefined : this.drop('', value, describeGate(gate, this));
  }

  private passes(gate: GateName): boolean {
    this.gatesUsed?.add(gate);
    return this.gatesUsed !== undefined || isGateOn(gate, this);
  }

  private drop(name: string, value: unknown, needs: string): undefined {
    const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    if (!isEmpty) this.dropped.push({ field: this.fieldAt(name), needs });
    return undefined;
  }

  private unknown({ others, fields }: Shape, name: string, given: unknown): undefined {
    if (given === undefined || others === 'drop' || !this.decodingErrors) return undefined;
    const field = fields!.get(name);
    // An operator may know a field that its cluster does not, and the API server then ignores it.
    if (field && this.decodingErrors === this.podErrors) {
      if (this.minor >= field.added) return undefined;
      const needs = typeof field.gate === 'string' ? describeGate(field.gate, this) : `1.${field.added} or later`;
      return this.drop(name, given, needs);
    }
    const { message, isMisspelt, isMisplaced } = explainUnknownField(
      this.root,
      this.path,
      name,
      this.minor,
      this.rootPath,
    );
    // A later release may add a field, even one that another struct has, but not one that is spelt like its neighbour.
    if (field || isMisspelt || this.minor <= NEWEST_MINOR) return this.malformed(name, message);
    this.unread.push({ field: this.fieldAt(name), message, isMisplaced });
    return undefined;
  }

  private map(item: Shape, raw: Struct): Struct {
    let result = raw;
    for (const key in raw) {
      const given = raw[key];
      if (isScalar(item, given)) continue;
      if (item.type === 'struct' && isStruct(given)) {
        this.path.push(key);
        const value = this.value(item, given);
        this.path.pop();
        if (value !== given) result = withEntry(result, raw, key, value);
        continue;
      }
      if (given !== undefined && given !== null) this.malformed(`[${key}]`, wrongType(item, given));
      result = withEntry(result, raw, key, given === null ? zeroValue(item) : undefined);
    }
    return result;
  }

  private list(item: Shape, raw: readonly unknown[]): readonly unknown[] {
    let copy: unknown[] | undefined;
    for (let index = 0; index < raw.length; index++) {
      this.path.push(index);
      const value = this.value(item, raw[index] ?? zeroValue(item));
      this.path.pop();
      if (value !== raw[index] || value === undefined) copy ??= raw.slice(0, index);
      if (value !== undefined) copy?.push(value);
    }
    return copy ?? raw;
  }

  private mistyped(shape: Shape, raw: unknown): undefined {
    return this.decodingErrors && this.malformed('', wrongType(shape, raw));
  }

  private malformed(field: string, message: string): undefined {
    this.malformedCount++;
    this.report(this.decodingErrors, field, message);
    return undefined;
  }

  /** The first error in a field is the cause, so none is added for it or for the fields around it. */
  private report(errors: FieldError[] | undefined, relative: string, message: string): void {
    if (!errors) return;
    const field = this.fieldAt(relative);
    this.reported ??= new Set();
    if (this.reported.has(field)) return;
    errors.push({ field, message });
    this.reported.add(field);
    for (let depth = 0; depth <= this.path.length; depth++) {
      this.reported.add(formatPath([...this.rootPath, ...this.path.slice(0, depth)]));
    }
  }

  private fieldAt(relative: string): string {
    return joinFields(formatPath([...this.rootPath, ...this.path]), relative);
  }
}
