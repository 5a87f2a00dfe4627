import { ApiObject, App, Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { load } from 'js-yaml';
import { ZONES } from './cases';
import * as library from '../../src';
import {
  Cluster,
  DedicatedNodePool,
  Machine,
  NodePool,
  RunOn,
  SeparateReplicas,
  SpreadAcrossZones,
  Survive,
  Tolerate,
} from '../../src';
import { formatYaml } from '../../src/engine/fix-text';
import { apart, deployment, HOSTNAME, spread } from '../support/objects';

const machine = Machine.sized({ cpu: 8, memory: Size.gibibytes(32) });

function shop(general: object = { minNodes: 3, nodeNames: ['x', 'y', 'z'] }) {
  const app = new App();
  const cluster = new Cluster(app, 'prod', { zones: ZONES });
  new NodePool(cluster, 'general', { machine, ...general });
  const redis = new DedicatedNodePool(cluster, 'redis', { machine, minNodes: 3, labels: { disktype: 'ssd' } });
  const errors = () => cluster.report().findings.filter(({ severity }) => severity === 'error');
  const chart = new Chart(app, 'shop');
  const manifest = (fields: object) => new ApiObject(chart, 'web', deployment('web', fields));
  return {
    cluster,
    chart,
    redis,
    errors,
    manifest,
    fix: () =>
      errors()
        .map(({ fix }) => fix?.description)
        .join(),
  };
}

/** Runs a piece of a fix as the code that it claims to be. */
const run = (code: string, names: object) => {
  const scope = { ...library, ...kplus, Size, ...names };
  return new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
};

/** Makes the intent that a fix names, with the props that it lists. */
function follow(fix: string, web: ApiObject, cluster: Cluster) {
  const [, intent, props = ''] = /the intent (\w+)(?: \((.*)\))?/.exec(fix)!;
  return run(`new ${intent}(web, 'Fix', { ${props} })`, { web, cluster });
}

const plusProps = (props: object) => ({ containers: [{ image: 'web' }], ...props });
const cores = (count: number) => ({
  image: 'web',
  portNumber: 80,
  resources: { cpu: { request: kplus.Cpu.units(count) } },
});

test("a pool is named by its construct's path", () => {
  const { chart, redis, errors } = shop();
  new RunOn(new kplus.StatefulSet(chart, 'redis', { replicas: 4, containers: [cores(6)] }), 'Pool', { pools: [redis] });
  expect(errors().map(({ fix }) => `${fix?.description} (checked: ${fix?.outcome})`)).toEqual([
    'set maxNodes: 4 on prod/redis (checked: all 4 land)',
  ]);
});

test("a pool's limits are named by its props", () => {
  const { manifest, fix } = shop({ minNodes: 1, limits: { cpu: 16, memory: Size.gibibytes(64) } });
  manifest({ replicas: 4, cpu: '6' });
  expect(fix()).toBe('set limits.cpu: 32 and limits.memory: Size.gibibytes(128) on prod/general');
});

describe('the code that a fix gives cures the app', () => {
  test.each([
    ['the intent RunOn (pools: [cluster.pool("redis")])', { nodeSelector: { 'node-pool': 'redis' } }],
    ['the intent Tolerate (taints: ["dedicated=redis:NoSchedule"])', { nodeSelector: { disktype: 'ssd' } }],
  ])('add %s', (call, fields) => {
    const { cluster, manifest, errors, fix } = shop();
    const web = manifest(fields);
    expect(fix()).toBe(`add ${call} to shop/web`);
    expect([RunOn, Tolerate]).toContain(follow(call, web, cluster).constructor);
    expect(errors()).toEqual([]);
  });

  test.each([
    ['the intent SpreadAcrossNodes', { topologySpreadConstraints: [spread('web', HOSTNAME)] }],
    ['the intent SeparateReplicas (soft: true, weight: 100)', { affinity: apart('web') }],
  ])('replace a constraint with %s', (call, fields) => {
    const [failing, fixed] = [shop(), shop()];
    failing.manifest({ replicas: 6, ...fields });
    expect(failing.fix().split(' with ')[1]).toBe(call);
    follow(call, fixed.manifest({ replicas: 6 }), fixed.cluster);
    expect(fixed.errors()).toEqual([]);
  });

  test('spread and replicas for a goal', () => {
    const build = (replicas: number) => {
      const made = shop();
      const web = new kplus.Deployment(made.chart, 'web-shop', plusProps({ replicas }));
      new Survive(web, 'Zone', { replicas: 3 });
      return { ...made, web };
    };
    expect(build(3).fix()).toBe(
      'add the intent SpreadAcrossZones to shop/web-shop, and set replicas: 5 on shop/web-shop',
    );
    const { web, errors } = build(5);
    new SpreadAcrossZones(web, 'SpreadAcrossZones');
    expect(errors()).toEqual([]);
  });

  test('a cdk8s-plus strategy', () => {
    const build = (props: object) => {
      const made = shop();
      new SeparateReplicas(new kplus.Deployment(made.chart, 'web', plusProps({ replicas: 3, ...props })), 'Apart', {
        keepStrategy: true,
      });
      return made;
    };
    const prop =
      'strategy: DeploymentStrategy.rollingUpdate({ maxSurge: PercentOrAbsolute.absolute(0), maxUnavailable: PercentOrAbsolute.absolute(1) })';
    expect(build({}).fix()).toBe(`set ${prop} on shop/web`);
    expect(build(run(`{ ${prop} }`, {})).errors()).toEqual([]);
  });

  test("cdk8s-plus' default request, where the pool cannot grow", () => {
    const build = (container: object) => {
      const made = shop();
      new kplus.Deployment(made.chart, 'web', { replicas: 28, containers: [{ image: 'web', ...container }] });
      return made;
    };
    const prop =
      'resources: { cpu: { request: Cpu.millis(750), limit: Cpu.millis(1500) }, memory: { request: Size.mebibytes(512), limit: Size.gibibytes(2) } }';
    expect(build({}).errors()).toMatchObject([
      {
        fix: { description: `set ${prop} for container main on shop/web` },
        hints: [
          expect.stringContaining("Container main has cdk8s-plus' default resources: a request of 1 CPU and 512Mi"),
        ],
      },
    ]);
    expect(build(run(`{ ${prop} }`, {})).errors()).toEqual([]);
  });
});

test("a pool grows before cdk8s-plus' default request, or the GPUs beside it, are lowered", () => {
  const { cluster, chart, fix } = shop();
  new library.GpuNodePool(cluster, 'h100', {
    machine: Machine.sized({ cpu: 96, memory: Size.gibibytes(512), gpus: 8 }),
    maxNodes: 2,
  });
  new library.UseGpus(new kplus.Deployment(chart, 'llm', plusProps({ replicas: 3 })), 'Gpus', { gpus: 8 });
  expect(fix()).toBe('set maxNodes: 3 on prod/h100');
});

describe('a fix that goes beside an intent', () => {
  test.each([
    ['taints', {}, 'it lacks the taint dedicated=redis:NoSchedule'],
    ['selector', { selector: { pool: 'redis' } }, 'it selects pool=redis where the pool has node-pool=redis'],
  ])("renews a handle whose %s are no longer the pool's", (_, attributes, cause) => {
    const { cluster, manifest, errors } = shop();
    const web = manifest({});
    new RunOn(web, 'Pool', { pools: [NodePool.fromAttributes({ name: 'redis', ...attributes })] });
    const [{ hints, fix }] = errors();
    expect(hints![0]).toContain(`shop/web/Pool has a handle that no longer matches pool redis: ${cause}`);
    expect(fix!.description).toBe('replace the handle for pool redis in shop/web/Pool with cluster.pool("redis")');
    web.node.tryRemoveChild('Pool');
    new RunOn(web, 'Pool', { pools: [cluster.pool('redis')] });
    expect(cluster.report().findings).toEqual([]);
  });

  test('adds to it', () => {
    const { cluster, manifest, errors, fix } = shop();
    const web = manifest({ nodeSelector: { disktype: 'ssd' } });
    new Tolerate(web, 'Taints', { taints: ['spot:NoSchedule'] });
    follow(fix(), web, cluster);
    expect(errors()).toEqual([]);
  });
});

test('a change names its object, which the caller of report() has no index into', () => {
  const grown = shop({ minNodes: 1 });
  grown.manifest({ replicas: 2, cpu: '6' });
  const edited = shop();
  edited.manifest({ replicas: 3, affinity: apart('web') });
  expect([grown, edited].map(({ errors }) => errors()[0].fix!.changes[0].objectId)).toEqual([
    'ClusterDescription/prod',
    'Deployment/default/web',
  ]);
});

test("any other construct takes the manifest's own field", () => {
  const { manifest, fix } = shop();
  manifest({ replicas: 3, affinity: apart('web') });
  expect(fix()).toBe('set spec.strategy.rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } on shop/web');
});

test.each(['true', 'no', 'Y', '4', '1e3', '012', '', 'a: b', '#x', 'null', '500m', 'a.b/c-d'])(
  'the value %j stays a string in YAML',
  (value) => {
    expect(load(formatYaml({ [value]: [value] }))).toEqual({ [value]: [value] });
    expect(formatYaml(value) === value).toBe(['500m', 'a.b/c-d'].includes(value));
  },
);
