/** Flux and envsubst fill in `${VAR}` just before an object is applied, so a placeholder says nothing of its value. */
import { Path } from '../../kube/api-server/wording';
import { MAX_NESTING } from '../files/limits';

export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)[^}]*\}/g;

/** These have no say in placement, and may well hold a shell's own variables. */
const FREE_TEXT = new Set(
  'args command env envFrom image lifecycle livenessProbe readinessProbe startupProbe status volumeMounts'.split(' '),
);

/** Users choose the keys of these maps, so in them `env` or `image` is a label like any other. */
const LABEL_MAPS = new Set<unknown>(['labels', 'matchLabels', 'nodeLabels', 'nodeSelector', 'selector']);

const READ_ANNOTATION =
  /^(cdk8s-placement\/(survive|recover|severity)\.|autoscaling\.keda\.sh\/|scheduler\.alpha\.kubernetes\.io\/)/;

export interface Placeholder {
  readonly path: Path;
  readonly text: string;
}

/** The placeholders in an object's keys and values. */
export function placeholdersIn(object: unknown): Placeholder[] {
  if (!mayHavePlaceholder(object)) return [];
  const found: Placeholder[] = [];
  const around: unknown[] = [];
  const path: Path[number][] = [];
  const search = (value: unknown): void => {
    if (hasPlaceholder(value)) found.push({ path: [...path], text: value });
    // An object that was not read from a file may hold itself.
    if (typeof value !== 'object' || value === null || around.includes(value) || path.length > MAX_NESTING) return;
    around.push(value);
    for (const key in value) {
      path.push(Array.isArray(value) ? Number(key) : key);
      if (isRead(key, path.at(-2))) search(hasPlaceholder(key) ? key : (value as Record<string, unknown>)[key]);
      path.pop();
    }
    around.pop();
  };
  search(object);
  return found;
}

function isRead(key: string, parent: Path[number] | undefined): boolean {
  return parent === 'annotations' ? READ_ANNOTATION.test(key) : !FREE_TEXT.has(key) || LABEL_MAPS.has(parent);
}

/** Few objects have one, and in a cold process the native walk rules that out in less than half the time. */
function mayHavePlaceholder(object: unknown): boolean {
  try {
    return JSON.stringify(object).includes('${');
  } catch {
    return true;
  }
}

export function hasPlaceholder(value: unknown): value is string {
  return typeof value === 'string' && value.includes('${') && value.search(PLACEHOLDER) >= 0;
}
