import { seeds } from './seeds';
import { PodFit } from '../../src/scheduler/pod-fit';
import { FAMILY_NAMES, generate } from '../conformance/families';
import { checkWithoutFixes } from '../support/check-without-fixes';

afterEach(() => jest.restoreAllMocks());

test('a fit that is kept for the next replica judges every node as a new one does', () => {
  const kept = PodFit.of;
  const seen = new Set<PodFit>();
  const broken = new Set<string>();
  let name = '';
  let reuses = 0;
  jest.spyOn(PodFit, 'of').mockImplementation((pod, cluster) => {
    const [fit, fresh] = [kept(pod, cluster), new PodFit(pod, cluster)];
    if (seen.has(fit)) reuses++;
    seen.add(fit);
    if (cluster.nodes.some((node) => fit.passes(node) !== fresh.passes(node))) broken.add(name);
    return fit;
  });

  for (const family of FAMILY_NAMES.filter((each) => each !== 'loaded')) {
    for (const seed of seeds(8)) {
      name = `${family}-${seed}`;
      const { objects, admissionPlugins, featureGates, scenario } = generate(name, '1.37.0');
      checkWithoutFixes(objects, { admissionPlugins, featureGates, scenario });
    }
  }
  expect([...broken]).toEqual([]);
  expect(reuses).toBeGreaterThan(100);
});
