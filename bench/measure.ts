import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const PROJECT = join(__dirname, '..');

/** Inside the package, so that a worker finds the library by its name. */
const BUILD = join(PROJECT, 'dist', 'bench');

/** One whole process. */
export interface Sample {
  readonly ms: number;
  /** Its peak resident memory. */
  readonly megabytes: number;
}

export type Measure = () => Sample;

/**
 * Runs node to its end. Extra certificates are left out of the environment, since loading them would pad every
 * baseline.
 */
export function node(args: readonly string[], expectedStatus = 0): Measure {
  const hook = join(BUILD, 'peak-memory.js');
  mkdirSync(BUILD, { recursive: true });
  writeFileSync(hook, "process.on('exit', () => require('fs').writeSync(3, `${process.resourceUsage().maxRSS}`));");
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined };
  return () => {
    const started = performance.now();
    const { status, output } = spawnSync(process.execPath, ['--require', hook, ...args], {
      env,
      maxBuffer: 2 ** 30,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    });
    const ms = performance.now() - started;
    if (status !== expectedStatus) {
      throw new Error(`node ${args.join(' ')} exited with ${status}:\n${output[2]}${output[1]?.subarray(0, 2000)}`);
    }
    return { ms, megabytes: Number(output[3]) / 1024 };
  };
}

export function cli(args: readonly string[], expectedStatus = 0): Measure {
  return node([join(PROJECT, 'bin', 'cdk8s-placement'), ...args], expectedStatus);
}

/** A script in `workers/`. It is compiled first, so that no loader runs beside it. */
export function worker(name: string, ...args: (string | number)[]): Measure {
  const outfile = join(BUILD, `${name}.js`);
  const entryPoints = [join(__dirname, 'workers', `${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', packages: 'external' });
  return node([outfile, ...args.map(String)]);
}

/** The median sample of each. They take turns, so that a change in the machine's speed falls on all alike. */
export function interleaved(rounds: number, measures: readonly Measure[]): Sample[] {
  const samples = measures.map((): Sample[] => []);
  for (let round = 0; round < rounds; round++) measures.forEach((measure, at) => samples[at].push(measure()));
  return samples.map((own) => own.sort((left, right) => left.ms - right.ms)[Math.floor(own.length / 2)]);
}
