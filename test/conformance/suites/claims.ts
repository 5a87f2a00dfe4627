/** The README's sample and the GPU example, each with `dra: true` on its GPU pools, land and roll out. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Yaml } from 'cdk8s';
import { PlacementCheck } from '../../../src/engine/placement-check';
import { readCluster } from '../../../src/input/cluster';
import { DraGpus, PoolDescription } from '../../../src/input/cluster/description';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kube/labels';
import { idOf, Manifest } from '../case';
import { isWorkload } from '../observer/kinds';
import { LiveCluster } from '../observer/live-cluster';
import { observe } from '../observer/observe';

const ROOT = join(__dirname, '../../..');
const DRIVER = 'gpu.nvidia.com';

/** The README shows the first. */
export const CLAIM_EXAMPLES = ['quick-start', 'gpu-training'];

/** What the driver calls each model. A machine that names none gets the last. */
const PRODUCTS: Record<string, string> = { a100: 'NVIDIA A100-SXM4-40GB', a10g: 'NVIDIA A10G' };

const object = (kind: string, name: string, spec: Manifest) => ({
  apiVersion: 'resource.k8s.io/v1',
  kind,
  metadata: { name },
  spec,
});

const GPU_CLASS = object('DeviceClass', DRIVER, {
  selectors: [{ cel: { expression: `device.driver == '${DRIVER}' && device.attributes['${DRIVER}'].type == 'gpu'` } }],
});

export async function checkClaims(live: LiveCluster): Promise<string[]> {
  const failures: string[] = [];
  for (const example of CLAIM_EXAMPLES) {
    await checkExample(example, live).catch((error: Error) => failures.push(`${example}: ${error.message}`));
  }
  return failures;
}

async function checkExample(example: string, live: LiveCluster): Promise<void> {
  const { cluster, manifests } = synthesize(example);
  const report = PlacementCheck.run([cluster, ...manifests]);
  assert.deepEqual(
    report.findings.map(({ message }) => message),
    [],
  );
  const hosts = readCluster([cluster]).cluster.pools.flatMap((pool) =>
    nodesOf(pool, report.pools.find(({ name }) => name === pool.name)!.peakNodes),
  );
  const claimants = manifests.filter((each) => isWorkload(each) && each.spec.template.spec.resourceClaims);
  const roll = idOf(claimants.find(({ kind }) => kind === 'Deployment')!);
  const { workloads } = await observe(live, { objects: [GPU_CLASS, ...hosts, ...manifests], roll });
  for (const [id, { rejected, replicas, nodes }] of Object.entries(workloads)) {
    assert.ok(!rejected && nodes.length === replicas, `${id}: ${rejected ?? `${nodes.length} of ${replicas} land`}`);
  }
  assert.equal(workloads[roll].rollout, 'completes', `the rollout of ${roll} stalls`);
  const allocated = live.list('ResourceClaim').filter(({ status }) => status.allocation);
  const pods = claimants.flatMap((each) => workloads[idOf(each)].nodes);
  assert.equal(allocated.length, pods.length, `${pods.length} pods hold ${allocated.length} claims`);
}

function synthesize(example: string): { cluster: Manifest; manifests: Manifest[] } {
  const folder = mkdtempSync(join(ROOT, 'examples', example, 'dist-'));
  try {
    const source = readFileSync(join(ROOT, 'examples', example, 'main.ts'), 'utf8')
      .replace("'cdk8s-placement'", JSON.stringify(join(ROOT, 'src')))
      .replace(/new GpuNodePool\([^{]*\{/g, '$& dra: true,');
    const main = join(folder, 'main.ts');
    const clusterFile = join(folder, 'cluster.yaml');
    writeFileSync(main, `${source}\ncluster.exportFile(${JSON.stringify(clusterFile)});\n`);
    execFileSync(process.execPath, ['--import', 'tsx', main], {
      cwd: ROOT,
      env: { ...process.env, CDK8S_OUTDIR: folder },
    });
    const files = readdirSync(folder).filter((name) => name.endsWith('.k8s.yaml'));
    return { cluster: Yaml.load(clusterFile)[0], manifests: files.flatMap((name) => Yaml.load(join(folder, name))) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The nodes that the pool grows to, each with the slice that the driver would publish. */
function nodesOf(
  { name: pool, zones, labels, taints, machines: [machine] }: PoolDescription,
  count: number,
): Manifest[] {
  return Array.from({ length: count }, (_, at) => {
    const name = `${pool}-${at}`;
    const place = { [HOSTNAME_LABEL]: name, [ZONE_LABEL]: zones[at % zones.length] };
    const metadata = { name, labels: { ...machine.labels, ...labels, ...place } };
    const status = { capacity: machine.allocatable, allocatable: machine.allocatable };
    const node = { apiVersion: 'v1', kind: 'Node', metadata, spec: { taints }, status };
    return machine.draGpus ? [node, sliceOf(name, machine.draGpus)] : [node];
  }).flat();
}

function sliceOf(nodeName: string, { count, model = 'a10g', memoryMiB = 23028 }: DraGpus): Manifest {
  const devices = Array.from({ length: count }, (_, at) => ({
    name: `gpu-${at}`,
    attributes: { type: { string: 'gpu' }, productName: { string: PRODUCTS[model] } },
    capacity: { memory: { value: `${memoryMiB}Mi` } },
  }));
  const pool = { name: nodeName, generation: 1, resourceSliceCount: 1 };
  return object('ResourceSlice', nodeName, { driver: DRIVER, nodeName, pool, devices });
}
