import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { CheckMode, Cluster, ClusterProps, Machine, NodePool } from '../../src';
import { folder } from '../input/files/scratch';

function shop(cpu: number, props: ClusterProps = {}) {
  const app = new App({ outdir: folder() });
  const cluster = new Cluster(app, 'prod', { zones: ['a', 'b'], ...props });
  new NodePool(cluster, 'general', { machine: Machine.sized({ cpu: 8, memory: Size.gibibytes(32) }), minNodes: 2 });
  const containers = [{ image: 'web', resources: { cpu: { request: kplus.Cpu.units(cpu) } } }];
  new kplus.Deployment(new Chart(app, 'shop'), 'web', { containers });
  return { app, cluster };
}

const read = (path: string) => readFileSync(path, 'utf8');

test('a synth that fails writes each report, and the next replaces them', () => {
  const root = folder();
  const reportFiles = ['new/r.html', 'r.sarif.json', 'r.json'].map((name) => join(root, name));
  const [page, sarif, json] = reportFiles;
  expect(() => shop(9, { reportFiles }).app.synth()).toThrow('1 placement error');
  expect(read(page)).toMatch(/<title>Placement report for prod<.*shop\/web.*✕ no room/s);
  expect(JSON.parse(read(sarif)).runs[0].results).toMatchObject([
    { ruleId: 'unschedulable', message: { text: expect.stringMatching(/^shop\/web /) } },
  ]);
  expect(JSON.parse(read(json)).ok).toBe(false);

  const { app, cluster } = shop(1, { reportFiles });
  app.synth();
  expect(JSON.parse(read(json))).toEqual(cluster.report());
});

test('a report that cannot be written fails the synth, and hides no finding', () => {
  const reportFiles = [join(folder({ 'r.html/kept': '' }), 'r.html')];
  expect(() => shop(9, { reportFiles }).app.synth()).toThrow(
    /error unschedulable.*cannot write .*r.html: it is a folder/s,
  );
  expect(() => shop(1, { reportFiles }).app.synth()).toThrow('cannot write');
});

test('a name that gives no format is refused at once', () => {
  expect(() => shop(1, { reportFiles: ['report.txt'] })).toThrow(/prod.*"report.txt".*\.html, \.sarif or \.json/);
});

test('with the check off, only writeReport writes, and it takes a scenario', () => {
  const path = join(folder(), 'r.html');
  const { app, cluster } = shop(1, { reportFiles: [path], mode: CheckMode.OFF });
  app.synth();
  expect(existsSync(path)).toBe(false);
  expect(cluster.writeReport(path, { scenario: { loseZone: 'a' } }).scenario?.description).toBe('zone a is lost');
  expect(read(path)).toContain('zone a is lost');
});
