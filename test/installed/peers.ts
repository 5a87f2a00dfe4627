/** Installs the tarball as a user would, beside other peers or on another Node, and runs the quick start on it. */
import { strict as assert } from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { runChecks } from './checks';
import { Folder, PROJECT } from './folder';
import { behaviourOf, expectedBehaviour } from './quick-start';
import { installLibrary } from './tarball';

const NODE_LTS = 26;

const TSC = join(PROJECT, 'node_modules', '.bin', 'tsc');
const { peerDependencies } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
const PEERS = Object.entries(peerDependencies).map(([name, range]) => `${name}@${range}`);

interface Setup {
  /** What to install beside the tarball. */
  readonly packages: readonly string[];
  readonly moduleType?: 'commonjs' | 'module';
  /** It writes default values of its own, which the checkout's cdk8s-plus does not. */
  readonly addsLines?: boolean;
  prepare?(app: Folder): void | Promise<void>;
}

const expected = expectedBehaviour();

async function check({ packages, moduleType = 'commonjs', addsLines, prepare }: Setup): Promise<string> {
  const app = Folder.scratch();
  app.copyExample('quick-start');
  app.write('package.json', JSON.stringify({ type: moduleType }));
  await prepare?.(app);
  await installLibrary(app, packages);

  // Compiling checks the library's types against these peers. The app then runs on Node alone.
  await app.run(TSC, '--strict', '--module', 'nodenext', '--skipDefaultLibCheck', 'main.ts');
  app.write('cdk8s.yaml', 'language: typescript\napp: node main.js\n');
  const [actual, wanted] = [await behaviourOf(app, 'main.js'), await expected];
  const known = new Set(wanted.yaml.split('\n'));
  const lines = actual.yaml.split('\n').filter((line) => !addsLines || known.has(line));
  assert.deepEqual({ ...actual, yaml: lines.join('\n') }, wanted);

  const versions = packages
    .map((spec) => spec.split('@')[0])
    .map((name) => `${name} ${JSON.parse(app.read(`node_modules/${name}/package.json`)).version}`);
  return `${versions.join(', ')}, Node ${(await app.run('node', '--version')).trim()}`;
}

/** The first release in a range that the registry has. */
async function oldest(spec: string): Promise<string> {
  const versions: string[] = [
    JSON.parse(await Folder.scratch().run('npm', 'view', '--silent', '--json', spec, 'version')),
  ].flat();
  versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return `${spec.split('@')[0]}@${versions[0]}`;
}

async function useNodeLts(app: Folder): Promise<void> {
  const prefix = join(homedir(), '.cache', 'cdk8s-placement', `node-${NODE_LTS}`);
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    await app.run('micromamba', 'create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${NODE_LTS}`);
  }
  app.prependToPath(join(prefix, 'bin'));
}

void runChecks({
  oldest: async () => check({ packages: await Promise.all(PEERS.map(oldest)) }),
  newest: () => check({ packages: PEERS }),
  'plus-34': () =>
    check({
      packages: [...PEERS, 'cdk8s-plus-34'],
      addsLines: true,
      prepare: (app) => app.replace('main.ts', 'cdk8s-plus-28', 'cdk8s-plus-34'),
    }),
  esm: () => check({ packages: PEERS, moduleType: 'module' }),
  'node-lts': () => check({ packages: PEERS, prepare: useNodeLts }),
});
