/** Which files a folder's kustomizations take as ingredients, and not as whole objects. */
import { basename, dirname, join, resolve } from 'node:path';
import { loadSource } from './load';
import { Located } from './objects';
import { parseYaml } from './yaml';
import { InputError } from '../../kube/errors';
import { valueAt } from '../../kube/objects';

const FILE_NAME = /^kustomization(\.ya?ml)?$/i;

/** The fields that name whole objects, or other kustomizations. Lists are stepped through. */
const RESOURCE_FIELDS = ['resources', 'bases', 'components'];

/** The fields that name the configuration of Kustomize's plugins, which may name patches in turn. */
const PLUGIN_FIELDS = ['transformers', 'generators', 'validators'];
const PLUGIN_PATCH_FIELDS = ['path', 'paths'];

const INGREDIENT_FIELDS = [
  'patches',
  'patches.path',
  'patchesStrategicMerge',
  'patchesJson6902.path',
  'replacements.path',
  'configurations',
  'crds',
  'openapi.path',
  'configMapGenerator.files',
  'secretGenerator.files',
  'helmCharts.valuesFile',
  'helmCharts.additionalValuesFiles',
  ...PLUGIN_FIELDS,
];

/** Kubebuilder's projects ship patches that are to be turned on by uncommenting them. */
const COMMENTED_PATCH = /^[ \t]*#[ \t#]*(?:-[ \t]*)?(?:path:[ \t]*(\S+)|(\S*patch\S*))[ \t]*$/gm;

/** Something that the API server needs, and that a resource may leave to its kustomization. */
interface Gap {
  readonly filledBy: readonly string[];
  readonly isIn: (object: object) => boolean;
}

const GAPS: readonly Gap[] = [
  {
    filledBy: ['commonLabels', 'labels.includeSelectors'],
    isIn: (object) =>
      valueAt(object, ['apiVersion']) === 'apps/v1' &&
      ['matchLabels', 'matchExpressions'].every(
        (field) => Object.keys(valueAt(object, ['spec', 'selector', field]) ?? {}).length === 0,
      ),
  },
  {
    // Kustomize renames a Namespace, so a shared one has a name such as `_`.
    filledBy: ['namespace'],
    isIn: (object) =>
      valueAt(object, ['kind']) === 'Namespace' && /[^a-z\d-]/.test(String(valueAt(object, ['metadata', 'name']))),
  },
  {
    filledBy: ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements'],
    isIn: (object) =>
      valuesAt(object, 'spec.template.spec.containers').some((container) => !valueAt(container, ['image'])),
  },
];

interface Kustomization {
  readonly folder: string;
  /** These two hold absolute paths. */
  readonly resources: readonly string[];
  readonly ingredients: readonly string[];
  /** Those that it can fill. */
  readonly gaps: readonly Gap[];
}

export class Kustomizations {
  /** By the absolute path of a file or a folder: the kustomizations that take it in. */
  private readonly usersOfResource = new Map<string, Kustomization[]>();
  private readonly userOfIngredient = new Map<string, Kustomization>();

  public constructor(files: readonly string[]) {
    for (const kustomization of files.filter((file) => FILE_NAME.test(basename(file))).flatMap(readKustomization)) {
      for (const path of kustomization.ingredients) this.userOfIngredient.set(path, kustomization);
      for (const path of kustomization.resources) {
        this.usersOfResource.set(path, [...(this.usersOfResource.get(path) ?? []), kustomization]);
      }
    }
  }

  /** The folder to render, if the file is a kustomization, a patch or another ingredient. One that is also a resource is not. */
  public overlayOfIngredient(file: string): string | undefined {
    const path = resolve(file);
    const user = this.usersOfResource.has(path) ? undefined : this.userOfIngredient.get(path);
    return user && this.outermostAround(user);
  }

  /** The folder to render, if an object of the file has a gap that a kustomization is there to fill. */
  public overlayThatCompletes(file: string, objects: readonly Located[]): string | undefined {
    const user = this.allUsersOf(resolve(file)).find(({ gaps }) =>
      gaps.some(({ isIn }) => objects.some(({ object }) => isIn(object))),
    );
    return user && this.outermostAround(user);
  }

  /** A base or a component may not render by itself. */
  private outermostAround(kustomization: Kustomization): string {
    return (this.allUsersOf(resolve(kustomization.folder)).at(-1) ?? kustomization).folder;
  }

  /** From the nearest outward. */
  private allUsersOf(path: string): Kustomization[] {
    const users = new Set(this.usersOfResource.get(path));
    for (const { folder } of users) this.usersOfResource.get(resolve(folder))?.forEach((user) => users.add(user));
    return [...users];
  }
}

/** None if it does not parse. It is then read, and refused or skipped, as any other file is. */
function readKustomization(file: string): Kustomization | [] {
  const folder = dirname(file);
  const content = documentsIn(file);
  if (content.length === 0) return [];
  const pathsIn = (root: unknown, fields: readonly string[]): string[] =>
    fields.flatMap((field) => valuesAt(root, field)).flatMap((path) => (typeof path === 'string' ? path : []));
  const plugins = pathsIn(content, PLUGIN_FIELDS).map((path) => documentsIn(join(folder, path)));
  const ingredients = [
    basename(file),
    // A generator's file may be written as KEY=PATH.
    ...pathsIn(content, INGREDIENT_FIELDS).map((path) => path.replace(/^[^=/]*=/, '')),
    ...pathsIn(plugins.flat(), PLUGIN_PATCH_FIELDS),
    ...Array.from(loadSource(file).text.matchAll(COMMENTED_PATCH), ([, path, bare]) => path ?? bare),
  ];
  return {
    folder,
    resources: pathsIn(content, RESOURCE_FIELDS).map((path) => resolve(folder, path)),
    ingredients: ingredients.map((path) => resolve(folder, path)),
    gaps: GAPS.filter(({ filledBy }) => filledBy.some((field) => valuesAt(content, field).some(Boolean))),
  };
}

/** None if the path is no YAML file. A plugin's may be a folder, a URL or written inline. */
function documentsIn(path: string): unknown[] {
  try {
    return parseYaml(loadSource(path)).map(({ value }) => value);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function valuesAt(root: unknown, field: string): unknown[] {
  return field
    .split('.')
    .reduce<unknown[]>((values, key) => values.flatMap((value) => valueAt(value, [key]) ?? []), [root].flat());
}
