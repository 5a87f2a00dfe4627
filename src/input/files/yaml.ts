import { EventType, loadAll, LoadOptions, State, YAMLException } from 'js-yaml';
import { AliasExpander, weightOf } from './aliases';
import { MAX_NESTING } from './limits';
import { Document, Source, Span } from './source';
import { explainSyntaxError, UNRENDERED_TEMPLATE } from './syntax-errors';
import { KUBECTL_SCHEMA, MergeKey } from './yaml-schema';

/** What js-yaml makes of a mapping that is used as a key, as in `{{ .Values.name }}`. */
export const MAPPING_AS_KEY = '[object Object]';

/** Parses text as kubectl would. `json` lets the last of two equal keys win. */
export function loadYaml(text: string, listener: (event: EventType, state: State) => void): unknown[] {
  // js-yaml counts a scalar as up to two levels.
  const options: LoadOptions & { maxDepth: number } = {
    schema: KUBECTL_SCHEMA,
    json: true,
    maxDepth: MAX_NESTING + 2,
    listener,
  };
  return loadAll(text, null, options);
}

/** The YAML documents in a source, or in a part of it. */
export function parseYaml(source: Source, within: Span = { start: 0, end: source.text.length }): Document[] {
  const roots: Span[] = [];
  const spans = new Map<unknown, Span>();
  const starts: number[] = [];
  let needsExpansion = false;
  let written = 0;

  const listener = (event: EventType, { position, result, kind }: State): void => {
    const offset = within.start + position;
    if (event === 'open') {
      starts.push(offset);
      return;
    }
    const start = starts.pop()!;
    if (starts.length === 0) roots.push({ start, end: offset });
    if (Number.isNaN(result)) {
      throw source.error(offset, 'Kubernetes takes no infinite number or NaN. Put the value in quotes');
    }
    // A node with a value and no kind is an alias.
    const isAlias = kind === null && result !== null;
    needsExpansion ||= isAlias || result instanceof MergeKey;
    written += isAlias ? 1 : weightOf(result);
    if (kind !== 'mapping') return;
    if (Object.hasOwn(result, MAPPING_AS_KEY)) {
      throw source.error(start + source.text.slice(start, offset).search(/\S/), UNRENDERED_TEMPLATE);
    }
    if (starts.length <= 2 || 'metadata' in result) spans.set(result, { start, end: offset });
  };

  let values: unknown[];
  try {
    values = loadYaml(source.text.slice(within.start, within.end), listener);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw explainSyntaxError(
      source,
      within.start + error.mark.position,
      error.reason,
      starts[0] ?? roots.at(-1)?.start ?? within.start,
    );
  }

  const expander = new AliasExpander(written, (original, copy) => {
    if (spans.has(original)) spans.set(copy, spans.get(original)!);
  });
  return values.map((value, index) => ({
    value: needsExpansion ? expander.expand(value, (cause) => source.error(roots[index].start, cause)) : value,
    span: roots[index],
    spans,
  }));
}
