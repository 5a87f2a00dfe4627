/** Runs each `@example` of the constructs, in an app that has the names which the examples take for granted. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Chart, Size } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-28';
import { ROOT } from './blocks';
import * as library from '../../src';

const CONSTRUCTS = join(ROOT, 'src', 'constructs');
const EXAMPLE = /^ \* @example\n((?: \* .*\n)+) \*\/\nexport class (\w+)/gm;

const examples = readdirSync(CONSTRUCTS, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) => [...readFileSync(join(CONSTRUCTS, file), 'utf8').matchAll(EXAMPLE)])
  .map(([, code, name]) => [name, code.replace(/^ \* /gm, '')]);

test.each(examples)('the example of %s passes the check', (name, code) => {
  const { Cluster, GpuNodePool, Machine, NodePool } = library;
  const app = new App();
  const cluster = new Cluster(app, 'staging', { zones: ['a', 'b', 'c'] });
  const size = { cpu: 8, memory: Size.gibibytes(32) };
  const machine = Machine.sized(size);
  new NodePool(cluster, 'general', { machine, minNodes: 3, maxNodes: 6 });
  const gpuNodes = new GpuNodePool(cluster, 'gpu', { machine: Machine.sized({ ...size, gpus: 1 }), maxNodes: 3 });
  const chart = new Chart(app, 'shop');
  const workload = new Deployment(chart, 'web', { replicas: 3, containers: [{ image: 'web' }] });
  cluster.addChart(chart);

  const names = { ...library, Size, app, cluster, machine, gpuNodes, chart, workload };
  new Function(...Object.keys(names), code)(...Object.values(names));
  expect(code).toContain(`new ${name}(`);
  expect(cluster.report().findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});
