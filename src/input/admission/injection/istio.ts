import { IncomingPod, Injector } from './injector';
import { annotationKeysIn, isQuantity, overlaid, proxyAddition, SizeAnnotations, sizeIn, suspicion } from './mesh';
import { own } from '../../../kube/labels';
import { SINCE } from '../../../kube/releases';
import { ResourceRequirements } from '../../../kube/types';
import { containerNamed } from '../addition';

const PROXY = 'istio-proxy';
const INJECT = 'sidecar.istio.io/inject';
const REVISION = 'istio.io/rev';
const IGNORED_NAMESPACES = ['kube-system', 'kube-public', 'kube-node-lease', 'local-path-storage'];

const DEFAULT_SIZE: ResourceRequirements = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '2', memory: '1Gi' },
};
const SIZE_ANNOTATIONS: SizeAnnotations = {
  requests: { cpu: 'sidecar.istio.io/proxyCPU', memory: 'sidecar.istio.io/proxyMemory' },
  limits: { cpu: 'sidecar.istio.io/proxyCPULimit', memory: 'sidecar.istio.io/proxyMemoryLimit' },
};
const SIZE_KEYS = annotationKeysIn(SIZE_ANNOTATIONS);
const TELLTALES = [INJECT, ...SIZE_KEYS];

/** Istio's sidecar injector, as its chart installs it. Ambient mode has a label of its own, and injects nothing. */
export const istio: Injector = (pod, settings) => {
  const { annotations, labels, spec } = pod;
  const optsOut = (own(labels, INJECT) ?? own(annotations, INJECT)) === 'false';
  if (optsOut || spec.hostNetwork || IGNORED_NAMESPACES.includes(pod.namespace)) return undefined;
  const written = containerNamed(PROXY, spec);
  if (written && own(annotations, 'sidecar.istio.io/status') !== undefined) return undefined;
  if (!isSelected(pod)) return suspicion('Istio', TELLTALES, pod, settings);

  const templates = (own(annotations, 'inject.istio.io/templates') ?? 'sidecar').split(',').map((name) => name.trim());
  // The gateway template completes the pod's own container, and gives it no size.
  const unknown = templates.find((name) => name !== 'sidecar' && name !== 'gateway');
  const assumption = unknown && `Istio's injection template ${unknown} is not modelled. It is assumed to add nothing.`;
  if (!templates.includes('sidecar')) return { assumption };

  const sizeKeys = SIZE_KEYS.filter((key) => own(annotations, key) !== undefined);
  const malformed = sizeKeys.find((key) => !isQuantity(annotations[key]));
  if (malformed) {
    return {
      refusal: `Istio refuses the pod: its annotation ${malformed} is ${JSON.stringify(annotations[malformed])}, and must be a quantity such as 100m or 128Mi.`,
    };
  }
  // One annotation drops all four defaults.
  const size =
    sizeKeys.length > 0 ? sizeIn(annotations, SIZE_ANNOTATIONS) : (settings.declaredSize(PROXY) ?? DEFAULT_SIZE);
  const container = (name: string) => ({ name, resources: overlaid(size, containerNamed(name, spec)?.resources) });
  const setup = own(annotations, 'sidecar.istio.io/interceptionMode') === 'NONE' ? [] : [container('istio-init')];
  const native = own(annotations, 'sidecar.istio.io/nativeSidecar');
  const isNative = native ? native !== 'false' : settings.minor >= SINCE.hasStableSidecars;
  return { addition: proxyAddition('Istio', setup, { ...written, ...container(PROXY) }, isNative), assumption };
};

/** The selectors of its webhooks. Every revision that a label names is taken to be installed. */
function isSelected({ namespaceMetadata, labels }: IncomingPod): boolean {
  const injection = own(namespaceMetadata?.labels, 'istio-injection');
  if (injection !== undefined) return injection === 'enabled';
  const revision = own(namespaceMetadata?.labels, REVISION) ?? own(labels, REVISION);
  return revision === undefined ? own(labels, INJECT) === 'true' : revision !== '';
}
