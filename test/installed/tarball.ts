import { join } from 'node:path';
import { Folder, PROJECT } from './folder';

let tarball: Promise<string> | undefined;

/** Installs the compiled library from its tarball, with these packages beside it. */
export async function installLibrary(into: Folder, packages: readonly string[]): Promise<void> {
  tarball ??= pack();
  await into.run('npm', 'install', '--prefix=.', '--strict-peer-deps', await tarball, ...packages);
}

async function pack(): Promise<string> {
  const folder = Folder.scratch();
  return join(folder.path, (await folder.run('npm', 'pack', '--silent', PROJECT)).trim());
}
