/** Shapes that real clusters have, by their number of workloads. */

import { HOSTNAME, ZONE, ZONES } from './fleet';

const REPLICAS = [1, 2, 3, 3, 5, 10];
const MILLI_CPUS = [50, 100, 200, 250, 500, 1000, 2000];
const MEBIBYTES = [128, 256, 512, 1024, 2048, 4096, 512, 256, 2048, 1024, 4096];
const PRIORITIES = 20;

interface App {
  readonly name: string;
  readonly replicas: number;
  readonly milliCpu: number;
  readonly mebibytes: number;
  readonly pod?: object;
  readonly annotations?: object;
}

export const USUAL = {
  /** One open pool of about 400 machines. The next two are compared with it, and so is the one with priorities. */
  karpenter: (count: number) => [karpenterPool(), ...AGENTS, ...appsOf(count).map(deployment)],

  /** The pool's limit is four fifths of what is asked. */
  'karpenter-limit': (count: number) => [
    karpenterPool({ cpu: Math.round(0.8 * cpusOf(appsOf(count))) }),
    ...AGENTS,
    ...appsOf(count).map(deployment),
  ],

  'karpenter-goals': (count: number) => {
    const annotations = { 'cdk8s-placement/recover.zone': '100%', 'cdk8s-placement/survive.node': '1' };
    const apps = appsOf(count).map((app) => (app.replicas >= 3 ? { ...app, annotations } : app));
    return [karpenterPool(), ...AGENTS, ...apps.map(deployment)];
  },

  /** Fixed nodes that are nine tenths full, and every workload may scale to 50 replicas. */
  'priorities-autoscalers': (count: number) => {
    const apps = appsOf(count, (at) => ({ priorityClassName: `level-${at % PRIORITIES}` }));
    const nodes = Math.max(12, Math.ceil(cpusOf(apps) / 16 / 0.9));
    return [
      clusterOf([pool('general', nodes, nodes, 16, 64)]),
      ...Array.from({ length: PRIORITIES }, (_, level) => priorityClass(`level-${level}`, 100 * level)),
      ...apps.map(deployment),
      ...apps.map(autoscaler),
    ];
  },

  /** A pool for every five workloads. Half of the pools are a team's own. */
  pools: (count: number) => {
    const pools = Array.from({ length: 2 * Math.ceil(count / 10) }, (_, at) => ({
      ...pool(`pool-${at}`, 0, 20, 4 * 2 ** (Math.floor(at / 2) % 4), 64),
      taints: at % 2 ? [`team=pool-${at}:NoSchedule`] : [],
    }));
    const on = (value: string) => ({ nodeSelector: { 'node-pool': value }, tolerations: [{ key: 'team', value }] });
    const apps = appsOf(count, (at) => (at % 2 ? on(`pool-${at % pools.length}`) : {}));
    return [clusterOf(pools), ...AGENTS, ...apps.map(deployment)];
  },
};

/** A few dozen pods of four priorities that do not fit, on pools that grow: small, and hard to prove and to fix. */
export function smallShortage(): object[] {
  const onLast = { nodeSelector: { 'node-pool': 'last' } };
  const apps: App[] = [
    { name: 'batch', replicas: 6, milliCpu: 1000, mebibytes: 256, pod: { ...onLast, priorityClassName: 'low' } },
    { name: 'api', replicas: 7, milliCpu: 1500, mebibytes: 256, pod: onLast },
    { name: 'db', replicas: 6, milliCpu: 500, mebibytes: 4096, pod: { ...spread('db'), priorityClassName: 'high' } },
    {
      name: 'cache',
      replicas: 5,
      milliCpu: 500,
      mebibytes: 4096,
      pod: { ...apart('cache'), priorityClassName: 'mid' },
    },
  ];
  return [
    clusterOf([pool('fixed', 3, 3, 2, 8), pool('large', 0, 6, 4, 8), pool('last', 0, 6, 2, 8)]),
    ...[priorityClass('high', 1000), priorityClass('mid', 500), priorityClass('low', -5)],
    daemonSet('logs', 100, 256, { priorityClassName: 'low' }),
    daemonSet('network', 500, 256, { priorityClassName: 'high' }),
    ...apps.map(deployment),
  ];
}

const AGENTS = Array.from({ length: 5 }, (_, at) => daemonSet(`agent-${at}`, 20, 32));

/** A quarter spread over zones and a quarter keep apart. The lists' lengths share few factors, so the sizes mix. */
function appsOf(count: number, more: (at: number) => object = () => ({})): App[] {
  return Array.from({ length: count }, (_, at) => ({
    name: `app-${at}`,
    replicas: REPLICAS[Math.floor(at / 4) % REPLICAS.length],
    milliCpu: MILLI_CPUS[at % MILLI_CPUS.length],
    mebibytes: MEBIBYTES[at % MEBIBYTES.length],
    pod: { ...[spread, apart][at % 4]?.(`app-${at}`), ...more(at) },
  }));
}

function cpusOf(apps: readonly App[]): number {
  return apps.reduce((total, { replicas, milliCpu }) => total + (replicas * milliCpu) / 1000, 0);
}

function spread(app: string): object {
  const labelSelector = { matchLabels: { app } };
  return {
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: 'DoNotSchedule', labelSelector }],
  };
}

function apart(app: string): object {
  const terms = [{ topologyKey: HOSTNAME, labelSelector: { matchLabels: { app } } }];
  return { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } } };
}

function deployment({ name, replicas, milliCpu, mebibytes, pod, annotations }: App) {
  const labels = { app: name };
  const resources = { requests: { cpu: `${milliCpu}m`, memory: `${mebibytes}Mi` } };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: name, resources }], ...pod } };
  const spec = { replicas, selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, annotations }, spec };
}

function daemonSet(name: string, milliCpu: number, mebibytes: number, more = {}): object {
  const pod = { tolerations: [{ operator: 'Exists' }], ...more };
  const { spec, ...rest } = deployment({ name, replicas: 0, milliCpu, mebibytes, pod });
  return { ...rest, kind: 'DaemonSet', spec: { ...spec, replicas: undefined } };
}

function autoscaler({ name, replicas }: App): object {
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name };
  const spec = { scaleTargetRef, minReplicas: replicas, maxReplicas: 50 };
  return { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler', metadata: { name }, spec };
}

function priorityClass(name: string, value: number): object {
  return { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name }, value };
}

function pool(name: string, minNodes: number, maxNodes: number, cpu: number, gibibytes: number): object {
  return { name, minNodes, maxNodes, machines: [{ allocatable: { cpu, memory: `${gibibytes}Gi` } }] };
}

function clusterOf(pools: readonly object[]): object {
  const spec = { zones: ZONES, pools };
  return { apiVersion: 'cdk8s-placement/v1', kind: 'ClusterDescription', metadata: { name: 'prod' }, spec };
}

function karpenterPool(limits?: object): object {
  const among = { [ZONE]: ZONES, 'kubernetes.io/arch': ['amd64'], 'karpenter.k8s.aws/instance-category': [...'cmr'] };
  const requirements = Object.entries(among).map(([key, values]) => ({ key, operator: 'In', values }));
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  const spec = { limits, template: { spec: { nodeClassRef, requirements } } };
  return { apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata: { name: 'general' }, spec };
}
