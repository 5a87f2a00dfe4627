import { refuse, Review } from './plugin';
import { decode } from '../../kube/api-server/decoder';
import { TOLERATION } from '../../kube/api-server/schema/placement';
import { unlessEmpty } from '../../kube/collections';
import { own } from '../../kube/labels';
import { labelValueProblem, qualifiedNameProblem } from '../../kube/names';
import { NEWEST_RELEASE } from '../../kube/releases';
import { KubeObject, PodSpec, Toleration } from '../../kube/types';

const NODE_SELECTOR = 'scheduler.alpha.kubernetes.io/node-selector';
const DEFAULT_TOLERATIONS = 'scheduler.alpha.kubernetes.io/defaultTolerations';
const ALLOWED_TOLERATIONS = 'scheduler.alpha.kubernetes.io/tolerationsWhitelist';

/** The PodNodeSelector plugin: a Namespace's selector is added to its pods', and none may contradict it. */
export function applyNamespaceSelector(spec: PodSpec, { metadata }: KubeObject = {}): Review {
  const text = own(metadata?.annotations, NODE_SELECTOR);
  if (!text) return { spec };
  const pairs = text.split(',').map((pair) => pair.split('=').map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2 || qualifiedNameProblem(pair[0]) || labelValueProblem(pair[1]))) {
    return refuse(
      spec,
      undefined,
      `The annotation ${NODE_SELECTOR} of Namespace ${metadata?.name} is not a list of labels, such as a=b,c=d.`,
    );
  }
  const clash = pairs.find(([key, value]) => (own(spec.nodeSelector, key) ?? value) !== value);
  return clash
    ? refuse(
        spec,
        'nodeSelector',
        `Its nodeSelector contradicts that of Namespace ${metadata?.name}, which has ${clash.join('=')}.`,
      )
    : { spec: { ...spec, nodeSelector: { ...spec.nodeSelector, ...Object.fromEntries(pairs) } } };
}

/** The PodTolerationRestriction plugin: a Namespace's default tolerations are added to its pods'. */
export function applyNamespaceTolerations(spec: PodSpec, { metadata }: KubeObject = {}): Review {
  const text = own(metadata?.annotations, DEFAULT_TOLERATIONS);
  const added = text ? parseTolerations(text) : [];
  if (added === undefined) {
    return refuse(
      spec,
      undefined,
      `The annotation ${DEFAULT_TOLERATIONS} of Namespace ${metadata?.name} is not a JSON list of tolerations.`,
    );
  }
  const assumption = own(metadata?.annotations, ALLOWED_TOLERATIONS)
    ? { message: `Its tolerations are assumed to be among those that Namespace ${metadata?.name} allows.` }
    : undefined;
  return { spec: { ...spec, tolerations: unlessEmpty([...(spec.tolerations ?? []), ...added]) }, assumption };
}

function parseTolerations(text: string): Toleration[] | undefined {
  let list: unknown;
  try {
    list = JSON.parse(text) ?? [];
  } catch {
    return undefined;
  }
  if (!Array.isArray(list)) return undefined;
  const decoded = list.map((item) => decode<Toleration>(TOLERATION, item ?? {}, NEWEST_RELEASE));
  return decoded.every(({ errors }) => errors.length === 0) ? decoded.map(({ object }) => object) : undefined;
}
