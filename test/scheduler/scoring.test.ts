import { check, deployment, HOSTNAME, node, nodes, pod, workloadOf, ZONE } from '../support/objects';

const whereIs = (objects: unknown[]) => workloadOf(check(objects), 'probe').nodes;
const prefer = (kind: string, app: string) => ({
  [kind]: {
    preferredDuringSchedulingIgnoredDuringExecution: [
      { weight: 10, podAffinityTerm: { topologyKey: HOSTNAME, labelSelector: { matchLabels: { app } } } },
    ],
  },
});

test.each<[string, unknown[]]>([
  [
    'the emptier node',
    [nodes(2), pod('load', { nodeName: 'n1', cpu: '2', memory: '8Gi' }), pod('probe', { cpu: '1' })],
  ],
  [
    'a node without a PreferNoSchedule taint',
    [node('n1', { taints: ['a:PreferNoSchedule'], cpu: '64' }), node('n2'), pod('probe', { cpu: '1' })],
  ],
  [
    'the node that it prefers',
    [
      node('n1'),
      node('n2', { labels: { disk: 'ssd' } }),
      pod('probe', {
        affinity: {
          nodeAffinity: {
            preferredDuringSchedulingIgnoredDuringExecution: [
              { weight: 1, preference: { matchExpressions: [{ key: 'disk', operator: 'Exists' }] } },
            ],
          },
        },
      }),
    ],
  ],
  [
    'a pod that it prefers',
    [nodes(2), pod('db', { nodeName: 'n2', cpu: '1' }), pod('probe', { affinity: prefer('podAffinity', 'db') })],
  ],
  [
    'a pod that prefers it',
    [nodes(2), pod('db', { nodeName: 'n2', cpu: '1', affinity: prefer('podAffinity', 'probe') }), pod('probe')],
  ],
  [
    'the node without a pod that it would rather avoid',
    [
      nodes(2),
      pod('db', { nodeName: 'n1' }),
      pod('load', { nodeName: 'n2', cpu: '1' }),
      pod('probe', { affinity: prefer('podAntiAffinity', 'db') }),
    ],
  ],
])('a pod goes to %s', (_, objects) => {
  expect(whereIs(objects)).toEqual(['n2']);
});

test("a Deployment's pods spread over zones without being asked to", () => {
  const cluster = [node('a1', { zone: 'a' }), node('a2', { zone: 'a' }), node('b1', { zone: 'b' })];
  expect(whereIs([cluster, deployment('probe', { replicas: 2 })])).toContain('b1');
});

// From 1.36 the balance score is for the change that the pod makes, and 75 stands for none.
test.each([
  ['1.34', 100],
  ['1.37', 75],
])('explain gives the weighted scores of each plugin, on %s', (kubernetesVersion, balance) => {
  const [candidate] = workloadOf(
    check([node('n1'), pod('probe', { cpu: '1', memory: '4Gi' })], { explain: true, kubernetesVersion }),
    'probe',
  ).candidates!;
  expect(candidate.scores).toEqual({ NodeResourcesFit: 75, NodeResourcesBalancedAllocation: balance });
});

test('in a cluster too large to score whole, hard constraints hold and the load is even', () => {
  const topologySpreadConstraints = [
    {
      maxSkew: 1,
      topologyKey: ZONE,
      whenUnsatisfiable: 'DoNotSchedule',
      labelSelector: { matchLabels: { app: 'probe' } },
    },
  ];
  const placed = whereIs([
    nodes(150, { zones: ['a', 'b', 'c'] }),
    deployment('probe', { replicas: 300, cpu: '1', topologySpreadConstraints }),
  ]);
  const inZone = (remainder: number) => placed.filter((name) => Number(name.slice(1)) % 3 === remainder).length;
  expect([0, 1, 2].map(inZone)).toEqual([100, 100, 100]);
  expect(new Set(placed).size).toBeGreaterThan(140);
});
