/** The plugins that apply a Namespace's `scheduler.alpha.kubernetes.io` annotations to its pods. */

import { refuse, Remedy, Review } from './plugin';
import { withMemoryPressureToleration } from './tolerations';
import { decode } from '../../kube/api-server/decoder';
import { TOLERATION } from '../../kube/api-server/schema/placement';
import { INT64, STRING, struct } from '../../kube/api-server/shape';
import { isStruct } from '../../kube/api-server/values';
import { unlessEmpty } from '../../kube/collections';
import { own } from '../../kube/labels';
import { labelValueProblem, qualifiedNameProblem } from '../../kube/names';
import { Release } from '../../kube/releases';
import { clashingKeys } from '../../kube/selectors';
import { KubeObject, PodSpec, Toleration } from '../../kube/types';

const NODE_SELECTOR = 'scheduler.alpha.kubernetes.io/node-selector';
const DEFAULT_TOLERATIONS = 'scheduler.alpha.kubernetes.io/defaultTolerations';
const ALLOWED_TOLERATIONS = 'scheduler.alpha.kubernetes.io/tolerationsWhitelist';

const TOLERATION_FIELDS = { key: STRING, operator: STRING, value: STRING, effect: STRING, tolerationSeconds: INT64 };
const FIELD_NAMES = Object.keys(TOLERATION_FIELDS) as (keyof Toleration)[];

/** The PodNodeSelector plugin: a Namespace's selector is added to its pods', and none may contradict it. */
export function applyNamespaceSelector(spec: PodSpec, home: KubeObject): Review {
  const text = own(home.metadata?.annotations, NODE_SELECTOR);
  if (!text) return { spec };
  const pairs = text.split(',').map((pair) => pair.split('=').map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2 || qualifiedNameProblem(pair[0]) || labelValueProblem(pair[1]))) {
    return malformed(spec, home, NODE_SELECTOR, 'is not a list of labels, such as a=b,c=d');
  }
  const selector: Record<string, string> = Object.fromEntries(pairs);
  const clashes = clashingKeys(selector, spec.nodeSelector);
  if (clashes.length === 0) return { spec: { ...spec, nodeSelector: { ...spec.nodeSelector, ...selector } } };
  const labels = clashes.map((key) => `${key}=${selector[key]}`).join(',');
  return {
    spec,
    refusal: {
      field: 'nodeSelector',
      message: `Its nodeSelector contradicts that of Namespace ${home.metadata?.name}, which has ${labels}.`,
      remedies: [{ of: 'template', edits: clashes.map((key) => ({ path: ['spec', 'nodeSelector', key] })) }],
    },
  };
}

/** The PodTolerationRestriction plugin's mutation: a Namespace's default tolerations are merged with its pods'. */
export function applyNamespaceTolerations(spec: PodSpec, home: KubeObject, release: Release): Review {
  const defaults = tolerationsIn(home, DEFAULT_TOLERATIONS, release);
  if (!defaults) return malformed(spec, home, DEFAULT_TOLERATIONS, 'is not a JSON list of tolerations');
  const before = spec.tolerations ?? [];
  const { tolerations: all = [] } = withMemoryPressureToleration({ ...spec, tolerations: [...before, ...defaults] });
  if (all.length === before.length) return { spec };
  const tolerations = withoutRedundant(all);
  const [error] = defaults
    .filter((toleration) => tolerations.includes(toleration))
    .flatMap((toleration) => decode(TOLERATION, toleration, release).errors);
  return error
    ? malformed(
        spec,
        home,
        DEFAULT_TOLERATIONS,
        `has a toleration that no pod may have. ${error.field}: ${error.message}`,
      )
    : { spec: { ...spec, tolerations: unlessEmpty(tolerations) } };
}

/** Its validation: a Namespace's whitelist has to cover every toleration, also those that admission has added. */
export function checkAllowedTolerations(spec: PodSpec, home: KubeObject, written: PodSpec, release: Release): Review {
  const allowed = tolerationsIn(home, ALLOWED_TOLERATIONS, release);
  if (!allowed) return malformed(spec, home, ALLOWED_TOLERATIONS, 'is not a JSON list of tolerations');
  const refused = (spec.tolerations ?? []).filter((toleration) => !allowed.some((each) => covers(each, toleration)));
  if (allowed.length === 0 || refused.length === 0) return { spec };
  const added = refused.filter((toleration) => !written.tolerations?.includes(toleration));
  const kept = written.tolerations?.filter((toleration) => !refused.includes(toleration)) ?? [];
  const dropping: Remedy = { of: 'template', edits: [{ path: ['spec', 'tolerations'], value: unlessEmpty(kept) }] };
  const allowing: Remedy = {
    of: 'namespace',
    edits: [
      { path: ['metadata', 'annotations', ALLOWED_TOLERATIONS], value: JSON.stringify([...allowed, ...refused]) },
    ],
  };
  const cause = added.length > 0 ? ' The list also has to cover the tolerations that Kubernetes adds to a pod.' : '';
  return {
    spec,
    refusal: {
      field: added.length < refused.length ? 'tolerations' : undefined,
      message: `The annotation ${ALLOWED_TOLERATIONS} of Namespace ${home.metadata?.name} does not allow ${refused.map((each) => JSON.stringify(each, FIELD_NAMES)).join(' or ')}.${cause}`,
      remedies: added.length > 0 ? [allowing] : [dropping, allowing],
    },
  };
}

function malformed(spec: PodSpec, { metadata }: KubeObject, key: string, problem: string): Review {
  return refuse(spec, undefined, `The annotation ${key} of Namespace ${metadata?.name} ${problem}.`);
}

/** As Go reads JSON: a field's name may be in any case, and an unknown one is passed over. Undefined if it fails. */
function tolerationsIn({ metadata }: KubeObject, key: string, release: Release): Toleration[] | undefined {
  let list: unknown;
  try {
    list = JSON.parse(own(metadata?.annotations, key) || '[]') ?? [];
  } catch {
    return undefined;
  }
  if (!Array.isArray(list) || !list.every((item) => isStruct(item ?? {}))) return undefined;
  const decoded = list.map((item) => {
    const known = Object.entries(item ?? {}).flatMap(([given, value]) =>
      FIELD_NAMES.filter((name) => name.toLowerCase() === given.toLowerCase()).map((name) => [name, value]),
    );
    return decode<Toleration>(struct(TOLERATION_FIELDS), Object.fromEntries(known), release);
  });
  return decoded.every(({ errors }) => errors.length === 0) ? decoded.map(({ object }) => object) : undefined;
}

/** Of two tolerations of which one covers the other, only the wider is kept; of two that are equal, the first. */
function withoutRedundant(all: readonly Toleration[]): Toleration[] {
  const kept: Toleration[] = [];
  all.forEach((toleration, at) => {
    const later = all.slice(at + 1).filter((other) => !areEqual(other, toleration));
    if (![...kept, ...later].some((other) => covers(other, toleration))) kept.push(toleration);
  });
  return kept;
}

function areEqual(left: Toleration, right: Toleration): boolean {
  return FIELD_NAMES.every((name) => (left[name] ?? '') === (right[name] ?? ''));
}

/** As upstream has it, `Equal` does not cover a toleration that leaves its operator out, unless the two are the same. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  if (areEqual(wide, narrow)) return true;
  const { key = '', operator, value = '', effect, tolerationSeconds = Infinity } = wide;
  if (effect && effect !== narrow.effect) return false;
  if (effect === 'NoExecute' && (narrow.tolerationSeconds ?? Infinity) > tolerationSeconds) return false;
  if (operator === 'Exists') return key === '' || key === narrow.key;
  const isEqual = (operator || 'Equal') === 'Equal' && narrow.operator === 'Equal';
  return isEqual && key === (narrow.key ?? '') && value === (narrow.value ?? '');
}
