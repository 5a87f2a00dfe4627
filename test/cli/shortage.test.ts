import { cli } from './cli';
import { deployment, NODES, yamlOf } from './manifests';
import { matchers } from '../../src/integrations/jest';
import { file } from '../input/files/scratch';

const NAMES = ['a', 'b', 'c'];
const input = file(yamlOf(...NODES, ...NAMES.map((name) => deployment(name, { replicas: 5 }))));

test('a shortage is a finding of each workload that it leaves short, for explain and for toHaveFinding', () => {
  const report = JSON.parse(cli(['check', '--no-partial', '-o', 'json', input]).stdout);
  const [{ rule, workload }, ...others] = report.findings;
  const fellow = report.workloads.find((each: any) => each.placed < each.replicas && each.id !== workload);
  expect(others).toEqual([]);
  expect(matchers.toHaveFinding(report, rule, fellow.id).pass).toBe(true);
  expect(JSON.parse(cli(['explain', fellow.id, '--no-partial', '-o', 'json', input]).stdout).findings).toHaveLength(1);
});

test('size says that the fewest nodes are more than a pool may have', () => {
  expect(cli(['size', '--no-partial', input]).stdout).toContain(
    'Everything fits on 4 nodes at rest. That takes more nodes than n1 may have today.',
  );
});
