import { App, Chart, JsonPatch, Lazy, Testing } from 'cdk8s';
import { captureWarnings, deployment, requesting, shop, ssd } from './builders';
import { HighlyAvailable, RunOn } from '../../src';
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

test('with intents alone, each later synth renders only its own chart', () => {
  const app = new App();
  const { charts, renders } = chartsIn(app);
  new RunOn(app, 'Pool', { pools: [ssd] });
  for (const chart of charts) expect(Testing.synth(chart)[0].spec.template.spec.tolerations).toHaveLength(1);
  expect(renders).toEqual([1, 2, 2, 2, 2]);
});

test('a chart that is made after a synth gets its intents and its budget, and no other is rendered', () => {
  const app = new App();
  const { charts, renders } = chartsIn(app);
  new HighlyAvailable(app, 'Up');
  Testing.synth(charts[0]);
  const late = new Chart(app, 'late');
  deployment(late, 'api', {}, { replicas: 3 });
  expect(Testing.synth(late).map(({ kind }) => kind)).toContain('PodDisruptionBudget');
  expect(renders).toEqual([1, 1, 1, 1, 1]);
});

describe('with a Cluster', () => {
  function synthesized() {
        const { app, chart: empty } = shop();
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

  test('the synth of the whole app renders and checks everything afresh', () => {
    const { app, replicas } = synthesized();
    replicas[3] = 100;
    expect(() => app.synthYaml()).toThrow('replicas-pending');
  });
});
