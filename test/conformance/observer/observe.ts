import { isBoundPod, isWorkload, KINDS, pathOf } from './kinds';
import { LiveCluster } from './live-cluster';
import { isReady, isTerminating, pendingMessage, podKey } from './pods';
import { play } from './scenario';
import { idOf, isJob, Manifest, Observation, Outcome, Setup } from '../case';
import { Random } from '../random';

/** Bound Pods run already, so they precede what could refuse them. Volumes precede the claims that may bind them. */
const STAGES = [
  ['Namespace'],
  ['Node', 'PriorityClass', 'RuntimeClass', 'StorageClass', 'CSIDriver', 'CSINode', 'PersistentVolume'],
  ['PersistentVolumeClaim', 'DeviceClass', 'ResourceSlice', 'ResourceClaim', 'ResourceClaimTemplate'],
  ['Pod'],
  ['LimitRange', 'ResourceQuota', 'PodDisruptionBudget', 'PodGroup'],
];

/**
 * Empties the cluster, applies a setup and reports what became of each workload. The objects stay until the next call.
 * Kinds outside `KINDS` are skipped. Each `run` after the first has the workloads arrive in another order.
 */
export async function observe(cluster: LiveCluster, { objects, scenario, roll }: Setup, run = 0): Promise<Observation> {
  await cluster.reset();
  await applySetting(
    cluster,
    objects.filter((object) => KINDS.includes(object.kind) && !isWorkload(object)),
  );
  const workloads = objects.filter(isWorkload);
  const refusals = new Map<string, string | undefined>();
  for (const wave of arrivals(workloads, run)) {
    for (const workload of wave) refusals.set(idOf(workload), await submit(cluster, workload));
    await cluster.settle();
  }

  const outcomes = () =>
    Object.fromEntries(workloads.map(idOf).map((id) => [id, outcomeOf(cluster, id, refusals.get(id))]));
  const atRest = outcomes();
  if (scenario) {
    const { evictions, drainCompletes, replacement } = await play(cluster, scenario);
    const after = outcomes();
    for (const [id, outcome] of Object.entries(after)) {
      Object.assign(outcome, { startNodes: atRest[id].nodes, evictions: evictions?.get(id) });
    }
    return { workloads: after, drainCompletes, replacement };
  }

  const scheduled = workloads.filter(({ kind }) => kind !== 'DaemonSet').map(idOf);
  if (scheduled.length === 1) Object.assign(atRest[scheduled[0]], schedulersView(cluster, scheduled[0]));
  const preempted = objects
    .filter(isBoundPod)
    .map(idOf)
    .filter((id) => !cluster.get(id));
  if (roll && !atRest[roll].rejected && atRest[roll].nodes.length === atRest[roll].replicas) {
    atRest[roll].rollout = await update(cluster, roll);
  }
  return { workloads: atRest, preempted: preempted.length > 0 ? preempted : undefined };
}

async function applySetting(cluster: LiveCluster, objects: Manifest[]): Promise<void> {
  for (const kinds of STAGES) {
    const stage = objects.filter(({ kind }) => kinds.includes(kind));
    for (const object of stage) {
      const refusal = await cluster.create(object);
      if (refusal) throw new Error(`${idOf(object)} is refused: ${refusal}`);
    }
    if (stage.length > 0) {
      await (stage.some(({ kind }) => kind === 'ResourceQuota') ? cluster.settle() : cluster.catchUp());
    }
  }
}

/** DaemonSets come first and Jobs last. The others come together in the first run, and one by one in the later ones. */
function arrivals(workloads: Manifest[], run: number): Manifest[][] {
  const daemonSets = workloads.filter(({ kind }) => kind === 'DaemonSet');
  const jobs = workloads.filter((workload) => isJob(idOf(workload)));
  const others = workloads.filter((workload) => !daemonSets.includes(workload) && !jobs.includes(workload));
  const inTurn = (group: Manifest[]) => {
    if (run === 0) return [group];
    const shuffled = new Random(`order-${Math.ceil(run / 2)}`).shuffle(group);
    return (run % 2 ? shuffled : shuffled.reverse()).map((workload) => [workload]);
  };
  return [daemonSets, others, jobs].flatMap(inTurn).filter((wave) => wave.length > 0);
}

/** A CronJob is fired at once, as by `kubectl create job --from`. */
async function submit(cluster: LiveCluster, workload: Manifest): Promise<string | undefined> {
  const refusal = await cluster.create(workload);
  if (refusal || workload.kind !== 'CronJob') return refusal;
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, uid },
    spec,
  } = await cluster.api.must('GET', pathOf(workload));
  const metadata = { name: `${name}-now`, namespace, ownerReferences: [{ apiVersion, kind, name, uid }] };
  await cluster.create({ apiVersion, kind: 'Job', metadata, spec: spec.jobTemplate.spec });
  return undefined;
}

function outcomeOf(cluster: LiveCluster, id: string, rejected?: string): Outcome {
  if (rejected) return { rejected, replicas: 0, nodes: [] };
  const nodes = cluster
    .podsOf(id)
    .filter((pod) => isReady(pod) && !isTerminating(pod))
    .map((pod) => pod.spec.nodeName)
    .sort();
  return { replicas: podsWanted(cluster.get(id)), nodes };
}

function podsWanted(live?: Manifest): number {
  if (!live || live.kind === 'Pod') return 1;
  if (live.kind === 'DaemonSet') return live.status.desiredNumberScheduled;
  const { replicas, parallelism = 1, completions = Infinity } = live.spec.jobTemplate?.spec ?? live.spec;
  return replicas ?? Math.min(parallelism, completions);
}

function schedulersView(cluster: LiveCluster, id: string): Partial<Outcome> {
  const pods = cluster.podsOf(id);
  const { attempts } = cluster.plane.trace;
  const lastAttemptOf = (pod: Manifest) => attempts.map((attempt) => attempt.pod).lastIndexOf(podKey(pod));
  if (pods.every((pod) => lastAttemptOf(pod) < 0)) return {};

  const messages = new Set(pods.flatMap((pod) => pendingMessage(pod) ?? []));
  const schedulerMessage = messages.size === 1 ? [...messages][0] : undefined;
  // A StatefulSet's pods differ in their labels, so no other can stand for its first.
  const alike = id.startsWith('StatefulSet/')
    ? pods.filter((pod) => podKey(pod).endsWith(`-${cluster.get(id)!.spec.ordinals?.start ?? 0}`))
    : pods;
  const [first] = alike.filter((pod) => pod.spec.nodeName).sort((a, b) => lastAttemptOf(a) - lastAttemptOf(b));
  if (!first) return { feasibleNodes: [], schedulerMessage };

  const { scores } = attempts[lastAttemptOf(first)];
  const feasibleNodes = scores.size > 0 ? [...scores.keys()].sort() : [first.spec.nodeName];
  const best = feasibleNodes.filter((node) => scores.get(node) === scores.get(first.spec.nodeName));
  return { feasibleNodes, bestNodes: pods.length === 1 && scores.size > 0 ? best : undefined, schedulerMessage };
}

/** Changes the template as `kubectl rollout restart` does. */
async function update(cluster: LiveCluster, id: string): Promise<Outcome['rollout']> {
  await cluster.api.must('PATCH', pathOf(cluster.get(id)!), {
    spec: { template: { metadata: { annotations: { restarted: 'yes' } } } },
  });
  await cluster.settle();
  const pods = cluster.podsOf(id);
  const replaced =
    pods.length === podsWanted(cluster.get(id)) &&
    pods.every((pod) => isReady(pod) && pod.metadata.annotations?.restarted);
  return replaced ? 'completes' : 'stalls';
}
