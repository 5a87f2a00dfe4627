import { baselineOf } from './baseline';
import { runCheck } from './run';
import { Baseline } from '../api/baseline';
import { Finding } from '../api/finding';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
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
    return Array.isArray(objects) && objects.some(isList) ? runOnItems(objects, options) : runCheck(objects, options);
  }

  /** A baseline that holds a report's errors and warnings, to keep as JSON and give to later checks. */
  public static baseline(report: PlacementReport): Baseline {
    return baselineOf(report);
  }

  private constructor() {}
}

/** Checks the Lists' items, and points each fix back at the List that the caller gave. */
function runOnItems(objects: readonly unknown[], options: CheckOptions = {}): PlacementReport {
  const items = objects.flatMap((object, index) => listItems(object).map((item) => ({ ...item, index })));
  const { origins } = options;
  const report = runCheck(
    items.map(({ object }) => object),
    { ...options, origins: origins && items.map(({ index }) => origins[index]) },
  );
  const inLists = ({ fix, ...finding }: Finding): Finding => {
    const changes = fix?.changes.map(({ objectIndex, path, value }) => ({
      objectIndex: items[objectIndex].index,
      path: [...items[objectIndex].path, ...path],
      value,
    }));
    return fix && changes ? { ...finding, fix: { ...fix, changes } } : finding;
  };
  return { ...report, findings: report.findings.map(inLists) };
}
