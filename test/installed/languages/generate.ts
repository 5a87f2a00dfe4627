import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Folder, PROJECT } from '../folder';
import { installLibrary } from '../tarball';

/**
 * A Go binding requires the very peers that it was generated beside, and cdk8s-plus-28's own Go module does not compile
 * with the checkout's constructs.
 */
const PEERS = ['cdk8s@2.70.0', 'cdk8s-plus-28@2.5.6', 'constructs@10.3.0'];

let modules: Promise<string> | undefined;

/** Writes the source of an npm package's binding to dist/TARGET/NAME, and gives a copy of it inside `packages`. */
export async function generateBinding(target: string, name: string, packages: Folder): Promise<Folder> {
  modules ??= installModules();
  const binding = packages.child(name);
  await binding.run(
    join(PROJECT, 'node_modules', '.bin', 'jsii-pacmak'),
    `--targets=${target}`,
    `--outdir=${binding.path}`,
    '--code-only',
    '--no-force-subdirectory',
    '--no-npmignore',
    // Translating the examples in doc comments takes minutes, and changes no code.
    '--rosetta-unknown-snippets=verbatim',
    join(await modules, name),
  );
  const kept = join(PROJECT, 'dist', target, name);
  rmSync(kept, { recursive: true, force: true });
  cpSync(binding.path, kept, { recursive: true });
  return binding;
}

async function installModules(): Promise<string> {
  const folder = Folder.scratch();
  await installLibrary(folder, PEERS);
  return join(folder.path, 'node_modules');
}
