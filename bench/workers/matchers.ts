/** Argument: how many of an app's 200 Deployments to ask about. */

import assert from 'node:assert/strict';
import { buildApp } from './app';
import { matchers } from 'cdk8s-placement/jest';

const { cluster, deployments } = buildApp('cluster', 10, 20);
for (const deployment of deployments.slice(0, Number(process.argv[2]))) {
  assert.ok(matchers.toLand(cluster!, deployment).pass);
}
