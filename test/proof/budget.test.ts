import { placeWithGangs } from '../../src/analysis/gangs';
import { readModel } from '../../src/input/model';
import { CHECK_BUDGET, LEAST_SHARE_FOR_A_ROUND } from '../../src/limits';
import { Prover } from '../../src/proof/prover';
import { apart, HOSTNAME, nodes, object, recreated } from '../support/objects';

const modelOf = (objects: unknown[]) =>
  readModel(JSON.parse(JSON.stringify(objects)), { featureGates: { GenericWorkload: true } });

/** Each keeps away from the next, so an odd ring of them needs three nodes. No counting shows that. */
const ring = (name: string, size: number, fields = {}) =>
  Array.from({ length: size }, (_, at) =>
    recreated(`${name}${at}`, { affinity: apart(`${name}${(at + 1) % size}`, HOSTNAME), ...fields }),
  );

test('a round of holding gangs starts with what the earlier one left', () => {
  const group = object('scheduling.k8s.io/v1beta1', 'PodGroup', 'train', {
    spec: { schedulingPolicy: { gang: { minCount: 5 } } },
  });
  const model = modelOf([...nodes(2), group, ...ring('train', 5, { schedulingGroup: { podGroupName: 'train' } })]);
  // With the gang held there is nothing left to search for, so all the work is the first round's.
  const { work } = placeWithGangs(model, undefined, new Set()).prover;
  expect(work.done).toBeGreaterThan(0);
  expect(work.left).toBeLessThan(new Prover(model).work.left);
});

test('a round can prove a small shortage even if the earlier ones left nothing', () => {
  const model = modelOf([...nodes(2), ...ring('web', 5)]);
  const needs = new Map(model.workloads.map((workload) => [workload, 1]));
  const spent = new Prover(model, 0);
  expect(spent.refute(needs)).toBeUndefined();
  const next = new Prover(model, 1, spent);
  expect(next.work.left / CHECK_BUDGET).toBeCloseTo(LEAST_SHARE_FOR_A_ROUND);
  expect(next.refute(needs)).toBeDefined();
});
