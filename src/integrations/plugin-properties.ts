import type { PlacementValidationProps } from './plugin';
import { CheckMode } from '../constructs/cluster-props';
import { isStruct } from '../kube/api-server/values';
import { InputError } from '../kube/errors';
import { own } from '../kube/labels';
import { nearest } from '../kube/nearest';
import { valueAt } from '../kube/objects';
import { printable } from '../kube/printable';

const isText = (value: unknown): boolean => typeof value === 'string';

const isListOf =
  (isItem: (item: unknown) => boolean) =>
  (value: unknown): boolean =>
    Array.isArray(value) && value.every(isItem);
const isWorkloadKind = (value: unknown): boolean =>
  isText(valueAt(value, ['kind'])) && (valueAt(value, ['templatePath']) ?? valueAt(value, ['podSets'])) !== undefined;

const BOOLEAN = { expected: 'true or false', accepts: (value: unknown) => typeof value === 'boolean' };

const PROPERTIES: Record<keyof PlacementValidationProps, { expected: string; accepts(value: unknown): boolean }> = {
  files: { expected: 'a list of paths', accepts: isListOf(isText) },
  mode: {
    expected: `one of ${Object.values(CheckMode).join(', ')}`,
    accepts: (value) => Object.values<unknown>(CheckMode).includes(value),
  },
  partial: BOOLEAN,
  kubernetesVersion: { expected: 'in quotes, since YAML reads 1.30 as 1.3', accepts: isText },
  featureGates: { expected: 'a mapping of names to true or false', accepts: isStruct },
  admissionPlugins: { expected: 'a list of names', accepts: isListOf(isText) },
  platformPods: BOOLEAN,
  defaultNamespace: { expected: 'a name', accepts: isText },
  baseline: { expected: 'a path', accepts: isText },
  severities: { expected: 'a mapping of rule ids to severities', accepts: isStruct },
  workloadKinds: {
    expected: 'a list of mappings with kind and templatePath, or kind and podSets',
    accepts: isListOf(isWorkloadKind),
  },
};

/** The properties come from YAML, where no compiler has seen them. */
export function checkProperties(properties: object): void {
  for (const [name, value] of Object.entries(properties)) {
    const property = own(PROPERTIES, name);
    if (!property) {
      const meant = nearest(name, Object.keys(PROPERTIES));
      throw new InputError(
        printable(
          `Unknown property "${name}". ${meant ? `Did you mean ${meant}?` : `Use any of: ${Object.keys(PROPERTIES).join(', ')}.`}`,
        ),
      );
    }
    if (value !== undefined && !property.accepts(value)) {
      throw new InputError(
        printable(`The property ${name} is ${JSON.stringify(value)}, and must be ${property.expected}.`),
      );
    }
  }
}
