import { node, recreated } from './objects';

type Fields = Record<string, any>;

export const DRIVER = 'gpu.example.com';
export const OF = `device.attributes["${DRIVER}"]`;

export const deviceObject = (kind: string, name: string, spec: Fields, rest: Fields = {}) => ({
  apiVersion: 'resource.k8s.io/v1',
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
  spec,
});

export const selecting = (expression: string) => ({ selectors: [{ cel: { expression } }] });

export const gpuClass = (spec: Fields = {}) =>
  deviceObject('DeviceClass', DRIVER, { ...selecting(`device.driver == "${DRIVER}"`), ...spec });

/** A GPU of a model, with the attribute `bus`. */
export const gpu = (model = 'H100', bus = 0, fields: Fields = {}) => ({
  attributes: { model: { string: model }, bus: { int: bus } },
  ...fields,
});

export const gpus = (count: number, model?: string) => Array.from({ length: count }, () => gpu(model));

export function slice(name: string, devices: Fields[], reach: Fields = { nodeName: name }) {
  const pool = { name, generation: 1, resourceSliceCount: 1 };
  const named = devices.map((device, at) => ({ name: `gpu-${at}`, ...device }));
  return deviceObject('ResourceSlice', name, { driver: DRIVER, ...reach, pool, devices: named });
}

/** A Node and its slice. */
export const gpuNode = (name: string, devices: Fields[], fields?: Fields) => [node(name, fields), slice(name, devices)];

/** A claim's spec with one request. */
export const wanting = (exactly: Fields = {}, rest: Fields = {}) => ({
  devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: DRIVER, ...exactly } }], ...rest },
});

export const template = (name: string, spec: Fields = wanting()) =>
  deviceObject('ResourceClaimTemplate', name, { spec });

export const fromTemplate = (name: string) => ({ resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: name }] });

/** A Deployment that is recreated, and the template of its claims. */
export const claimant = (name: string, replicas: number, spec?: Fields, fields?: Fields) => [
  template(name, spec),
  recreated(name, { replicas, ...fromTemplate(name), ...fields }),
];
