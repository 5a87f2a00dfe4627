/** Patches that no kustomization names, and that show what they are by themselves. */
import { basename, dirname, resolve } from 'node:path';
import { Located } from './objects';
import { Source } from './source';
import { decodeObject } from '../../kube/api-server';
import { kindOf } from '../../kube/api-server/kinds';
import { valueAt } from '../../kube/objects';
import { NEWEST_MINOR } from '../../kube/releases';

/** kubeadm finds a patch by its name: `target[suffix][+patchtype].extension`. */
const KUBEADM_NAME =
  /^(?:(etcd|kube-apiserver|kube-controller-manager|kube-scheduler)|corednsdeployment|kubeproxydaemonset)[^.+]*(\+(?:strategic|merge|json))?\.(?:yaml|json)$/;

const DIRECTIVE = /\$(patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/;

/** Those of a file's objects that are patches. Beside one with a directive, so is any that is not whole. */
export function patchesAmong(objects: readonly Located[], source: Source): readonly Located[] {
  if (isForKubeadm(source.file, objects)) return objects;
  // A custom resource may carry a patch for something else.
  const directs = ({ object }: Located) => kindOf(object) !== undefined && hasDirective(object);
  if (!DIRECTIVE.test(source.text) || !objects.some(directs)) return [];
  return objects.filter((each) => directs(each) || lacksRequiredField(each.object));
}

function lacksRequiredField(object: object): boolean {
  const { errors, podErrors } = decodeObject(object, { minor: NEWEST_MINOR, featureGates: {} });
  return [...errors, ...podErrors].some(({ message }) => message.startsWith('is required'));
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
