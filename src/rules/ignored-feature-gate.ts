import { Rule } from './rule';

export const ignoredFeatureGate: Rule = {
  id: 'ignored-feature-gate',
  check: ({ model }) => model.remarks.ignoredGates,
};
