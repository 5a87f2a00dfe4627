import { IncomingPod, Injected, InjectorSettings } from './injector';
import { own } from '../../../kube/labels';
import { parseMilli } from '../../../kube/quantity';
import { Container, Labels, ResourceRequirements } from '../../../kube/types';
import { Addition } from '../addition';

/** For requests and for limits, the annotation that gives each resource. */
export type SizeAnnotations = Record<keyof ResourceRequirements, Readonly<Record<string, string>>>;

export function annotationKeysIn({ requests, limits }: SizeAnnotations): string[] {
  return [...Object.values(requests), ...Object.values(limits)];
}

export function isQuantity(text: string | undefined): text is string {
  return text !== undefined && (parseMilli(text) ?? -1n) >= 0n;
}

/** An annotation that is no quantity is left out. */
export function sizeIn(annotations: Labels, keys: SizeAnnotations): ResourceRequirements {
  const read = (side: keyof SizeAnnotations) =>
    Object.fromEntries(
      Object.entries(keys[side]).flatMap(([resource, key]) => {
        const text = own(annotations, key);
        return isQuantity(text) ? [[resource, text]] : [];
      }),
    );
  return { requests: read('requests'), limits: read('limits') };
}

export function overlaid(base: ResourceRequirements = {}, top: ResourceRequirements = {}): ResourceRequirements {
  return { requests: { ...base.requests, ...top.requests }, limits: { ...base.limits, ...top.limits } };
}

/** A native sidecar starts before the pod's own init containers, so it adds to their requests too. */
export function proxyAddition(source: string, setup: Container[], proxy: Container, isNative: boolean): Addition {
  const networkSetup = setup[0]?.name;
  return isNative
    ? { source, networkSetup, initContainers: [...setup, { ...proxy, restartPolicy: 'Always' }] }
    : { source, networkSetup, initContainers: setup, containers: [proxy] };
}

/** For a pod that has a mesh's settings, in a Namespace that may turn the mesh on unseen. */
export function suspicion(
  mesh: string,
  keys: readonly string[],
  { namespace, namespaceMetadata, annotations }: IncomingPod,
  { partial }: InjectorSettings,
): Injected | undefined {
  const key = partial && !namespaceMetadata && keys.find((each) => own(annotations, each) !== undefined);
  if (!key) return undefined;
  return {
    assumption: `Its pods have the annotation ${key}, but the Namespace ${namespace} is not declared, so ${mesh} is assumed to add no sidecar. Add the Namespace to the input.`,
  };
}
