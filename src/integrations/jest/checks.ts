import { renderingsOf } from './renderings';
import { CheckOptions } from '../../api/options';
import { PlacementReport, WorkloadReport } from '../../api/report';
import { Cluster } from '../../constructs/cluster';
import { Rendering } from '../../constructs/rendering/render-pass';
import { withExplainer } from '../../engine/explain';
import { CheckHooks, runCheck } from '../../engine/run';
import { memo } from '../../kube/collections';

/** What a matcher judges. */
export interface Check {
  readonly report: PlacementReport;
  /** The workload with its `candidates`, where they can be had. */
  explained(workload: WorkloadReport): WorkloadReport;
  /** The same app with other manifests, under a name that tells such trials apart. Undefined for a plain report. */
  retry?(name: string, change: (rendering: Rendering) => Rendering['manifest'], options?: CheckOptions): Check;
}

interface Memory {
  /** All that the engine was given, as text. */
  readonly input: string;
  readonly check: Omit<Check, 'retry'>;
}

/** The last check of each cluster, and the last of each kind of trial. */
const memories = new WeakMap<Cluster, Map<string, Memory>>();

/** The app as it is now. The check runs again unless the engine would be given just what it was before. */
export function checkOf(cluster: Cluster): Check {
  const renderings = renderingsOf(cluster);
  return {
    ...recall(cluster, '', renderings),
    retry: (name, change, options) =>
      recall(
        cluster,
        name,
        renderings.map((rendering) => ({ ...rendering, manifest: change(rendering) })),
        options,
      ),
  };
}

function recall(
  cluster: Cluster,
  name: string,
  renderings: readonly Rendering[],
  more?: CheckOptions,
): Memory['check'] {
  const known = memo(memories, cluster, () => new Map<string, Memory>());
  const report = cluster._check(renderings, {}, (objects, options?: CheckOptions, hooks?: CheckHooks) => {
    // A rule keeps no state, and none can be replaced.
    const input = JSON.stringify([objects, { ...options, rules: options?.rules?.map(({ id }) => id) }]);
    if (known.get(name)?.input !== input) {
      const check = withExplainer((look) => runCheck(objects, { ...options, ...more }, { ...hooks, look }));
      known.set(name, { input, check });
    }
    return known.get(name)!.check.report;
  });
  return { ...known.get(name)!.check, report };
}
