import { Analysis } from '../../analysis/analysis';
import { Shortage } from '../../analysis/shortage';
import { Severity } from '../../api/finding';
import { RuleId } from '../../api/rule-ids';
import { namesOf } from '../../input/platform/system-pods';
import { isBarePod, isDaemon, Workload } from '../../input/workload';
import { secondsUntilEviction } from '../../kube/taints';
import { counted, listed, paragraph } from '../../kube/wording';
import { Proof } from '../../proof/prover';
import { nodeResourcesFit } from '../../scheduler/filters/node-resources-fit';
import { causeOf, notesOf } from '../../simulation/diagnosis';
import { Observation } from '../rule';

export const SNAPSHOT_CAVEAT =
  "A snapshot is no proof: a pool of unknown maximum may grow, and other teams' pods come and go.";

const NOT_PROVED =
  'This is not proved: no placement was found, and no proof that there is none. The scheduler is unlikely to find one.';

/** The one rule that reports a shortage. */
function ruleFor(workload: Workload, { certainty, placed, diagnosis }: Shortage, { simulation }: Analysis): RuleId {
  const node = simulation.cluster.nodesByName.get(workload.spec.nodeName ?? '');
  if (node && secondsUntilEviction(node.taints, workload.spec.tolerations) === 0) return 'evicted-on-arrival';
  if (certainty === 'order') return 'order-dependent';
  if (certainty === 'undecided') return 'replicas-pending';
  if (diagnosis.quota) return 'admission-refused';
  return placed === 0 ? 'unschedulable' : 'replicas-pending';
}

/** The shortages at rest that fall to a rule. */
export function shortagesFor(rule: RuleId, analysis: Analysis): { workload: Workload; shortage: Shortage }[] {
  return analysis.outcomes
    .filter(({ workload, shortage }) => shortage && ruleFor(workload, shortage, analysis) === rule)
    .map(({ workload, shortage }) => ({ workload, shortage: shortage! }));
}

/** Headline, cause, and the proof or what is in its place. */
export function describeShortage(
  { workload, shortage }: { workload: Workload; shortage: Shortage },
  analysis: Analysis,
): Observation {
  const { certainty, diagnosis, proof } = shortage;
  const { nodeName } = workload.spec;
  const cause =
    nodeName && !analysis.simulation.cluster.nodesByName.has(nodeName)
      ? `There is no node named ${nodeName}.`
      : causeOf(diagnosis);
  const allowance =
    certainty === 'snapshot' ? SNAPSHOT_CAVEAT : certainty === 'queued' ? 'The rest wait their turn.' : undefined;
  const reason = allowance ?? (proof ? describeProof(workload, proof) : certainty === 'undecided' && NOT_PROVED);
  return {
    workload,
    message: paragraph([headline(workload, shortage), cause, reason, systemPodNote(shortage, analysis)]),
    severity: allowance ? Severity.WARNING : undefined,
    pools: notesOf(diagnosis),
    proved: certainty === 'proved',
    isCrowdedOut: lacksRoom(shortage) && analysis.eligibility.poolsOf(analysis.outcomeOf(workload)!.set!).length > 0,
    shared: sharedCauseOf(workload, shortage),
  };
}

function lacksRoom({ diagnosis }: Shortage): boolean {
  return diagnosis.pools.some(({ filters }) => filters.includes(nodeResourcesFit.name));
}

/** The numbers of a shortage of room would not add up without this. */
function systemPodNote(shortage: Shortage, { model }: Analysis): string | undefined {
  const names = namesOf(model.systemPods.counted);
  return names.length > 0 && lacksRoom(shortage)
    ? `A node's room is what ${listed(names)} leave${names.length > 1 ? '' : 's'}.`
    : undefined;
}

function describeProof(workload: Workload, { workloads, arithmetic }: Proof): string | undefined {
  const rivals = workloads.filter((other) => other !== workload).map(({ id }) => id);
  if (rivals.length === 0) return undefined;
  return rivals.length < workloads.length
    ? `Together with ${listed(rivals)}, its pods ${arithmetic}.`
    : `It shares its nodes with ${listed(rivals)}, whose pods ${arithmetic}.`;
}

/** Shortages with no proof are taken for one if the same pool comes nearest to taking their pods. */
function sharedCauseOf({ transient }: Workload, { certainty, proof, diagnosis }: Shortage): Observation['shared'] {
  if (transient) return undefined;
  if (proof) return { key: proof, workloads: proof.workloads };
  return certainty === 'undecided' ? { key: `unproved in ${diagnosis.pools[0]?.pool}`, workloads: [] } : undefined;
}

export function headline(workload: Workload, { placed, wanted }: Pick<Shortage, 'placed' | 'wanted'>): string {
  if (workload.transient && workload.part.landsWhole && placed > 0) {
    return `${placed} of its ${wanted} pods can run at once, and the ${workload.kind} needs them all.`;
  }
  if (workload.transient && placed === 0) {
    return workload.replicas === 0
      ? 'It runs no pod now, and one could not land.'
      : 'Not even one of its pods can land.';
  }
  if (workload.transient) return `${placed} of its ${wanted} pods can run at once.`;
  if (isBarePod(workload)) return 'It cannot land.';
  if (isDaemon(workload)) return `It lands on ${placed} of the ${counted(wanted, 'node')} that it should run on.`;
  if (placed === 0) return wanted === 1 ? 'Its one replica cannot land.' : `None of its ${wanted} replicas can land.`;
  return `${placed} of ${wanted} replicas land${placed === 1 ? 's' : ''}.`;
}

/** The workloads that a scenario leaves short. Other teams' are named too, but are no error of these manifests. */
export function strandings(rule: 'unschedulable' | 'replicas-pending', { scenario }: Analysis): Observation[] {
  return [...(scenario?.workloads ?? [])].flatMap(([workload, { wanted, nodes, stranding }]) => {
    if (!stranding || (nodes.length === 0) !== (rule === 'unschedulable')) return [];
    const { diagnosis, loss, mayBeCured } = stranding;
    const sentences = [
      `Once ${scenario!.report.description}, it has ${nodes.length} of ${counted(wanted, 'replica')} running.`,
      loss && `Of those that are down: ${loss}.`,
      diagnosis && causeOf(diagnosis),
      mayBeCured && SNAPSHOT_CAVEAT,
    ];
    const severity = mayBeCured || workload.foreign ? Severity.WARNING : undefined;
    return [
      {
        workload,
        message: paragraph(sentences),
        severity,
        pools: diagnosis && notesOf(diagnosis),
        underScenario: true,
      },
    ];
  });
}
