import { Rule } from './rule';
import { ADMISSION_PLUGINS } from '../input/admission/plugin-names';
import { sourceKindOf } from '../input/cluster';
import { nearest } from '../kube/nearest';
import { valueAt } from '../kube/objects';

export const unknownAdmissionPlugin: Rule = {
  id: 'unknown-admission-plugin',
  check: ({ model: { admissionPlugins, inventory } }) =>
    [...admissionPlugins]
      .filter((name) => !ADMISSION_PLUGINS.includes(name))
      .map((name) => {
        const declares = (object: unknown) => {
          const names = valueAt(object, ['spec', 'admissionPlugins']);
          return sourceKindOf(object) === 'file' && Array.isArray(names) && names.includes(name);
        };
        return {
          index: inventory.entries.find(({ object }) => declares(object))?.index,
          cause: String(name),
          message: `Kubernetes has no admission plugin ${JSON.stringify(name)}, so the check goes on without it.`,
          hints: [`The nearest known name is ${nearest(String(name), ADMISSION_PLUGINS, Infinity)}.`],
        };
      }),
};
