import { join } from 'node:path';
import { App, Chart, Size, Testing } from 'cdk8s';
import { deployment, gpuMachine, machine, newCluster, podSpecOf, scratchFolder } from './builders';
import { GpuNodePool, GpuNodePoolProps, Machine, NodeAutoscaler, NodePool, UseGpus, UseGpusProps } from '../../src';
import { toClusterFile } from '../../src/input/cluster/file/to-object';
import { selecting, template, wanting } from '../support/devices';
import { check, recreated, verdicts } from '../support/objects';

const A100 = gpuMachine({ gpus: 2, gpuModel: 'a100', gpuMemory: Size.gibibytes(40) });

function app(use: UseGpusProps, replicas: number, pool: Partial<GpuNodePoolProps> = {}) {
  const cluster = newCluster();
  new NodePool(cluster, 'general', { machine });
  new GpuNodePool(cluster, 'gpu', { machine: A100, minNodes: 0, maxNodes: 2, dra: true, ...pool });
  const chart = new Chart(App.of(cluster), 'shop', { namespace: 'shop' });
  new UseGpus(deployment(chart, 'llm', {}, { replicas }), 'Gpus', use);
  return { cluster, chart };
}

test('UseGpus writes a claim template and its references, and no limit', () => {
  const { chart } = app({ gpus: 2, model: 'A100', minMemory: Size.gibibytes(32) }, 1);
  const [llm, claims, ...rest] = Testing.synth(chart);
  expect(rest).toEqual([]);
  expect(claims.metadata).toEqual({ name: expect.stringMatching(/^llm-gpus-[0-9a-f]{8}$/), namespace: 'shop' });
  expect(podSpecOf(llm).resourceClaims).toEqual([{ name: 'gpus', resourceClaimTemplateName: claims.metadata.name }]);
  expect(podSpecOf(llm).containers[0].resources).toEqual({ claims: [{ name: 'gpus' }] });
  expect(claims.spec.spec.devices.requests).toEqual([
    {
      name: 'gpus',
      exactly: {
        deviceClassName: 'gpu.nvidia.com',
        allocationMode: 'ExactCount',
        count: 2,
        selectors: [
          "device.attributes['gpu.nvidia.com'].productName.lowerAscii().matches(r'\\ba100\\b')",
          "device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('32Gi')) >= 0",
        ].map((expression) => ({ cel: { expression } })),
      },
    },
  ]);
  expect(Testing.synth(chart)).toEqual([llm, claims]);
});

test.each<[UseGpusProps, Partial<GpuNodePoolProps>]>([
  [{ model: 'a100', minMemory: Size.gibibytes(32) }, {}],
  [{ resource: 'nvidia.com/gpu' }, {}],
  [{ resource: 'nvidia.com/mig-1g.5gb' }, { migProfile: '1g.5gb', sharesPerGpu: 7 }],
])('UseGpus writes the same for a pool that is read from an exported file: %#', (use, pool) => {
  const { cluster, chart } = app(use, 1, pool);
  const path = join(scratchFolder(), 'prod.yaml');
  cluster.exportFile(path);
  const other = new Chart(App.of(newCluster({ files: [path] })), 'shop', { namespace: 'shop' });
  new UseGpus(deployment(other, 'llm', {}, { replicas: 1 }), 'Gpus', use);
  expect(Testing.synth(other)).toEqual(Testing.synth(chart));
});

test('a template cannot be changed, so other GPUs give it another name', () => {
  const nameFor = (gpus: number) => Testing.synth(app({ gpus }, 1).chart)[1].metadata.name;
  expect(nameFor(1)).not.toBe(nameFor(2));
});

test.each([undefined, NodeAutoscaler.CLUSTER_AUTOSCALER, NodeAutoscaler.KARPENTER])(
  'new nodes publish their GPUs, under the autoscaler %s',
  (autoscaler) => {
    const report = (replicas: number) =>
      app({ model: 'a100', minMemory: Size.gibibytes(40) }, replicas, { autoscaler }).cluster.report();
    expect(report(4).workloads).toMatchObject([{ placed: 4, rollout: 'completes' }]);
    expect(verdicts(report(4))).toEqual(autoscaler === NodeAutoscaler.KARPENTER ? ['info unverified llm'] : []);
    expect(report(5).findings[0].fix?.description).toBe('set maxNodes: 3 on prod/gpu');
  },
);

test('a pool that picks its machines launches one with enough GPUs', () => {
  const either = Machine.anyOf(gpuMachine(), gpuMachine({ gpus: 4 }));
  expect(app({ gpus: 4 }, 2, { machine: either }).cluster.report().workloads[0].placed).toBe(2);
});

test('MIG slices are claimed from their own class', () => {
  const { cluster, chart } = app({}, 28, { migProfile: '1g.5gb', sharesPerGpu: 7 });
  expect(Testing.synth(chart)[1].spec.spec.devices.requests[0].exactly.deviceClassName).toBe('mig.nvidia.com');
  expect(cluster.report().workloads[0].placed).toBe(28);
});

describe('through the cluster file', () => {
  const file = toClusterFile(app({}, 1, { taints: [] }).cluster._description);
  const verdictsFor = (expression: string) =>
    verdicts(
      check([
        file,
        template(
          'web',
          wanting({
            deviceClassName: 'gpu.nvidia.com',
            ...selecting(`device.attributes['gpu.nvidia.com'].${expression}`),
          }),
        ),
        recreated('web', { resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'web' }] }),
      ]),
    );

  test('a limit on nvidia.com/gpu is served from 1.36, and before that gets a hint', () => {
    const findingsOn = (kubernetesVersion: string) =>
      check([file, recreated('web', { limits: { 'nvidia.com/gpu': 1 } })], { kubernetesVersion }).findings;
    expect(findingsOn('1.36')).toEqual([]);
    const [{ hints }] = findingsOn('1.35');
    expect(hints![0]).toBe(
      'The GPUs of pool gpu come through DRA, so ask for them with a resource claim, as UseGpus does.',
    );
    expect(hints!.join()).not.toContain('the system keeps');
  });

  test.each([
    ["productName.contains('A100')", []],
    ["productName.contains('H100')", ['error unschedulable web']],
    ["productName == 'NVIDIA A100-SXM4-40GB'", ['info unverified web']],
    ["architecture == 'Ampere'", ['info unverified web']],
  ])('a written selector on %s gives %j', (expression, expected) => expect(verdictsFor(expression)).toEqual(expected));
});

test.each([
  [{ sharesPerGpu: 2 }, /sharesPerGpu needs migProfile/],
  [{ resource: 'nvidia.com/gpu.shared' }, /Leave it out/],
  [{ machine: gpuMachine({ gpuResource: 'amd.com/gpu' }) }, /NVIDIA's driver/],
])('dra is refused with %j', (pool, message) => expect(() => app({}, 1, pool)).toThrow(message));

test('a workload cannot run on pools of both kinds', () => {
  const { cluster, chart } = app({}, 1);
  new GpuNodePool(cluster, 'old', { machine: A100 });
  expect(() => Testing.synth(chart)).toThrow(
    /pool gpu offers its GPUs through DRA and pool old through a device plugin/,
  );
});
