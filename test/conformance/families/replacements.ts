import { apartFrom, appIs, asking, Family, node, nodes, onHostPort, resource, spreadOver, workload } from './builders';
import { boundClaim, claimSpec, claimTemplate, mounting, reachableFrom, ZONAL_CLASS } from './volumes';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../../src/kube/labels';
import { Manifest } from '../case';
import { Random } from '../random';

const IN_POOL = { 'node-pool': 'general' };

/** A pool that is replaced node by node, with and without a surge, room to spare, and budgets that let pods go. */
export const replacements: Family = (random) => {
  const [size, zones] = random.pick([
    [2, 2],
    [3, 3],
    [3, 1],
    [4, 2],
  ]);
  const spare = random.maybe(0.2, () => node('spare', { zone: 'a', labels: { 'node-pool': 'spare' } }));
  const objects = [
    ...nodes(size, zones, () => ({ labels: IN_POOL })),
    ...(spare ? [spare] : []),
    ...mainTenant(random, size, zones),
    ...budgetsOn('web', random, size),
    ...(random.chance(0.4)
      ? [
          workload('Deployment', 'side', size, { ...onHostPort(80), nodeSelector: IN_POOL }),
          ...budgetsOn('side', random, size),
        ]
      : []),
    ...(random.chance(0.3) ? [workload('DaemonSet', 'agent', 0, asking({ cpu: '100m' }))] : []),
  ];
  return { objects, scenario: { replacePool: 'general', surge: random.pick([0, 0, 1, 1, 2]) } };
};

/** Each covers the pool's nodes evenly, or has one place to be, so that its start leaves little to ties. */
function mainTenant(random: Random, size: number, zones: number): Manifest[] {
  const kind = random.pick(['Deployment', 'Deployment', 'StatefulSet']);
  const web = (count: number, spec: Manifest) => workload(kind, 'web', count, { nodeSelector: IN_POOL, ...spec });
  const withDisks = { ...claimTemplate(claimSpec('zonal')), podManagementPolicy: 'Parallel' };
  return random.pick([
    [web(size, apartFrom('web', HOSTNAME_LABEL))],
    [web(zones, apartFrom('web', ZONE_LABEL))],
    [web(size, asking({ cpu: '3' }))],
    [web(2 * size, asking({ cpu: '1900m' }))],
    [web(3 * size, asking({ cpu: '1300m' }))],
    [web(size, { ...asking({ cpu: '3' }), ...spreadOver('web', ZONE_LABEL) })],
    [web(size, spreadOver('web', HOSTNAME_LABEL))],
    [web(1, { nodeSelector: { [HOSTNAME_LABEL]: 'n1' } })],
    [...boundClaim('data', reachableFrom(ZONE_LABEL, ['a'])), web(1, mounting('data'))],
    [...boundClaim('data', reachableFrom(HOSTNAME_LABEL, ['n0'])), web(1, mounting('data'))],
    [ZONAL_CLASS, workload('StatefulSet', 'web', size, { nodeSelector: IN_POOL, ...asking({ cpu: '3' }) }, withDisks)],
  ]);
}

function budgetsOn(app: string, random: Random, size: number): Manifest[] {
  return Array.from({ length: random.pick([0, 0, 1, 1, 1, 1, 1, 1, 1, 2]) }, (_, index) =>
    resource('PodDisruptionBudget', `${app}${index}`, {
      spec: {
        selector: appIs(app),
        ...random.pick([
          { minAvailable: random.pick([1, 1, size - 1, size, '50%', '80%']) },
          { maxUnavailable: random.pick([0, 1, 1, 1, 2, '10%', '50%']) },
        ]),
      },
    }),
  );
}
