import { Document, Source, Span } from './source';
import { CUT_OFF, printedOutputCause } from './syntax-errors';
import { itemTypeOf } from '../../kube/lists';
import { kindMeant } from '../../kube/misspelt-kind';
import { valueAt } from '../../kube/objects';

/** A Kubernetes object, and where it is written. */
export interface Located {
  readonly object: object;
  readonly source: Source;
  readonly span: Span;
}

const TYPE_FIELDS = ['apiVersion', 'kind'] as const;

type TypeMeta = Partial<Record<(typeof TYPE_FIELDS)[number], string>>;

function typeOf(value: unknown): TypeMeta {
  return Object.fromEntries(
    TYPE_FIELDS.map((field) => [field, valueAt(value, [field])]).filter(
      ([, text]) => typeof text === 'string' && text !== '',
    ),
  );
}

/**
 * Whether it was meant as a Kubernetes object, if perhaps a broken one. A Helm `Chart.yaml`, with only an `apiVersion`,
 * was not.
 */
export function looksLikeObject(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(looksLikeObject);
  return [...TYPE_FIELDS, 'metadata', 'items'].filter((field) => valueAt(value, [field]) !== undefined).length >= 2;
}

/** The objects in a document, with lists taken apart. */
export function objectsIn(source: Source, document: Document): Located[] {
  const collect = (value: unknown, outer: Span, implied: TypeMeta): Located[] => {
    if (value === null || value === undefined) return [];
    const span = document.spans.get(value) ?? outer;
    if (Array.isArray(value)) return value.flatMap((item) => collect(item, span, implied));

    const own = typeOf(value);
    const { apiVersion, kind } = { ...implied, ...own };
    if (typeof value !== 'object' || !apiVersion || !kind) {
      throw source.error(span.start, whyNoObject(source, value, { apiVersion, kind }));
    }

    const items = valueAt(value, ['items']);
    if (kind.endsWith('List') && Array.isArray(items)) {
      return collect(items, span, itemTypeOf({ apiVersion, kind }) ?? {});
    }
    if (kind.endsWith('List') && 'items' in value && items === undefined) return [];
    if (kind === 'List') throw source.error(span.start, 'this List has no list of items');

    const meant = kindMeant(apiVersion, kind);
    if (meant) throw source.error(span.start, `${apiVersion} has no kind ${JSON.stringify(kind)}. Write ${meant}`);
    return [{ object: own.apiVersion && own.kind ? value : { ...value, apiVersion, kind }, source, span }];
  };
  return collect(document.value, document.span, {});
}

function whyNoObject(source: Source, value: unknown, type: TypeMeta): string {
  const printed = printedOutputCause(source.text);
  if (printed) return printed;
  if (typeof value !== 'object') {
    return `expected a Kubernetes object, but found ${JSON.stringify(String(value).slice(0, 40))}`;
  }
  // kubectl writes a List's kind after its items.
  if (!type.kind && valueAt(value, ['items'])) return `this list has items but no kind. ${CUT_OFF}`;
  return `this is not a Kubernetes object: it has no ${TYPE_FIELDS.filter((field) => !type[field]).join(' and no ')}`;
}
