import { parseArgs } from 'node:util';
import { InputError } from '../kube/errors';
import { own } from '../kube/labels';
import { nearest } from '../kube/nearest';

export interface FlagSpec {
  readonly help: string;
  /** What the help calls its value, such as `ZONE`. A flag with neither this nor `choices` is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly repeatable?: boolean;
  readonly short?: string;
}

/** By name, without the dashes. */
export type FlagSpecs = Readonly<Record<string, FlagSpec>>;

/** The `--format` of a command whose default is text. */
export function formatFlag(choices: readonly string[]): FlagSpec {
  return { choices, short: 'o', help: 'What to write to standard output. Default: text' };
}

/** The flags that were given. */
export class Flags {
  public constructor(private readonly given: ReadonlyMap<string, string[]>) {}

  public has(name: string): boolean {
    return this.given.has(name);
  }

  public value(name: string): string | undefined {
    return this.given.get(name)?.[0];
  }

  public values(name: string): string[] | undefined {
    return this.given.get(name);
  }
}

/** What the help calls a flag's value; undefined for a switch. */
export function valueName({ value, choices }: FlagSpec): string | undefined {
  return value ?? choices?.join('|');
}

export function parseFlags(args: readonly string[], specs: FlagSpecs): { flags: Flags; operands: string[] } {
  const options = Object.fromEntries(
    Object.entries(specs).map(([name, spec]) => [
      name,
      { type: valueName(spec) ? ('string' as const) : ('boolean' as const), ...(spec.short && { short: spec.short }) },
    ]),
  );
  // Not strict, so that the messages are ours.
  const { tokens, positionals } = parseArgs({ args: [...args], options, strict: false, tokens: true });
  const given = new Map<string, string[]>();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value = '', inlineValue } = token;
    const spec = own(specs, name);
    if (!spec) {
      throw unknownName(
        'flag',
        rawName,
        Object.keys(specs).map((known) => `--${known}`),
      );
    }
    const wanted = valueName(spec);
    if (!wanted && inlineValue) throw new InputError(`${rawName} takes no value.`);
    if (wanted && (value === '' || (!inlineValue && /^-./.test(value)))) {
      throw new InputError(`${rawName} needs a value: ${rawName} ${wanted}`);
    }
    if (spec.choices && !spec.choices.includes(value)) throw unknownName(`value of ${rawName}`, value, spec.choices);
    if (wanted && given.has(name) && !spec.repeatable) {
      throw new InputError(`${rawName} is given twice, and takes one value.`);
    }
    given.set(name, [...(given.get(name) ?? []), value]);
  }
  return { flags: new Flags(given), operands: positionals };
}

export function unknownName(what: string, name: string, known: readonly string[]): InputError {
  const meant = nearest(name, known);
  return new InputError(
    `Unknown ${what}: "${name}". ${meant ? `Did you mean ${meant}?` : `Use one of: ${known.join(', ')}.`}`,
  );
}
