import { App, Chart, Size } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-33';
import type { Cluster } from 'cdk8s-placement';

export type Uses = 'nothing' | 'cluster' | 'intents' | 'both';

/** An app of cdk8s-plus Deployments, each with an image of its own, on a pool that they fill to four fifths. */
export function buildApp(uses: Uses, chartCount: number, deploymentsEach: number, outdir?: string) {
  const app = new App({ outdir });
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the baseline must not load it
  const library = uses === 'nothing' ? undefined : (require('cdk8s-placement') as typeof import('cdk8s-placement'));
  let cluster: Cluster | undefined;
  if (library && uses !== 'intents') {
    const minNodes = Math.ceil(0.15 * chartCount * deploymentsEach);
    const machine = library.Machine.sized({ cpu: 16, memory: Size.gibibytes(64) });
    cluster = new library.Cluster(app, 'prod', { zones: ['a', 'b', 'c'] });
    new library.NodePool(cluster, 'general', { machine, minNodes, maxNodes: 2 * minNodes });
  }
  const charts = Array.from({ length: chartCount }, (_, at) => new Chart(app, `chart-${at}`));
  const deployments = charts.flatMap((chart) =>
    Array.from(
      { length: deploymentsEach },
      (_, at) => new Deployment(chart, `app-${at}`, { containers: [{ image: `${chart.node.id}/app-${at}` }] }),
    ),
  );
  if (library && uses !== 'cluster') {
    const pools = [cluster?.pool('general') ?? library.NodePool.fromAttributes({ name: 'general' })];
    for (const chart of charts) {
      new library.RunOn(chart, 'Pool', { pools });
      new library.SpreadAcrossZones(chart, 'Zones');
    }
  }
  return { app, cluster, charts, deployments };
}
