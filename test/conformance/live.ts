import { judge } from './agreement';
import { Case, Observation, Recording } from './case';
import { LiveCluster } from './observer/live-cluster';
import { observe } from './observer/observe';

const MAX_RUNS = 10;
/** A control plane takes about as long to start as this many cases take to run. */
const CASES_PER_PLANE = 20;

export interface LiveOptions {
  readonly binaries: string;
  readonly version: string;
  readonly planes: number;
  /** The runs that every case gets, whatever the engine says of it. */
  readonly runs: number;
  readonly onRecorded: (recording: Recording) => void;
  /** The harness could not observe the case. */
  readonly onFailed: (name: string, error: Error) => void;
}

/** What is fixed when a control plane starts. Logging every score is slow, and a verdict does not need it. */
const settingsOf = ({ admissionPlugins = [], featureGates = {}, verdictOnly = false }: Case) => ({
  admissionPlugins,
  featureGates,
  stockScheduler: verdictOnly,
});

/** No two cases give a profile the same name, so one scheduler runs those of all cases. */
const profilesOf = ({ objects }: Case): object[] =>
  objects.flatMap(({ kind, profiles }) => (kind === 'KubeSchedulerConfiguration' ? profiles : []));

/** Runs the cases on several control planes at once. Cases that need other settings get their own. */
export async function recordAll(cases: readonly Case[], options: LiveOptions): Promise<void> {
  const keyOf = (subject: Case) => JSON.stringify(settingsOf(subject));
  for (const key of new Set(cases.map(keyOf))) {
    const queue = cases.filter((candidate) => keyOf(candidate) === key);
    const planes = Math.min(options.planes, Math.ceil(queue.length / CASES_PER_PLANE));
    const profiles = queue.flatMap(profilesOf);
    await Promise.all(Array.from({ length: planes }, () => work(queue, profiles, options)));
  }
}

async function work(queue: Case[], schedulerProfiles: readonly object[], options: LiveOptions): Promise<void> {
  let cluster: LiveCluster | undefined;
  for (let next = queue.shift(); next; next = queue.shift()) {
    cluster ??= await LiveCluster.start({ binaries: options.binaries, schedulerProfiles, ...settingsOf(next) });
    try {
      options.onRecorded(await record(cluster, next, options));
    } catch (error) {
      options.onFailed(next.name, error as Error);
      cluster.stop();
      cluster = undefined;
    }
  }
  cluster?.stop();
}

async function record(cluster: LiveCluster, subject: Case, { version, runs }: LiveOptions): Promise<Recording> {
  const distinct = new Set<string>();
  const recording = () => ({
    ...subject,
    version,
    observations: [...distinct].map((text): Observation => JSON.parse(text)),
  });
  for (let run = 0; run < runs || (run < MAX_RUNS && judge(recording()).worthRepeating); run++) {
    distinct.add(JSON.stringify(await observe(cluster, subject, run)));
  }
  return recording();
}
