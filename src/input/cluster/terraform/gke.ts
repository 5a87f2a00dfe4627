import { PoolDraft, PoolSize } from './pool-draft';
import { blockOf, known, Resource, Resources, whyHidden } from './resources';
import { applyPlatform, PLATFORMS } from '../../../catalog';
import { OS_LABEL } from '../../../kube/labels';
import { modelledVersion } from '../../../kube/version';
import { Declaration, PoolReader } from '../declaration';
import { MachineDescription } from '../description';
import { Field } from '../field';
import { autoProvisionedPool } from '../gke/auto-provisioning';
import { withGkeGpus } from '../gke/gpus';
import { describeNamed } from '../named-machines';
import { largestStandIn } from '../stand-ins';
import { Zoning } from '../zones';

const DEFAULT_POOL = 'default-pool';
const DEFAULT_TYPE = 'e2-medium';
const LOCAL_SSD_GIB = 375;
const REGIONAL_ZONES = 3;
const SANDBOX = { key: 'sandbox.gke.io/runtime', value: 'gvisor', effect: 'NoSchedule' } as const;
const PREEMPTIBLE_LABELS = {
  'cloud.google.com/gke-preemptible': 'true',
  'cloud.google.com/gke-provisioning': 'preemptible',
};

/** `formerPools` names the pools that were resources of their own before a plan. */
export function readGke(resources: Resources, formerPools: readonly string[], index: number): Declaration | undefined {
  const separate = resources.managed('google_container_node_pool');
  const [managed] = resources.managed('google_container_cluster');
  if (!managed && separate.length === 0) return undefined;
  const cluster = resources.cluster('google_container_cluster');
  const location = known(cluster.at('location'))?.name();
  const isAutopilot = cluster.at('enable_autopilot').value === true;
  const makesPools = isAutopilot || blockOf(cluster, 'cluster_autoscaling').at('enabled').value === true;
  const taken = [...formerPools, ...separate.map(({ values }) => values.at('name').value)];
  const inline = managed && !isAutopilot ? inlinePools(cluster, taken) : [];
  return {
    name: known(cluster.at('name'))?.string(),
    kubernetesVersion:
      modelledVersion(cluster.at('master_version').value) ?? modelledVersion(cluster.at('min_master_version').value),
    platform: 'gke',
    zones: zonesOfCluster(cluster, location),
    pools: [
      ...inline.map((values) => poolReader({ ...managed, values }, cluster, index)),
      ...separate.map((pool) => poolReader(pool, cluster, index)),
      ...(makesPools
        ? [
            ((clusterZones) => ({
              ...autoProvisionedPool(isAutopilot, clusterZones(stemOf(location))),
              source: { index },
            })) satisfies PoolReader,
          ]
        : []),
    ],
  };
}

/** Once it exists, a cluster lists all of its pools, also those that are resources of their own. */
function inlinePools(cluster: Field, taken: readonly unknown[]): Field[] {
  const listed = known(cluster.at('node_pool'))?.items() ?? [];
  const first = new Field(
    { ...(cluster.value as object), name: DEFAULT_POOL, node_locations: undefined },
    cluster.path,
  );
  const gone = [...taken, ...(cluster.at('remove_default_node_pool').value === true ? [DEFAULT_POOL] : [])];
  return (listed.length > 0 ? listed : [first]).filter((pool) => !gone.includes(pool.at('name').value));
}

function isZone(location: string | undefined): location is string {
  return location !== undefined && PLATFORMS.gke.zonePattern!.test(location);
}

/** What the names of a region's zones begin with. */
function stemOf(location: string | undefined): string | undefined {
  return location && (isZone(location) ? location.slice(0, -1) : `${location}-`);
}

/** A zonal cluster's `node_locations` leaves out its own zone. Empty if GKE is yet to choose. */
function zonesOfCluster(cluster: Field, location: string | undefined): string[] {
  const listed = known(cluster.at('node_locations'))?.names() ?? [];
  return [...new Set([...(isZone(location) ? [location] : []), ...listed])].sort();
}

function poolReader(resource: Resource, cluster: Field, index: number): PoolReader {
  const { values } = resource;
  return (clusterZones) => {
    const draft = new PoolDraft();
    const name = draft.name(resource, values.at('name'), values.at('name_prefix'));
    const { zones, assumptions } = readZones(values, cluster, clusterZones);
    draft.assume(assumptions);
    draft.read(values.at('node_config'), 'its machine is assumed to be large enough', 'labels', 'machines');
    const config = blockOf(values, 'node_config');
    const isSet = (key: string) => draft.read(config.at(key), 'it is taken as false', 'machines')?.value === true;
    const isSandboxed = blockOf(config, 'sandbox_config').optional !== undefined;
    const scaling = blockOf(values, 'autoscaling');
    const total = scaling.at('total_max_node_count');
    const pool = {
      name,
      selector: { [PLATFORMS.gke.poolLabels[0]]: name },
      labels: {
        [OS_LABEL]: /^windows/i.test(known(config.at('image_type'))?.string() ?? '') ? 'windows' : 'linux',
        ...(isSet('preemptible') && PREEMPTIBLE_LABELS),
        ...(isSandboxed && { [SANDBOX.key]: SANDBOX.value }),
        ...draft.labels(config.at('labels')),
      },
      taints: [
        ...draft.taints(config.at('taint')).filter(({ key }) => !isSandboxed || key !== SANDBOX.key),
        ...(isSandboxed ? [SANDBOX] : []),
      ],
      zones,
      machines: whyHidden(values.at('node_config')) ? [largestStandIn('amd64')] : readMachines(values, cluster, draft),
      ...readSize(values, zones.length, draft),
      ...(scaling.optional && { autoscaler: 'cluster-autoscaler' as const, groupTemplate: {} }),
      // A limit for each zone is not the number that a fix would work out.
      source: { index, maxNodesPath: total.value ? total.path : undefined },
    };
    const spot = isSet('spot');
    return applyPlatform('gke', { ...pool, ...draft.doubts }, { spot });
  };
}

function readZones(pool: Field, cluster: Field, clusterZones: (stem?: string) => Zoning): Zoning {
  const location = (known(pool.at('location')) ?? known(cluster.at('location')))?.name();
  const own = known(pool.at('node_locations'))?.names() ?? [];
  const zones = own.length > 0 ? own : zonesOfCluster(cluster, location);
  if (zones.length > 0) return { zones, assumptions: [] };
  const stem = stemOf(location);
  const elsewhere = clusterZones(stem).zones;
  const padded = [...new Set([...elsewhere, ...(stem ? ['a', 'b', 'c'].map((letter) => stem + letter) : [])])];
  const assumed = padded.slice(0, Math.max(elsewhere.length, REGIONAL_ZONES));
  return {
    zones: assumed,
    assumptions: [`its zones are not known until apply, so they are assumed to be ${assumed.join(', ')}`],
  };
}

/** Every count is for each zone, apart from the totals. A state has 0 for the limits that are not in use. */
function readSize(pool: Field, zones: number, draft: PoolDraft): PoolSize {
  const counts = [pool.at('node_count'), pool.at('initial_node_count')];
  const count = counts.find(known) ?? counts.find(whyHidden) ?? counts[0];
  const scaling = blockOf(pool, 'autoscaling');
  if (whyHidden(pool.at('autoscaling'))) {
    return draft.range(count, count, pool.at('autoscaling'), zones);
  }
  if (!scaling.optional) return draft.fixed(count, zones);
  const total = scaling.at('total_max_node_count');
  if (!total.value) return draft.range(scaling.at('min_node_count'), count, scaling.at('max_node_count'), zones);
  const start = new Field((known(count)?.nodeCount() ?? 0) * zones, count.path);
  return draft.range(scaling.at('total_min_node_count'), start, total);
}

function readMachines(pool: Field, cluster: Field, draft: PoolDraft): readonly MachineDescription[] {
  const config = blockOf(pool, 'node_config');
  const type = config.at('machine_type');
  draft.read(type, 'its machine is assumed to be large enough', 'machines');
  if (whyHidden(type)) return [largestStandIn('amd64')];
  const ssds = ['ephemeral_storage_local_ssd_config', 'ephemeral_storage_config']
    .map((block) => known(blockOf(config, block).at('local_ssd_count'))?.count())
    .find(Boolean);
  const settings = {
    diskGiB: ssds ? ssds * LOCAL_SSD_GIB : draft.diskGiB(config.at('disk_size_gb')),
    maxPods:
      draft.read(pool.at('max_pods_per_node'), "it is assumed to be the cluster's default")?.count() ||
      known(cluster.at('default_max_pods_per_node'))?.count() ||
      undefined,
  };
  const { machines, assumptions } = describeNamed([type.optional?.name() ?? DEFAULT_TYPE], 'gcp', () => settings);
  draft.assume(assumptions);
  const assumed = 'it is assumed to have only the GPUs that come with its machine';
  const accelerator = draft.read(config.at('guest_accelerator'), assumed, 'machines')?.items()[0];
  if (!accelerator || !draft.read(accelerator, assumed, 'machines') || !accelerator.at('count').value) return machines;
  const sharing = blockOf(accelerator, 'gpu_sharing_config');
  const gpus = {
    type: accelerator.at('type').name(),
    count: accelerator.at('count').count(),
    partitionSize: accelerator.at('gpu_partition_size').optional?.name(),
    sharingStrategy: known(sharing.at('gpu_sharing_strategy'))?.name(),
    clients: known(sharing.at('max_shared_clients_per_gpu'))?.count(),
  };
  return machines.map((machine) => withGkeGpus(machine, gpus));
}
