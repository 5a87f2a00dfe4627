import { Part, Stage } from './adapter';
import { FieldMap } from './field-map';
import { requirementsOf } from '../kube/selectors';
import { Controller, LabelSelector } from '../kube/types';

/** The fields of a kind that keeps its pods as a Deployment does. */
export const REPLICATED_FIELDS: FieldMap = { pod: { '': ['spec', 'template'] }, replicas: ['spec', 'replicas'] };

/** `spec.replicas` pods of `spec.template`. */
export function replicatedPart({ spec }: Controller): Part {
  return {
    role: 'replicated',
    replicas: countOf(spec?.replicas),
    template: spec?.template ?? {},
    fields: REPLICATED_FIELDS,
    selector: spec?.selector,
  };
}

/** A part is named only where its object has several. */
export function withLoneUnnamed(parts: readonly Part[]): readonly Part[] {
  return parts.length === 1 && parts[0].name ? [{ ...parts[0], name: undefined }] : parts;
}

/** An update whose new pods all have to run before any old one goes. */
export function bothSetsAtOnce(replicas: number): Stage[] {
  return [{ fresh: replicas, old: 0 }];
}

/** A count that is absent, or is no whole number, is the default. */
export function countOf(written: unknown, byDefault = 1): number {
  return typeof written === 'number' && Number.isInteger(written) ? Math.max(0, written) : byDefault;
}

/** What selects a part's pods: its own selector, else their labels. Undefined if nothing does. */
export function selectorOf({ selector, template }: Pick<Part, 'selector' | 'template'>): LabelSelector | undefined {
  return [selector, { matchLabels: template.metadata?.labels ?? {} }].find(
    (each) => each && requirementsOf(each).length > 0,
  );
}

/** The keys for a spread's `matchLabelKeys`, which keep an update's old pods from counting against its new ones. */
export function revisionKeysOf({ overlapsRevisions, revisionLabel }: Part): string[] | undefined {
  return overlapsRevisions && revisionLabel ? [revisionLabel] : undefined;
}
