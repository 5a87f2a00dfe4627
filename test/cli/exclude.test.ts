import { join } from 'node:path';
import { cli } from './cli';
import { FITS, NODES, TOO_BIG, yamlOf } from './manifests';
import { folder } from '../input/files/scratch';

const root = folder({
  'all.yaml': yamlOf(...NODES, FITS),
  'apps/old/big.yaml': yamlOf(TOO_BIG),
  'chart/Chart.yaml': 'version: 1.0.0',
});

test.each(['old', 'old/', 'big.*', 'apps/**', './apps/old', '**/old/*.yaml', 'apps/{old,new}', `${root}/apps`])(
  '--exclude %s leaves the file out',
  (glob) => expect(cli(['check', '--exclude', 'other', '--exclude', glob, root]).code).toBe(0),
);

test.each(['ol', 'old/big.json', '!all.yaml'])('--exclude %s does not', (glob) => {
  expect(cli(['check', '--exclude', glob, root]).code).toBe(1);
});

test('a file that is named is read all the same', () => {
  expect(cli(['check', '--exclude', 'big.yaml', root, join(root, 'apps/old/big.yaml')]).code).toBe(1);
});

test('a chart is named with the command that renders it, unless it is excluded', () => {
  expect(cli(['check', root]).stderr).toBe(
    `Skipped 1 Helm chart: ${root}/chart. To check what is rendered:\n  helm template ${root}/chart | cdk8s-placement check - CLUSTER_FILE\n`,
  );
  expect(cli(['check', '--exclude', 'chart', root]).stderr).toBe('');
});
