import { strict as assert } from 'node:assert';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Folder, PROJECT } from './folder';

/** The GPU pool's `maxNodes: 2`, in any of the languages. */
const GPU_POOL_MAXIMUM = /(?<prefix>max_?nodes\W+(?:jsii\.Number\()?)2\b/i;
const FINDING = /error replicas-pending.*?\(checked: .*?\)/s;

/** What the quick start does. */
export interface Behaviour {
  readonly yaml: string;
  /** Why it fails once its GPU pool is a node short. */
  readonly finding: string;
}

/** Runs `cdk8s synth` on an installed copy of the quick start: as it is, then with `mainFile` broken. */
export async function behaviourOf(app: Folder, mainFile: string): Promise<Behaviour> {
  const synth = [join(PROJECT, 'node_modules/cdk8s-cli/bin/cdk8s'), 'synth'];
  await app.run(process.execPath, ...synth);
  const yaml = app.read('dist/shop.k8s.yaml');

  rmSync(join(app.path, 'dist'), { recursive: true });
  app.replace(mainFile, GPU_POOL_MAXIMUM, '$<prefix>1');
  const { passed, output } = await app.attempt(process.execPath, ...synth);
  const [finding] = FINDING.exec(output) ?? [];
  assert(!passed && finding, `the app was meant to fail with a finding, and printed:\n${output}`);
  // Each language's runtime indents the error in its own way, and Maven marks each line.
  return { yaml, finding: finding.replace(/^(\[ERROR\])?\s+/gm, '') };
}

/** What it does in TypeScript, with the checkout's own peers. */
export function expectedBehaviour(): Promise<Behaviour> {
  const app = Folder.scratch();
  app.copyExample('quick-start');
  const modules = app.child('node_modules').path;
  symlinkSync(PROJECT, join(modules, 'cdk8s-placement'));
  for (const name of ['cdk8s', 'cdk8s-plus-28']) symlinkSync(join(PROJECT, 'node_modules', name), join(modules, name));
  app.write('cdk8s.yaml', 'language: typescript\napp: tsx main.ts\n');
  app.prependToPath(join(PROJECT, 'node_modules', '.bin'));
  return behaviourOf(app, 'main.ts');
}
