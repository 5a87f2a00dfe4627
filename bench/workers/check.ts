/** Arguments: a file that holds a fleet, and its shape. */

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { REPLICAS } from '../fleet';
import { PlacementCheck } from 'cdk8s-placement';

const [file, shape] = process.argv.slice(2);
const { workloads, findings } = PlacementCheck.run(JSON.parse(readFileSync(file, 'utf8')).items);

const failing = shape === 'failing' ? workloads.length / 10 : 0;
assert.equal(
  workloads.filter(({ placed, rollout }) => placed === REPLICAS && rollout === 'completes').length,
  workloads.length - failing,
);
assert.equal(findings.filter(({ severity }) => severity === 'error').length, failing);
assert.ok(
  findings.filter(({ fix }) => fix).length >= failing / 2,
  'the failures got too few fixes to count as measured',
);
