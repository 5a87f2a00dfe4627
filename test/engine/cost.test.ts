import { App, Chart, Size } from 'cdk8s';
import { Cluster, Machine, NodePool } from '../../src';
import { formatReport } from '../../src/report/whole-text';
import { check, deployment, node, object, recreated } from '../support/objects';

const SIZE = { allocatable: { cpu: '4', memory: '16Gi' } };
const TYPE = 'node.kubernetes.io/instance-type';

const clusterWith = (...pools) =>
  object('cdk8s-placement/v1', 'ClusterDescription', 'test', {
    spec: { pools: pools.map((pool, at) => ({ name: `p${at}`, maxNodes: 10, ...pool })) },
  });
const poolOf = (...objects) => check(objects).pools[0];

test('a pool costs what its nodes do, at rest and at peak', () => {
  const cluster = clusterWith({ machines: [{ ...SIZE, hourlyPrice: 0.1 }] });
  expect(poolOf(cluster, deployment('web', { replicas: 3, cpu: '3' }))).toMatchObject({
    nodes: 3,
    peakNodes: 4,
    hourlyCost: 0.3,
    peakHourlyCost: 0.4,
    priceSource: 'declared price',
  });
});

test.each([
  ['m6i.2xlarge', 0.768, /us-east-1 on \d{4}-\d\d-\d\d$/],
  ['n2-standard-8', 0.77694, /us-central1 on \d{4}-\d\d-\d\d$/],
])('two of %s cost their list price, with its region and date', (name, hourlyCost, source) => {
  const report = check([clusterWith({ minNodes: 2, machines: [{ name }] })]);
  expect(report.pools[0]).toMatchObject({ hourlyCost, priceSource: expect.stringMatching(source) });
  expect(formatReport(report)).toMatch(/\$0\.7\d\/h.*\nCosts are estimates/);
});

test('a declared price replaces the list price, even if it is nothing', () => {
  expect(poolOf(clusterWith({ minNodes: 2, machines: [{ name: 'm6i.large', hourlyPrice: 0 }] })).hourlyCost).toBe(0);
});

test('each node costs what its own machine does', () => {
  const machines = [
    { ...SIZE, hourlyPrice: 1 },
    { allocatable: { cpu: '16', memory: '64Gi' }, hourlyPrice: 10 },
  ];
  expect(poolOf(clusterWith({ minNodes: 1, machines }), recreated('big', { cpu: '8' })).hourlyCost).toBe(11);
});

test.each([
  ['a machine that is only sized', [clusterWith({ minNodes: 1, machines: [SIZE] })]],
  ['an Azure size', [clusterWith({ minNodes: 1, machines: [{ name: 'Standard_D8s_v5' }] })]],
  ['attached GPUs', [node('n', { labels: { [TYPE]: 'n1-standard-8' }, 'nvidia.com/gpu': '1' })]],
  [
    'a namesake in another cloud',
    [{ ...node('n', { labels: { [TYPE]: 'm1.large' } }), spec: { providerID: 'openstack:///1' } }],
  ],
  [
    'one node with no price',
    [
      clusterWith({ minNodes: 1, machines: [{ name: 'm6i.large' }, { allocatable: { cpu: '16', memory: '64Gi' } }] }),
      recreated('big', { cpu: '8' }),
    ],
  ],
])('no price is guessed for %s', (_, objects) => {
  const report = check(objects);
  expect(report.pools.map(({ hourlyCost }) => hourlyCost)).toEqual([undefined]);
  expect(formatReport(report)).not.toMatch(/cost/i);
});

test('a Node in a dump goes by its instance type', () => {
  expect(poolOf(node('n', { labels: { [TYPE]: 'm5.large' } })).hourlyCost).toBe(0.096);
});

test('no price changes where a pod goes', () => {
  const placed = (...prices) =>
    check([
      clusterWith(...prices.map((hourlyPrice) => ({ machines: [{ ...SIZE, hourlyPrice }] }))),
      deployment('web', { replicas: 3, cpu: '3' }),
    ]).workloads;
  for (let price = 1; price < 9; price++) expect(placed(price, 5)).toEqual(placed(undefined, undefined));
});

test.each([-1, '0.1', '$1'])('a price of %j is refused at its field', (hourlyPrice) => {
  const [finding] = check([clusterWith({ machines: [{ ...SIZE, hourlyPrice }] })]).findings;
  expect(finding.message).toMatch(/machines\[0\]\.hourlyPrice: must be a number of US dollars/);
});

test("a construct's price reaches the report", () => {
  const cluster = new Cluster(new Chart(new App(), 'chart'), 'cluster');
  const machine = Machine.sized({ cpu: 4, memory: Size.gibibytes(16), hourlyPrice: 0.25 });
  new NodePool(cluster, 'general', { machine, minNodes: 2 });
  expect(cluster.report().pools[0].hourlyCost).toBe(0.5);
  expect(() => Machine.named('m6i.large', { hourlyPrice: NaN })).toThrow('hourlyPrice must be a number');
});
