import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Flags, FlagSpecs } from './flags';
import { IPlacementRule } from '../api/custom-rule';
import { checkCustomRules } from '../engine/custom-rules';
import { fileError } from '../input/files/source';

export const RULE_FLAGS: FlagSpecs = {
  rules: {
    value: 'FILE',
    repeatable: true,
    help: 'A CommonJS module that exports a list of your own rules as "rules". Its code is run',
  },
};

export function rulesFrom(flags: Flags): IPlacementRule[] | undefined {
  return flags.values('rules')?.flatMap(loadRules);
}

function loadRules(path: string): IPlacementRule[] {
  if (!existsSync(path)) throw fileError(path, 'there is no such file of rules');
  try {
    const { rules } = createRequire(resolve(path))(resolve(path));
    if (rules === undefined) throw new Error('it has no export named "rules"');
    checkCustomRules(rules);
    return rules;
  } catch (error) {
    const [cause] = String((error as Error)?.message ?? error).split('\n');
    throw fileError(path, `the rules cannot be loaded: ${cause.replace(/\.$/, '')}`);
  }
}
