/**
 * Failing manifests, each with the fix that it is to get. The conformance suite runs them on a real control plane too.
 */

import { Scenario } from '../../src/api/options';
import {
  apart,
  clusterOf,
  daemonSet,
  deployment,
  HOSTNAME,
  job,
  near,
  node,
  nodes,
  object,
  pod,
  recreated,
  spread,
  statefulSet,
  ZONE,
} from '../support/objects';

export interface FixCase {
  readonly name: string;
  readonly objects: unknown[];
  readonly scenario?: Scenario;
  /** Each error as `rule: fix (outcome)`, with `…` for `spec.template.spec`. */
  readonly fix: string;
}

export const ZONES = ['a', 'b', 'c'];
export const GPU = 'nvidia.com/gpu';
export const general = nodes(3, { zones: ZONES });
export const db = node('db1', { labels: { 'node-pool': 'db' }, taints: ['dedicated=db:NoSchedule'] });
export const onDb = { nodeSelector: { 'node-pool': 'db' } };
const ssd = node('ssd1', { labels: { disktype: 'ssd' } });
const gpu = node('gpu1', { [GPU]: '1', taints: [`${GPU}=present:NoSchedule`] });
const DB_TOLERATION = '{ key: dedicated, operator: Equal, value: db, effect: NoSchedule }';
const GPU_TOLERATION = '{ key: nvidia.com/gpu, operator: Equal, value: present, effect: NoSchedule }';
const NO_SURGE = 'set spec.strategy.rollingUpdate: { maxSurge: 0, maxUnavailable: 1 }';
const SOFTENED =
  'requiredDuringSchedulingIgnoredDuringExecution[0] to preferredDuringSchedulingIgnoredDuringExecution, as { weight: 100, podAffinityTerm: … }';
const ZONE_SPREAD =
  '{ maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: { matchLabels: { app: web } }, ' +
  'matchLabelKeys: [pod-template-hash], nodeTaintsPolicy: Honor }';

export const requiring = (...matchExpressions: object[]) => ({
  nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } },
});
export const quota = (hard: object) => object('v1', 'ResourceQuota', 'team', { spec: { hard } });
export const limitRange = (item: object) =>
  object('v1', 'LimitRange', 'bounds', { spec: { limits: [{ type: 'Container', ...item }] } });
export const budget = (spec: object) =>
  object('policy/v1', 'PodDisruptionBudget', 'web', { spec: { selector: { matchLabels: { app: 'web' } }, ...spec } });
export const surviving = (goal: string, replicas: number) => ({
  annotations: { [`cdk8s-placement/${goal}`]: `${replicas}` },
});
const container = (name: string, cpu: string) => ({ name, image: 'app', resources: { requests: { cpu } } });
const neverDown = { strategy: { rollingUpdate: { maxUnavailable: 0 } } };

export const CASES: FixCase[] = [
  {
    name: 'a selected pool gets its toleration',
    objects: [general, db, deployment('web', onDb)],
    fix: `unschedulable: add ${DB_TOLERATION} to ….tolerations (it lands)`,
  },
  {
    name: 'a toleration with the wrong value is corrected',
    objects: [general, db, deployment('web', { ...onDb, tolerations: [{ key: 'dedicated', value: 'database' }] })],
    fix: `unschedulable: set ….tolerations[0]: ${DB_TOLERATION} (it lands)`,
  },
  {
    name: 'a toleration with the wrong effect is corrected',
    objects: [
      general,
      db,
      deployment('web', { ...onDb, tolerations: [{ key: 'dedicated', value: 'db', effect: 'NoExecute' }] }),
    ],
    fix: `unschedulable: set ….tolerations[0]: ${DB_TOLERATION} (it lands)`,
  },
  {
    name: "a pod that asks for a GPU gets the GPU's toleration",
    objects: [general, gpu, job('train', { limits: { [GPU]: 1 } })],
    fix: `unschedulable: add ${GPU_TOLERATION} to ….tolerations (it lands)`,
  },
  {
    name: 'a toleration that uncovers a stall comes with a strategy',
    objects: [general, gpu, deployment('llm', { limits: { [GPU]: 1 } })],
    fix: `unschedulable: add ${GPU_TOLERATION} to ….tolerations, and ${NO_SURGE}, if it may be down during an update (it lands)`,
  },
  {
    name: 'a pinned pod tolerates what would evict it',
    objects: [node('edge', { taints: ['edge:NoExecute', 'far:NoSchedule'] }), pod('web', { nodeName: 'edge' })],
    fix: 'evicted-on-arrival: add { key: edge, operator: Equal, effect: NoExecute } to spec.tolerations (it lands)',
  },
  {
    name: 'a device plugin tolerates the nodes with its devices, and no others',
    objects: [db, gpu, daemonSet('plugin', { containers: [{ name: 'main', image: 'nvidia/k8s-device-plugin' }] })],
    fix: `device-plugin-blocked: add ${GPU_TOLERATION} to ….tolerations (it runs on its node)`,
  },
  {
    name: 'a misspelt label key is corrected',
    objects: [general, ssd, deployment('web', { nodeSelector: { disktpye: 'ssd' } })],
    fix: 'unschedulable: replace disktpye with disktype: ssd in ….nodeSelector (it lands)',
  },
  {
    name: 'a misspelt label value is corrected',
    objects: [general, ssd, deployment('web', { nodeSelector: { disktype: 'SSD' } })],
    fix: 'unschedulable: set ….nodeSelector.disktype: ssd (it lands)',
  },
  {
    name: "an architecture gets Kubernetes' name for it",
    objects: [
      general,
      pod('web', { affinity: requiring({ key: 'kubernetes.io/arch', operator: 'In', values: ['x86_64'] }) }),
    ],
    fix:
      'unschedulable: set spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0]: ' +
      '{ key: kubernetes.io/arch, operator: In, values: [amd64] } (it lands)',
  },
  {
    name: 'a label that no node has is dropped, and the rest are kept',
    objects: [general, ssd, deployment('web', { nodeSelector: { disktype: 'ssd', rack: 'r7' } })],
    fix: 'unschedulable: remove ….nodeSelector.rack (it lands)',
  },
  {
    name: 'so is one requirement of a node affinity',
    objects: [
      ssd,
      pod('web', { affinity: requiring({ key: 'disktype', operator: 'Exists' }, { key: 'rack', operator: 'Exists' }) }),
    ],
    fix: 'unschedulable: remove rack from spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions (it lands)',
  },
  {
    name: 'a misspelt node name is corrected',
    objects: [node('worker-one'), deployment('web', { nodeName: 'workr-one' })],
    fix: 'unschedulable: set ….nodeName: worker-one (it lands)',
  },
  {
    name: 'a misspelt topology key is corrected',
    objects: [general, deployment('web', { replicas: 3, topologySpreadConstraints: [spread('web', 'zone')] })],
    fix: 'unschedulable: set ….topologySpreadConstraints[0].topologyKey: topology.kubernetes.io/zone (all 3 land)',
  },
  {
    name: 'a misspelt neighbour is corrected',
    objects: [general, deployment('redis'), deployment('web', { affinity: near('reddis') })],
    fix: 'unschedulable: set ….affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchLabels.app: redis (it lands)',
  },
  {
    name: 'cores that were meant as millicores get their m',
    objects: [general, deployment('web', { cpu: '250', limits: { cpu: '500' } })],
    fix: 'unschedulable: set ….containers[0].resources.requests.cpu: 250m and set ….containers[0].resources.limits.cpu: 500m (it lands)',
  },
  {
    name: 'gibibytes that were meant as mebibytes are corrected',
    objects: [general, deployment('web', { memory: '512Gi' })],
    fix: 'unschedulable: set ….containers[0].resources.requests.memory: 512Mi (it lands)',
  },
  {
    name: 'a request that fits no node comes down to a round one that does',
    objects: [nodes(3, { cpu: '3920m' }), deployment('web', { cpu: '4', replicas: 2 })],
    fix: 'unschedulable: set ….containers[0].resources.requests.cpu: 3500m (all 2 land)',
  },
  {
    name: 'a limit that equals its request comes down with it',
    objects: [nodes(1, { memory: '15000Mi' }), statefulSet('db', { memory: '16Gi', limits: { memory: '16Gi' } })],
    fix: 'unschedulable: set ….containers[0].resources.requests.memory: 14Gi and set ….containers[0].resources.limits.memory: 14Gi (it lands)',
  },
  {
    name: 'the largest container gives way',
    objects: [nodes(1), pod('web', { containers: [container('proxy', '500m'), container('main', '4')] })],
    fix: 'unschedulable: set spec.containers[1].resources.requests.cpu: 3500m (it lands)',
  },
  {
    name: 'a DaemonSet is sized for its smallest node',
    objects: [general, node('small', { cpu: '1' }), daemonSet('agent', { cpu: '2' })],
    fix: 'replicas-pending: set ….containers[0].resources.requests.cpu: "1" (it runs on all 4 of its nodes)',
  },
  {
    name: 'a pool that can grow does, and the request is left alone',
    objects: [clusterOf(ZONES, { name: 'redis', minNodes: 3 }), statefulSet('redis', { replicas: 4, cpu: '3' })],
    fix: 'replicas-pending: set spec.pools[0].maxNodes: 4 for pool redis in ClusterDescription test (all 4 land)',
  },
  {
    name: 'a pool grows by enough for the update too, and the anti-affinity is left alone',
    objects: [
      clusterOf(ZONES, { name: 'web', minNodes: 1 }),
      deployment('web', { replicas: 3, affinity: apart('web') }),
    ],
    fix: 'replicas-pending: set spec.pools[0].maxNodes: 4 for pool web in ClusterDescription test (all 3 land)',
  },
  {
    name: 'a workload that must never be down gets a spare node, and keeps its strategy',
    objects: [
      clusterOf(ZONES, { name: 'web', minNodes: 3 }),
      deployment('web', { replicas: 3, cpu: '3', spec: neverDown }),
    ],
    fix: 'rollout-stalls: set spec.pools[0].maxNodes: 4 for pool web in ClusterDescription test (its update finishes)',
  },
  {
    name: 'an update with no room to surge stops an old pod first',
    objects: [general, deployment('web', { replicas: 3, affinity: apart('web') })],
    fix: `rollout-stalls: ${NO_SURGE} (its update finishes)`,
  },
  {
    name: "so does a DaemonSet's",
    objects: [
      general,
      daemonSet('agent', { cpu: '3', spec: { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } } }),
    ],
    fix: 'rollout-stalls: set spec.updateStrategy.rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } (its update finishes)',
  },
  {
    name: 'spread stops counting nodes that the pods cannot use',
    objects: [general, db, deployment('web', { replicas: 6, topologySpreadConstraints: [spread('web', HOSTNAME)] })],
    fix: 'replicas-pending: set ….topologySpreadConstraints[0].nodeTaintsPolicy: Honor (all 6 land)',
  },
  {
    name: 'spread stops waiting for domains that do not exist',
    objects: [
      general,
      statefulSet('web', { replicas: 5, topologySpreadConstraints: [spread('web', ZONE, { minDomains: 5 })] }),
    ],
    fix: 'replicas-pending: remove ….topologySpreadConstraints[0].minDomains (all 5 land)',
  },
  {
    name: 'spread over a zone that is too small becomes a preference',
    objects: [
      nodes(2, { zones: ['a'] }),
      node('small', { zone: 'b', cpu: '1' }),
      recreated('web', { replicas: 4, cpu: '2', topologySpreadConstraints: [spread('web')] }),
    ],
    fix: 'replicas-pending: set ….topologySpreadConstraints[0].whenUnsatisfiable: ScheduleAnyway (all 4 land)',
  },
  {
    name: 'anti-affinity on too few fixed nodes becomes a preference',
    objects: [general, deployment('web', { replicas: 5, affinity: apart('web') })],
    fix: `replicas-pending: move ….affinity.podAntiAffinity.${SOFTENED} (all 5 land)`,
  },
  {
    name: 'a host port allows a replica for each node',
    objects: [general, statefulSet('web', { replicas: 5, ports: [{ containerPort: 80, hostPort: 80 }] })],
    fix: 'replicas-pending: set spec.replicas: 3 (all 3 land)',
  },
  {
    name: 'a quota is raised by the least that works',
    objects: [general, quota({ 'requests.cpu': '2' }), statefulSet('web', { replicas: 5, cpu: '500m' })],
    fix: 'admission-refused: set spec.hard[requests.cpu]: 2500m in ResourceQuota team (all 5 land)',
  },
  {
    name: 'a container states what a quota counts',
    objects: [general, quota({ cpu: '4', 'limits.memory': '4Gi' }), deployment('web', { memory: '1Gi' })],
    fix: 'admission-refused: set ….containers[0].resources.requests.cpu: 100m and set ….containers[0].resources.limits.memory: 1Gi (it lands)',
  },
  {
    name: "a request comes up to a LimitRange's minimum",
    objects: [general, limitRange({ min: { cpu: '200m' } }), deployment('web', { cpu: '50m' })],
    fix: 'admission-refused: set ….containers[0].resources.requests.cpu: 200m (it lands)',
  },
  {
    name: 'a request above the default limit gets a limit of its own',
    objects: [general, limitRange({ default: { cpu: '500m' } }), deployment('web', { cpu: '1' })],
    fix: 'admission-refused: set ….containers[0].resources.limits.cpu: "1" (it lands)',
  },
  {
    name: 'a limit comes down to the ratio that is allowed',
    objects: [
      general,
      limitRange({ maxLimitRequestRatio: { memory: '2' } }),
      deployment('web', { memory: '1Gi', limits: { memory: '8Gi' } }),
    ],
    fix: 'admission-refused: set ….containers[0].resources.limits.memory: 2Gi (it lands)',
  },
  {
    name: 'a ratio may be written in thousandths, as a cluster stores 1.5',
    objects: [
      general,
      limitRange({ maxLimitRequestRatio: { memory: '1500m' } }),
      deployment('web', { memory: '2Gi', limits: { memory: '8Gi' } }),
    ],
    fix: 'admission-refused: set ….containers[0].resources.limits.memory: 3Gi (it lands)',
  },
  {
    name: 'a misspelt PriorityClass is corrected',
    objects: [
      general,
      object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent', { value: 10 }),
      deployment('web', { priorityClassName: 'urgnet' }),
    ],
    fix: 'admission-refused: set ….priorityClassName: urgent (it lands)',
  },
  {
    name: 'a misspelt field is renamed',
    objects: [ssd, deployment('web', { nodeSelecter: { disktype: 'ssd' } })],
    fix: 'invalid-spec: move ….nodeSelecter to ….nodeSelector (it lands)',
  },
  {
    name: 'a misplaced field is moved',
    objects: [ssd, deployment('web', { spec: { nodeSelector: { disktype: 'ssd' } } })],
    fix: 'invalid-spec: move spec.nodeSelector to ….nodeSelector (it lands)',
  },
  {
    name: 'a misspelt effect is corrected',
    objects: [
      db,
      deployment('web', { ...onDb, tolerations: [{ key: 'dedicated', value: 'db', effect: 'NoSchedul' }] }),
    ],
    fix: 'invalid-spec: set ….tolerations[0].effect: NoSchedule (it lands)',
  },
  {
    name: 'a label that YAML read as a boolean is quoted',
    objects: [node('fast', { labels: { ssd: 'true' } }), deployment('web', { nodeSelector: { ssd: true } })],
    fix: 'invalid-spec: set ….nodeSelector.ssd: "true" (it lands)',
  },
  {
    name: 'a limit in millibytes is corrected, not raised to the request',
    objects: [general, deployment('web', { memory: '256Mi', limits: { memory: '512m' } })],
    fix: 'invalid-spec: set ….containers[0].resources.limits.memory: 512Mi (it lands)',
  },
  {
    name: 'a goal gets the spread that it takes',
    objects: [
      nodes(4, { zones: ['a', 'a', 'a', 'b'] }),
      deployment('web', { replicas: 4, affinity: preferZoneA(), ...surviving('survive.zone', 2) }),
    ],
    fix: `outage-not-survived: add ${ZONE_SPREAD} to ….topologySpreadConstraints (its goal is met)`,
  },
  {
    name: 'a goal that no spread can meet gets more replicas',
    objects: [
      general,
      deployment('web', { replicas: 3, topologySpreadConstraints: [spread('web')], ...surviving('survive.zone', 3) }),
    ],
    fix: 'outage-not-survived: set spec.replicas: 5 (its goal is met)',
  },
  {
    name: 'spread stops counting a lost zone',
    objects: [general, deployment('web', { replicas: 6, topologySpreadConstraints: [spread('web')] })],
    scenario: { loseZone: 'a' },
    fix: 'replicas-pending: set ….topologySpreadConstraints[0].nodeTaintsPolicy: Honor (none is stranded once zone a is lost)',
  },
  {
    name: 'a budget that allows no eviction allows one',
    objects: [
      general,
      deployment('web', {
        replicas: 3,
        topologySpreadConstraints: [spread('web', ZONE, { nodeTaintsPolicy: 'Honor' })],
      }),
      budget({ minAvailable: 3 }),
    ],
    scenario: { drain: 'n1' },
    fix: 'drain-blocked: remove spec.minAvailable and set spec.maxUnavailable: 1 in PodDisruptionBudget web (the drain finishes)',
  },
];

function preferZoneA() {
  const preference = { matchExpressions: [{ key: ZONE, operator: 'In', values: ['a'] }] };
  return { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, preference }] } };
}
