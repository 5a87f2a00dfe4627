import { pathOf } from './kinds';
import { LiveCluster } from './live-cluster';
import { isReady, isTerminating } from './pods';
import { actAsKubelet, forceDelete, tryToEvict } from './stand-ins';
import { HOSTNAME_LABEL } from '../../../src/kube/labels';
import { Manifest, Replaced } from '../case';

/** Stands in for a cloud's node upgrade. A pool is the Nodes that have its name as their `node-pool` label. */
export async function replacePool(cluster: LiveCluster, pool: string, surge: number): Promise<Replaced> {
  const { api } = cluster;
  const old = cluster
    .list('Node')
    .filter(({ metadata }) => metadata.labels['node-pool'] === pool)
    .sort((left, right) => left.metadata.name.localeCompare(right.metadata.name, 'en', { numeric: true }));
  const fewest = runningBy(cluster);
  let added = 0;
  const addUpTo = async (count: number) => {
    for (; added < Math.min(count, old.length); added++) await cluster.create(successorOf(old[added]));
    await cluster.settle();
  };

  await addUpTo(surge);
  for (const [at, node] of old.entries()) {
    const taints = [...(node.spec.taints ?? []), { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }];
    await api.must('PATCH', pathOf(node), { spec: { unschedulable: true, taints } });
    await cluster.catchUp();
    const podsOn = () => cluster.list('Pod').filter(({ spec }) => spec.nodeName === node.metadata.name);
    const toEvict = () => podsOn().filter((pod) => !ownerOf(pod, cluster).startsWith('DaemonSet/'));
    for (let before = Infinity; toEvict().length > 0 && toEvict().length < before;) {
      before = toEvict().length;
      const running = await evictAtOnce(cluster, toEvict());
      for (const id of Object.keys(fewest)) fewest[id] = Math.min(fewest[id], running[id] ?? 0);
    }
    if (toEvict().length > 0) {
      return { replaced: at, blockedBy: [...new Set(toEvict().map((pod) => ownerOf(pod, cluster)))].sort(), fewest };
    }
    await api.must('DELETE', pathOf(node));
    await cluster.catchUp();
    await Promise.all(podsOn().map((pod) => forceDelete(api, pod)));
    await cluster.settle();
    await addUpTo(at + 1 + surge);
  }
  return { replaced: old.length, blockedBy: [], fewest };
}

/** Real pods take longer to start than a drain takes to evict, so the kubelets wait. Gives what runs just before they go on. */
async function evictAtOnce(cluster: LiveCluster, pods: Manifest[]): Promise<Record<string, number>> {
  cluster.list('Node').forEach(({ metadata }) => cluster.deadNodes.add(metadata.name));
  for (const pod of pods) await tryToEvict(cluster.api, pod);
  await cluster.catchUp();
  const running = runningBy(cluster);
  cluster.deadNodes.clear();
  const bound = cluster.list('Pod').filter(({ spec }) => spec.nodeName);
  await Promise.all(bound.map((pod) => actAsKubelet(cluster.api, pod)));
  await cluster.settle();
  return running;
}

function runningBy(cluster: LiveCluster): Record<string, number> {
  const owners = cluster
    .list('Pod')
    .filter((pod) => isReady(pod) && !isTerminating(pod))
    .map((pod) => ownerOf(pod, cluster))
    .filter((id) => !id.startsWith('DaemonSet/'))
    .sort();
  return Object.fromEntries(owners.map((id) => [id, owners.filter((other) => other === id).length]));
}

const ownerOf = (pod: Manifest, cluster: LiveCluster): string => cluster.lineageOf(pod).at(-1)!;

function successorOf({ apiVersion, kind, metadata, spec, status: { capacity, allocatable } }: Manifest): Manifest {
  const name = `${metadata.name}-new`;
  const labels = { ...metadata.labels, [HOSTNAME_LABEL]: name };
  return {
    apiVersion,
    kind,
    metadata: { name, labels },
    spec: { taints: spec.taints },
    status: { capacity, allocatable },
  };
}
