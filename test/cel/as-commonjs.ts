/** Jest cannot require an ES module, so it gets the CEL library as the build bundles it. */
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const root = join(__dirname, '../..');
const folder = join(root, 'node_modules/.cache');
const [draft, bundle] = [`cel-${process.pid}.js`, 'cel.js'].map((name) => join(folder, name));
mkdirSync(folder, { recursive: true });
buildSync({
  absWorkingDir: root,
  entryPoints: ['@marcbachmann/cel-js'],
  bundle: true,
  platform: 'node',
  outfile: draft,
});
// Workers run at once, and none may read half a file.
renameSync(draft, bundle);

// eslint-disable-next-line @typescript-eslint/no-require-imports
module.exports = require(bundle);
