import { join } from 'node:path';
import { generateBinding } from './generate';
import { Language } from './language';

export const go: Language = {
  example: 'quick-start-go',
  mainFile: 'main.go',

  async install(app, packages) {
    const library = await generateBinding('go', 'cdk8s-placement', packages);
    // Not every module proxy serves cdk8s' own module.
    const cdk8s = await generateBinding('go', 'cdk8s', packages);
    // Unoptimized, since compiling cdk8s-plus is most of this check.
    Object.assign(app.env, { CGO_ENABLED: '0', GOFLAGS: "-trimpath '-gcflags=all=-N -l -dwarf=false'" });
    await app.run(
      'go',
      'mod',
      'edit',
      `-replace=github.com/cdk8s-placement/cdk8s-placement-go/cdk8splacement=${join(library.path, 'cdk8splacement')}`,
      `-replace=github.com/cdk8s-team/cdk8s-core-go/cdk8s/v2=${join(cdk8s.path, 'cdk8s')}`,
    );
    await app.run('go', 'mod', 'tidy');
  },

  async lint(app) {
    const changes = await app.run('gofmt', '-d', '.');
    if (changes !== '') throw new Error(`gofmt would change:\n${changes}`);
    await app.run('go', 'vet', '.');
  },
};
