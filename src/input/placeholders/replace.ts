import { hasPlaceholder, PLACEHOLDER, placeholdersIn } from './find';
import { standInAt } from './stand-ins';
import { isStruct } from '../../kube/api-server/values';
import { Path } from '../../kube/api-server/wording';

/** Half of an item of these lists would mean something else, so the item goes whole. */
const WHOLE_ITEMS = new Set([
  'matchExpressions',
  'matchFields',
  'ports',
  'preferredDuringSchedulingIgnoredDuringExecution',
  'requiredDuringSchedulingIgnoredDuringExecution',
  'requirements',
  'startupTaints',
  'taints',
  'topologySpreadConstraints',
]);

const LABEL_FIELDS = new Set(['labels', 'matchLabels', 'selector', 'labelSelector']);
const OBJECT_NAME = /^(name|namespace|generateName|claimName|serviceName|serviceAccountName|secretName)$/;

const DEFAULT_PROFILE = { type: 'RuntimeDefault' };

/** The object as it would be if each placeholder had the value that asks least of the cluster. */
export function withoutPlaceholders<T>(object: T, placeholders = placeholdersIn(object)): T {
  // From the last, so that an item that goes does not move those that are still to come.
  const gone: Path[] = [];
  return placeholders.reduceRight((result, { path }) => {
    if (gone.some((prefix) => prefix.every((key, depth) => key === path[depth]))) return result;
    const { at, change } = remedyFor(path);
    if (change === drop) gone.push(at);
    return changed(result, at, change) as T;
  }, object);
}

type Change = (value: unknown, key: string) => [key: string, value: unknown] | undefined;

const drop: Change = () => undefined;

/** Equal placeholders get equal stand-ins, so selectors still match their pods and names their objects. */
const rename: Change = (value, key) => [nameFor(key), typeof value === 'string' ? nameFor(value) : value];

const tolerateAny: Change = (toleration, index) => {
  const known = Object.entries(toleration as object).filter(
    ([key, value]) => key !== 'value' && !hasPlaceholder(value),
  );
  return [index, { ...Object.fromEntries(known), operator: 'Exists' }];
};

function remedyFor(path: Path): { at: Path; change: Change } {
  const [key, parent] = [String(path.at(-1)), path.at(-2)];
  if (path.at(-3) === 'tolerations') return { at: path.slice(0, -1), change: tolerateAny };
  if (parent === 'nodeSelector') return { at: path, change: drop };
  const value = standInAt(path);
  if (value !== undefined) return { at: path, change: () => (hasPlaceholder(key) ? undefined : [key, value]) };
  if (parent === 'seccompProfile' || parent === 'appArmorProfile') {
    return { at: path.slice(0, -1), change: (_, name) => [name, DEFAULT_PROFILE] };
  }
  // Without one of its scopes, a quota would count more pods.
  if (path[1] === 'scopes' || path[1] === 'scopeSelector') return { at: ['spec'], change: drop };
  if (OBJECT_NAME.test(key) || path.some((step) => LABEL_FIELDS.has(String(step)))) {
    return { at: path, change: rename };
  }
  const list = path
    .map((step, at) => WHOLE_ITEMS.has(String(step)) && typeof path[at + 1] === 'number')
    .lastIndexOf(true);
  return { at: list < 0 ? path : path.slice(0, list + 2), change: drop };
}

function changed(holder: unknown, [step, ...rest]: Path, change: Change): unknown {
  const entries = Object.entries(holder as object).flatMap(([key, value]): [string, unknown][] => {
    if (key !== String(step)) return [[key, value]];
    const entry = rest.length === 0 ? change(value, key) : withinEntry(key, changed(value, rest, change));
    return entry ? [entry] : [];
  });
  return Array.isArray(holder) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** Node selector terms are alternatives. An empty one would match no node, where this one may match any. */
function withinEntry(key: string, value: unknown): ReturnType<Change> {
  const isEmptyTerm = (term: unknown): boolean => isStruct(term) && Object.values(term).flat().length === 0;
  const terms = isStruct(value) ? value.nodeSelectorTerms : undefined;
  return Array.isArray(terms) && terms.some(isEmptyTerm) ? undefined : [key, value];
}

/** The stand-in for a name or a label. */
export function nameFor(text: string): string {
  return text.replace(
    PLACEHOLDER,
    (_, variable: string) =>
      variable
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join('-') ?? 'x',
  );
}
