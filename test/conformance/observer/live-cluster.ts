import { setTimeout } from 'node:timers/promises';
import { collectionPath, CONTROLLER_KINDS, KINDS, pathOf } from './kinds';
import { awaitsScheduler, isReady, isTerminating, lacksClaims } from './pods';
import { actAsKubelet, actAsProvisioner, forceDelete, OVERTAKEN, selectedNodeOf } from './stand-ins';
import { idOf, Manifest, namespaceOf } from '../case';
import { Client } from '../control-plane/client';
import { ControlPlane, ControlPlaneOptions } from '../control-plane/control-plane';

/** Controllers sleep 5 to 10 ms before they retry a write that met a conflict. */
const RETRY_MS = 25;
const METRICS_POLL_MS = 150;
/** The pods of a group are not always counted as parked, so they are watched for longer than the longest backoff. */
const GROUP_QUIET_MS = 2200;

const REPORT_GENERATION = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'PodDisruptionBudget',
];

const claimIdOf = ({ spec: { claimRef } }: Manifest) =>
  `PersistentVolumeClaim/${claimRef?.namespace}/${claimRef?.name}`;

const isBuiltIn = ({ kind, metadata }: Manifest) =>
  kind === 'Namespace' || (kind === 'PriorityClass' && metadata.name.startsWith('system-'));

/**
 * A control plane with stand-ins for its kubelets and disk provisioner, and a mirror of its objects that watches keep
 * current.
 */
export class LiveCluster {
  public static async start(options: ControlPlaneOptions): Promise<LiveCluster> {
    const cluster = new LiveCluster(await ControlPlane.start(options));
    try {
      await cluster.followServedKinds();
      await cluster.warmUp();
    } catch (error) {
      cluster.stop();
      throw error;
    }
    return cluster;
  }

  /** Nodes whose kubelets do not answer. */
  public readonly deadNodes = new Set<string>();
  public readonly api: Client;
  private readonly mirror = new Map<string, Manifest>();
  /** The ids of Pods that were given a phase of their own, which the kubelet must not overwrite. */
  private readonly scripted = new Set<string>();
  /** The uids of the Pods that are gone. */
  private readonly deletedPods = new Set<string>();
  private deletedClaims = 0;
  private lastChange = 0;
  private podChanges = 0;
  private reactions = 0;
  private failure?: Error;

  private constructor(public readonly plane: ControlPlane) {
    this.api = plane.api;
  }

  /** The objects of these kinds, as the API server has them. */
  public list(...kinds: string[]): Manifest[] {
    return [...this.mirror.values()].filter((object) => kinds.includes(object.kind));
  }

  public get(id: string): Manifest | undefined {
    return this.mirror.get(id);
  }

  /** The pods that a workload owns, through however many controllers. */
  public podsOf(id: string): Manifest[] {
    return this.list('Pod').filter((pod) => this.lineageOf(pod).includes(id));
  }

  /** The ids of an object and of its owners, the topmost last. */
  public lineageOf(object: Manifest): string[] {
    const reference = object.metadata.ownerReferences?.[0];
    const owner = reference && this.get(`${reference.kind}/${namespaceOf(object)}/${reference.name}`);
    return [idOf(object), ...(owner ? this.lineageOf(owner) : [])];
  }

  /** Creates an object as kubectl does, and its Namespace if need be. Returns the API server's reason if it refuses. */
  public async create(object: Manifest): Promise<string | undefined> {
    const namespace = object.kind === 'Namespace' ? object.metadata.name : namespaceOf(object);
    if (!this.get(`Namespace/default/${namespace}`)) {
      await this.api.must('POST', collectionPath('Namespace'), { metadata: { name: namespace } }, [409]);
    }
    const phase = object.kind === 'Pod' && object.status?.phase;
    if (phase && phase !== 'Running' && phase !== 'Pending') this.scripted.add(idOf(object));
    const [method, path] =
      object.kind === 'Namespace' ? ['PUT', pathOf(object)] : ['POST', collectionPath(object.kind, namespace)];
    const { ok, status, body } = await this.api.call(method, `${path}?fieldValidation=Strict`, object);
    if (status >= 500) throw new Error(`${idOf(object)}: ${body.message}`);
    if (ok && this.scripted.has(idOf(object))) {
      await this.api.must('PATCH', `${pathOf(object)}/status`, { status: { phase } });
    }
    return ok ? undefined : body.message;
  }

  /** Waits until every program has seen, and acted on, all that has been written. */
  public async catchUp(): Promise<void> {
    await this.plane.waitOut(() => this.activity());
  }

  /** Waits until nothing more will happen without a new cause. */
  public async settle(): Promise<void> {
    let seen;
    do {
      await this.plane.waitOut(() => this.unfinishedWork());
      if (seen === this.podChanges) return;
      seen = this.podChanges;
    } while (await this.retryRefusedPods());
  }

  /** Deletes everything. No garbage collector runs, and Namespaces only lose their labels and annotations. */
  public async reset(): Promise<void> {
    this.deadNodes.clear();
    this.scripted.clear();
    const labelled = this.list('Namespace').filter(
      ({ metadata }) => Object.keys(metadata.labels).length > 1 || metadata.annotations,
    );
    await Promise.all(
      labelled.map((namespace) =>
        this.api.must('PATCH', pathOf(namespace), { metadata: { labels: null, annotations: null } }),
      ),
    );
    const leftovers = () => this.list(...KINDS).filter((object) => !isBuiltIn(object));
    await this.plane.waitOut(async () => {
      // Controllers go first, lest they replace what is deleted.
      const controllers = this.list(...CONTROLLER_KINDS);
      await Promise.all((controllers.length > 0 ? controllers : leftovers()).map((object) => this.destroy(object)));
      await this.catchUp();
      return leftovers().map((object) => `${idOf(object)} is not deleted`)[0];
    }, 0);
    this.plane.trace.clear();
  }

  public stop(): void {
    this.plane.stop();
  }

  /** An older release lacks some. */
  private async followServedKinds(): Promise<void> {
    for (const kind of KINDS) {
      const { status } = await this.api.call('GET', collectionPath(kind));
      if (status !== 404) this.follow(kind, '0');
    }
  }

  /** Until the watch is open the mirror may be stale, so that counts as activity. */
  private follow(kind: string, version: string): void {
    this.react(
      this.api.watch(collectionPath(kind), version, {
        onEvent: (type, object) => this.onEvent(type, object),
        onDropped: (reached) => this.follow(kind, reached),
        onError: (error) => (this.failure ??= error),
      }),
    );
  }

  private onEvent(type: string, object: Manifest): void {
    const id = idOf(object);
    this.lastChange = Date.now();
    if (object.kind === 'Pod') this.podChanges++;
    if (type === 'DELETED') {
      this.mirror.delete(id);
      if (object.kind === 'ResourceClaim') this.deletedClaims++;
      if (object.kind === 'Pod') this.collectClaims(this.list('ResourceClaim'), object);
      return;
    }
    this.mirror.set(id, object);
    if (object.kind === 'ResourceClaim') this.collectClaims([object]);
    const hasKubelet = object.kind === 'Pod' && object.spec.nodeName && !this.deadNodes.has(object.spec.nodeName);
    if (hasKubelet && !this.scripted.has(id)) this.react(actAsKubelet(this.api, object));
    const selected = object.kind === 'PersistentVolumeClaim' && this.get(`Node/default/${selectedNodeOf(object)}`);
    if (selected) this.react(actAsProvisioner(this.api, object, selected));
  }

  /** As the garbage collector would, deletes the claims that were made for pods that are gone. */
  private collectClaims(claims: Manifest[], deletedPod?: Manifest): void {
    if (deletedPod) this.deletedPods.add(deletedPod.metadata.uid);
    for (const claim of claims) {
      const isOrphan = this.deletedPods.has(claim.metadata.ownerReferences?.[0].uid);
      if (isOrphan && !isTerminating(claim)) this.react(forceDelete(this.api, claim));
    }
  }

  private react(reaction: Promise<void>): void {
    this.reactions++;
    reaction.then(
      () => this.reactions--,
      (error) => (this.failure ??= error),
    );
  }

  private async destroy(object: Manifest): Promise<void> {
    if (object.metadata.finalizers) {
      await this.api.must('PATCH', pathOf(object), { metadata: { finalizers: null } }, OVERTAKEN);
    }
    if (object.kind === 'Pod') await forceDelete(this.api, object);
    else await this.api.must('DELETE', pathOf(object), { propagationPolicy: 'Background' }, OVERTAKEN);
  }

  private async activity(): Promise<string | undefined> {
    if (this.failure) throw this.failure;
    return this.reactions === 0 && (await this.plane.isIdle()) && this.reactions === 0
      ? undefined
      : 'the control plane is busy';
  }

  /** Idleness does not show work that waits on a timer; the controllers' statuses and the scheduler's queues do. */
  private async unfinishedWork(): Promise<string | undefined> {
    const { lastChange } = this;
    if (Date.now() - lastChange < RETRY_MS) return 'objects keep changing';
    const found = (await this.activity()) ?? this.laggingStatus() ?? (await this.queuedPods());
    return found ?? (this.lastChange === lastChange ? undefined : 'objects keep changing');
  }

  private laggingStatus(): string | undefined {
    const lagging = this.list(...KINDS).find((object) => {
      const { kind, metadata, status } = object;
      if (kind === 'ResourceQuota') return !status.hard;
      if (kind === 'PersistentVolume') return this.get(claimIdOf(object))?.status.phase === 'Pending';
      if (!REPORT_GENERATION.includes(kind)) return false;
      if (status.observedGeneration !== metadata.generation) return true;
      if (kind === 'DaemonSet' || kind === 'PodDisruptionBudget') return false;
      const counted = this.podsOf(idOf(object)).filter((pod) => kind === 'StatefulSet' || !isTerminating(pod));
      return (status.readyReplicas ?? 0) !== counted.filter(isReady).length;
    });
    return lagging && `the status of ${idOf(lagging)} lags`;
  }

  /**
   * A pod with no node is either parked until the cluster changes, or on its way: queued, backing off or binding its
   * volumes.
   */
  private async queuedPods(): Promise<string | undefined> {
    const unbound = this.list('Pod').filter(awaitsScheduler);
    if (unbound.length === 0) return undefined;
    if (unbound.some((pod) => pod.spec.schedulingGroup)) {
      return Date.now() - this.lastChange > GROUP_QUIET_MS ? this.activity() : 'a pod group may be tried again';
    }
    if (unbound.some((pod) => !pod.status.conditions && !lacksClaims(pod))) return 'a pod has not been tried';
    const queues = await this.plane.schedulerMetrics('scheduler_pending_pods');
    const parked = ['unschedulable', 'gated'].reduce(
      (sum, queue) => sum + (queues.get(`scheduler_pending_pods{queue="${queue}"}`) ?? 0),
      0,
    );
    if (parked === unbound.length) return this.activity();
    await setTimeout(METRICS_POLL_MS);
    return `${unbound.length} pods have no node, and ${parked} are parked`;
  }

  /** A controller that a quota refused backs off for ever longer. Touching it makes it try again now. */
  private async retryRefusedPods(): Promise<boolean> {
    if (this.list('ResourceQuota').length === 0) return false;
    const touch = { metadata: { annotations: { touched: `${this.podChanges}` } } };
    await Promise.all(
      this.list('ReplicaSet', 'StatefulSet', 'DaemonSet').map((object) =>
        this.api.must('PATCH', pathOf(object), touch),
      ),
    );
    const freed = { metadata: { annotations: { touched: `${this.deletedClaims}` } } };
    await Promise.all(
      this.list('Pod')
        .filter(lacksClaims)
        .map((pod) => this.api.must('PATCH', pathOf(pod), freed, OVERTAKEN)),
    );
    return true;
  }

  /** The controllers start one by one, and say so nowhere: give work to them, and to the scheduler. */
  private async warmUp(): Promise<void> {
    const metadata = { name: 'warm-up', labels: { app: 'warm-up' } };
    const spec = {
      selector: { matchLabels: metadata.labels },
      template: { metadata, spec: { containers: [{ name: 'main', image: 'app' }] } },
    };
    await this.create({ apiVersion: 'v1', kind: 'Node', metadata });
    await this.create({ apiVersion: 'v1', kind: 'ResourceQuota', metadata, spec: { hard: { pods: 10 } } });
    await this.plane.waitOut(
      async () => (this.list('ResourceQuota')[0]?.status.hard ? undefined : 'the quota controller has not started'),
      100,
    );
    await this.create({
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata,
      spec: { selector: spec.selector, minAvailable: 1 },
    });
    for (const kind of ['Deployment', 'StatefulSet', 'DaemonSet']) {
      await this.create({ apiVersion: 'apps/v1', kind, metadata, spec });
    }
    const job = { template: { spec: { ...spec.template.spec, restartPolicy: 'Never' } } };
    await this.create({ apiVersion: 'batch/v1', kind: 'Job', metadata, spec: job });
    await this.plane.waitOut(
      async () => (this.list('Job')[0]?.status.startTime ? undefined : 'the job controller has not started'),
      100,
    );
    await this.settle();
    await this.reset();
  }
}
