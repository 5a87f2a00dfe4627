import { join } from 'node:path';
import { generateBinding } from './generate';
import { Language } from './language';

export const python: Language = {
  example: 'quick-start-python',
  mainFile: 'main.py',

  async install(app, packages) {
    const binding = await generateBinding('python', 'cdk8s-placement', packages);
    await packages.run('python3', '-m', 'venv', 'venv');
    app.prependToPath(join(packages.path, 'venv', 'bin'));
    // pip builds the wheel, and takes the peers from PyPI.
    await app.run('python', '-m', 'pip', 'install', '--no-compile', binding.path, 'ruff~=0.17.0');
  },

  async lint(app) {
    await app.run('ruff', 'check');
    await app.run('ruff', 'format', '--diff');
  },
};
