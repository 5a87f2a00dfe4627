import { PlacementReport } from '../../src';
import {
  claimant,
  deviceObject,
  DRIVER,
  fromTemplate,
  gpu,
  gpuClass,
  gpuNode,
  gpus,
  OF,
  selecting,
  slice,
  template,
  wanting,
} from '../support/devices';
import { check, deployment, node, object, pod, recreated, verdicts, workloadOf } from '../support/objects';

const on = (kubernetesVersion: string, ...objects: unknown[]) => check([gpuClass(), ...objects], { kubernetesVersion });
const run = (...objects: unknown[]) => on('1.34', ...objects);
const placed = (report: PlacementReport, name = 'web') => workloadOf(report, name).placed;
const reasons = ({ findings }: PlacementReport) => findings[0].pools!.map(({ reason }) => reason);
const model = (name: string) => selecting(`${OF}.model == "${name}"`);
const SHARING = { resourceClaims: [{ name: 'gpu', resourceClaimName: 'shared' }] };

describe('a request', () => {
  test('takes devices that its selector matches, and a failure shows what they have', () => {
    const report = run(gpuNode('n1', gpus(2, 'L4')), claimant('web', 1, wanting(model('H100'))));
    expect(report.findings[0].message).toContain('0/1 nodes are available: 1 cannot allocate all claims.');
    expect(reasons(report)).toEqual([
      `ResourceClaimTemplate web needs 1 device of class ${DRIVER}, and 0 of 2 match \`${OF}.model == "H100"\` (they have model L4)`,
    ]);
  });

  test('for All needs every one free, and at least one', () => {
    const report = run(
      gpuNode('n1', gpus(2)),
      gpuNode('n2', gpus(4)),
      node('n3'),
      claimant('web', 3, wanting({ allocationMode: 'All' })),
    );
    expect(workloadOf(report, 'web').nodes).toEqual(expect.arrayContaining(['n1', 'n2']));
    expect(verdicts(report)).toEqual(['error replicas-pending web']);
    expect(report.findings[0].message).not.toContain('not proved');
  });

  test('falls back through firstAvailable', () => {
    const firstAvailable = [
      { name: 'big', deviceClassName: DRIVER, ...model('H100') },
      { name: 'small', deviceClassName: DRIVER, count: 2 },
    ];
    const spec = { devices: { requests: [{ name: 'gpu', firstAvailable }] } };
    expect(placed(run(gpuNode('n1', [gpu(), ...gpus(3, 'L4')]), claimant('web', 3, spec)))).toBe(2);
  });

  test('prefers the node with its first alternative from 1.35', () => {
    const firstAvailable = ['H100', 'L4'].map((name, at) => ({
      name: `r${at}`,
      deviceClassName: DRIVER,
      ...model(name),
    }));
    const hosts = [gpuNode('large', gpus(1, 'L4'), { cpu: '8' }), gpuNode('small', gpus(1), { cpu: '4' })];
    const web = claimant('web', 1, { devices: { requests: [{ name: 'gpu', firstAvailable }] } }, { cpu: '1' });
    expect(['1.34', '1.35'].map((version) => workloadOf(on(version, ...hosts, web), 'web').nodes)).toEqual([
      ['large'],
      ['small'],
    ]);
  });

  test('for All in a later alternative works only from 1.36', () => {
    const firstAvailable = [
      { name: 'pair', deviceClassName: DRIVER, count: 2, ...model('L4') },
      { name: 'all', deviceClassName: DRIVER, allocationMode: 'All' },
    ];
    const web = claimant('web', 1, { devices: { requests: [{ name: 'gpu', firstAvailable }] } });
    expect(['1.35', '1.36'].map((version) => placed(on(version, gpuNode('n1', gpus(2)), web)))).toEqual([0, 1]);
  });

  test('under matchAttribute takes devices that agree', () => {
    const spec = wanting({ count: 2 }, { constraints: [{ matchAttribute: `${DRIVER}/bus` }] });
    const report = run(
      gpuNode(
        'n1',
        [0, 1, 2, 1].map((bus) => gpu('H100', bus)),
      ),
      claimant('web', 2, spec),
    );
    expect(placed(report)).toBe(1);
    expect(reasons(report)[0]).toContain(`that agree in ${DRIVER}/bus, and no 2 of the 2 that are free do`);
  });

  test('is refused soon among many like devices', () => {
    const devices = Array.from({ length: 124 }, (_, at) => gpu('H100', at % 4));
    const spec = wanting({ count: 32 }, { constraints: [{ matchAttribute: `${DRIVER}/bus` }] });
    expect(reasons(run(gpuNode('n1', devices), claimant('web', 1, spec)))[0]).toContain('no 32 of the 124');
  });

  test('with admin access takes no device from others, and needs the namespace to allow it', () => {
    const objects = [gpuNode('n1', gpus(1)), claimant('web', 1), claimant('agent', 2, wanting({ adminAccess: true }))];
    const labels = { 'resource.kubernetes.io/admin-access': 'true' };
    expect(run(...objects, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'default', labels } }).ok).toBe(
      true,
    );
    expect(verdicts(run(...objects))).toContain('error invalid-spec');
  });

  test('of v1beta1 is read too', () => {
    const beta = { apiVersion: 'resource.k8s.io/v1beta1' };
    const spec = { devices: { requests: [{ name: 'gpu', deviceClassName: DRIVER, ...model('L4') }] } };
    const devices = { ...slice('n1', [{ basic: gpu('L4') }, { basic: gpu() }]), ...beta };
    const web = recreated('web', { replicas: 2, ...fromTemplate('web') });
    expect(placed(run(node('n1'), devices, { ...template('web', spec), ...beta }, web))).toBe(1);
  });
});

test('pods that share a claim share its node, unless its device is on the network', () => {
  const users = [
    deviceObject('ResourceClaim', 'shared', wanting()),
    recreated('web', { replicas: 3, cpu: '2', ...SHARING }),
  ];
  const small = { cpu: '4' };
  const local = run(gpuNode('n1', gpus(1), small), gpuNode('n2', gpus(1), small), users);
  expect(placed(local)).toBe(2);
  expect(local.findings[0].message).toContain('1 resourceclaim not available on the node');
  expect(placed(run(node('n1', small), node('n2', small), slice('fabric', gpus(1), { allNodes: true }), users))).toBe(
    3,
  );
});

test('Nodes with unlike devices are reported apart, and a workload may land only where its claims could be met', () => {
  const users = [deviceObject('ResourceClaim', 'shared', wanting({ count: 2 })), recreated('web', SHARING)];
  const report = run(gpuNode('n1', gpus(1)), gpuNode('n2', gpus(2)), users);
  expect(report.pools.map(({ name }) => name)).toEqual(['n1', 'n2']);
  expect(workloadOf(report, 'web').eligiblePools).toEqual(['n2']);
});

test('after a drain, a shared claim is allocated again elsewhere', () => {
  const users = [deviceObject('ResourceClaim', 'shared', wanting()), recreated('web', { replicas: 2, ...SHARING })];
  const objects = [gpuClass(), gpuNode('n1', gpus(1)), gpuNode('n2', gpus(1)), users];
  const [first] = workloadOf(check(objects), 'web').nodes;
  const other = first === 'n1' ? 'n2' : 'n1';
  expect(workloadOf(check(objects, { scenario: { drain: first } }), 'web').nodes).toEqual([other, other]);
});

test('old pods hold their devices through an update', () => {
  const report = run(
    gpuNode('n1', gpus(2)),
    template('web'),
    deployment('web', { replicas: 2, ...fromTemplate('web') }),
  );
  expect(verdicts(report)).toEqual(['error rollout-stalls web']);
  expect(report.findings[0].fix?.description).toContain('maxSurge');
});

test('no pod is preempted for its devices', () => {
  const high = object('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 1000 });
  const running = { ...pod('old', { nodeName: 'n1', ...fromTemplate('web') }), status: { phase: 'Running' } };
  const report = run(
    gpuNode('n1', gpus(1)),
    high,
    running,
    claimant('web', 1, wanting(), { priorityClassName: 'high' }),
  );
  expect(verdicts(report)).toEqual(['error unschedulable web']);
});

test('a shortage across workloads is proved by counting', () => {
  const report = run(gpuNode('n1', gpus(4)), claimant('web', 3), claimant('api', 1, wanting({ count: 2 })));
  expect(report.findings[0].message).toContain(`need 5 ${DRIVER} devices, and their nodes have at most 4`);
});

test('a pod that takes any device may take the one that another needs, which is a matter of order', () => {
  const report = run(
    gpuNode('n1', [gpu('H100'), gpu('L4')]),
    claimant('any', 1),
    claimant('web', 1, wanting(model('H100'))),
  );
  expect(verdicts(report)).toEqual(['warning order-dependent web']);
});

test('a selector that fails on one node keeps the pod off all', () => {
  const linked = { attributes: { linked: { bool: true } } };
  const report = run(
    gpuNode('n1', [linked]),
    gpuNode('n2', gpus(1)),
    claimant('web', 1, wanting(selecting(`${OF}.linked`))),
  );
  expect(verdicts(report)).toEqual(['error unschedulable web']);
  expect(reasons(report)[0]).toMatch(/on node n2, the selector .* fails on device gpu-0: no such key: linked/);
});

describe('device taints', () => {
  const taint = { key: 'example.com/reserved', effect: 'NoSchedule' };
  const tainted = gpuNode('n1', [gpu('H100', 0, { taints: [taint] })]);

  test('are dropped before 1.36, and then keep claims away until they tolerate them', () => {
    expect(verdicts(on('1.35', tainted, claimant('web', 1)))).toEqual(['warning field-dropped']);
    const report = on('1.36', tainted, claimant('web', 1));
    expect(reasons(report)[0]).toContain('does not tolerate example.com/reserved:NoSchedule on 1 of 1');
    expect(report.findings[0].fix?.description).toMatch(/exactly\.tolerations in ResourceClaimTemplate web/);
  });

  const lasting = { operator: 'Exists', effect: 'NoExecute' };
  const brief = { ...lasting, tolerationSeconds: 60 };

  test.each([
    ['NoExecute', [{ ...brief, tolerationSeconds: 300 }, brief], /gpu-0, but tolerates .* for only 60 s/],
    ['NoExecute', [{ operator: 'Exists' }], /names no effect/],
    ['NoExecute', [brief, lasting], undefined],
    ['NoSchedule', [brief, { operator: 'Exists' }], undefined],
  ])('%s under %j evicts: %s', (effect, tolerations, message) => {
    const host = gpuNode('n1', [gpu('H100', 0, { taints: [{ ...taint, effect }] })]);
    expect(on('1.36', host, claimant('web', 1, wanting({ tolerations }))).findings).toMatchObject(
      message ? [{ rule: 'evicted-later', severity: 'warning', message: expect.stringMatching(message) }] : [],
    );
  });

  test('come from a DeviceTaintRule too, from 1.37', () => {
    const rule = deviceObject('DeviceTaintRule', 'rule', { deviceSelector: { device: 'gpu-0' }, taint });
    const count = (version: string) => placed(on(version, gpuNode('n1', gpus(2)), rule, claimant('web', 2)));
    expect([count('1.36'), count('1.37')]).toEqual([2, 1]);
  });
});

test('from 1.36 a class serves an extended resource on nodes that do not list it, from the devices that claims use', () => {
  const objects = [
    gpuClass({ extendedResourceName: 'example.com/gpu' }),
    gpuNode('n1', gpus(3)),
    gpuNode('n2', [], { 'example.com/gpu': '1' }),
    claimant('api', 1),
  ];
  const fits = (kubernetesVersion: string, replicas: number) =>
    check([...objects, recreated('web', { replicas, limits: { 'example.com/gpu': 1 } })], { kubernetesVersion }).ok;
  expect([fits('1.35', 1), fits('1.35', 2), fits('1.36', 3), fits('1.36', 4)]).toEqual([true, false, true, false]);
});

describe('a quota on a class', () => {
  const quota = (hard: number) =>
    object('v1', 'ResourceQuota', 'gpus', {
      spec: { hard: { [`${DRIVER}.deviceclass.resource.k8s.io/devices`]: hard } },
    });

  test('counts the claims of each pod, and All as 32', () => {
    const report = run(gpuNode('n1', gpus(8)), quota(5), claimant('web', 3, wanting({ count: 2 })));
    expect(placed(report)).toBe(2);
    expect(report.findings[0].fix?.changes.map(({ value }) => value)).toEqual(['6']);
    expect(placed(run(gpuNode('n1', gpus(8)), quota(31), claimant('web', 1, wanting({ allocationMode: 'All' }))))).toBe(
      0,
    );
  });

  test('counts a shared claim once', () => {
    const objects = [
      gpuNode('n1', gpus(8)),
      deviceObject('ResourceClaim', 'shared', wanting({ count: 2 })),
      recreated('web', { replicas: 3, ...SHARING }),
    ];
    expect(run(...objects, quota(2)).ok).toBe(true);
    expect(verdicts(run(...objects, quota(1)))).toEqual(['error admission-refused web']);
  });
});

describe('a dump', () => {
  const ownedBy = (kind: string, name: string) => ({
    uid: `${kind}-${name}`,
    ownerReferences: [{ apiVersion: 'v1', kind, name, controller: true }],
  });
  const allocated = deviceObject('ResourceClaim', 'old-gpu', wanting(), {
    metadata: ownedBy('Pod', 'old'),
    status: {
      allocation: { devices: { results: [{ request: 'gpu', driver: DRIVER, pool: 'n1', device: 'gpu-1' }] } },
      reservedFor: [{ resource: 'pods', name: 'old' }],
    },
  });
  const running = { ...pod('old', { nodeName: 'n1', ...fromTemplate('gone') }), status: { phase: 'Running' } };
  const host = gpuNode('n1', [gpu('L4'), gpu('H100')]);

  test.each([
    ['with its pod', [running]],
    ['without its pod', []],
  ])('shows which device a claim holds, %s', (_, pods) => {
    const count = (name: string) => placed(run(host, allocated, pods, claimant('web', 1, wanting(model(name)))));
    expect([count('L4'), count('H100')]).toEqual([1, 0]);
  });
});

describe('what the input lacks', () => {
  test.each([
    ['the template', [recreated('web', fromTemplate('web'))]],
    ['the class', claimant('web', 1)],
    ['slices', [gpuClass(), ...claimant('web', 1)]],
  ])('%s: unverified in a partial input, and an error in a whole one', (_, objects) => {
    expect(verdicts(check([node('n1'), objects], { partial: true }))).toEqual(['info unverified web']);
    expect(verdicts(check([node('n1'), objects]))).toEqual(['error unschedulable web']);
  });

  test('a misspelt template or class is corrected', () => {
    const fixOf = (...objects: unknown[]) => run(gpuNode('n1', gpus(1)), ...objects).findings[0].fix?.changes[0].value;
    expect(fixOf(template('one-gpu'), recreated('web', fromTemplate('one-gup')))).toBe('one-gpu');
    expect(fixOf(claimant('web', 1, wanting({ deviceClassName: 'gpu.exampel.com' })))).toBe(DRIVER);
  });
});

describe('a selector', () => {
  const withSelector = (expression: string) =>
    run(gpuNode('n1', gpus(1)), claimant('web', 1, wanting(selecting(expression))));

  test('that does not compile is invalid-spec, at its field', () => {
    expect(withSelector('device.driver ==').findings.find(({ rule }) => rule === 'invalid-spec')).toMatchObject({
      field: 'spec.spec.devices.requests[0].exactly.selectors[0].cel.expression',
    });
  });

  test('that does not compile keeps its pods Pending, in a partial input too', () => {
    const objects = [gpuClass(), gpuNode('n1', gpus(1)), claimant('web', 1, wanting(selecting('device.driver ==')))];
    const stuck = check(objects, { partial: true }).findings.find(({ rule }) => rule === 'unschedulable');
    expect(stuck?.pools?.[0].reason).toBe('the API server refuses ResourceClaimTemplate web');
  });

  test('that needs a function we lack is unverified', () => {
    expect(verdicts(withSelector(`${OF}.model.charAt(0) == "H"`))).toEqual(['info unverified web']);
  });
});

test.each([
  [{ requests: [{ name: 'gpu', deviceClassName: DRIVER }] }, 'requests[0].deviceClassName'],
  [{ requests: [{ name: 'gpu' }] }, 'requests[0]'],
  [wanting({}, { config: [{ requests: ['nic'] }] }).devices, 'config[0].requests[0]'],
  [wanting({ allocationMode: 'All', count: 2 }).devices, 'requests[0].exactly.count'],
  [wanting({}, { constraints: [{ matchAttribute: 'bus' }] }).devices, 'constraints[0].matchAttribute'],
  [
    wanting({}, { constraints: [{ requests: ['nic'], matchAttribute: 'a.io/b' }] }).devices,
    'constraints[0].requests[0]',
  ],
])('the API server refuses %j', (devices, field) => {
  expect(run(node('n1'), template('web', { devices })).findings).toMatchObject([
    { rule: 'invalid-spec', field: `spec.spec.devices.${field}` },
  ]);
});
