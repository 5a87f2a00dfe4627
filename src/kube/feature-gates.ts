import { isStruct } from './api-server/values';

export function gateNameProblem(name: string): string | undefined {
  return /^[A-Za-z][A-Za-z0-9]*$/.test(name) ? undefined : 'must be letters and digits, such as GenericWorkload';
}

/** What is wrong with a `featureGates` prop or option, which no compiler may have seen. */
export function featureGatesProblem(gates: unknown = {}): string | undefined {
  if (!isStruct(gates)) return `featureGates must map names to true or false, not be ${JSON.stringify(gates)}`;
  for (const [name, isOn] of Object.entries(gates)) {
    const problem = gateNameProblem(name);
    if (problem) return `illegal feature gate ${JSON.stringify(name)}: ${problem}`;
    if (typeof isOn !== 'boolean') return `the feature gate ${name} must be true or false, not ${JSON.stringify(isOn)}`;
  }
  return undefined;
}
