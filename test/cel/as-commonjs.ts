/** Jest cannot require an ES module, so it gets the CEL library as the build bundles it. */
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const LIBRARY = '@marcbachmann/cel-js';

const root = join(__dirname, '../..');
const folder = join(root, 'node_modules/.cache');
const { version } = JSON.parse(readFileSync(join(root, 'node_modules', LIBRARY, 'package.json'), 'utf8'));
const [draft, bundle] = [`cel-draft-${process.pid}.js`, `cel-${version}.js`].map((name) => join(folder, name));
// Nearly every test file loads it, so each version is built once.
if (!existsSync(bundle)) {
  mkdirSync(folder, { recursive: true });
  buildSync({ absWorkingDir: root, entryPoints: [LIBRARY], bundle: true, platform: 'node', outfile: draft });
  // Workers run at once, and none may read half a file.
  renameSync(draft, bundle);
}

// eslint-disable-next-line @typescript-eslint/no-require-imports
module.exports = require(bundle);
