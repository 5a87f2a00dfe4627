import { PlacementCheck } from '../../src/engine/placement-check';
import { verdict } from '../../src/report/facts';
import { formatFindings } from '../../src/report/text';
import { deployment, job, node, recreated } from '../support/objects';

const MIXED = [node('x86'), node('arm', { labels: { 'kubernetes.io/arch': 'arm64' } })];
const linesOf = (objects: unknown[]) => formatFindings(PlacementCheck.run(objects).findings).split('\n');

test('forty workloads that may land on Arm are one warning with a list, and forty findings as data', () => {
  const report = PlacementCheck.run([
    ...MIXED,
    job('once'),
    ...Array.from({ length: 39 }, (_, at) => deployment(`app${at}`)),
  ]);
  const lines = formatFindings(report.findings).split('\n');
  expect(report.findings).toHaveLength(40);
  expect(lines[0]).toBe('warning mixed-platform  40 workloads');
  expect(lines.filter((line) => line.includes('It can land on amd64'))).toHaveLength(1);
  expect(lines.filter((line) => line.startsWith('  - '))).toHaveLength(40);
  expect(verdict(report)).toMatch(/^No errors, 1 warning \(40 findings\)\./);
});

test('errors with one cause keep their own counts and fixes', () => {
  const nodeSelector = { disk: 'sdd' };
  const lines = linesOf([
    node('n1', { labels: { disk: 'ssd' } }),
    recreated('one', { nodeSelector }),
    recreated('three', { replicas: 3, nodeSelector }),
  ]);
  expect(lines.slice(0, 2)).toEqual(['error unschedulable  2 workloads', expect.stringMatching(/^ {2}0\/1 nodes/)]);
  expect(lines.join('\n')).toMatch(
    /- Deployment default\/one\n +Its one replica.*\n +fix: .*it lands\)\n +- Deployment default\/three\n +None of its 3.*\n +fix: .*all 3 land/,
  );
});

test('another cause, or another severity, is another finding', () => {
  const annotations = { 'cdk8s-placement/severity.unschedulable': 'warning' };
  const lines = linesOf([
    node('n1'),
    recreated('big', { cpu: '9' }),
    recreated('mild', { cpu: '9', annotations }),
    recreated('picky', { nodeSelector: { disk: 'ssd' } }),
  ]);
  expect(lines.filter((line) => /^\w/.test(line))).toEqual([
    'error unschedulable  Deployment default/big',
    'error unschedulable  Deployment default/picky',
    'warning unschedulable  Deployment default/mild',
  ]);
});
