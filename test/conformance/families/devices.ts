import { container, Family, nameOf, nodes, workload } from './builders';
import { ZONE_LABEL } from '../../../src/kube/labels';
import { idOf, Manifest } from '../case';
import { Random } from '../random';

const DRIVER = 'gpu.example.com';
const LINKS = 'link.example.com';
const RESOURCE = 'example.com/gpu';
const OF = `device.attributes["${DRIVER}"]`;
const MEMORY = `device.capacity["${DRIVER}"].memory`;
const TAINT = { key: 'example.com/unhealthy', value: 'ecc' };

const MODELS = [
  { model: 'L4', memory: '24Gi', capability: '8.9.0' },
  { model: 'A100', memory: '40Gi', capability: '8.0.0' },
  { model: 'H100', memory: '80Gi', capability: '9.0.0-rc.1' },
];

/** None fails on any device: the scheduler would try such a pod for ever, and the cluster never come to rest. */
const EXPRESSIONS = [
  `${OF}.model == "H100"`,
  `${OF}.model in ["A100", "L4"]`,
  `${OF}.model.matches("(?i)^[ah]100$")`,
  `${OF}.model.lowerAscii().matches(r'\\ba100\\b') || ${OF}.index == 0`,
  `${OF}.model.startsWith("H") ? ${OF}.index < 2 : ${OF}.index % 2 == 1`,
  `${OF}.model.replace("100", "").size() == 1`,
  `${MEMORY}.compareTo(quantity("40Gi")) >= 0`,
  `${MEMORY}.isLessThan(quantity("43G"))`,
  `${MEMORY}.sub(quantity("24Gi")) == quantity("16384Mi")`,
  `${MEMORY}.add(1).asInteger() > 25769803777`,
  `${OF}.capability.isGreaterThan(semver("8.0.0"))`,
  `${OF}.capability.compareTo(semver("9.0.0")) < 0 && ${OF}.capability.major() == 9`,
  `${OF}.capability == semver("8.9.0")`,
  `has(${OF}.linked)`,
  `"linked" in ${OF} && ${OF}.linked`,
  `!${OF}.?linked.orValue(false)`,
  `${OF}.linked || true`,
  `"bus.example.com" in device.attributes && device.attributes["bus.example.com"].root == "root-0"`,
  `!("other.example.com" in device.attributes) && size(device.attributes["other.example.com"]) == 0`,
  `${OF}.exists(name, name == "linked")`,
  `cel.bind(gpu, ${OF}, gpu.model != "L4" && gpu.index >= 1)`,
];

function object(kind: string, name: string, spec: Manifest): Manifest {
  return { apiVersion: 'resource.k8s.io/v1', kind, metadata: { name }, spec };
}

const selecting = (expression: string) => [{ cel: { expression } }];

function slice(name: string, driver: string, reach: Manifest, devices: Manifest[], generation = 2): Manifest {
  const pool = { name, generation, resourceSliceCount: 1 };
  return object('ResourceSlice', `${name}-${generation}`, { driver, ...reach, pool, devices });
}

function gpus(random: Random): Manifest[] {
  const { model, memory, capability } = random.pick(MODELS);
  const linked = random.maybe(0.4, () => ({ bool: true }));
  const hasRoots = random.chance(0.8);
  return Array.from({ length: random.pick([1, 2, 2, 4, 4, 6]) }, (_, index) => ({
    name: `gpu-${index}`,
    attributes: {
      model: { string: model },
      index: { int: index },
      capability: { version: capability },
      linked,
      'bus.example.com/root': hasRoots ? { string: `root-${Math.floor(index / 2)}` } : undefined,
    },
    capacity: { memory: { value: memory } },
    taints: random.maybe(0.12, () => [{ ...TAINT, effect: random.pick(['NoSchedule', 'NoExecute']) }]),
  }));
}

function exactly(random: Random, mayBeAll: boolean): Manifest {
  return {
    deviceClassName: random.chance(0.2) ? 'large' : DRIVER,
    selectors: random.maybe(0.5, () => selecting(random.pick(EXPRESSIONS))),
    tolerations: random.maybe(0.3, () => [
      random.pick([TAINT, { key: TAINT.key, operator: 'Exists', effect: 'NoSchedule' }]),
    ]),
    ...(mayBeAll && random.chance(0.2)
      ? { allocationMode: 'All' }
      : { count: random.pick([undefined, 1, 1, 2, 2, 3]) }),
  };
}

function claimSpec(random: Random): Manifest {
  const isBound = random.chance(0.25);
  const requests: Manifest[] = Array.from({ length: random.pick([1, 1, 1, 2]) }, (_, at) => ({
    name: `r${at}`,
    ...(random.chance(0.25)
      ? { firstAvailable: ['best', 'next'].map((name) => ({ name, ...exactly(random, !isBound) })) }
      : { exactly: exactly(random, !isBound) }),
  }));
  const bound = random.maybe(0.4, () => [requests[0].firstAvailable ? 'r0/best' : 'r0']);
  const matchAttribute = random.pick(['bus.example.com/root', 'bus.example.com/root', `${DRIVER}/linked`]);
  return { devices: { requests, constraints: isBound ? [{ requests: bound, matchAttribute }] : undefined } };
}

/** A workload, and the claims and templates that it names. */
function claimant(random: Random, name: string, minor: number, hasLinks: boolean): Manifest[] {
  const kind = random.pick(['Deployment', 'Deployment', 'Deployment', 'StatefulSet', 'Pod']);
  const replicas = random.int(1, 4);
  const requests = { cpu: random.pick(['100m', '100m', '1500m']) };
  const strategy = random.maybe(kind === 'Deployment' ? 0.3 : 0, () => ({
    rollingUpdate: { maxSurge: 0, maxUnavailable: 1 },
  }));
  if (random.chance(minor >= 36 ? 0.2 : 0.03)) {
    const limits = { [random.pick([RESOURCE, `deviceclass.resource.kubernetes.io/large`])]: random.int(1, 2) };
    return [
      workload(kind, name, replicas, { containers: [container({ resources: { requests, limits } })] }, { strategy }),
    ];
  }
  const link = { devices: { requests: [{ name: 'link', exactly: { deviceClassName: LINKS } }] } };
  const specs = [claimSpec(random), ...(hasLinks && random.chance(0.7) ? [link] : [])];
  const sources = specs.map((spec, at) =>
    random.chance(0.2)
      ? object('ResourceClaim', `${name}-${at}`, spec)
      : object('ResourceClaimTemplate', `${name}-${at}`, { spec }),
  );
  const resourceClaims = sources.map((source, at) => ({
    name: `c${at}`,
    [source.kind === 'ResourceClaim' ? 'resourceClaimName' : 'resourceClaimTemplateName']: nameOf(source),
  }));
  const resources = { requests, claims: resourceClaims.map((claim) => ({ name: claim.name })) };
  return [
    ...sources,
    workload(kind, name, replicas, { resourceClaims, containers: [container({ resources })] }, { strategy }),
  ];
}

/** Claims of every form, on nodes with unlike GPUs. Before 1.36, the API server drops the fields for taints and extended resources. */
export const devices: Family = (random, minor) => {
  const hosts = nodes(random.int(2, 4), 2, () => ({
    taints: random.maybe(0.1, () => [{ key: 'reserved', effect: 'NoSchedule' }]),
  }));
  const hasLinks = random.chance(0.2);
  const inZone = { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE_LABEL, operator: 'In', values: ['a'] }] }] };
  const links = random.times(1, 3, (at) => ({ name: `link-${at}` }));
  const slices = [
    ...hosts
      .map(nameOf)
      .flatMap((nodeName) => [
        ...(random.chance(0.9) ? [slice(nodeName, DRIVER, { nodeName }, gpus(random))] : []),
        ...(random.chance(0.1) ? [slice(nodeName, DRIVER, { nodeName }, gpus(random), 1)] : []),
      ]),
    ...(hasLinks ? [slice('fabric', LINKS, random.pick([{ allNodes: true }, { nodeSelector: inZone }]), links)] : []),
  ];
  const classes = [
    object('DeviceClass', DRIVER, {
      selectors: selecting(`device.driver == "${DRIVER}"`),
      extendedResourceName: RESOURCE,
    }),
    object('DeviceClass', LINKS, { selectors: selecting(`device.driver == "${LINKS}"`) }),
    object('DeviceClass', 'large', {
      selectors: selecting(`device.driver == "${DRIVER}" && ${MEMORY}.isGreaterThan(quantity("24Gi"))`),
    }),
  ].slice(0, random.chance(0.95) ? 3 : 2);
  const names = random.chance(0.85) ? ['model'] : ['model', 'other'];
  const claimants = names.flatMap((name) => claimant(random, name, minor, hasLinks));
  const hard = random.pick([
    { [`${DRIVER}.deviceclass.resource.k8s.io/devices`]: random.int(2, 6) },
    { 'count/resourceclaims.resource.k8s.io': random.int(2, 3) },
  ]);
  // The harness cannot go on once a claim itself is refused, and with two workloads ties decide who gets the quota.
  const mayHaveQuota = names.length === 1 && !claimants.some(({ kind }) => kind === 'ResourceClaim');
  const quota = random.maybe(mayHaveQuota ? 0.2 : 0, () => ({
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'devices' },
    spec: { hard },
  }));
  const rolled = claimants.find(({ kind }) => names.length === 1 && (kind === 'Deployment' || kind === 'StatefulSet'));
  return {
    objects: [...hosts, ...classes, ...slices, ...(quota ? [quota] : []), ...claimants],
    roll: rolled && idOf(rolled),
  };
};
