import { appendFileSync, writeFileSync } from 'node:fs';
import { dump } from 'js-yaml';
import { deployment, fleet, REPLICAS } from './fleet';

const CHECKED_DEPLOYMENTS = 10;
const STARTED = '2026-01-01T00:00:00Z';

/**
 * Writes what `kubectl get nodes,pods` gives of a cluster with thirty pods a node, about 3 KB of YAML each, and ten
 * Deployments to check against it. The end of the file's name gives the format.
 */
export function writeDump(file: string, nodeCount: number): string {
  const isYaml = file.endsWith('.yaml');
  const textOf = (items: object[]) =>
    isYaml ? dump(items, { noArrayIndent: true, noRefs: true, sortKeys: true }) : JSON.stringify(items).slice(1, -1);
  writeFileSync(file, isYaml ? 'apiVersion: v1\nitems:\n' : '{"apiVersion":"v1","items":[');
  appendFileSync(file, textOf(fleet('healthy', nodeCount).slice(0, nodeCount + CHECKED_DEPLOYMENTS)));
  for (let owner = 0; owner < 2 * nodeCount; owner++) {
    const pods = Array.from({ length: REPLICAS }, (_, at) => pod(owner, owner * REPLICAS + at, nodeCount));
    appendFileSync(file, `${isYaml ? '' : ','}${textOf(pods)}`);
  }
  appendFileSync(file, isYaml ? 'kind: List\n' : '],"kind":"List"}');
  return file;
}

function pod(owner: number, at: number, nodeCount: number): object {
  const { metadata, spec } = deployment(CHECKED_DEPLOYMENTS + owner, 'healthy', nodeCount);
  const { template } = spec;
  const replicaSet = `${metadata.name}-5d8f7`;
  const token = `kube-api-access-${at}`;
  const container = {
    ...template.spec.containers[0],
    env: ['REGION', 'LOG_LEVEL', 'DATABASE', 'QUEUE'].map((name) => ({ name, value: `${metadata.name}-${name}` })),
    ports: [{ containerPort: 8080, protocol: 'TCP' }],
    volumeMounts: [{ name: token, mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true }],
  };
  const graces = ['not-ready', 'unreachable'].map((condition) => ({
    key: `node.kubernetes.io/${condition}`,
    operator: 'Exists',
    effect: 'NoExecute',
    tolerationSeconds: 300,
  }));
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
  ];
  const conditions = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${replicaSet}-${at}`,
      namespace: 'default',
      uid: `uid-${at}`,
      resourceVersion: `${at}`,
      creationTimestamp: STARTED,
      labels: { ...template.metadata.labels, 'pod-template-hash': '5d8f7' },
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: replicaSet, controller: true }],
    },
    spec: {
      ...template.spec,
      containers: [container],
      nodeName: `node-${at % nodeCount}`,
      dnsPolicy: 'ClusterFirst',
      restartPolicy: 'Always',
      schedulerName: 'default-scheduler',
      tolerations: [...(template.spec.tolerations ?? []), ...graces],
      volumes: [{ name: token, projected: { defaultMode: 420, sources } }],
    },
    status: {
      phase: 'Running',
      qosClass: 'Burstable',
      startTime: STARTED,
      conditions: conditions.map((type) => ({
        type,
        status: 'True',
        lastProbeTime: null,
        lastTransitionTime: STARTED,
      })),
      containerStatuses: [
        {
          name: 'main',
          ready: true,
          restartCount: 0,
          containerID: `containerd://${`${at}`.padStart(64, 'f')}`,
          state: { running: { startedAt: STARTED } },
        },
      ],
    },
  };
}
