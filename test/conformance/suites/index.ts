import { checkClaims, CLAIM_EXAMPLES } from './claims';
import { checkDump } from './dump';
import { checkFixes } from './fixes';
import { checkIntents, INTENT_CASES } from './intents';
import { checkRelease } from './release';
import { CASES as FIX_CASES } from '../../advice/cases';
import { LiveCluster } from '../observer/live-cluster';

const SUITES = [
  { name: 'release', cases: 1, run: checkRelease },
  { name: 'intents', cases: Object.keys(INTENT_CASES).length, run: checkIntents },
  { name: 'fixes', cases: FIX_CASES.length, run: checkFixes },
  { name: 'dump', cases: 1, run: checkDump },
  { name: 'claims', cases: CLAIM_EXAMPLES.length, run: checkClaims },
];

/** Runs the written-out cases on one control plane, and gives the exit code. */
export async function runSuites(binaries: string): Promise<number> {
  const live = await LiveCluster.start({ binaries });
  let failed = false;
  try {
    for (const { name, cases, run } of SUITES) {
      const failures = await run(live);
      console.log([`${name}: ${cases} run, ${failures.length} failures`, ...failures].join('\n  '));
      failed ||= failures.length > 0;
    }
  } finally {
    live.stop();
  }
  return Number(failed);
}
