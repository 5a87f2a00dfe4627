import { deployment, node, nodePool, poolsIn, problemsIn, req, TYPE, ZONE } from './builders';

const AWS = 'karpenter.k8s.aws/instance-';
const CAPACITY = 'karpenter.sh/capacity-type';
const poolOf = (requirements: any[] = [], options = {}, ...others) =>
  poolsIn(nodePool('p', requirements, options), ...others)[0];
const names = (pool) => pool.machines.map(({ name }) => name);
const nodeClass = (spec) => ({
  apiVersion: 'karpenter.k8s.aws/v1',
  kind: 'EC2NodeClass',
  metadata: { name: 'default' },
  spec,
});

describe('machines', () => {
  test.each([
    [
      'by name, small to large',
      [req(TYPE, 'In', 'm5.xlarge', 'm5.large', 'c5.large')],
      ['c5.large', 'm5.large', 'm5.xlarge'],
    ],
    [
      'by family and bounds',
      [req(`${AWS}family`, 'In', 'm6i'), req(`${AWS}cpu`, 'Gt', '2'), req(`${AWS}cpu`, 'Lt', '16')],
      ['m6i.xlarge', 'm6i.2xlarge'],
    ],
    [
      'by inclusive bounds',
      [req(`${AWS}family`, 'In', 'm6i'), req(`${AWS}cpu`, 'Gte', '2'), req(`${AWS}cpu`, 'Lte', '4')],
      ['m6i.large', 'm6i.xlarge'],
    ],
    ['by GPU', [req(`${AWS}gpu-name`, 'In', 'a10g'), req(`${AWS}gpu-count`, 'NotIn', '1', '4')], ['g5.48xlarge']],
    [
      'by a beta key',
      [req('beta.kubernetes.io/arch', 'In', 'arm64'), req(TYPE, 'In', 'm6g.large', 'm6i.large')],
      ['m6g.large'],
    ],
  ])('are chosen %s', (_, requirements, expected) => {
    expect(names(poolOf(requirements))).toEqual(expected);
  });

  test('a well-known label in the template narrows them too, and each carries its own', () => {
    expect(poolOf([], { labels: { [TYPE]: 'c7i-flex.large' } }).machines).toMatchObject([
      {
        labels: {
          [`${AWS}category`]: 'c',
          [`${AWS}generation`]: '7',
          [`${AWS}family`]: 'c7i-flex',
          [`${AWS}memory`]: '4096',
        },
      },
    ]);
  });

  test.each([
    [
      'eks.amazonaws.com',
      [req('eks.amazonaws.com/instance-family', 'In', 'm5'), req('eks.amazonaws.com/instance-cpu', 'In', '2')],
      'm5.large',
    ],
    [
      'karpenter.azure.com',
      [req('karpenter.azure.com/sku-series', 'In', 'Ds_v5'), req('karpenter.azure.com/sku-cpu', 'In', '4')],
      'Standard_D4s_v5',
    ],
  ])('a node class in %s has its own labels', (group, requirements, name) => {
    expect(names(poolOf(requirements, { template: { nodeClassRef: { group, kind: 'Class', name: 'x' } } }))).toEqual([
      name,
    ]);
  });

  test('the node class gives the pod limit and the disk', () => {
    const pool = poolOf(
      [req(TYPE, 'In', 'm5.large'), req(ZONE, 'In', 'z')],
      {},
      nodeClass({ kubelet: { maxPods: 110 }, blockDeviceMappings: [{ ebs: { volumeSize: '100Gi' } }] }),
    );
    expect(pool).toMatchObject({
      machines: [{ allocatable: { pods: '110', 'ephemeral-storage': '89Gi' } }],
      assumptions: [],
    });
  });

  test.each([
    [
      'an unknown provider',
      [],
      { template: { nodeClassRef: { group: 'example.com', kind: 'Class', name: 'x' } } },
      'no machines of its provider',
    ],
    ['a type that the catalog lacks', [req(TYPE, 'In', 'm6i.2xlrage')], {}, '(the nearest is m6i.2xlarge)'],
  ])('%s gets machines of every size, as an assumption', (_, requirements, options, assumption) => {
    const pool = poolOf([...requirements, req('kubernetes.io/arch', 'In', 'arm64')], options);
    expect(new Set(pool.machines.map(({ labels }) => labels['kubernetes.io/arch']))).toEqual(new Set(['arm64']));
    expect(pool.machines.at(-1)!.allocatable.cpu).toBe('256');
    expect(pool.assumptions).toContainEqual(expect.stringContaining(assumption));
  });

  test.each([
    [[req(TYPE, 'In', 'm5.large'), req('kubernetes.io/arch', 'In', 'arm64')]],
    [[req(CAPACITY, 'In', 'spot'), req(CAPACITY, 'NotIn', 'spot')]],
    [[req(ZONE, 'In', 'a'), req(ZONE, 'In', 'b')]],
  ])('requirements that nothing meets launch nothing: %j', (requirements) => {
    expect(poolOf(requirements)).toMatchObject({
      maxNodes: 0,
      assumptions: expect.arrayContaining([expect.stringContaining('launches no node')]),
    });
  });

  test.each([
    [[req('team', 'In', 'a'), req('team', 'In', 'b')]],
    [[req('team', 'In', 'a'), req('team', 'DoesNotExist')]],
    [[req('team', 'Gt', '5'), req('team', 'Lt', '3')]],
    [[req(`${AWS}gpu-name`, 'In', 't4'), req(`${AWS}gpu-name`, 'In', 'a10g')]],
  ])('those on a label that a node may lack only leave it off: %j', (requirements) => {
    const { key } = requirements[0];
    const { maxNodes, labels, openLabels, machines, assumptions } = poolOf(requirements);
    expect(maxNodes).toBe(Infinity);
    expect([labels, ...machines.map((machine) => machine.labels)].filter((each) => key in each)).toEqual([]);
    expect(openLabels!.map((open) => open.key)).not.toContain(key);
    expect(assumptions).toContain(`no value of ${key} meets its requirements, so its nodes lack that label`);
  });

  test('a requirement that the catalog cannot judge is assumed to be met', () => {
    expect(poolOf([req(`${AWS}novelty`, 'In', 'high')]).assumptions).toContainEqual(
      expect.stringContaining(`${AWS}novelty=high`),
    );
  });
});

test('a key with one value is a label, and one with a choice stays open', () => {
  const pool = poolOf(
    [
      req('tier', 'In', 'a', 'b'),
      req('tier', 'NotIn', 'b'),
      req('team', 'Exists'),
      req('gone', 'DoesNotExist'),
      req(ZONE, 'In', 'eu-west-1a'),
    ],
    { labels: { disk: 'ssd' } },
  );
  expect(pool.labels).toMatchObject({
    'karpenter.sh/nodepool': 'p',
    tier: 'a',
    disk: 'ssd',
    'topology.kubernetes.io/region': 'eu-west-1',
  });
  expect(pool.openLabels).toEqual(
    expect.arrayContaining([{ key: 'team', operator: 'Exists' }, req(CAPACITY, 'In', 'on-demand', 'spot')]),
  );
  expect(JSON.stringify([pool.labels, pool.openLabels])).not.toContain('gone');
});

test('startup taints are kept apart from those that pods must tolerate', () => {
  const [taints, startupTaints] = ['a', 'b'].map((key) => [{ key, effect: 'NoSchedule' }]);
  expect(poolOf([], { template: { taints, startupTaints } })).toMatchObject({ taints, startupTaints });
});

test.each([
  [{}, { minNodes: 0, maxNodes: Infinity, limits: undefined }],
  [
    { limits: { cpu: 100, nodes: '5' }, weight: 7 },
    { maxNodes: 5, limits: { cpu: 100 }, weight: 7 },
  ],
  [{ replicas: 3 }, { minNodes: 3, maxNodes: 3 }],
])('the spec %j gives the size', (spec, expected) => {
  expect(poolOf([], { spec })).toMatchObject(expected);
});

describe('zones', () => {
  test("are the cluster's, less those it excludes", () => {
    expect(
      poolOf([req(ZONE, 'NotIn', 'z1')], {}, nodeClass({}), node('a', { [ZONE]: 'z1' }), node('b', { [ZONE]: 'z2' })),
    ).toMatchObject({ zones: ['z2'], assumptions: [] });
  });

  test.each([
    ['nothing names one', [], ['zone-a', 'zone-b', 'zone-c']],
    [
      'a workload asks for one',
      [deployment('web', 1, {}, { nodeSelector: { [ZONE]: 'us-east-1d' } })],
      ['us-east-1a', 'us-east-1b', 'us-east-1d'],
    ],
  ])('are assumed when %s', (_, others, zones) => {
    expect(poolOf([], {}, nodeClass({}), ...others)).toMatchObject({
      zones,
      assumptions: [expect.stringContaining(`assumed to be ${zones.join(', ')}`)],
    });
  });
});

test.each([
  [req('a', 'In'), 'values: must have at least one value'],
  [req('a', 'Gt', 'x'), 'values: must be one whole number'],
  [req('a', 'In', 4), 'values[0]: must be a string, in quotes'],
  [req('a', 'in', 'x'), 'operator: must be one of In, NotIn'],
])('the requirement %j is refused by its field', (requirement, message) => {
  expect(problemsIn(nodePool('p', [requirement]))).toEqual([
    expect.stringContaining(`spec.template.spec.requirements[0].${message}`),
  ]);
});
