import { load } from 'js-yaml';
import { provisioning, sized } from './builders';
import { KindProvisioner } from '../../src';
import { ZONE } from '../input/cluster/builders';

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';
const provision = provisioning(KindProvisioner, { cluster: { zones: ['a', 'b'] }, pool: { machine: sized(2, 4) } });
const patchOf = (holder): any => load(holder.kubeadmConfigPatches[0]);

test('a pool becomes as many workers as it may have, dealt over its zones', () => {
  const {
    object: { nodes },
    warnings,
  } = provision({ maxNodes: 3, taints: ['spot=no:NoSchedule'] });
  expect(nodes.map(({ role, labels }) => [role, labels?.[ZONE]])).toEqual([
    ['control-plane', undefined],
    ['worker', 'a'],
    ['worker', 'b'],
    ['worker', 'a'],
  ]);
  expect(nodes[1].labels).toEqual({ 'node-pool': 'web', [ZONE]: 'a' });
  expect(patchOf(nodes[1])).toEqual({
    kind: 'JoinConfiguration',
    nodeRegistration: { taints: [{ key: 'spot', value: 'no', effect: 'NoSchedule' }] },
  });
  expect(warnings).toEqual([
    expect.stringContaining('starts with all 3 and not minNodes (1)'),
    expect.stringContaining("the host's architecture"),
  ]);
});

test("the first control-plane node starts the cluster, and kubeadm's label is left to kubeadm", () => {
  const { nodes } = provision({ selector: { [CONTROL_PLANE]: '' }, minNodes: 2, zones: [] }).object;
  expect(nodes.map((node) => [node.role, node.labels, patchOf(node)])).toEqual(
    ['InitConfiguration', 'JoinConfiguration'].map((kind) => [
      'control-plane',
      undefined,
      { kind, nodeRegistration: { taints: [] } },
    ]),
  );
});

test("the cluster's admission plugins are turned on", () => {
  expect(
    patchOf(provision({}, {}, { admissionPlugins: ['ExtendedResourceToleration'] }).object).apiServer.extraArgs,
  ).toEqual({ 'enable-admission-plugins': 'NodeRestriction,ExtendedResourceToleration' });
});

test.each([
  [{ labels: { 'node-role.kubernetes.io/web': '' } }, 'a kubelet that is given it does not start'],
  [{ machine: sized(2, 4, { gpus: 1 }) }, 'offer no GPUs'],
  [{ unbounded: true }, 'kind needs an upper bound'],
  [
    { selector: { [CONTROL_PLANE]: '' }, taints: [`${CONTROL_PLANE}:NoSchedule`] },
    "kind removes the taint from a cluster's only node",
  ],
])('what it cannot express is an error (%#)', (pool, message) => {
  expect(() => provision(pool)).toThrow(message);
});

test("it turns on the cluster's feature gates, and the API of pod groups", () => {
  const featureGates = { GenericWorkload: true };
  expect(provision({}, {}, { featureGates, kubernetesVersion: '1.36' }).object).toMatchObject({
    featureGates,
    runtimeConfig: { 'scheduling.k8s.io/v1alpha2': 'true' },
  });
});
