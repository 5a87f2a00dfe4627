/** Patches that no kustomization names, and that show what they are by themselves. */
import { basename, dirname, resolve } from 'node:path';
import { Located } from './objects';
import { Source } from './source';
import { kindOf } from '../../kube/api-server/kinds';
import { valueAt } from '../../kube/objects';

/** kubeadm finds a patch by its name: `target[suffix][+patchtype].extension`. */
const KUBEADM_NAME =
  /^(?:(etcd|kube-apiserver|kube-controller-manager|kube-scheduler)|corednsdeployment|kubeproxydaemonset)[^.+]*(\+(?:strategic|merge|json))?\.(?:yaml|json)$/;

const DIRECTIVE = /\$(patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;

export function isPatch(source: Source, objects: readonly Located[]): boolean {
  return (
    isForKubeadm(source.file, objects) ||
    // A custom resource may carry a patch for something else.
    (DIRECTIVE.test(source.text) && objects.some(({ object }) => kindOf(object) && hasDirective(object)))
  );
}

function isForKubeadm(file: string, objects: readonly Located[]): boolean {
  const match = KUBEADM_NAME.exec(basename(file));
  if (!match) return false;
  const [, staticPod, patchType] = match;
  if (!staticPod || patchType) return true;
  // A whole manifest may be called `etcd.yaml` too.
  const isAmongPatches = /patch/i.test(basename(dirname(resolve(file))));
  return objects.every(
    ({ object }) =>
      isPartOfPod(object) && (isAmongPatches || valueAt(object, ['metadata', 'namespace']) === 'kube-system'),
  );
}

function isPartOfPod(object: object): boolean {
  const containers = valueAt(object, ['spec', 'containers']);
  const isWhole = Array.isArray(containers) && containers.every((container) => valueAt(container, ['image']));
  return valueAt(object, ['kind']) === 'Pod' && !(isWhole && valueAt(object, ['metadata', 'name']));
}

function hasDirective(value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    Object.entries(value).some(([key, inner]) => DIRECTIVE.exec(key)?.index === 0 || hasDirective(inner))
  );
}
