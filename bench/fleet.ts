/** A large cluster of fixed nodes. Like all that is measured, it is made the same way on every run. */

export const ZONES = ['a', 'b', 'c'];
const POOLS = 10;
const TAINTED_POOLS = 3;
export const ZONE = 'topology.kubernetes.io/zone';
export const HOSTNAME = 'kubernetes.io/hostname';

export const REPLICAS = 15;

/**
 * Thirty pods a node fill about half of its CPU and a third of its memory. Seven sizes, so that size and constraints
 * are unrelated.
 */
const SIZES = [
  ['50m', '128Mi'],
  ['100m', '256Mi'],
  ['200m', '1Gi'],
  ['250m', '512Mi'],
  ['300m', '2Gi'],
  ['500m', '512Mi'],
  ['500m', '1Gi'],
];

/**
 * - `healthy`: N nodes in ten pools over three zones, and 2N Deployments.
 * - `failing`: a tenth of the Deployments cannot land, for one of four reasons.
 * - `varied`: every node's labels and every template differ, with soft constraints too.
 * - `goals`: every Deployment declares that it survives a zone and recovers from the loss of a node.
 */
export type Shape = 'healthy' | 'failing' | 'varied' | 'goals';

export function fleet(shape: Shape, nodeCount: number): object[] {
  return [
    ...Array.from({ length: nodeCount }, (_, at) => node(at, shape)),
    ...Array.from({ length: 2 * nodeCount }, (_, at) => deployment(at, shape, nodeCount)),
  ];
}

function node(at: number, shape: Shape) {
  const name = `node-${at}`;
  const pool = at % POOLS;
  const resources = { cpu: '16', memory: '64Gi', pods: '110' };
  const labels = {
    [HOSTNAME]: name,
    [ZONE]: ZONES[at % ZONES.length],
    'kubernetes.io/os': 'linux',
    'kubernetes.io/arch': 'amd64',
    'node-pool': `pool-${pool}`,
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: shape === 'varied' ? { ...labels, serial: `s${at}`, rack: `r${Math.floor(at / 20)}` } : labels,
    },
    spec: { taints: pool < TAINTED_POOLS ? [{ key: 'dedicated', value: `pool-${pool}`, effect: 'NoSchedule' }] : [] },
    status: { capacity: resources, allocatable: resources },
  };
}

export function deployment(at: number, shape: Shape, nodeCount: number) {
  const name = `app-${at}`;
  const labelSelector = { matchLabels: { app: name } };
  const [cpu, memory] = SIZES[at % SIZES.length];
  const pool = `pool-${Math.floor(at / 10) % TAINTED_POOLS}`;
  const spec: Record<string, any> = {
    containers: [{ name: 'main', image: 'app', resources: { requests: { cpu, memory } } }],
  };
  if (at % 10 < 3) {
    spec.nodeSelector = { 'node-pool': pool };
    spec.tolerations = [{ key: 'dedicated', value: pool, effect: 'NoSchedule' }];
  }
  if (at % 4 === 2) {
    spec.topologySpreadConstraints = [
      { maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule', labelSelector },
    ];
  }
  if (at % 4 === 3) {
    spec.affinity = {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: HOSTNAME, labelSelector }] },
    };
  }
  if (shape === 'varied') vary(spec, at, nodeCount);
  if (shape === 'failing' && at % 10 === 9) FAULTS[Math.floor(at / 10) % FAULTS.length](spec);
  const annotations =
    shape === 'goals' ? { 'cdk8s-placement/survive.zone': '5', 'cdk8s-placement/recover.node': '100%' } : undefined;
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, annotations },
    spec: { replicas: REPLICAS, selector: labelSelector, template: { metadata: { labels: { app: name } }, spec } },
  };
}

const FAULTS: ((spec: Record<string, any>) => void)[] = [
  (spec) => {
    spec.nodeSelector = { 'node-pool': 'pool-0' };
  },
  (spec) => {
    spec.nodeSelector = { 'node-pol': 'pool-5' };
  },
  (spec) => {
    spec.containers[0].resources.requests.memory = '100Gi';
  },
  (spec) => {
    Object.assign(spec, {
      nodeSelector: { 'node-pool': 'pool-1' },
      tolerations: [{ key: 'dedicated', value: 'pool-one', effect: 'NoSchedule' }],
    });
  },
];

/** Each template shuns one node, prefers one rack, and prefers not to share a rack with another Deployment. */
function vary(spec: Record<string, any>, at: number, nodeCount: number): void {
  spec.containers[0].resources.requests.cpu = `${50 + (at % 401)}m`;
  const term = (key: string, operator: string, value: string) => ({
    matchExpressions: [{ key, operator, values: [value] }],
  });
  spec.affinity = {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term('serial', 'NotIn', `s${at}`)] },
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 1 + (at % 100), preference: term('rack', 'In', `r${at % Math.ceil(nodeCount / 20)}`) },
      ],
    },
    podAntiAffinity: {
      ...spec.affinity?.podAntiAffinity,
      preferredDuringSchedulingIgnoredDuringExecution: [
        {
          weight: 50,
          podAffinityTerm: { topologyKey: 'rack', labelSelector: { matchLabels: { app: `app-${at + 1}` } } },
        },
      ],
    },
  };
}
