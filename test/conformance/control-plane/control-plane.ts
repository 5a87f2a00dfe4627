import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Client } from './client';
import { freePort, Programs } from './programs';
import { Trace } from './trace';

const PATIENCE_MS = 120_000;
const CONTROLLERS = [
  'deployment',
  'replicaset',
  'replicationcontroller',
  'statefulset',
  'daemonset',
  'job',
  'disruption',
  'resourcequota',
  'persistentvolume-binder',
  'ephemeral-volume',
  'resourceclaim',
  'taint-eviction',
].map((name) => `${name}-controller`);

export interface ControlPlaneOptions {
  /** The folder that holds the programs; see `installBinaries`. */
  readonly binaries: string;
  readonly admissionPlugins?: readonly string[];
  /** Profiles of a KubeSchedulerConfiguration, to run beside the default one. */
  readonly schedulerProfiles?: readonly object[];
  readonly featureGates?: Readonly<Record<string, boolean>>;
  readonly extraControllers?: readonly string[];
  /**
   * Leave the scheduler as it ships, for timing it: it samples the nodes of a large cluster, and `trace` gets no
   * attempts.
   */
  readonly stockScheduler?: boolean;
}

/** A real etcd, API server, controller manager and scheduler on loopback, with no kubelets. */
export class ControlPlane {
  public static async start(options: ControlPlaneOptions): Promise<ControlPlane> {
    if (process.platform !== 'linux') {
      throw new Error('a live control plane needs Linux, whose /proc tells when it is idle');
    }
    const plane = new ControlPlane(options);
    try {
      plane.kubeconfig = await plane.startApiServer();
      plane.startControllers(plane.kubeconfig);
      await plane.startScheduler(plane.kubeconfig);
    } catch (error) {
      plane.stop();
      throw error;
    }
    return plane;
  }

  public readonly trace = new Trace();
  public api!: Client;
  /** The path of an administrator's kubeconfig. */
  public kubeconfig!: string;
  public readonly programs: Programs;
  /** The path of a certificate for 127.0.0.1. Its key is `apiserver.key` beside it. */
  public readonly certificate: string;
  private scheduler!: Client;

  private constructor(private readonly options: ControlPlaneOptions) {
    this.programs = new Programs(options.binaries);
    this.certificate = join(this.programs.folder, 'apiserver.crt');
  }

  /** Whether no program has anything to do, and this process has read all that they sent. A timer may yet wake one. */
  public async isIdle(): Promise<boolean> {
    const mark = this.programs.sleepMark();
    if (mark === undefined) return false;
    // Only between two turns is the event loop sure to have polled its sockets.
    await setImmediate();
    await setImmediate();
    return mark === this.programs.sleepMark();
  }

  /** Polls until `obstacle` names none. */
  public async waitOut(obstacle: () => Promise<string | undefined>, pollMs = 8): Promise<void> {
    const start = Date.now();
    for (let found = await obstacle(); found !== undefined; found = await obstacle()) {
      this.programs.assertRunning();
      const waited = Date.now() - start;
      if (waited > PATIENCE_MS) throw new Error(`gave up after ${PATIENCE_MS / 1000} s: ${found}`);
      // On a busy machine, polling takes the CPU from what it waits for.
      await setTimeout(pollMs + Math.min(waited / 4, 200));
    }
  }

  /**
   * The scheduler's samples whose names start with `prefix`, by name and labels, such as
   * `scheduler_pending_pods{queue="active"}`.
   */
  public async schedulerMetrics(prefix: string): Promise<Map<string, number>> {
    const lines: string[] = (await this.scheduler.must('GET', '/metrics')).split('\n');
    return new Map(
      lines
        .filter((line) => line.startsWith(prefix))
        .map((line) => {
          const space = line.lastIndexOf(' ');
          return [line.slice(0, space), Number(line.slice(space + 1))];
        }),
    );
  }

  public stop(): void {
    this.api?.close();
    this.scheduler?.close();
    this.programs.stop();
  }

  private get gateFlag(): Record<string, string> {
    const settings = Object.entries(this.options.featureGates ?? {}).map(([name, isOn]) => `${name}=${isOn}`);
    return settings.length > 0 ? { 'feature-gates': settings.join() } : {};
  }

  private async startApiServer(): Promise<string> {
    const { programs } = this;
    const [etcd, peer, port] = [
      `http://127.0.0.1:${await freePort()}`,
      `http://127.0.0.1:${await freePort()}`,
      await freePort(),
    ];
    programs.start('etcd', {
      'data-dir': join(programs.folder, 'etcd'),
      'unsafe-no-fsync': true,
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peer,
      'initial-advertise-peer-urls': peer,
      'initial-cluster': `default=${peer}`,
    });
    const token = randomUUID();
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const signingKey = programs.write('signing.key', privateKey.export({ type: 'sec1', format: 'pem' }).toString());
    programs.start('kube-apiserver', {
      ...this.gateFlag,
      ...(this.options.featureGates?.GenericWorkload && { 'runtime-config': 'scheduling.k8s.io/v1beta1=true' }),
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': port,
      'cert-dir': programs.folder,
      'endpoint-reconciler-type': 'none',
      'service-account-issuer': 'https://localhost',
      'service-account-key-file': signingKey,
      'service-account-signing-key-file': signingKey,
      'token-auth-file': programs.write('tokens.csv', `${token},admin,1,system:masters\n`),
      'anonymous-auth': false,
      'allow-privileged': true,
      'enable-priority-and-fairness': false,
      'enable-admission-plugins': (this.options.admissionPlugins ?? []).join(),
      // Each of these waits for a controller or a kubelet that does not run here.
      'disable-admission-plugins': 'ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection',
    });
    this.api = await this.connect(port, ['/readyz', '/api/v1/namespaces/default'], token);
    return programs.write('kubeconfig', {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'local',
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin' } }],
      clusters: [
        { name: 'local', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': this.certificate } },
      ],
      users: [{ name: 'admin', user: { token } }],
    });
  }

  private startControllers(kubeconfig: string): void {
    this.programs.start(
      'kube-controller-manager',
      {
        ...this.gateFlag,
        kubeconfig,
        controllers: [...CONTROLLERS, ...(this.options.extraControllers ?? [])].join(),
        'leader-elect': false,
        'secure-port': 0,
        'kube-api-qps': 5000,
        'kube-api-burst': 10000,
        'pvclaimbinder-sync-period': '200ms',
        vmodule: Trace.CONTROLLER_VERBOSITY,
      },
      (line) => this.trace.read(line),
    );
  }

  private async startScheduler(kubeconfig: string): Promise<void> {
    const { stockScheduler, schedulerProfiles = [] } = this.options;
    const port = await freePort();
    const config = this.programs.write('scheduler.json', {
      apiVersion: 'kubescheduler.config.k8s.io/v1',
      kind: 'KubeSchedulerConfiguration',
      clientConnection: { kubeconfig, qps: 5000, burst: 10000 },
      leaderElection: { leaderElect: false },
      podMaxBackoffSeconds: 1,
      profiles: [{ schedulerName: 'default-scheduler' }, ...schedulerProfiles],
      ...(!stockScheduler && { percentageOfNodesToScore: 100 }),
    });
    this.programs.start(
      'kube-scheduler',
      {
        ...this.gateFlag,
        config,
        'bind-address': '127.0.0.1',
        'secure-port': port,
        'tls-cert-file': this.certificate,
        'tls-private-key-file': join(this.programs.folder, 'apiserver.key'),
        'authorization-always-allow-paths': '/metrics',
        ...(!stockScheduler && { vmodule: Trace.SCHEDULER_VERBOSITY }),
      },
      (line) => this.trace.read(line),
    );
    this.scheduler = await this.connect(port, ['/metrics']);
  }

  private async connect(port: number, readyPaths: string[], token?: string): Promise<Client> {
    let client: Client | undefined;
    await this.waitOut(async () => {
      try {
        client?.close();
        client = new Client(port, readFileSync(this.certificate, 'utf8'), token);
        for (const path of readyPaths) await client.must('GET', path);
        return undefined;
      } catch (error) {
        return (error as Error).message;
      }
    }, 200);
    return client!;
  }
}
