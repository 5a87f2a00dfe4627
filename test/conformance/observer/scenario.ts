import { pathOf } from './kinds';
import { LiveCluster } from './live-cluster';
import { podKey } from './pods';
import { replacePool } from './replacement';
import { forceDelete, OVERTAKEN, setReady, tryToEvict } from './stand-ins';
import { NodeChange, NodeCondition, Scenario } from '../../../src/api/options';
import { ZONE_LABEL } from '../../../src/kube/labels';
import { parseTaint } from '../../../src/kube/parse-taint';
import { NodeTaint } from '../../../src/kube/types';
import { describeEviction, idOf, Manifest, Replaced } from '../case';

export interface Aftermath {
  /** By workload id, where taints alone evict. */
  readonly evictions?: Map<string, string[]>;
  readonly drainCompletes?: boolean;
  readonly replacement?: Replaced;
}

const isDown = ({ condition }: NodeChange) =>
  condition === NodeCondition.UNREACHABLE || condition === NodeCondition.NOT_READY;

/**
 * Lets a scenario befall a settled cluster, standing in for the node lifecycle controller, the pod collector, the clock
 * and kubectl.
 */
export async function play(
  cluster: LiveCluster,
  { loseZone, loseNode, drain, changes = [], replacePool: pool, surge = 1 }: Scenario,
): Promise<Aftermath> {
  if (pool !== undefined) {
    const replacement = await replacePool(cluster, pool, surge);
    return { replacement, drainCompletes: replacement.blockedBy.length === 0 };
  }
  if (changes.some((change) => change.pool)) throw new Error('a control plane knows no pools: name nodes or zones');
  const all: NodeChange[] = [...changes];
  if (loseZone) all.push({ zone: loseZone, condition: NodeCondition.UNREACHABLE });
  if (loseNode) all.push({ node: loseNode, condition: NodeCondition.UNREACHABLE });
  if (drain) all.push({ node: drain, cordon: true });

  const pods = cluster.list('Pod').filter((pod) => pod.spec.nodeName);
  const owners = new Map(pods.map((pod) => [pod, cluster.lineageOf(pod).at(-1)!]));
  await changeNodes(cluster, all);

  const timers = new Map(cluster.plane.trace.evictionTimers);
  // The DaemonSet controller may delete its pod before the taint eviction controller sees it.
  for (const pod of pods) if (!cluster.get(idOf(pod))) timers.set(podKey(pod), 0);
  const evictions = new Map([...owners.values()].map((owner): [string, string[]] => [owner, []]));
  for (const seconds of [...new Set(timers.values())].sort((a, b) => a - b)) {
    for (const pod of pods.filter((candidate) => timers.get(podKey(candidate)) === seconds)) {
      const owner = owners.get(pod)!;
      evictions.set(owner, [...evictions.get(owner)!, describeEviction(pod.spec.nodeName, seconds)].sort());
      if (seconds > 0) {
        await cluster.api.must('DELETE', pathOf(pod), { preconditions: { uid: pod.metadata.uid } }, OVERTAKEN);
      }
    }
    await cluster.settle();
  }
  if (!drain) return changes.some((change) => change.remove) ? {} : { evictions };
  const toEvict = pods.filter((pod) => pod.spec.nodeName === drain && !owners.get(pod)!.startsWith('DaemonSet/'));
  return { drainCompletes: await evictAll(cluster, toEvict) };
}

async function changeNodes(cluster: LiveCluster, changes: NodeChange[]): Promise<void> {
  const { api } = cluster;
  const touched = cluster.list('Node').flatMap((node) => {
    const { name, labels = {} } = node.metadata;
    const own = changes.filter(
      (change) => (!change.node || change.node === name) && (!change.zone || change.zone === labels[ZONE_LABEL]),
    );
    return own.length > 0 ? [{ node, own, pods: cluster.list('Pod').filter((pod) => pod.spec.nodeName === name) }] : [];
  });

  // The changes happen together, so no evicted pod may be replaced on a node that is yet to change. The scheduler is
  // told first.
  for (const { node, own } of touched) {
    const fenced = taintsAfter(node, own).map((taint) =>
      taint.effect === 'NoExecute' ? { ...taint, effect: 'NoSchedule' } : taint,
    );
    const distinct = new Map(fenced.map((taint) => [`${taint.key}:${taint.effect}`, taint]));
    const unschedulable = node.spec.unschedulable || own.some((change) => change.cordon);
    if (own.some(isDown)) cluster.deadNodes.add(node.metadata.name);
    if (own.some((change) => change.remove)) await api.must('DELETE', pathOf(node));
    else await api.must('PATCH', pathOf(node), { spec: { unschedulable, taints: [...distinct.values()] } });
  }
  await cluster.catchUp();
  for (const { node, own, pods } of touched) {
    if (own.some((change) => change.remove)) {
      await Promise.all(pods.map((pod) => forceDelete(api, pod)));
    } else {
      if (own.some(isDown)) await Promise.all(pods.map((pod) => setReady(api, pod, false)));
      await api.must('PATCH', pathOf(node), { spec: { taints: taintsAfter(node, own) } });
    }
  }
  await cluster.catchUp();
  await Promise.all(touched.flatMap(({ pods }) => pods).map((pod) => reviewTaints(cluster, pod)));
  await cluster.settle();
}

/**
 * In 1.29 the taint eviction controller finds a node's pods through an index of the node lifecycle controller, which
 * does not run here. It also looks at a pod whose tolerations change, so add one that matches nothing.
 */
async function reviewTaints({ api }: LiveCluster, pod: Manifest): Promise<void> {
  const tolerations = [...pod.spec.tolerations, { key: 'no-such-taint', operator: 'Exists' }];
  await api.must('PATCH', pathOf(pod), { metadata: { uid: pod.metadata.uid }, spec: { tolerations } }, [
    ...OVERTAKEN,
    422,
  ]);
}

function taintsAfter(node: Manifest, changes: NodeChange[]): NodeTaint[] {
  let taints: NodeTaint[] = node.spec.taints ?? [];
  const remove = (text: string) =>
    (taints = taints.filter(({ key, effect }) => text !== key && text !== `${key}:${effect}`));
  const add = (text: string) => {
    const taint = parseTaint(text);
    taints = [...remove(`${taint.key}:${taint.effect}`), taint];
  };
  for (const change of changes) {
    if (change.removeTaint) remove(change.removeTaint);
    if (change.addTaint) add(change.addTaint);
    if (change.cordon) add('node.kubernetes.io/unschedulable:NoSchedule');
    if (change.condition) add(`node.kubernetes.io/${change.condition}:NoSchedule`);
    if (isDown(change)) add(`node.kubernetes.io/${change.condition}:NoExecute`);
  }
  return taints;
}

/** Retries, as kubectl does, for as long as a round gets any pod out. */
async function evictAll(cluster: LiveCluster, pods: Manifest[]): Promise<boolean> {
  const refused = [];
  for (const pod of pods) if (!(await tryToEvict(cluster.api, pod))) refused.push(pod);
  await cluster.settle();
  return refused.length === 0 || (refused.length < pods.length && evictAll(cluster, refused));
}
