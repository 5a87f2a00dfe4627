import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Chart, JsonPatch, Lazy, Testing } from 'cdk8s';
import { captureWarnings, deployment, machine, requesting, scratchFolder, shop, ssd } from './builders';
import { Cluster, ClusterProps, HighlyAvailable, NodePool, RunOn } from '../../src';
import * as engine from '../../src/engine/run';

captureWarnings();
afterEach(() => jest.restoreAllMocks());

/** Five charts with a Deployment each, whose replicas count their renders. */
function chartsIn(app: App) {
  const replicas = [1, 1, 1, 1, 1];
  const renders = [0, 0, 0, 0, 0];
  const charts = replicas.map((_, at) => new Chart(app, `chart-${at}`));
  const objects = charts.map((chart, at) => {
    const produce = () => (renders[at]++, replicas[at]);
    return deployment(chart, `web-${at}`, requesting(1), { replicas: Lazy.any({ produce }) });
  });
  return { charts, objects, replicas, renders };
}

test('with intents alone, each synth renders only its own chart', () => {
  const app = new App();
  const { charts, renders } = chartsIn(app);
  new RunOn(app, 'Pool', { pools: [ssd] });
  for (const chart of charts) expect(Testing.synth(chart)[0].spec.template.spec.tolerations).toHaveLength(1);
  expect(renders).toEqual([1, 1, 1, 1, 1]);
});

test('a chart that is made after a synth gets its intents and its budget, and no other is rendered', () => {
  const app = new App();
  const { charts, renders } = chartsIn(app);
  new HighlyAvailable(app, 'Up');
  Testing.synth(charts[0]);
  const late = new Chart(app, 'late');
  deployment(late, 'api', {}, { replicas: 3 });
  expect(Testing.synth(late).map(({ kind }) => kind)).toContain('PodDisruptionBudget');
  expect(renders).toEqual([1, 0, 0, 0, 0]);
});

describe('with a Cluster', () => {
  function synthesized(props: ClusterProps = {}) {
    const { app, chart: empty } = shop(props);
    app.node.tryRemoveChild(empty.node.id);
    const made = chartsIn(app);
    const run = jest.spyOn(engine, 'runCheck');
    made.charts.forEach((chart) => Testing.synth(chart));
    return { ...made, app, run };
  }

  test('an app that does not change is checked once', () => {
    const { run, renders } = synthesized();
    expect([run.mock.calls.length, renders]).toEqual([1, [1, 2, 2, 2, 2]]);
  });

  test('a Lazy that changes in the chart that is asked for is checked', () => {
    const { charts, replicas } = synthesized();
    replicas[3] = 100;
    expect(() => Testing.synth(charts[3])).toThrow('replicas-pending');
    replicas[3] = 2;
    expect(Testing.synth(charts[3])[0].spec.replicas).toBe(2);
  });

  test.each<[string, (made: ReturnType<typeof synthesized>) => unknown]>([
    ['a new workload', ({ charts }) => deployment(charts[1], 'big', requesting(6), { replicas: 4 })],
    ['a patch', ({ objects }) => objects[1].addJsonPatch(JsonPatch.replace('/spec/replicas', 100))],
    ['a new intent', ({ charts }) => new RunOn(charts[1], 'Pool', { pools: [ssd] })],
  ])('%s in another chart is checked', (_, change) => {
    const made = synthesized();
    change(made);
    expect(() => Testing.synth(made.charts[0])).toThrow('placement error');
  });

  test('a change is not lost in a synth that ends before the check', () => {
    const app = new App();
    let isReady = true;
    app.node.addValidation({
      validate() {
        if (!isReady) throw new Error('not ready');
        return [];
      },
    });
    shop({}, app);
    const { charts } = chartsIn(app);
    Testing.synth(charts[0]);
    deployment(charts[1], 'big', requesting(6), { replicas: 4 });
    isReady = false;
    expect(() => Testing.synth(charts[0])).toThrow('not ready');
    isReady = true;
    expect(() => Testing.synth(charts[0])).toThrow('placement error');
  });

  test('a baseline that has changed on disk is read again', () => {
    const baseline = join(scratchFolder(), 'baseline.json');
    const { app, cluster, chart } = shop({ baseline });
    deployment(chart, 'big', requesting(9));
    deployment(new Chart(app, 'other'));
    cluster.exportBaseline(baseline);
    [1, 2].forEach(() => Testing.synth(chart));
    writeFileSync(baseline, JSON.stringify({ version: 1, findings: [] }));
    expect(() => Testing.synth(chart)).toThrow('placement error');
  });

  test('each synth writes the report files', () => {
    const path = join(scratchFolder(), 'report.json');
    const { charts } = synthesized({ reportFiles: [path] });
    rmSync(path);
    Testing.synth(charts[0]);
    expect(existsSync(path)).toBe(true);
  });

  test("a getter on a construct of the user's is never called", () => {
    const { charts } = synthesized();
    const get = jest.fn();
    Object.defineProperty(charts[1], 'endpoint', { get, enumerable: true });
    charts.forEach((chart) => Testing.synth(chart));
    expect(get).not.toHaveBeenCalled();
  });

  test('the synth of the whole app renders and checks everything afresh', () => {
    const { app, replicas } = synthesized();
    replicas[3] = 100;
    expect(() => app.synthYaml()).toThrow('replicas-pending');
  });
});

test("one cluster's pass does not vouch for a Lazy that another has not seen", () => {
  const app = new App();
  const { charts, replicas } = chartsIn(app);
  const [small, large] = ['small', 'large'].map((id) => new Cluster(app, id, { charts }));
  new NodePool(small, 'general', { machine });
  new NodePool(large, 'general', { machine, minNodes: 9 });
  let isStrict = true;
  large.addRule({ id: 'acme.strict', check: () => (isStrict ? [{ message: 'No.' }] : []) });
  expect(() => Testing.synth(charts[0])).toThrow('acme.strict');
  expect(() => Testing.synth(charts[0])).toThrow('acme.strict');
  [isStrict, replicas[3]] = [false, 20];
  Testing.synth(charts[0]);
  expect(() => Testing.synth(charts[3])).toThrow('replicas-pending');
});
