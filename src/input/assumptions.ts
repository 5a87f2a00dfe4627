import { claimsOf } from './claims';
import { FargateSelector } from './cluster/description';
import { runsOnFargate } from './cluster/eks/fargate';
import { Devices } from './devices';
import { PodDirectory } from './pod-directory';
import { Remarks } from './remarks';
import { UndescribedNodes } from './undescribed-nodes';
import { isDaemon, Workload } from './workload';
import { queryOf } from '../kube/pod-query';
import { requiredAffinity } from '../kube/pod-terms';
import { formatSelector, nodeNamesIn, requiredNodeAffinity, requirementsOf } from '../kube/selectors';
import { classNameOf, provisions, StorageObjects } from '../kube/storage';
import { PodAffinityTerm, PodSpec } from '../kube/types';
import { podField } from '../workloads/field-map';

export interface AssumptionContext {
  readonly partial: boolean;
  readonly pods: PodDirectory;
  readonly storage: StorageObjects;
  readonly devices?: Devices;
  /** Whether a node of this name or hostname may exist, though the input shows none. */
  readonly mayBeUnseenNode: (name: string) => boolean;
  readonly fargate: readonly FargateSelector[];
  readonly undescribed: UndescribedNodes;
  readonly remarks: Remarks;
}

/** The workload without the constraints that cannot be judged from the input. Each is remarked on. */
export function withAssumptions(workload: Workload, context: AssumptionContext): Workload {
  if (workload.status !== 'admitted' || workload.index === undefined) return workload;
  const { spec } = workload;
  const remark = (field: string, message: string) =>
    context.remarks.unverified.push({
      index: workload.index,
      partName: workload.part.name,
      field: podField(workload, field),
      message,
    });

  const elsewhere = whyOffTheNodes(workload, context);
  if (elsewhere) {
    context.remarks.unverified.push({ index: workload.index, partName: workload.part.name, message: elsewhere });
    return { ...workload, status: 'unmodelled' };
  }

  for (const message of context.devices?.assumptionsAbout(workload) ?? []) {
    remark(spec.resourceClaims?.length ? 'resourceClaims' : 'containers', message);
  }
  if (context.partial) {
    absentStorage(workload, context.storage).forEach((message) => remark('volumes', message));
  }

  const unseen = namedNodes(spec).find(context.mayBeUnseenNode);
  if (unseen !== undefined) {
    remark(
      spec.nodeName ? 'nodeName' : 'nodeSelector',
      `It names the node ${unseen}, which is not declared, so its pods are not placed.`,
    );
    return { ...workload, status: 'unmodelled' };
  }

  const absent = requiredAffinity(spec).find((term) => isTargetAssumed(term, workload, context));
  if (!absent) return workload;
  remark(
    'affinity.podAffinity',
    `Its pod affinity asks for ${formatSelector(absent.labelSelector)}, which nothing here keeps running. Such a pod is assumed to be within reach.`,
  );
  const podAffinity = { ...spec.affinity?.podAffinity, requiredDuringSchedulingIgnoredDuringExecution: undefined };
  return { ...workload, spec: { ...spec, affinity: { ...spec.affinity, podAffinity } } };
}

/** Why its pods may run on something that the input does not describe. */
function whyOffTheNodes(
  workload: Workload,
  { fargate, undescribed, storage, devices }: AssumptionContext,
): string | undefined {
  if (isDaemon(workload) || workload.spec.nodeName) return undefined;
  if (runsOnFargate(fargate, workload.namespace, workload.labels)) {
    return 'A Fargate profile selects its pods. Fargate is not modelled, so they are not placed.';
  }
  const unseen = devices?.unseenResourceOf(workload.spec);
  if (unseen) {
    return `A DeviceClass serves ${unseen}, and no ResourceSlice here has its devices, so its pods are not placed.`;
  }
  // A pool's description lists no resource that a class serves.
  const isServed = Boolean(devices?.needsOf(workload.namespace, workload.spec)?.served.size);
  const pool = isServed ? undefined : undescribed.poolThatMaySuit(workload, storage);
  return (
    pool &&
    `No node that the input describes suits it, but the input does not show all that pool ${pool.name} may have, so its pods are not placed.`
  );
}

/**
 * Whether the pods that an affinity term asks for are taken to exist: they may be another team's, or they run without
 * being simulated, as a Job's and another scheduler's do.
 */
function isTargetAssumed(term: PodAffinityTerm, workload: Workload, { pods, partial }: AssumptionContext): boolean {
  const targets = pods.selectedBy(queryOf(term, workload));
  if (!term.labelSelector || targets.some(({ id }) => id === workload.id)) return false;
  const comesAndGoes = (target: Workload) =>
    target.status === 'unmodelled' || (target.transient && target.running.length === 0);
  if (!targets.every(comesAndGoes)) return false;
  return (
    partial || targets.some((target) => target.replicas > 0 || target.maxReplicas !== undefined || isDaemon(target))
  );
}

function absentStorage(workload: Workload, { claims, classes, volumes }: StorageObjects): string[] {
  return claimsOf(workload, 0).flatMap(({ claimName, template }) => {
    const claim = claims.get(`${workload.namespace}/${claimName}`)?.spec ?? template;
    const assumed = (what: string) => [
      `${what} is not declared. The volume is assumed to be within reach of every node.`,
    ];
    if (!claim) return assumed(`The claim ${claimName}`);
    if (claim.volumeName) return volumes.has(claim.volumeName) ? [] : assumed(`The volume of claim ${claimName}`);
    const className = classNameOf(claim, classes);
    if (className !== '' && !classes.has(className ?? '')) {
      return assumed(className ? `The StorageClass ${className}` : 'A default StorageClass');
    }
    const hasVolumes =
      provisions(classes.get(className!)) ||
      [...volumes.values()].some(({ spec }) => (spec?.storageClassName ?? '') === className);
    return hasVolumes ? [] : assumed(`A PersistentVolume for claim ${claimName}`);
  });
}

function namedNodes(spec: PodSpec): string[] {
  if (!spec.nodeName && !spec.nodeSelector && !spec.affinity) return [];
  const selector = { nodeSelectorTerms: [{ matchExpressions: requirementsOf({ matchLabels: spec.nodeSelector }) }] };
  return [
    ...(spec.nodeName ? [spec.nodeName] : []),
    ...nodeNamesIn(selector),
    ...nodeNamesIn(requiredNodeAffinity(spec)),
  ];
}
