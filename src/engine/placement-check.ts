import { baselineOf } from './baseline';
import { runDiff, Side } from './diff';
import { runCheck } from './run';
import { runSize } from './size';
import { Baseline } from '../api/baseline';
import { DiffOptions, PlacementDiff } from '../api/diff';
import { Finding } from '../api/finding';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
import { SizeReport } from '../api/size-report';
import { isList, listItems } from '../kube/lists';

/** The engine behind `Cluster`, the plugin and the CLI. It needs no cluster and no cdk8s app. */
export class PlacementCheck {
  /**
   * Checks whether every workload lands, rolls out and meets its survival goals.
   *
   * A broken object is a finding. Only a mistake in the options throws, such as a scenario in a zone that does not
   * exist.
   *
   * @param objects Plain Kubernetes objects or Lists of them, with Nodes, a cluster file, Karpenter NodePools or an
   * eksctl config among them. They are not changed.
   */
  public static run(objects: any[], options?: CheckOptions): PlacementReport {
    const items = itemsOf(objects, options);
    const report = runCheck(items.objects, items.options);
    return { ...report, findings: report.findings.map(items.inLists) };
  }

  /**
   * Says what a change does: the findings that are new or gone, the workloads that move or restart, and the nodes and
   * cost of each pool.
   *
   * @param before The objects before the change, the cluster among them, as `run` takes them.
   * @param after The same after it. A fix's `objectIndex` counts these.
   */
  public static diff(before: any[], after: any[], options?: DiffOptions): PlacementDiff {
    const later = itemsOf(after, options);
    const diff = runDiff(itemsOf(before, { ...options, origins: options?.beforeOrigins }), later);
    return {
      ...diff,
      newFindings: diff.newFindings.map(later.inLists),
      changedFindings: diff.changedFindings.map((each) => ({ ...each, finding: later.inLists(each.finding) })),
    };
  }

  /** A baseline of the errors and warnings that `run` finds, to keep as JSON and give to later checks. */
  public static baseline(objects: any[], options?: CheckOptions): Baseline {
    return baselineOf(PlacementCheck.run(objects, options));
  }

  /**
   * Finds the fewest nodes for each pool, whatever its bounds, and how many more replicas fit within them.
   *
   * @param objects As for `run`.
   * @param options As for `run`, with no scenario. Those that bear only on findings have no effect.
   * @experimental
   */
  public static size(objects: any[], options?: CheckOptions): SizeReport {
    const items = itemsOf(objects, options);
    return runSize(items.objects, items.options);
  }

  private constructor() {}
}

interface Items extends Side {
  /** Points a finding's fix back at the List that the caller gave. */
  inLists(finding: Finding): Finding;
}

/** The input with each List's items in its place. */
function itemsOf(objects: readonly unknown[], options: CheckOptions = {}): Items {
  if (!Array.isArray(objects) || !objects.some(isList)) return { objects, options, inLists: (finding) => finding };
  const items = objects.flatMap((object, index) => listItems(object).map((item) => ({ ...item, index })));
  const { origins } = options;
  const inLists = ({ fix, ...finding }: Finding): Finding => {
    const changes = fix?.changes.map((change) => {
      const { index, path } = items[change.objectIndex];
      return { ...change, objectIndex: index, path: [...path, ...change.path] };
    });
    return fix && changes ? { ...finding, fix: { ...fix, changes } } : finding;
  };
  return {
    objects: items.map(({ object }) => object),
    options: { ...options, origins: origins && items.map(({ index }) => origins[index]) },
    inLists,
  };
}
