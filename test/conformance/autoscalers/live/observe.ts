import { Karpenter } from './karpenter';
import { unlessEmpty } from '../../../../src/kube/collections';
import { INSTANCE_TYPE_LABEL, ZONE_LABEL } from '../../../../src/kube/labels';
import { amountOf } from '../../../../src/kube/quantity';
import { idOf, Manifest } from '../../case';
import { resource } from '../../families/builders';
import { isWorkload, KINDS, pathOf } from '../../observer/kinds';
import { LiveCluster } from '../../observer/live-cluster';
import { awaitsScheduler, isReady, isTerminating } from '../../observer/pods';
import { play } from '../../observer/scenario';
import { Growth, GrowthSetup, LaunchedNode } from '../case';

/** Only DaemonSets' pods tolerate it, so they start first, as they do on a node that is not ready yet. */
const STARTING = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };
/** With no Node at all, the scheduler never parks a pod. This one takes none, and is in no topology domain. */
const BYSTANDER = resource('Node', 'bystander', { spec: { taints: [{ key: 'bystander', effect: 'NoSchedule' }] } });
const MOST_FRUITLESS_BATCHES = 4;
/** Karpenter picks among equal domains by chance, and would try a Pending pod again every few seconds. */
const TRIES_AMONG_DOMAINS = 10;
const REASON_LENGTH = 240;

const choosesDomain = ({ spec }: Manifest) =>
  Boolean(spec.topologySpreadConstraints ?? spec.affinity?.podAffinity ?? spec.affinity?.podAntiAffinity);

/**
 * Empties the cluster, applies a setup, and lets Karpenter and the scheduler take turns until neither has more to do.
 * In an even `run` the nodes of a batch turn ready together, and in an odd one each is filled before the next.
 * In the third the workloads arrive one by one, in the opposite order. In the fourth each gets its nodes before the
 * next arrives. In both, a lost zone's pods are all gone before any is replaced.
 */
export async function observeGrowth(
  cluster: LiveCluster,
  karpenter: Karpenter,
  { objects, loseZone }: GrowthSetup,
  run: number,
): Promise<Growth> {
  await Promise.all([cluster.reset(), karpenter.replacePools(objects.filter(({ kind }) => kind === 'NodePool'))]);
  const setting = objects.filter((object) => KINDS.includes(object.kind) && !isWorkload(object));
  for (const object of [BYSTANDER, ...setting]) await create(cluster, object);
  await cluster.catchUp();
  const workloads = objects.filter(isWorkload);
  for (const object of run === 2 ? workloads.reverse() : workloads) {
    await create(cluster, object);
    if (run >= 2) await cluster.settle();
    if (run === 3) await grow(cluster, karpenter, run);
  }
  await cluster.settle();

  const grown = await grow(cluster, karpenter, run);
  if (!loseZone) return grown;
  if (run >= 2) await setUnschedulable(cluster, true);
  await play(cluster, { loseZone });
  if (run >= 2) await setUnschedulable(cluster, false);
  return { ...(await grow(cluster, karpenter, run, loseZone)), before: grown.nodes };
}

async function grow(cluster: LiveCluster, karpenter: Karpenter, run: number, lostZone?: string): Promise<Growth> {
  const running = () => nodesOf(cluster).flatMap(({ pods }) => pods).length;
  for (let fruitless = 0; fruitless < MOST_FRUITLESS_BATCHES;) {
    const pending = cluster.list('Pod').filter(awaitsScheduler);
    if (pending.length === 0) return { nodes: nodesOf(cluster) };
    let batch = await karpenter.provision(lostZone);
    const tries = pending.some(choosesDomain) ? TRIES_AMONG_DOMAINS : 1;
    for (let tried = 1; tried < tries && batch.nodes.length === 0; tried++) batch = await karpenter.provision(lostZone);
    if (batch.nodes.length === 0) {
      const reasons = pending.flatMap((pod) => {
        const reason = batch.reasons[pod.metadata.name];
        return reason ? [[cluster.lineageOf(pod).at(-1)!, reason.slice(0, REASON_LENGTH)]] : [];
      });
      return { nodes: nodesOf(cluster), reasons: unlessEmpty(Object.fromEntries(reasons)) };
    }
    const before = running();
    await register(cluster, batch.nodes, run % 2 === 1);
    fruitless = running() > before ? 0 : fruitless + 1;
  }
  return { nodes: nodesOf(cluster), runaway: true };
}

async function register(cluster: LiveCluster, nodes: Manifest[], oneByOne: boolean): Promise<void> {
  const starting = (node: Manifest) => ({
    ...node,
    spec: { ...node.spec, taints: [...(node.spec.taints ?? []), STARTING] },
  });
  const markReady = (node: Manifest) =>
    cluster.api.must('PATCH', pathOf(node), { spec: { taints: node.spec.taints ?? null } });
  await Promise.all(nodes.map((node) => create(cluster, starting(node))));
  if (cluster.list('DaemonSet').length > 0) await cluster.settle();
  for (const wave of oneByOne ? nodes.map((node) => [node]) : [nodes]) {
    await cluster.plane.programs.without('kube-scheduler', () => Promise.all(wave.map(markReady)));
    await cluster.settle();
  }
}

async function setUnschedulable(cluster: LiveCluster, unschedulable: boolean): Promise<void> {
  const patch = (node: Manifest) => cluster.api.must('PATCH', pathOf(node), { spec: { unschedulable } });
  await cluster.plane.programs.without('kube-scheduler', () => Promise.all(cluster.list('Node').map(patch)));
  await cluster.settle();
}

async function create(cluster: LiveCluster, object: Manifest): Promise<void> {
  const refusal = await cluster.create(object);
  if (refusal) throw new Error(`${idOf(object)} is refused: ${refusal}`);
}

function nodesOf(cluster: LiveCluster): LaunchedNode[] {
  const running = cluster.list('Pod').filter((pod) => isReady(pod) && !isTerminating(pod));
  const launched = cluster.list('Node').filter((node) => idOf(node) !== idOf(BYSTANDER));
  return launched.map(({ metadata: { name, labels }, status }) => ({
    pool: labels['karpenter.sh/nodepool'],
    zone: labels[ZONE_LABEL],
    machine: labels[INSTANCE_TYPE_LABEL],
    milliCpu: amountOf('cpu', status.allocatable.cpu),
    pods: running
      .filter(({ spec }) => spec.nodeName === name)
      .map((pod) => cluster.lineageOf(pod).at(-1)!)
      .filter((id) => !id.startsWith('DaemonSet/'))
      .sort(),
  }));
}
