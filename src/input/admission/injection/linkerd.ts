import { IncomingPod, Injector } from './injector';
import { annotationKeysIn, overlaid, proxyAddition, SizeAnnotations, sizeIn, suspicion } from './mesh';
import { own } from '../../../kube/labels';
import { isGateOn } from '../../../kube/releases';
import { Labels } from '../../../kube/types';
import { containerNamed } from '../addition';

const PROXY = 'linkerd-proxy';
const SETUP = 'linkerd-init';
const INJECT = 'linkerd.io/inject';
const ENABLING = ['enabled', 'ingress'];
const IGNORED_NAMESPACES = ['kube-system', 'cert-manager'];
const OWN_POD_LABELS = ['linkerd.io/control-plane-component', 'linkerd.io/cni-resource'];
const MESH_CONTAINERS = [PROXY, SETUP, 'istio-proxy', 'istio-init'];

const annotationsFor = (side: string) =>
  Object.fromEntries(
    ['cpu', 'memory', 'ephemeral-storage'].map((name) => [name, `config.linkerd.io/proxy-${name}-${side}`]),
  );
const SIZE_ANNOTATIONS: SizeAnnotations = { requests: annotationsFor('request'), limits: annotationsFor('limit') };
const SIZE_KEYS = annotationKeysIn(SIZE_ANNOTATIONS);

/** The first that is set decides. */
const NATIVE_KEYS = ['config', 'config.beta', 'config.alpha'].map(
  (prefix) => `${prefix}.linkerd.io/proxy-enable-native-sidecar`,
);

/** Linkerd's proxy injector, as its chart installs it: the proxy has no size unless an annotation gives one. */
export const linkerd: Injector = (pod, settings) => {
  const [ofPod, ofNamespace] = [own(pod.annotations, INJECT), own(pod.namespaceMetadata?.annotations, INJECT)];
  if (!ofPod && !ofNamespace) return suspicion('Linkerd', SIZE_KEYS, pod, settings);
  const hasUnknownValue = ofNamespace && ofNamespace !== 'disabled' && !ENABLING.includes(ofNamespace);
  if (hasUnknownValue || !ENABLING.includes(ofPod || ofNamespace!) || isExempt(pod)) return undefined;

  const annotations = { ...pod.namespaceMetadata?.annotations, ...pod.annotations };
  const resources = overlaid(settings.declaredSize(PROXY), sizeIn(annotations, SIZE_ANNOTATIONS));
  const isNative = wantsNative(annotations) && isGateOn('SidecarContainers', settings);
  return { addition: proxyAddition('Linkerd', [{ name: SETUP, resources }], { name: PROXY, resources }, isNative) };
};

function isExempt({ namespace, namespaceMetadata, labels, spec }: IncomingPod): boolean {
  return (
    spec.hostNetwork === true ||
    IGNORED_NAMESPACES.includes(namespace) ||
    own(namespaceMetadata?.labels, 'config.linkerd.io/admission-webhooks') === 'disabled' ||
    OWN_POD_LABELS.some((key) => own(labels, key) !== undefined) ||
    MESH_CONTAINERS.some((name) => containerNamed(name, spec))
  );
}

function wantsNative(annotations: Labels): boolean {
  const value = NATIVE_KEYS.map((key) => own(annotations, key)).find((each) => each !== undefined);
  return !/^(0|f|F|false|False|FALSE)$/.test(value ?? '');
}
