import { SENSITIVE, UNKNOWN } from './format';
import { groupBy } from '../../../kube/collections';
import { Field } from '../field';

export interface Resource {
  readonly address: string;
  /** The address of its module's instance. */
  readonly module: string;
  readonly type: string;
  readonly isData: boolean;
  readonly references: readonly string[];
  readonly values: Field;
}

/** The resources of one plan or state. */
export class Resources {
  private readonly byType: ReadonlyMap<string, Resource[]>;

  public constructor(resources: Field) {
    const all = resources.entries().map(([address, resource]) => ({
      address,
      module: resource.at('module').string(),
      type: resource.at('type').string(),
      isData: resource.at('isData').boolean(),
      references: resource.at('references').strings(),
      values: resource.at('values'),
    }));
    this.byType = groupBy(all, ({ type }) => type);
  }

  /** Data sources too. */
  public all(type: string): readonly Resource[] {
    return this.byType.get(type) ?? [];
  }

  public managed(type: string): Resource[] {
    return this.all(type).filter(({ isData }) => !isData);
  }

  /** Those of a type that a plan's configuration names in the resource. Of several instances, only any that it singles out. */
  public referredToBy({ module, references }: Resource, type: string): Resource[] {
    const named = new Set(references.map((reference) => (module ? `${module}.${reference}` : reference)));
    const exact = this.all(type).filter(({ address }) => named.has(address));
    return exact.length > 0 ? exact : this.all(type).filter((each) => named.has(withoutKey(each)));
  }

  /** The one of a type that a resource belongs with, where a plan does not know the id that links them yet. */
  public likelyPartnerOf(resource: Resource, type: string): Resource | undefined {
    const referred = this.referredToBy(resource, type);
    const near = referred.length > 0 ? referred : this.all(type).filter(({ module }) => module === resource.module);
    const likely = near.length > 1 ? near.filter((each) => keyOf(each) === keyOf(resource)) : near;
    return likely.length === 1 ? likely[0] : undefined;
  }

  /** The values of the cluster that it manages, else of the only one that it looks up. Empty if there is neither. */
  public cluster(type: string): Field {
    const looksUpOne = this.all(type).length === 1;
    return (this.managed(type)[0] ?? (looksUpOne ? this.all(type)[0] : undefined))?.values ?? new Field(undefined);
  }
}

/** Its `count` or `for_each` key, in brackets. */
function keyOf({ address }: Resource): string {
  return /\[(?:\d+|"(?:[^"\\]|\\.)*")\]$/.exec(address)?.[0] ?? '';
}

function withoutKey(resource: Resource): string {
  return resource.address.slice(0, resource.address.length - keyOf(resource).length);
}

/** A name for a pool whose own is not known: the last key or name in its address. */
export function nameFromAddress(resource: Resource): string {
  const key = [...resource.address.matchAll(/\["([^"]*)"\]/g)].at(-1)?.[1];
  return asName(key ?? resource.address.split('.').at(-1)!);
}

export function asName(text: string): string {
  return (
    text
      .slice(0, 63)
      .match(/[a-z\d]+/gi)
      ?.join('-') ?? 'pool'
  );
}

/** Why the value, or a part of it, cannot be read. Undefined if it can. */
export function whyHidden({ value }: Field): string | undefined {
  const parts = typeof value === 'object' && value !== null ? Object.values(value) : [value];
  if (parts.includes(SENSITIVE)) return 'is marked sensitive';
  return parts.includes(UNKNOWN) ? 'is not known until apply' : undefined;
}

/** The field, if it is set and can be read. */
export function known(field: Field | undefined): Field | undefined {
  return field && whyHidden(field) === undefined ? field.optional : undefined;
}

/** Terraform writes a block as a list, even if there can be only one. An absent or unknown one reads as empty. */
export function blockOf(field: Field | undefined, name: string): Field {
  return known(field?.at(name))?.items()[0] ?? new Field(undefined, [...(field?.path ?? []), name, '0']);
}
