/** The kinds of `resource.k8s.io`. A selector's expression is compiled later, and only if there is one. */

import { atLeast, distinct, DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, textWith, uniqueBy } from './common';
import { clusterObject, namespacedObject, STATUS, TEMPLATE_METADATA } from './metadata';
import { NODE_SELECTOR } from './selectors';
import {
  DEVICE_GROUP,
  DeviceAttribute,
  DeviceClaimSpec,
  DeviceConstraint,
  DeviceRequest,
  ExactRequest,
  MAX_ALTERNATIVES,
  MAX_SLICE_DEVICES,
  ResourceSlice,
} from '../../devices';
import { own } from '../../labels';
import { SINCE } from '../../releases';
import { isExtendedResource } from '../../resources';
import { parseSemver } from '../../semver';
import { KubeObject, Toleration } from '../../types';
import {
  BOOLEAN,
  checked,
  essential,
  Fields,
  gated,
  INT64,
  listOf,
  mapOf,
  oneOf,
  OPAQUE,
  openStruct,
  QUANTITY,
  required,
  Shape,
  STRING,
  struct,
  versioned,
} from '../shape';
import { Rule, Site } from '../site';
import { quote } from '../wording';

const MAX_EXPRESSION_BYTES = 10 * 1024;

function atMost<T>(most: number, item: Shape, rule?: Rule<readonly T[]>): Shape {
  return listOf<T>(item, (items, at) => {
    if (items.length > most) at.refuse('', `has ${items.length} items, and may have at most ${most}`);
    rule?.(items, at);
  });
}

function needsOneOf(value: object, names: readonly string[], at: Site): void {
  const given = Object.entries(value).filter(
    ([name, field]) => names.includes(name) && !(Array.isArray(field) && field.length === 0),
  );
  if (given.length !== 1) at.refuse('', `needs exactly one of ${names.join(', ')}`);
}

const EXPRESSION = checked<string>(STRING, (text, at) => {
  if (Buffer.byteLength(text) > MAX_EXPRESSION_BYTES) at.refuse('', `may have at most ${MAX_EXPRESSION_BYTES} bytes`);
});

const SELECTORS = atMost(32, struct({ cel: required(struct({ expression: required(EXPRESSION) })) }));

const DEVICE_CLASS = clusterObject({
  spec: struct({
    selectors: SELECTORS,
    config: OPAQUE,
    extendedResourceName: gated(
      'DRAExtendedResource',
      textWith((name) => (isExtendedResource(name) ? undefined : 'must have a domain, as example.com/gpu has')),
    ),
  }),
});

const TOLERATION = struct<Toleration>(
  {
    key: LABEL_KEY,
    operator: oneOf('', 'Equal', 'Exists'),
    value: STRING,
    effect: oneOf('', 'None', 'NoSchedule', 'NoExecute'),
    tolerationSeconds: INT64,
  },
  ({ operator, value }, at) => {
    if (operator === 'Exists' && value) at.refuse('value', 'must be empty when the operator is Exists');
  },
);

const WANTED: Fields = {
  derivedAttributes: versioned(OPAQUE, { added: SINCE.derivedDeviceAttributes }),
  deviceClassName: required(DNS_SUBDOMAIN),
  selectors: SELECTORS,
  allocationMode: oneOf('', 'ExactCount', 'All'),
  count: atLeast(0, INT64),
  tolerations: gated('DRADeviceTaints', atMost(16, TOLERATION)),
  capacity: gated('DRAConsumableCapacity', struct({ requests: mapOf(QUANTITY) })),
};

function checkCount({ allocationMode, count }: ExactRequest, at: Site): void {
  if (allocationMode === 'All' && count) at.refuse('count', 'must not be set when allocationMode is All');
}

const EXACTLY: Fields = { ...WANTED, adminAccess: gated('DRAAdminAccess', BOOLEAN) };

const ANY_REQUEST: Fields = {
  name: required(DNS_LABEL),
  firstAvailable: gated(
    'DRAPrioritizedList',
    atMost(MAX_ALTERNATIVES, struct({ name: required(DNS_LABEL), ...WANTED }, checkCount), uniqueBy('name')),
  ),
};

const REQUEST = struct<DeviceRequest>({ ...ANY_REQUEST, exactly: struct(EXACTLY, checkCount) }, (request, at) =>
  needsOneOf(request, ['exactly', 'firstAvailable'], at),
);

const BETA_1_REQUEST = struct<DeviceRequest>(
  { ...ANY_REQUEST, ...EXACTLY, deviceClassName: DNS_SUBDOMAIN },
  (request, at) => {
    needsOneOf(request, ['deviceClassName', 'firstAvailable'], at);
    checkCount(request, at);
  },
);

const ATTRIBUTE_NAME = textWith((name) =>
  /^[^/]+\/[A-Za-z_]\w*$/.test(name) ? undefined : 'must be a domain and an identifier, such as example.com/model',
);

const REQUEST_NAMES = listOf(STRING, distinct<string>(quote));

const CONSTRAINT = struct<DeviceConstraint>(
  {
    requests: REQUEST_NAMES,
    matchAttribute: ATTRIBUTE_NAME,
    distinctAttribute: gated('DRAConsumableCapacity', ATTRIBUTE_NAME),
  },
  (constraint, at) => needsOneOf(constraint, ['matchAttribute', 'distinctAttribute'], at),
);

function checkRequestNames(devices: NonNullable<DeviceClaimSpec['devices']>, at: Site): void {
  const known = (devices.requests ?? []).flatMap(({ name, firstAvailable = [] }) => [
    name,
    ...firstAvailable.map((alternative) => `${name}/${alternative.name}`),
  ]);
  for (const list of ['constraints', 'config'] as const) {
    devices[list]?.forEach(({ requests = [] }, index) =>
      requests.forEach((name, position) => {
        if (known.includes(name)) return;
        at.refuse(`${list}[${index}].requests[${position}]`, `the claim has no request named ${quote(name)}`);
      }),
    );
  }
}

const CLAIM_STATUS = openStruct({
  allocation: openStruct({
    devices: openStruct({
      results: listOf(openStruct({ driver: STRING, pool: STRING, device: STRING, adminAccess: BOOLEAN })),
    }),
    nodeSelector: NODE_SELECTOR,
  }),
  reservedFor: listOf(openStruct({ name: STRING })),
});

const TAINT = openStruct({ key: essential(LABEL_KEY), value: STRING, effect: essential(STRING) });

const ATTRIBUTE = openStruct<DeviceAttribute>(
  { int: INT64, bool: BOOLEAN, string: STRING, version: STRING },
  ({ version }, at) => {
    if (version !== undefined && !parseSemver(version)) {
      at.refuse('version', `${quote(version)} is not allowed: must be a semantic version, such as 8.0.0`);
    }
  },
);

const REACH: Fields = { nodeName: DNS_SUBDOMAIN, nodeSelector: NODE_SELECTOR, allNodes: BOOLEAN };

const DEVICE: Fields = {
  ...REACH,
  attributes: mapOf(ATTRIBUTE),
  capacity: mapOf(openStruct({ value: required(QUANTITY) })),
  taints: gated('DRADeviceTaints', listOf(TAINT)),
  consumesCounters: gated('DRAPartitionableDevices', listOf(OPAQUE)),
  allowMultipleAllocations: gated('DRAConsumableCapacity', BOOLEAN),
};

/** Drivers write these, so fields that are not read are let through. */
function slice(device: Fields): Shape {
  const spec = openStruct<NonNullable<ResourceSlice['spec']>>(
    {
      ...REACH,
      driver: required(STRING),
      pool: required(struct({ name: required(STRING), generation: INT64, resourceSliceCount: required(INT64) })),
      perDeviceNodeSelection: gated('DRAPartitionableDevices', BOOLEAN),
      devices: atMost(MAX_SLICE_DEVICES, openStruct({ name: essential(DNS_LABEL), ...device }), uniqueBy('name')),
    },
    (value, at) => needsOneOf(value, [...Object.keys(REACH), 'perDeviceNodeSelection'], at),
  );
  return clusterObject({ spec: required(spec) });
}

const TAINT_RULE = clusterObject({
  spec: struct({
    deviceSelector: openStruct({ driver: STRING, pool: STRING, device: STRING }),
    taint: required(TAINT),
  }),
  ...STATUS,
});

function kindsWith(request: Shape, device: Fields): Fields {
  const devices = struct(
    {
      requests: atMost(32, request, uniqueBy('name')),
      constraints: atMost(32, CONSTRAINT),
      config: atMost(32, struct({ requests: REQUEST_NAMES, opaque: OPAQUE })),
    },
    checkRequestNames,
  );
  const spec = struct({ devices });
  return {
    DeviceClass: DEVICE_CLASS,
    DeviceTaintRule: TAINT_RULE,
    ResourceClaim: namespacedObject({ spec, status: CLAIM_STATUS }),
    ResourceClaimTemplate: namespacedObject({ spec: struct({ metadata: TEMPLATE_METADATA, spec }) }),
    ResourceSlice: slice(device),
  };
}

const CURRENT = kindsWith(REQUEST, DEVICE);

/** By API version and kind. The alpha versions of the other kinds are not read. */
const VERSIONS = new Map<unknown, Fields>([
  [`${DEVICE_GROUP}/v1`, CURRENT],
  [`${DEVICE_GROUP}/v1beta2`, CURRENT],
  [`${DEVICE_GROUP}/v1beta1`, kindsWith(BETA_1_REQUEST, { basic: openStruct(DEVICE) })],
  [`${DEVICE_GROUP}/v1alpha3`, { DeviceTaintRule: TAINT_RULE }],
]);

/** Undefined for any other kind, or a version that is not read. */
export function deviceShapeOf({ apiVersion, kind }: KubeObject): Shape | undefined {
  return own(VERSIONS.get(apiVersion), `${kind}`);
}
