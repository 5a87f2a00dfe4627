import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

const missingFrom = (folder: string) => PROGRAMS.filter((program) => !existsSync(join(folder, program)));

/** The module whose tools are the programs of the newest release, of which conda-forge has no build. */
const GO_MODULE = join(__dirname, 'kubernetes');

/** The release that is built from source, such as `1.37.2`. */
export function builtVersion(): string {
  return /k8s\.io\/kubernetes v(\S+)/.exec(readFileSync(join(GO_MODULE, 'go.mod'), 'utf8'))![1];
}

/** The folder with the programs of one release, such as `1.34.3`, which are built or installed on first use. */
export function installBinaries(version: string): string {
  if (!/^1\.\d+\.\d+$/.test(version)) {
    throw new Error(`the version must be a full one, such as 1.34.3, not ${JSON.stringify(version)}`);
  }
  const prefix = join(homedir(), '.cache', 'k8s-control-plane', version);
  const folder = join(prefix, 'bin');
  const missing = missingFrom(folder);
  if (missing.length === 0) return folder;
  const isBuilt = version === builtVersion();
  if (!isBuilt || missing.includes('etcd')) {
    const packages = isBuilt ? ['etcd'] : [`kubernetes-server=${version}`, 'etcd'];
    run(`install ${packages.join(' and ')}`, 'micromamba', [
      'create',
      '-y',
      '-q',
      '-p',
      prefix,
      '-c',
      'conda-forge',
      ...packages,
    ]);
  }
  if (isBuilt) build(version, folder);
  return folder;
}

function build(version: string, folder: string): void {
  console.log(`Building Kubernetes ${version}`);
  // A program takes its gates' defaults from the version that it is stamped with.
  const stamps = Object.entries({ gitVersion: `v${version}`, gitMajor: 1, gitMinor: version.split('.')[1] }).map(
    ([name, value]) => `-X k8s.io/component-base/version.${name}=${value}`,
  );
  // Without inlining, the build is much shorter.
  const flags = ['-gcflags=all=-l -dwarf=false', `-ldflags=-s -w ${stamps.join(' ')}`];
  run(`build Kubernetes ${version}`, 'go', ['-C', GO_MODULE, 'build', ...flags, '-o', `${folder}/`, 'tool']);
}

function run(purpose: string, program: string, args: string[]): void {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, CGO_ENABLED: '0' } });
  if (status !== 0) {
    throw new Error(
      `${program} could not ${purpose} (${error?.message ?? `exit ${status}`}); name a folder with --binaries`,
    );
  }
}

/** The release that a folder of programs holds. */
export function versionOfBinaries(folder: string): string {
  const missing = missingFrom(folder);
  if (missing.length > 0) throw new Error(`${folder} lacks ${missing.join(', ')}`);
  const { stdout } = spawnSync(join(folder, 'kube-apiserver'), ['--version'], { encoding: 'utf8' });
  const version = /v(1\.\d+\.\d+)/.exec(stdout ?? '')?.[1];
  if (!version) throw new Error(`${join(folder, 'kube-apiserver')} --version names no version`);
  return version;
}
