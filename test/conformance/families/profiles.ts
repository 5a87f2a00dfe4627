import {
  asking,
  boundPod,
  Family,
  GPU,
  nameOf,
  nodes,
  preferred,
  required,
  spreadOver,
  workload,
  ZONES,
} from './builders';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kube/labels';
import { Manifest } from '../case';
import { Random } from '../random';

const SCORERS = [
  'NodeResourcesFit',
  'NodeResourcesBalancedAllocation',
  'NodeAffinity',
  'PodTopologySpread',
  'TaintToleration',
];

function scoringStrategy(random: Random): Manifest {
  const type = random.pick(['MostAllocated', 'MostAllocated', 'LeastAllocated', 'RequestedToCapacityRatio']);
  const shape = random
    .some(1, 3, [0, 30, 60, 100])
    .sort((left, right) => left - right)
    .map((utilization) => ({ utilization, score: random.int(0, 10) }));
  return {
    type,
    resources: random.maybe(0.6, () =>
      random
        .some(1, 3, ['cpu', 'memory', GPU, 'ephemeral-storage'])
        .map((name) => ({ name, weight: random.maybe(0.8, () => random.int(1, 5)) })),
    ),
    requestedToCapacityRatio: type === 'RequestedToCapacityRatio' ? { shape } : undefined,
  };
}

function nodeAffinity(random: Random): Manifest {
  const term = () => ({
    matchExpressions: [
      random.pick([
        { key: ZONE_LABEL, operator: random.pick(['In', 'NotIn']), values: random.some(1, 2, ZONES) },
        { key: 'disk', operator: random.pick(['Exists', 'DoesNotExist']) },
      ]),
    ],
  });
  return {
    ...random.maybe(0.7, () => required({ nodeSelectorTerms: random.times(1, 2, term) })),
    ...random.maybe(0.5, () => preferred([{ weight: random.int(1, 100), preference: term() }])),
  };
}

function defaultSpread(random: Random): Manifest {
  const defaultConstraints = random.some(0, 2, [ZONE_LABEL, HOSTNAME_LABEL, 'disk']).map((topologyKey) => ({
    topologyKey,
    maxSkew: random.pick([1, 1, 2]),
    whenUnsatisfiable: random.pick(['DoNotSchedule', 'ScheduleAnyway']),
  }));
  return { defaultingType: 'List', defaultConstraints };
}

function plugins(random: Random): Manifest {
  const weighted = () =>
    random.some(1, 2, SCORERS).map((name) => ({ name, weight: random.maybe(0.8, () => random.int(1, 9)) }));
  return {
    multiPoint: random.maybe(0.3, () => ({ enabled: weighted() })),
    score: {
      disabled: random.maybe(0.6, () => [{ name: random.pick([...SCORERS, '*']) }]),
      enabled: random.maybe(0.6, weighted),
    },
  };
}

/** One workload among bound Pods, for a scheduler profile of its own. A single pod shows the scores. */
export const profiles: Family = (random) => {
  const schedulerName = `profile-${random.int(0, 2 ** 31)}`;
  const pluginConfig = Object.entries({
    NodeResourcesFit: random.maybe(0.7, () => ({ scoringStrategy: scoringStrategy(random) })),
    NodeAffinity: random.maybe(0.45, () => ({ addedAffinity: nodeAffinity(random) })),
    PodTopologySpread: random.maybe(0.45, () => defaultSpread(random)),
  }).flatMap(([name, args]) => (args ? [{ name, args }] : []));
  const configuration = {
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ schedulerName, pluginConfig, plugins: random.maybe(0.35, () => plugins(random)) }],
  };
  const cluster = nodes(random.int(3, 6), 3, () => ({
    labels: { disk: random.maybe(0.7, () => random.pick(['ssd', 'hdd'])) },
    taints: random.maybe(0.15, () => [{ key: 'spot', effect: random.pick(['PreferNoSchedule', 'NoSchedule']) }]),
    room: {
      cpu: random.pick(['2', '4', '8']),
      memory: random.pick(['8Gi', '32Gi']),
      [GPU]: random.pick(['4', '8']),
      'ephemeral-storage': '20Gi',
    },
  }));
  const size = () =>
    asking(
      {
        cpu: random.maybe(0.8, () => `${random.int(1, 9)}00m`),
        memory: random.maybe(0.8, () => `${random.int(1, 15)}00Mi`),
        'ephemeral-storage': random.maybe(0.2, () => `${random.int(1, 4)}Gi`),
      },
      random.maybe(0.3, () => ({ [GPU]: 1 })),
    );
  const bound = cluster
    .map(nameOf)
    .flatMap((name) => random.times(0, 2, (index) => boundPod(`resident-${name}-${index}`, name, size())));
  const kind = random.pick(['Pod', 'Deployment', 'Deployment', 'Deployment', 'StatefulSet', 'DaemonSet']);
  const replicas = random.pick([1, 1, random.int(2, 7)]);
  const subject = workload(kind, 'web', replicas, {
    ...size(),
    schedulerName,
    affinity: random.maybe(0.25, () => ({ nodeAffinity: nodeAffinity(random) })),
    ...random.maybe(0.15, () => spreadOver('web', ZONE_LABEL)),
  });
  const rolls = kind === 'Deployment' && replicas > 1;
  return {
    objects: [configuration, ...cluster, ...bound, subject],
    roll: rolls ? 'Deployment/default/web' : undefined,
  };
};
