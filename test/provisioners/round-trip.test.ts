import { App, Chart } from 'cdk8s';
import { load } from 'js-yaml';
import {
  Cluster,
  Machine,
  NodeAutoscaler,
  NodePool,
  PlacementCheck,
  Platform,
  EksctlProvisioner,
  KarpenterProvisioner,
} from '../../src';
import { formatClusterFile } from '../../src/input/cluster/file/write';
import { Random } from '../conformance/random';
import { deployment, poolsIn, req, ZONE } from '../input/cluster/builders';

const SEEDS = 60;
const ZONES = ['eu-west-1a', 'eu-west-1b', 'eu-west-1c'];
const MACHINES = [['m5.large'], ['m6i.4xlarge'], ['c6i.xlarge', 'c5.xlarge'], ['m7g.xlarge'], ['g5.xlarge']];
const TAINTS = ['dedicated=a:NoSchedule', 'batch:NoExecute', 'soft=no:PreferNoSchedule'];

/** Each provider as the objects that it is read back from. Karpenter has no minimum, and eksctl no weight. */
const TARGETS = {
  Karpenter: (cluster, chart) => {
    new KarpenterProvisioner(chart, 'Nodes', { pools: cluster.pools });
    return chart.node
      .findAll()
      .filter((construct) => 'apiVersion' in construct)
      .map((object) => object.toJson());
  },
  eksctl: (cluster, chart) => [load(new EksctlProvisioner(chart, 'Nodes', { pools: cluster.pools }).contents)],
  'a cluster file': (cluster) => {
    const file = load(formatClusterFile(cluster._description));
    // A Cluster's own verdicts come through this format too, so they would not show a field that it loses.
    expect(poolsIn(file)).toMatchObject(cluster.pools.map((pool) => pool._facts.description));
    return [file];
  },
};

function randomCluster(random: Random, target: string) {
  const app = new App();
  const cluster = new Cluster(app, 'prod', { zones: ZONES, platform: Platform.EKS });
  for (const name of ['a', 'b', 'c'].slice(0, random.int(1, 3))) {
    const minNodes = target === 'Karpenter' ? 0 : random.int(0, 1);
    new NodePool(cluster, name, {
      machine: Machine.anyOf(...random.pick(MACHINES).map((each) => Machine.named(each))),
      labels: random.maybe(0.5, () => ({ tier: random.pick(['1', 'no', '1_0']) })),
      taints: random.some(0, 2, TAINTS),
      zones: random.some(1, 3, ZONES).sort(),
      spot: random.chance(0.3),
      weight: target === 'eksctl' ? undefined : random.maybe(0.3, () => random.int(1, 100)),
      autoscaler: target === 'Karpenter' ? NodeAutoscaler.KARPENTER : undefined,
      minNodes,
      ...(random.chance(0.7) ? { maxNodes: random.int(1, 4) } : { limits: { cpu: random.int(16, 24) } }),
    });
  }
  return { cluster, chart: new Chart(app, 'nodes') };
}

function randomWorkload(random: Random, name: string) {
  const labelSelector = { matchLabels: { app: name } };
  const gpus = random.maybe(0.15, () => ({ 'nvidia.com/gpu': '1' }));
  const requests = { cpu: random.pick(['100m', '1', '3']), memory: random.pick(['128Mi', '4Gi']), ...gpus };
  const matchExpressions = random.some(0, 1, [
    req('node-pool', 'In', 'a'),
    req('tier', 'In', '1', 'no'),
    req('tier', 'NotIn', '1_0'),
    req('kubernetes.io/arch', 'In', 'amd64'),
    req(ZONE, 'In', random.pick(ZONES)),
  ]);
  return deployment(name, random.int(1, 6), requests, {
    tolerations: random.some(1, 2, [
      { key: 'dedicated', value: 'a' },
      { key: 'batch', operator: 'Exists' },
    ]),
    affinity: {
      nodeAffinity:
        matchExpressions.length > 0
          ? { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions }] } }
          : undefined,
      podAntiAffinity: random.maybe(0.2, () => ({
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'kubernetes.io/hostname', labelSelector }],
      })),
    },
    topologySpreadConstraints: random.maybe(0.2, () => [
      { topologyKey: ZONE, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', labelSelector },
    ]),
  });
}

function verdicts(objects) {
  const { ok, workloads, findings } = PlacementCheck.run(objects);
  return {
    ok,
    workloads: workloads.map(({ id, placed, rollout, eligiblePools }) => ({ id, placed, rollout, eligiblePools })),
    errors: findings.filter(({ severity }) => severity === 'error').map(({ rule, workload }) => `${rule} ${workload}`),
  };
}

test.each(Object.keys(TARGETS))('pools written to %s and read back give the same verdicts', (target) => {
  let passing = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = new Random(`${target} ${seed}`);
    const { cluster, chart } = randomCluster(random, target);
    const workloads = random.times(1, 2, (index) => randomWorkload(random, `w${index}`));
    const declared = verdicts([JSON.parse(formatClusterFile(cluster._description, 'json')), ...workloads]);
    expect({ seed, ...verdicts([...TARGETS[target](cluster, chart), ...workloads]) }).toEqual({ seed, ...declared });
    if (declared.ok) passing++;
  }
  // Both verdicts must be common, or agreement would show little.
  expect(Math.min(passing, SEEDS - passing)).toBeGreaterThan(SEEDS / 6);
});
