import {
  antiAffinity,
  container,
  cronJob,
  decode,
  deployment,
  frozen,
  main,
  object,
  pod,
  refused,
  REQUIRED,
  statefulSet,
  template,
} from './builders';
import { decodeSnapshot, decodeTemplate } from '../../../src/kube/api-server';

test('a valid object comes back as it is', () => {
  const raw = deployment({}, main({ env: [{ anything: null }] }));
  expect(decode(raw).object).toBe(raw);
});

test('only what changes is copied', () => {
  const raw: any = deployment({ replicas: null });
  expect(decode(raw).object.spec).not.toHaveProperty('replicas');
  expect(decode(raw).object.spec.template).toBe(raw.spec.template);
});

test('a null is an absent field, and a zero value in a map or list', () => {
  const raw = pod({
    affinity: null,
    nodeSelector: { a: null, b: undefined },
    overhead: { cpu: null },
    volumes: [null],
  });
  const {
    object: { spec },
    errors,
  } = decode(raw);
  expect(spec).toStrictEqual({
    containers: [container()],
    nodeSelector: { a: '' },
    overhead: { cpu: '0' },
    volumes: [{}],
  });
  expect(errors).toEqual([{ field: 'spec.volumes[0].name', message: 'is required' }]);
});

test('__proto__ and constructor are ordinary keys', () => {
  const {
    object: { spec },
    errors,
  } = decode(pod(JSON.parse('{ "nodeSelector": { "__proto__": null, "constructor": "a" }, "constructor": 1 }')));
  expect(Object.entries(spec.nodeSelector)).toEqual([
    ['__proto__', ''],
    ['constructor', 'a'],
  ]);
  expect(errors.map(({ field }) => field)).toEqual(['spec.nodeSelector[__proto__]', 'spec.constructor']);
});

test.each([
  ['a boolean for a string', pod({ nodeSelector: { gpu: true } }), 'quote it: "true"'],
  ['a number for a string', pod({ tolerations: [{ key: 'a', value: 1 }] }), 'quote it: "1"'],
  ['a string for a number', deployment({ replicas: '3' }), 'not the string "3"; remove the quotes'],
  ['a number too large', deployment({ replicas: 2 ** 31 }), 'fits in 32 bits'],
  ['an object for a list', pod({ tolerations: { key: 'a' } }), 'make it a list of one item'],
  ['a bad suffix', pod(main({ resources: { limits: { memory: '512MB' } } })), 'did you mean "512Mi"?'],
  ['a misspelt value', pod({ tolerations: [{ key: 'a', effect: 'noschedule' }] }), 'did you mean "NoSchedule"?'],
  ['a misspelt field', pod({ nodeSelectors: {} }), 'did you mean "nodeSelector"?'],
  [
    'a misspelt field that is required',
    pod(antiAffinity({ topologyKey: undefined, topologykey: 'a' })),
    'did you mean "topologyKey"?',
  ],
  ['a field too high', deployment({ tolerations: [] }), 'it belongs at spec.template.spec.tolerations'],
  ['a field too low', pod(main({ nodeSelector: {} })), 'it belongs at spec.nodeSelector'],
  ["a container's field on the pod", pod({ ports: [] }), 'it belongs at spec.containers[].ports'],
  ['namespaces in the selector', pod(antiAffinity({ labelSelector: { namespaces: [] } })), `${REQUIRED}[0].namespaces`],
  [
    'a field with no likeness',
    pod({ affinity: { zone: 'a' } }),
    'the fields here are nodeAffinity, podAffinity and podAntiAffinity',
  ],
  [
    'a selector that misses',
    deployment({ selector: { matchLabels: { app: 'db' } } }),
    'must match the selector, app=db, but are app=web',
  ],
])('%s gets one error that says what to do', (_, raw, text) => {
  expect(decode(raw).errors).toEqual([{ field: expect.any(String), message: expect.stringContaining(text) }]);
});

describe('versions', () => {
  const labelKeys = pod(antiAffinity({ labelSelector: {}, matchLabelKeys: ['a'] }));
  const init = (restartPolicy: string) => pod({ initContainers: [container({ name: 'a', restartPolicy })] });
  const podLevel = pod({ resources: { limits: { cpu: 1 } } });

  test.each([
    ['a sidecar', init('Always'), 'spec.initContainers[0].restartPolicy', 28, 29],
    ["affinity's label keys", labelKeys, `spec.affinity.podAntiAffinity.${REQUIRED}[0].matchLabelKeys`, 30, 31],
    ['pod-level resources', podLevel, 'spec.resources', 33, 34],
    [
      'resource claims',
      pod({ resourceClaims: [{ name: 'a', resourceClaimName: 'a' }] }),
      'spec.resourceClaims',
      33,
      34,
    ],
    ["a container's restartPolicy", pod(main({ restartPolicy: 'Never' })), 'spec.containers[0].restartPolicy', 34, 35],
    ["an init container's other policies", init('Never'), 'spec.initContainers[0].restartPolicy', 34, 35],
    [
      "a StatefulSet's maxUnavailable",
      statefulSet({ updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } }),
      'spec.updateStrategy.rollingUpdate.maxUnavailable',
      34,
      37,
    ],
  ])('%s: dropped until its gate is on', (_, raw, field, minor, since) => {
    expect(decode(raw, minor)).toMatchObject({
      errors: [],
      dropped: [{ field, needs: expect.stringContaining(`by default from 1.${since}`) }],
    });
    expect(decode(raw, minor).object).not.toHaveProperty(field);
    expect(decode(raw, since)).toEqual({ object: raw, errors: [], podErrors: [], dropped: [] });
  });

  test('a dropped field is decoded, but not validated', () => {
    expect(refused(pod({ resources: { limits: { gpu: 1 } } }), 33)).toEqual([]);
    expect(refused(pod({ resources: { limit: {} } }), 33)).toEqual(['spec.resources.limit']);
  });

  test('a field that does not exist yet says when it will', () => {
    expect(decode(podLevel, 31).errors).toEqual([
      {
        field: 'spec.resources',
        message: 'unknown field "resources" in Kubernetes 1.31: 1.32 adds it, and it takes effect from 1.34',
      },
    ]);
  });

  test.each([
    ['workloadRef', [35]],
    ['schedulingGroup', [36, 37, 38]],
    ['evictionResponders', [37, 38]],
  ])('%s is accepted by just the releases that have it', (name, releases) => {
    const accepts = (minor: number) => refused(pod({ [name]: {} }), minor).length === 0;
    expect([34, 35, 36, 37, 38].filter(accepts)).toEqual(releases);
  });

  test.each([35, 36, 37, 50])('1.%i refuses a misspelt field', (minor) => {
    expect(refused(pod({ nodeselector: {}, toleration: [] }), minor)).toEqual(['spec.nodeselector', 'spec.toleration']);
  });

  test('any other field is refused by a release whose fields are all known, and left unread by a later one', () => {
    expect(refused(pod({ warpDrive: true }), 36)).toEqual(['spec.warpDrive']);
    expect(decode(pod({ warpDrive: true }), 38)).toMatchObject({ errors: [], unread: [{ field: 'spec.warpDrive' }] });
  });
});

describe('kinds', () => {
  test.each([
    ['extensions/v1beta1', deployment(), 'apps/v1'],
    ['v1', deployment(), 'apps/v1'],
    [undefined, deployment(), 'apps/v1'],
    ['batch/v1beta1', cronJob(), 'batch/v1'],
    ['policy/v1beta1', object('', 'PodDisruptionBudget'), 'policy/v1'],
    ['scheduling.k8s.io/v1beta1', object('', 'PriorityClass'), 'scheduling.k8s.io/v1'],
  ])('apiVersion %s is refused, and the object is still recognised', (apiVersion, raw, served) => {
    expect(decode({ ...raw, apiVersion })).toMatchObject({
      object: { apiVersion: served },
      errors: [{ field: 'apiVersion', message: expect.stringContaining(`use ${served}`) }],
    });
  });

  test("another group's Job has only its metadata made safe", () => {
    const { object: result, errors } = decode(
      object('batch.volcano.sh/v1alpha1', 'Job', { metadata: { name: 1, labels: { a: 1 } }, spec: 7 }),
    );
    expect([result.metadata, result.spec, errors]).toEqual([{ labels: {} }, 7, []]);
  });

  test.each([[null], [undefined], [7], ['text'], [[]]])('%j is an empty object', (raw) => {
    expect(decode(raw)).toEqual({ object: {}, errors: [], podErrors: [], dropped: [] });
  });

  test('a Rollout keeps its pods and its own strategy', () => {
    const raw = object('argoproj.io/v1alpha1', 'Rollout', {
      spec: { replicas: 2, strategy: { canary: {} }, template: template({ nodeName: 7 }) },
    });
    expect(decode(raw).object.spec).toEqual({ replicas: 2, strategy: { canary: {} }, template: template() });
    expect(refused(raw)).toEqual(['pods:spec.template.spec.nodeName']);
  });
});

test('a snapshot is made safe, but neither validated nor gated', () => {
  const spec = { nodeName: 'Not A Name', resources: { limits: { cpu: 1 } }, containers: [{ restartPolicy: 'Never' }] };
  expect(decodeSnapshot(frozen(pod({ ...spec, priority: 'high' })))).toEqual(pod(spec));
});

describe('a template in a custom resource', () => {
  const decodeAt = (worker: unknown, minor = 34) =>
    decodeTemplate(frozen({ spec: { worker } }), ['spec', 'worker'], { minor, featureGates: {} });

  test('has only podErrors, under its whole path', () => {
    expect(decodeAt(template(main({ tolerations: [] })))).toMatchObject({
      errors: [],
      podErrors: [
        {
          field: 'spec.worker.spec.containers[0].tolerations',
          message: expect.stringContaining('at spec.worker.spec.tolerations'),
        },
      ],
    });
  });

  test('may leave the image to its operator', () =>
    expect(decodeAt(template(main({ image: undefined }))).podErrors).toEqual([]));

  test('loses a field that the cluster does not have yet', () => {
    expect(decodeAt(template({ resources: { limits: { cpu: 1 } } }), 30)).toMatchObject({
      podErrors: [],
      dropped: [{ needs: expect.stringContaining('by default from 1.34') }],
    });
  });

  test.each([[undefined], ['text']])('is refused if it is %j', (value) => {
    expect(decodeAt(value)).toMatchObject({ object: {}, errors: [], podErrors: [{ field: 'spec.worker' }] });
  });
});
