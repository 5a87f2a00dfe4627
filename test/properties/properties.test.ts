import { seeds } from './seeds';
import { PlacementCheck } from '../../src/engine/placement-check';
import { Manifest } from '../conformance/case';
import { FAMILY_NAMES, generate } from '../conformance/families';
import { nodes, pod } from '../conformance/families/builders';
import { toleration, variedNode } from '../conformance/families/constraints';
import { Random } from '../conformance/random';
import { checkWithoutFixes } from '../support/check-without-fixes';

// Each test lists the seeds that break its property.

test.each(FAMILY_NAMES)('the order of the input does not change a verdict: %s', (family) => {
  const broken = seeds(family === 'loaded' ? 2 : 15).filter((seed) => {
    const { objects, admissionPlugins, featureGates, scenario } = generate(`${family}-${seed}`, '1.34.0');
    const verdictOn = (input: Manifest[]) => {
      const { ok, workloads, findings } = checkWithoutFixes(input, { admissionPlugins, featureGates, scenario });
      return JSON.stringify([
        ok,
        workloads.map(({ id, replicas, placed, rejected, rollout }) => [id, replicas, placed, rejected, rollout]),
        findings.map(({ rule, severity, workload }) => `${rule} ${severity} ${workload}`).sort(),
      ]);
    };
    return verdictOn(objects) !== verdictOn(new Random(`${seed}`).shuffle(objects));
  });
  expect(broken).toEqual([]);
});

test('a toleration never shrinks the set of nodes that taints allow', () => {
  const results = seeds(100).map((seed) => {
    const random = new Random(`tolerations-${seed}`);
    const cluster = nodes(6, 3, () => variedNode(random));
    const allowed = (tolerations: Manifest[]) =>
      PlacementCheck.run([...cluster, pod('web', { tolerations })], { explain: true }).workloads[0].feasibleNodes!;
    const some = random.times(0, 2, () => toleration(random));
    return { seed, before: allowed(some), after: allowed(random.shuffle([...some, toleration(random)])) };
  });
  expect(results.filter(({ before, after }) => before.some((node) => !after.includes(node)))).toEqual([]);
  expect(results.filter(({ before, after }) => after.length > before.length).length).toBeGreaterThan(10);
});
