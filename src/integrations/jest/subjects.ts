/** From what a test passes to what the report holds. */
import { Construct } from 'constructs';
import { Check, checkOf } from './checks';
import { Checked, PoolsRef, WorkloadRef } from './types';
import { PlacementReport, WorkloadReport } from '../../api/report';
import { Cluster } from '../../constructs/cluster';
import { listed } from '../../kube/wording';
import { findPool, findWorkload, workloadsNamed } from '../../report/lookup';

export function checkFor(checked: Checked): Check {
  if (Cluster.isCluster(checked)) return checkOf(checked);
  if (Array.isArray(checked?.workloads) && Array.isArray(checked.findings)) {
    return { report: checked, explained: (workload) => workload };
  }
  throw new TypeError(
    `Expected a Cluster or a PlacementReport, but received ${Construct.isConstruct(checked) ? `the construct ${checked}` : typeof checked}.`,
  );
}

export function workloadOf(report: PlacementReport, workload: WorkloadRef): WorkloadReport {
  if (typeof workload === 'string') return findWorkload(report, workload);
  if (!Construct.isConstruct(workload)) {
    throw new TypeError(`Expected a workload's construct or name, but received ${typeof workload}.`);
  }
  const { path } = workload.node;
  const matches = workloadsFrom(report, path);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    throw new Error(
      `The report has no workload that comes from ${path}. If it was not made by that app's Cluster, give the workload's id.`,
    );
  }
  throw new Error(
    `${path} holds several workloads: ${listed(
      matches.map(({ id }) => id),
      10,
    )}. Name one.`,
  );
}

/** The workload, or each group of pods if the reference names one object that has several. */
export function partsOf(report: PlacementReport, workload: WorkloadRef): WorkloadReport[] {
  const matches = Construct.isConstruct(workload)
    ? workloadsFrom(report, workload.node.path)
    : workloadsNamed(report, String(workload));
  const objects = new Set(matches.map(({ id }) => id.split('/', 3).join('/')));
  return matches.length > 1 && objects.size === 1 ? matches : [workloadOf(report, workload)];
}

function workloadsFrom(report: PlacementReport, path: string): WorkloadReport[] {
  // The construct may wrap the workload, or be the ApiObject inside it.
  const nested = (left: string, right: string): boolean => `${left}/`.startsWith(`${right}/`);
  const near = report.workloads.filter(
    ({ origin: { constructPath: own } = {} }) => own !== undefined && (nested(own, path) || nested(path, own)),
  );
  const exact = near.filter(({ origin }) => origin?.constructPath === path);
  return exact.length > 0 ? exact : near;
}

export function poolNamesOf(report: PlacementReport, pools: PoolsRef): string[] {
  const names = [pools].flat().map((pool) => findPool(report, typeof pool === 'string' ? pool : pool?.name).name);
  if (names.length === 0) throw new Error('Expected at least one pool.');
  return names;
}
