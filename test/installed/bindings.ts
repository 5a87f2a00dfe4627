/** Builds each language's package from the compiled library, installs it, and holds its quick start to TypeScript's. */
import { strict as assert } from 'node:assert';
import { runChecks } from './checks';
import { Folder } from './folder';
import { go } from './languages/go';
import { java } from './languages/java';
import { Language } from './languages/language';
import { python } from './languages/python';
import { behaviourOf, expectedBehaviour } from './quick-start';

const expected = expectedBehaviour();

async function check(language: Language): Promise<string> {
  const scratch = Folder.scratch();
  const app = scratch.child('app');
  app.copyExample(language.example);
  await language.install(app, scratch.child('packages'));
  await language.lint(app);
  assert.deepEqual(await behaviourOf(app, language.mainFile), await expected);
  return 'the same YAML as TypeScript, and the same finding';
}

void runChecks({ python: () => check(python), go: () => check(go), java: () => check(java) });
