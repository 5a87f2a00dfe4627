import { autoscaler, budget, describeRule, PARTIAL } from './cases';
import {
  apart,
  clusterOf,
  deployment,
  HOSTNAME,
  job,
  node,
  nodes,
  object,
  pod,
  recreated,
  spread,
  statefulSet,
  ZONE,
} from '../support/objects';

const three = nodes(3, { zones: ['a', 'b', 'c'] });
const web = (fields = {}) => deployment('web', { replicas: 3, ...fields });
const quota = (pods) => object('v1', 'ResourceQuota', 'team', { spec: { hard: { pods } } });
const limitRange = object('v1', 'LimitRange', 'small', {
  spec: { limits: [{ type: 'Container', max: { cpu: '1' } }] },
});

describeRule('invalid-spec', 'error', {
  fires: [['an effect does not exist', [three, web({ tolerations: [{ key: 'a', effect: 'NotReady' }] })], 'NotReady']],
  passes: [['the spec is valid', [three, web({ tolerations: [{ key: 'a', effect: 'NoSchedule' }] })]]],
});

describeRule('admission-refused', 'error', {
  fires: [
    ['a LimitRange refuses its pods', [three, limitRange, web({ limits: { cpu: '2' } })], 'small'],
    ['a quota runs out', [three, quota('2'), web()], '2 of 3 replicas land'],
    ['its RuntimeClass does not exist', [three, web({ runtimeClassName: 'sandbox' })], 'sandbox'],
  ],
  passes: [
    ['the quota has room', [three, quota('4'), web()]],
    ["the RuntimeClass may be another team's", [three, web({ runtimeClassName: 'sandbox' })], PARTIAL],
  ],
});

describeRule('unschedulable', 'error', {
  fires: [
    [
      'no node is large enough',
      [three, web({ cpu: '5' })],
      'None of its 3 replicas can land. 0/3 nodes are available: 3 Insufficient cpu.',
    ],
    ['its only replica cannot land', [three, deployment('web', { cpu: '5' })], 'Its one replica cannot land.'],
    ['not one pod of a Job fits', [three, job('report', { cpu: '5' })], 'Not even one'],
    [
      'a drain leaves it no node',
      [three, deployment('web', { nodeSelector: { [HOSTNAME]: 'n1' } })],
      '0 of 1',
      { scenario: { drain: 'n1' } },
    ],
  ],
  passes: [['a pool can grow for it', [clusterOf(['a'], { name: 'general', maxNodes: 1 }), web()]]],
});

describeRule('replicas-pending', 'error', {
  fires: [
    [
      'there are more replicas than nodes to keep them apart',
      [three, web({ replicas: 4, affinity: apart('web') })],
      '3 of 4 replicas land.',
    ],
  ],
  passes: [['there are as many', [three, recreated('web', { replicas: 3, affinity: apart('web') })]]],
});

describeRule('rollout-stalls', 'error', {
  fires: [['the surge pod has no node', [three, web({ affinity: apart('web') })], 'maxUnavailable 25% (0)']],
  passes: [
    [
      'an old pod may go first',
      [three, web({ affinity: apart('web'), spec: { strategy: { rollingUpdate: { maxUnavailable: 1 } } } })],
    ],
  ],
});

const surviving = { annotations: { 'cdk8s-placement/survive.zone': '2' } };

describeRule('outage-not-survived', 'error', {
  fires: [
    [
      'all of its pods are in one zone',
      [three, web({ ...surviving, nodeSelector: { [ZONE]: 'a' } })],
      'If zone a is lost, 0 keep running',
    ],
  ],
  passes: [
    [
      'a hard spread keeps enough out of each zone',
      [
        three,
        web({
          ...surviving,
          topologySpreadConstraints: [spread('web', ZONE, { matchLabelKeys: ['pod-template-hash'] })],
        }),
      ],
    ],
  ],
});

describeRule('order-dependent', 'warning', {
  fires: [
    [
      'small pods can leave no room for a large one',
      [
        nodes(2),
        recreated('a', { replicas: 2, cpu: '2' }),
        recreated('b', { cpu: '3', replicas: 1, affinity: apart('a') }),
      ],
      'Pending',
    ],
  ],
  passes: [
    ['there is room in any order', [three, recreated('a', { replicas: 2, cpu: '2' }), recreated('b', { cpu: '3' })]],
  ],
});

const upTo = (maxNodes: number) => clusterOf([], { name: 'general', minNodes: 2, maxNodes });
const scaling = (most: number, ...names: string[]) =>
  names.flatMap((name) => [deployment(name, { cpu: '1' }), autoscaler(name, most)]);

describeRule('autoscale-pending', 'warning', {
  fires: [
    ['its maximum does not fit', [three, web({ cpu: '2' }), autoscaler('web', 7)], "6 of its autoscaler's 7"],
    [
      'four fit alone and not together',
      [upTo(4), scaling(10, 'a', 'b', 'c', 'd')],
      '16 of their 40 replicas land. Pool general would need about 10 nodes.',
    ],
    ['they share nodes that are in no pool', [three, scaling(10, 'a', 'b')], 'would need about 5 nodes'],
    [
      'they share a quota',
      [upTo(10), object('v1', 'ResourceQuota', 'team', { spec: { hard: { pods: '12' } } }), scaling(10, 'a', 'b')],
      '12 of their 20 replicas land. ResourceQuota team',
    ],
    [
      'one does not fit alone, and the others fit together',
      [upTo(4), scaling(20, 'a'), scaling(5, 'b', 'c')],
      "14 of its autoscaler's 20",
    ],
  ],
  passes: [
    ['it does', [three, web({ cpu: '2' }), autoscaler('web', 6)]],
    ['all fit together', [upTo(10), scaling(10, 'a', 'b', 'c', 'd')]],
  ],
});

describeRule('drain-blocked', 'warning', {
  fires: [
    ['a budget needs every replica', [three, web(), budget('web', 'web', { minAvailable: 3 })], 'minAvailable 3'],
    [
      'two budgets select one pod',
      [three, web(), budget('one', 'web', { minAvailable: 1 }), budget('two', 'web', { minAvailable: 1 })],
      'one and two',
    ],
    [
      'one budget blocks two workloads',
      [
        three,
        web(),
        statefulSet('db', { labels: { tier: 'x' } }),
        deployment('api', { labels: { tier: 'x' } }),
        budget('x', '', { maxUnavailable: 0, selector: { matchLabels: { tier: 'x' } } }),
      ],
      'maxUnavailable 0',
    ],
  ],
  passes: [['the budget allows an eviction', [three, web(), budget('web', 'web', { minAvailable: 2 })]]],
});

const urgent = [
  object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', { value: 1000 }),
  recreated('web', { cpu: '3', priorityClassName: 'urgent' }),
];

describeRule('preempted', 'warning', {
  fires: [
    [
      'a running Pod has to make way',
      [node('n1'), pod('filler', { nodeName: 'n1', cpu: '3' }), urgent],
      'Pod/default/filler on n1',
    ],
  ],
  passes: [['another node has room', [nodes(2), pod('filler', { nodeName: 'n1', cpu: '3' }), urgent]]],
});

const byRevision = web({ replicas: 2, affinity: apart('web', HOSTNAME, { matchLabelKeys: ['pod-template-hash'] }) });

describeRule('field-dropped', 'warning', {
  fires: [
    ['the version is too old for a field', [three, byRevision], 'matchLabelKeys', { kubernetesVersion: '1.29' }],
    [
      'a release that may have added a field gets it in the wrong place',
      [three, web({ spec: { nodeSelector: {} } })],
      'it belongs at spec.template.spec.nodeSelector',
      { kubernetesVersion: '1.40' },
    ],
  ],
  passes: [['it is not', [three, byRevision], { kubernetesVersion: '1.31' }]],
});

const naming = (name: string, selector: object) =>
  ({ namedPools: [{ index: 1, intent: 'shop/Pool', name, selector, isAvoided: false }] }) as object;
const twoPools = clusterOf([], { name: 'general', minNodes: 1 }, { name: 'db', taints: ['db:NoSchedule'] });

describeRule('pool-mismatch', 'warning', {
  fires: [
    [
      'no pool has the name or the labels',
      [twoPools, web()],
      'which the cluster lacks',
      naming('gpu', { 'node-pool': 'gpu' }),
    ],
    [
      'the pool has another selector',
      [twoPools, web()],
      'it selects tier=general',
      naming('general', { tier: 'general' }),
    ],
    ['it has gained a taint', [twoPools, web()], 'lacks the taint db:NoSchedule', naming('db', { 'node-pool': 'db' })],
  ],
  passes: [
    ['the handle is right', [twoPools, web()], naming('general', { 'node-pool': 'general' })],
    ['only its name is another', [twoPools, web()], naming('amd', { 'kubernetes.io/arch': 'amd64' })],
  ],
});

describeRule('unknown-admission-plugin', 'warning', {
  fires: [
    [
      'an option misspells one',
      [three],
      'nearest known name is ExtendedResourceToleration',
      { admissionPlugins: ['ExtendedResourceTolerations'] },
    ],
    [
      'a cluster file makes one up',
      [object('cdk8s-placement/v1', 'ClusterDescription', 'prod', { spec: { admissionPlugins: ['Nonsense'] } })],
      'no admission plugin "Nonsense"',
    ],
  ],
  passes: [['it is real, and has no bearing on placement', [three], { admissionPlugins: ['NodeRestriction'] }]],
});

describeRule('ignored-feature-gate', 'warning', {
  fires: [
    ['it is misspelt', [three], 'Did you mean GenericWorkload?', { featureGates: { GenericWorkloads: true } }],
    [
      'the release is too old for it',
      [three],
      'It comes with 1.35',
      { kubernetesVersion: '1.34', featureGates: { GenericWorkload: true } },
    ],
    ['it is locked', [three], 'cannot be turned off', { featureGates: { SidecarContainers: false } }],
  ],
  passes: [
    ['the release has it', [three], { featureGates: { GenericWorkload: true, PodLevelResources: false } }],
    ['it is not modelled', [three], { featureGates: { GracefulNodeShutdown: true } }],
  ],
});

describeRule('duplicate-object', 'warning', {
  fires: [['an object is defined twice', [three, web(), web({ replicas: 2 })], 'web']],
  passes: [['the namespaces differ', [three, web(), web({ namespace: 'other' })]]],
});

describeRule('unverified', 'info', {
  fires: [
    ['another scheduler places it', [three, web({ schedulerName: 'volcano' })], 'volcano'],
    ['its nodes have no zones to lose', [nodes(3), web(surviving)], ZONE],
  ],
  passes: [['everything is modelled', [three, web({ schedulerName: 'default-scheduler' })]]],
});
