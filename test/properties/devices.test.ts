import { readModel } from '../../src/input/model';
import { PodFit } from '../../src/scheduler/pod-fit';
import { Simulation } from '../../src/simulation/simulation';
import { Manifest } from '../conformance/case';
import { generate } from '../conformance/families';
import { checkWithoutFixes } from '../support/check-without-fixes';

const OPTIONS = { kubernetesVersion: '1.37' };
const MOST_PODS = 5;

/** Tries every order and every node, with none of the prover's bounds or shortcuts. */
function allLand(simulation: Simulation): boolean {
  const { cluster, movable } = simulation;
  const waiting = movable.flatMap(({ pending }) => pending ?? []);
  return (
    waiting.length === 0 ||
    waiting.some((pod) =>
      cluster.nodes.some(
        (node) =>
          new PodFit(pod, cluster).passes(node) &&
          cluster.journal.tentatively(() => {
            cluster.bind(pod, node);
            return allLand(simulation);
          }),
      ),
    )
  );
}

const podsIn = (objects: Manifest[]) =>
  objects.reduce((pods, { kind, spec }) => pods + (kind === 'Pod' ? 1 : (spec.replicas ?? 0)), 0);

const rivalries = Array.from({ length: 600 }, (_, seed) => generate(`devices-${seed}`, '1.37.0')).filter(
  ({ objects }) => objects.some(({ metadata }) => metadata.name === 'other') && podsIn(objects) <= MOST_PODS,
);

test('workloads that compete for devices fail the check just if no order lets them all land, and that is proved', () => {
  const answers = rivalries.map(({ name, objects }) => {
    const errors = checkWithoutFixes(objects, OPTIONS).findings.filter(
      ({ severity, rule }) => severity === 'error' && rule !== 'rollout-stalls',
    );
    const lands = allLand(new Simulation(readModel(objects, OPTIONS)));
    expect([name, errors.length === 0]).toEqual([name, lands]);
    expect(errors.filter(({ message }) => message.includes('not proved'))).toEqual([]);
    return lands;
  });
  expect(new Set(answers)).toEqual(new Set([true, false]));
});
