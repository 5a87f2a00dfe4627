import { parseArgs } from 'node:util';
import { judge, optionsFor, Verdict, VERDICTS } from './agreement';
import { Recording } from './case';
import { builtVersion, installBinaries, versionOfBinaries } from './control-plane/binaries';
import { FAMILY_NAMES, familyOf, generate, GROUPS, runsOn } from './families';
import { recordAll } from './live';
import { readRecordings, REGRESSIONS, saveRecordings, titleOf } from './recordings';
import { runSizes } from './sizes';
import { runSuites } from './suites';
import { PlacementCheck } from '../../src/engine/placement-check';

const USAGE = `Compares the engine with a real control plane. Exits 1 on a disagreement, and 2 if it could not compare.

  --kubernetes VERSION   the release to install from conda-forge, or newest to build one with Go (default 1.34.3)
  --binaries FOLDER      use the etcd and Kubernetes programs in this folder instead
  --families A,B         ${[...GROUPS.keys()].join(', ')}, or any of: ${FAMILY_NAMES.join(', ')}
  --count N              how many cases, dealt over the families in turn (default 60)
  --seed N               the first case's seed; each later case takes the next (default 1)
  --planes N             control planes to run at once (default 3)
  --runs N               observe every case at least this often (default 1)
  --save FILE            add the recordings to a .jsonl or .jsonl.gz file
  --save-regressions     add the cases that disagree to recordings/regressions.jsonl
  --replay FILE          compare with recordings, and start no control plane
  --suites               in place of generated cases, run the intents, the fixes, a dump and the API's fields
  --sizes                in place of the families, run --count witnesses of size
  --show NAME            run one case, such as filters-12, and print it with both answers`;

const FLAGS = {
  kubernetes: { type: 'string', default: '1.34.3' },
  binaries: { type: 'string' },
  families: { type: 'string', default: 'all' },
  count: { type: 'string', default: '60' },
  seed: { type: 'string', default: '1' },
  planes: { type: 'string', default: '3' },
  runs: { type: 'string', default: '1' },
  save: { type: 'string' },
  'save-regressions': { type: 'boolean' },
  replay: { type: 'string' },
  suites: { type: 'boolean' },
  sizes: { type: 'boolean' },
  show: { type: 'string' },
  help: { type: 'boolean' },
} as const;

const SAVE_EVERY = 10;

interface Result {
  readonly recording: Recording;
  readonly verdict: Verdict;
}

async function main(): Promise<number> {
  const flags = parseArgs({ options: FLAGS }).values;
  if (flags.help) {
    console.log(USAGE);
    return 0;
  }
  const named = flags.kubernetes === 'newest' ? builtVersion() : flags.kubernetes;
  if (flags.suites) return runSuites(flags.binaries ?? installBinaries(named));
  const [count, seed, planes, runs] = (['count', 'seed', 'planes', 'runs'] as const).map((flag) => {
    if (!/^[1-9]\d*$/.test(flags[flag])) {
      throw new Error(`--${flag} must be a whole number from 1, not ${JSON.stringify(flags[flag])}`);
    }
    return Number(flags[flag]);
  });
  if (flags.sizes) return runSizes(flags.binaries ?? installBinaries(named), seed, count);
  const families = flags.families.split(',').flatMap((name) => GROUPS.get(name) ?? name);
  const unknown = families.find((family) => !FAMILY_NAMES.includes(family));
  if (unknown !== undefined) {
    throw new Error(`no family is named ${JSON.stringify(unknown)}; there are ${FAMILY_NAMES.join(', ')}`);
  }
  // A file that cannot be written should not cost a long run its recordings.
  if (flags.save) saveRecordings(flags.save, []);

  const started = Date.now();
  const results: Result[] = [];
  let unobserved = 0;
  const onRecorded = (recording: Recording) => {
    const { verdict, differences } = judge(recording);
    results.push({ recording, verdict });
    // A long run that is cut short keeps most of what it has seen.
    if (flags.save && results.length % SAVE_EVERY === 0) {
      saveRecordings(
        flags.save,
        results.slice(-SAVE_EVERY).map((result) => result.recording),
      );
    }
    if (flags.show) show(recording);
    if (verdict !== 'agrees') console.log([`${titleOf(recording)}: ${verdict}`, ...differences].join('\n  '));
  };
  const onFailed = (name: string, error: Error) => {
    unobserved++;
    console.log(`${name}: not observed: ${error.message}`);
  };

  if (flags.replay) {
    const chosen = ({ name }: Recording) =>
      flags.show ? name === flags.show : flags.families === 'all' || families.includes(familyOf(name));
    readRecordings(flags.replay).filter(chosen).forEach(onRecorded);
    if (results.length === 0) throw new Error(`${flags.replay} has no such case`);
  } else {
    const version = flags.binaries ? versionOfBinaries(flags.binaries) : named;
    const possible = families.filter((family) => runsOn(family, version));
    if (possible.length === 0) throw new Error(`Kubernetes ${version} is too old for ${families.join(' and ')}`);
    const names = flags.show
      ? [flags.show]
      : Array.from({ length: count }, (_, index) => `${possible[index % possible.length]}-${seed + index}`);
    const cases = names.map((name) => generate(name, version));
    await recordAll(cases, {
      binaries: flags.binaries ?? installBinaries(version),
      version,
      planes,
      runs,
      onRecorded,
      onFailed,
    });
  }

  results.sort((a, b) => titleOf(a.recording).localeCompare(titleOf(b.recording), 'en', { numeric: true }));
  const disagreeing = results.filter(({ verdict }) => verdict === 'disagrees');
  if (flags.save) {
    saveRecordings(
      flags.save,
      results.map(({ recording }) => recording),
    );
  }
  if (flags['save-regressions']) {
    saveRecordings(
      REGRESSIONS,
      disagreeing.map(({ recording }) => recording),
    );
  }
  summarize(results);
  console.log(
    `${results.length} compared and ${unobserved} not observed in ${Math.round((Date.now() - started) / 1000)} s`,
  );
  return unobserved > 0 ? 2 : Math.min(disagreeing.length, 1);
}

function show(recording: Recording): void {
  const options = optionsFor(recording);
  const { findings, workloads, scenario } = PlacementCheck.run(recording.objects, options);
  const sections = {
    objects: recording.objects,
    options: [options],
    Kubernetes: recording.observations,
    engine: [
      ...workloads.map((workload) => ({ ...workload, candidates: undefined })),
      ...findings,
      ...(scenario ? [scenario] : []),
    ],
  };
  for (const [title, items] of Object.entries(sections)) {
    console.log([`# ${title}`, ...items.map((item) => JSON.stringify(item))].join('\n'));
  }
}

function summarize(results: readonly Result[]): void {
  const print = (title: string, cells: readonly (string | number)[]) =>
    console.log(title.padEnd(12) + cells.map((cell) => `${cell}`.padStart(17)).join(''));
  const counts = (rows: readonly Result[]) =>
    VERDICTS.map((verdict) => rows.filter((row) => row.verdict === verdict).length);
  const familyIn = ({ recording }: Result) => familyOf(recording.name);
  print('family', VERDICTS);
  for (const family of new Set(results.map(familyIn))) {
    print(family, counts(results.filter((result) => familyIn(result) === family)));
  }
  print('total', counts(results));
}

main().then(
  (code) => (process.exitCode = code),
  (error) => {
    console.error(error.message);
    // Other control planes may still be running; the exit handler stops them.
    process.exit(2);
  },
);
