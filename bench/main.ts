/** `npm run bench [-- [--no-scheduler] WORD...]`: measures the built package. Words pick the rows that have one. */

import { rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { fleet } from './fleet';
import { interleaved, Sample } from './measure';
import { realSchedulerSeconds } from './real-scheduler';
import { checkOf, NODES, ROWS, SCRATCH } from './rows';

const SCHEDULER_ROW = `kube-scheduler on ${NODES} nodes, against a first check`;
const LEAST_SPEED_UP = 1000;

function print(name: string, times: string, sides: readonly string[], target: string, isMet: boolean): void {
  console.log(
    `${name.padEnd(68)}${times.padEnd(8)}${sides.join(' against ').padEnd(48)}${target}${isMet ? '' : ': missed'}`,
  );
}

const cost = ({ ms, megabytes }: Sample) => `${Math.round(ms)} ms in ${Math.round(megabytes)} MB`;

async function main(): Promise<void> {
  const options = { 'no-scheduler': { type: 'boolean' } } as const;
  const { values, positionals: words } = parseArgs({ options, allowPositionals: true });
  const isAsked = (name: string) => words.length === 0 || words.some((word) => name.includes(word));
  console.log(`${cpus().length} cores (${cpus()[0].model}), Node ${process.version}. Medians of whole processes.\n`);

  for (const { name, rounds, mostTimes, mostMegabytes, prepare } of ROWS.filter((row) => isAsked(row.name))) {
    const [measured, baseline] = interleaved(rounds, prepare());
    const times = measured.ms / baseline.ms;
    const target = `at most ${mostTimes}x${mostMegabytes ? `, in ${mostMegabytes} MB` : ''}`;
    const isMet = times <= mostTimes && measured.megabytes <= (mostMegabytes ?? Infinity);
    print(name, `${times.toFixed(2)}x`, [cost(measured), cost(baseline)], target, isMet);
  }

  if (values['no-scheduler'] || !isAsked(SCHEDULER_ROW)) return;
  const seconds = await realSchedulerSeconds(fleet('healthy', NODES));
  const [check] = interleaved(9, [checkOf('healthy', NODES)]);
  const times = Math.round((1000 * seconds) / check.ms);
  const sides = [`${Math.round(seconds)} s`, cost(check)];
  print(SCHEDULER_ROW, `${times}x`, sides, `at least ${LEAST_SPEED_UP}x`, times >= LEAST_SPEED_UP);
}

void main().finally(() => rmSync(SCRATCH, { recursive: true }));
