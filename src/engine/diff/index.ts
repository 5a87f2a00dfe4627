import { Chance } from './chance';
import { diffFindings } from './findings';
import { diffPools } from './pools';
import { diffWorkloads } from './workloads';
import { Checked } from '../../advice/problem';
import { PlacementDiff } from '../../api/diff';
import { Severity } from '../../api/finding';
import { CheckOptions } from '../../api/options';
import { InputError } from '../../kube/errors';
import { check, CheckHooks } from '../run';

/** The input of one check. */
export interface Side {
  readonly objects: readonly unknown[];
  readonly options: CheckOptions;
}

/** It costs two checks, less the search for fixes to the errors that both sides have. */
export function runDiff(earlier: Side, later: Side, hooks: CheckHooks = {}): PlacementDiff {
  const checkSide = (name: SideName, { objects, options }: Side): Checked =>
    onSide(name, () =>
      check(objects, options, { onProgress: (stage) => hooks.onProgress?.(`${name}: ${stage}`), look: hooks.look }),
    );
  const before = checkSide('before', earlier);
  const after = checkSide('after', later);
  const chance = new Chance(before.analysis, after.analysis);
  const findings = diffFindings(before, after, chance, hooks);
  const workloads = diffWorkloads(before, after, chance);
  const pools = diffPools(before, after);
  const added = [...findings.newFindings, ...findings.changedFindings.map(({ finding }) => finding)];
  const empty =
    added.length + findings.goneFindings.length + workloads.length === 0 && !pools.some(({ changed }) => changed);
  return {
    ok: !added.some(({ severity }) => severity === Severity.ERROR),
    empty,
    ...findings,
    workloads,
    pools: empty ? [] : pools,
  };
}

type SideName = 'before' | 'after';

/** Says of an `InputError` which side it is about. */
export function onSide<T>(name: SideName, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) error.message = `${name} the change: ${error.message}`;
    throw error;
  }
}
