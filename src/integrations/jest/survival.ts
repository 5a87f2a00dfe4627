import { Check } from './checks';
import { workloadOf } from './subjects';
import { SurvivalGoal } from './types';
import { Severity } from '../../api/finding';
import { GoalReport, Outage, WorkloadReport } from '../../api/report';
import { RECOVER_PREFIX, SURVIVE_PREFIX } from '../../kube/annotations';
import { valueAt } from '../../kube/objects';
import { KubeObject } from '../../kube/types';

export interface Survival {
  /** Empty if the workload does not land in the first place. */
  readonly goals: GoalReport[];
  /** A check whose findings say why, with a fix. */
  evidence(): Check;
}

/** How a workload fares against the goal given, else against those that it declares, else against the default goal. */
export function survivalOf(check: Check, workload: WorkloadReport, outage: Outage, goal?: SurvivalGoal): Survival {
  const { id, placed, replicas: wanted, rejected } = workload;
  const goalsIn = ({ report }: Check) => (workloadOf(report, id).goals ?? []).filter((each) => each.outage === outage);
  const declared = goalsIn(check);
  if (rejected || placed < wanted || (!goal && declared.length > 0)) return { goals: declared, evidence: () => check };
  const { retry } = check;
  if (!retry) {
    throw new Error(
      `A report holds only the goals that were declared. Declare the ${outage} goal on ${id}, or pass the Cluster.`,
    );
  }

  const { replicas = 1, afterRescheduling = false } = goal ?? {};
  if (!Number.isInteger(replicas) || replicas < 1) {
    throw new Error(`replicas must be a whole number from 1, but is ${replicas}.`);
  }
  const annotation = { [(afterRescheduling ? RECOVER_PREFIX : SURVIVE_PREFIX) + outage]: `${replicas}` };
  const withGoal = (workloads: readonly WorkloadReport[]) => {
    const names = new Set(workloads.map((each) => objectNameOf(each.id)));
    return ({ manifest }: { manifest: KubeObject }) => annotated(manifest, names, annotation);
  };
  // A suite asks the same of one workload after another, so all are tried at once. A warning gets no search for a fix.
  const ofAll = retry(JSON.stringify(annotation), withGoal(check.report.workloads), {
    severities: { 'outage-not-survived': Severity.WARNING },
  });
  const goals = goalsIn(ofAll).filter((each) => each.afterRescheduling === afterRescheduling);
  if (goals.length === 0) {
    throw new Error(`No survival goal can be checked on ${id}. It has to be a replicated workload of this app.`);
  }
  return { goals, evidence: () => retry('one goal', withGoal([workload])) };
}

/** `Kind/name`. */
function objectNameOf(id: string): string {
  const [kind, , name] = id.split('/');
  return `${kind}/${name}`;
}

/** A copy of the manifest in which the objects of these names have the annotation. */
function annotated(manifest: KubeObject, names: ReadonlySet<string>, annotation: Record<string, string>): KubeObject {
  const items = valueAt(manifest, ['items']);
  if (Array.isArray(items)) {
    return Object.assign({}, manifest, { items: items.map((item) => item && annotated(item, names, annotation)) });
  }
  if (!names.has(`${manifest.kind}/${manifest.metadata?.name}`)) return manifest;
  return {
    ...manifest,
    metadata: { ...manifest.metadata, annotations: { ...manifest.metadata?.annotations, ...annotation } },
  };
}
