import { Edit } from '../advice/changes';
import { Step } from '../advice/step';
import { Origin } from '../api/origin';
import { formatField, valueAt } from '../kube/objects';
import { formatRequirement } from '../kube/selectors';
import { tolerationFor } from '../kube/taints';

const PLAIN_SCALAR = /^(?!(y|n|yes|no|on|off|true|false|null)$)([a-z][\w./-]*|\d+(m|[KMGT]i))$/i;

/** Another way to say a step, such as the call that a construct's author would write; undefined if there is none. */
export type StepPhrasing = (step: Step, origin: Origin) => string | undefined;

/** The input that a fix is about. */
export interface FixContext {
  readonly objects: readonly unknown[];
  readonly origins?: readonly Origin[];
  /** The index of the finding's own object. */
  readonly index?: number;
}

/** What to do, as fields and values wherever `phrase` has nothing better. */
export function describeSteps(steps: readonly Step[], context: FixContext, phrase?: StepPhrasing): string {
  return steps
    .map((step) => {
      const origin = context.origins?.[step.objectIndex] ?? {};
      const text = phrase?.(step, origin) ?? inFields(step) + placeOf(step.objectIndex, origin, context);
      return step.risksDowntime ? `${text}, if it may be down during an update` : text;
    })
    .join(', and ');
}

function inFields({ edits, gist }: Step): string {
  const [{ path, value }] = edits;
  const adding = (items: readonly unknown[]) => `add ${items.map(formatYaml).join(' and ')} to ${formatField(path)}`;
  switch (gist?.type) {
    case 'move-field':
      return `move ${formatField(gist.from)} to ${formatField(gist.to)}`;
    case 'reselect': {
      const { asked, meant, renamedIn } = gist;
      if (!renamedIn) break;
      return `replace ${formatYaml(asked.key)} with ${formatYaml(meant.key)}: ${formatYaml(meant.values![0])} in ${formatField(renamedIn)}`;
    }
    case 'drop-requirement':
      if (value === undefined) break;
      return `remove ${formatRequirement(gist.requirement)} from ${formatField(path)}`;
    case 'tolerate':
      return adding(gist.taints.map(tolerationFor));
    case 'add-spread':
      return adding(gist.constraints);
    case 'soften-affinity':
      return `move ${formatField(gist.from)} to ${edits[1].path.at(-1)}, as { weight: ${gist.weight}, podAffinityTerm: … }`;
    case 'size-pool':
      // An index in a list does not say which pool it is.
      if (!path.some((key) => /^\d+$/.test(key))) break;
      return `${describeEdits(edits)} for pool ${gist.pool}`;
  }
  return describeEdits(edits);
}

/** `set a.b: 1 and remove a.c`. */
function describeEdits(edits: readonly Edit[]): string {
  return edits
    .map(({ path, value }) =>
      value === undefined ? `remove ${formatField(path)}` : `set ${formatField(path)}: ${formatYaml(value)}`,
    )
    .join(' and ');
}

/** On one line, with quotes round every string that YAML could read as something else. */
export function formatYaml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatYaml).join(', ')}]`;
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'string' && PLAIN_SCALAR.test(value) ? value : JSON.stringify(value);
  }
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${formatYaml(key)}: ${formatYaml(item)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

/** Where an object is, for the end of a description. The finding's own manifest needs no naming. */
function placeOf(index: number, { constructPath, file, line }: Origin, context: FixContext): string {
  if (constructPath !== undefined) return ` on ${constructPath}`;
  if (index === context.index) return '';
  const object = context.objects[index];
  const where = file === undefined ? '' : ` (${file}${line === undefined ? '' : `:${line}`})`;
  const names = [valueAt(object, ['kind']), valueAt(object, ['metadata', 'name'])].filter(Boolean);
  return ` in ${names.join(' ')}${where}`;
}
