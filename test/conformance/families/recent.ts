/** What came after 1.34. */

import {
  apartFrom,
  asking,
  boundPod,
  container,
  Family,
  GPU,
  nameOf,
  nodes,
  required,
  resource,
  spreadOver,
  workload,
  ZONES,
} from './builders';
import { CONTROLLER_REVISION_LABEL, HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kube/labels';
import { idOf, Manifest } from '../case';
import { Random } from '../random';

/** The families share their gates, and so a control plane. */
const featureGates = {
  GenericWorkload: true,
  StatefulSetRecreateStrategy: true,
  TaintTolerationComparisonOperators: true,
  WorkloadWithJob: true,
};

/** Tolerations with Gt and Lt, against taints whose values are numbers or nearly. */
export const comparisons: Family = (random) => {
  const effect = () => random.pick(['NoSchedule', 'NoSchedule', 'NoExecute', 'PreferNoSchedule']);
  const cluster = nodes(5, 3, () => ({
    taints: random.some(0, 2, ['sla', 'tier']).map((key) => ({
      key,
      value: random.pick(['0', '5', '900', '950', '950', '1000', '0950', 'gold', undefined]),
      effect: effect(),
    })),
  }));
  const tolerations = random.times(1, 3, () => ({
    key: random.chance(0.03) ? undefined : random.pick(['sla', 'sla', 'tier']),
    operator: random.pick(['Gt', 'Gt', 'Lt', 'Lt', 'Equal']),
    value: random.chance(0.1)
      ? random.pick(['+5', '05', '-0', '1.5', '', '9223372036854775808'])
      : random.pick(['0', '5', '900', '950', '999', '9223372036854775807']),
    effect: random.maybe(0.4, effect),
  }));
  const subject = workload(random.pick(['Pod', 'Pod', 'Deployment', 'DaemonSet']), 'web', 2, { tolerations });
  return { objects: [...cluster, subject], featureGates };
};

/** Pod groups of one or two workloads, with about as many GPUs as they need, and at times a workload beside them. */
export const gangs: Family = (random) => {
  const cluster = nodes(random.int(2, 4), 2, () => ({ room: { [GPU]: `${random.int(1, 2)}` } }));
  const onGpu = asking({}, { [GPU]: 1 });
  const size = random.int(2, 5);
  if (random.chance(0.2)) {
    const gang = { minCount: random.maybe(0.6, () => size + random.int(-1, 1)) };
    const scheduling = { schedulingPolicy: random.chance(0.85) ? { gang } : { basic: {} } };
    return { objects: [...cluster, workload('Job', 'train', size, onGpu, { scheduling })], featureGates };
  }

  const kind = random.pick(['Deployment', 'Deployment', 'Job', 'Job', 'StatefulSet']);
  const priorityClassName = random.maybe(0.15, () => 'high');
  const member = { schedulingGroup: { podGroupName: random.chance(0.93) ? 'train' : 'other' }, priorityClassName };
  const shape = random.pick([onGpu, onGpu, apartFrom('train', HOSTNAME_LABEL)]);
  const fields = kind === 'StatefulSet' && random.chance(0.7) ? { podManagementPolicy: 'Parallel' } : {};
  const members = [workload(kind, 'train', size, { ...shape, ...member }, fields)];
  if (random.chance(0.4)) members.push(workload(kind, 'leader', 1, member));
  const minCount = size + members.length - 1 + random.pick([0, 0, 0, 0, -1, -1, 1]);
  const spec = {
    schedulingPolicy: random.chance(0.9) ? { gang: { minCount } } : { basic: {} },
    priorityClassName: random.chance(0.5) ? priorityClassName : undefined,
  };
  const beside = kind !== 'Job' && !priorityClassName && random.chance(0.3) ? [workload('Pod', 'other', 1, onGpu)] : [];
  const setting = [resource('PriorityClass', 'high', { value: 100 }), resource('PodGroup', 'train', { spec })];
  return { objects: [...cluster, ...setting, ...members, ...beside], featureGates };
};

/** A StatefulSet that replaces several pods at a time, where it matters which old pods are still there. */
export const batches: Family = (random) => {
  const count = random.int(3, 6);
  const matchLabelKeys = random.maybe(0.6, () => [CONTROLLER_REVISION_LABEL]);
  const spec = random.pick([
    asking({ cpu: '3' }),
    spreadOver('web', ZONE_LABEL, { matchLabelKeys }),
    { ...spreadOver('web', ZONE_LABEL, { matchLabelKeys }), ...apartFrom('web', HOSTNAME_LABEL) },
    // No new pod can land while an old one is in its zone.
    apartFrom('web', ZONE_LABEL, { mismatchLabelKeys: [CONTROLLER_REVISION_LABEL] }),
    apartFrom('web', ZONE_LABEL, { mismatchLabelKeys: [CONTROLLER_REVISION_LABEL] }),
  ]);
  const rollingUpdate = { maxUnavailable: random.pick([1, 2, 2, 3, count, '10%', '50%', '100%', 0, '0%']) };
  const subject = workload('StatefulSet', 'web', count, spec, {
    podManagementPolicy: random.pick([undefined, 'Parallel']),
    updateStrategy: random.chance(0.85) ? { rollingUpdate } : { type: 'Recreate' },
  });
  const zones = 'affinity' in spec && !('topologySpreadConstraints' in spec) ? 1 : 3;
  return { objects: [...nodes(count, zones), subject], roll: idOf(subject), featureGates };
};

const RESTART_ALL = 'RestartAllContainersOnContainerExits';
const DRIVER = 'disk.example.com';

/** Each gives what one pod needs of a node beyond room and labels, with the objects that say which nodes have it. */
const NEEDS: ((random: Random, cluster: Manifest[]) => [spec: Manifest, ...objects: Manifest[]])[] = [
  (random, cluster) => {
    for (const { status } of cluster) {
      status.nodeInfo = { kubeletVersion: 'v1.37.0' };
      status.declaredFeatures = random.maybe(0.4, () => [RESTART_ALL]);
    }
    const rule = {
      action: random.pick(['RestartAllContainers', 'RestartAllContainers', 'Restart', 'Stop']),
      exitCodes: { operator: 'In', values: [42] },
    };
    return [{ containers: [container({ restartPolicy: 'Never', restartPolicyRules: [rule] })] }];
  },
  (random, cluster) => [
    { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    resource('CSIDriver', DRIVER, { spec: { preventPodSchedulingIfMissing: random.chance(0.8) } }),
    resource('StorageClass', 'disk', { provisioner: DRIVER, volumeBindingMode: 'WaitForFirstConsumer' }),
    resource('PersistentVolumeClaim', 'data', {
      spec: { accessModes: ['ReadWriteOnce'], storageClassName: 'disk', resources: { requests: { storage: '1Gi' } } },
    }),
    ...random
      .some(0, 3, cluster.map(nameOf))
      .map((name) =>
        resource('CSINode', name, { spec: { drivers: random.chance(0.7) ? [{ name: DRIVER, nodeID: name }] : [] } }),
      ),
  ],
  (random, cluster) => {
    const term = {
      topologyKey: random.pick([HOSTNAME_LABEL, ZONE_LABEL]),
      labelSelector: { matchLabels: { app: 'db', [ZONE_LABEL]: random.pick(ZONES) } },
    };
    return [
      { affinity: { [random.pick(['podAffinity', 'podAntiAffinity'])]: required([term]) } },
      ...random
        .some(1, 3, cluster.map(nameOf))
        .map((name) => boundPod(`db-${name}`, name, {}, { labels: { app: 'db' } })),
    ];
  },
];

/** Features that kubelets declare, CSI drivers that have to be installed, and the zone label that a bound pod gets. */
export const needs: Family = (random) => {
  const cluster = nodes(4, 3);
  const [spec, ...objects] = random.pick(NEEDS)(random, cluster);
  return { objects: [...cluster, ...objects, workload('Pod', 'web', 1, spec)], featureGates };
};
