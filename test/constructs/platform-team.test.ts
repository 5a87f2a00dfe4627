import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { captureWarnings, deployment, requesting, scratchFolder, shop, workload, yamlFile } from './builders';
import { Acknowledge, Cluster, IPlacementRule, RuleSeverity, Severity } from '../../src';

const warnings = captureWarnings();

describe('a baseline', () => {
  const withBaseline = (baseline: string, ...tooBig: string[]) => {
    const made = shop({ baseline });
    deployment(made.chart, 'web');
    tooBig.forEach((name) => deployment(made.chart, name, requesting(9)));
    return made;
  };

  test('that the cluster has written lets its findings pass, and no others', () => {
    const path = join(scratchFolder(), 'baseline.json');
    expect(() => withBaseline(path, 'old').app.synthYaml()).toThrow(`${path}: there is no such baseline file`);
    withBaseline(path, 'old').cluster.exportBaseline(path);
    withBaseline(path, 'old').app.synthYaml();
    expect(warnings()).toBe('');
    expect(() => withBaseline(path, 'old', 'new').app.synthYaml()).toThrow(/1 placement error.*shop\/new/s);
    withBaseline(path).app.synthYaml();
    expect(warnings()).toMatch(/no longer matches.*Deployment default\/old/s);
  });

  test('is not written over another file', () => {
    const path = yamlFile({ kind: 'Secret' });
    expect(() => withBaseline(path).cluster.exportBaseline(path)).toThrow('this is not a baseline');
    expect(readFileSync(path, 'utf8')).toContain('Secret');
  });
});

describe("a rule of one's own", () => {
  const rule: IPlacementRule = { id: 'acme.never', check: ({ manifest }) => [{ message: `No ${manifest.kind}.` }] };

  test('fails the synth until it is acknowledged or made a warning', () => {
    const { app, cluster, chart } = shop({ rules: [rule] });
    const [web] = [deployment(chart, 'web'), deployment(chart, 'api')];
    expect(() => app.synthYaml()).toThrow(/error acme\.never .*No Deployment.*shop\/web/s);
    new Acknowledge(web, 'Fine', { rule: 'acme.never', reason: 'a demo' });
    new RuleSeverity(cluster, 'Lenient', { rule: 'acme.never', severity: Severity.WARNING });
    expect(cluster.report()).toMatchObject({
      findings: [{ severity: 'warning', constructPath: 'shop/api' }],
      acknowledged: [{ constructPath: 'shop/web' }],
    });
  });

  test('is refused where it is added', () => {
    expect(() => shop({ rules: [rule] }).cluster.addRule(rule)).toThrow('prod: Two rules have the id acme.never');
  });
});

test("exportFile carries the room that the charts' DaemonSets take, and passes an unfinished object by", () => {
  const { cluster, chart } = shop();
  workload(chart, 'DaemonSet', 'logs', requesting(2));
  new kplus.Deployment(chart, 'unfinished');
  const path = join(scratchFolder(), 'cluster.yaml');
  cluster.exportFile(path);

  const app = new App();
  const published = new Cluster(app, 'prod', { files: [path] });
  deployment(new Chart(app, 'shop'), 'web', requesting(7));
  expect(published.report()).toMatchObject({
    systemPods: [{ id: 'default/logs', pods: 3, requests: { cpu: 2000 } }],
    findings: [{ rule: 'unschedulable' }],
  });
});
