/** Nodes with eight GPUs each, and pods that take them all: by resource claim, or as `nvidia.com/gpu`. */

const GPUS = 8;
const DRIVER = 'gpu.nvidia.com';
const API_VERSION = 'resource.k8s.io/v1';
const MODELS = ['NVIDIA H100 80GB HBM3', 'NVIDIA A100-SXM4-80GB'];
const SIZES = [1, 1, 2, 4];

/** Each Deployment takes the GPUs of so many nodes. */
const NODES_A_DEPLOYMENT = 5;

export type GpuAccess = 'claims' | 'device-plugin';

/** Half of the nodes are of each model, and each Deployment asks for one model. All of its pods land. */
export function gpuFleet(access: GpuAccess, nodeCount: number): object[] {
  const nodes = Array.from({ length: nodeCount }, (_, at) => ({
    name: `node-${at}`,
    model: Math.floor(at / NODES_A_DEPLOYMENT) % MODELS.length,
  }));
  const apps = Array.from({ length: nodeCount / NODES_A_DEPLOYMENT }, (_, at) => ({
    name: `model-${at}`,
    model: at % MODELS.length,
    gpus: SIZES[Math.floor(at / MODELS.length) % SIZES.length],
  }));
  return [
    ...nodes.map(({ name, model }) => node(name, model, access)),
    ...apps.map(({ name, model, gpus }) => deployment(name, model, gpus, access)),
    ...(access === 'claims'
      ? [
          object('DeviceClass', DRIVER, {
            selectors: selecting(`device.driver == '${DRIVER}' && device.attributes['${DRIVER}'].type == 'gpu'`),
          }),
          ...nodes.map(({ name, model }) => slice(name, model)),
          ...apps.map(({ name, model, gpus }) => claimTemplate(name, model, gpus)),
        ]
      : []),
  ];
}

const object = (kind: string, name: string, spec: object) => ({
  apiVersion: API_VERSION,
  kind,
  metadata: { name },
  spec,
});
const selecting = (expression: string) => [{ cel: { expression } }];
const productLabel = (model: number) => ({ 'nvidia.com/gpu.product': MODELS[model].replaceAll(' ', '-') });

function node(name: string, model: number, access: GpuAccess) {
  const resources = {
    cpu: '96',
    memory: '1024Gi',
    pods: '110',
    ...(access !== 'claims' && { 'nvidia.com/gpu': GPUS }),
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/hostname': name, ...productLabel(model) } },
    status: { capacity: resources, allocatable: resources },
  };
}

function slice(nodeName: string, model: number) {
  const devices = Array.from({ length: GPUS }, (_, at) => ({
    name: `gpu-${at}`,
    attributes: {
      type: { string: 'gpu' },
      uuid: { string: `GPU-${nodeName}-${at}` },
      productName: { string: MODELS[model] },
      cudaComputeCapability: { version: model === 0 ? '9.0.0' : '8.0.0' },
    },
    capacity: { memory: { value: '80Gi' } },
  }));
  const pool = { name: nodeName, generation: 1, resourceSliceCount: 1 };
  return object('ResourceSlice', nodeName, { driver: DRIVER, nodeName, pool, devices });
}

function claimTemplate(name: string, model: number, count: number) {
  const selectors = selecting(
    `device.attributes['${DRIVER}'].productName == '${MODELS[model]}' && ` +
      `device.capacity['${DRIVER}'].memory.compareTo(quantity('40Gi')) >= 0`,
  );
  const requests = [{ name: 'gpus', exactly: { deviceClassName: DRIVER, count, selectors } }];
  return object('ResourceClaimTemplate', name, { spec: { devices: { requests } } });
}

function deployment(name: string, model: number, gpus: number, access: GpuAccess) {
  const requests = { cpu: `${8 * gpus}`, memory: `${64 * gpus}Gi` };
  const asked = access === 'claims' ? { claims: [{ name: 'gpus' }] } : { limits: { 'nvidia.com/gpu': gpus } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: {
      replicas: (NODES_A_DEPLOYMENT * GPUS) / gpus,
      strategy: { rollingUpdate: { maxSurge: 0 } },
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name } },
        spec: {
          containers: [{ name: 'main', image: 'app', resources: { requests, ...asked } }],
          ...(access === 'claims'
            ? { resourceClaims: [{ name: 'gpus', resourceClaimTemplateName: name }] }
            : { nodeSelector: productLabel(model) }),
        },
      },
    },
  };
}
