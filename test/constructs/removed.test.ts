import { Chart } from 'cdk8s';
import { captureWarnings, deployment, machine, shop } from './builders';
import { Cluster, NodePool, RunOn } from '../../src';

captureWarnings();

test('a pool that is removed offers no nodes, and frees its name', () => {
  const { app, cluster, chart, pools } = shop();
  new RunOn(deployment(chart), 'Pool', { pools: [pools.general] });
  cluster.node.tryRemoveChild('general');
  expect(() => app.synthYaml()).toThrow('placement error');
  new NodePool(cluster, 'general', { machine, minNodes: 3 });
  expect(cluster.report().ok).toBe(true);
});

test('a cluster that is removed with its scope claims no chart', () => {
  const { app, chart } = shop();
  deployment(chart);
  new Cluster(new Chart(app, 'staging'), 'cluster');
  app.node.tryRemoveChild('staging');
  expect(app.synthYaml()).toContain('kind: Deployment');
});
