import { basename } from 'node:path';
import { constructPhrasing } from './construct-fixes';
import { Look } from '../analysis/analysis';
import { Finding } from '../api/finding';
import { CheckOptions } from '../api/options';
import { PlacementReport } from '../api/report';
import { runCheck } from '../engine/run';
import { sourceKindOf } from '../input/cluster';
import { clusterIn, readingOfFiles } from '../input/cluster-in-files';
import { FileObjects } from '../input/files';
import { InputError } from '../kube/errors';
import { formatField, groupKindOf } from '../kube/objects';
import { KubeObject } from '../kube/types';
import { listed } from '../kube/wording';
import { MAX_REPLICAS } from '../limits';
import { partsAsWritten, readingOf, versionProblem } from '../workloads/registry';

const NO_CLUSTER = `The input has no Nodes and no pools, so there is nothing to land on. Add one of these to it:
  - a dump of the cluster's Nodes: kubectl get nodes -o yaml > nodes.yaml
  - a cluster file, which "cdk8s-placement export" writes
  - Karpenter NodePools, or an eksctl ClusterConfig that has node groups
  - a Terraform plan or state: terraform show -json > pools.json`;

/** The report on what was read from files, for the CLI and the plugin. Each finding points at the line of its field. */
export function reportOnFiles(
  files: FileObjects,
  options: CheckOptions,
  onProgress?: (stage: string) => void,
  look?: Look,
): PlacementReport {
  refuseUncheckable(files);
  const report = runCheck(
    files.objects,
    { origins: files.origins, ...options },
    { onProgress, phrase: constructPhrasing(), look, reading: readingOfFiles(files) },
  );
  const refine = lineFinder(files);
  const { findings, acknowledged, baseline } = report;
  return {
    ...report,
    findings: findings.map(refine),
    acknowledged: acknowledged.map(refine),
    baseline: baseline && { ...baseline, held: baseline.held.map(refine) },
  };
}

/** Throws an `InputError` for input that can get no verdict. */
export function refuseUncheckable(files: FileObjects): void {
  const hasNodes = files.objects.some(isNode);
  const { pools, fargate } = clusterIn(files);
  if (pools.length === 0 && !fargate && !hasNodes) throw new InputError(NO_CLUSTER);
  refuseHugeCounts(files);
}

/** Moves a finding from the line of its object to that of its field. */
export function lineFinder(files: FileObjects): (finding: Finding) => Finding {
  const indexByPlace = new Map(files.origins.map(({ file, line }, index) => [`${file}:${line}`, index]));
  return (finding) => {
    const index = indexByPlace.get(`${finding.file}:${finding.line}`);
    return finding.field === undefined || index === undefined
      ? finding
      : { ...finding, line: files.lineOf(index, finding.field) };
  };
}

/** Its name, or else `the cluster in nodes.yaml`. */
export function nameOfCluster(files: FileObjects): string {
  const { objects, origins } = files;
  const sources = origins.filter((_, at) => isNode(objects[at]) || sourceKindOf(objects[at]) !== undefined);
  return clusterIn(files).name ?? `the cluster in ${listed(sources.map(({ file }) => basename(file)))}`;
}

function isNode(object: unknown): boolean {
  return groupKindOf(object as KubeObject) === 'Node';
}

/** Like a file that is too large, a count past the limit gets no verdict. */
function refuseHugeCounts({ objects, origins, lineOf }: FileObjects): void {
  objects.forEach((object, index) => {
    const adapter = readingOf(object as KubeObject)?.adapter;
    if (!adapter || versionProblem(object as KubeObject, adapter)) return;
    for (const { replicas, fields } of partsAsWritten(object as KubeObject, adapter)) {
      if (replicas <= MAX_REPLICAS) continue;
      throw new InputError(
        `${origins[index].file}:${lineOf(index, formatField(fields.replicas ?? []))}: ${replicas} replicas are past the limit of ${MAX_REPLICAS} that can be checked`,
      );
    }
  });
}
