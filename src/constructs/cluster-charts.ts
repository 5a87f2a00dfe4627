import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { CheckMode, ReportOptions } from './cluster-props';
import { isStillInside, markOnce, sharedSymbol } from './identity';
import { INodePool } from './pools/pool';
import { Rendering } from './rendering/render-pass';
import { PlacementReport } from '../api/report';
import type { runCheck } from '../engine/run';

const CLUSTERS = sharedSymbol('clusters');

/** What the rest of an app needs to know of a `Cluster`. */
export interface DeclaredCluster extends IConstruct {
  readonly mode: CheckMode;
  readonly defaultNamespace: string;
  readonly pools: INodePool[];
  readonly _charts: ReadonlySet<IConstruct>;
  _check(renderings: readonly Rendering[], options?: ReportOptions, run?: typeof runCheck): PlacementReport;
}

export function registerCluster(cluster: DeclaredCluster): void {
  markOnce<DeclaredCluster[]>(cluster.node.root, CLUSTERS, () => []).push(cluster);
}

export function clustersInApp(construct: IConstruct): DeclaredCluster[] {
  const { root } = construct.node;
  return markOnce<DeclaredCluster[]>(root, CLUSTERS, () => []).filter((cluster) => isStillInside(root, cluster));
}

/** The clusters that a chart is deployed to. The nearest of its scopes that points to any decides. */
export function clustersOf(chart: Chart): DeclaredCluster[] {
  const clusters = clustersInApp(chart);
  if (clusters.length === 1 && clusters[0]._charts.size === 0) return clusters;
  for (const scope of chart.node.scopes.reverse()) {
    const claiming = clusters.filter((cluster) => cluster === scope || cluster._charts.has(scope));
    if (claiming.length > 0) return claiming;
    const declaredHere = clusters.filter((cluster) => cluster.node.scope === scope);
    if (declaredHere.length === 1 && declaredHere[0]._charts.size === 0) return declaredHere;
  }
  return [];
}
